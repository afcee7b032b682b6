/* The timeline's colours, for what is drawn beside it. */
#pragma once

#include "render/palette.h"
#include "render/timeline.h"

/* The last palette again, if the view has the same colours. */
LvPalette *lv_timeline_ref_palette(LvTimeline *timeline, const LvView *view);
