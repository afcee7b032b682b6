/* What the parts of retiming share. */
#pragma once

#include "series-writer.h"
#include "time-warp.h"
#include "trace-private.h"

typedef struct {
  LvTime start;
  LvTime end;
} LvTimeExtent;

/* A worker's place on one container. */
typedef struct {
  uint32_t knot;
  uint64_t row;
} LvRetimeCursor;

typedef struct {
  _Alignas(64) LvSlab slab;
  LvTimeExtent old_extent; /* of the records that it has moved */
  LvTimeExtent new_extent;
  LvRetimeCursor *cursors; /* for each container */
} LvRetimeWorker;

typedef struct {
  const LvTrace *old;
  const LvRetiming *retiming;
  GCancellable *cancellable;
  LvStore *store;
  LvTraceHeader *header;
  LvTrack *tracks;
  LvTimeWarp *warps; /* for each container */
  LvId *leaders;     /* for each container, the one whose knots it has, or LV_NONE */
  LvRetimeWorker *workers;
} LvRetime;

static inline void lv_extent_cover(LvTimeExtent *extent, LvTime time) {
  extent->start = MIN(extent->start, time);
  extent->end = MAX(extent->end, time);
}

static inline void lv_retime_cover(LvRetimeWorker *worker, LvTime was, LvTime becomes) {
  lv_extent_cover(&worker->old_extent, was);
  lv_extent_cover(&worker->new_extent, becomes);
}

/* Starts the store with all that has no time in it, and the containers and tracks as they were. */
void lv_retime_copy_definitions(LvRetime *retime);

/* The steps, in this order. Moments need the new states, and counters the trace's new end. */
void lv_retime_states_and_events(LvRetime *retime);
void lv_retime_operations(LvRetime *retime);
void lv_retime_links(LvRetime *retime, LvLinkClass link_class);
void lv_retime_counters(LvRetime *retime);
