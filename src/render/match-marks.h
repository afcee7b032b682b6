/* What a frame does for the view's query besides its colours: diamonds on the matches that are too
 * small to see, and no names on what is dimmed or hidden. */
#pragma once

#include <gio/gio.h>

#include "render/layout-private.h"
#include "render/raster.h"

/* NULL without a query. It also makes the spotlight of the rows in sight, on all cores. */
GArray *lv_match_marks_plan(const LvLayout *layout, GCancellable *cancellable);

/* `marks` may be NULL. */
void lv_match_marks_paint(const GArray *marks, const LvLayout *layout, const LvRaster *raster);

/* Of LvStateLabel. */
void lv_match_marks_drop_labels(const LvLayout *layout, GArray *labels);
