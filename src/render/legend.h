/* What the colours of a picture mean. */
#pragma once

#include "render/layout.h"

typedef struct {
  LvKind kind;      /* LV_KIND_STATE, LV_KIND_COUNTER or LV_KIND_EVENT */
  const char *name; /* plain text, owned by the trace */
  LvColor color;    /* 0xffRRGGBB */
  LvTime ticks;     /* states: on top of the stack, over all rows; it saturates */
  double share;     /* states: of the time in all states, 0 to 1 */
  bool is_hidden;
  bool is_absent; /* from the range */
} LvLegendEntry;

/* An LvLegendEntry for each shown state with time in the view's range, over all its rows whether
 * scrolled into sight or not, largest first; then the states that only have marks, the
 * counters and the events. The cost follows the rows, so a window calls it on a worker.
 * A layout for paper gets just what it draws, in the colours that it draws. */
GArray *lv_legend_new(const LvLayout *layout);

/* The same with the hidden states. With a `search` other than "", only the names that it finds,
 * also those of states that are absent from the range. NULL if cancelled. */
GArray *lv_legend_new_for_editing(const LvLayout *layout, const char *search,
                                  GCancellable *cancellable);
