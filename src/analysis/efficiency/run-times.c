#include "analysis/efficiency/run-times.h"

#include <math.h>

#include "analysis/counters/counter-lookup.h"
#include "analysis/counters/counts.h"
#include "analysis/waiting/ideal-network.h"
#include "model/parallel.h"

/* Tracers take their first reading a little after the start, so a total needs only this share of
 * the useful time to be counted. */
#define LEAST_COVERAGE 0.95

typedef struct {
  LvRunTimes *times;
  LvTime *outside; /* by rank, or NULL */
  LvStateTotals **scratch;
  GCancellable *cancellable;
} Job;

static double to_seconds(const LvRunTimes *times, long double ticks) {
  return (double)(ticks / times->useful->trace->info.ticks_per_second);
}

static void measure_thread(size_t index, unsigned worker, void *data) {
  const Job *job = data;
  const LvRunTimes *times = job->times;
  const LvThread *thread = &times->useful->threads[index];
  if (g_cancellable_is_cancelled(job->cancellable))
    return;
  if (job->scratch[worker] == NULL)
    job->scratch[worker] = lv_state_totals_new(times->useful->trace);
  times->of_thread[index] =
      lv_useful_time(times->useful, thread, job->scratch[worker], times->from, times->to);
  if (job->outside != NULL && thread->is_master)
    job->outside[thread->rank] = lv_useful_time_outside_mpi(
        times->useful, thread, job->scratch[worker], times->from, times->to);
}

static void measure_threads(Job job) {
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree LvStateTotals **scratch = g_new0(LvStateTotals *, n_workers);
  job.scratch = scratch;
  lv_parallel_for(job.times->useful->n_threads, measure_thread, &job);
  for (unsigned i = 0; i < n_workers; i++)
    g_clear_pointer(&scratch[i], lv_state_totals_free);
}

static LvTickSum sum_useful(const LvRunTimes *times, uint32_t first, uint32_t n_threads) {
  LvTickSum sum = 0;
  for (uint32_t i = first; i < first + n_threads; i++)
    sum += times->of_thread[i];
  return sum;
}

static void add_up_threads(LvRunTimes *times) {
  LvTime most = 0;
  for (uint32_t i = 0; i < times->useful->n_threads; i++)
    most = MAX(most, times->of_thread[i]);
  times->elapsed = to_seconds(times, times->to - times->from);
  times->total_useful = to_seconds(times, sum_useful(times, 0, times->useful->n_threads));
  times->most_useful = to_seconds(times, most);
}

static void add_up_masters(LvRunTimes *times, const LvTime *outside) {
  const LvUseful *useful = times->useful;
  LvTickSum sum = 0;
  LvTickSum weighted = 0;
  LvTime most = 0;
  for (uint32_t rank = 0; rank < useful->n_ranks; rank++) {
    sum += outside[rank];
    weighted += (LvTickSum)outside[rank] * useful->ranks[rank].n_threads;
    most = MAX(most, outside[rank]);
  }
  times->mean_outside = to_seconds(times, sum) / useful->n_ranks;
  times->thread_mean_outside = to_seconds(times, weighted) / useful->n_threads;
  times->most_outside = to_seconds(times, most);
}

static void add_up_regions(LvRunTimes *times) {
  const LvUseful *useful = times->useful;
  LvTickSum serial_loss = 0;
  LvTickSum region_loss = 0;
  LvTickSum idle = 0;
  for (uint32_t i = 0; i < useful->n_ranks; i++) {
    const LvRank *rank = &useful->ranks[i];
    const LvRegionSum regions =
        times->regions.by_rank != NULL ? times->regions.by_rank[i] : (LvRegionSum){0};
    const uint32_t n_workers = rank->n_threads - 1;
    const LvTickSum serial_useful = times->of_thread[rank->first_thread] - regions.master_useful;
    const LvTickSum workers_outside = sum_useful(times, rank->first_thread + 1, n_workers) -
                                      (regions.useful - regions.master_useful);
    serial_loss += serial_useful * n_workers;
    region_loss += regions.time * rank->n_threads - regions.useful;
    idle += (times->to - times->from - regions.time) * n_workers - workers_outside;
  }
  times->serial_loss = to_seconds(times, serial_loss) / useful->n_threads;
  times->region_loss = to_seconds(times, region_loss) / useful->n_threads;
  times->idle = to_seconds(times, idle) / useful->n_threads;
}

static bool has_all_masters(const LvUseful *useful) {
  for (uint32_t rank = 0; rank < useful->n_ranks; rank++) {
    if (!useful->threads[useful->ranks[rank].first_thread].is_master)
      return false;
  }
  return true;
}

static LvScope scope_of_threads(const LvRunTimes *times) {
  const LvTrace *trace = times->useful->trace;
  LvScope scope = {.from = times->from,
                   .to = times->to,
                   .containers = g_new0(bool, trace->n_containers),
                   .type_name = LV_NONE,
                   .tracks = g_new0(bool, trace->n_tracks)};
  for (LvId track = 0; track < trace->n_tracks; track++)
    scope.tracks[track] = trace->tracks[track].kind != LV_KIND_STATE;
  for (uint32_t i = 0; i < times->useful->n_threads; i++) {
    const LvThread *thread = &times->useful->threads[i];
    scope.containers[thread->container] = true;
    scope.tracks[thread->track - trace->tracks] = true;
  }
  return scope;
}

typedef struct {
  long double instructions;
  long double cycles;
  LvTickSum ticks;
} Counted;

static Counted add_up_counts(const LvRunTimes *times, const LvCounts *counts, LvCounterSet needed) {
  Counted sum = {0};
  for (size_t i = 0; i < counts->n_parts; i++) {
    const LvCountPart *part = &counts->parts[i];
    const LvThread *thread = lv_useful_find_thread(times->useful, part->container);
    if (lv_count_part_has(part, needed) && thread->is_useful[part->path]) {
      sum.instructions += part->amounts[0];
      sum.cycles += part->amounts[1];
      sum.ticks += part->ticks;
    }
  }
  return sum;
}

static void measure_counts(LvRunTimes *times, GCancellable *cancellable) {
  const LvTrace *trace = times->useful->trace;
  g_autoptr(GArray) known = lv_counters_list(trace);
  const LvId counters[] = {lv_counters_find(known, trace, "PAPI_TOT_INS"),
                           lv_counters_find(known, trace, "PAPI_TOT_CYC")};
  g_auto(LvScope) scope = scope_of_threads(times);
  g_autoptr(LvCounts) counts = lv_counts_measure(trace, &scope, counters, 2, cancellable);
  if (counts == NULL)
    return;
  const Counted instructions = add_up_counts(times, counts, 1);
  const Counted cycles = add_up_counts(times, counts, 2);
  const Counted both = add_up_counts(times, counts, 3);
  const double enough = LEAST_COVERAGE * times->total_useful;
  const double cycles_time = to_seconds(times, cycles.ticks);
  if (instructions.instructions > 0 && to_seconds(times, instructions.ticks) >= enough)
    times->instructions = (double)instructions.instructions;
  if (both.cycles > 0)
    times->ipc = (double)(both.instructions / both.cycles);
  if (cycles.cycles > 0 && cycles_time > 0)
    times->frequency =
        (double)cycles.cycles / (cycles_time >= enough ? times->total_useful : cycles_time);
}

static void set_range(LvRunTimes *times, const LvScope *scope, LvRunFlags flags) {
  const LvTraceInfo *info = &times->useful->trace->info;
  times->span = flags & LV_RUN_INIT_TO_FINALIZE ? lv_mpi_span_find(times->useful)
                                                : (LvMpiSpan){info->start, info->end, false, false};
  times->from = MAX(scope->from, times->span.from);
  times->to = MAX(times->from, MIN(scope->to, times->span.to));
}

void lv_run_times_measure(LvRunTimes *times, LvUseful *useful, const LvScope *scope,
                          LvRunFlags flags, GCancellable *cancellable) {
  *times = (LvRunTimes){.useful = useful, .of_thread = g_new0(LvTime, useful->n_threads)};
  times->elapsed = times->total_useful = times->most_useful = times->ideal = NAN;
  times->mean_outside = times->most_outside = times->thread_mean_outside = NAN;
  times->serial_loss = times->region_loss = times->idle = NAN;
  times->instructions = times->ipc = times->frequency = NAN;
  set_range(times, scope, flags);
  times->regions = lv_parallel_regions_measure(useful, times->from, times->to, cancellable);
  if (!lv_run_times_exist(times))
    return;

  const bool has_parts = (flags & LV_RUN_THREAD_PARTS) && has_all_masters(useful);
  g_autofree LvTime *outside = has_parts ? g_new0(LvTime, useful->n_ranks) : NULL;
  measure_threads((Job){.times = times, .outside = outside, .cancellable = cancellable});
  add_up_threads(times);
  if (has_parts) {
    add_up_masters(times, outside);
    if (times->regions.by_rank != NULL || useful->n_threads == useful->n_ranks)
      add_up_regions(times);
  }
  if (flags & LV_RUN_COUNTS)
    measure_counts(times, cancellable);
}

void lv_run_times_replay(LvRunTimes *times, LvTrace *trace, GCancellable *cancellable) {
  if (!lv_run_times_exist(times) || !times->useful->has_mpi)
    return;
  const LvIdealNetwork network =
      lv_ideal_network_measure(trace, times->from, times->to, cancellable);
  if (!network.is_known)
    return;
  /* The ranks cross the ends of a range at different points of the ideal run. No network shortens
   * the busiest one's work, or makes the range longer. */
  const double least = fmax(times->most_useful, times->most_outside);
  times->ideal = fmin(fmax(to_seconds(times, times->to - times->from - network.saving), least),
                      times->elapsed);
  times->is_ideal_partial = network.is_partial;
}

void lv_run_times_clear(LvRunTimes *times) {
  g_clear_pointer(&times->useful, lv_useful_free);
  g_clear_pointer(&times->of_thread, g_free);
  lv_parallel_regions_clear(&times->regions);
}
