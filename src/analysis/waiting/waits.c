#include "analysis/waiting/waits.h"

#include <glib/gi18n-lib.h>

const LvOption lv_waits_by = LV_OPTION_BY([LV_WAITS_BY_KIND] = {"kind", N_("Kind")},
                                          [LV_WAITS_BY_CONTAINER] = {"container", N_("Container")},
                                          [LV_WAITS_BY_PATH] = {"path", N_("Call path")});

const LvOption lv_waits_init_finalize = {
    .name = "init-finalize",
    .title = N_("Start-up and shutdown"),
    .summary = N_("Also list the waiting in MPI_Init and MPI_Finalize"),
    .kind = LV_OPTION_FLAG,
};

enum {
  COLUMN_KIND,
  COLUMN_COUNT,
  COLUMN_TIME,
  COLUMN_GROUP,
  COLUMN_LONGEST,
  COLUMN_WRONG_ORDER,
  COLUMN_SAME_SENDER,
  COLUMN_IMPLICIT,
  N_COLUMNS,
};

static const LvTableColumn all_columns[N_COLUMNS] = {
    [COLUMN_KIND] = {"kind", N_("Kind"), LV_CELL_TERM},
    [COLUMN_COUNT] = {"count", N_("Count"), LV_CELL_COUNT},
    [COLUMN_TIME] = {"time", N_("Time"), LV_CELL_DURATION},
    [COLUMN_LONGEST] = {"longest", N_("Longest"), LV_CELL_DURATION},
    [COLUMN_WRONG_ORDER] = {"wrong_order", N_("Of which wrong order"), LV_CELL_DURATION},
    [COLUMN_SAME_SENDER] = {"same_sender", N_("Of that, same sender"), LV_CELL_DURATION},
    [COLUMN_IMPLICIT] = {"implicit", N_("Of which implicit"), LV_CELL_DURATION},
};

typedef struct {
  const LvWaitStates *waits;
  LvWaitGrouping grouping;
  LvTable *table;
  unsigned columns[N_COLUMNS]; /* those of the table, as indices into `all_columns` */
} Listing;

static void make_table(Listing *listing, LvTrace *trace, const GArray *sums, bool is_full) {
  static const LvTableColumn groups[] = {
      [LV_WAITS_BY_CONTAINER] = {"container", N_("Container"), LV_CELL_CONTAINER},
      [LV_WAITS_BY_PATH] = {"path", N_("Call path"), LV_CELL_CALL_PATH},
  };
  bool is_idle[N_COLUMNS] = {false};
  is_idle[COLUMN_WRONG_ORDER] = is_idle[COLUMN_SAME_SENDER] = is_idle[COLUMN_IMPLICIT] = !is_full;
  for (guint i = 0; i < sums->len; i++) {
    const LvWaitSum *sum = &g_array_index(sums, LvWaitSum, i);
    is_idle[COLUMN_WRONG_ORDER] &= sum->wrong_order == 0;
    is_idle[COLUMN_SAME_SENDER] &= sum->same_sender == 0;
    is_idle[COLUMN_IMPLICIT] &= sum->implicit == 0;
  }
  LvTableColumn columns[N_COLUMNS];
  unsigned n_columns = 0;
  for (unsigned i = 0; i < N_COLUMNS; i++) {
    columns[n_columns] = i == COLUMN_GROUP ? groups[listing->grouping] : all_columns[i];
    listing->columns[n_columns] = i;
    n_columns += columns[n_columns].id != NULL && !is_idle[i];
  }
  listing->table = lv_table_new(trace, columns, n_columns);
}

static bool has_gap(const LvWaitStates *waits, LvWaitKind kind) {
  return waits->is_unknown[kind] || waits->is_partial[kind];
}

static void add_row(const Listing *listing, const LvWaitSum *sum) {
  const bool is_known = sum->count > 0 || !has_gap(listing->waits, sum->kind);
  const LvCell all[N_COLUMNS] = {
      [COLUMN_KIND] = {.term = &lv_wait_terms[sum->kind]},
      [COLUMN_GROUP] = {.id = sum->group},
      [COLUMN_COUNT] = {.count = is_known ? sum->count : LV_NO_COUNT},
      [COLUMN_TIME] = {.ticks = is_known ? sum->ticks : LV_UNKNOWN_TICKS},
      [COLUMN_LONGEST] = {.ticks = sum->count > 0 ? sum->longest : LV_NO_TICKS},
      [COLUMN_WRONG_ORDER] = {.ticks = is_known ? sum->wrong_order : LV_NO_TICKS},
      [COLUMN_SAME_SENDER] = {.ticks = is_known ? sum->same_sender : LV_NO_TICKS},
      [COLUMN_IMPLICIT] = {.ticks = is_known ? sum->implicit : LV_NO_TICKS},
  };
  LvCell cells[N_COLUMNS];
  for (unsigned i = 0; i < listing->table->n_columns; i++)
    cells[i] = all[listing->columns[i]];
  lv_table_add_row(listing->table, cells,
                   sum->count > 0 ? lv_wait_origin(listing->waits, sum->longest_stop)
                                  : LV_NO_ORIGIN);
}

static bool tells_nothing(const LvWaitStates *waits) {
  for (unsigned kind = 0; kind < LV_N_WAIT_KINDS; kind++)
    if (waits->is_unknown[kind])
      return false;
  return waits->graph->n_stops == 0;
}

static void note_left_out(LvTable *table, LvTickSum ticks) {
  if (ticks == 0)
    return;
  g_autofree char *time =
      lv_format_seconds((double)ticks / (double)table->trace->info.ticks_per_second);
  lv_table_add_note(table, _("Waiting in MPI_Init and MPI_Finalize is left out: %s."), time);
}

LvTable *lv_waits_measure(const LvRequest *request, bool is_full, GError **error) {
  const LvWaitStates *waits = lv_wait_states_get(request->trace, request->cancellable, error);
  if (waits == NULL)
    return NULL;
  Listing listing = {.waits = waits, .grouping = lv_option_choice(&lv_waits_by, request->options)};
  g_autoptr(GArray) sums =
      lv_wait_sums_list(waits, request->scope, listing.grouping, request->cancellable);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  make_table(&listing, request->trace, sums, is_full);
  LvTable *table = listing.table;
  if (tells_nothing(waits)) {
    lv_table_add_note(table, "%s",
                      _("The trace records no MPI calls, OpenMP barriers or messages between "
                        "threads, so it tells nothing about waiting."));
    return table;
  }

  const LvWaitKind end =
      lv_option_text(&lv_waits_init_finalize, request->options) ? LV_N_WAIT_KINDS : LV_WAIT_INIT;
  bool has_row[LV_N_WAIT_KINDS] = {false};
  LvTickSum left_out = 0;
  for (guint i = 0; i < sums->len; i++) {
    const LvWaitSum *sum = &g_array_index(sums, LvWaitSum, i);
    has_row[sum->kind] = true;
    if (sum->kind < end)
      add_row(&listing, sum);
    else
      left_out += sum->ticks;
  }
  for (LvWaitKind kind = LV_WAIT_NONE + 1; kind < end; kind++)
    if (!has_row[kind] && has_gap(waits, kind))
      add_row(&listing, &(LvWaitSum){.kind = kind});
  if (is_full && listing.grouping == LV_WAITS_BY_KIND)
    for (LvWaitKind kind = LV_WAIT_NONE + 1; kind < end; kind++)
      if (!has_row[kind] && !has_gap(waits, kind))
        add_row(&listing, &(LvWaitSum){.kind = kind});

  if (table->n_rows == 0)
    lv_table_add_note(table, "%s", _("No wait was found in this range."));
  lv_wait_states_add_notes(waits, table);
  note_left_out(table, left_out);
  return table;
}

LvWaitKind lv_waits_kind_of_row(const LvTable *table, size_t row) {
  return (LvWaitKind)(lv_table_cell(table, row, COLUMN_KIND).term - lv_wait_terms);
}

static LvTable *run(const LvRequest *request, GError **error) {
  return lv_waits_measure(request, true, error);
}

const LvAnalysis lv_waits_analysis = {
    .name = "waits",
    .summary = N_("List how long calls waited for other ranks and threads"),
    .options = (const LvOption *const[]){&lv_waits_by, &lv_waits_init_finalize, NULL},
    .corrects_clocks = true,
    .run = run,
};
