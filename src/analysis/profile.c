#include "analysis/profile.h"

#include <glib/gi18n.h>

#include "analysis/namesakes.h"
#include "model/parallel.h"
#include "model/state-totals.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct {
  LvId path;
  LvId container; /* or LV_NONE */
  uint64_t calls;
  LvTickSum exclusive;
  LvTickSum inclusive;
  LvTickSum call_time; /* as `inclusive`, but with the calls that recur within another */
  LvTime shortest;
  LvTime longest;
} Sum;

/* Sums keyed by path. Emptying it costs by what it holds, not by the trace's paths. */
typedef struct {
  GArray *sums;
  uint32_t *places; /* for each path, 1 + its index in `sums`, or 0 */
} Ledger;

typedef struct {
  LvStateTotals *totals;
  Ledger paths;
  Ledger rows;
} Worker;

typedef struct {
  const LvRequest *request;
  LvProfileGrouping grouping;
  LvId *namesakes;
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
}

static int compare_deepest_first(const void *a, const void *b) {
  return COMPARE(*(const LvId *)b, *(const LvId *)a);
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
    if (!path->is_recursive || profile->grouping == LV_PROFILE_BY_PATH)
      row.inclusive = row.call_time;
    row.path = profile->namesakes[row.path];
    row.container = container;
    ledger_add(&worker->rows, &row);
  }
  ledger_close(&worker->rows, first_row);
  ledger_close(ledger, 0);
  g_array_set_size(ledger->sums, 0);
}

static void measure_track(Worker *worker, const LvTrack *track, const LvScope *scope) {
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(worker->totals, track, scope->from, scope->to, &n_totals);
  for (const LvPathTotal *total = totals; total < totals + n_totals; total++)
    ledger_add(&worker->paths, &(Sum){.path = total->path,
                                      .calls = total->calls,
                                      .exclusive = total->exclusive,
                                      .shortest = total->shortest,
                                      .longest = total->longest});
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
      measure_track(worker, track, request->scope);
  }
  if (profile->grouping == LV_PROFILE_BY_CONTAINER)
    make_rows(profile, worker, (LvId)item);
}

/* Moves everything to the first worker, and returns all rows. */
static GArray *gather_rows(Profile *profile, unsigned n_workers) {
  Worker *first = get_worker(profile, 0);
  for (Worker *other = first + 1; other < first + n_workers; other++) {
    if (other->totals == NULL)
      continue;
    for (size_t i = 0; i < other->paths.sums->len; i++)
      ledger_add(&first->paths, sum_at(&other->paths, i));
    g_array_append_vals(first->rows.sums, other->rows.sums->data, other->rows.sums->len);
    worker_clear(other);
  }
  make_rows(profile, first, LV_NONE);
  GArray *rows = g_array_ref(first->rows.sums);
  worker_clear(first);
  return rows;
}

static int compare_names(const LvTrace *trace, LvId a, LvId b) {
  return a == b ? 0 : strcmp(lv_trace_string(trace, a), lv_trace_string(trace, b));
}

/* Ties go by name, since ids may depend on how threads shared the loading. */
static int compare_rows(const void *first, const void *second, void *data) {
  const LvTrace *trace = data;
  const Sum *a = first;
  const Sum *b = second;
  if (a->exclusive != b->exclusive)
    return COMPARE(b->exclusive, a->exclusive);
  if (a->inclusive != b->inclusive)
    return COMPARE(b->inclusive, a->inclusive);
  if (a->container != b->container)
    return COMPARE(trace->containers[a->container].position,
                   trace->containers[b->container].position);

  const LvPath *path_a = &trace->paths[a->path];
  const LvPath *path_b = &trace->paths[b->path];
  while (path_a->depth > 0 && path_b->depth > 0) {
    const LvValue *value_a = &trace->values[path_a->value];
    const LvValue *value_b = &trace->values[path_b->value];
    int order = compare_names(trace, value_a->name, value_b->name);
    if (order == 0)
      order =
          compare_names(trace, trace->types[value_a->type].name, trace->types[value_b->type].name);
    if (order != 0)
      return order;
    path_a = &trace->paths[path_a->parent];
    path_b = &trace->paths[path_b->parent];
  }
  return COMPARE(path_a->depth, path_b->depth);
}

static LvTable *tabulate(LvTrace *trace, const GArray *rows, LvProfileGrouping grouping) {
  const bool by_path = grouping == LV_PROFILE_BY_PATH;
  const LvTableColumn columns[] = {
      {"type", N_("Type"), LV_CELL_NAME},
      {"state", N_("State"), LV_CELL_NAME},
      {"category", N_("Category"), LV_CELL_CATEGORY},
      {"calls", N_("Calls"), LV_CELL_COUNT},
      {"inclusive", N_("Inclusive"), LV_CELL_DURATION},
      {"exclusive", N_("Exclusive"), LV_CELL_DURATION},
      {"min", N_("Min"), LV_CELL_DURATION},
      {"mean", N_("Mean"), LV_CELL_MEAN},
      {"max", N_("Max"), LV_CELL_DURATION},
      by_path ? (LvTableColumn){"path", N_("Call path"), LV_CELL_CALL_PATH}
              : (LvTableColumn){"container", N_("Container"), LV_CELL_CONTAINER},
  };
  LvTable *table =
      lv_table_new(trace, columns, G_N_ELEMENTS(columns) - (grouping == LV_PROFILE_BY_STATE));

  for (size_t i = 0; i < rows->len; i++) {
    const Sum *row = &g_array_index(rows, Sum, i);
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.container = row->container;
    origin.value = trace->paths[row->path].value;
    origin.path = by_path ? row->path : LV_NONE;
    const LvValue *value = &trace->values[origin.value];
    const LvCell cells[G_N_ELEMENTS(columns)] = {
        {.id = trace->types[value->type].name},
        {.id = value->name},
        {.id = value->category},
        {.count = row->calls},
        {.ticks = row->inclusive},
        {.ticks = row->exclusive},
        {.ticks = row->shortest},
        {.mean = (long double)row->call_time / row->calls},
        {.ticks = row->longest},
        {.id = by_path ? row->path : row->container},
    };
    lv_table_add_row(table, cells, origin);
  }
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  LvTrace *trace = request->trace;
  const LvProfileGrouping grouping = lv_option_choice(&lv_profile_by, request->options);
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree LvId *namesakes =
      grouping == LV_PROFILE_BY_PATH ? lv_namesakes_by_path(trace) : lv_namesakes_by_state(trace);
  g_autofree Worker *workers = g_new0(Worker, n_workers);

  Profile profile = {request, grouping, namesakes, workers};
  lv_parallel_for(trace->n_containers, measure_container, &profile);
  g_autoptr(GArray) rows = gather_rows(&profile, n_workers);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  g_array_sort_with_data(rows, compare_rows, trace);
  return tabulate(trace, rows, grouping);
}

static const LvTerm groupings[] = {
    [LV_PROFILE_BY_STATE] = {"state", N_("State")},
    [LV_PROFILE_BY_CONTAINER] = {"container", N_("Container")},
    [LV_PROFILE_BY_PATH] = {"path", N_("Call path")},
    {NULL, NULL},
};

const LvOption lv_profile_by = {
    .name = "by",
    .title = N_("By"),
    .summary = N_("What each row stands for"),
    .choices = groupings,
};

const LvAnalysis lv_profile_analysis = {
    .name = "profile",
    .summary = N_("List the calls and time of each state"),
    .options = (const LvOption *const[]){&lv_profile_by, NULL},
    .run = run,
};
