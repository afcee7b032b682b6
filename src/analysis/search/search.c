#include "analysis/search/search.h"

#include "analysis/search/matcher.h"
#include "model/parallel.h"

#define FIRST_SPOT ((LvMatchSpot){.time = -LV_TIME_LIMIT})
#define LAST_SPOT ((LvMatchSpot){.time = LV_TIME_LIMIT, .track = LV_NONE})

typedef struct {
  LvId track;
  LvMatchTotal total;
} Entry;

struct LvSearch {
  LvQuery *query;
  Entry *entries;
  size_t n_entries;
  LvMatchTotal total;
};

typedef struct {
  _Alignas(64) LvMatcher *matcher;
  uint64_t count;
  bool has_best;
  LvMatchSpot best;
} Worker;

/* One pass over the tracks. */
typedef struct {
  const LvSearch *search;
  GCancellable *cancellable;
  LvMatchSpot spot;
  LvTime least;
  bool is_backward;
  Worker *workers;
} Pass;

static bool is_before(LvMatchSpot a, LvMatchSpot b) {
  if (a.time != b.time)
    return a.time < b.time;
  return a.track != b.track ? a.track < b.track : a.row < b.row;
}

static void offer(const Pass *pass, Worker *worker, LvMatchSpot spot) {
  if (!worker->has_best || is_before(spot, worker->best) != pass->is_backward)
    worker->best = spot;
  worker->has_best = true;
}

/* Returns the workers' counts added up, and the best of their spots. */
static Worker run(Pass pass, LvParallelFunc func) {
  const unsigned n_workers = lv_parallel_n_workers();
  pass.workers = g_aligned_alloc0(n_workers, sizeof(Worker), _Alignof(Worker));
  for (unsigned i = 0; i < n_workers; i++)
    pass.workers[i].matcher = lv_matcher_new(pass.search->query);
  lv_parallel_for(pass.search->n_entries, func, &pass);
  Worker all = {0};
  for (unsigned i = 0; i < n_workers; i++) {
    all.count += pass.workers[i].count;
    if (pass.workers[i].has_best)
      offer(&pass, &all, pass.workers[i].best);
    lv_matcher_free(pass.workers[i].matcher);
  }
  g_aligned_free(pass.workers);
  return all;
}

static void total_track(size_t item, unsigned worker, void *data) {
  const Pass *pass = data;
  Entry *entry = &pass->search->entries[item];
  if (!g_cancellable_is_cancelled(pass->cancellable))
    entry->total = lv_matcher_total(pass->workers[worker].matcher,
                                    &pass->search->query->trace->tracks[entry->track]);
}

LvSearch *lv_search_new(LvQuery *query, const LvId *tracks, size_t n_tracks,
                        GCancellable *cancellable) {
  g_autoptr(LvSearch) search = g_new(LvSearch, 1);
  *search = (LvSearch){lv_query_ref(query), g_new0(Entry, n_tracks), n_tracks, {0}};
  for (size_t i = 0; i < n_tracks; i++)
    search->entries[i].track = tracks[i];
  run((Pass){.search = search, .cancellable = cancellable}, total_track);
  search->n_entries = 0;
  for (size_t i = 0; i < n_tracks; i++) {
    const Entry entry = search->entries[i];
    search->total.count += entry.total.count;
    search->total.longest = MAX(search->total.longest, entry.total.longest);
    if (entry.total.count > 0)
      search->entries[search->n_entries++] = entry;
  }
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&search);
}

void lv_search_free(LvSearch *search) {
  lv_query_unref(search->query);
  g_free(search->entries);
  g_free(search);
}

uint64_t lv_search_count(const LvSearch *search) {
  return search->total.count;
}

/* The track's first row that does not come before `spot`. */
static uint64_t row_from(const LvTrace *trace, LvId track, LvMatchSpot spot) {
  const LvSeries series = lv_track_series(trace, &trace->tracks[track]);
  const uint64_t row = lv_series_seek(&series, 0, spot.time + (track < spot.track));
  return track == spot.track ? MAX(row, spot.row) : row;
}

static void rank_track(size_t item, unsigned index, void *data) {
  const Pass *pass = data;
  const LvTrace *trace = pass->search->query->trace;
  const Entry *entry = &pass->search->entries[item];
  const LvTrack *track = &trace->tracks[entry->track];
  Worker *worker = &pass->workers[index];
  const uint64_t row = row_from(trace, entry->track, pass->spot);
  const uint64_t end = track->series.n_rows;
  worker->count += row < end / 2
                       ? lv_matcher_count(worker->matcher, track, 0, row, 0)
                       : entry->total.count - lv_matcher_count(worker->matcher, track, row, end, 0);
}

uint64_t lv_search_rank(const LvSearch *search, LvMatchSpot spot) {
  return run((Pass){.search = search, .spot = spot}, rank_track).count;
}

/* Narrows the rows [first, end) to the nearest match: in growing steps until one holds a match,
 * then by halves. */
static bool narrow(const Pass *pass, LvMatcher *matcher, const LvTrack *track, uint64_t first,
                   uint64_t end, uint64_t *row) {
  bool has_match = false;
  for (uint64_t step = 16; end > first + has_match;) {
    step = has_match ? (end - first) / 2 : MIN(step * 4, end - first);
    const uint64_t from = pass->is_backward ? end - step : first;
    if (lv_matcher_count(matcher, track, from, from + step, pass->least) > 0) {
      has_match = true;
      first = from;
      end = from + step;
    } else if (pass->is_backward) {
      end -= step;
    } else {
      first += step;
    }
  }
  *row = first;
  return has_match;
}

static void step_track(size_t item, unsigned index, void *data) {
  const Pass *pass = data;
  const LvTrace *trace = pass->search->query->trace;
  const Entry *entry = &pass->search->entries[item];
  Worker *worker = &pass->workers[index];
  if (entry->total.longest < pass->least)
    return;
  const LvTrack *track = &trace->tracks[entry->track];
  const LvMatchSpot last = pass->is_backward ? FIRST_SPOT : LAST_SPOT;
  const uint64_t near = row_from(trace, entry->track, pass->spot);
  const uint64_t far = row_from(trace, entry->track, worker->has_best ? worker->best : last);
  uint64_t row = 0;
  if (narrow(pass, worker->matcher, track, MIN(near, far), MAX(near, far), &row)) {
    const LvSeries series = lv_track_series(trace, track);
    offer(pass, worker, (LvMatchSpot){lv_series_get(&series, row, 0), entry->track, row});
  }
}

static LvMatchSpot step_around(Pass pass) {
  const Worker found = run(pass, step_track);
  pass.spot = pass.is_backward ? LAST_SPOT : FIRST_SPOT;
  return found.has_best ? found.best : run(pass, step_track).best;
}

LvMatchSpot lv_search_next(const LvSearch *search, LvMatchSpot spot) {
  return step_around((Pass){.search = search, .spot = spot});
}

LvMatchSpot lv_search_previous(const LvSearch *search, LvMatchSpot spot) {
  return step_around((Pass){.search = search, .spot = spot, .is_backward = true});
}

LvMatchSpot lv_search_longest(const LvSearch *search) {
  return step_around((Pass){.search = search, .spot = FIRST_SPOT, .least = search->total.longest});
}
