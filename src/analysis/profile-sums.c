#include "analysis/profile-sums.h"

#include "analysis/namesakes.h"
#include "model/parallel.h"
#include "model/state-totals.h"

/* With more paths, workers share a ledger, since filling and merging several costs more. */
#define MOST_PATHS_APART 65536
#define PREFETCH_DISTANCE 16

typedef LvProfileSum Sum;

/* Until it becomes a row, a path's sum has other uses for two members. */
typedef union {
  Sum sum;
  struct {
    LvId owner; /* the container at hand */
    char others[offsetof(Sum, inclusive) - sizeof(LvId)];
    LvTickSum own; /* the exclusive time there of the subject that the path stands for */
  };
} Entry;

/* Emptying it costs by what it holds, not by the trace's paths. */
typedef struct {
  GMutex lock;
  Entry *entries; /* by path */
  LvId *paths;    /* those in use */
  bool *is_used;
  uint32_t n_used;
} Ledger;

typedef struct {
  _Alignas(64) LvStateTotals *totals;
  Ledger ledger;
  LvScratchList rows;
} Worker;

typedef struct {
  const LvRequest *request;
  LvProfileSubject subject;
  bool per_container;
  const LvId *namesakes;
  const bool *is_nested_category;
  Worker *workers;
} Profile;

/* Workers that get no container allocate nothing. */
static void open_ledger(Ledger *ledger, const LvTrace *trace) {
  if (ledger->entries != NULL)
    return;
  ledger->entries = lv_scratch_new(Entry, trace->n_paths);
  ledger->paths = lv_scratch_new(LvId, trace->n_paths);
  ledger->is_used = lv_scratch_new(bool, trace->n_paths);
}

static void clear_worker(Worker *worker) {
  g_clear_pointer(&worker->totals, lv_state_totals_free);
  g_mutex_clear(&worker->ledger.lock);
  lv_scratch_free(worker->ledger.entries);
  lv_scratch_free(worker->ledger.paths);
  lv_scratch_free(worker->ledger.is_used);
  lv_scratch_list_clear(&worker->rows);
}

static inline Entry *get_entry(Ledger *ledger, LvId path) {
  if (!ledger->is_used[path]) {
    ledger->is_used[path] = true;
    ledger->paths[ledger->n_used++] = path;
    ledger->entries[path].sum = (Sum){LV_NONE, LV_NONE, .shortest = INT64_MAX};
  }
  return &ledger->entries[path];
}

static inline void add_calls(Sum *sum, const Sum *part) {
  sum->calls += part->calls;
  sum->exclusive += part->exclusive;
  sum->shortest = MIN(sum->shortest, part->shortest);
  sum->longest = MAX(sum->longest, part->longest);
}

static int compare_paths(const void *a, const void *b) {
  return LV_COMPARE(*(const LvId *)a, *(const LvId *)b);
}

/* Callers and namesakes then come first. */
static void sort_paths(Ledger *ledger, const LvTrace *trace) {
  if (ledger->n_used < trace->n_paths / 32) {
    qsort(ledger->paths, ledger->n_used, sizeof(LvId), compare_paths);
    return;
  }
  for (LvId path = 0, n_found = 0; n_found < ledger->n_used; path++) {
    ledger->paths[n_found] = path;
    n_found += ledger->is_used[path];
  }
}

/* Whether a call further down already counts the path's time towards its subject. */
static bool is_nested(const Profile *profile, LvId path) {
  if (profile->subject == LV_PROFILE_CATEGORIES)
    return profile->is_nested_category[path];
  return profile->subject == LV_PROFILE_STATES && profile->request->trace->paths[path].is_recursive;
}

static void add_up_callees(const Profile *profile, Ledger *ledger) {
  const LvPath *paths = profile->request->trace->paths;
  for (uint32_t i = ledger->n_used; i-- > 0;) {
    const LvId path = ledger->paths[i];
    Sum *sum = &ledger->entries[path].sum;
    sum->call_time = sum->calls > 0 ? sum->call_time + sum->exclusive : 0;
    if (ledger->is_used[paths[path].parent])
      ledger->entries[paths[path].parent].sum.call_time += sum->call_time;
    sum->inclusive = is_nested(profile, path) ? 0 : sum->call_time;
  }
}

/* Turns the sums for each path into one row for each subject, and empties the ledger. `rows` has
 * room for all its paths, or is its own entries. Returns their number. */
static size_t make_rows(const Profile *profile, Ledger *ledger, Sum *rows) {
  sort_paths(ledger, profile->request->trace);
  add_up_callees(profile, ledger);
  for (uint32_t i = 0; i < ledger->n_used; i++) {
    const LvId path = ledger->paths[i];
    if (profile->namesakes[path] == path)
      continue;
    const Sum *part = &ledger->entries[path].sum;
    Sum *sum = &ledger->entries[profile->namesakes[path]].sum;
    add_calls(sum, part);
    sum->inclusive += part->inclusive;
    sum->call_time += part->call_time;
  }
  size_t n_rows = 0;
  for (uint32_t i = 0; i < ledger->n_used; i++) {
    const LvId path = ledger->paths[i];
    ledger->is_used[path] = false;
    if (profile->namesakes[path] == path) {
      rows[n_rows] = ledger->entries[path].sum;
      rows[n_rows++].path = path;
    }
  }
  ledger->n_used = 0;
  return n_rows;
}

static inline void raise_peak(const LvTrace *trace, Sum *sum, LvTickSum time, LvId container) {
  if (sum->container == LV_NONE || time > sum->peak ||
      (time == sum->peak &&
       trace->containers[container].position < trace->containers[sum->container].position)) {
    sum->peak = time;
    sum->container = container;
  }
}

static void add_totals(const Profile *profile, Ledger *ledger, LvId container,
                       const LvPathTotal *totals, size_t n_totals) {
  for (size_t i = 0; i < n_totals; i++) {
    const LvId coming = totals[MIN(i + PREFETCH_DISTANCE, n_totals - 1)].path;
    __builtin_prefetch(&ledger->entries[coming]);
    __builtin_prefetch(&ledger->entries[coming].own);
    __builtin_prefetch(&profile->namesakes[coming]);

    const LvPathTotal *total = &totals[i];
    add_calls(&get_entry(ledger, total->path)->sum, &(Sum){.calls = total->calls,
                                                           .exclusive = total->exclusive,
                                                           .shortest = total->shortest,
                                                           .longest = total->longest});
    Entry *subject = get_entry(ledger, profile->namesakes[total->path]);
    subject->own = (subject->owner == container ? subject->own : 0) + total->exclusive;
    subject->owner = container;
    raise_peak(profile->request->trace, &subject->sum, subject->own, container);
  }
}

static void measure_container(size_t item, unsigned worker_index, void *data) {
  Profile *profile = data;
  const LvTrace *trace = profile->request->trace;
  const LvScope *scope = profile->request->scope;
  const LvContainer *container = &trace->containers[item];
  if (container->n_tracks == 0 || g_cancellable_is_cancelled(profile->request->cancellable))
    return;

  Worker *worker = &profile->workers[worker_index];
  worker->totals = worker->totals ?: lv_state_totals_new(trace);
  const bool is_shared = !profile->per_container && trace->n_paths > MOST_PATHS_APART;
  Ledger *ledger = is_shared ? &profile->workers[0].ledger : &worker->ledger;
  g_autoptr(GMutexLocker) locker = NULL;
  for (uint32_t i = 0; i < container->n_tracks; i++) {
    const LvTrack *track = &trace->tracks[container->first_track + i];
    if (track->kind != LV_KIND_STATE || !lv_scope_has_track(scope, trace, track))
      continue;
    size_t n_totals = 0;
    const LvPathTotal *totals =
        lv_state_totals_measure(worker->totals, track, scope->from, scope->to, &n_totals);
    locker = locker ?: g_mutex_locker_new(&ledger->lock);
    open_ledger(ledger, trace);
    add_totals(profile, ledger, (LvId)item, totals, n_totals);
  }
  if (profile->per_container && ledger->n_used > 0) {
    const uint64_t n_before = worker->rows.n_items;
    Sum *rows = lv_scratch_list_add(&worker->rows, Sum, ledger->n_used);
    worker->rows.n_items = n_before + make_rows(profile, ledger, rows);
  }
}

static void merge_ledgers(const LvTrace *trace, Ledger *ledger, const Ledger *other) {
  for (uint32_t i = 0; i < other->n_used; i++) {
    const Sum *part = &other->entries[other->paths[i]].sum;
    Sum *sum = &get_entry(ledger, other->paths[i])->sum;
    add_calls(sum, part);
    if (part->container != LV_NONE)
      raise_peak(trace, sum, part->peak, part->container);
  }
}

/* Moves everything to the first worker, and returns all rows. */
static LvScratchList gather_rows(Profile *profile, unsigned n_workers) {
  Worker *first = profile->workers;
  open_ledger(&first->ledger, profile->request->trace);
  for (Worker *other = first + 1; other < first + n_workers; other++) {
    merge_ledgers(profile->request->trace, &first->ledger, &other->ledger);
    if (other->rows.n_items > 0)
      memcpy(lv_scratch_list_add(&first->rows, Sum, other->rows.n_items), other->rows.items,
             other->rows.n_items * sizeof(Sum));
    clear_worker(other);
  }
  LvScratchList rows = first->rows;
  first->rows = (LvScratchList){0};
  if (!profile->per_container) {
    rows.n_items = make_rows(profile, &first->ledger, &first->ledger.entries->sum);
    rows.items = g_steal_pointer(&first->ledger.entries);
  }
  clear_worker(first);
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

LvScratchList lv_profile_sums(const LvRequest *request, LvProfileSubject subject,
                              bool per_container) {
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
  Worker *workers = g_aligned_alloc0(n_workers, sizeof(Worker), _Alignof(Worker));
  for (unsigned i = 0; i < n_workers; i++)
    g_mutex_init(&workers[i].ledger.lock);
  Profile profile = {request, subject, per_container, namesakes, is_nested, workers};
  lv_parallel_for(trace->n_containers, measure_container, &profile);
  const LvScratchList rows = gather_rows(&profile, n_workers);
  g_aligned_free(workers);
  return rows;
}
