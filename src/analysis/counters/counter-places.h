/* Where the counts of one run or several belong: in which row, and with which of the other runs. */
#pragma once

#include "analysis/counters/counts.h"

typedef enum {
  LV_COUNTERS_BY_STATE,
  LV_COUNTERS_BY_CONTAINER, /* and state */
  LV_COUNTERS_BY_PATH,
  LV_COUNTERS_BY_THREAD, /* a container over all its states */
} LvCountersGrouping;

/* Numbers that are equal for one row in all runs. */
typedef struct {
  uint32_t container;
  uint32_t type;
  uint32_t state;
} LvCounterKey;

/* What a row is about, in the earliest run that has it. The traces are borrowed. */
typedef struct {
  const LvTrace *trace; /* of the next three */
  LvId type;            /* a string */
  LvId path;            /* stands for its namesakes; LV_EMPTY_PATH outside any state */
  LvId own_container;
  const LvTrace *container_trace; /* the earliest that has the container, with or without the row */
  LvId container;                 /* or LV_NONE */
  uint64_t container_order;       /* by run, and then by position */
} LvCounterSubject;

typedef struct LvCounterPlaces LvCounterPlaces;

/* `traces` are borrowed. */
LvCounterPlaces *lv_counter_places_new(const GPtrArray *traces, LvCountersGrouping grouping);
void lv_counter_places_free(LvCounterPlaces *places);

LvCounterKey lv_counter_places_key(const LvCounterPlaces *places, unsigned run,
                                   const LvCountPart *part);
LvCounterSubject lv_counter_places_subject(const LvCounterPlaces *places, unsigned run,
                                           const LvCountPart *part);

/* Equal for the same thread and call path in all runs. */
uint64_t lv_counter_places_number(const LvCounterPlaces *places, unsigned run,
                                  const LvCountPart *part);

/* Whether the path ends in MPI, a runtime, idling or the tracer. */
bool lv_path_spins(const LvTrace *trace, LvId path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvCounterPlaces, lv_counter_places_free)
