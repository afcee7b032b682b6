/* What the readers of text say of a file that ends too soon. */
#pragma once

#include "scanner.h"

/* Reports that a file's last line, which lacks its line end, is left out. */
void lv_report_cut_line(LvWriter *writer, const char *kind, LvToken line);

/* `sign` is a phrase that says how the cut shows. */
void lv_report_cut_file(LvWriter *writer, const char *kind, const char *sign);
