#include "analysis/histogram.h"

#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "analysis/search/matcher.h"
#include "model/parallel.h"

/* Durations that differ by more than this factor get a logarithmic scale. */
#define WIDE_SPREAD 20

#define NO_EXTREMES ((LvExtremes){INT64_MAX, INT64_MAX, -1})

enum {
  SCALE_AUTOMATIC,
  SCALE_LOG,
  SCALE_LINEAR
};

typedef struct {
  LvTickSum ticks;
  uint64_t count;
  uint32_t bin;
} Sum;

typedef struct {
  _Alignas(64) LvMatcher *matcher;
  LvStateTotals *totals;
  LvExtremes extremes;
  LvBins bins; /* borrowed */
  Sum *sums;
} Worker;

typedef struct Histogram {
  const LvRequest *request;
  LvQuery *query;
  Worker *workers;
  unsigned n_workers;
  void (*read_track)(const struct Histogram *histogram, Worker *worker, const LvTrack *track);
  GArray **rows; /* of Sum, or NULL, for each container; itself NULL unless by container */
} Histogram;

static void widen(LvExtremes *extremes, LvExtremes other) {
  extremes->shortest = MIN(extremes->shortest, other.shortest);
  extremes->longest = MAX(extremes->longest, other.longest);
  if (other.shortest_above_zero > 0)
    extremes->shortest_above_zero = MIN(extremes->shortest_above_zero, other.shortest_above_zero);
}

static void note_extremes(const LvCall *call, void *data) {
  const LvTime ticks = call->end - call->begin;
  widen(data, (LvExtremes){ticks, ticks, ticks});
}

/* Summaries tell the extremes of calls, unless some take no time. */
static void survey_track(const Histogram *histogram, Worker *worker, const LvTrack *track) {
  const LvQuery *query = histogram->query;
  LvExtremes own = NO_EXTREMES;
  if (!query->useful) {
    if (!worker->totals)
      worker->totals = lv_state_totals_new(query->trace);
    size_t n_totals = 0;
    const LvPathTotal *totals = lv_state_totals_measure(worker->totals, track, query->scope.from,
                                                        query->scope.to, &n_totals);
    for (const LvPathTotal *total = totals; total < totals + n_totals; total++)
      if (query->takes_path[total->path])
        widen(&own, (LvExtremes){total->shortest, total->shortest, total->longest});
  }
  if (query->useful || (own.shortest == 0 && own.longest > 0))
    lv_matcher_visit(worker->matcher, track, note_extremes, &own);
  widen(&worker->extremes, own);
}

static void count_call(const LvCall *call, void *data) {
  const Worker *worker = data;
  Sum *sum = &worker->sums[lv_bins_find(&worker->bins, call->end - call->begin)];
  sum->count++;
  sum->ticks += call->end - call->begin;
}

static void count_track(const Histogram *histogram, Worker *worker, const LvTrack *track) {
  lv_matcher_visit(worker->matcher, track, count_call, worker);
}

static GArray *take_sums(Worker *worker) {
  GArray *row = NULL;
  for (uint32_t bin = 0; bin < worker->bins.n; bin++) {
    if (worker->sums[bin].count == 0)
      continue;
    row = row ? row : g_array_new(FALSE, FALSE, sizeof(Sum));
    worker->sums[bin].bin = bin;
    g_array_append_val(row, worker->sums[bin]);
    worker->sums[bin] = (Sum){0};
  }
  return row;
}

static void read_container(size_t item, unsigned index, void *data) {
  const Histogram *histogram = data;
  const LvRequest *request = histogram->request;
  const LvContainer *container = &request->trace->containers[item];
  for (uint32_t i = 0; i < container->n_tracks; i++) {
    const LvTrack *track = &request->trace->tracks[container->first_track + i];
    if (track->kind == LV_KIND_STATE && lv_query_takes_track(histogram->query, track) &&
        !g_cancellable_is_cancelled(request->cancellable))
      histogram->read_track(histogram, &histogram->workers[index], track);
  }
  if (histogram->rows)
    histogram->rows[item] = take_sums(&histogram->workers[index]);
}

static LvExtremes find_extremes(Histogram *histogram) {
  histogram->read_track = survey_track;
  lv_parallel_for(histogram->request->trace->n_containers, read_container, histogram);
  LvExtremes extremes = NO_EXTREMES;
  for (unsigned i = 0; i < histogram->n_workers; i++)
    widen(&extremes, histogram->workers[i].extremes);
  if (extremes.longest <= 0)
    extremes.shortest_above_zero = 0;
  return extremes;
}

static LvBins choose_bins(const LvRequest *request, LvExtremes extremes) {
  const unsigned scale = lv_option_choice(&lv_histogram_scale, request->options);
  const bool is_wide = extremes.longest / WIDE_SPREAD >= extremes.shortest_above_zero;
  return lv_bins_new(request->trace, extremes,
                     scale == SCALE_AUTOMATIC ? is_wide : scale == SCALE_LOG,
                     (uint32_t)lv_option_number(&lv_histogram_bins, request->options, 0));
}

static void add_row(LvTable *table, const LvHistogramLayout *layout, Sum sum, LvId container) {
  LvRowOrigin origin = layout->origin;
  origin.container = container;
  origin.shortest = layout->bins.edges[sum.bin];
  origin.longest = layout->bins.edges[sum.bin + 1];
  const LvCell cells[] = {{.ticks = origin.shortest},
                          {.ticks = origin.longest},
                          {.count = sum.count},
                          {.ticks = sum.ticks},
                          {.id = container}};
  lv_table_add_row(table, cells, origin);
}

static void fill(LvTable *table, Histogram *histogram, const LvHistogramLayout *layout) {
  const LvTrace *trace = table->trace;
  for (unsigned i = 0; i < histogram->n_workers; i++) {
    histogram->workers[i].bins = layout->bins;
    histogram->workers[i].sums = g_new0(Sum, layout->bins.n);
  }
  g_autofree GArray **rows = layout->is_by_container ? g_new0(GArray *, trace->n_containers) : NULL;
  histogram->rows = rows;
  histogram->read_track = count_track;
  lv_parallel_for(trace->n_containers, read_container, histogram);
  histogram->rows = NULL;

  for (uint32_t position = 0; rows && position < trace->n_containers; position++) {
    g_autoptr(GArray) row = rows[trace->preorder[position]];
    for (guint i = 0; row && i < row->len; i++)
      add_row(table, layout, g_array_index(row, Sum, i), trace->preorder[position]);
  }
  for (uint32_t bin = 0; !rows && bin < layout->bins.n; bin++) {
    Sum sum = {.bin = bin};
    for (unsigned i = 0; i < histogram->n_workers; i++) {
      sum.count += histogram->workers[i].sums[bin].count;
      sum.ticks += histogram->workers[i].sums[bin].ticks;
    }
    add_row(table, layout, sum, LV_NONE);
  }
}

/* As the trace spells it, or else as it is displayed. Or LV_NONE. */
static LvId find_name(const LvTrace *trace, const char *wanted) {
  for (int is_displayed = 0; is_displayed <= 1; is_displayed++) {
    for (const LvValue *value = trace->values; value < trace->values + trace->n_values; value++) {
      if (trace->types[value->type].kind != LV_KIND_STATE)
        continue;
      const char *name = lv_trace_string(trace, value->name);
      g_autofree char *displayed = is_displayed ? lv_name_dup_display(name) : NULL;
      if (g_str_equal(displayed ? displayed : name, wanted))
        return value->name;
    }
  }
  return LV_NONE;
}

/* Sets `value` to the state's, in the foremost type that has it. */
static LvQuery *make_query(const LvRequest *request, LvId *value, GError **error) {
  LvTrace *trace = request->trace;
  const char *wanted = lv_option_text(&lv_histogram_state, request->options);
  if (!wanted || g_str_equal(wanted, lv_histogram_state.choices[0].id))
    return lv_query_new_for_bursts(trace, request->scope);
  const LvId name = find_name(trace, wanted);
  if (name == LV_NONE) {
    g_autofree char *printable = lv_name_dup_printable(wanted);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("There is no state “%s”. The profile lists those of the trace."), printable);
    return NULL;
  }
  bool *takes_path = g_new0(bool, trace->n_paths);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvValue *own = lv_path_top(trace, id);
    const LvType *type = &trace->types[own->type];
    takes_path[id] = own->name == name && (request->scope->type_name == LV_NONE ||
                                           request->scope->type_name == type->name);
    if (takes_path[id] &&
        (*value == LV_NONE || type->priority > trace->types[trace->values[*value].type].priority))
      *value = trace->paths[id].value;
  }
  return lv_query_new_for_paths(trace, request->scope, takes_path);
}

static Histogram begin_histogram(const LvRequest *request, LvQuery *query) {
  const unsigned n_workers = lv_parallel_n_workers();
  Worker *workers = g_aligned_alloc0(n_workers, sizeof(Worker), _Alignof(Worker));
  for (unsigned i = 0; i < n_workers; i++)
    workers[i] = (Worker){.matcher = lv_matcher_new(query), .extremes = NO_EXTREMES};
  return (Histogram){request, query, workers, n_workers, NULL, NULL};
}

static void end_histogram(Histogram *histogram) {
  for (unsigned i = 0; i < histogram->n_workers; i++) {
    lv_matcher_free(histogram->workers[i].matcher);
    g_clear_pointer(&histogram->workers[i].totals, lv_state_totals_free);
    g_free(histogram->workers[i].sums);
  }
  g_aligned_free(histogram->workers);
}

LvTable *lv_histogram_measure(const LvRequest *request, LvHistogramLayout *layout, GError **error) {
  static const LvTableColumn columns[] = {
      {"from", N_("From"), LV_CELL_DURATION},
      {"to", N_("To"), LV_CELL_DURATION},
      {"count", N_("Count"), LV_CELL_COUNT},
      {"time", N_("Time"), LV_CELL_DURATION},
      {"container", N_("Container"), LV_CELL_CONTAINER},
  };
  *layout = (LvHistogramLayout){.origin = LV_NO_ORIGIN,
                                .is_by_container =
                                    lv_option_choice(&lv_histogram_by, request->options) != 0};
  layout->origin.from = request->scope->from;
  layout->origin.to = request->scope->to;
  g_autoptr(LvQuery) query = make_query(request, &layout->origin.value, error);
  if (!query)
    return NULL;

  g_autoptr(LvTable) table =
      lv_table_new(request->trace, columns, G_N_ELEMENTS(columns) - !layout->is_by_container);
  Histogram histogram = begin_histogram(request, query);
  const LvExtremes extremes = find_extremes(&histogram);
  if (extremes.longest >= 0 && !g_cancellable_is_cancelled(request->cancellable)) {
    layout->bins = choose_bins(request, extremes);
    fill(table, &histogram, layout);
  } else {
    lv_table_add_note(table, "%s",
                      query->useful ? _("There is no useful time in this range.")
                                    : _("The state has no calls in this range."));
  }
  end_histogram(&histogram);
  return g_cancellable_set_error_if_cancelled(request->cancellable, error)
             ? NULL
             : g_steal_pointer(&table);
}

static LvTable *run(const LvRequest *request, GError **error) {
  LvHistogramLayout layout;
  LvTable *table = lv_histogram_measure(request, &layout, error);
  lv_bins_clear(&layout.bins);
  return table;
}

const LvOption lv_histogram_state = {
    .name = "state",
    .title = N_("State"),
    .summary = N_("The state whose calls are counted, in place of useful bursts"),
    .placeholder = N_("NAME"),
    .kind = LV_OPTION_STATE,
    .choices = (const LvTerm[]){{"useful-bursts", N_("Useful bursts")}, {NULL, NULL}},
};

const LvOption lv_histogram_by =
    LV_OPTION_BY({"duration", N_("Duration")}, {"container", N_("Container")});

const LvOption lv_histogram_scale = {
    .name = "scale",
    .title = N_("Spacing"),
    .summary = N_("How the bins are spaced"),
    .choices = (const LvTerm[]){[SCALE_AUTOMATIC] = {"auto", N_("Automatic")},
                                [SCALE_LOG] = {"log", N_("Logarithmic")},
                                [SCALE_LINEAR] = {"linear", N_("Linear")},
                                {NULL, NULL}},
};

const LvOption lv_histogram_bins = {
    .name = "bins",
    .title = N_("Bins"),
    .summary = N_("The number of bins"),
    .placeholder = "N",
    .kind = LV_OPTION_COUNT,
    .least = 1,
    .most = LV_MAX_BINS,
};

const LvAnalysis lv_histogram_analysis = {
    .name = "histogram",
    .summary = N_("Count a state's calls, or useful bursts, by their duration"),
    .options = (const LvOption *const[]){&lv_histogram_state, &lv_histogram_by, &lv_histogram_scale,
                                         &lv_histogram_bins, NULL},
    .run = run,
};
