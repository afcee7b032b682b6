/* Text that may be opened in a spreadsheet, or pasted into one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a cell with this text would be computed. A "'" before it prevents that. */
bool lv_spreadsheet_is_formula(const char *text);

/* Appends printable text that begins a cell once it is pasted, so that it stays that text. */
void lv_spreadsheet_append_pasted(GString *out, const char *text);
