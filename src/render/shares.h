/* How the time of some rows divides among the legend's states. */
#pragma once

#include "render/layout-private.h"

typedef struct {
  const LvSwatch *swatch;
  double ticks; /* on top of the stack, summed over the tracks */
} LvSwatchShare;

/* An LvSwatchShare for each state with time in [from, to) in the rows `first_row` to `end_row` - 1,
 * largest first. `n_tracks` gets the number of state tracks in those rows. On paper, only those in
 * sight count. If cancelled, the list is incomplete and in no order. */
GArray *lv_shares_measure(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to, uint32_t *n_tracks, GCancellable *cancellable);
