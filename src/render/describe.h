/* The words for each thing that a pointer can find. Each returns a new hit. */
#pragma once

#include "model/state-track.h"
#include "render/hit.h"
#include "render/layout-private.h"

LvHit *lv_describe_container(const LvLayout *layout, LvId id);

/* The call on top of the stack after transition `row`, with its messages. */
LvHit *lv_describe_call(const LvLayout *layout, const LvTrack *track, uint64_t row);

/* NULL if those rows are in no state during [from, to). */
LvHit *lv_describe_shares(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to);

/* `count` is the size of the bundle that the link is the first of. */
LvHit *lv_describe_link(const LvLayout *layout, LvLinkClass link_class, uint64_t row,
                        uint32_t count);

/* `count` events lie under the pointer, from `row` on. */
LvHit *lv_describe_event(const LvLayout *layout, const LvTrack *track, uint64_t row,
                         uint64_t count);

/* NULL if it has no data during [from, to). */
LvHit *lv_describe_counter(const LvLayout *layout, const LvRow *row, LvTime from, LvTime to);

LvHit *lv_describe_rate(const LvLayout *layout, uint64_t count, LvTime from, LvTime to);
