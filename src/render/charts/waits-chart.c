#include "render/charts/waits-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/container-groups.h"
#include "analysis/waiting/wait-sums.h"
#include "analysis/waiting/waits.h"
#include "render/charts/plots.h"
#include "render/overlays.h"
#include "render/text.h"
#include "render/wait-colors.h"

#define CAVEAT_LINE 16.0

/* A segment, and the table's row that it shows. */
typedef struct {
  LvPlotSegment segment;
  size_t row;
} Piece;

/* A bar or column. Containers that never waited have one too: they are the likely causes. */
typedef struct {
  LvId id; /* a kind, a container or a call path */
  double seconds;
  size_t longest_row; /* of its rows, the one with the longest wait; SIZE_MAX if it has none */
} Item;

typedef struct {
  LvChart chart;
  LvWaitGrouping grouping;
  GArray *items;
  GArray *pieces;
  bool *shared_names;
  bool has_caveat; /* the table's first note says what is missing */
} Waits;

static Item *item_at(const Waits *self, uint32_t index) {
  return &g_array_index(self->items, Item, index);
}

static LvId id_of_row(const Waits *self, size_t row) {
  const LvTable *table = self->chart.table;
  if (self->grouping == LV_WAITS_BY_KIND)
    return lv_waits_kind_of_row(table, row);
  const unsigned column = lv_table_column(table, lv_waits_by.choices[self->grouping].id);
  return lv_table_cell(table, row, column).id;
}

/* What is unknown belongs to no container or call path. */
static bool is_drawn(const Waits *self, size_t row) {
  return self->grouping == LV_WAITS_BY_KIND ||
         !isnan(lv_chart_amount(self->chart.table, row, "time"));
}

static uint32_t find_item(Waits *self, uint32_t *index_of_id, LvId id) {
  if (index_of_id[id] == LV_NONE) {
    index_of_id[id] = self->items->len;
    g_array_append_vals(self->items, &(Item){id, 0, SIZE_MAX}, 1);
  }
  return index_of_id[id];
}

static int compare_items(const void *a, const void *b) {
  return LV_COMPARE(((const Item *)b)->seconds, ((const Item *)a)->seconds);
}

static void list_items(Waits *self, const LvGraph *graph, const LvScope *scope,
                       uint32_t *index_of_id) {
  const LvTable *table = self->chart.table;
  const LvTrace *trace = table->trace;
  for (uint32_t i = 0; i < trace->n_containers && self->grouping == LV_WAITS_BY_CONTAINER; i++) {
    const LvId id = trace->preorder[i];
    if (lv_scope_has_container(scope, id) && graph->first_stop[id] < graph->first_stop[id + 1])
      find_item(self, index_of_id, id);
  }
  for (size_t row = 0; row < table->n_rows; row++) {
    if (!is_drawn(self, row))
      continue;
    Item *item = item_at(self, find_item(self, index_of_id, id_of_row(self, row)));
    item->seconds += lv_chart_amount(table, row, "time");
    if (item->longest_row == SIZE_MAX || lv_chart_amount(table, row, "longest") >
                                             lv_chart_amount(table, item->longest_row, "longest"))
      item->longest_row = row;
  }
  if (self->grouping != LV_WAITS_BY_PATH)
    return;
  g_array_sort(self->items, compare_items);
  for (uint32_t i = 0; i < self->items->len; i++)
    index_of_id[item_at(self, i)->id] = i;
}

static void arrange(Waits *self, const LvGraph *graph, const LvScope *scope) {
  const LvTable *table = self->chart.table;
  const size_t n_ids = MAX(MAX(table->trace->n_containers, table->trace->n_paths), LV_N_WAIT_KINDS);
  g_autofree uint32_t *index_of_id = g_new(uint32_t, n_ids);
  for (size_t i = 0; i < n_ids; i++)
    index_of_id[i] = LV_NONE;
  self->items = g_array_new(FALSE, FALSE, sizeof(Item));
  list_items(self, graph, scope, index_of_id);

  self->pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
  for (size_t row = 0; row < table->n_rows; row++) {
    if (!is_drawn(self, row))
      continue;
    const Piece piece = {{index_of_id[id_of_row(self, row)], lv_waits_kind_of_row(table, row),
                          lv_chart_amount(table, row, "time")},
                         row};
    g_array_append_val(self->pieces, piece);
  }
  g_array_sort(self->pieces, lv_plot_segment_compare);
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Waits *self = (Waits *)chart;
  const LvWaitStates *waits = lv_wait_states_get(request->trace, request->cancellable, error);
  chart->table = waits ? lv_waits_measure(request, false, error) : NULL;
  if (chart->table == NULL)
    return false;
  self->grouping = lv_option_choice(&lv_waits_by, request->options);
  self->shared_names = lv_container_names_find_shared(request->trace);
  for (unsigned kind = 0; kind < LV_WAIT_INIT; kind++)
    self->has_caveat |= waits->is_unknown[kind] || waits->is_partial[kind];
  arrange(self, waits->graph, request->scope);
  lv_chart_set_idle(chart, &lv_waits_init_finalize,
                    waits->counts[LV_WAIT_INIT] + waits->counts[LV_WAIT_FINALIZE] == 0);
  return true;
}

static void clear(LvChart *chart) {
  Waits *self = (Waits *)chart;
  g_clear_pointer(&self->items, g_array_unref);
  g_clear_pointer(&self->pieces, g_array_unref);
  g_free(self->shared_names);
}

static char *dup_item_label(uint32_t index, const void *data) {
  const Waits *self = data;
  const LvTable *table = self->chart.table;
  const Item *item = item_at(self, index);
  if (self->grouping == LV_WAITS_BY_CONTAINER)
    return lv_container_dup_label(table->trace, self->shared_names, item->id);
  return lv_chart_dup_cell(table, item->longest_row, lv_waits_by.choices[self->grouping].id);
}

/* The window lists the notes itself, but a figure stands alone. */
static void draw_caveat(const Waits *self, const LvChartSheet *sheet, LvRect *area, cairo_t *cr) {
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  lv_text_set(text, self->chart.table->notes->pdata[0], area->width);
  area->height -= CAVEAT_LINE;
  lv_color_set_source(cr, sheet->inks->dim_text, 1);
  lv_text_draw(text, cr, area->x, area->y + area->height + CAVEAT_LINE / 2);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Waits *self = (const Waits *)chart;
  LvRect area = lv_plot_area(sheet);
  if (self->has_caveat && (sheet->is_paper || self->pieces->len == 0))
    draw_caveat(self, sheet, &area, cr);
  if (self->pieces->len == 0)
    return;

  LvPlotKey keys[LV_N_WAIT_KINDS];
  uint32_t key_of_kind[LV_N_WAIT_KINDS];
  uint32_t n_keys = 0;
  for (LvWaitKind kind = 0; kind < LV_N_WAIT_KINDS; kind++)
    key_of_kind[kind] = LV_NONE;
  g_autofree LvPlotSegment *segments = g_new(LvPlotSegment, self->pieces->len);
  for (guint i = 0; i < self->pieces->len; i++) {
    segments[i] = g_array_index(self->pieces, Piece, i).segment;
    const LvWaitKind kind = segments[i].key;
    if (key_of_kind[kind] == LV_NONE) {
      const char *name = self->grouping == LV_WAITS_BY_KIND ? NULL : _(lv_wait_terms[kind].label);
      keys[n_keys] = (LvPlotKey){name, lv_wait_color(kind, sheet->theme)};
      key_of_kind[kind] = n_keys++;
    }
    segments[i].key = key_of_kind[kind];
  }
  const LvStacks stacks = {.items = {.n = self->items->len, .label = dup_item_label, .data = self},
                           .segments = segments,
                           .n_segments = self->pieces->len,
                           .keys = keys,
                           .n_keys = n_keys,
                           .unit = LV_CELL_DURATION,
                           .unit_title = _("Time spent waiting")};
  if (self->grouping == LV_WAITS_BY_CONTAINER && !lv_plot_bars_all_fit(&stacks, sheet, area))
    lv_plot_columns(&stacks, sheet, area, 0, cr);
  else
    lv_plot_bars(&stacks, sheet, area, 0, cr);
}

static void explain_row(const Waits *self, size_t row, GString *text) {
  const LvTable *table = self->chart.table;
  const LvWaitKind kind = lv_waits_kind_of_row(table, row);
  if (self->grouping != LV_WAITS_BY_KIND)
    g_string_append_printf(text, " · %s", _(lv_wait_terms[kind].label));
  g_string_append_printf(text, "\n%s", lv_wait_kind_explain(kind));
  for (unsigned column = 0; column < table->n_columns; column++) {
    if (!lv_cell_kind_is_number(table->columns[column].kind) ||
        lv_table_quantity(table, row, column).amount == 0)
      continue;
    g_autofree char *cell = lv_table_dup_display(table, row, column);
    if (*cell != '\0')
      lv_chart_add_line(text, _(table->columns[column].title), cell);
  }
}

static void explain_item(const Waits *self, uint32_t index, GString *text) {
  g_autofree char *total = lv_format_seconds(item_at(self, index)->seconds);
  lv_chart_add_line(text, _("Time spent waiting"), total);
  for (guint i = 0; i < self->pieces->len; i++) {
    const LvPlotSegment *segment = &g_array_index(self->pieces, Piece, i).segment;
    if (segment->item != index)
      continue;
    g_autofree char *time = lv_format_seconds(segment->amount);
    lv_chart_add_line(text, _(lv_wait_terms[segment->key].label), time);
  }
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Waits *self = (const Waits *)chart;
  const Item *item = item_at(self, last.item);
  const size_t row =
      last.part != LV_NONE ? g_array_index(self->pieces, Piece, last.part).row : item->longest_row;
  g_autofree char *label = dup_item_label(last.item, self);
  GString *text = g_string_new(label);
  if (last.part != LV_NONE || self->grouping == LV_WAITS_BY_KIND)
    explain_row(self, row, text);
  else
    explain_item(self, last.item, text);
  hit->text = g_string_free(text, FALSE);
  if (row != SIZE_MAX)
    hit->origin = lv_table_origin(chart->table, row);
  else
    hit->origin.container = item->id;
}

LvPick lv_waits_chart_pick(const LvChart *chart, LvRowOrigin origin) {
  const LvWaitStates *waits = lv_wait_states_get(chart->table->trace, NULL, NULL);
  const uint32_t stop = waits ? lv_wait_of_origin(waits, origin) : LV_NONE;
  return stop != LV_NONE ? lv_pick_stop(waits->graph, stop) : (LvPick){0};
}

const LvChartKind lv_waits_chart = {
    .name = "waits",
    .title = N_("Waits"),
    .options = (const LvOption *const[]){&lv_waits_by, &lv_waits_init_finalize, NULL},
    .size = sizeof(Waits),
    .corrects_clocks = true,
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
