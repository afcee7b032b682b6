#pragma once

#include "scanner.h"

/* Reports that a file's last line, which lacks its line end, is left out. */
void lv_report_cut_line(LvWriter *writer, const char *kind, LvToken line);
