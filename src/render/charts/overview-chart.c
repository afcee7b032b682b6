#include "render/charts/overview-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/overview/overview.h"
#include "render/charts/overview-bands.h"
#include "render/charts/plot-pen.h"
#include "render/charts/plots.h"

#define LEAST_OPACITY 0.3
#define STATELESS_INK 0.18
#define MIN_PARTED_SIZE 4.0
#define MIN_LABEL_WIDTH 30.0
#define MIN_LABEL_HEIGHT 14.0
#define LABEL_PADDING 8.0
#define MIX_WIDTH 7.0
#define MIN_MIXED_WIDTH 40.0
#define MIN_MIXED_SHARE 0.01
#define OUTLINE_WIDTH 1.5

typedef struct {
  LvChart chart;
  LvAggregation *aggregation;
  GArray *aggregates; /* one for each row of the table */
  LvBands bands;
  GArray *states;           /* by key: those that may be drawn, the longest first */
  GHashTable *key_of_state; /* plus 1 */
} OverviewChart;

typedef struct {
  const OverviewChart *self;
  LvPlotPen pen;
  LvPlotKey *keys;
  LvRect plot;
  double *tops;
} Drawing;

static const LvAggregate *aggregate_at(const OverviewChart *self, size_t index) {
  return &g_array_index(self->aggregates, LvAggregate, index);
}

static double share_of(const LvAggregate *aggregate, size_t index) {
  return (double)aggregate->states[index].ticks / (double)aggregate->ticks;
}

static size_t count_mixed(const LvAggregate *aggregate) {
  size_t count = 1;
  while (count < aggregate->n_states && share_of(aggregate, count) >= MIN_MIXED_SHARE)
    count++;
  return count;
}

static uint32_t key_of(const OverviewChart *self, uint32_t state) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->key_of_state, GUINT_TO_POINTER(state))) - 1;
}

static void list_states(OverviewChart *self) {
  self->states = g_array_new(FALSE, FALSE, sizeof(LvStateTime));
  self->key_of_state = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < self->aggregates->len; i++) {
    const LvAggregate *aggregate = aggregate_at(self, i);
    for (size_t place = 0; place < count_mixed(aggregate); place++) {
      const LvStateTime time = aggregate->states[place];
      if (key_of(self, time.state) == LV_NONE)
        g_hash_table_insert(self->key_of_state, GUINT_TO_POINTER(time.state),
                            GUINT_TO_POINTER(g_array_append_val(self->states, time)->len));
      else
        g_array_index(self->states, LvStateTime, key_of(self, time.state)).ticks += time.ticks;
    }
  }
  LvStateTime *states = (LvStateTime *)self->states->data;
  lv_state_times_sort(states, self->states->len, self->aggregation->slices);
  for (guint key = 0; key < self->states->len; key++)
    g_hash_table_insert(self->key_of_state, GUINT_TO_POINTER(states[key].state),
                        GUINT_TO_POINTER(key + 1));
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  OverviewChart *self = (OverviewChart *)chart;
  self->aggregation = lv_aggregation_obtain(request, true, error);
  if (self->aggregation == NULL)
    return false;
  const double detail = lv_option_number(&lv_overview_detail, request->options, NAN);
  if (isnan(detail)) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.3f", lv_aggregation_default_detail(self->aggregation));
    lv_chart_set_chosen(chart, &lv_overview_detail, text);
  }
  self->aggregates = lv_aggregation_cut(self->aggregation, detail);
  g_autoptr(LvRowRoster) roster = lv_row_roster_new(self->aggregation, false);
  chart->table = lv_overview_tabulate(self->aggregation, self->aggregates, roster);
  self->bands = lv_bands_make(self->aggregation, self->aggregates, roster);
  list_states(self);
  return true;
}

static void clear(LvChart *chart) {
  OverviewChart *self = (OverviewChart *)chart;
  lv_bands_clear(&self->bands);
  g_clear_pointer(&self->states, g_array_unref);
  g_clear_pointer(&self->key_of_state, g_hash_table_unref);
  g_clear_pointer(&self->aggregates, g_array_unref);
  g_clear_pointer(&self->aggregation, lv_aggregation_unref);
}

static LvRect box_of(const Drawing *drawing, LvTile tile) {
  const LvAggregation *aggregation = drawing->self->aggregation;
  const LvRowNode *node = &aggregation->tree.nodes[tile.node];
  const double step = drawing->plot.width / aggregation->slices->n_slices;
  const double top = drawing->tops[node->first_leaf];
  return lv_plot_snap((LvRect){drawing->plot.x + tile.first * step, top,
                               (tile.end - tile.first) * step,
                               drawing->tops[node->first_leaf + node->n_leaves] - top},
                      drawing->pen.sheet);
}

/* A stack at the left of a block tells how all of its time divides. */
static void draw_mix(const Drawing *drawing, const LvAggregate *aggregate, LvRect strip) {
  LvRect part = {strip.x, strip.y + strip.height, strip.width, 0};
  for (size_t i = 0; i < count_mixed(aggregate); i++) {
    part.height = strip.height * share_of(aggregate, i);
    part.y -= part.height;
    lv_plot_pen_fill(&drawing->pen, part,
                     drawing->keys[key_of(drawing->self, aggregate->states[i].state)].color);
  }
}

/* The name and share where both fit, or else just the share. */
static void draw_label(const Drawing *drawing, const char *name, double share, LvRect box,
                       LvColor fill) {
  if (box.width < MIN_LABEL_WIDTH || box.height < MIN_LABEL_HEIGHT)
    return;
  g_autofree char *figure = lv_format_ratio(share);
  g_autofree char *both = g_strconcat(name, "  ", figure, NULL);
  double width = lv_plot_pen_set(&drawing->pen, both, -1);
  if (width > box.width - LABEL_PADDING)
    width = lv_plot_pen_set(&drawing->pen, figure, -1);
  if (width <= box.width - LABEL_PADDING)
    lv_plot_pen_write(&drawing->pen, box.x + (box.width - width) / 2, box.y + box.height / 2,
                      lv_color_ink_on(fill));
}

static void draw_block(const Drawing *drawing, uint32_t index) {
  const LvChartSheet *sheet = drawing->pen.sheet;
  const LvAggregate *aggregate = aggregate_at(drawing->self, index);
  LvRect box = box_of(drawing, aggregate->tile);
  lv_spots_add(sheet->spots, (LvSpot){0, index, LV_NONE, box});
  box.width -= box.width >= MIN_PARTED_SIZE;
  box.height -= box.height >= MIN_PARTED_SIZE;
  const LvPlotKey *key = &drawing->keys[key_of(drawing->self, aggregate->states[0].state)];
  const double share = share_of(aggregate, 0);
  const LvColor fill = lv_color_mix(sheet->inks->background, key->color,
                                    LEAST_OPACITY + (1 - LEAST_OPACITY) * share);
  lv_plot_pen_fill(&drawing->pen, box, fill);
  if (box.width >= MIN_MIXED_WIDTH && box.height >= MIN_LABEL_HEIGHT) {
    draw_mix(drawing, aggregate, (LvRect){box.x, box.y, MIX_WIDTH, box.height});
    box.x += MIX_WIDTH;
    box.width -= MIX_WIDTH;
  }
  draw_label(drawing, key->name, share, box, fill);
}

/* Frames the rows that stand out. */
static void draw_outlines(const Drawing *drawing) {
  const LvBands *bands = &drawing->self->bands;
  const uint16_t n_slices = (uint16_t)drawing->self->aggregation->slices->n_slices;
  cairo_t *cr = drawing->pen.cr;
  for (guint i = 0; i < bands->bands->len; i++) {
    const uint32_t node = g_array_index(bands->bands, LvRowBand, i).node;
    const LvRect box = box_of(drawing, (LvTile){node, 0, n_slices});
    if (bands->tree->nodes[node].odd_set && box.height >= MIN_LABEL_HEIGHT)
      cairo_rectangle(cr, box.x + OUTLINE_WIDTH / 2, box.y + OUTLINE_WIDTH / 2,
                      box.width - 1 - OUTLINE_WIDTH, box.height - 1 - OUTLINE_WIDTH);
  }
  lv_color_set_source(cr, drawing->pen.sheet->inks->text, 1);
  cairo_set_line_width(cr, OUTLINE_WIDTH);
  cairo_stroke(cr);
}

static LvPlotKey *list_keys(const OverviewChart *self, const LvChartSheet *sheet,
                            GPtrArray *names) {
  const LvSlices *slices = self->aggregation->slices;
  LvPlotKey *keys = g_new(LvPlotKey, self->states->len);
  for (guint key = 0; key < self->states->len; key++) {
    const uint32_t state = g_array_index(self->states, LvStateTime, key).state;
    g_ptr_array_add(names, lv_slices_dup_state_name(slices, state));
    keys[key] = (LvPlotKey){
        names->pdata[key],
        state != 0 ? sheet->palette->value_colors[lv_slices_value(slices, state)]
                   : lv_color_mix(sheet->inks->background, sheet->inks->text, STATELESS_INK)};
  }
  lv_plot_keys_suit_sheet(keys, self->states->len, sheet);
  return keys;
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const OverviewChart *self = (const OverviewChart *)chart;
  const LvSlices *slices = self->aggregation->slices;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autofree LvPlotKey *keys = list_keys(self, sheet, names);
  LvRect plot = lv_plot_area(sheet);
  const double room = lv_bands_room(&self->bands, sheet, plot, cr);
  plot.x += room;
  plot.width -= room;
  lv_plot_legend(keys, self->states->len, sheet, &plot, cr);
  const LvPlotSteps time = {.n = slices->n_slices,
                            .trace = slices->trace,
                            .from = slices->edges[0],
                            .to = slices->edges[slices->n_slices]};
  lv_plot_steps(NULL, &time, sheet, &plot, cr);
  if (plot.width < 1 || plot.height < 1)
    return;

  g_autofree double *tops = lv_bands_draw(&self->bands, sheet, plot, room, cr);
  Drawing drawing = {self, lv_plot_pen_new(sheet, cr), keys, plot, tops};
  for (uint32_t i = 0; i < self->aggregates->len; i++)
    draw_block(&drawing, i);
  draw_outlines(&drawing);
  lv_plot_pen_clear(&drawing.pen);
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const OverviewChart *self = (const OverviewChart *)chart;
  const LvSlices *slices = self->aggregation->slices;
  const LvAggregate *aggregate = aggregate_at(self, first.item);
  const LvTile tile = aggregate->tile;
  const LvTile other = aggregate_at(self, last.item)->tile;
  const uint32_t from = MIN(tile.first, other.first);
  const uint32_t to = MAX(tile.end, other.end);
  g_autofree char *span = lv_slices_dup_span(slices, from, to);
  hit->origin = first.item == last.item ? lv_table_origin(chart->table, first.item) : LV_NO_ORIGIN;
  hit->origin.from = slices->edges[from];
  hit->origin.to = slices->edges[to];
  if (first.item != last.item) {
    hit->text = g_steal_pointer(&span);
    return;
  }

  g_autofree char *members = lv_chart_dup_cell(chart->table, first.item, "members");
  g_autofree char *count = lv_bands_dup_count(self->aggregation->tree.nodes[tile.node].n_rows);
  GString *text = g_string_new(members);
  g_string_append_printf(text, "\n%s · %s", count, span);
  for (size_t i = 0; i < count_mixed(aggregate); i++) {
    g_autofree char *name = lv_slices_dup_state_name(slices, aggregate->states[i].state);
    g_autofree char *share = lv_format_ratio(share_of(aggregate, i));
    lv_chart_add_line(text, name, share);
  }
  hit->text = g_string_free(text, FALSE);
}

const LvChartKind lv_overview_chart = {
    .name = "overview",
    .title = N_("Overview"),
    .options = (const LvOption *const[]){&lv_overview_detail, NULL},
    .size = sizeof(OverviewChart),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
