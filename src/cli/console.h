/* Standard output and standard error. */
#pragma once

#include "analysis/table.h"

#define LV_PROGRAM "loomview-cli"

/* Call it before any output. */
void lv_console_init(void);

/* One line on standard error, after the program's name. Any bytes are safe in it. */
void lv_console_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Flushes standard output. Returns false if a write failed, and says so unless the reader of a
 * pipe has left. */
bool lv_console_flush(void);

/* "file:line", "file", or "" where the problem has no one place. */
char *lv_problem_dup_place(const LvTrace *trace, const LvProblem *problem);

/* One line on standard error for each kind of problem. */
void lv_console_report_problems(const LvTrace *trace);

/* A line on standard error for each. */
void lv_console_report_notes(const GPtrArray *notes);
