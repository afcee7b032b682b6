#include "render/charts/plot-steps.h"

#include <math.h>

#include "render/charts/plot-labels.h"
#include "render/ruler.h"

#define MAX_SAMPLES 64
#define MAX_BOTTOM_SHARE 0.33
#define MIN_ROW_SPACING 13.0
#define SKIPPING_ROW_SPACING 20.0
#define LABEL_GAP 10.0
#define MAX_LEVEL_WIDTH 110.0 /* a name is shortened to this before it is turned or left out */
#define MAX_TURNED_WIDTH 150.0
#define TURNED_SPACING 13.0
#define LEVEL_ROOM (LV_PLOT_TICK + LV_PLOT_LINE)

static uint32_t count_labels(const LvPlotSteps *steps) {
  return steps->label && steps->n > 0 ? steps->n + steps->labels_edges : 0;
}

/* Among many, by a sample that has the first and the last. */
static double measure_widest(const LvPlotSteps *steps, const LvPlotPen *pen) {
  const uint64_t n_labels = count_labels(steps);
  const uint64_t n_samples = MIN(n_labels, MAX_SAMPLES);
  double widest = 0;
  for (uint64_t i = 0; i < n_samples; i++)
    widest =
        fmax(widest, lv_plot_label_set(steps, pen,
                                       (uint32_t)(i * (n_labels - 1) / MAX(n_samples - 1, 1)), -1));
  return ceil(widest) + (n_labels > n_samples ? 3 : 0);
}

static uint64_t choose_stride(double step, double spacing) {
  static const uint64_t factors[] = {1, 2, 5};
  for (uint64_t decade = 1; decade < UINT32_MAX; decade *= 10)
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++)
      if ((double)(factors[i] * decade) * step >= spacing)
        return factors[i] * decade;
  return UINT32_MAX;
}

static double place_of(const LvPlotSteps *steps, uint64_t index) {
  return ((double)index + (steps->labels_edges ? 0 : 0.5)) / steps->n;
}

static double title_room(const LvPlotSteps *steps) {
  return steps->title ? LV_PLOT_LINE + 1 : 0;
}

double lv_plot_rows_room(const LvPlotSteps *steps, const LvPlotPen *pen, double most) {
  if (!steps)
    return 0;
  const double widest = fmin(measure_widest(steps, pen), most);
  return title_room(steps) + (widest > 0 ? widest + LV_PLOT_GAP : 0);
}

void lv_plot_rows_draw(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, double room) {
  if (!steps)
    return;
  const LvInks *inks = pen->sheet->inks;
  lv_plot_pen_side_title(pen, steps->title,
                         (LvRect){plot.x - room, plot.y, LV_PLOT_LINE - 3, plot.height});
  const double step = plot.height / MAX(steps->n, 1);
  const uint64_t stride = step >= MIN_ROW_SPACING ? 1 : choose_stride(step, SKIPPING_ROW_SPACING);
  const double half = MIN_ROW_SPACING / 2 - 1;
  for (uint64_t i = 0; i < count_labels(steps); i += stride) {
    const double y = plot.y + plot.height * place_of(steps, i);
    const double width =
        lv_plot_label_set(steps, pen, (uint32_t)i, fmax(room - title_room(steps) - LV_PLOT_GAP, 0));
    lv_plot_pen_write(pen, plot.x - LV_PLOT_GAP - width, fmax(y, half), inks->text);
    if (width > 0 && (stride > 1 || steps->labels_edges))
      lv_plot_pen_rule(pen, (LvRect){plot.x - LV_PLOT_TICK, y, LV_PLOT_TICK, 0}, inks->rule);
  }
}

/* Names are turned if that lets each column keep its own. 0 leaves them level. */
static double choose_angle(const LvPlotSteps *steps, double step, double widest) {
  if (steps->labels_edges || step < TURNED_SPACING ||
      step >= fmin(widest, MAX_LEVEL_WIDTH) + LABEL_GAP)
    return 0;
  return step >= 2 * TURNED_SPACING         ? G_PI / 6
         : step >= G_SQRT2 * TURNED_SPACING ? G_PI / 4
                                            : G_PI / 2;
}

double lv_plot_columns_room(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect area) {
  if (!steps)
    return 0;
  if (steps->trace)
    return title_room(steps) + LEVEL_ROOM;
  const double widest = measure_widest(steps, pen);
  if (widest == 0)
    return title_room(steps);
  const double angle = choose_angle(steps, area.width / steps->n, widest);
  const double turned = fmin(widest, MAX_TURNED_WIDTH) * sin(angle) + LV_PLOT_LINE;
  return title_room(steps) + fmax(fmin(turned, area.height * MAX_BOTTOM_SHARE), LEVEL_ROOM);
}

static void draw_tick(const LvPlotPen *pen, LvRect plot, double x, double length) {
  const double inside = CLAMP(x, plot.x + 0.5, plot.x + plot.width - 0.5);
  lv_plot_pen_rule(pen, (LvRect){inside, plot.y + plot.height, 0, length}, pen->sheet->inks->rule);
}

static double level_y(LvRect plot) {
  return plot.y + plot.height + LV_PLOT_TICK + LV_PLOT_LINE / 2 + 1;
}

static void draw_ruler(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot) {
  g_autoptr(GArray) ticks = lv_ruler_close_ticks(steps->trace, steps->from, steps->to, plot.width);
  for (guint i = 0; i < ticks->len; i++) {
    const LvTick *tick = &g_array_index(ticks, LvTick, i);
    draw_tick(pen, plot, plot.x + tick->x, tick->is_major ? LV_PLOT_TICK + 1 : LV_PLOT_TICK - 1);
    if (tick->label) {
      lv_plot_pen_set(pen, tick->label, -1);
      lv_plot_pen_write(pen, plot.x + tick->label_x, level_y(plot), pen->sheet->inks->dim_text);
    }
  }
}

static void draw_level(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, LvRect bounds,
                       double widest) {
  const double step = plot.width / steps->n;
  const uint64_t stride = choose_stride(step, fmin(widest, MAX_LEVEL_WIDTH) + LABEL_GAP);
  const double room = fmax(fmin((double)stride * step - LABEL_GAP, bounds.width), 0);
  const LvInks *inks = pen->sheet->inks;
  double free_from = bounds.x;
  for (uint64_t i = 0; i < count_labels(steps); i += stride) {
    const double x = plot.x + plot.width * place_of(steps, i);
    const double width = lv_plot_label_set(steps, pen, (uint32_t)i, room);
    const double left = fmax(fmin(x - width / 2, bounds.x + bounds.width - width), bounds.x);
    if (width == 0 || left < free_from)
      continue;
    lv_plot_pen_write(pen, left, level_y(plot), steps->labels_edges ? inks->dim_text : inks->text);
    if (stride > 1 || steps->labels_edges)
      draw_tick(pen, plot, x, LV_PLOT_TICK);
    free_from = left + width + LABEL_GAP / 2;
  }
}

static void draw_turned(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, LvRect bounds,
                        double angle, double height) {
  const double top = plot.y + plot.height + LV_PLOT_TICK + 2 + 4 * cos(angle);
  for (uint32_t i = 0; i < steps->n; i++) {
    const double x = plot.x + plot.width * place_of(steps, i);
    const double room = fmin((height - LV_PLOT_LINE + 1) / sin(angle), (x - bounds.x) / cos(angle));
    const double width = lv_plot_label_set(steps, pen, i, fmax(room, 0));
    lv_plot_pen_write_turned(pen, x - width * cos(angle), top + width * sin(angle), angle,
                             pen->sheet->inks->text);
    draw_tick(pen, plot, x, LV_PLOT_TICK);
  }
}

void lv_plot_columns_draw(const LvPlotSteps *steps, const LvPlotPen *pen, LvRect plot, double room,
                          LvRect bounds) {
  if (!steps)
    return;
  const double height = room - title_room(steps);
  lv_plot_pen_title(pen, steps->title,
                    (LvRect){plot.x, plot.y + plot.height + height, plot.width, title_room(steps)});
  if (steps->trace) {
    draw_ruler(steps, pen, plot);
  } else if (count_labels(steps) > 0) {
    const double widest = measure_widest(steps, pen);
    const double angle = choose_angle(steps, plot.width / steps->n, widest);
    if (angle > 0 && height > LEVEL_ROOM)
      draw_turned(steps, pen, plot, bounds, angle, height);
    else
      draw_level(steps, pen, plot, bounds, widest);
  }
}

void lv_plot_steps(const LvPlotSteps *rows, const LvPlotSteps *columns, const LvChartSheet *sheet,
                   LvRect *area, cairo_t *cr) {
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  const LvRect bounds = *area;
  const double left = lv_plot_rows_room(rows, &pen, area->width * LV_PLOT_SIDE_SHARE);
  area->x += left;
  area->width = fmax(area->width - left, 1);
  const double bottom = lv_plot_columns_room(columns, &pen, *area);
  area->height = fmax(area->height - bottom, 1);
  *area = lv_plot_snap(*area, sheet);
  if (area->width <= 0 || area->height <= 0)
    return;
  lv_plot_rows_draw(rows, &pen, *area, left);
  lv_plot_columns_draw(columns, &pen, *area, bottom, bounds);
}
