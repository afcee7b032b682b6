/* Going to a time or a range. */
#pragma once

#include "render/view.h"

/* Reads a time as lv_time_spec_parse does, or two: "1s..2s", "1s to 2s", "10%-20%". A bare number
 * before a time with a unit has that unit. `from` and `to` are equal for one time. Fails if none of
 * it lies in the run. */
bool lv_destination_parse(const LvTrace *trace, const char *text, LvTime *from, LvTime *to,
                          GError **error);

/* Shows a range with a margin, so that its edges can be seen and dragged. An instant comes to the
 * middle; where the whole run was in view, a tenth of it then is. */
void lv_destination_show(LvView *view, LvTime from, LvTime to);
