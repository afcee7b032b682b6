/* A timeline's colours, for what is drawn beside it or before its first picture. */
#pragma once

#include "render/palette.h"
#include "render/timeline.h"

/* The last palette again, if the view has the same colours. */
LvPalette *lv_timeline_ref_palette(LvTimeline *timeline, const LvView *view);

/* Makes the rows and colours that a layout of `view` will ask for. Any thread may call it. */
void lv_timeline_prepare(LvTimeline *timeline, const LvView *view);
