#include "analysis/counters/counter-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/counters/counter-lookup.h"
#include "analysis/namesakes.h"
#include "analysis/radix-sort.h"
#include "model/parallel.h"

#define ROWS_PER_ITEM 256

typedef struct {
  LvCounterReport *report;
  const LvRequest *request;
  const LvCounterPlaces *places;
  GHashTable *rows;        /* a set of the report's */
  LvMetricLookup *lookups; /* one for each metric */
} Maker;

/* The metrics `first` to `end` - 1, whose counters are measured in one pass. The anchors lead. */
typedef struct {
  const Maker *maker;
  guint first;
  guint end;
  const char *counters[LV_MAX_COUNTED];
  unsigned n_counters;
  LvCountPiece *pieces; /* row after row */
} Batch;

typedef struct {
  LvCounterRow *row;
  LvCountPiece piece;
} Entry;

static guint hash_key(const void *data) {
  const LvCounterKey *key = data;
  return (key->container * 0x9e3779b1U + key->state) * 0x85ebca6bU + key->type;
}

static gboolean keys_equal(const void *a, const void *b) {
  return memcmp(a, b, sizeof(LvCounterKey)) == 0;
}

static const LvScope *scope_of(const Maker *maker, unsigned run) {
  return run == 0 ? maker->request->scope : &maker->request->others[run - 1].scope;
}

static LvCounterRow *get_row(const Maker *maker, unsigned run, const LvCountPart *part) {
  const LvCounterKey key = lv_counter_places_key(maker->places, run, part);
  LvCounterRow *row = g_hash_table_lookup(maker->rows, &key);
  if (row)
    return row;
  const guint n_metrics = maker->report->metrics->len;
  row = g_malloc(sizeof *row + n_metrics * sizeof *row->values);
  *row = (LvCounterRow){.key = key,
                        .subject = lv_counter_places_subject(maker->places, run, part),
                        .disagreement = NAN,
                        .compared = LV_ANCHOR_NONE,
                        .is_remainder = part->path == LV_EMPTY_PATH};
  for (guint i = 0; i < n_metrics; i++)
    row->values[i] = (LvMetricValue){.amount = NAN, .anchor = LV_ANCHOR_NONE};
  g_hash_table_add(maker->rows, row);
  g_ptr_array_add(maker->report->rows, row);
  return row;
}

/* Such as between the end of one call and the start of the next at the same time. */
static bool is_nothing(const LvCountPart *part, const Batch *batch) {
  if (part->ticks != 0 || part->path != LV_EMPTY_PATH)
    return false;
  for (unsigned i = 0; i < batch->n_counters; i++)
    if (part->amounts[i] != 0)
      return false;
  return true;
}

/* Each track divides all of a thread's counts, so one stands for the thread. */
static LvId choose_track(const LvTrace *trace, const LvScope *scope, const LvCountPart *first) {
  const LvId track = trace->containers[first->container].main_track;
  return track != LV_NONE && lv_scope_has_track(scope, trace, &trace->tracks[track]) ? track
                                                                                     : first->track;
}

static void enter_parts(const Batch *batch, unsigned run, const LvCounts *counts, GArray *entries) {
  const Maker *maker = batch->maker;
  const LvTrace *trace = maker->report->traces->pdata[run];
  const long double pace =
      (long double)maker->report->trace->info.ticks_per_second / trace->info.ticks_per_second;
  const LvCountPart *first = counts->parts;
  for (size_t i = 0; i < counts->n_parts; i++) {
    const LvCountPart *part = &counts->parts[i];
    first = part->container == first->container ? first : part;
    if (is_nothing(part, batch) ||
        (maker->report->grouping == LV_COUNTERS_BY_THREAD &&
         part->track != choose_track(trace, scope_of(maker, run), first)))
      continue;
    const Entry entry = {get_row(maker, run, part),
                         {.place = lv_counter_places_number(maker->places, run, part),
                          .measured = part->measured,
                          .amounts = part->amounts,
                          .ticks = run == 0 ? part->ticks : llroundl(part->ticks * pace),
                          .run = (uint8_t)run,
                          .spins = lv_path_spins(trace, part->path)}};
    entry.row->n_pieces++;
    entry.row->is_remainder &= part->track != trace->containers[part->container].main_track;
    entry.row->runs |= 1U << run;
    g_array_append_val(entries, entry);
  }
}

static LvCountPiece *sort_by_row(const GPtrArray *rows, const GArray *entries) {
  size_t n_before = 0;
  for (guint i = 0; i < rows->len; i++) {
    LvCounterRow *row = rows->pdata[i];
    row->end_piece = n_before;
    n_before += row->n_pieces;
  }
  LvCountPiece *pieces = g_new(LvCountPiece, entries->len);
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    pieces[entry->row->end_piece++] = entry->piece;
  }
  return pieces;
}

static int compare_pieces(const void *first, const void *second) {
  const LvCountPiece *a = first;
  const LvCountPiece *b = second;
  return LV_COMPARE(a->place, b->place)
             ?: LV_COMPARE(a->run, b->run) ?: LV_COMPARE(a->measured, b->measured);
}

static void evaluate_row(const Batch *batch, LvCounterRow *row) {
  const LvCounterReport *report = batch->maker->report;
  LvCountPiece *first = batch->pieces + row->end_piece - row->n_pieces;
  const LvCountPieces pieces = {first, first + row->n_pieces};
  bool is_mixed = report->traces->len > 1;
  for (uint32_t i = 1; i < row->n_pieces; i++)
    is_mixed |= first[i].measured != first->measured;
  if (is_mixed)
    qsort(first, row->n_pieces, sizeof *first, compare_pieces);
  row->ticks = MAX(row->ticks, lv_pieces_ticks(pieces));
  if (isnan(row->disagreement))
    row->disagreement = lv_pieces_disagreement(pieces, &row->compared);
  for (guint i = batch->first; i < batch->end; i++)
    row->values[i] =
        lv_pieces_evaluate(pieces, report->metrics->pdata[i], &batch->maker->lookups[i],
                           report->trace->info.ticks_per_second);
  row->n_pieces = 0;
}

static void evaluate_rows(size_t first, size_t end, unsigned worker, void *data) {
  const Batch *batch = data;
  const GPtrArray *rows = batch->maker->report->rows;
  for (size_t i = first; i < end; i++)
    if (((LvCounterRow *)rows->pdata[i])->n_pieces > 0 &&
        !g_cancellable_is_cancelled(batch->maker->request->cancellable))
      evaluate_row(batch, rows->pdata[i]);
}

/* False, and `batch` stays as it is, if they do not fit. */
static bool place_counters(Batch *batch, const LvMetric *metric, LvMetricLookup *lookup) {
  unsigned n_counters = batch->n_counters;
  lookup->needed = 0;
  for (unsigned i = 0; i < metric->n_counters; i++) {
    unsigned place = 0;
    while (place < n_counters && batch->counters[place] != metric->recorded[i])
      place++;
    if (place == LV_MAX_COUNTED)
      return false;
    batch->counters[place] = metric->recorded[i];
    n_counters = MAX(n_counters, place + 1);
    lookup->places[i] = (uint8_t)place;
    lookup->needed |= (LvCounterSet)1 << place;
  }
  batch->n_counters = n_counters;
  return true;
}

/* NULL if it was cancelled. */
static LvCounts *measure_run(const Batch *batch, unsigned run) {
  const Maker *maker = batch->maker;
  LvCounterReport *report = maker->report;
  const LvTrace *trace = report->traces->pdata[run];
  g_autoptr(GArray) known = lv_counters_list(trace);
  LvId ids[LV_MAX_COUNTED];
  for (unsigned i = 0; i < batch->n_counters; i++)
    ids[i] = batch->counters[i] ? lv_counters_find(known, trace, batch->counters[i]) : LV_NONE;
  LvCounts *counts = lv_counts_measure(trace, scope_of(maker, run), ids, batch->n_counters,
                                       maker->request->cancellable);
  for (guint i = batch->first; counts && i < batch->end; i++) {
    LvMetric *metric = report->metrics->pdata[i];
    if (!metric->formula && (counts->fractional & maker->lookups[i].needed))
      metric->unit = LV_CELL_REAL;
    if (!metric->formula && (counts->impossible & maker->lookups[i].needed) &&
        !g_ptr_array_find(report->impossible, metric->name, NULL))
      g_ptr_array_add(report->impossible, metric->name);
  }
  return counts;
}

static void measure_batch(Batch *batch) {
  const LvCounterReport *report = batch->maker->report;
  g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)lv_counts_free);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (unsigned run = 0; run < report->traces->len; run++) {
    LvCounts *counts = measure_run(batch, run);
    if (!counts)
      return;
    g_ptr_array_add(kept, counts);
    enter_parts(batch, run, counts, entries);
  }
  batch->pieces = sort_by_row(report->rows, entries);
  lv_parallel_for_ranges(report->rows->len, ROWS_PER_ITEM, evaluate_rows, batch);
  g_free(batch->pieces);
}

static void measure_all(const Maker *maker) {
  const GPtrArray *metrics = maker->report->metrics;
  for (Batch batch = {0}; batch.end < metrics->len;) {
    batch = (Batch){maker, batch.end, batch.end, .n_counters = LV_ANCHOR_TIME};
    for (unsigned i = 0; i < LV_ANCHOR_TIME; i++)
      batch.counters[i] = lv_counter_names_find(maker->report->counters, lv_anchor_counters[i]);
    while (batch.end < metrics->len &&
           place_counters(&batch, metrics->pdata[batch.end], &maker->lookups[batch.end]))
      batch.end++;
    measure_batch(&batch);
  }
}

/* So that the lack shows. */
static void add_unmeasured_threads(const Maker *maker) {
  const LvTrace *trace = maker->report->trace;
  for (LvId id = 0; id < trace->n_containers; id++)
    if (trace->containers[id].main_track != LV_NONE &&
        lv_scope_has_container(maker->request->scope, id))
      get_row(maker, 0, &(LvCountPart){.container = id, .track = LV_NONE});
}

/* A type of rare states has nearly the whole run outside them, which must not lead the table. */
static LvTickSum weight_of(const LvCounterRow *row) {
  return row->is_remainder ? 0 : row->ticks;
}

static int compare_rows(const void *first, const void *second, void *data) {
  const LvCounterReport *report = data;
  const LvCounterRow *row_a = *(LvCounterRow *const *)first;
  const LvCounterRow *row_b = *(LvCounterRow *const *)second;
  const LvCounterSubject *a = &row_a->subject;
  const LvCounterSubject *b = &row_b->subject;
  if (a->trace != b->trace && report->grouping != LV_COUNTERS_BY_THREAD)
    return g_bit_nth_lsf(row_a->runs, -1) - g_bit_nth_lsf(row_b->runs, -1);
  if (weight_of(row_a) != weight_of(row_b) && report->grouping != LV_COUNTERS_BY_THREAD)
    return LV_COMPARE(weight_of(row_b), weight_of(row_a));
  if (a->container_order != b->container_order)
    return LV_COMPARE(a->container_order, b->container_order);
  return lv_namesakes_compare_strings(a->trace, a->type, b->type)
             ?: lv_namesakes_compare(a->trace, a->path, b->path);
}

/* Rows go by their time only within one run. */
static uint64_t key_of_row(const void *row, void *data) {
  const LvCounterReport *report = data;
  return report->traces->len > 1 || report->grouping == LV_COUNTERS_BY_THREAD
             ? 0
             : lv_sort_key_of_ticks(weight_of(*(LvCounterRow *const *)row));
}

LvCounterReport *lv_counter_report_new(const LvRequest *request, LvCountersGrouping grouping,
                                       const char *const *definitions, GError **error) {
  if (request->n_others >= LV_MAX_JOINED_RUNS) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _("At most %d runs can be merged."),
                LV_MAX_JOINED_RUNS);
    return NULL;
  }
  g_autoptr(LvCounterReport) report = g_new(LvCounterReport, 1);
  *report =
      (LvCounterReport){.trace = request->trace,
                        .traces = g_ptr_array_new_with_free_func((GDestroyNotify)lv_trace_unref),
                        .grouping = grouping,
                        .counters = g_ptr_array_new(),
                        .rows = g_ptr_array_new_with_free_func(g_free),
                        .impossible = g_ptr_array_new_null_terminated(1, NULL, TRUE)};
  for (size_t run = 0; run <= request->n_others; run++) {
    LvTrace *trace = run == 0 ? request->trace : request->others[run - 1].trace;
    g_ptr_array_add(report->traces, lv_trace_ref(trace));
    lv_counter_names_add(report->counters, trace);
  }
  report->metrics = lv_metrics_list_for(report->counters, definitions);
  g_autoptr(LvCounterPlaces) places = lv_counter_places_new(report->traces, grouping);
  g_autoptr(GHashTable) rows = g_hash_table_new(hash_key, keys_equal);
  g_autofree LvMetricLookup *lookups = g_new(LvMetricLookup, report->metrics->len);
  const Maker maker = {report, request, places, rows, lookups};
  measure_all(&maker);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  if (grouping == LV_COUNTERS_BY_THREAD && report->rows->len > 0)
    add_unmeasured_threads(&maker);
  lv_sort_by_key(report->rows->pdata, report->rows->len, sizeof(void *), key_of_row, compare_rows,
                 report);
  return g_steal_pointer(&report);
}

void lv_counter_report_free(LvCounterReport *report) {
  g_ptr_array_unref(report->counters);
  g_ptr_array_unref(report->metrics);
  g_ptr_array_unref(report->rows);
  g_ptr_array_unref(report->impossible);
  g_ptr_array_unref(report->traces);
  g_free(report);
}
