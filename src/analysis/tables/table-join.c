#include "analysis/tables/table-join.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/counterparts.h"
#include "analysis/numbering.h"
#include "analysis/radix-sort.h"

#define MAX_COLUMNS (LV_JOIN_MAX_KEYS + 2 * LV_JOIN_MAX_FIGURES + 4)

/* A row of the result. Side 0 is the first run, and side 1 is `run`. */
typedef struct {
  uint32_t run;
  uint32_t rows[2];                            /* the first of each side's, or LV_NONE */
  LvCellKind unit;                             /* of the main figure */
  long double amounts[2][LV_JOIN_MAX_FIGURES]; /* times in the first run's ticks; NaN is no data */
} Pair;

typedef struct {
  const LvJoinPlan *plan;
  const LvJoinPart *parts;
  size_t n_parts;
  unsigned n_keys;
  unsigned n_figures;
  LvCounterparts *counterparts;
  GArray *pairs;
} Join;

/* The columns of one side's table. */
typedef struct {
  unsigned keys[LV_JOIN_MAX_KEYS];
  unsigned figures[LV_JOIN_MAX_FIGURES];
} Places;

typedef struct {
  LvTableColumn columns[MAX_COLUMNS];
  LvCell cells[MAX_COLUMNS];
  unsigned n;
} Line;

static Places find_places(const Join *join, const LvTable *table) {
  Places places = {0};
  for (unsigned i = 0; i < join->n_keys; i++)
    places.keys[i] = lv_table_column(table, join->plan->keys[i]);
  for (unsigned i = 0; i < join->n_figures; i++)
    places.figures[i] = lv_table_column(table, join->plan->figures[i].id);
  return places;
}

static uint32_t number_of(const Join *join, LvMatch match, size_t run, LvId id) {
  return id == LV_NONE ? LV_NONE : lv_counterparts_number(join->counterparts, match, run, id);
}

static LvMatch state_match(const Join *join) {
  return join->plan->ignores_types ? LV_MATCH_REGIONS : LV_MATCH_STATES;
}

/* Or LV_NONE. A row about the time between states has a type, but no state. */
static LvId find_type(const LvTable *table, size_t row) {
  const LvTrace *trace = table->trace;
  const LvId value = lv_table_origin(table, row).value;
  if (value != LV_NONE)
    return trace->values[value].type;
  if (!g_str_equal(table->columns[0].id, "type"))
    return LV_NONE;
  for (LvId type = 0; type < trace->n_types; type++) {
    if (trace->types[type].kind == LV_KIND_STATE &&
        trace->types[type].name == lv_table_cell(table, row, 0).id)
      return type;
  }
  return LV_NONE;
}

static uint32_t number_key(const Join *join, LvNumbering *texts, size_t run, size_t row,
                           unsigned column) {
  const LvTable *table = join->parts[run].table;
  const LvRowOrigin origin = lv_table_origin(table, row);
  switch (table->columns[column].kind) {
  case LV_CELL_TERM:
    return lv_numbering_text(texts, lv_table_cell(table, row, column).term->id);
  case LV_CELL_TEXT:
    return lv_numbering_text(texts, lv_table_cell(table, row, column).text);
  case LV_CELL_CONTAINER:
    return number_of(join, LV_MATCH_CONTAINERS, run, origin.container);
  case LV_CELL_CALL_PATH:
    return number_of(join, LV_MATCH_PATHS, run, origin.path);
  default:
    if (origin.value != LV_NONE)
      return number_of(join, state_match(join), run, origin.value);
    if (column == 0 && find_type(table, row) != LV_NONE)
      return number_of(join, LV_MATCH_TYPES, run, find_type(table, row));
    /* Beyond the numbers of states. */
    return ~lv_numbering_text(texts,
                              lv_trace_string(table->trace, lv_table_cell(table, row, column).id));
  }
}

static long double read_amount(const Join *join, const LvTable *table, size_t row,
                               unsigned column) {
  const double amount = lv_table_quantity(table, row, column).amount;
  const LvCell cell = lv_table_cell(table, row, column);
  const LvCellKind kind = table->columns[column].kind;
  if (isnan(amount))
    return NAN;
  if (kind == LV_CELL_COUNT || kind == LV_CELL_BYTES)
    return cell.count;
  if (kind != LV_CELL_DURATION)
    return amount;
  /* Dividing by a whole number, or multiplying by one, keeps equal times equal. */
  const long double own = table->trace->info.ticks_per_second;
  const long double first = join->parts[0].trace->info.ticks_per_second;
  return own > first ? (long double)cell.ticks / (own / first)
                     : (long double)cell.ticks * (first / own);
}

/* One run may spell a region in two ways. Its rates and ratios then have no sum. */
static void add_amounts(const Join *join, Pair *pair, unsigned side, const Places *places,
                        size_t row) {
  const LvTable *table = join->parts[side == 0 ? 0 : pair->run].table;
  const bool is_first = pair->rows[side] == LV_NONE;
  for (unsigned i = 0; i < join->n_figures; i++) {
    const long double amount = read_amount(join, table, row, places->figures[i]);
    const LvCellKind unit = lv_table_quantity(table, row, places->figures[i]).kind;
    const bool adds_up = unit == LV_CELL_COUNT || unit == LV_CELL_BYTES || unit == LV_CELL_DURATION;
    long double *sum = &pair->amounts[side][i];
    *sum = is_first ? amount : adds_up ? *sum + amount : NAN;
    if (i == join->plan->main_figure && !isnan(amount))
      pair->unit = unit;
  }
  if (is_first)
    pair->rows[side] = (uint32_t)row;
}

static Pair make_pair(const Join *join, uint32_t run) {
  Pair pair = {run, {LV_NONE, LV_NONE}, LV_CELL_REAL, {{0}}};
  for (unsigned side = 0; side < 2; side++) {
    const bool tells = join->plan->is_complete || join->parts[side == 0 ? 0 : run].n_rows > 0;
    for (unsigned i = 0; i < join->n_figures; i++)
      pair.amounts[side][i] = tells && join->plan->figures[i].is_tally ? 0 : NAN;
  }
  return pair;
}

/* By a type's number: whether rows of that type can be set against the run. */
static bool *list_recorded_types(const Join *join, size_t run, bool is_scoped) {
  const LvTrace *trace = join->parts[run].trace;
  const uint32_t n_types = lv_counterparts_count(join->counterparts, LV_MATCH_TYPES);
  bool *is_recorded = g_new(bool, n_types);
  memset(is_recorded, join->plan->ignores_types || trace->info.n_states == 0, n_types);
  for (LvId id = 0; id < trace->n_tracks; id++) {
    if (trace->tracks[id].kind == LV_KIND_STATE &&
        (!is_scoped || lv_scope_has_track(join->parts[run].scope, trace, &trace->tracks[id])))
      is_recorded[number_of(join, LV_MATCH_TYPES, run, trace->tracks[id].type)] = true;
  }
  return is_recorded;
}

static void note_left_out(LvTable *result, const LvJoinPart *part, const bool *is_left_out) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (LvId type = 0; type < part->trace->n_types; type++) {
    if (is_left_out[type])
      g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                             lv_type_name(part->trace, type));
  }
  if (names->len > 0)
    lv_table_add_note(result, _("State types that only “%s” records are left out: %s."), part->name,
                      names->str);
}

static void pair_rows(const Join *join, uint32_t run, LvTable *result, GCancellable *cancellable) {
  g_autoptr(LvNumbering) texts = lv_numbering_new();
  g_autoptr(LvNumbering) stems = lv_numbering_new();
  g_autoptr(LvNumbering) rows = lv_numbering_new();
  const guint first_pair = join->pairs->len;
  const Pair empty = make_pair(join, run);
  for (unsigned side = 0; side < 2; side++) {
    const size_t own = side == 0 ? 0 : run;
    const LvJoinPart *part = &join->parts[own];
    const Places places = find_places(join, part->table);
    g_autofree bool *is_shared = list_recorded_types(join, run - own, true);
    g_autofree bool *is_recorded = list_recorded_types(join, run - own, false);
    g_autofree bool *is_left_out = g_new0(bool, part->trace->n_types);
    for (size_t row = part->first_row;
         row < part->first_row + part->n_rows && !g_cancellable_is_cancelled(cancellable); row++) {
      const LvId type = find_type(part->table, row);
      if (type != LV_NONE && !is_shared[number_of(join, LV_MATCH_TYPES, own, type)]) {
        is_left_out[type] = !is_recorded[number_of(join, LV_MATCH_TYPES, own, type)];
        continue;
      }
      uint32_t number = LV_NONE;
      for (unsigned i = 0; i < join->n_keys; i++)
        number = lv_numbering_pair(i + 1 < join->n_keys ? stems : rows, number,
                                   number_key(join, texts, own, row, places.keys[i]));
      if (first_pair + number == join->pairs->len)
        g_array_append_val(join->pairs, empty);
      add_amounts(join, &g_array_index(join->pairs, Pair, first_pair + number), side, &places, row);
    }
    note_left_out(result, part, is_left_out);
  }
}

static long double change_of(const Join *join, const Pair *pair) {
  return pair->amounts[1][join->plan->main_figure] - pair->amounts[0][join->plan->main_figure];
}

static uint64_t key_of_pair(const void *pair, void *join) {
  return lv_sort_key_of_real((double)fabsl(change_of(join, pair)));
}

static int compare_pairs(const void *first, const void *second, void *join) {
  const long double a = fabsl(change_of(join, first));
  const long double b = fabsl(change_of(join, second));
  return isnan(a) || isnan(b) ? LV_COMPARE(isnan(a) != 0, isnan(b) != 0) : LV_COMPARE(b, a);
}

static void put(Line *line, LvTableColumn column, LvCell cell) {
  line->columns[line->n] = column;
  line->cells[line->n++] = cell;
}

static void put_amount(Line *line, LvTableColumn column, long double amount, LvCellKind unit) {
  LvCell cell = {.real = (double)amount};
  if (column.kind == LV_CELL_DURATION) {
    column.kind = LV_CELL_MEAN;
    cell.mean = amount;
  } else if (column.kind == LV_CELL_COUNT || column.kind == LV_CELL_BYTES) {
    cell.count = isnan(amount) ? LV_NO_COUNT : (uint64_t)fminl(amount, LV_NO_COUNT - 1);
  } else if (column.kind == LV_CELL_QUANTITY) {
    cell.quantity = (LvQuantity){(double)amount, unit};
  }
  put(line, column, cell);
}

static void put_keys(Line *line, const Join *join, const Places *places, const LvTable *table,
                     uint32_t row, bool wants_places) {
  for (unsigned i = 0; i < join->n_keys; i++) {
    const LvTableColumn column = table->columns[places->keys[i]];
    if ((column.kind == LV_CELL_CONTAINER || column.kind == LV_CELL_CALL_PATH) == wants_places)
      put(line, column, row != LV_NONE ? lv_table_cell(table, row, places->keys[i]) : (LvCell){0});
  }
}

/* The first run's names stand for both, where it has the row. */
static uint32_t naming_run(const Pair *pair) {
  return pair->rows[0] != LV_NONE ? 0 : pair->run;
}

/* Only the ids of the figures' columns are left to fill. */
static void fill_line(Line *line, const Join *join, const Places *places, const Pair *pair) {
  static const LvTerm sides[] = {{"a", "A"}, {"b", "B"}};
  const LvJoinPlan *plan = join->plan;
  const unsigned side = naming_run(pair) != 0;
  const LvTable *table = join->parts[naming_run(pair)].table;
  line->n = 0;
  put_keys(line, join, places, table, pair->rows[side], false);
  for (unsigned i = 0; i < 2 * join->n_figures; i++) {
    const LvCellKind kind = table->columns[places->figures[i / 2]].kind;
    put_amount(line, (LvTableColumn){NULL, plan->figures[i / 2].titles[i % 2], kind},
               pair->amounts[i % 2][i / 2], pair->unit);
  }
  const long double change = change_of(join, pair);
  const long double before = fabsl(pair->amounts[0][plan->main_figure]);
  const LvCellKind kind = table->columns[places->figures[plan->main_figure]].kind;
  put_amount(line, (LvTableColumn){"change", N_("Change"), kind}, change, pair->unit);
  put(line, (LvTableColumn){"relative", N_("Relative"), LV_CELL_RATIO},
      (LvCell){.ratio = before > 0 ? (double)(change / before) : NAN});
  put_keys(line, join, places, table, pair->rows[side], true);
  put(line, (LvTableColumn){"only_in", N_("Only in"), LV_CELL_TERM},
      (LvCell){.term = pair->rows[1 - side] == LV_NONE ? &sides[side] : NULL});
  if (join->n_parts > 2)
    put(line, (LvTableColumn){"trace", N_("Trace"), LV_CELL_TEXT},
        (LvCell){.text = join->parts[pair->run].name});
}

static LvTable *make_table(const Join *join) {
  const Places places = find_places(join, join->parts[0].table);
  const Pair pair = make_pair(join, 0);
  Line line;
  fill_line(&line, join, &places, &pair);
  for (unsigned column = 0, n = 0; column < line.n; column++) {
    if (line.columns[column].id != NULL)
      continue;
    g_autofree char *id = g_strconcat(join->plan->figures[n / 2].id, n % 2 ? "_b" : "_a", NULL);
    line.columns[column].id = g_intern_string(id);
    n++;
  }
  return lv_table_new(join->parts[0].trace, line.columns, line.n);
}

static LvId find_in_first(const Join *join, LvMatch match, size_t run, LvId id) {
  return id == LV_NONE
             ? LV_NONE
             : lv_counterparts_find(join->counterparts, match, 0, number_of(join, match, run, id));
}

static LvRowOrigin find_origin(const Join *join, const Pair *pair) {
  const uint32_t run = naming_run(pair);
  const LvJoinPart *part = &join->parts[run];
  LvRowOrigin own = lv_table_origin(part->table, pair->rows[run != 0]);
  if (run == 0) {
    /* Corrected times are not those of the timeline. */
    if (part->table->trace != part->trace)
      own.from = own.to = 0;
    return own;
  }
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.container = find_in_first(join, LV_MATCH_CONTAINERS, run, own.container);
  origin.value = find_in_first(join, state_match(join), run, own.value);
  return origin;
}

LvTable *lv_table_join(const LvJoinPlan *plan, const LvJoinPart *parts, size_t n_parts,
                       GCancellable *cancellable) {
  g_autofree const LvTrace **traces = g_new(const LvTrace *, n_parts);
  for (size_t i = 0; i < n_parts; i++)
    traces[i] = parts[i].trace;
  g_autoptr(LvCounterparts) counterparts = lv_counterparts_new(traces, n_parts);
  g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
  Join join = {plan, parts, n_parts, 0, 0, counterparts, pairs};
  while (plan->keys[join.n_keys] != NULL)
    join.n_keys++;
  while (plan->figures[join.n_figures].id != NULL)
    join.n_figures++;

  g_autoptr(LvTable) table = make_table(&join);
  g_autofree Places *places = g_new(Places, n_parts);
  for (uint32_t run = 0; run < n_parts; run++)
    places[run] = find_places(&join, parts[run].table);
  for (uint32_t run = 1; run < n_parts; run++)
    pair_rows(&join, run, table, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  /* The sort is stable, so ties keep the order of the runs' own tables. */
  if (!plan->keeps_order)
    lv_sort_by_key(pairs->data, pairs->len, sizeof(Pair), key_of_pair, compare_pairs, &join);
  for (guint i = 0; i < pairs->len; i++) {
    const Pair *pair = &g_array_index(pairs, Pair, i);
    Line line;
    fill_line(&line, &join, &places[naming_run(pair)], pair);
    lv_table_add_foreign_row(table, parts[naming_run(pair)].trace, line.cells,
                             find_origin(&join, pair));
  }
  return g_steal_pointer(&table);
}
