/* The words for each thing that a pointer can find. Each returns a new hit. */
#pragma once

#include "model/state-track.h"
#include "render/hit.h"
#include "render/layout-private.h"

typedef enum {
  LV_DESCRIBE_BRIEFLY, /* what a tooltip has room for, at a bounded cost */
  LV_DESCRIBE_FULLY,   /* all that is known; a long call may cost a pass over the messages */
} LvDetail;

/* With nothing picked, it describes the trace. Any thread may call it. */
LvHit *lv_describe_pick(const LvLayout *layout, LvPick pick, LvDetail detail);

/* Briefly, the first of `count` links in a bundle or events under the pointer. */
LvHit *lv_describe_first_of(const LvLayout *layout, LvPick pick, uint64_t count);

/* NULL if those rows are in no state during [from, to). */
LvHit *lv_describe_shares(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to);

/* NULL if it has no data during [from, to). */
LvHit *lv_describe_counter(const LvLayout *layout, const LvRow *row, LvTime from, LvTime to);

LvHit *lv_describe_rate(const LvLayout *layout, uint64_t count, LvTime from, LvTime to);
