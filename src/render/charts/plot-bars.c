#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/charts/plot-stacks.h"
#include "render/charts/plot-steps.h"
#include "render/figures/figure-legend.h"

#define MIN_SLOT 13.0
#define MIN_GAP 2.0
#define MAX_ROW 30.0
#define MAX_ROW_SHARE 0.085 /* of a large figure's height */
/* In a narrow figure, labels get more: a short bar still tells its amount, unlike a cut name. */
#define NARROW_LABEL_SHARE 0.58
#define NARROW_LABEL_WIDTH 280.0
#define BAR_SHARE 0.74
#define AXIS_ROOM (LV_PLOT_LINE + 3)

typedef struct {
  const LvStacks *stacks;
  LvPlotPen pen;
  LvPlotPile pile;
  uint32_t n_shown;
  LvRect plot;
  double row_height;
} Bars;

/* The segments that make one bar: a stack, or one of those side by side. */
typedef struct {
  uint32_t first;
  uint32_t end;
  double total; /* NaN if none has data */
  double high;
} Bar;

static Bar read_bar(const Bars *bars, uint32_t first) {
  const LvPlotSegment *segments = bars->stacks->segments;
  const LvPlotSpan *spans = bars->pile.spans;
  Bar bar = {first, first, NAN, 0};
  for (; bar.end < bars->pile.n_spans && segments[bar.end].item == segments[first].item &&
         spans[bar.end].slot == spans[first].slot;
       bar.end++) {
    if (isnan(spans[bar.end].high))
      continue;
    bar.total = (isnan(bar.total) ? 0 : bar.total) + segments[bar.end].amount;
    bar.high = fmax(bar.high, spans[bar.end].high);
  }
  return bar;
}

static double set_total(const Bars *bars, const Bar *bar) {
  return isnan(bar->total)
             ? lv_plot_pen_set(&bars->pen, _("no data"), -1)
             : lv_plot_pen_set_amount(&bars->pen, (LvQuantity){bar->total, bars->stacks->unit});
}

static double x_of(const Bars *bars, double amount) {
  return bars->plot.x + bars->plot.width * lv_plot_scale_share(&bars->pile.scale, amount);
}

/* The longest axis that leaves each total room after its bar. */
static double fit_width(const Bars *bars, double room) {
  double width = room;
  for (Bar bar = read_bar(bars, 0); bar.first < bar.end; bar = read_bar(bars, bar.end)) {
    const double share = lv_plot_scale_share(&bars->pile.scale, bar.high);
    if (share > 0)
      width = fmin(width, (room - LV_PLOT_GAP - set_total(bars, &bar)) / share);
  }
  return fmax(width, room / 3);
}

static double axis_room(const LvStacks *stacks) {
  return AXIS_ROOM + (stacks->unit_title ? LV_PLOT_LINE : 0);
}

static uint32_t count_fitting(const LvStacks *stacks, double height) {
  const double row = lv_stacks_count_slots(stacks) * MIN_SLOT + MIN_GAP;
  const double room = height - axis_room(stacks);
  if (stacks->items.n * row <= room)
    return stacks->items.n;
  return (uint32_t)fmax((room - LV_PLOT_LINE) / row, 1);
}

static void draw_axis(Bars *bars, LvRect area, double bottom) {
  const LvPlotPen *pen = &bars->pen;
  const LvInks *inks = pen->sheet->inks;
  LvPlotScale *scale = &bars->pile.scale;
  lv_plot_scale_mark(scale, pen, bars->plot.width, false);
  double free_from = area.x;
  for (const LvPlotMark *mark = scale->marks; mark < scale->marks + scale->n_marks; mark++) {
    const double x = x_of(bars, mark->amount);
    lv_plot_pen_rule(pen, (LvRect){x, bars->plot.y, 0, bottom + 2 - bars->plot.y},
                     mark->amount == 0 ? inks->rule : lv_plot_guide_color(pen->sheet));
    const double width = lv_plot_pen_set(pen, mark->label, -1);
    const double left = fmax(fmin(x - width / 2, area.x + area.width - width), area.x);
    if (left >= free_from) {
      lv_plot_pen_write(pen, left, bottom + 2 + LV_PLOT_LINE / 2, inks->dim_text);
      free_from = left + width + LV_PLOT_GAP;
    }
  }
  lv_plot_pen_title(pen, bars->stacks->unit_title,
                    (LvRect){bars->plot.x, bottom + AXIS_ROOM, bars->plot.width, LV_PLOT_LINE});
}

static void draw_bar(const Bars *bars, const Bar *bar, unsigned plot) {
  const LvPlotPen *pen = &bars->pen;
  const LvChartSheet *sheet = pen->sheet;
  const LvPlotPile *pile = &bars->pile;
  const uint32_t item = bars->stacks->segments[bar->first].item;
  const double gap = fmax((1 - BAR_SHARE) * bars->row_height / pile->n_slots, MIN_GAP);
  const double slot =
      floor(fmax((bars->row_height - gap) / pile->n_slots, pile->n_slots > 1 ? MIN_SLOT : 1));
  const double y = bars->plot.y + (item + 0.5) * bars->row_height +
                   slot * (pile->spans[bar->first].slot - pile->n_slots / 2.0);
  const double height = slot - (pile->n_slots > 1);

  const double width = set_total(bars, bar);
  const double after = x_of(bars, bar->high) + LV_PLOT_GAP;
  lv_plot_pen_fill(pen, (LvRect){after - 2, y + height / 2 - 6, width + 4, 12},
                   sheet->inks->background);
  lv_plot_pen_write(pen, after, y + height / 2, sheet->inks->dim_text);

  /* Segments too thin to see leave their room to the next, so that a bar costs by its pixels. */
  const double thinnest = 0.25 / sheet->scale;
  double skipped = 0;
  for (uint32_t i = bar->first; i < bar->end; i++) {
    const LvPlotSpan *span = &pile->spans[i];
    if (!(span->high > span->low))
      continue;
    const double left = x_of(bars, span->low) - (span->low > 0 ? skipped : 0);
    const LvRect box = {left, y, x_of(bars, span->high) - left, height};
    skipped = box.width < thinnest && span->low >= 0 ? box.width : 0;
    if (box.width < thinnest)
      continue;
    lv_plot_pen_fill(pen, box, pile->keys[bars->stacks->segments[i].key].color);
    lv_spots_add(sheet->spots, (LvSpot){plot, item, i, box});
  }
}

static void draw_rest(const Bars *bars, double room) {
  const uint32_t n_left = bars->stacks->items.n - bars->n_shown;
  g_autofree char *more = lv_legend_dup_more(n_left);
  const double width = lv_plot_pen_set(&bars->pen, more, -1);
  const double x =
      bars->plot.x + (width + LV_PLOT_GAP <= room ? -LV_PLOT_GAP - width : LV_PLOT_GAP);
  lv_plot_pen_write(&bars->pen, x, bars->plot.y + bars->plot.height + LV_PLOT_LINE / 2,
                    bars->pen.sheet->inks->dim_text);
}

/* Fewer bars may need a shorter legend, so the one for all that could fit sets the room. */
static uint32_t count_shown(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area) {
  g_auto(LvPlotPile) pile = lv_stacks_pile(stacks, count_fitting(stacks, area.height), sheet);
  double room = 0;
  lv_figure_legend_free(
      lv_plot_legend_new(pile.keys, stacks->n_keys, pile.uses, sheet, area, &room));
  return count_fitting(stacks, area.height - room);
}

bool lv_plot_bars_all_fit(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area) {
  return count_shown(stacks, sheet, area) >= stacks->items.n;
}

void lv_plot_bars(const LvStacks *stacks, const LvChartSheet *sheet, LvRect area, unsigned plot,
                  cairo_t *cr) {
  if (stacks->items.n == 0 || area.width < 1 || area.height < 1)
    return;
  Bars bars = {stacks, lv_plot_pen_new(sheet, cr), .n_shown = count_shown(stacks, sheet, area)};
  bars.pile = lv_stacks_pile(stacks, bars.n_shown, sheet);
  double legend_room = 0;
  g_autoptr(LvFigureLegend) legend =
      lv_plot_legend_new(bars.pile.keys, stacks->n_keys, bars.pile.uses, sheet, area, &legend_room);

  LvPlotSteps rows = stacks->items;
  rows.n = bars.n_shown;
  const double rest_room = bars.n_shown < stacks->items.n ? LV_PLOT_LINE : 0;
  const double room = area.height - legend_room - axis_room(stacks) - rest_room;
  const double tallest = fmax(MAX_ROW, sheet->is_paper ? area.height * MAX_ROW_SHARE : 0);
  const double row_height = fmin(room / rows.n, tallest * sqrt(bars.pile.n_slots) +
                                                    MIN_SLOT * (bars.pile.n_slots - 1) / 2);
  bars.row_height = fmax(floor(row_height * sheet->scale), 1) / sheet->scale;
  const double most =
      CLAMP(NARROW_LABEL_WIDTH, area.width * LV_PLOT_SIDE_SHARE, area.width * NARROW_LABEL_SHARE);
  const double left = lv_plot_rows_room(&rows, &bars.pen, most);
  bars.plot = lv_plot_snap((LvRect){area.x + left, area.y, fit_width(&bars, area.width - left),
                                    bars.row_height * rows.n},
                           sheet);

  const double bottom = bars.plot.y + bars.plot.height + rest_room;
  draw_axis(&bars, area, bottom);
  lv_plot_rows_draw(&rows, &bars.pen, bars.plot, left);
  for (uint32_t item = 0; item < rows.n; item++) {
    const LvRect row = {area.x, bars.plot.y + item * bars.row_height, area.width, bars.row_height};
    lv_spots_add(sheet->spots, (LvSpot){plot, item, LV_NONE, row});
  }
  for (Bar bar = read_bar(&bars, 0); bar.first < bar.end; bar = read_bar(&bars, bar.end))
    draw_bar(&bars, &bar, plot);
  if (rest_room > 0)
    draw_rest(&bars, left);
  lv_plot_legend_draw(legend, area, left, bottom + axis_room(stacks), cr);
  lv_plot_pile_clear(&bars.pile);
  lv_plot_pen_clear(&bars.pen);
}
