/* Keeps what is written for the user from replacing what was read. */
#pragma once

#include "model/trace.h"

/* Whether both exist and are one file, by whatever name or link. */
bool lv_is_same_file(const char *a, const char *b);

/* Fails if `output` is the trace or one of its files. `opened` is the path that the user gave,
 * which may be a folder or one part of it. */
bool lv_output_spares_trace(const char *output, const LvTrace *trace, const char *opened,
                            GError **error);
