/* Score-P reads a line at a time, cuts it at a '#' and splits it at blanks, unless the byte before
 * them is a backslash. A word is a keyword, or else goes to fnmatch with its backslashes. */
#include "analysis/filter/filter-file.h"

#include <glib/gi18n.h>

#include "analysis/names.h"

/* Stands for bytes that were not UTF-8, and are lost. */
#define REPLACEMENT_CHARACTER 0xfffd

bool lv_filter_file_can_name(const char *name) {
  for (const char *at = name; *at != '\0'; at = g_utf8_next_char(at)) {
    const gunichar c = g_utf8_get_char(at);
    if (lv_name_is_control(c) || c == REPLACEMENT_CHARACTER)
      return false;
  }
  return *name != '\0';
}

static bool could_be_keyword(const char *name) {
  static const char *const keywords[] = {"EXCLUDE",   "INCLUDE", "MANGLED",
                                         "DEMANGLED", "FORTRAN", NULL};
  return g_ascii_isupper(*name) &&
         (g_str_has_prefix(name, "SCOREP_") || g_strv_contains(keywords, name));
}

static void append_pattern(GString *out, const char *name) {
  if (could_be_keyword(name))
    g_string_append_c(out, '\\');
  for (const char *at = name; *at != '\0'; at++) {
    /* Even a doubled backslash would escape the end of the line. */
    if (*at == '\\') {
      g_string_append(out, "[\\\\]");
      continue;
    }
    if (strchr(" #*?[]", *at) != NULL)
      g_string_append_c(out, '\\');
    g_string_append_c(out, *at);
  }
}

static void append_rule(GString *out, const LvFilterPlan *plan, bool of_mangled) {
  const char *heading = of_mangled ? "  EXCLUDE MANGLED\n" : "  EXCLUDE\n";
  for (size_t i = 0; i < plan->n_regions; i++) {
    const char *name = lv_trace_string(plan->trace, plan->regions[i].name);
    if (!plan->regions[i].is_excluded || (bool)g_str_has_prefix(name, "_Z") != of_mangled)
      continue;
    g_string_append(out, heading);
    heading = "";
    g_string_append(out, "    ");
    append_pattern(out, name);
    g_string_append_c(out, '\n');
  }
}

static void append_comment(GString *out, const char *text) {
  g_string_append(out, "# ");
  lv_name_append_printable(out, text, "");
  g_string_append_c(out, '\n');
}

char *lv_filter_file_dup_text(const LvFilterPlan *plan) {
  GString *out = g_string_new(NULL);
  append_comment(out, _("Set SCOREP_FILTERING_FILE to this file for the next run."));
  g_autofree char *summary = lv_filter_plan_dup_summary(plan);
  append_comment(out, summary);
  for (guint i = 0; i < plan->notes->len; i++)
    append_comment(out, plan->notes->pdata[i]);
  g_string_append(out, "SCOREP_REGION_NAMES_BEGIN\n");
  append_rule(out, plan, false);
  append_rule(out, plan, true);
  g_string_append(out, "SCOREP_REGION_NAMES_END\n");
  return g_string_free(out, FALSE);
}
