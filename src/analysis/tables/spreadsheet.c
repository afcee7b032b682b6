#include "analysis/tables/spreadsheet.h"

#include <string.h>

bool lv_spreadsheet_is_formula(const char *text) {
  text += strspn(text, " \t\n");
  if (text[0] == '\0' || text[1] == '\0' || strchr("=+-@", text[0]) == NULL)
    return false;
  char *end = NULL;
  g_ascii_strtod(text, &end);
  const bool is_plain_number = *end == '\0' && (g_ascii_isdigit(text[1]) || text[1] == '.');
  return !is_plain_number;
}

/* A quote mark would be taken off, with a formula or the next cells inside it. */
void lv_spreadsheet_append_pasted(GString *out, const char *text) {
  if (lv_spreadsheet_is_formula(text) || text[strspn(text, " ")] == '"')
    g_string_append_c(out, '\'');
  g_string_append(out, text);
}
