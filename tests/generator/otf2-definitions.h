/* The global definitions of a run's OTF2 archive, laid out as Score-P does. A rank is its own
 * location and location group, and a state its own region. */
#pragma once

#include "run.h"

#include <otf2/otf2.h>

/* Real clocks do not start at 0. Above 2^53, so that a reader must subtract as integers. */
#define SIM_OTF2_EPOCH G_GUINT64_CONSTANT(9600000000000001)
#define SIM_OTF2_WORLD 0
#define SIM_OTF2_MARKER_PARAMETER 0

/* One metric class for each gauge, and then one for all counters. */
static inline OTF2_MetricRef sim_otf2_counter_class(const SimRun *run) {
  return run->gauges->len;
}

/* A marker's name is the string with the marker's number. `n_events` has an item for each rank. */
void sim_otf2_write_definitions(OTF2_GlobalDefWriter *writer, const SimRun *run, SimTime end,
                                const guint64 *n_events);
