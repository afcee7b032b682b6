#include "analysis/efficiency/parallel-regions.h"

#include <math.h>

#include "analysis/namesakes.h"
#include "model/parallel.h"
#include "model/scratch.h"

#define CALLS_PER_BATCH 1024

typedef struct {
  LvTime begin;
  LvTime end;
  LvId path;
  uint32_t n_members;
  LvTime master_useful;
  LvTime most_useful;
  LvTickSum useful;
} RegionCall;

/* What a call path has to do with the outermost parallel region on it. */
typedef struct {
  uint32_t depth; /* of the region; 0 where there is none */
  LvId named_by;
} Place;

typedef struct {
  const LvUseful *useful;
  LvTime from;
  LvTime to;
  GCancellable *cancellable;
  const Place *places;
  const LvId *namesakes;
  LvRegionSum *by_rank;
  GArray **of_rank; /* of LvRegionSum, by path */
} Job;

typedef struct {
  const Job *job;
  const LvRank *rank;
  RegionCall *calls;
  uint64_t n_calls;
} Team;

/* Steps through a track's transitions, decoding each block's columns once. */
typedef struct {
  LvSeries series;
  uint64_t row;
  LvColumn times;
  LvColumn codes;
  LvTime time; /* of `row`; INT64_MAX past the last */
  LvId path;   /* in force before `row` */
} Cursor;

static void load_block(Cursor *cursor) {
  const uint64_t block = MIN(cursor->row, cursor->series.n_rows - 1) >> LV_BLOCK_SHIFT;
  cursor->times = lv_series_column(&cursor->series, block, LV_STATE_TIME);
  cursor->codes = lv_series_column(&cursor->series, block, LV_STATE_CODE);
}

/* Places it at the first transition after `time`. */
static Cursor cursor_after(const LvTrace *trace, const LvTrack *track, LvTime time) {
  Cursor cursor = {.series = lv_track_series(trace, track), .time = INT64_MAX};
  cursor.row = lv_series_seek(&cursor.series, 0, time + 1);
  if (cursor.row > 0)
    cursor.path = lv_code_path(lv_series_get(&cursor.series, cursor.row - 1, LV_STATE_CODE));
  load_block(&cursor);
  if (cursor.row < cursor.series.n_rows)
    cursor.time = lv_column_get(&cursor.times, cursor.row % LV_BLOCK_ROWS);
  return cursor;
}

/* Returns the code of the transition that it passes. */
static inline int64_t advance(Cursor *cursor) {
  const int64_t code = lv_column_get(&cursor->codes, cursor->row % LV_BLOCK_ROWS);
  cursor->path = lv_code_path(code);
  if (++cursor->row == cursor->series.n_rows) {
    cursor->time = INT64_MAX;
    return code;
  }
  if (cursor->row % LV_BLOCK_ROWS == 0)
    load_block(cursor);
  cursor->time = lv_column_get(&cursor->times, cursor->row % LV_BLOCK_ROWS);
  return code;
}

/* Extrae's regions are nameless calls of the runtime, with the outlined function just above. NULL
 * if there is no region at all. */
static Place *find_places(const LvTrace *trace) {
  g_autofree Place *places = g_new0(Place, trace->n_paths);
  bool has_region = false;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    const LvValue *value = &trace->values[path->value];
    places[id] = places[path->parent];
    if (places[id].depth == 0 && lv_name_is_parallel_region(lv_trace_string(trace, value->name))) {
      places[id] = (Place){path->depth, id};
      has_region = true;
    } else if (places[id].depth > 0 && places[id].depth == path->depth - 1 &&
               value->category == LV_CATEGORY_USEFUL &&
               trace->values[trace->paths[path->parent].value].category == LV_CATEGORY_OPENMP) {
      places[id].named_by = id;
    }
  }
  return has_region ? g_steal_pointer(&places) : NULL;
}

static void end_call(LvScratchList *calls, RegionCall call, LvTime time) {
  call.end = time;
  if (call.end > call.begin)
    *lv_scratch_list_add(calls, RegionCall, 1) = call;
}

static void list_calls(const Job *job, const LvThread *master, LvScratchList *calls) {
  const LvTrace *trace = job->useful->trace;
  Cursor cursor = cursor_after(trace, master->calls, job->from);
  uint32_t depth = job->places[cursor.path].depth;
  RegionCall call = {.begin = job->from, .path = job->places[cursor.path].named_by};
  while (cursor.time < job->to) {
    const LvTime time = cursor.time;
    const uint32_t floor = lv_code_floor(trace->paths, advance(&cursor));
    const Place *place = &job->places[cursor.path];
    if (floor < depth || depth == 0) {
      if (depth > 0)
        end_call(calls, call, time);
      depth = place->depth;
      call = (RegionCall){.begin = time, .path = place->named_by};
    } else if (trace->paths[call.path].depth == depth) {
      call.path = place->named_by;
    }
  }
  if (depth > 0)
    end_call(calls, call, job->to);
}

static bool is_waiting(const LvTrace *trace, LvId path) {
  if (path == LV_EMPTY_PATH)
    return false;
  const LvCategory category = trace->values[trace->paths[path].value].category;
  return category != LV_CATEGORY_USEFUL && category != LV_CATEGORY_IDLE;
}

static void add_thread(const LvTrace *trace, const LvThread *thread, RegionCall *calls,
                       size_t n_calls) {
  Cursor cursor = cursor_after(trace, thread->track, calls[0].begin);
  for (RegionCall *call = calls; call < calls + n_calls; call++) {
    while (cursor.time <= call->begin)
      advance(&cursor);
    const bool takes_part = cursor.time < call->end || is_waiting(trace, cursor.path);
    LvTime useful = 0;
    for (LvTime since = call->begin; since < call->end;) {
      const LvTime until = MIN(cursor.time, call->end);
      const bool is_alive = cursor.row > 0 && cursor.row < cursor.series.n_rows;
      useful += is_alive && thread->is_useful[cursor.path] ? until - since : 0;
      if (until < call->end)
        advance(&cursor);
      since = until;
    }
    call->n_members += thread->is_master || takes_part || useful > 0;
    call->useful += useful;
    call->most_useful = MAX(call->most_useful, useful);
    call->master_useful += thread->is_master ? useful : 0;
  }
}

static void measure_batch(size_t batch, unsigned worker, void *data) {
  const Team *team = data;
  const LvUseful *useful = team->job->useful;
  const size_t first = batch * CALLS_PER_BATCH;
  for (uint32_t i = 0; i < team->rank->n_threads; i++) {
    if (!g_cancellable_is_cancelled(team->job->cancellable))
      add_thread(useful->trace, &useful->threads[team->rank->first_thread + i], team->calls + first,
                 MIN(team->n_calls - first, CALLS_PER_BATCH));
  }
}

static void add_sum(LvRegionSum *total, const LvRegionSum *part) {
  total->most_threads = MAX(total->most_threads, part->most_threads);
  total->calls += part->calls;
  total->time += part->time;
  total->team_time += part->team_time;
  total->useful += part->useful;
  total->master_useful += part->master_useful;
  total->most_useful += part->most_useful;
  total->mean_useful += part->mean_useful;
}

/* `numbers` holds each path's place in `sums`, counted from 1. */
static void add_by_path(GArray *sums, GHashTable *numbers, const LvRegionSum *part) {
  const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GUINT_TO_POINTER(part->path)));
  if (number > 0) {
    add_sum(&g_array_index(sums, LvRegionSum, number - 1), part);
  } else {
    g_array_append_vals(sums, part, 1);
    g_hash_table_insert(numbers, GUINT_TO_POINTER(part->path), GUINT_TO_POINTER(sums->len));
  }
}

static void measure_rank(size_t index, unsigned worker, void *data) {
  const Job *job = data;
  const LvRank *rank = &job->useful->ranks[index];
  const LvThread *master = &job->useful->threads[rank->first_thread];
  job->of_rank[index] = g_array_new(FALSE, FALSE, sizeof(LvRegionSum));
  if (!master->is_master || g_cancellable_is_cancelled(job->cancellable))
    return;
  g_auto(LvScratchList) calls = {0};
  list_calls(job, master, &calls);
  Team team = {job, rank, calls.items, calls.n_items};
  lv_parallel_for((team.n_calls + CALLS_PER_BATCH - 1) / CALLS_PER_BATCH, measure_batch, &team);

  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  for (uint64_t i = 0; i < team.n_calls; i++) {
    const RegionCall *call = &team.calls[i];
    const LvTickSum time = call->end - call->begin;
    const LvRegionSum sum = {.path = job->namesakes[call->path],
                             .most_threads = call->n_members,
                             .calls = 1,
                             .time = time,
                             .team_time = time * call->n_members,
                             .useful = call->useful,
                             .master_useful = call->master_useful,
                             .most_useful = call->most_useful,
                             .mean_useful = (long double)call->useful / MAX(call->n_members, 1)};
    add_sum(&job->by_rank[index], &sum);
    add_by_path(job->of_rank[index], numbers, &sum);
  }
}

/* The sort is stable, so ties stay in the order in which the ranks first met them. */
static int compare_sums(const void *first, const void *second) {
  return LV_COMPARE(((const LvRegionSum *)second)->time, ((const LvRegionSum *)first)->time);
}

LvParallelRegions lv_parallel_regions_measure(const LvUseful *useful, LvTime from, LvTime to,
                                              GCancellable *cancellable) {
  LvParallelRegions regions = {.by_path = g_array_new(FALSE, FALSE, sizeof(LvRegionSum))};
  g_autofree Place *places = find_places(useful->trace);
  if (places == NULL)
    return regions;
  regions.by_rank = g_new0(LvRegionSum, useful->n_ranks);
  g_autofree LvId *namesakes = lv_namesakes_by_path(useful->trace);
  g_autofree GArray **of_rank = g_new(GArray *, useful->n_ranks);
  lv_parallel_for(
      useful->n_ranks, measure_rank,
      &(Job){useful, from, to, cancellable, places, namesakes, regions.by_rank, of_rank});

  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  for (uint32_t rank = 0; rank < useful->n_ranks; rank++) {
    for (guint i = 0; i < of_rank[rank]->len; i++)
      add_by_path(regions.by_path, numbers, &g_array_index(of_rank[rank], LvRegionSum, i));
    g_array_unref(of_rank[rank]);
  }
  g_array_sort(regions.by_path, compare_sums);
  return regions;
}

void lv_parallel_regions_clear(LvParallelRegions *regions) {
  g_clear_pointer(&regions->by_path, g_array_unref);
  g_clear_pointer(&regions->by_rank, g_free);
}

double lv_region_sum_balance(const LvRegionSum *sum) {
  return sum->most_useful > 0 ? (double)(sum->mean_useful / sum->most_useful) : NAN;
}
