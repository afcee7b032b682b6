/* Link halves from readers that go through a trace container by container, not in order of time.
 * They wait, packed, until the finish merges them by time and pairs them on all cores. */
#pragma once

#include "builder.h"
#include "series-writer.h"

/* Halves are shared out by key, so that each share pairs on its own. The number is fixed, so that
 * the order of the links, and with it a figure's bytes, does not depend on the threads. */
#define LV_N_HALF_SHARES 4

typedef struct {
  LvSeriesWriter series;
  LvMoment last;
  LvId container;
  uint64_t n_rows;
  LvScratchList run_starts; /* the rows at which time steps back or the container changes, and 0 */
} LvHalfList;

/* One writer's. Zeroed, it is empty. */
typedef struct {
  LvSlab slab;
  LvHalfList lists[LV_N_HALF_SHARES][2]; /* receives, then sends */
} LvDeferredHalves;

void lv_deferred_halves_clear(LvDeferredHalves *halves);

/* Hands the halves of all the builder's writers to a new writer for each share. */
void lv_builder_pair_deferred_halves(LvBuilder *builder);
