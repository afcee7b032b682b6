/* The work before a timeline's first picture. */
#pragma once

#include "render/timeline.h"

/* Makes the rows and colours that a layout of `view` will ask for. Any thread may call it. */
void lv_timeline_prepare(LvTimeline *timeline, const LvView *view);
