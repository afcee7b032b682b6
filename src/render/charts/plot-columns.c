#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/charts/plot-stacks.h"
#include "render/charts/plot-steps.h"
#include "render/raster.h"

#define MAX_SHAPES 1500
#define MIN_SHAPE_WIDTH 3.0
#define MIN_PARTED_WIDTH 6.0
#define NAMED_GAP_SHARE 0.22
#define HEADROOM 5.0 /* for the upper half of the highest label */

typedef struct {
  const LvStacks *stacks;
  LvPlotPen pen;
  LvPlotPile pile;
  LvRect plot;
} Columns;

/* Red, green, blue and cover, each weighted by area. */
typedef struct {
  double parts[4];
} Paint;

static double y_of(const Columns *columns, double amount) {
  return lv_plot_scale_y(&columns->pile.scale, columns->plot, amount);
}

/* Stretches of time touch, bins are a hair apart, and named things stand clear of each other. */
static double gap_between(const Columns *columns) {
  const LvPlotSteps *items = &columns->stacks->items;
  const double step = columns->plot.width / items->n;
  if (items->trace || step < MIN_PARTED_WIDTH)
    return 0;
  return items->labels_edges ? 1 : round(step * NAMED_GAP_SHARE);
}

/* What has no data fills its column's height. */
static LvRect box_of(const Columns *columns, uint32_t segment) {
  const LvPlotSpan *span = &columns->pile.spans[segment];
  const LvRect *plot = &columns->plot;
  const double step = plot->width / columns->stacks->items.n;
  const double gap = gap_between(columns);
  const double width = (step - gap) / columns->pile.n_slots;
  const double x =
      plot->x + columns->stacks->segments[segment].item * step + gap / 2 + span->slot * width;
  if (isnan(span->high))
    return (LvRect){x, plot->y, width, plot->height};
  const double top = y_of(columns, span->high);
  return (LvRect){x, top, width, y_of(columns, span->low) - top};
}

static void draw_absence(const Columns *columns, LvRect box) {
  const LvPlotPen *pen = &columns->pen;
  lv_plot_pen_fill(pen, box, pen->sheet->inks->lane);
  if (box.width >= LV_PLOT_LINE)
    lv_plot_pen_side_title(pen, _("no data"), box);
}

static int compare_keys(const void *a, const void *b, void *data) {
  const LvPlotSegment *segments = data;
  const uint32_t first = segments[*(const uint32_t *)a].key;
  const uint32_t second = segments[*(const uint32_t *)b].key;
  return (first > second) - (first < second);
}

/* One path for each key, or viewers would show seams between neighbours. */
static void draw_shapes(const Columns *columns) {
  const LvPlotSegment *segments = columns->stacks->segments;
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (uint32_t i = 0; i < columns->pile.n_spans; i++) {
    if (isnan(columns->pile.spans[i].high))
      draw_absence(columns, box_of(columns, i));
    else
      g_array_append_val(order, i);
  }
  g_array_sort_with_data(order, compare_keys, (void *)segments);
  const uint32_t *indices = (const uint32_t *)order->data;
  for (guint i = 0; i < order->len; i++) {
    const uint32_t key = segments[indices[i]].key;
    lv_plot_pen_trace(&columns->pen, box_of(columns, indices[i]));
    if (i + 1 == order->len || segments[indices[i + 1]].key != key) {
      lv_color_set_source(columns->pen.cr, columns->pile.keys[key].color, 1);
      cairo_fill(columns->pen.cr);
    }
  }
}

/* `changes` holds how each line's paint differs from that of the line above. */
static void add_edge(Paint *changes, double y, LvColor color, double weight) {
  const double parts[] = {color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff, 1};
  const int line = (int)y;
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    changes[line].parts[i] += parts[i] * weight * (line + 1 - y);
    changes[line + 1].parts[i] += parts[i] * weight * (y - line);
  }
}

static void paint_pixels(const LvRaster *raster, int x, Paint *changes, const LvColor *backdrop) {
  Paint paint = {0};
  for (int y = 0; y < raster->bottom; y++) {
    for (size_t i = 0; i < G_N_ELEMENTS(paint.parts); i++)
      paint.parts[i] += changes[y].parts[i];
    const double cover = paint.parts[3];
    const double clear = cover < 1 ? 1 - cover : 0;
    const double thinning = cover > 1 ? 1 / cover : 1;
    LvColor pixel = 0xff;
    for (int i = 0; i < 3; i++)
      pixel = pixel << 8 | (LvColor)(paint.parts[i] * thinning +
                                     clear * (backdrop[y] >> (16 - 8 * i) & 0xff) + 0.5);
    raster->pixels[y * raster->stride + x] = pixel;
  }
  memset(changes, 0, (raster->bottom + 2) * sizeof *changes);
}

static LvColor *list_backdrop(const Columns *columns, int n_lines) {
  const LvChartSheet *sheet = columns->pen.sheet;
  const LvPlotScale *scale = &columns->pile.scale;
  LvColor *backdrop = g_new(LvColor, n_lines);
  for (int y = 0; y < n_lines; y++)
    backdrop[y] = sheet->inks->background;
  for (unsigned i = 0; i < scale->n_marks; i++) {
    const int y = (int)((1 - lv_plot_scale_share(scale, scale->marks[i].amount)) * n_lines);
    if (y < n_lines)
      backdrop[y] = lv_plot_guide_color(sheet);
  }
  return backdrop;
}

/* Each pixel mixes the colours in it by their areas. */
static void draw_image(const Columns *columns) {
  const LvChartSheet *sheet = columns->pen.sheet;
  const LvPlotPile *pile = &columns->pile;
  const LvPlotSegment *segments = columns->stacks->segments;
  cairo_surface_t *image = lv_plot_image_new(columns->plot, sheet);
  const LvRaster raster = lv_raster_of(image);
  g_autofree Paint *changes = g_new0(Paint, raster.bottom + 2);
  g_autofree LvColor *backdrop = list_backdrop(columns, raster.bottom);
  const double step = (double)raster.width / columns->stacks->items.n;
  const double width = step / pile->n_slots;
  uint32_t first = 0;
  for (int x = 0; x < raster.width; x++) {
    while (first < pile->n_spans && (segments[first].item + 1) * step <= x)
      first++;
    for (uint32_t i = first; i < pile->n_spans && segments[i].item * step < x + 1; i++) {
      const LvPlotSpan *span = &pile->spans[i];
      const double left = segments[i].item * step + span->slot * width;
      const double weight = width >= MIN_SHAPE_WIDTH
                                ? left < x + 0.500001 && x + 0.500001 <= left + width
                                : MIN(left + width, x + 1) - MAX(left, x);
      if (weight <= 0)
        continue;
      const bool has_data = !isnan(span->high);
      const LvColor color = has_data ? pile->keys[segments[i].key].color : sheet->inks->lane;
      const double high = has_data ? lv_plot_scale_share(&pile->scale, span->high) : 1;
      const double low = has_data ? lv_plot_scale_share(&pile->scale, span->low) : 0;
      add_edge(changes, (1 - high) * raster.bottom, color, weight);
      add_edge(changes, (1 - low) * raster.bottom, color, -weight);
    }
    paint_pixels(&raster, x, changes, backdrop);
  }
  lv_plot_pen_show_image(&columns->pen, image, columns->plot);
}

/* One slow call among millions is what a histogram is looked at for. */
static void draw_slivers(const Columns *columns) {
  const LvPlotPile *pile = &columns->pile;
  const LvPlotSegment *segments = columns->stacks->segments;
  const double base = y_of(columns, 0);
  for (uint32_t i = 0; !columns->stacks->items.trace && i < pile->n_spans; i++) {
    const LvPlotSpan *span = &pile->spans[i];
    const bool is_top = i + 1 == pile->n_spans || segments[i + 1].item != segments[i].item ||
                        span[1].slot != span->slot;
    if (is_top && span->high > 0 && base - y_of(columns, span->high) < 1) {
      const LvRect box = box_of(columns, i);
      lv_plot_pen_fill(&columns->pen, (LvRect){box.x, base - 1, box.width, 1},
                       pile->keys[segments[i].key].color);
    }
  }
}

static void add_spots(const Columns *columns, unsigned plot) {
  LvSpots *spots = columns->pen.sheet->spots;
  const LvStacks *stacks = columns->stacks;
  const double step = columns->plot.width / stacks->items.n;
  for (uint32_t item = 0; spots && item < stacks->items.n; item++) {
    const LvRect whole = {columns->plot.x + item * step, columns->plot.y, step,
                          columns->plot.height};
    lv_spots_add(spots, (LvSpot){plot, item, LV_NONE, whole});
  }
  for (uint32_t i = 0; spots && i < columns->pile.n_spans; i++)
    if (columns->pile.spans[i].high > columns->pile.spans[i].low)
      lv_spots_add(spots, (LvSpot){plot, stacks->segments[i].item, i, box_of(columns, i)});
}

static void draw_all(Columns *columns, LvRect area, unsigned plot) {
  const LvStacks *stacks = columns->stacks;
  const LvPlotPen *pen = &columns->pen;
  LvPlotPile *pile = &columns->pile;
  double legend_room = 0;
  g_autoptr(LvFigureLegend) legend =
      lv_plot_legend_new(pile->keys, stacks->n_keys, pile->uses, pen->sheet, area, &legend_room);
  LvRect inner = {area.x, area.y + HEADROOM, area.width, area.height - HEADROOM - legend_room};
  const double title = stacks->unit_title ? LV_PLOT_LINE + 1 : 0;
  /* The room at the left and that below depend on each other; two rounds settle both. */
  double bottom = 0;
  for (int pass = 0; pass < 2; pass++) {
    const double left =
        title + lv_plot_scale_mark(&pile->scale, pen, inner.height - bottom, true) + LV_PLOT_GAP;
    inner.x = area.x + left;
    inner.width = area.width - left;
    bottom = fmax(lv_plot_columns_room(&stacks->items, pen, inner), HEADROOM);
  }
  inner.height -= bottom;
  columns->plot = inner = lv_plot_snap(inner, pen->sheet);
  if (inner.width < 1 || inner.height < 1)
    return;

  lv_plot_scale_draw_upright(&pile->scale, pen, inner);
  lv_plot_pen_side_title(pen, stacks->unit_title,
                         (LvRect){area.x, area.y, LV_PLOT_LINE - 3, inner.height + 2 * HEADROOM});
  const double width = inner.width / stacks->items.n / pile->n_slots * pen->sheet->scale;
  if (pile->n_spans > MAX_SHAPES || (!pen->sheet->is_vector && width < MIN_SHAPE_WIDTH))
    draw_image(columns);
  else
    draw_shapes(columns);
  lv_plot_pen_rule(pen, (LvRect){inner.x, y_of(columns, 0) + 0.4, inner.width, 0},
                   pen->sheet->inks->rule);
  draw_slivers(columns);
  lv_plot_columns_draw(&stacks->items, pen, inner, bottom, area);
  lv_plot_legend_draw(legend, area, inner.x - area.x, area.y + area.height - legend_room, pen->cr);
  add_spots(columns, plot);
}

void lv_plot_columns(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area, unsigned plot,
                     cairo_t *cr) {
  if (stacks->items.n == 0)
    return;
  Columns columns = {.stacks = stacks,
                     .pen = lv_plot_pen_new(sheet, cr),
                     .pile = lv_stacks_pile(stacks, stacks->items.n, sheet)};
  draw_all(&columns, area, plot);
  lv_plot_pile_clear(&columns.pile);
  lv_plot_pen_clear(&columns.pen);
}
