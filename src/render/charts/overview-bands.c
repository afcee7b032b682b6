#include "render/charts/overview-bands.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "render/charts/plot-pen.h"

#define ODD_HEIGHT 26.0
#define NAMED_HEIGHT 15.0
#define MIN_LABEL_HEIGHT 11.5
#define MAX_ODD_SHARE 0.6
#define MAX_LEAST_SHARE                                                                            \
  0.7 /* of the height left, which the other bands' least heights may take                         \
       */
#define MAX_ROOM_SHARE 0.3

char *lv_bands_dup_count(uint32_t n_rows) {
  g_autofree char *count = lv_format_count(n_rows);
  return g_strdup_printf(ngettext("%s row", "%s rows", n_rows), count);
}

static char *dup_label(const LvAggregation *aggregation, uint32_t node, LvRowRoster *roster) {
  const uint32_t n_rows = aggregation->tree.nodes[node].n_rows;
  const LvRowList *list = lv_row_roster_list(roster, node);
  if (n_rows == 1 || (aggregation->tree.nodes[node].odd_set && list->n_spans == 1))
    return lv_name_dup_printable(list->members);
  return lv_bands_dup_count(n_rows);
}

static int compare_bands(const void *a, const void *b, void *data) {
  const LvRowNode *nodes = data;
  return LV_COMPARE(nodes[((const LvRowBand *)a)->node].first_leaf,
                    nodes[((const LvRowBand *)b)->node].first_leaf);
}

/* The bands are the nodes that are not parted while their parents are. */
LvBands lv_bands_make(const LvAggregation *aggregation, const GArray *aggregates,
                      LvRowRoster *roster) {
  const LvRowTree *tree = &aggregation->tree;
  g_autofree bool *has_block = g_new0(bool, tree->n_nodes); /* there or below */
  for (guint i = 0; i < aggregates->len; i++)
    has_block[g_array_index(aggregates, LvAggregate, i).tile.node] = true;
  g_autofree bool *is_parted = g_new0(bool, tree->n_nodes);
  const LvBands bands = {tree, g_array_new(FALSE, FALSE, sizeof(LvRowBand))};
  for (uint32_t node = tree->n_leaves; node < tree->n_nodes; node++) {
    const uint32_t *children = tree->nodes[node].children;
    is_parted[node] = has_block[children[0]] || has_block[children[1]];
    has_block[node] |= is_parted[node];
    for (int i = 0; is_parted[node] && i < 2; i++)
      if (!is_parted[children[i]])
        g_array_append_vals(bands.bands, &(LvRowBand){children[i], NULL}, 1);
  }
  if (aggregates->len > 0 && bands.bands->len == 0)
    g_array_append_vals(bands.bands, &(LvRowBand){tree->n_nodes - 1, NULL}, 1);
  g_array_sort_with_data(bands.bands, compare_bands, tree->nodes);
  for (guint i = 0; i < bands.bands->len; i++) {
    LvRowBand *band = &g_array_index(bands.bands, LvRowBand, i);
    band->label = dup_label(aggregation, band->node, roster);
  }
  return bands;
}

void lv_bands_clear(LvBands *bands) {
  for (guint i = 0; bands->bands != NULL && i < bands->bands->len; i++)
    g_free(g_array_index(bands->bands, LvRowBand, i).label);
  g_clear_pointer(&bands->bands, g_array_unref);
}

static const LvRowNode *node_at(const LvBands *bands, guint index) {
  return &bands->tree->nodes[g_array_index(bands->bands, LvRowBand, index).node];
}

static double *list_heights(const LvBands *bands, double height) {
  const guint n_bands = bands->bands->len;
  guint n_odd = 0;
  for (guint i = 0; i < n_bands; i++)
    n_odd += node_at(bands, i)->odd_set != 0;
  const double odd = fmin(ODD_HEIGHT, height * MAX_ODD_SHARE / MAX(n_odd, 1));
  const double left = height - n_odd * odd;
  const double least = fmin(NAMED_HEIGHT, left * MAX_LEAST_SHARE / MAX(n_bands - n_odd, 1));
  const double per_row =
      (left - least * (n_bands - n_odd)) / bands->tree->nodes[bands->tree->n_nodes - 1].n_rows;
  double *heights = g_new(double, n_bands);
  for (guint i = 0; i < n_bands; i++)
    heights[i] = (node_at(bands, i)->odd_set ? odd : least) + per_row * node_at(bands, i)->n_rows;
  return heights;
}

double lv_bands_room(const LvBands *bands, const LvChartSheet *sheet, LvRect area, cairo_t *cr) {
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  g_autofree double *heights = list_heights(bands, area.height);
  double widest = 0;
  for (guint i = 0; i < bands->bands->len; i++)
    if (heights[i] >= MIN_LABEL_HEIGHT)
      widest =
          fmax(widest, lv_plot_pen_set(&pen, g_array_index(bands->bands, LvRowBand, i).label, -1));
  return ceil(fmin(widest, area.width * MAX_ROOM_SHARE)) + LV_PLOT_GAP;
}

double *lv_bands_draw(const LvBands *bands, const LvChartSheet *sheet, LvRect plot, double room,
                      cairo_t *cr) {
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  g_autofree double *heights = list_heights(bands, plot.height);
  double *tops = g_new0(double, bands->tree->n_leaves + 1);
  double y = plot.y;
  for (guint i = 0; i < bands->bands->len; y += heights[i++]) {
    const LvRowNode *node = node_at(bands, i);
    tops[node->first_leaf] = y;
    if (heights[i] < MIN_LABEL_HEIGHT)
      continue;
    const double width =
        lv_plot_pen_set(&pen, g_array_index(bands->bands, LvRowBand, i).label, room - LV_PLOT_GAP);
    lv_plot_pen_write(&pen, plot.x - LV_PLOT_GAP - width, y + heights[i] / 2,
                      node->odd_set || node->n_rows == 1 ? sheet->inks->text
                                                         : sheet->inks->dim_text);
  }
  tops[bands->tree->n_leaves] = y;
  return tops;
}
