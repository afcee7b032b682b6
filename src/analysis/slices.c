#include "analysis/slices.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/state-sweep.h"
#include "analysis/units.h"
#include "model/parallel.h"

typedef struct {
  LvSweep *sweep;
  LvSliceTime *times;
  size_t room;
} Worker;

typedef struct {
  const LvSlices *slices;
  LvCells cells;
  Worker *workers;
  LvSlicesFunc func;
  void *data;
  GCancellable *cancellable;
} Measuring;

static const LvTrack *find_row(const LvTrace *trace, const LvScope *scope, LvId id) {
  const LvContainer *container = &trace->containers[id];
  if (container->main_track == LV_NONE)
    return NULL;
  if (lv_scope_has_track(scope, trace, &trace->tracks[container->main_track]))
    return &trace->tracks[container->main_track];
  for (uint32_t i = 0; i < container->n_tracks; i++) {
    const LvTrack *track = &trace->tracks[container->first_track + i];
    if (track->kind == LV_KIND_STATE && lv_scope_has_track(scope, trace, track))
      return track;
  }
  return NULL;
}

static void list_rows(LvSlices *slices, const LvScope *scope) {
  const LvTrace *trace = slices->trace;
  slices->rows = g_new(const LvTrack *, trace->n_containers);
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvTrack *row = find_row(trace, scope, trace->preorder[position]);
    if (row != NULL)
      slices->rows[slices->n_rows++] = row;
  }
}

/* Only the rows' types get states, since sweeping is quickest with few. */
static void list_states(LvSlices *slices, LvSlicesGrouping grouping) {
  const LvTrace *trace = slices->trace;
  g_autofree bool *is_used = g_new0(bool, trace->n_types);
  for (uint32_t row = 0; row < slices->n_rows; row++)
    is_used[slices->rows[row]->type] = true;

  /* The states of one name form a chain, with a link for each category. */
  g_autofree uint32_t *first_named = g_new0(uint32_t, trace->n_strings);
  g_autofree uint32_t *next_named = g_new0(uint32_t, trace->n_paths);
  slices->state_of_path = g_new0(uint32_t, trace->n_paths);
  slices->path_of_state = g_new0(LvId, trace->n_paths);
  slices->n_states = 1;
  for (LvId path = 1; path < trace->n_paths; path++) {
    const LvValue *value = lv_path_top(trace, path);
    if (!is_used[value->type])
      continue;
    uint32_t *state = &first_named[grouping == LV_SLICES_BY_STATE ? value->name : 0];
    while (*state != 0 &&
           trace->values[lv_slices_value(slices, *state)].category != value->category)
      state = &next_named[*state];
    if (*state == 0) {
      *state = slices->n_states++;
      slices->path_of_state[*state] = path;
    }
    slices->state_of_path[path] = *state;
  }
}

LvSlices *lv_slices_new(const LvTrace *trace, const LvScope *scope, uint32_t n_slices,
                        LvSlicesGrouping grouping) {
  const LvTime length = MAX(scope->to - scope->from, 0);
  LvSlices *slices = g_new0(LvSlices, 1);
  slices->trace = trace;
  slices->n_slices = (uint32_t)MIN(length, (LvTime)n_slices);
  slices->edges = g_new(LvTime, slices->n_slices + 1);
  slices->edges[0] = scope->from;
  for (uint32_t i = 1; i <= slices->n_slices; i++)
    slices->edges[i] = scope->from + (LvTime)((LvTickSum)length * i / slices->n_slices);
  list_rows(slices, scope);
  list_states(slices, grouping);
  return slices;
}

void lv_slices_free(LvSlices *slices) {
  if (slices == NULL)
    return;
  g_free(slices->rows);
  g_free(slices->edges);
  g_free(slices->path_of_state);
  g_free(slices->state_of_path);
  g_free(slices);
}

static void measure_row(size_t row, unsigned worker_index, void *data) {
  const Measuring *measuring = data;
  const LvSlices *slices = measuring->slices;
  if (g_cancellable_is_cancelled(measuring->cancellable))
    return;
  Worker *worker = &measuring->workers[worker_index];
  if (worker->sweep == NULL)
    worker->sweep = lv_sweep_new_exact(slices->state_of_path, slices->n_states);

  LvStateTrack states;
  lv_state_track_init(&states, slices->trace, slices->rows[row]);
  const LvSwept swept = lv_sweep_track(worker->sweep, &states, &measuring->cells);
  const size_t n_times = swept.runs[swept.n_runs - 1].end_part;
  if (n_times >= worker->room) {
    worker->room = 2 * n_times + 1;
    worker->times = g_renew(LvSliceTime, worker->times, worker->room);
  }
  LvSliceTime *times = worker->times;
  uint32_t first = 0;
  uint32_t part = 0;
  for (const LvCellRun *run = swept.runs; run < swept.runs + swept.n_runs; run++) {
    for (; part < run->end_part; part++)
      times[part] = (LvSliceTime){first, run->end_cell, swept.parts[part].key, swept.amounts[part]};
    first = run->end_cell;
  }
  measuring->func((uint32_t)row, times, n_times, worker_index, measuring->data);
}

bool lv_slices_measure(const LvSlices *slices, LvSlicesFunc func, void *data,
                       GCancellable *cancellable, GError **error) {
  const unsigned n_workers = lv_parallel_n_workers();
  g_autofree Worker *workers = g_new0(Worker, n_workers);
  g_autofree int64_t *edges = g_new(int64_t, slices->n_slices + 1);
  for (uint32_t i = 0; i <= slices->n_slices; i++)
    edges[i] = slices->edges[i] - slices->edges[0];

  const LvCells cells = {slices->edges[0], 0, edges, slices->n_slices};
  Measuring measuring = {slices, cells, workers, func, data, cancellable};
  lv_parallel_for(slices->n_slices > 0 ? slices->n_rows : 0, measure_row, &measuring);
  for (unsigned i = 0; i < n_workers; i++) {
    lv_sweep_free(workers[i].sweep);
    g_free(workers[i].times);
  }
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

char *lv_slices_dup_state_name(const LvSlices *slices, uint32_t state) {
  if (state == 0)
    return g_strdup(_("No state"));
  const LvTrace *trace = slices->trace;
  return lv_name_dup_display(
      lv_trace_string(trace, trace->values[lv_slices_value(slices, state)].name));
}

char *lv_slices_dup_span(const LvSlices *slices, uint32_t first, uint32_t end) {
  const LvTime resolution = MAX(lv_slices_length(slices, first) / 10, 1);
  g_autofree char *from = lv_format_time(slices->trace, slices->edges[first], resolution);
  g_autofree char *to = lv_format_time(slices->trace, slices->edges[end], resolution);
  return g_strconcat(from, " – ", to, NULL);
}

int lv_slices_compare_states(const LvSlices *slices, uint32_t a, uint32_t b) {
  const LvTrace *trace = slices->trace;
  const LvValue *first = &trace->values[lv_slices_value(slices, a)];
  const LvValue *second = &trace->values[lv_slices_value(slices, b)];
  return strcmp(lv_trace_string(trace, first->name), lv_trace_string(trace, second->name))
             ?: LV_COMPARE(first->category, second->category);
}
