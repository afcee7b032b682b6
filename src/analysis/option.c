#include "analysis/option.h"

#include "analysis/usage.h"

const LvOption *lv_option_find(LvOptionList options, const char *name) {
  for (; options != NULL && *options != NULL; options++) {
    if (g_str_equal((*options)->name, name))
      return *options;
  }
  return NULL;
}

static bool check_choice(const LvOption *option, const char *text, GError **error) {
  g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (const LvTerm *choice = option->choices; choice->id != NULL; choice++)
    g_ptr_array_add(ids, (void *)choice->id);
  return lv_usage_choose(option->name, text, (const char *const *)ids->pdata, &(unsigned){0},
                         error);
}

bool lv_option_check(const LvOption *option, const char *text, GError **error) {
  if (option->kind == LV_OPTION_CHOICE)
    return check_choice(option, text, error);
  if (option->kind == LV_OPTION_COUNT)
    return lv_usage_number(option->name, text, option->least, option->most, true, &(double){0},
                           error);
  if (option->kind == LV_OPTION_SHARE)
    return lv_usage_number(option->name, text, 0, 1, false, &(double){0}, error);
  g_autoptr(GError) reason = NULL;
  return option->check == NULL || option->check(text, &reason) ||
         lv_usage_error(error, "--%s: %s", option->name, reason->message);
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
