/* What the runs of a request are called beside each other. */
#pragma once

#include "analysis/analysis.h"

/* The path whose last part names a trace: the file, or its folder where the tracer gives every
 * run's file the same name. */
char *lv_run_dup_naming_path(const char *file);

/* For the first run and then the others: the end of that path that tells it from the rest.
 * They are not yet printable. */
GStrv lv_run_names_dup(const LvRequest *request);

/* Run 0 is the request's own, and the others follow. It owns nothing. */
static inline LvRun lv_request_run(const LvRequest *request, size_t index) {
  return index == 0 ? (LvRun){request->trace, *request->scope} : request->others[index - 1];
}
