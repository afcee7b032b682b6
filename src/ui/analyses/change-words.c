#include "ui/analyses/change-words.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "analysis/waiting/what-if.h"

static char *dup_subject(const char *name) {
  for (const LvTerm *subject = lv_what_if_balance.choices; subject->id; subject++)
    if (g_str_equal(subject->id, name))
      return g_strdup(_(subject->label));
  return lv_name_dup_display(name);
}

/* A state's name may hold "=" itself. */
static char *describe_scaling(const char *text) {
  const char *factor = strrchr(text, '=');
  g_autofree char *name = factor ? g_strndup(text, factor - text) : g_strdup(text);
  g_autofree char *subject = dup_subject(name);
  return g_strdup_printf("%s × %g", subject, factor ? g_ascii_strtod(factor + 1, NULL) : 1);
}

static char *describe_dropping(const char *text) {
  guint64 size = 0;
  if (g_str_has_prefix(text, "size<=") &&
      g_ascii_string_to_unsigned(text + strlen("size<="), 10, 0, G_MAXINT64, &size, NULL)) {
    g_autofree char *bytes = g_format_size(size);
    return size == 0 ? g_strdup(_("No empty messages"))
                     : g_strdup_printf(_("No messages of up to %s"), bytes);
  }
  g_autofree char *condition = lv_name_dup_printable(text);
  return g_strdup_printf(_("%s: %s"), _("Drop messages"), condition);
}

char *lv_change_dup_words(const char *value) {
  g_auto(GStrv) parts = g_strsplit(value, "=", 2);
  const char *text = parts[0] && parts[1] ? parts[1] : "";
  if (g_strcmp0(parts[0], lv_what_if_scale.name) == 0)
    return describe_scaling(text);
  if (g_strcmp0(parts[0], lv_what_if_drop_messages.name) == 0)
    return describe_dropping(text);
  if (g_strcmp0(parts[0], lv_what_if_ideal_network.name) == 0)
    return g_strdup(_("Ideal network"));
  const bool balances = g_strcmp0(parts[0], lv_what_if_balance.name) == 0;
  if (!balances && g_strcmp0(parts[0], lv_what_if_remove.name) != 0)
    return NULL;
  g_autofree char *subject = dup_subject(text);
  return g_strdup_printf(_("%s: %s"), balances ? _("Balance") : _("Remove"), subject);
}

char *lv_change_dup_place(LvOptionValues values) {
  g_auto(GStrv) globs = lv_option_dup_texts(&lv_what_if_on, values);
  const guint n_globs = g_strv_length(globs);
  if (n_globs == 0)
    return NULL;
  g_autofree char *first = lv_name_dup_printable(globs[0]);
  if (n_globs == 1)
    return g_strdup_printf(_("Only on %s"), first);
  g_autofree char *count = lv_format_count(n_globs - 1);
  return g_strdup_printf(
      ngettext("Only on %s and %s other", "Only on %s and %s others", n_globs - 1), first, count);
}

char *lv_change_dup_summary(LvOptionValues values) {
  GString *summary = g_string_new(NULL);
  for (LvOptionValues value = values; value && *value; value++) {
    g_autofree char *words = lv_change_dup_words(*value);
    if (words)
      g_string_append_printf(summary, "%s%s", summary->len > 0 ? "\n" : "", words);
  }
  g_autofree char *place = lv_change_dup_place(values);
  if (place)
    g_string_append_printf(summary, "\n%s", place);
  return g_string_free(summary, FALSE);
}
