#include "analysis/profile-sums.h"

#include "analysis/namesakes.h"
#include "model/parallel.h"
#include "model/state-totals.h"

typedef LvProfileSum Sum;

/* One subject's exclusive time in the container at hand, and the most in any so far. */
typedef struct {
  LvTickSum own;
  LvTickSum most;
  const LvContainer *owner;
  const LvContainer *busiest; /* NULL until one has it */
} Peak;

/* Sums keyed by path. Emptying it costs by what it holds, not by the trace's paths. */
typedef struct {
  GArray *sums;
  uint32_t *places; /* for each path, 1 + its index in `sums`, or 0 */
} Ledger;

typedef struct {
  LvStateTotals *totals;
  Ledger paths;
  Ledger rows;
  Peak *peaks; /* by the path that stands for a subject */
} Worker;

typedef struct {
  const LvRequest *request;
  LvProfileSubject subject;
  bool per_container;
  const LvId *namesakes;
  const bool *is_nested_category;
  Worker *workers;
} Profile;

static Sum *sum_at(const Ledger *ledger, size_t index) {
  return &g_array_index(ledger->sums, Sum, index);
}

static void ledger_add(Ledger *ledger, const Sum *part) {
  uint32_t *place = &ledger->places[part->path];
  if (*place == 0) {
    *place = g_array_append_vals(ledger->sums, part, 1)->len;
    return;
  }
  Sum *sum = sum_at(ledger, *place - 1);
  sum->calls += part->calls;
  sum->exclusive += part->exclusive;
  sum->inclusive += part->inclusive;
  sum->call_time += part->call_time;
  sum->shortest = MIN(sum->shortest, part->shortest);
  sum->longest = MAX(sum->longest, part->longest);
}

/* The sums from `first` on stay, but nothing more is added to them. */
static void ledger_close(Ledger *ledger, size_t first) {
  for (size_t i = first; i < ledger->sums->len; i++)
    ledger->places[sum_at(ledger, i)->path] = 0;
}

/* Workers that get no container allocate nothing. */
static Worker *get_worker(Profile *profile, unsigned index) {
  const LvTrace *trace = profile->request->trace;
  Worker *worker = &profile->workers[index];
  if (worker->totals == NULL) {
    worker->totals = lv_state_totals_new(trace);
    worker->peaks = g_new0(Peak, trace->n_paths);
    worker->paths =
        (Ledger){g_array_new(FALSE, FALSE, sizeof(Sum)), g_new0(uint32_t, trace->n_paths)};
    worker->rows =
        (Ledger){g_array_new(FALSE, FALSE, sizeof(Sum)), g_new0(uint32_t, trace->n_paths)};
  }
  return worker;
}

static void worker_clear(Worker *worker) {
  if (worker->totals == NULL)
    return;
  g_clear_pointer(&worker->totals, lv_state_totals_free);
  g_array_unref(worker->paths.sums);
  g_array_unref(worker->rows.sums);
  g_free(worker->paths.places);
  g_free(worker->rows.places);
  g_free(worker->peaks);
}

static int compare_deepest_first(const void *a, const void *b) {
  return LV_COMPARE(*(const LvId *)b, *(const LvId *)a);
}

/* Whether a call further down already counts the path's time towards its subject. */
static bool is_nested(const Profile *profile, LvId path) {
  if (profile->subject == LV_PROFILE_CATEGORIES)
    return profile->is_nested_category[path];
  return profile->subject == LV_PROFILE_STATES && profile->request->trace->paths[path].is_recursive;
}

/* Turns the worker's sums for each path into rows, and empties them. */
static void make_rows(const Profile *profile, Worker *worker, LvId container) {
  const LvPath *paths = profile->request->trace->paths;
  Ledger *ledger = &worker->paths;
  const size_t n_sums = ledger->sums->len;
  if (n_sums == 0)
    return;
  g_autofree LvId *order = g_new(LvId, n_sums);
  for (size_t i = 0; i < n_sums; i++)
    order[i] = sum_at(ledger, i)->path;
  qsort(order, n_sums, sizeof *order, compare_deepest_first);

  const size_t first_row = worker->rows.sums->len;
  for (size_t i = 0; i < n_sums; i++) {
    const LvPath *path = &paths[order[i]];
    Sum row = *sum_at(ledger, ledger->places[order[i]] - 1);
    row.call_time += row.exclusive;
    if (ledger->places[path->parent] != 0)
      sum_at(ledger, ledger->places[path->parent] - 1)->call_time += row.call_time;
    if (!is_nested(profile, order[i]))
      row.inclusive = row.call_time;
    row.path = profile->namesakes[row.path];
    row.container = container;
    ledger_add(&worker->rows, &row);
  }
  ledger_close(&worker->rows, first_row);
  ledger_close(ledger, 0);
  g_array_set_size(ledger->sums, 0);
}

static void raise_peak(Peak *peak, LvTickSum time, const LvContainer *container) {
  if (peak->busiest == NULL || time > peak->most ||
      (time == peak->most && container->position < peak->busiest->position)) {
    peak->most = time;
    peak->busiest = container;
  }
}

static void measure_track(const Profile *profile, Worker *worker, const LvTrack *track) {
  const LvScope *scope = profile->request->scope;
  const LvContainer *container = &profile->request->trace->containers[track->container];
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(worker->totals, track, scope->from, scope->to, &n_totals);
  for (const LvPathTotal *total = totals; total < totals + n_totals; total++) {
    ledger_add(&worker->paths, &(Sum){.path = total->path,
                                      .calls = total->calls,
                                      .exclusive = total->exclusive,
                                      .shortest = total->shortest,
                                      .longest = total->longest});
    Peak *peak = &worker->peaks[profile->namesakes[total->path]];
    peak->own = (peak->owner == container ? peak->own : 0) + total->exclusive;
    peak->owner = container;
    raise_peak(peak, peak->own, container);
  }
}

static void measure_container(size_t item, unsigned worker_index, void *data) {
  Profile *profile = data;
  const LvRequest *request = profile->request;
  const LvContainer *container = &request->trace->containers[item];
  if (container->n_tracks == 0 || g_cancellable_is_cancelled(request->cancellable))
    return;

  Worker *worker = get_worker(profile, worker_index);
  for (uint32_t i = 0; i < container->n_tracks; i++) {
    const LvTrack *track = &request->trace->tracks[container->first_track + i];
    if (track->kind == LV_KIND_STATE && lv_scope_has_track(request->scope, request->trace, track))
      measure_track(profile, worker, track);
  }
  if (profile->per_container)
    make_rows(profile, worker, (LvId)item);
}

/* Moves everything to the first worker, and returns all rows. */
static GArray *gather_rows(Profile *profile, unsigned n_workers) {
  Worker *first = get_worker(profile, 0);
  for (Worker *other = first + 1; other < first + n_workers; other++) {
    if (other->totals == NULL)
      continue;
    for (size_t i = 0; i < other->paths.sums->len; i++) {
      const Sum *sum = sum_at(&other->paths, i);
      const LvId subject = profile->namesakes[sum->path];
      ledger_add(&first->paths, sum);
      raise_peak(&first->peaks[subject], other->peaks[subject].most, other->peaks[subject].busiest);
    }
    g_array_append_vals(first->rows.sums, other->rows.sums->data, other->rows.sums->len);
    worker_clear(other);
  }
  make_rows(profile, first, LV_NONE);
  for (size_t i = 0; !profile->per_container && i < first->rows.sums->len; i++) {
    Sum *row = sum_at(&first->rows, i);
    row->peak = first->peaks[row->path].most;
    row->busiest = (LvId)(first->peaks[row->path].busiest - profile->request->trace->containers);
  }
  GArray *rows = g_array_ref(first->rows.sums);
  worker_clear(first);
  return rows;
}

/* For each path, whether a state further down has the category of the top one. */
static bool *list_nested_categories(const LvTrace *trace) {
  G_STATIC_ASSERT(LV_N_CATEGORIES <= 32);
  g_autofree uint32_t *held = g_new0(uint32_t, trace->n_paths);
  bool *is_nested = g_new0(bool, trace->n_paths);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    held[id] = held[path->parent] | 1U << trace->values[path->value].category;
    is_nested[id] = held[id] == held[path->parent];
  }
  return is_nested;
}

GArray *lv_profile_sums(const LvRequest *request, LvProfileSubject subject, bool per_container) {
  static LvId *(*const list_namesakes[])(const LvTrace *) = {
      [LV_PROFILE_STATES] = lv_namesakes_by_state,
      [LV_PROFILE_CATEGORIES] = lv_namesakes_by_category,
      [LV_PROFILE_PATHS] = lv_namesakes_by_path,
  };
  const LvTrace *trace = request->trace;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree LvId *namesakes = list_namesakes[subject](trace);
  g_autofree bool *is_nested =
      subject == LV_PROFILE_CATEGORIES ? list_nested_categories(trace) : NULL;
  g_autofree Worker *workers = g_new0(Worker, n_workers);
  Profile profile = {request, subject, per_container, namesakes, is_nested, workers};
  lv_parallel_for(trace->n_containers, measure_container, &profile);
  return gather_rows(&profile, n_workers);
}
