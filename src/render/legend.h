/* What the colours of a picture mean. */
#pragma once

#include "render/layout.h"

typedef struct {
  LvKind kind;      /* LV_KIND_STATE or LV_KIND_COUNTER */
  const char *name; /* plain text, owned by the trace */
  LvColor color;    /* 0xffRRGGBB */
  LvTime ticks;     /* states: on top of the stack, over all rows; it saturates */
  double share;     /* states: of the time in all states, 0 to 1 */
} LvLegendEntry;

/* An LvLegendEntry for each state name with time in the view's range, over all its rows whether
 * scrolled into sight or not, largest first; then the states that only have marks, and the
 * counters. The cost follows the rows, so a window calls it on a worker. */
GArray *lv_legend_new(const LvLayout *layout);
