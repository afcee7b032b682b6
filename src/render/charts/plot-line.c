#include "render/charts/plot-line.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/charts/plot-scale.h"

#define HEADROOM (LV_PLOT_LINE + 11) /* for the title and the upper half of the highest label */
#define INSET 12.0                   /* between the plot's sides and the outer points */
#define LABEL_GAP 7.0
#define MARK_SPACING 19.0
#define DOT_RADIUS 3.0
#define LINE_WIDTH 1.6
#define REACH 12.0 /* of the pointer, around a point */
#define KEY_LENGTH 16.0
#define OVERSHOOT 1.04 /* noise may pass a power of two by this much without adding another */

static const double dashes[] = {4, 3};

typedef struct {
  const LvLine *line;
  LvPlotPen pen;
  LvPlotScale counts;
  LvPlotScale amounts;
  LvRect box;
} Plot;

static double x_of(const Plot *plot, double count) {
  const double share =
      plot->counts.least < plot->counts.most ? lv_plot_scale_share(&plot->counts, count) : 0.5;
  return plot->box.x + INSET + share * (plot->box.width - 2 * INSET);
}

static double y_of(const Plot *plot, double amount) {
  return lv_plot_scale_y(&plot->amounts, plot->box, amount);
}

static LvPlotScale fit_amounts(const LvLine *line) {
  double least = INFINITY;
  double most = 0;
  for (const LvLinePoint *point = line->points; point < line->points + line->n_points; point++) {
    least = fmin(least, fmin(point->amount, point->ideal));
    most = fmax(most, fmax(point->amount, point->ideal));
  }
  if (!line->is_logarithmic)
    return (LvPlotScale){.most = most * OVERSHOOT, .unit = line->unit};
  const double low = exp2(floor(log2(least * OVERSHOOT)));
  const double high = fmax(exp2(ceil(log2(most / OVERSHOOT))), 2 * low);
  return (LvPlotScale){.least = fmin(low, least),
                       .most = fmax(high, most),
                       .unit = line->unit,
                       .is_logarithmic = true};
}

/* Counts tend to double, so the marks do too. Returns the width of the widest. */
static double mark_doublings(LvPlotScale *scale, const LvPlotPen *pen, double length) {
  const double first = log2(scale->least);
  const double last = log2(scale->most);
  const double n_steps = CLAMP(length / MARK_SPACING, 1, LV_PLOT_MAX_MARKS - 1);
  const int stride = (int)ceil((last - first) / n_steps);
  double widest = 0;
  scale->n_marks = 0;
  for (int power = (int)ceil(first / stride) * stride;
       power <= last && scale->n_marks < LV_PLOT_MAX_MARKS; power += stride) {
    LvPlotMark *mark = &scale->marks[scale->n_marks++];
    mark->amount = exp2(power);
    g_snprintf(mark->label, sizeof mark->label, power < 0 ? "1/%.0f" : "%.0f", exp2(abs(power)));
    widest = fmax(widest, lv_plot_pen_set(pen, mark->label, -1));
  }
  return widest;
}

/* The marks are the counts that were measured. The largest always has its label. */
static void draw_count_axis(const Plot *plot) {
  const LvPlotPen *pen = &plot->pen;
  const LvInks *inks = pen->sheet->inks;
  const LvRect *box = &plot->box;
  const double base = box->y + box->height;
  lv_plot_pen_rule(pen, (LvRect){box->x, base, box->width, 0}, inks->rule);
  double free_until = INFINITY;
  for (uint32_t i = plot->line->n_points; i-- > 0;) {
    const double count = plot->line->points[i].count;
    const double x = x_of(plot, count);
    lv_plot_pen_rule(pen, (LvRect){x, base, 0, LV_PLOT_TICK}, inks->rule);
    const double width = lv_plot_pen_set_amount(pen, (LvQuantity){count, LV_CELL_COUNT});
    const double left = fmin(x - width / 2, box->x + box->width - width);
    if (left + width > free_until)
      continue;
    lv_plot_pen_write(pen, left, base + LV_PLOT_TICK + LV_PLOT_LINE / 2, inks->dim_text);
    free_until = left - LABEL_GAP;
  }
  lv_plot_pen_title(
      pen, plot->line->count_title,
      (LvRect){box->x, base + LV_PLOT_TICK + LV_PLOT_LINE - 2, box->width, LV_PLOT_LINE});
}

static void stroke_ideal(const LvPlotPen *pen) {
  lv_color_set_source(pen->cr, pen->sheet->inks->dim_text, 1);
  cairo_set_line_width(pen->cr, 1);
  cairo_set_dash(pen->cr, dashes, G_N_ELEMENTS(dashes), 0);
  cairo_stroke(pen->cr);
  cairo_set_dash(pen->cr, NULL, 0, 0);
}

static void draw_ideal(const Plot *plot) {
  const LvLine *line = plot->line;
  for (const LvLinePoint *point = line->points; point < line->points + line->n_points; point++)
    cairo_line_to(plot->pen.cr, x_of(plot, point->count), y_of(plot, point->ideal));
  stroke_ideal(&plot->pen);
}

/* Right of the axis's title, where no line can cross it. */
static void draw_key(const Plot *plot) {
  const LvPlotPen *pen = &plot->pen;
  const LvRect *box = &plot->box;
  const double title = lv_plot_pen_set(pen, plot->line->count_title, -1);
  const double left = box->x + box->width - lv_plot_pen_set(pen, _("Ideal"), -1);
  const double start = left - LV_PLOT_GAP - KEY_LENGTH;
  const double y = box->y + box->height + LV_PLOT_TICK + 1.5 * LV_PLOT_LINE - 2;
  if (!pen->sheet->shows_legend || start < box->x + (box->width + title) / 2 + LV_PLOT_GAP)
    return;
  lv_plot_pen_write(pen, left, y, pen->sheet->inks->dim_text);
  cairo_new_path(pen->cr);
  cairo_move_to(pen->cr, start, y);
  cairo_rel_line_to(pen->cr, KEY_LENGTH, 0);
  stroke_ideal(pen);
}

static void draw_points(const Plot *plot, unsigned number) {
  const LvLinePoint *points = plot->line->points;
  const uint32_t n_points = plot->line->n_points;
  const LvChartSheet *sheet = plot->pen.sheet;
  cairo_t *cr = plot->pen.cr;
  for (uint32_t first = 0, end = 0; first < n_points; first = end) {
    double sum = 0;
    for (; end < n_points && points[end].count == points[first].count; end++)
      sum += points[end].amount;
    cairo_line_to(cr, x_of(plot, points[first].count), y_of(plot, sum / (end - first)));
  }
  lv_color_set_source(cr, sheet->is_grey ? sheet->inks->text : plot->line->color, 1);
  cairo_set_line_width(cr, LINE_WIDTH);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cr);
  for (uint32_t i = 0; i < n_points; i++) {
    const double x = x_of(plot, points[i].count);
    const double y = y_of(plot, points[i].amount);
    cairo_arc(cr, x, y, DOT_RADIUS, 0, 2 * G_PI);
    cairo_fill(cr);
  }
  /* A dot itself lies on top of its neighbours' reach. */
  for (int pass = 0; pass < 2; pass++) {
    const double reach = pass == 0 ? REACH : DOT_RADIUS;
    for (uint32_t i = 0; i < n_points; i++) {
      const LvRect around = {x_of(plot, points[i].count) - reach,
                             y_of(plot, points[i].amount) - reach, 2 * reach, 2 * reach};
      lv_spots_add(sheet->spots, (LvSpot){number, i, LV_NONE, around});
    }
  }
}

void lv_plot_line(const LvLine *line, const LvChartSheet *sheet, LvRect area, unsigned plot,
                  cairo_t *cr) {
  const double height = area.height - HEADROOM - LV_PLOT_TICK - 2 * LV_PLOT_LINE;
  if (line->n_points == 0 || height < 1)
    return;
  Plot self = {.line = line,
               .pen = lv_plot_pen_new(sheet, cr),
               .counts = {.least = line->points[0].count,
                          .most = line->points[line->n_points - 1].count,
                          .is_logarithmic = true},
               .amounts = fit_amounts(line)};
  const double left =
      LV_PLOT_GAP + (line->is_logarithmic
                         ? mark_doublings(&self.amounts, &self.pen, height)
                         : lv_plot_scale_mark(&self.amounts, &self.pen, height, true));
  self.box =
      lv_plot_snap((LvRect){area.x + left, area.y + HEADROOM, area.width - left, height}, sheet);
  if (self.box.width > 2 * INSET) {
    cairo_save(cr);
    lv_plot_pen_set(&self.pen, line->title, area.width);
    lv_plot_pen_write(&self.pen, area.x, area.y + LV_PLOT_LINE / 2, sheet->inks->dim_text);
    lv_plot_scale_draw_upright(&self.amounts, &self.pen, self.box);
    draw_count_axis(&self);
    draw_key(&self);
    cairo_new_path(cr);
    draw_ideal(&self);
    draw_points(&self, plot);
    cairo_restore(cr);
  }
  lv_plot_pen_clear(&self.pen);
}
