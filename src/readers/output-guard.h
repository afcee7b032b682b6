/* Keeps what is written for the user from replacing what was read. */
#pragma once

#include "model/trace.h"

/* Whether both exist and are one file, by whatever name or link. */
bool lv_is_same_file(const char *a, const char *b);

/* Fails if `output` is one of the files that the trace was read from, by whatever name or link. */
bool lv_output_spares_trace(const char *output, const LvTrace *trace, GError **error);
