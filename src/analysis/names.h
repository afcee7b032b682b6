/* A trace's names as people see and type them. Results are plain text, not markup, and the caller
 * frees them. Any thread may call these. */
#pragma once

#include <stdbool.h>

/* Valid UTF-8 on one line: control characters, and those that reorder text, become escapes such as
 * "\x1b". */
char *lv_name_dup_printable(const char *text);

/* The same, with a C++ or Fortran symbol demangled. */
char *lv_name_dup_display(const char *name);

/* Whether `name` is `glob` itself, or matches its *, ? and […]. A backslash is an ordinary
 * character. */
bool lv_name_matches(const char *name, const char *glob);
