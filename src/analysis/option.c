#include "analysis/option.h"

#include <glib/gi18n.h>
#include <math.h>

const LvOption *lv_option_find(LvOptionList options, const char *name) {
  for (; options != NULL && *options != NULL; options++) {
    if (g_str_equal((*options)->name, name))
      return *options;
  }
  return NULL;
}

static bool check_choice(const LvOption *option, const char *text, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (const LvTerm *choice = option->choices; choice->id != NULL; choice++) {
    if (g_str_equal(choice->id, text))
      return true;
    g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", choice->id);
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              _("--%s cannot be “%s”. Choose from: %s."), option->name, text, known->str);
  return false;
}

static bool check_number(const LvOption *option, const char *text, GError **error) {
  const bool is_share = option->kind == LV_OPTION_SHARE;
  const int least = is_share ? 0 : option->least;
  const int most = is_share ? 1 : option->most;
  char *end = NULL;
  const double number = g_ascii_strtod(text, &end);
  if (end != text && *end == '\0' && number >= least && number <= most &&
      (is_share || number == floor(number)))
    return true;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              _("--%s cannot be “%s”. Give a number from %d to %d."), option->name, text, least,
              most);
  return false;
}

bool lv_option_check(const LvOption *option, const char *text, GError **error) {
  if (option->kind == LV_OPTION_CHOICE)
    return check_choice(option, text, error);
  if (option->kind == LV_OPTION_COUNT || option->kind == LV_OPTION_SHARE)
    return check_number(option, text, error);
  g_autoptr(GError) reason = NULL;
  if (option->check == NULL || option->check(text, &reason))
    return true;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--%s: %s", option->name,
              reason->message);
  return false;
}

/* NULL if `value` is another option's. */
static const char *text_of(const char *value, const char *name) {
  const size_t length = strlen(name);
  return strncmp(value, name, length) == 0 && value[length] == '=' ? value + length + 1 : NULL;
}

static const char *valid_text_of(const char *value, const LvOption *option) {
  const char *text = text_of(value, option->name);
  return text != NULL && lv_option_check(option, text, NULL) ? text : NULL;
}

const char *lv_option_text(const LvOption *option, LvOptionValues values) {
  const char *last = NULL;
  for (; values != NULL && *values != NULL; values++) {
    const char *text = valid_text_of(*values, option);
    last = text != NULL ? text : last;
  }
  return last;
}

GStrv lv_option_dup_texts(const LvOption *option, LvOptionValues values) {
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  for (; values != NULL && *values != NULL; values++) {
    const char *text = valid_text_of(*values, option);
    if (text != NULL)
      g_strv_builder_add(texts, text);
  }
  return g_strv_builder_end(texts);
}

unsigned lv_option_choice(const LvOption *option, LvOptionValues values) {
  const char *text = lv_option_text(option, values);
  unsigned choice = 0;
  while (text != NULL && !g_str_equal(option->choices[choice].id, text))
    choice++;
  return choice;
}

double lv_option_number(const LvOption *option, LvOptionValues values, double absent) {
  const char *text = lv_option_text(option, values);
  return text != NULL ? g_ascii_strtod(text, NULL) : absent;
}

GStrv lv_option_values_replace(LvOptionValues values, const char *name, const char *const *texts) {
  GPtrArray *result = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (; values != NULL && *values != NULL; values++) {
    if (text_of(*values, name) == NULL)
      g_ptr_array_add(result, g_strdup(*values));
  }
  for (; texts != NULL && *texts != NULL; texts++)
    g_ptr_array_add(result, g_strconcat(name, "=", *texts, NULL));
  return (GStrv)g_ptr_array_free(result, FALSE);
}
