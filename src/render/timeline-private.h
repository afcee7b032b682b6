/* What a timeline keeps from one picture to the next. */
#pragma once

#include "render/message-sieve.h"
#include "render/overlays.h"
#include "render/timeline-palette.h"
#include "render/tree.h"

const LvSurvey *lv_timeline_survey(const LvTimeline *timeline);
LvMessageSieve *lv_timeline_sieve(LvTimeline *timeline);
LvOverlayShelf *lv_timeline_overlay_shelf(LvTimeline *timeline);

/* Returns a new reference, which is cheap while the view asks for the same as the last one.
 * `widths` are for a window, and may be NULL. */
LvRows *lv_timeline_ref_rows(LvTimeline *timeline, const LvView *view, LvTreeWidths *widths);

/* An RGB24 image with any content. Reusing one saves a frame thousands of page faults. */
cairo_surface_t *lv_timeline_take_image(LvTimeline *timeline, int width, int height);
void lv_timeline_return_image(LvTimeline *timeline, cairo_surface_t *image);
