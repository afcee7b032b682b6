#include "analysis/counter-report.h"

#include <math.h>

#include "analysis/counts.h"
#include "analysis/namesakes.h"

typedef struct {
  LvCounterReport *report;
  const LvRequest *request;
  const LvId *namesakes;
  GHashTable *rows; /* a set of the report's */
} Maker;

/* The metrics `first` to `end` - 1, whose counters are measured in one pass. */
typedef struct {
  guint first;
  guint end;
  LvId counters[LV_MAX_COUNTED];
  unsigned n_counters;
} Batch;

/* Where a metric's counters lie in its batch. */
typedef struct {
  LvCounterSet needed;
  uint8_t places[LV_FORMULA_MAX_NAMES];
} Lookup;

static guint hash_row(const void *key) {
  const LvCounterRow *row = key;
  return (row->container * 0x9e3779b1U + row->path) * 0x85ebca6bU + row->type;
}

static gboolean rows_equal(const void *first, const void *second) {
  const LvCounterRow *a = first;
  const LvCounterRow *b = second;
  return a->container == b->container && a->type == b->type && a->path == b->path;
}

static void free_row(void *row) {
  g_free(((LvCounterRow *)row)->values);
  g_free(row);
}

static LvCounterRow *get_row(const Maker *maker, LvCounterRow key) {
  LvCounterRow *row = g_hash_table_lookup(maker->rows, &key);
  if (row)
    return row;
  key.values = g_new(LvMetricValue, maker->report->metrics->len);
  for (guint i = 0; i < maker->report->metrics->len; i++)
    key.values[i] = (LvMetricValue){NAN, 0};
  row = g_memdup2(&key, sizeof key);
  g_hash_table_add(maker->rows, row);
  g_ptr_array_add(maker->report->rows, row);
  return row;
}

/* Such as between the end of one call and the start of the next at the same time. */
static bool is_nothing(const LvCountPart *part, const Batch *batch) {
  for (unsigned i = 0; i < batch->n_counters; i++)
    if (part->amounts[i] != 0)
      return false;
  return part->ticks == 0 && part->path == LV_EMPTY_PATH;
}

/* Maps each row to the array of its parts. */
static GHashTable *group_parts(const Maker *maker, const Batch *batch, const LvCounts *counts) {
  const LvTrace *trace = maker->report->trace;
  const LvCountersGrouping grouping = maker->report->grouping;
  const bool by_thread = grouping == LV_COUNTERS_BY_THREAD;
  GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  const LvCountPart *first = counts->parts;
  for (size_t i = 0; i < counts->n_parts; i++) {
    const LvCountPart *part = &counts->parts[i];
    first = part->container == first->container ? first : part;
    if ((by_thread && part->track != first->track) || is_nothing(part, batch))
      continue;
    LvCounterRow key = {.container = LV_NONE};
    if (by_thread || grouping == LV_COUNTERS_BY_CONTAINER)
      key.container = part->container;
    if (!by_thread && part->track != LV_NONE) {
      key.type = trace->types[trace->tracks[part->track].type].name;
      key.path = maker->namesakes[part->path];
    }
    LvCounterRow *row = get_row(maker, key);
    GPtrArray *parts = g_hash_table_lookup(groups, row);
    if (!parts)
      g_hash_table_insert(groups, row, parts = g_ptr_array_new());
    g_ptr_array_add(parts, (void *)part);
  }
  return groups;
}

static LvMetricValue evaluate(const LvTrace *trace, const LvMetric *metric, const Lookup *lookup,
                              const GPtrArray *parts) {
  LvMetricValue value = {NAN, 0};
  double sums[LV_FORMULA_MAX_NAMES];
  for (unsigned counter = 0; counter < metric->n_counters; counter++) {
    value = (LvMetricValue){0, 0};
    bool is_measured = false;
    for (guint i = 0; i < parts->len; i++) {
      const LvCountPart *part = parts->pdata[i];
      if (!lv_count_part_has(part, lookup->needed))
        continue;
      is_measured = true;
      value.amount += part->amounts[lookup->places[counter]];
      value.ticks += part->ticks;
    }
    if (!is_measured)
      return (LvMetricValue){NAN, 0};
    sums[counter] = (double)value.amount;
  }
  if (metric->formula)
    value.amount = lv_formula_evaluate(metric->formula, sums,
                                       (double)value.ticks / (double)trace->info.ticks_per_second);
  return value;
}

/* False, and `batch` stays as it is, if they do not fit. */
static bool place_counters(Batch *batch, const LvMetric *metric, Lookup *lookup) {
  unsigned n_counters = batch->n_counters;
  lookup->needed = 0;
  for (unsigned i = 0; i < metric->n_counters; i++) {
    unsigned place = 0;
    while (place < n_counters && batch->counters[place] != metric->counters[i])
      place++;
    if (place == LV_MAX_COUNTED)
      return false;
    batch->counters[place] = metric->counters[i];
    n_counters = MAX(n_counters, place + 1);
    lookup->places[i] = (uint8_t)place;
    lookup->needed |= (LvCounterSet)1 << place;
  }
  batch->n_counters = n_counters;
  return true;
}

static void measure_batch(const Maker *maker, const Batch *batch, const Lookup *lookups) {
  LvCounterReport *report = maker->report;
  g_autoptr(LvCounts) counts =
      lv_counts_measure(report->trace, maker->request->scope, batch->counters, batch->n_counters,
                        maker->request->cancellable);
  if (!counts)
    return;
  for (guint i = batch->first; i < batch->end; i++) {
    LvMetric *metric = report->metrics->pdata[i];
    if (!metric->formula && (counts->fractional & lookups[i].needed))
      metric->unit = LV_CELL_REAL;
    if (!metric->formula && (counts->impossible & lookups[i].needed))
      g_ptr_array_add(report->impossible, metric->name);
  }
  g_autoptr(GHashTable) groups = group_parts(maker, batch, counts);
  for (guint index = 0; index < report->rows->len; index++) {
    LvCounterRow *row = report->rows->pdata[index];
    const GPtrArray *parts = g_hash_table_lookup(groups, row);
    if (!parts)
      continue;
    LvTickSum ticks = 0;
    for (guint i = 0; i < parts->len; i++)
      ticks += ((LvCountPart *)parts->pdata[i])->ticks;
    row->ticks = MAX(row->ticks, ticks);
    for (guint i = batch->first; i < batch->end; i++)
      row->values[i] = evaluate(report->trace, report->metrics->pdata[i], &lookups[i], parts);
  }
}

/* So that the lack shows. */
static void add_unmeasured_threads(const Maker *maker) {
  const LvTrace *trace = maker->report->trace;
  for (LvId id = 0; id < trace->n_containers; id++)
    if (trace->containers[id].main_track != LV_NONE &&
        lv_scope_has_container(maker->request->scope, id))
      get_row(maker, (LvCounterRow){.container = id});
}

static int compare_rows(const void *first, const void *second, void *data) {
  const LvCounterReport *report = data;
  const LvTrace *trace = report->trace;
  const LvCounterRow *a = *(LvCounterRow *const *)first;
  const LvCounterRow *b = *(LvCounterRow *const *)second;
  if (a->ticks != b->ticks && report->grouping != LV_COUNTERS_BY_THREAD)
    return LV_COMPARE(b->ticks, a->ticks);
  if (a->container != b->container)
    return LV_COMPARE(trace->containers[a->container].position,
                      trace->containers[b->container].position);
  return strcmp(lv_trace_string(trace, a->type), lv_trace_string(trace, b->type))
             ?: lv_namesakes_compare(trace, a->path, b->path);
}

LvCounterReport *lv_counter_report_new(const LvRequest *request, LvCountersGrouping grouping,
                                       GPtrArray *metrics, GError **error) {
  g_autoptr(LvCounterReport) report = g_new(LvCounterReport, 1);
  *report = (LvCounterReport){request->trace, grouping, metrics,
                              g_ptr_array_new_with_free_func(free_row), g_ptr_array_new()};
  g_autofree LvId *namesakes = grouping == LV_COUNTERS_BY_PATH
                                   ? lv_namesakes_by_path(request->trace)
                                   : lv_namesakes_by_state(request->trace);
  g_autoptr(GHashTable) rows = g_hash_table_new(hash_row, rows_equal);
  g_autofree Lookup *lookups = g_new(Lookup, metrics->len);
  const Maker maker = {report, request, namesakes, rows};
  for (Batch batch = {0}; batch.end < metrics->len;) {
    batch = (Batch){.first = batch.end, .end = batch.end};
    while (batch.end < metrics->len &&
           place_counters(&batch, metrics->pdata[batch.end], &lookups[batch.end]))
      batch.end++;
    measure_batch(&maker, &batch, lookups);
  }
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  if (grouping == LV_COUNTERS_BY_THREAD && report->rows->len > 0)
    add_unmeasured_threads(&maker);
  g_ptr_array_sort_with_data(report->rows, compare_rows, report);
  return g_steal_pointer(&report);
}

void lv_counter_report_free(LvCounterReport *report) {
  g_ptr_array_unref(report->metrics);
  g_ptr_array_unref(report->rows);
  g_ptr_array_unref(report->impossible);
  g_free(report);
}
