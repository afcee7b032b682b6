#include "analysis/efficiency/parallel-regions.h"

#include <math.h>

#include "analysis/namesakes.h"
#include "analysis/numbering.h"
#include "model/parallel.h"
#include "model/scratch.h"
#include "model/state-cursor.h"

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
               lv_path_top(trace, path->parent)->category == LV_CATEGORY_OPENMP) {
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
  LvStateCursor cursor = lv_state_cursor_from(trace, master->calls, job->from + 1);
  uint32_t depth = job->places[cursor.path].depth;
  RegionCall call = {.begin = job->from, .path = job->places[cursor.path].named_by};
  while (cursor.time < job->to) {
    const LvTime time = cursor.time;
    const uint32_t floor = lv_code_floor(trace->paths, lv_state_cursor_take(&cursor));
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
  const LvCategory category = lv_path_top(trace, path)->category;
  return category != LV_CATEGORY_USEFUL && category != LV_CATEGORY_IDLE;
}

static void add_thread(const LvTrace *trace, const LvThread *thread, RegionCall *calls,
                       size_t n_calls) {
  LvStateCursor cursor = lv_state_cursor_from(trace, thread->track, calls[0].begin + 1);
  for (RegionCall *call = calls; call < calls + n_calls; call++) {
    while (cursor.time <= call->begin)
      lv_state_cursor_take(&cursor);
    const bool takes_part = cursor.time < call->end || is_waiting(trace, cursor.path);
    LvTime useful = 0;
    for (LvTime since = call->begin; since < call->end;) {
      const LvTime until = MIN(cursor.time, call->end);
      const bool is_alive = cursor.row > 0 && cursor.row < cursor.series.n_rows;
      useful += is_alive && thread->is_useful[cursor.path] ? until - since : 0;
      if (until < call->end)
        lv_state_cursor_take(&cursor);
      since = until;
    }
    call->n_members += thread->is_master || takes_part || useful > 0;
    call->useful += useful;
    call->most_useful = MAX(call->most_useful, useful);
    call->master_useful += thread->is_master ? useful : 0;
  }
}

static void measure_batch(size_t first, size_t end, unsigned worker, void *data) {
  const Team *team = data;
  const LvUseful *useful = team->job->useful;
  for (uint32_t i = 0; i < team->rank->n_threads; i++) {
    if (!g_cancellable_is_cancelled(team->job->cancellable))
      add_thread(useful->trace, &useful->threads[team->rank->first_thread + i], team->calls + first,
                 end - first);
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

static void add_by_path(GArray *sums, LvNumbering *numbers, const LvRegionSum *part) {
  const uint32_t number = lv_numbering_pair(numbers, 0, part->path);
  if (number < sums->len)
    add_sum(&g_array_index(sums, LvRegionSum, number), part);
  else
    g_array_append_vals(sums, part, 1);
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
  lv_parallel_for_ranges(team.n_calls, CALLS_PER_BATCH, measure_batch, &team);

  g_autoptr(LvNumbering) numbers = lv_numbering_new();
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

  g_autoptr(LvNumbering) numbers = lv_numbering_new();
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
