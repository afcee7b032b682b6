/* A picture that stands on its own: the timeline with a legend under it. */
#pragma once

#include "render/timeline.h"

/* cairo's limit, in device pixels. */
#define LV_FIGURE_MAX_SIDE 32767

/* Fills `width` × `height` logical pixels; the rows are painted at `scale` device pixels to each.
 */
void lv_figure_draw(LvTimeline *timeline, const LvView *view, cairo_t *cr, double width,
                    double height, double scale);

/* The bytes of the file that lv_figure_write_png would write, or NULL. */
GBytes *lv_figure_encode_png(LvTimeline *timeline, const LvView *view, int width, int height,
                             double scale, GError **error);

/* The file has `width` × `height` pixels, with text and lines enlarged by `scale`, normally 1. It
 * replaces `path` only once it is complete. Any thread may call it. */
bool lv_figure_write_png(LvTimeline *timeline, const LvView *view, int width, int height,
                         double scale, const char *path, GError **error);
