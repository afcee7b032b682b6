#include "render/charts/plot-scale.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define UPRIGHT_SPACING 26.0
#define LEVEL_SPACING 44.0
#define LABEL_GAP 14.0
#define MAX_STEPS 8
#define SLACK 1e-9 /* of a step, for the rounding of doubles */

typedef struct {
  double size;
  const char *suffix;
} Unit;

static bool is_binary(LvCellKind kind) {
  return kind == LV_CELL_BYTES || kind == LV_CELL_BANDWIDTH;
}

static Unit unit_for(LvCellKind kind, double amount) {
  static const Unit times[] = {{1e-12, " ps"}, {1e-9, " ns"}, {1e-6, " µs"},
                               {1e-3, " ms"},  {1, " s"},     {0, NULL}};
  static const Unit sizes[] = {{1, " B"},        {0x1p10, " KiB"}, {0x1p20, " MiB"},
                               {0x1p30, " GiB"}, {0x1p40, " TiB"}, {0x1p50, " PiB"},
                               {0x1p60, " EiB"}, {0, NULL}};
  static const Unit numbers[] = {{1, ""},     {1e3, "k"},  {1e6, "M"},  {1e9, "G"},
                                 {1e12, "T"}, {1e15, "P"}, {1e18, "E"}, {0, NULL}};
  if (kind == LV_CELL_RATIO)
    return (Unit){0.01, "%"};
  const bool is_time = kind == LV_CELL_DURATION || kind == LV_CELL_MEAN || kind == LV_CELL_TIME;
  const Unit *unit = is_time ? times : is_binary(kind) ? sizes : numbers;
  if (unit == numbers && amount < 1e4)
    return *unit;
  while (unit[1].suffix != NULL && unit[1].size <= amount * (1 + SLACK))
    unit++;
  return *unit;
}

static void add_mark(LvPlotScale *scale, double amount, Unit unit) {
  if (scale->n_marks == LV_PLOT_MAX_MARKS)
    return;
  LvPlotMark *mark = &scale->marks[scale->n_marks++];
  mark->amount = amount;
  g_autofree char *text = g_strdup_printf("%.9g%s", amount / unit.size, unit.suffix);
  if (amount == 0)
    g_strlcpy(mark->label, "0", sizeof mark->label);
  else if (scale->unit == LV_CELL_BANDWIDTH)
    g_snprintf(mark->label, sizeof mark->label, _("%s/s"), text);
  else
    g_strlcpy(mark->label, text, sizeof mark->label);
}

/* The first of 1, 2, 5, 10, 20… and their tenths that reaches `least`. */
static double round_up(double least) {
  const double decade = pow(10, floor(log10(least)));
  const double rest = least / decade - SLACK;
  return decade * (rest <= 1 ? 1 : rest <= 2 ? 2 : rest <= 5 ? 5 : 10);
}

static void mark_evenly(LvPlotScale *scale, double n_steps) {
  const Unit unit = unit_for(scale->unit, fmax(fabs(scale->least), fabs(scale->most)));
  double step = round_up((scale->most - scale->least) / unit.size / n_steps) * unit.size;
  if (scale->unit == LV_CELL_COUNT || scale->unit == LV_CELL_BYTES)
    step = fmax(step, 1);
  const double first = ceil(scale->least / step - SLACK);
  for (int i = 0; i < LV_PLOT_MAX_MARKS && first + i <= scale->most / step + SLACK; i++)
    add_mark(scale, (first + i) * step, unit);
}

static void mark_powers(LvPlotScale *scale, double n_steps) {
  const double base = is_binary(scale->unit) ? 2 : 10;
  const double first = log(scale->least) / log(base);
  const double last = log(scale->most) / log(base);
  const double least_stride = fmax((last - first) / n_steps, 1);
  const int stride = (int)(is_binary(scale->unit) ? round_up(least_stride) : ceil(least_stride));
  for (int power = (int)ceil(first / stride - SLACK) * stride; power <= last + SLACK;
       power += stride)
    add_mark(scale, pow(base, power), unit_for(scale->unit, pow(base, power)));
}

static void choose_marks(LvPlotScale *scale, double n_steps) {
  scale->n_marks = 0;
  if (scale->is_logarithmic)
    mark_powers(scale, n_steps);
  if (scale->n_marks < 2) {
    scale->n_marks = 0;
    mark_evenly(scale, n_steps);
  }
}

static double measure_widest(const LvPlotScale *scale, const LvPlotPen *pen) {
  double widest = 0;
  for (unsigned i = 0; i < scale->n_marks; i++)
    widest = fmax(widest, lv_plot_pen_set(pen, scale->marks[i].label, -1));
  return widest;
}

static double closest_share(const LvPlotScale *scale) {
  double closest = INFINITY;
  for (unsigned i = 1; i < scale->n_marks; i++)
    closest = fmin(closest, lv_plot_scale_share(scale, scale->marks[i].amount) -
                                lv_plot_scale_share(scale, scale->marks[i - 1].amount));
  return closest;
}

double lv_plot_scale_mark(LvPlotScale *scale, const LvPlotPen *pen, double length,
                          bool is_upright) {
  const double wanted = length / (is_upright ? UPRIGHT_SPACING : LEVEL_SPACING);
  for (int n_steps = (int)CLAMP(wanted, 3, MAX_STEPS); n_steps > 0; n_steps--) {
    choose_marks(scale, n_steps);
    const double widest = measure_widest(scale, pen);
    if (closest_share(scale) * length >= (is_upright ? LV_PLOT_LINE : widest + LABEL_GAP))
      return widest;
  }
  scale->n_marks = MIN(scale->n_marks, 1);
  return measure_widest(scale, pen);
}

double lv_plot_scale_share(const LvPlotScale *scale, double amount) {
  if (amount <= scale->least)
    return 0;
  if (amount >= scale->most)
    return 1;
  return scale->is_logarithmic ? log(amount / scale->least) / log(scale->most / scale->least)
                               : (amount - scale->least) / (scale->most - scale->least);
}

double lv_plot_scale_y(const LvPlotScale *scale, LvRect plot, double amount) {
  return plot.y + plot.height * (1 - lv_plot_scale_share(scale, amount));
}

void lv_plot_scale_draw_upright(const LvPlotScale *scale, const LvPlotPen *pen, LvRect plot) {
  for (const LvPlotMark *mark = scale->marks; mark < scale->marks + scale->n_marks; mark++) {
    const double y = lv_plot_scale_y(scale, plot, mark->amount);
    lv_plot_pen_rule(pen, (LvRect){plot.x - LV_PLOT_TICK, y, plot.width + LV_PLOT_TICK, 0},
                     lv_plot_guide_color(pen->sheet));
    const double width = lv_plot_pen_set(pen, mark->label, -1);
    lv_plot_pen_write(pen, plot.x - LV_PLOT_GAP - width, y, pen->sheet->inks->dim_text);
  }
}
