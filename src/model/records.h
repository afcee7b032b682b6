/* The tracks that are plain lists: events, collectives and I/O operations. Each is ordered by its
 * (beginning) time, so lv_series_seek finds a place in it. */
#pragma once

#include "trace.h"

enum {
  LV_EVENT_TIME,
  LV_EVENT_VALUE, /* a value's id, or LvNumber bits where the type has numbers */
  LV_EVENT_ATTRIBUTES,
  LV_EVENT_N_COLUMNS,
};

/* Instances are counted apart in each: 0 for MPI collectives, 1 for teams, 2 for forks. */
static inline unsigned lv_collective_class(const LvCollective *collective) {
  return collective->pattern >= LV_COLLECTIVE_TEAM ? collective->pattern - LV_COLLECTIVE_TEAM + 1
                                                   : 0;
}

LvCollective lv_collective_get(const LvSeries *series, uint64_t row);
LvIoOperation lv_io_operation_get(const LvSeries *series, uint64_t row);
