/* Spells the paths of containers and calls. The text of all paths grows with the square of their
 * depth, so a deep one is given as "(1500 more)/" and its last few names. */
#pragma once

#include "trace.h"

#define LV_DEEPEST_WHOLE_PATH 1000

/* Appends one name. The slashes in it are escaped afterwards. */
typedef void (*LvAppendNameFunc)(GString *out, const char *name);

/* With a NULL `append`, names are as the trace spells them. */
void lv_append_container_path(GString *out, const LvTrace *trace, LvId container,
                              LvAppendNameFunc append);
void lv_append_call_path(GString *out, const LvTrace *trace, LvId path, LvAppendNameFunc append);
