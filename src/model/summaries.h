/* Builds the summaries of finished series, in the store. Each lies beside the code that reads it.
 */
#pragma once

#include "path-totals.h"

/* `totals` is scratch space. */
LvRef lv_state_summary_build(const LvTrace *trace, const LvTrack *track, LvPathTotals *totals,
                             LvSlab *slab);

LvRef lv_counter_summary_build(const LvTrace *trace, const LvTrack *track, LvSlab *slab);

/* Fills in the set's summary and its count of backward links. */
void lv_link_summary_build(LvLinkSet *set, uint32_t n_containers, LvSlab *slab);

/* All of these, on all cores, for a store that is complete but for them. */
void lv_summaries_build(LvStore *store);
