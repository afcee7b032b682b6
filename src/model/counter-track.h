/* A counter is a step function of time. Between two samples it has a level or, if it counts, a
 * rate per second; or no data. Counters that are read together share one series. */
#pragma once

#include "pyramid.h"
#include "trace.h"

enum {
  LV_COUNTER_TIME,
  LV_COUNTER_PRESENT,      /* bit n: member n has a sample in this row */
  LV_COUNTER_FIRST_MEMBER, /* LvNumber bits, a column for each member */
};

#define LV_COUNTER_MAX_MEMBERS 62

typedef enum {
  LV_READING_LEVEL, /* the samples as they are */
  LV_READING_RATE,  /* per second: of the amounts, or of a level's change */
} LvCounterReading;

typedef struct {
  double least; /* both over steps of some length; meaningless where `covered` is 0 */
  double most;
  double integral; /* value × ticks; the mean is this over `covered` */
  LvTime covered;  /* ticks with data */
} LvCounterRange;

/* A cheap view of a track; it owns nothing. */
typedef struct {
  LvSeries series;
  const LvType *type;
  unsigned column;
  int64_t present_bit;
  LvCounterReading reading;
  double ticks_per_second;
  const LvCounterRange *nodes;
  LvPyramid pyramid;
} LvCounterTrack;

/* Rate for a type that counts, else level. */
LvCounterReading lv_counter_natural_reading(const LvType *type);

/* Only the natural reading has summaries; the other costs by samples. */
void lv_counter_track_init(LvCounterTrack *counter, const LvTrace *trace, const LvTrack *track,
                           LvCounterReading reading);

/* Summaries for the reading that has none. The caller frees them, and keeps them while any view of
 * this track and reading uses them. NULL if the track is too short to need any. */
LvCounterRange *lv_counter_track_summarise(const LvCounterTrack *counter);
void lv_counter_track_use_summary(LvCounterTrack *counter, const LvCounterRange *summary);

/* The sample of `row` as recorded, unscaled. False where the row has none for this counter. */
bool lv_counter_track_sample(const LvCounterTrack *counter, uint64_t row, LvNumber *sample);

/* The value from `row` to the next, scaled. False where there is no data. */
bool lv_counter_track_step(const LvCounterTrack *counter, uint64_t row, double *value);

/* Fills `cells[i]` for [edges[i], edges[i + 1]). Edges never decrease. Exact, at a cost that
 * follows the cells. */
void lv_counter_track_sweep(const LvCounterTrack *counter, const LvTime *edges, size_t n_cells,
                            LvCounterRange *cells);

LvCounterRange lv_counter_track_range(const LvCounterTrack *counter, LvTime from, LvTime to);
