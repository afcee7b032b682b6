/* The time axis. */
#pragma once

#include "render/layout.h"

#define LV_RULER_HEIGHT 26.0

typedef struct {
  double x;    /* from the left of the axis */
  char *label; /* NULL for a minor tick, and where it would touch another label */
  double label_x;
  double label_width;
  bool is_major;
} LvTick;

/* The LvTicks of [from, to] over `width` logical pixels, at round times, with one unit. Where times
 * are too long to read, the first label is in full and the others count from it. */
GArray *lv_ruler_ticks(const LvTrace *trace, LvTime from, LvTime to, double width);

/* The same for a figure: a narrow one has closer ticks, as long as each keeps its label. */
GArray *lv_ruler_close_ticks(const LvTrace *trace, LvTime from, LvTime to, double width);

/* Leaves out the labels under the `tags` of annotations.h. */
void lv_ruler_draw(const LvLayout *layout, const GArray *tags, cairo_t *cr);
