#include "render/charts/treemap-chart.h"

#include <glib/gi18n-lib.h>

#include "analysis/container-groups.h"
#include "analysis/names.h"
#include "analysis/weights.h"
#include "render/charts/treemap-painter.h"
#include "render/charts/way-out.h"

#define PIXELS_PER_TILE 140
/* Of the largest container over the mean. */
#define LEAST_TOLD_EXCESS 1.01
#define LEAST_MARKED_EXCESS 1.1
#define NAME_COLUMN 1

typedef struct {
  LvChart chart;
  LvTreemap treemap;
  LvTreemapNodes tree;
  bool *shared_names;
  char *key_names[LV_TREEMAP_MOST_KEYS];
  char *remark;
} Chart;

static char *dup_key_name(const LvTable *table, uint32_t row) {
  if (row == LV_NONE)
    return g_strdup(_("Others"));
  if (lv_table_cell(table, row, NAME_COLUMN).id == LV_EMPTY_STRING)
    return g_strdup(_("Between calls"));
  return lv_table_dup_display(table, row, NAME_COLUMN);
}

static char *dup_largest(const Chart *self) {
  if (self->treemap.largest_to_mean < LEAST_TOLD_EXCESS)
    return NULL;
  g_autofree char *name =
      lv_container_dup_label(self->chart.table->trace, self->shared_names, self->treemap.largest);
  g_autofree char *factor = lv_format_real(self->treemap.largest_to_mean);
  return g_strdup_printf(_("Largest: %s, at %s times the mean"), name, factor);
}

static bool has_variables(const LvTrace *trace) {
  for (LvId id = 0; id < trace->n_types; id++)
    if (trace->types[id].kind == LV_KIND_COUNTER)
      return true;
  return false;
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Chart *self = (Chart *)chart;
  const uint32_t most_tiles = (uint32_t)MIN(width * height / PIXELS_PER_TILE, UINT32_MAX);
  chart->table = lv_treemap_compute(&self->treemap, request, most_tiles, error);
  bool is_left = self->treemap.lacks_root;
  if (chart->table != NULL && chart->table->n_rows == 0 && self->treemap.first != LV_ROOT) {
    /* An empty chart would offer no way out. */
    g_auto(GStrv) options = lv_option_values_replace(request->options, lv_treemap_root.name, NULL);
    LvRequest whole = *request;
    whole.options = (LvOptionValues)options;
    lv_treemap_clear(&self->treemap);
    lv_table_free(chart->table);
    chart->table = lv_treemap_compute(&self->treemap, &whole, most_tiles, error);
    is_left = true;
  }
  if (chart->table == NULL)
    return false;
  lv_treemap_nodes_init(&self->tree, &self->treemap, chart->table, most_tiles);
  lv_chart_set_idle(chart, &lv_weights_variable, !has_variables(request->trace));
  lv_chart_set_idle(chart, &lv_weights_state, self->treemap.is_of_variables);
  self->shared_names = lv_container_names_find_shared(request->trace);
  for (uint32_t key = 0; key < self->tree.n_keys; key++)
    self->key_names[key] = dup_key_name(chart->table, self->tree.row_of_key[key]);
  self->remark = is_left
                     ? g_strdup(_("The chosen part has nothing in this range, so all is shown."))
                     : dup_largest(self);
  return true;
}

static void clear(LvChart *chart) {
  Chart *self = (Chart *)chart;
  for (uint32_t key = 0; key < self->tree.n_keys; key++)
    g_free(self->key_names[key]);
  lv_treemap_nodes_clear(&self->tree);
  lv_treemap_clear(&self->treemap);
  g_free(self->shared_names);
  g_free(self->remark);
}

static LvColor color_of_key(const Chart *self, uint32_t key, const LvChartSheet *sheet) {
  const uint32_t row = self->tree.row_of_key[key];
  if (row == LV_NONE)
    return sheet->inks->dim_text;
  const LvId value = lv_table_origin(self->chart.table, row).value;
  if (value != LV_NONE)
    return sheet->palette->value_colors[value];
  return lv_plot_color(self->treemap.is_of_variables ? key : 0, sheet);
}

static char *dup_path(const LvTrace *trace, LvId first, LvId last) {
  const LvContainerGroup group = {.first_branch = first, .last_branch = last};
  return first != LV_ROOT ? lv_container_group_dup_path(trace, &group) : g_strdup("");
}

static char *dup_printable_path(const LvTrace *trace, LvId first, LvId last) {
  g_autofree char *path = dup_path(trace, first, last);
  return lv_name_dup_printable(path);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Chart *self = (const Chart *)chart;
  const LvTrace *trace = chart->table->trace;
  LvPlotKey keys[LV_TREEMAP_MOST_KEYS];
  for (uint32_t key = 0; key < self->tree.n_keys; key++)
    keys[key] = (LvPlotKey){self->key_names[key], color_of_key(self, key, sheet)};
  lv_plot_keys_suit_sheet(keys, self->tree.n_keys, sheet);
  LvRect area = lv_plot_area(sheet);
  g_autofree char *place = self->treemap.first != LV_ROOT
                               ? dup_printable_path(trace, self->treemap.first, self->treemap.last)
                               : NULL;
  lv_way_out_draw(place, self->remark, sheet, &area, cr);
  lv_plot_legend(keys, self->tree.n_keys, sheet, &area, cr);
  const LvTreemapPicture picture = {
      &self->tree, trace, self->shared_names, keys,
      self->treemap.largest_to_mean >= LEAST_MARKED_EXCESS ? self->treemap.largest : LV_NONE};
  lv_treemap_paint(&picture, sheet, area, cr);
}

static char *dup_root_option(const LvTrace *trace, LvId first, LvId last) {
  g_autofree char *path = dup_path(trace, first, last);
  return g_strconcat(lv_treemap_root.name, "=", path, NULL);
}

/* Past the ancestors that hold nothing else. NULL at the top. */
static char *dup_way_out(const Chart *self) {
  const LvTrace *trace = self->chart.table->trace;
  LvId inner = self->treemap.first;
  if (inner == LV_ROOT)
    return NULL;
  LvId outer = trace->containers[inner].parent;
  while (outer != LV_ROOT &&
         trace->containers[outer].n_descendants == trace->containers[inner].n_descendants + 1) {
    inner = outer;
    outer = trace->containers[outer].parent;
  }
  return dup_root_option(trace, outer, outer);
}

/* Into the outermost container around `target` that is less than all that is shown, and has parts.
 * Where there is none, out. */
static char *dup_way(const Chart *self, LvId target) {
  const LvTrace *trace = self->chart.table->trace;
  const double *totals = self->treemap.totals;
  LvId inner = LV_NONE;
  for (LvId id = target; totals[id] < totals[self->treemap.root]; id = trace->containers[id].parent)
    inner = id;
  if (inner == LV_NONE || trace->containers[inner].n_descendants == 0)
    return dup_way_out(self);
  return dup_root_option(trace, inner, inner);
}

static void append_figure(GString *text, const char *name, const Chart *self, double amount) {
  g_autofree char *value = lv_format_real(amount);
  g_autofree char *share = lv_format_ratio(amount / self->treemap.totals[self->treemap.root]);
  g_autofree char *figures = g_strdup_printf("%s (%s)", value, share);
  lv_chart_add_line(text, name, figures);
}

static void explain_leaf(const Chart *self, const LvTreemapNode *node, uint32_t key,
                         LvChartHit *hit) {
  uint32_t row = node->first_row;
  while (row < node->first_row + node->n_rows && self->tree.keys[row] != key)
    row++;
  if (row < node->first_row + node->n_rows && self->tree.row_of_key[key] != LV_NONE)
    lv_chart_explain_row(&self->chart, row, hit);
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Chart *self = (const Chart *)chart;
  if (first.plot == LV_WAY_OUT_PLOT) {
    hit->text = lv_way_out_dup_text();
    hit->option = dup_way_out(self);
    return;
  }
  const LvTreemapNode *node = lv_treemap_node(&self->tree, first.item);
  const bool is_run = node->container != node->last;
  hit->option = is_run ? dup_root_option(chart->table->trace, node->container, node->last)
                       : dup_way(self, node->container);
  if (first.plot == LV_TREEMAP_LEAF)
    explain_leaf(self, node, first.part, hit);
  if (hit->text != NULL)
    return;

  hit->origin.container = !is_run && node->container != LV_ROOT ? node->container : LV_NONE;
  const bool is_rest = first.plot == LV_TREEMAP_REST;
  const uint32_t end = is_rest ? node->first_child + node->n_children : first.item + 1;
  double sums[LV_TREEMAP_MOST_KEYS] = {0};
  lv_treemap_nodes_sum(&self->tree, end - (is_rest ? first.part : 1), end, sums);
  g_autofree char *heading =
      is_rest ? lv_treemap_dup_rest_label(first.part)
              : dup_printable_path(chart->table->trace, node->container, node->last);
  GString *text = g_string_new(heading);
  for (uint32_t key = 0; key < self->tree.n_keys; key++)
    if (sums[key] > 0)
      append_figure(text, self->key_names[key], self, sums[key]);
  hit->text = g_string_free(text, FALSE);
}

const LvChartKind lv_treemap_chart = {
    .name = "treemap",
    .title = N_("Treemap"),
    .options = (const LvOption *const[]){&lv_weights_state, &lv_weights_variable, &lv_treemap_level,
                                         &lv_treemap_root, NULL},
    .size = sizeof(Chart),
    .depends_on_size = true,
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
