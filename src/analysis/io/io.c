#include "analysis/io/io.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/namesakes.h"
#include "model/parallel.h"

#define DEFAULT_SLICES 100
#define MAX_SLICES 100000

typedef struct {
  LvId name;
  LvId group;  /* a file's name, a container or a path, as the grouping has it */
  LvId caller; /* by path */
  LvId value;  /* of the calls; LV_NONE if there are lone records */
  uint64_t calls;
  uint64_t calls_with_bytes;
  LvTickSum ticks;
  LvTickSum bytes;
  LvTickSum transfer;
  bool cuts_bytes;
} Sum;

typedef struct {
  const LvRequest *request;
  LvIoGrouping grouping;
  LvIoSource *source;
  LvIoCrowd *crowd;
  LvId *namesakes;
  GHashTable **sums; /* a set for each worker */
} Tally;

static guint hash_sum(const void *data) {
  const Sum *sum = data;
  return (sum->name * 2654435761U + sum->group) * 40503U + sum->caller;
}

static gboolean is_same_row(const void *first, const void *second) {
  const Sum *a = first;
  const Sum *b = second;
  return a->name == b->name && a->group == b->group && a->caller == b->caller;
}

static void add_sum(GHashTable *sums, const Sum *part) {
  Sum *sum = g_hash_table_lookup(sums, part);
  if (!sum) {
    g_hash_table_add(sums, g_memdup2(part, sizeof *part));
    return;
  }
  sum->value = MAX(sum->value, part->value);
  sum->calls += part->calls;
  sum->calls_with_bytes += part->calls_with_bytes;
  sum->ticks += part->ticks;
  sum->bytes += part->bytes;
  sum->transfer += part->transfer;
  sum->cuts_bytes |= part->cuts_bytes;
}

static Sum sum_of(const Tally *tally, const LvIoSpan *span, LvId container) {
  const bool has_bytes = span->bytes != LV_UNKNOWN;
  Sum sum = {.name = span->name,
             .value = span->is_call ? tally->request->trace->paths[span->path].value : LV_NONE,
             .calls = 1,
             .calls_with_bytes = has_bytes,
             .ticks = span->own,
             .bytes = has_bytes ? span->bytes : 0,
             .transfer = has_bytes ? span->transfer : 0,
             .cuts_bytes = has_bytes && span->is_cut};
  if (tally->grouping == LV_IO_BY_FILE) {
    sum.group = span->file;
  } else if (tally->grouping == LV_IO_BY_CONTAINER) {
    sum.group = container;
  } else if (tally->grouping == LV_IO_BY_PATH) {
    sum.group = tally->namesakes[span->path];
    sum.caller = tally->namesakes[span->caller];
  }
  return sum;
}

static void tally_container(size_t item, unsigned worker, void *data) {
  const Tally *tally = data;
  if (g_cancellable_is_cancelled(tally->request->cancellable))
    return;
  g_auto(LvScratchList) list =
      lv_io_source_list(tally->source, (LvId)item, tally->request->cancellable);
  const LvIoSpan *spans = list.items;
  if (list.n_items == 0)
    return;
  for (uint64_t i = 0; i < list.n_items; i++) {
    const Sum sum = sum_of(tally, &spans[i], (LvId)item);
    add_sum(tally->sums[worker], &sum);
  }
  if (tally->crowd)
    lv_io_crowd_add(tally->crowd, (LvId)item, spans, list.n_items);
}

/* The set still owns them. */
static GPtrArray *list_sums(GHashTable *sums) {
  GPtrArray *list = g_ptr_array_new();
  GHashTableIter iter;
  g_hash_table_iter_init(&iter, sums);
  for (void *sum = NULL; g_hash_table_iter_next(&iter, &sum, NULL);)
    g_ptr_array_add(list, sum);
  return list;
}

static int compare_rows(const void *first, const void *second, void *data) {
  const Tally *tally = data;
  const LvTrace *trace = tally->request->trace;
  const Sum *a = *(const Sum *const *)first;
  const Sum *b = *(const Sum *const *)second;
  /* With all rows equal, the sort runs out at once. */
  if (g_cancellable_is_cancelled(tally->request->cancellable))
    return 0;
  if (a->ticks != b->ticks)
    return LV_COMPARE(b->ticks, a->ticks);
  if (a->name != b->name)
    return strcmp(lv_trace_string(trace, a->name), lv_trace_string(trace, b->name));
  if (tally->grouping == LV_IO_BY_CONTAINER)
    return LV_COMPARE(trace->containers[a->group].position, trace->containers[b->group].position);
  if (tally->grouping == LV_IO_BY_FILE)
    return strcmp(lv_trace_string(trace, a->group), lv_trace_string(trace, b->group));
  return a->group != b->group ? lv_namesakes_compare(trace, a->group, b->group)
                              : lv_namesakes_compare(trace, a->caller, b->caller);
}

static LvTable *make_table(LvTrace *trace, LvIoGrouping grouping) {
  static const LvTableColumn groups[LV_IO_BY_TIME + 1] = {
      [LV_IO_BY_FILE] = {"file", N_("File"), LV_CELL_NAME},
      [LV_IO_BY_CONTAINER] = {"container", N_("Container"), LV_CELL_CONTAINER},
      [LV_IO_BY_PATH] = {"path", N_("Call path"), LV_CELL_CALL_PATH},
  };
  const LvTableColumn columns[] = {
      {"operation", N_("Operation"), LV_CELL_NAME},
      {"calls", N_("Calls"), LV_CELL_COUNT},
      {"time", N_("Time"), LV_CELL_DURATION},
      {"bytes", N_("Bytes"), LV_CELL_BYTES},
      {"bandwidth", N_("Bandwidth"), LV_CELL_BANDWIDTH},
      groups[grouping],
      {"caller", N_("Caller"), LV_CELL_CALL_PATH},
  };
  return lv_table_new(trace, columns,
                      G_N_ELEMENTS(columns) - !groups[grouping].id - (grouping != LV_IO_BY_PATH));
}

static void add_row(LvTable *table, const Sum *sum, LvIoGrouping grouping) {
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.value = sum->value;
  if (grouping == LV_IO_BY_CONTAINER)
    origin.container = sum->group;
  if (grouping == LV_IO_BY_PATH && sum->group != LV_EMPTY_PATH)
    origin.path = sum->group;
  const double seconds = (double)sum->transfer / (double)table->trace->info.ticks_per_second;
  const LvCell cells[] = {
      {.id = sum->name},
      {.count = sum->calls},
      {.ticks = sum->ticks},
      {.count =
           sum->calls_with_bytes > 0 ? (uint64_t)MIN(sum->bytes, LV_NO_COUNT - 1) : LV_NO_COUNT},
      {.rate = seconds > 0 ? (double)sum->bytes / seconds : NAN},
      {.id = sum->group},
      {.id = sum->caller},
  };
  lv_table_add_row(table, cells, origin);
}

static void add_notes(LvTable *table, const GPtrArray *rows, LvIoGrouping grouping) {
  bool has_bytes = false;
  bool lacks_some_bytes = false;
  bool cuts_bytes = false;
  bool lacks_file = false;
  for (guint i = 0; i < rows->len; i++) {
    const Sum *sum = rows->pdata[i];
    has_bytes |= sum->calls_with_bytes > 0;
    lacks_some_bytes |= sum->calls_with_bytes > 0 && sum->calls_with_bytes < sum->calls;
    cuts_bytes |= sum->cuts_bytes;
    lacks_file |= grouping == LV_IO_BY_FILE && sum->group == LV_EMPTY_STRING;
  }
  if (rows->len == 0)
    lv_table_add_note(table, "%s", _("The trace records no I/O in this range."));
  else if (!has_bytes)
    lv_table_add_note(table, "%s", _("The trace records no bytes for these operations."));
  if (lacks_some_bytes)
    lv_table_add_note(table, "%s", _("Bytes and bandwidth are of the calls that record bytes."));
  if (cuts_bytes)
    lv_table_add_note(table, "%s",
                      _("A call that the range cuts counts with a share of its bytes."));
  if (lacks_file)
    lv_table_add_note(table, "%s", _("The trace does not name the file of some operations."));
}

LvTable *lv_io_measure(const LvRequest *request, LvIoGrouping grouping, LvIoCrowd *crowd,
                       GError **error) {
  LvTrace *trace = request->trace;
  const unsigned n_workers = lv_parallel_n_workers();
  g_autoptr(LvIoSource) source = lv_io_source_new(trace, request->scope);
  g_autofree LvId *namesakes = grouping == LV_IO_BY_PATH ? lv_namesakes_by_path(trace) : NULL;
  g_autofree GHashTable **sums = g_new(GHashTable *, n_workers);
  for (unsigned i = 0; i < n_workers; i++)
    sums[i] = g_hash_table_new_full(hash_sum, is_same_row, g_free, NULL);
  Tally tally = {request, grouping, source, crowd, namesakes, sums};
  lv_parallel_for(trace->n_containers, tally_container, &tally);

  g_autoptr(GHashTable) all = g_hash_table_new_full(hash_sum, is_same_row, g_free, NULL);
  for (unsigned i = 0; i < n_workers; i++) {
    g_autoptr(GHashTable) own = sums[i];
    g_autoptr(GPtrArray) parts = list_sums(own);
    for (guint part = 0; part < parts->len; part++)
      add_sum(all, parts->pdata[part]);
  }
  g_autoptr(GPtrArray) rows = list_sums(all);
  g_ptr_array_sort_with_data(rows, compare_rows, &tally);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  LvTable *table = make_table(trace, grouping);
  for (guint i = 0; i < rows->len; i++)
    add_row(table, rows->pdata[i], grouping);
  add_notes(table, rows, grouping);
  return table;
}

static const LvOption by = LV_OPTION_BY(
    [LV_IO_BY_OPERATION] = {"operation", N_("Operation")}, [LV_IO_BY_FILE] = {"file", N_("File")},
    [LV_IO_BY_CONTAINER] = {"container", N_("Container")},
    [LV_IO_BY_PATH] = {"path", N_("Call path")}, [LV_IO_BY_TIME] = {"time", N_("Time")});

static const LvOption bins = {
    .name = "bins",
    .summary = N_("The number of bins"),
    .placeholder = "N",
    .kind = LV_OPTION_COUNT,
    .least = 1,
    .most = MAX_SLICES,
};

static LvTable *run(const LvRequest *request, GError **error) {
  const LvIoGrouping grouping = lv_option_choice(&by, request->options);
  if (grouping != LV_IO_BY_TIME)
    return lv_io_measure(request, grouping, NULL, error);
  g_autoptr(LvIoCrowd) crowd = lv_io_crowd_new(request->trace, request->scope);
  g_autoptr(LvTable) operations = lv_io_measure(request, LV_IO_BY_OPERATION, crowd, error);
  if (!operations)
    return NULL;
  LvTable *table = lv_io_crowd_tabulate(
      crowd, (uint32_t)lv_option_number(&bins, request->options, DEFAULT_SLICES));
  if (operations->n_rows == 0)
    lv_table_add_note(table, "%s", (const char *)operations->notes->pdata[0]);
  return table;
}

const LvAnalysis lv_io_analysis = {
    .name = "io",
    .summary = N_("List the time, bytes and bandwidth of I/O operations"),
    .options = (const LvOption *const[]){&by, &bins, NULL},
    .run = run,
};
