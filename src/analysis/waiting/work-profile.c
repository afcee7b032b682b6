#include "analysis/waiting/work-profile.h"

#include <stdatomic.h>

#include "analysis/waiting/team-paths.h"
#include "model/scratch.h"
#include "model/state-cursor.h"
#include "model/state-totals.h"

/* In transitions. An interval that is not long is always read. */
#define LONG_INTERVAL 48
#define LEAST_STRIDE 16

/* A thread gets milestones once its long intervals have covered it this often. */
#define MOST_READINGS 2

/* A thread's running totals at every `stride`th transition. */
typedef struct {
  uint64_t stride;
  uint32_t n_paths;
  LvId *paths;
  LvTime *totals;  /* for each milestone, the time of each of `paths` and then the waiting */
  uint32_t *stops; /* for each milestone, the first stop that may wait after it */
} Milestones;

typedef struct {
  _Atomic uint64_t n_read;
  Milestones *_Atomic milestones;
} Thread;

struct LvWorkMeter {
  const LvWaitStates *waits;
  const LvTrace *trace;
  LvId *namesakes;
  Thread *threads; /* by container */
};

/* Moves forward through one thread. */
typedef struct {
  const LvWorkMeter *meter;
  LvStateCursor next;
  uint32_t stop;
  LvTime now;
} Reader;

void lv_work_profile_init(LvWorkProfile *profile, const LvTrace *trace) {
  *profile = (LvWorkProfile){.ticks = g_new0(LvTime, trace->n_paths + 1),
                             .paths = g_new(LvId, trace->n_paths + 1)};
}

void lv_work_profile_clear(LvWorkProfile *profile) {
  g_clear_pointer(&profile->ticks, g_free);
  g_clear_pointer(&profile->paths, g_free);
}

static inline void add_work(LvWorkProfile *profile, LvId path, LvTime ticks) {
  profile->paths[profile->n_paths] = path;
  profile->n_paths += profile->ticks[path] == 0 && ticks > 0;
  profile->ticks[path] += ticks;
}

/* `row` is the first, or one at or before `now`. */
G_ALWAYS_INLINE static inline void place(Reader *reader, uint64_t row, uint32_t stop, LvTime now) {
  lv_state_cursor_place(&reader->next, row);
  reader->stop = stop;
  reader->now = now;
}

G_ALWAYS_INLINE static inline void read_work(Reader *reader, LvTime to, LvWorkProfile *profile) {
  while (reader->now < to) {
    while (reader->next.time <= reader->now)
      lv_state_cursor_take(&reader->next);
    const LvTime until = MIN(reader->next.time, to);
    add_work(profile, reader->meter->namesakes[reader->next.path], until - reader->now);
    reader->now = until;
  }
}

static void read_until(Reader *shared, uint32_t end_stop, LvTime to, LvWorkProfile *profile) {
  Reader reader = *shared; /* a copy stays in registers */
  const LvWait *waits = reader.meter->waits->of_stop;
  const LvSpan *spans = reader.meter->waits->graph->spans;
  for (; reader.stop < end_stop && spans[reader.stop].begin < to; reader.stop++) {
    if (!lv_wait_kind_counts(waits[reader.stop].kind))
      continue;
    const LvTime end = spans[reader.stop].begin + waits[reader.stop].ticks;
    read_work(&reader, spans[reader.stop].begin, profile);
    const LvTime waiting = MAX(0, MIN(end, to) - reader.now);
    profile->waiting += waiting;
    reader.now += waiting;
    if (end > to)
      break;
  }
  read_work(&reader, to, profile);
  *shared = reader;
}

/* Leaves `profile` listing the paths that the track may have time in, each with one tick. */
static void list_paths(const LvWorkMeter *meter, const LvTrack *track, LvWorkProfile *profile) {
  const LvTrace *trace = meter->trace;
  g_autoptr(LvStateTotals) scratch = lv_state_totals_new(trace);
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(scratch, track, trace->info.start, trace->info.end, &n_totals);
  add_work(profile, LV_EMPTY_PATH, 1);
  for (size_t i = 0; i < n_totals; i++)
    add_work(profile, meter->namesakes[totals[i].path], 1);
}

static Milestones *make_milestones(Reader reader, LvId container) {
  const LvTrace *trace = reader.meter->trace;
  const uint32_t *first_stop = reader.meter->waits->graph->first_stop;
  g_auto(LvWorkProfile) sums;
  lv_work_profile_init(&sums, trace);
  list_paths(reader.meter, &trace->tracks[trace->containers[container].main_track], &sums);

  const uint32_t n_paths = sums.n_paths;
  const uint64_t stride = MAX(LEAST_STRIDE, n_paths);
  const uint64_t n = (reader.next.series.n_rows + stride - 1) / stride;
  Milestones *made = g_new(Milestones, 1);
  *made = (Milestones){stride, n_paths, g_memdup2(sums.paths, n_paths * sizeof(LvId)),
                       lv_scratch_new(LvTime, n * (n_paths + 1)), lv_scratch_new(uint32_t, n)};
  place(&reader, 0, first_stop[container], reader.next.series.blocks[0].start);
  LvTime *totals = made->totals;
  for (uint64_t i = 0; i < n; i++) {
    read_until(&reader, first_stop[container + 1],
               lv_series_get(&reader.next.series, i * stride, LV_STATE_TIME), &sums);
    for (uint32_t k = 0; k < n_paths; k++)
      *totals++ = sums.ticks[made->paths[k]];
    *totals++ = sums.waiting;
    made->stops[i] = reader.stop;
  }
  return made;
}

/* Counts a reading of `n_rows` that met `n_paths`. Milestones could not spare it the transitions
 * into and out of each of those. */
static void count_reading(LvWorkMeter *meter, const Reader *reader, LvId container, uint64_t n_rows,
                          uint64_t n_paths) {
  Thread *thread = &meter->threads[container];
  const uint64_t n_spare = n_rows - MIN(n_rows, 2 * n_paths);
  const uint64_t most = MOST_READINGS * reader->next.series.n_rows;
  const uint64_t n_read = atomic_fetch_add(&thread->n_read, n_spare);
  if (n_read <= most && n_read + n_spare > most)
    thread->milestones = make_milestones(*reader, container);
}

/* Reads up to the first milestone after `first_row`, and leaps to the last up to `last_row`. */
static void leap(Reader *reader, const Milestones *milestones, uint64_t first_row,
                 uint64_t last_row, uint32_t end_stop, LvWorkProfile *profile) {
  const uint64_t stride = milestones->stride;
  const uint64_t first = first_row / stride + 1;
  const uint64_t last = last_row / stride;
  if (first >= last)
    return;
  const LvTime from = lv_series_get(&reader->next.series, first * stride, LV_STATE_TIME);
  if (from < reader->now)
    return;
  read_until(reader, end_stop, from, profile);
  const uint32_t n_paths = milestones->n_paths;
  const LvTime *before = milestones->totals + first * (n_paths + 1);
  const LvTime *after = milestones->totals + last * (n_paths + 1);
  for (uint32_t k = 0; k < n_paths; k++)
    add_work(profile, milestones->paths[k], after[k] - before[k]);
  profile->waiting += after[n_paths] - before[n_paths];
  place(reader, last * stride, milestones->stops[last], 0);
  reader->now = reader->next.time;
}

/* A row at or before `time`, or else the first. The stop's own spares the search if it fits. */
static uint64_t find_row(const Reader *reader, LvId container, uint32_t stop, LvTime time) {
  const LvGraph *graph = reader->meter->waits->graph;
  if (stop < graph->first_stop[container + 1] && graph->stops[stop].begin_row != LV_NONE) {
    const LvSpan *span = &graph->spans[stop];
    const LvStop *at = &graph->stops[stop];
    if (span->begin <= time && time <= span->end)
      return time >= span->end && at->end_row != LV_NONE ? at->end_row : at->begin_row;
  }
  return MAX(lv_series_seek(&reader->next.series, 0, time + 1), 1) - 1;
}

void lv_work_meter_measure(LvWorkMeter *meter, const LvInterval *interval, LvWorkProfile *profile) {
  for (uint32_t i = 0; i < profile->n_paths; i++)
    profile->ticks[profile->paths[i]] = 0;
  profile->n_paths = 0;
  profile->waiting = 0;
  if (interval->from >= interval->to)
    return;

  const LvId container = interval->container;
  const LvId track = meter->trace->containers[container].main_track;
  Reader reader = {.meter = meter,
                   .next = lv_state_cursor_open(
                       meter->trace, track != LV_NONE ? &meter->trace->tracks[track] : NULL)};
  const uint64_t first_row =
      track != LV_NONE ? find_row(&reader, container, interval->first_stop, interval->from) : 0;
  const uint64_t last_row =
      track != LV_NONE ? find_row(&reader, container, interval->end_stop, interval->to) : 0;
  place(&reader, first_row, interval->first_stop, interval->from);
  const bool is_long = last_row > first_row + LONG_INTERVAL;
  const Milestones *milestones = is_long ? meter->threads[container].milestones : NULL;
  if (milestones)
    leap(&reader, milestones, first_row, last_row, interval->end_stop, profile);
  read_until(&reader, interval->end_stop, interval->to, profile);
  if (is_long && !milestones)
    count_reading(meter, &reader, container, last_row - first_row, profile->n_paths);
}

LvWorkMeter *lv_work_meter_new(const LvWaitStates *waits) {
  const LvTrace *trace = waits->graph->trace;
  LvWorkMeter *meter = g_new(LvWorkMeter, 1);
  *meter =
      (LvWorkMeter){waits, trace, lv_team_paths_find(trace), g_new0(Thread, trace->n_containers)};
  return meter;
}

void lv_work_meter_free(LvWorkMeter *meter) {
  for (LvId container = 0; container < meter->trace->n_containers; container++) {
    g_autofree Milestones *milestones = meter->threads[container].milestones;
    if (!milestones)
      continue;
    g_free(milestones->paths);
    lv_scratch_free(milestones->totals);
    lv_scratch_free(milestones->stops);
  }
  g_free(meter->threads);
  g_free(meter->namesakes);
  g_free(meter);
}

LvSpan lv_active_span(const LvTrace *trace, LvId container) {
  const LvContainer *owner = &trace->containers[container];
  LvSpan span = {INT64_MAX, INT64_MIN};
  for (LvId id = owner->first_track; id < owner->first_track + owner->n_tracks; id++) {
    if (trace->tracks[id].kind != LV_KIND_STATE)
      continue;
    const LvSeries series = lv_track_series(trace, &trace->tracks[id]);
    span.begin = MIN(span.begin, series.blocks[0].start);
    span.end = MAX(span.end, lv_series_get(&series, series.n_rows - 1, LV_STATE_TIME));
  }
  return span.begin <= span.end ? span : (LvSpan){owner->start, owner->end};
}
