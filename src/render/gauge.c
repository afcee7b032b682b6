#include "render/gauge.h"

#include <math.h>

#include "analysis/counters/counter-lookup.h"
#include "analysis/names.h"
#include "model/parallel.h"

/* The scale ends at the extreme value, unless that is more than OUTLIER_FACTOR times the
 * PERCENTILE of the values on its side of 0. Those come from about N_PROBES samples. */
#define PERCENTILE 0.98
#define OUTLIER_FACTOR 4.0
#define HEADROOM 1.25
#define N_PROBES 20000

/* A metric is probed in cells of the whole run, and in some single steps. Up to N_METRIC_CONTAINERS
 * share about N_PROBES cells. */
#define MIN_METRIC_CELLS 64
#define MAX_METRIC_CELLS 1024
#define CELLS_FOR_A_STEP 8
#define N_METRIC_CONTAINERS 256

struct LvGauges {
  const LvTrace *trace;
  LvGauge **slots; /* for each type: the natural reading, then the other */
  GMutex lock;
  GHashTable *metric_slots; /* by a view's `heat_metric` */
};

typedef struct {
  LvCounterTrack counter;
  LvCounterRange *summary;
  LvCounterRange range;
} Member;

typedef struct {
  const LvTrace *trace;
  Member *members;
} Job;

LvCounterReading lv_view_reading(const LvView *view, const LvTrace *trace, LvId type) {
  const bool is_rate = lv_counter_natural_reading(&trace->types[type]) == LV_READING_RATE;
  return is_rate != lv_view_type_has_mark(view, type, LV_TYPE_OTHER_READING) ? LV_READING_RATE
                                                                             : LV_READING_LEVEL;
}

static void measure_member(size_t item, unsigned worker, void *data) {
  const Job *job = data;
  Member *member = &job->members[item];
  if (member->counter.reading != lv_counter_natural_reading(member->counter.type)) {
    member->summary = lv_counter_track_summarise(&member->counter);
    lv_counter_track_use_summary(&member->counter, member->summary);
  }
  member->range =
      lv_counter_track_range(&member->counter, job->trace->info.start, job->trace->info.end);
}

/* Random strides, because a fixed one could keep step with the program's iterations. */
static GArray *probe(const Member *members, guint n_members) {
  uint64_t n_rows = 0;
  for (guint i = 0; i < n_members; i++)
    n_rows += members[i].counter.series.n_rows;
  const int32_t stride_end = (int32_t)MIN(2 * (n_rows / N_PROBES) + 2, INT32_MAX);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
  uint64_t row = 0;
  for (guint i = 0; i < n_members; row -= members[i++].counter.series.n_rows) {
    for (; row < members[i].counter.series.n_rows; row += g_rand_int_range(random, 1, stride_end)) {
      double value = 0;
      if (lv_counter_track_step(&members[i].counter, row, &value))
        g_array_append_val(values, value);
    }
  }
  return values;
}

static int compare_values(const void *a, const void *b) {
  return LV_COMPARE(*(const double *)a, *(const double *)b);
}

/* To two digits, so that a label can say it exactly. */
static double round_up(double value) {
  const double unit = pow(10, floor(log10(value)) - 1);
  const double rounded = ceil(value / unit - 1e-9) * unit;
  return isfinite(rounded) ? fmax(rounded, value) : value;
}

/* How far the scale reaches on the side of 0 that `sign` names. */
static double find_reach(const GArray *values, double sign, double extreme) {
  if (!(sign * extreme > 0))
    return 0;
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < values->len; i++) {
    const double size = sign * g_array_index(values, double, i);
    if (size > 0)
      g_array_append_val(sizes, size);
  }
  g_array_sort(sizes, compare_values);
  const double usual = sizes->len > 0
                           ? g_array_index(sizes, double, (guint)(PERCENTILE * (sizes->len - 1)))
                           : sign * extreme;
  return round_up(sign * extreme > OUTLIER_FACTOR * usual ? HEADROOM * usual : sign * extreme);
}

static double share_below_zero(const GArray *values) {
  guint n_below = 0;
  guint n_above = 0;
  for (guint i = 0; i < values->len; i++) {
    n_below += g_array_index(values, double, i) < 0;
    n_above += g_array_index(values, double, i) > 0;
  }
  return n_below + n_above > 0 ? (double)n_below / (n_below + n_above) : 0.5;
}

static void fit_scale(LvGauge *gauge, const GArray *values, double least, double most) {
  double above = find_reach(values, 1, most);
  double below = find_reach(values, -1, least);
  /* A total that wraps around gives one huge step on the side where nothing else lies. */
  const double negative = share_below_zero(values);
  if (negative < 1 - PERCENTILE && below > above)
    below = 0;
  if (negative > PERCENTILE && above > below)
    above = 0;
  gauge->least = below > 0 ? -below : 0;
  gauge->most = above > 0 || below > 0 ? above : 1;
  gauge->clips_high = most > gauge->most;
  gauge->clips_low = least < gauge->least;
}

static void set_scale(LvGauge *gauge, const Member *members, guint n_members) {
  double least = 0;
  double most = 0;
  for (guint i = 0; i < n_members; i++) {
    if (members[i].range.covered > 0) {
      least = fmin(least, members[i].range.least);
      most = fmax(most, members[i].range.most);
    }
  }
  g_autoptr(GArray) values = probe(members, n_members);
  fit_scale(gauge, values, least, most);
}

static LvGauge *new_empty_gauge(LvCounterReading reading) {
  LvGauge *gauge = g_new0(LvGauge, 1);
  gauge->reading = reading;
  gauge->summaries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  return gauge;
}

static void free_gauge(LvGauge *gauge) {
  if (!gauge)
    return;
  g_hash_table_unref(gauge->summaries);
  g_clear_pointer(&gauge->metric, lv_metric_free);
  g_free(gauge);
}

static LvGauge *new_gauge(const LvTrace *trace, LvId name, LvCounterReading reading) {
  LvGauge *gauge = new_empty_gauge(reading);
  g_autoptr(GPtrArray) tracks = g_ptr_array_new();
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++)
    if (track->kind == LV_KIND_COUNTER && trace->types[track->type].name == name)
      g_ptr_array_add(tracks, (void *)track);
  g_autofree Member *members = g_new0(Member, tracks->len + 1);
  for (guint i = 0; i < tracks->len; i++)
    lv_counter_track_init(&members[i].counter, trace, tracks->pdata[i], reading);
  lv_parallel_for(tracks->len, measure_member, &(Job){trace, members});
  for (guint i = 0; i < tracks->len; i++)
    if (members[i].summary)
      g_hash_table_insert(gauge->summaries, tracks->pdata[i], members[i].summary);
  set_scale(gauge, members, tracks->len);
  return gauge;
}

static void summarise_levels(LvGauge *gauge, const LvTrace *trace) {
  for (LvId container = 0; container < trace->n_containers; container++) {
    for (unsigned i = 0; i < gauge->metric->n_counters; i++) {
      const LvTrack *track = lv_counter_find_track(trace, container, gauge->metric->counters[i]);
      if (!track || lv_counter_natural_reading(&trace->types[track->type]) == LV_READING_RATE)
        continue;
      LvCounterTrack counter;
      lv_counter_track_init(&counter, trace, track, LV_READING_RATE);
      g_hash_table_insert(gauge->summaries, (void *)track, lv_counter_track_summarise(&counter));
    }
  }
}

static void probe_cells(LvMetricSweep *sweep, const LvMetric *metric, LvId container,
                        const LvTime *edges, size_t n_cells, GArray *values) {
  const size_t size = lv_metric_cell_size(metric);
  g_autofree double *sums = g_new0(double, size *n_cells);
  lv_metric_sweep_add(sweep, container, edges, n_cells, sums);
  for (size_t cell = 0; cell < n_cells; cell++) {
    const double value = lv_metric_cell_value(metric, sums + cell * size);
    if (!isnan(value))
      g_array_append_val(values, value);
  }
}

static GArray *probe_metric(const LvGauge *gauge, const LvTrace *trace) {
  g_autoptr(GPtrArray) tracks = g_ptr_array_new();
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvTrack *track =
        lv_counter_find_track(trace, trace->preorder[position], gauge->metric->counters[0]);
    if (track)
      g_ptr_array_add(tracks, (void *)track);
  }
  const guint n_cells = CLAMP(N_PROBES / (tracks->len + 1), MIN_METRIC_CELLS, MAX_METRIC_CELLS);
  LvTime edges[MAX_METRIC_CELLS + 1];
  for (guint i = 0; i <= n_cells; i++)
    edges[i] = trace->info.start +
               (LvTime)((LvTickSum)(trace->info.end - trace->info.start) * i / n_cells);
  g_autoptr(LvMetricSweep) sweep = lv_gauge_new_sweep(gauge, trace);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
  const int32_t stride_end = (int32_t)(2 * (tracks->len / N_METRIC_CONTAINERS) + 2);
  for (guint i = 0; i < tracks->len; i += g_rand_int_range(random, 1, stride_end)) {
    const LvTrack *track = tracks->pdata[i];
    const LvSeries series = lv_track_series(trace, track);
    probe_cells(sweep, gauge->metric, track->container, edges, n_cells, values);
    for (guint step = 0; step < n_cells / CELLS_FOR_A_STEP && series.n_rows > 1; step++) {
      const uint64_t row = (uint64_t)(g_rand_double(random) * (double)(series.n_rows - 1));
      const LvTime ends[] = {lv_series_get(&series, row, LV_COUNTER_TIME),
                             lv_series_get(&series, row + 1, LV_COUNTER_TIME)};
      probe_cells(sweep, gauge->metric, track->container, ends, 1, values);
    }
  }
  return values;
}

/* As a sum of counters does, and a ratio does not. */
static bool grows_with_time(const LvMetric *metric) {
  double sums[2][LV_FORMULA_MAX_NAMES];
  for (unsigned i = 0; i < LV_FORMULA_MAX_NAMES; i++) {
    sums[0][i] = sqrt(i + 2);
    sums[1][i] = 2 * sums[0][i];
  }
  const double once = lv_metric_evaluate(metric, sums[0], 1);
  return once != 0 && lv_metric_evaluate(metric, sums[1], 2) == 2 * once;
}

/* Its extremes are not known, so some value may always lie beyond the scale. */
static LvGauge *new_metric_gauge(const LvTrace *trace, LvMetric *metric) {
  LvGauge *gauge = new_empty_gauge(grows_with_time(metric) ? LV_READING_RATE : LV_READING_LEVEL);
  gauge->metric = metric;
  summarise_levels(gauge, trace);
  g_autoptr(GArray) values = probe_metric(gauge, trace);
  double least = 0;
  double most = 0;
  for (guint i = 0; i < values->len; i++) {
    least = fmin(least, g_array_index(values, double, i));
    most = fmax(most, g_array_index(values, double, i));
  }
  fit_scale(gauge, values, least, most);
  if (metric->unit == LV_CELL_RATIO)
    gauge->most = fmin(gauge->most, 1);
  gauge->clips_high = true;
  return gauge;
}

static void free_metric_slot(void *slot) {
  free_gauge(*(LvGauge **)slot);
  g_free(slot);
}

LvGauges *lv_gauges_new(const LvTrace *trace) {
  LvGauges *gauges = g_new(LvGauges, 1);
  *gauges = (LvGauges){.trace = trace,
                       .slots = g_new0(LvGauge *, 2 * (size_t)trace->n_types),
                       .metric_slots = g_hash_table_new_full(NULL, NULL, NULL, free_metric_slot)};
  g_mutex_init(&gauges->lock);
  return gauges;
}

void lv_gauges_free(LvGauges *gauges) {
  for (size_t i = 0; i < 2 * (size_t)gauges->trace->n_types; i++)
    free_gauge(gauges->slots[i]);
  g_hash_table_unref(gauges->metric_slots);
  g_mutex_clear(&gauges->lock);
  g_free(gauges->slots);
  g_free(gauges);
}

static LvGauge **find_metric_slot(LvGauges *gauges, const char *text) {
  g_mutex_lock(&gauges->lock);
  LvGauge **slot = g_hash_table_lookup(gauges->metric_slots, text);
  if (!slot) {
    slot = g_new0(LvGauge *, 1);
    g_hash_table_insert(gauges->metric_slots, (void *)text, slot);
  }
  g_mutex_unlock(&gauges->lock);
  return slot;
}

static LvGauge **find_slot(LvGauges *gauges, const LvView *view, LvId type) {
  if (view->heat_metric)
    return find_metric_slot(gauges, view->heat_metric);
  return &gauges
              ->slots[2 * (size_t)type + lv_view_type_has_mark(view, type, LV_TYPE_OTHER_READING)];
}

const LvGauge *lv_gauges_peek(LvGauges *gauges, const LvView *view, LvId type) {
  return g_atomic_pointer_get(find_slot(gauges, view, type));
}

const LvGauge *lv_gauges_get(LvGauges *gauges, const LvView *view, LvId type) {
  const LvTrace *trace = gauges->trace;
  LvGauge **slot = find_slot(gauges, view, type);
  if (g_once_init_enter(slot)) {
    LvMetric *metric = view->heat_metric ? lv_metric_new(trace, view->heat_metric, NULL) : NULL;
    g_once_init_leave(slot, metric ? new_metric_gauge(trace, metric)
                                   : new_gauge(trace, trace->types[type].name,
                                               lv_view_reading(view, trace, type)));
  }
  return *slot;
}

LvCounterTrack lv_gauge_open(const LvGauge *gauge, const LvTrace *trace, const LvTrack *track) {
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, track, gauge->reading);
  const LvCounterRange *summary = g_hash_table_lookup(gauge->summaries, track);
  if (summary)
    lv_counter_track_use_summary(&counter, summary);
  return counter;
}

LvMetricSweep *lv_gauge_new_sweep(const LvGauge *gauge, const LvTrace *trace) {
  return lv_metric_sweep_new(trace, gauge->metric, gauge->summaries);
}

char *lv_gauge_dup_label(const LvGauge *gauge, const LvTrace *trace, LvId type, double value) {
  if (gauge->metric && gauge->metric->unit != LV_CELL_REAL)
    return lv_quantity_dup_display((LvQuantity){.amount = value, .kind = gauge->metric->unit});
  static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
  size_t power = 0;
  for (; fabs(value) >= 999.5 && power + 1 < G_N_ELEMENTS(prefixes); power++)
    value /= 1000;
  g_autofree char *unit = lv_name_dup_printable(
      lv_trace_string(trace, gauge->metric ? LV_EMPTY_STRING : trace->types[type].unit));
  /* The prefix stays with the number, since the unit may have one of its own. */
  return g_strdup_printf("%.3g%s%s%s%s", value, prefixes[power], *unit != '\0' ? " " : "", unit,
                         gauge->reading == LV_READING_RATE ? "/s" : "");
}
