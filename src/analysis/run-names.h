/* What the runs of a request are called beside each other. */
#pragma once

#include "analysis/analysis.h"

/* For the first run and then the others: the end of its trace's path that tells it from the rest.
 * They are not yet printable. */
GStrv lv_run_names_dup(const LvRequest *request);

/* Run 0 is the request's own, and the others follow. It owns nothing. */
static inline LvRun lv_request_run(const LvRequest *request, size_t index) {
  return index == 0 ? (LvRun){request->trace, *request->scope} : request->others[index - 1];
}
