#include "render/timeline-start.h"

#include "render/timeline-private.h"

/* Labels are left unmeasured, since each thread would have to load the fonts for itself. */
void lv_timeline_prepare(LvTimeline *timeline, const LvView *view) {
  lv_rows_unref(lv_timeline_ref_rows(timeline, view, NULL));
  lv_palette_unref(lv_timeline_ref_palette(timeline, view));
}
