/* Writes each series anew, with other times in the same rows. */
#include "retime-private.h"

#include "counter-track.h"
#include "headway.h"
#include "links.h"
#include "records.h"
#include "span-columns.h"
#include "state-track.h"

#define BLOCKS_PER_JOB 64
#define LINKS_PER_JOB ((uint64_t)BLOCKS_PER_JOB * LV_BLOCK_ROWS)

/* Other records than the main track's transitions: of several at one time, the first takes the
 * start of what that instant has become, and the others its end. */
static void move_times(LvRetime *retime, LvRetimeWorker *worker, LvId id) {
  const LvTrace *old = retime->old;
  const LvTrack *track = &old->tracks[id];
  const LvSeries series = lv_track_series(old, track);
  const bool has_rows = retime->leaders[track->container] == track->container &&
                        old->containers[track->container].main_track == id;
  const LvTime end = track->kind == LV_KIND_COUNTER ? retime->header->info.end : INT64_MAX;
  LvTimeWarp warp = retime->warps[track->container];
  LvBlock *blocks = NULL;
  retime->tracks[id].series = lv_series_allocate(&worker->slab, series.n_rows, &blocks);
  LvTime was = INT64_MIN;
  LvTime becomes = INT64_MIN;
  for (uint64_t block = 0, row = 0; block < series.n_blocks; block++) {
    lv_series_prefetch(&series, block + 2);
    const LvColumn column = lv_series_column(&series, block, 0);
    LvTime times[LV_BLOCK_ROWS];
    for (unsigned i = 0, n_rows = lv_series_block_rows(&series, block); i < n_rows; i++, row++) {
      const LvTime time = lv_column_get(&column, i);
      const bool closes = end != INT64_MAX && time == old->info.end &&
                          lv_series_get(&series, row, LV_COUNTER_PRESENT) == 0;
      const LvTime moved =
          closes     ? end
          : has_rows ? lv_time_warp_transition(&warp, time, row)
                     : lv_time_warp_time(&warp, time, time == was ? LV_WARP_LATE : LV_WARP_EARLY);
      was = time;
      times[i] = becomes = MIN(MAX(becomes, moved), end);
    }
    blocks[block] = lv_series_copy_block(&series, block, times, &worker->slab);
  }
  lv_retime_cover(worker, series.blocks[0].start, blocks[0].start);
  lv_retime_cover(worker, was, becomes);
}

/* The row that closes a counter at the trace's end says nothing of when that is. */
static void cover_samples(const LvRetime *retime, LvRetimeWorker *worker, const LvTrack *track) {
  const LvSeries series = lv_track_series(retime->old, track);
  LvTimeWarp warp = retime->warps[track->container];
  uint64_t row = series.n_rows - 1;
  if (row > 0 && lv_series_get(&series, row, LV_COUNTER_PRESENT) == 0 &&
      lv_series_get(&series, row, LV_COUNTER_TIME) == retime->old->info.end)
    row--;
  const LvTime first = series.blocks[0].start;
  const LvTime last = lv_series_get(&series, row, LV_COUNTER_TIME);
  lv_retime_cover(worker, first, lv_time_warp_time(&warp, first, LV_WARP_EARLY));
  lv_retime_cover(worker, last, lv_time_warp_time(&warp, last, LV_WARP_LATE));
}

static void move_states_or_events(size_t id, unsigned worker, void *data) {
  LvRetime *retime = data;
  const LvTrack *track = &retime->old->tracks[id];
  if (g_cancellable_is_cancelled(retime->cancellable))
    return;
  if (track->kind == LV_KIND_STATE || track->kind == LV_KIND_EVENT)
    move_times(retime, &retime->workers[worker], (LvId)id);
  else if (track->kind == LV_KIND_COUNTER)
    cover_samples(retime, &retime->workers[worker], track);
}

void lv_retime_states_and_events(LvRetime *retime) {
  lv_phase_for(retime->cancellable, 0.06, retime->old->n_tracks, move_states_or_events, retime);
}

static void move_counter(size_t id, unsigned worker, void *data) {
  LvRetime *retime = data;
  const LvTrace *old = retime->old;
  const LvTrack *track = &old->tracks[id];
  if (track->kind != LV_KIND_COUNTER || track->member > 0 ||
      g_cancellable_is_cancelled(retime->cancellable))
    return;
  move_times(retime, &retime->workers[worker], (LvId)id);
  const LvContainer *container = &old->containers[track->container];
  for (LvId other = container->first_track; other < container->first_track + container->n_tracks;
       other++)
    if (old->tracks[other].series.blocks == track->series.blocks)
      retime->tracks[other].series = retime->tracks[id].series;
}

void lv_retime_counters(LvRetime *retime) {
  lv_phase_for(retime->cancellable, 0.01, retime->old->n_tracks, move_counter, retime);
}

/* The number of rows before `time`, which is most likely close to `near`. */
static uint64_t seek_near(const LvSeries *series, uint64_t near, LvTime time) {
  uint64_t block = MIN(near, series->n_rows - 1) >> LV_BLOCK_SHIFT;
  for (uint64_t step = 1; block > 0 && series->blocks[block].start >= time; step *= 2)
    block -= MIN(block, step);
  return lv_series_seek(series, block << LV_BLOCK_SHIFT, time);
}

/* It stays between the same two transitions of the container's main track. */
static LvMoment move_moment(const LvRetime *retime, LvRetimeWorker *worker, LvId container,
                            LvMoment moment, LvWarpSide side, bool keeps_distance) {
  LvRetimeCursor *cursor = &worker->cursors[container];
  LvTimeWarp warp = retime->warps[container];
  warp.cursor = cursor->knot;
  const LvId main_track = retime->old->containers[container].main_track;
  if (main_track == LV_NONE) {
    moment.time = lv_time_warp_time(&warp, moment.time, side);
    cursor->knot = warp.cursor;
    return moment;
  }
  const LvSeries old = lv_track_series(retime->old, &retime->old->tracks[main_track]);
  uint64_t n_before = cursor->row = seek_near(&old, cursor->row, moment.time);
  for (const uint64_t last = MIN(n_before + moment.tie, old.n_rows);
       n_before < last && lv_series_get(&old, n_before, LV_STATE_TIME) == moment.time;)
    n_before++;
  LvTime time = retime->leaders[container] == container
                    ? lv_time_warp_moment(&warp, moment.time, n_before, side, keeps_distance)
                    : lv_time_warp_time(&warp, moment.time, side);
  cursor->knot = warp.cursor;

  const LvSeries new = lv_series_open(worker->slab.base, retime->tracks[main_track].series);
  if (n_before < new.n_rows) {
    const LvTime next = lv_series_get(&new, n_before, LV_STATE_TIME);
    time = MIN(time, next);
  }
  if (n_before == 0)
    return (LvMoment){time, 0};
  const LvTime previous = lv_series_get(&new, n_before - 1, LV_STATE_TIME);
  if (time > previous)
    return (LvMoment){time, 0};
  if (n_before == 1 || lv_series_get(&new, n_before - 2, LV_STATE_TIME) < previous)
    return (LvMoment){previous, 1};
  return (LvMoment){previous, (uint32_t)(n_before - seek_near(&new, n_before, previous))};
}

static void move_operations(size_t id, unsigned worker_index, void *data) {
  LvRetime *retime = data;
  LvRetimeWorker *worker = &retime->workers[worker_index];
  const LvTrack *track = &retime->old->tracks[id];
  const bool is_collective = track->kind == LV_KIND_COLLECTIVE;
  if ((!is_collective && track->kind != LV_KIND_IO) ||
      g_cancellable_is_cancelled(retime->cancellable))
    return;
  const LvSeries series = lv_track_series(retime->old, track);
  LvSeriesWriter writer = {0};
  LvTime previous = INT64_MIN;
  for (uint64_t row = 0; row < series.n_rows; row++) {
    int64_t values[LV_MAX_COLUMNS];
    const unsigned n_columns =
        MAX(LV_SPAN_N_COLUMNS, lv_series_block_columns(&series, row >> LV_BLOCK_SHIFT));
    lv_series_get_row(&series, row, n_columns, values);
    LvId caller = is_collective ? lv_collective_get(&series, row).caller : track->container;
    caller = caller < retime->old->n_containers ? caller : track->container;
    const LvMoment was_begun = lv_span_begun(values);
    const LvMoment was_done = lv_span_done(values);
    LvMoment begun = move_moment(retime, worker, caller, was_begun, LV_WARP_EARLY, is_collective);
    LvMoment done = move_moment(retime, worker, caller, was_done, LV_WARP_LATE, is_collective);
    if (begun.time < previous)
      begun = (LvMoment){previous, 0};
    if (done.time < begun.time)
      done = begun;
    previous = begun.time;
    lv_retime_cover(worker, was_begun.time, begun.time);
    lv_retime_cover(worker, was_done.time, done.time);
    lv_span_put(values, begun, done);
    lv_series_writer_add(&writer, &worker->slab, values, n_columns);
  }
  retime->tracks[id].series = lv_series_writer_finish(&writer, &worker->slab);
}

void lv_retime_operations(LvRetime *retime) {
  lv_phase_for(retime->cancellable, 0.01, retime->old->n_tracks, move_operations, retime);
}

typedef struct {
  LvRetime *retime;
  LvLinks links;
  bool are_messages;
  const bool *is_dropped;
  uint64_t *first_rows; /* of each job, and the end of the last */
  LvBlock *blocks;
} LinkJobs;

/* An end that is a single moment stays one, on the side where its arrow is. */
static void move_end(const LinkJobs *jobs, LvRetimeWorker *worker, LvLinkEnd *end, bool is_send) {
  const LvLinkEnd was = *end;
  const bool is_single = was.begun.time == was.done.time && was.begun.tie == was.done.tie;
  if (is_send || !is_single)
    end->begun = move_moment(jobs->retime, worker, was.container, was.begun, LV_WARP_EARLY,
                             jobs->are_messages);
  if (!is_send || !is_single)
    end->done = move_moment(jobs->retime, worker, was.container, was.done, LV_WARP_LATE,
                            jobs->are_messages);
  const LvMoment arrow = is_send ? end->begun : end->done;
  if (is_single)
    end->begun = end->done = arrow;
  lv_retime_cover(worker, is_send ? was.begun.time : was.done.time, arrow.time);
}

static void move_links(size_t job, unsigned worker_index, void *data) {
  const LinkJobs *jobs = data;
  LvRetimeWorker *worker = &jobs->retime->workers[worker_index];
  if (g_cancellable_is_cancelled(jobs->retime->cancellable))
    return;
  LvSeriesWriter writer = {0};
  for (uint64_t row = jobs->first_rows[job]; row < jobs->first_rows[job + 1]; row++) {
    if (jobs->is_dropped && jobs->is_dropped[row])
      continue;
    LvLink link = lv_links_get(&jobs->links, row);
    move_end(jobs, worker, &link.send, true);
    move_end(jobs, worker, &link.receive, false);
    lv_link_encode(&link, lv_series_writer_append(&writer, &worker->slab, LV_LINK_N_COLUMNS));
  }
  const LvSeries moved =
      lv_series_open(worker->slab.base, lv_series_writer_finish(&writer, &worker->slab));
  memcpy(jobs->blocks + job * BLOCKS_PER_JOB, moved.blocks, moved.n_blocks * sizeof(LvBlock));
}

void lv_retime_links(LvRetime *retime, LvLinkClass link_class) {
  LinkJobs jobs = {.retime = retime, .are_messages = link_class == LV_LINK_MESSAGE};
  jobs.is_dropped = jobs.are_messages ? retime->retiming->is_message_dropped : NULL;
  lv_links_init(&jobs.links, retime->old, link_class);
  const uint64_t n_rows = jobs.links.series.n_rows;
  g_autofree uint64_t *first_rows = jobs.first_rows = g_new(uint64_t, n_rows / LINKS_PER_JOB + 2);
  uint64_t n_kept = 0;
  size_t n_jobs = 0;
  for (uint64_t row = 0; row < n_rows; row++)
    if (!(jobs.is_dropped && jobs.is_dropped[row]) && n_kept++ % LINKS_PER_JOB == 0)
      first_rows[n_jobs++] = row;
  first_rows[n_jobs] = n_rows;

  LvTraceInfo *info = &retime->header->info;
  info->links[link_class] =
      (LvLinkSet){.series = lv_series_allocate(&retime->workers[0].slab, n_kept, &jobs.blocks)};
  info->n_links -= n_rows - n_kept;
  info->n_records -= 2 * (n_rows - n_kept);
  lv_phase_for(retime->cancellable, 0.04, n_jobs, move_links, &jobs);
}
