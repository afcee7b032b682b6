/* The timeline of one trace. Lengths are logical pixels from the picture's top left corner.
 *
 * A file: lv_timeline_picture_new and lv_figure_write (figure.h) do it all.
 *
 * A window never waits for the trace:
 *  1. When the view or the size changes, make an LvLayout (layout.h) and queue a draw.
 *  2. If no worker is painting, start one on lv_frame_paint (frame.h) with the newest layout. When
 *     it is done, keep its frame, queue a draw, and go on with the newest layout if that changed.
 *     Letting a frame finish keeps a drag lively; cancel when the trace closes.
 *  3. To draw, call lv_timeline_draw with the newest layout and the last frame, which is moved and
 *     stretched into place until the exact one arrives.
 *  4. On hover, call lv_hit_test and draw lv_hit_draw (highlight.h) on top. That needs no new
 * frame.
 *  5. Once the view rests, get lv_legend_new (legend.h) on a worker. */
#pragma once

#include <cairo.h>

#include "render/view.h"

/* What all pictures of a trace share: colours, rows and buffers. Any thread may use it. */
typedef struct LvTimeline LvTimeline;
typedef struct LvLayout LvLayout;
typedef struct LvFrame LvFrame;

LvTimeline *lv_timeline_new(LvTrace *trace);
LvTimeline *lv_timeline_ref(LvTimeline *timeline);
void lv_timeline_unref(LvTimeline *timeline);

LvTrace *lv_timeline_trace(const LvTimeline *timeline);

/* A type's name for a narrow place: printable, and without what many counters begin with. */
const char *lv_timeline_type_label(const LvTimeline *timeline, LvId type);

/* Whether the view has graphs of this counter, asked for or by default. */
bool lv_timeline_graphs(const LvTimeline *timeline, const LvView *view, LvId type);

/* Draws the background, the ruler, the container tree and `frame`, which may be NULL or come from
 * another layout of the same timeline. It reads no records, so it suits the main thread. */
void lv_timeline_draw(const LvLayout *layout, const LvFrame *frame, cairo_t *cr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvTimeline, lv_timeline_unref)
