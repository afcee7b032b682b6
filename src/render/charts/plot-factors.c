#include "render/charts/plot-factors.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/charts/plot-pen.h"
#include "render/figures/figure-legend.h"

#define MIN_ROW 14.0
#define MAX_ROW 28.0
#define MAX_ROW_SHARE 0.04 /* of a large figure's height */
#define GROUP_GAP 0.35     /* rows */
#define INDENT 14.0
#define BAR_SHARE 0.68
#define MAX_LABEL_SHARE 0.55
#define MAX_CELL_WIDTH 190.0
#define BLOCK_GAP 24.0
#define DEEPEST_SHADE_AT 0.4 /* below the threshold */

/* The lines [first, end), laid out in `area`. */
typedef struct {
  const LvFactors *factors;
  const LvPlotPen *pen;
  unsigned plot;
  uint32_t first;
  uint32_t end;
  LvRect area;
  double row;
} Block;

static double tallest_row(const LvChartSheet *sheet) {
  return fmax(MAX_ROW, sheet->is_paper ? sheet->height * MAX_ROW_SHARE : 0);
}

/* With the gaps between groups. */
static double count_rows(const LvFactors *factors, uint32_t first, uint32_t end) {
  double rows = end - first;
  for (uint32_t i = first + 1; i < end; i++)
    rows += factors->lines[i].starts_group * GROUP_GAP;
  return rows;
}

static LvRect row_of(const Block *block, uint32_t line) {
  const double rows_above = count_rows(block->factors, block->first, line + 1) - 1;
  return (LvRect){block->area.x, block->area.y + rows_above * block->row, block->area.width,
                  block->row};
}

static double middle_of(const Block *block, uint32_t line) {
  return row_of(block, line).y + block->row / 2;
}

static void draw_branch(const Block *block, uint32_t line) {
  const LvFactor *lines = block->factors->lines;
  uint32_t parent = line;
  while (parent > block->first && lines[parent].depth >= lines[line].depth)
    parent--;
  const LvColor color = block->pen->sheet->inks->dim_text;
  const double x = block->area.x + (lines[line].depth - 0.7) * INDENT;
  const double top = middle_of(block, parent) + LV_PLOT_LINE / 2;
  const double y = middle_of(block, line);
  lv_plot_pen_rule(block->pen, (LvRect){x, top, 0, y - top}, color);
  lv_plot_pen_rule(block->pen, (LvRect){x, y, INDENT / 2, 0}, color);
}

/* Returns the width that they took. */
static double draw_labels(const Block *block) {
  double widest = 0;
  for (uint32_t i = block->first; i < block->end; i++) {
    const LvFactor *line = &block->factors->lines[i];
    const double indent = line->depth * INDENT;
    const double room = fmax(block->area.width * MAX_LABEL_SHARE - indent, 1);
    widest = fmax(widest, indent + lv_plot_pen_set(block->pen, line->label, room));
    lv_plot_pen_write(block->pen, block->area.x + indent, middle_of(block, i),
                      block->pen->sheet->inks->text);
    if (line->depth > 0)
      draw_branch(block, i);
    lv_spots_add(block->pen->sheet->spots, (LvSpot){block->plot, i, LV_NONE, row_of(block, i)});
  }
  return widest + 2 * LV_PLOT_GAP;
}

static double set_amount(const LvPlotPen *pen, LvCellKind unit, double amount, double room) {
  g_autofree char *text = lv_quantity_dup_display((LvQuantity){amount, unit});
  return lv_plot_pen_set(pen, isnan(amount) ? _("no data") : text, room);
}

/* Blue and orange stay apart for the colour-blind; in print, what is poor is dark. */
static LvColor verdict_color(bool is_good, const LvChartSheet *sheet) {
  if (sheet->is_grey)
    return LV_RGB(is_good ? 0xb4b4b4 : 0x404040);
  return lv_plot_color(is_good ? 0 : 1, sheet);
}

static void draw_threshold(const Block *block, double x, double bottom) {
  const LvPlotPen *pen = block->pen;
  const double dash = 3;
  for (unsigned i = 0; block->area.y + (2 * i + 1) * dash < bottom + 2; i++)
    lv_plot_pen_rule(pen, (LvRect){x, block->area.y + 2 * i * dash, 0, dash},
                     pen->sheet->inks->text);
  const double width = set_amount(pen, LV_CELL_RATIO, block->factors->threshold, -1);
  lv_plot_pen_write(pen, x - width / 2, bottom + 2 + LV_PLOT_LINE / 2, pen->sheet->inks->dim_text);
}

static void draw_bars(const Block *block, double left) {
  const LvPlotPen *pen = block->pen;
  const LvInks *inks = pen->sheet->inks;
  const LvFactor *lines = block->factors->lines;
  double most = 1;
  double text_room = 0;
  for (uint32_t i = 0; i < block->end; i++) {
    most = fmax(most, lines[i].amounts[0]);
    text_room = fmax(text_room, set_amount(pen, lines[i].unit, lines[i].amounts[0], -1));
  }
  const double x = block->area.x + left + text_room + LV_PLOT_GAP;
  const double whole = fmax(block->area.x + block->area.width - x, 1) / most;
  const double height = round(block->row * BAR_SHARE);
  double judged_bottom = block->area.y;
  for (uint32_t i = 0; i < block->end; i++) {
    const double amount = lines[i].amounts[0];
    const double y = middle_of(block, i);
    const double width = set_amount(pen, lines[i].unit, amount, -1);
    lv_plot_pen_write(pen, x - LV_PLOT_GAP - width, y, isnan(amount) ? inks->dim_text : inks->text);
    if (isnan(amount) || !lines[i].is_judged)
      continue;
    lv_plot_pen_fill(pen, (LvRect){x, y - height / 2, whole, height},
                     lv_plot_guide_color(pen->sheet));
    if (amount > 0)
      lv_plot_pen_fill(pen, (LvRect){x, y - height / 2, whole * amount, height},
                       verdict_color(amount >= block->factors->threshold, pen->sheet));
    judged_bottom = y + block->row / 2;
  }
  if (judged_bottom > block->area.y)
    draw_threshold(block, x + whole * block->factors->threshold, judged_bottom);
}

double lv_plot_factor_bars_height(const LvFactors *factors, const LvChartSheet *sheet) {
  return count_rows(factors, 0, factors->n_lines) * tallest_row(sheet) + LV_PLOT_LINE + 2;
}

void lv_plot_factor_bars(const LvFactors *factors, const LvChartSheet *sheet, LvRect area,
                         unsigned plot, cairo_t *cr) {
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  const double room = area.height - LV_PLOT_LINE - 2;
  Block block = {factors, &pen, plot, 0, MIN(factors->n_lines, MAX(room / MIN_ROW, 1)), area, 0};
  while (block.end > 1 && count_rows(factors, 0, block.end) * MIN_ROW > room)
    block.end--;
  block.row = floor(CLAMP(room / count_rows(factors, 0, block.end), MIN_ROW, tallest_row(sheet)));
  draw_bars(&block, draw_labels(&block));
  if (block.end < factors->n_lines) {
    const uint32_t n_left = factors->n_lines - block.end;
    g_autofree char *more = lv_legend_dup_more(n_left);
    lv_plot_pen_set(&pen, more, -1);
    lv_plot_pen_write(&pen, area.x, row_of(&block, block.end - 1).y + block.row + LV_PLOT_LINE / 2,
                      sheet->inks->dim_text);
  }
}

/* The hue changes at the threshold, and deepens away from it. In grey, darker is poorer. */
static LvColor heat_color(double amount, double threshold, const LvChartSheet *sheet) {
  const bool is_good = amount >= threshold;
  const double distance = fmin(is_good ? (amount - threshold) / (1 - threshold)
                                       : (threshold - amount) / DEEPEST_SHADE_AT,
                               1);
  const double depth = !is_good         ? 0.45 + 0.55 * distance
                       : sheet->is_grey ? 0.6 - 0.4 * distance
                                        : 0.2 + 0.45 * distance;
  return lv_color_mix(sheet->inks->background, verdict_color(is_good, sheet), depth);
}

static void draw_cell(const Block *block, uint32_t index, uint32_t column, LvRect cell) {
  const LvPlotPen *pen = block->pen;
  const LvChartSheet *sheet = pen->sheet;
  const LvFactor *line = &block->factors->lines[index];
  const double amount = line->amounts[column];
  LvColor ink = isnan(amount) ? sheet->inks->dim_text : sheet->inks->text;
  if (line->is_judged && !isnan(amount)) {
    const LvColor fill = heat_color(amount, block->factors->threshold, sheet);
    lv_plot_pen_fill(pen, (LvRect){cell.x, cell.y, cell.width - 1, cell.height - 1}, fill);
    ink = lv_plot_ink_on(fill, sheet);
  }
  const double width = set_amount(pen, line->unit, amount, -1);
  if (width < cell.width)
    lv_plot_pen_write(pen, cell.x + (cell.width - width) / 2, cell.y + cell.height / 2, ink);
  lv_spots_add(sheet->spots, (LvSpot){block->plot, index, column, cell});
}

static void draw_grid_block(const Block *block) {
  const LvFactors *factors = block->factors;
  const double left = draw_labels(block);
  const double width = fmin((block->area.width - left) / factors->n_columns,
                            MAX_CELL_WIDTH * tallest_row(block->pen->sheet) / MAX_ROW);
  for (uint32_t column = 0; column < factors->n_columns; column++) {
    const double x = block->area.x + left + column * width;
    const double title =
        lv_plot_pen_set(block->pen, factors->columns[column], fmax(width - LV_PLOT_GAP, 1));
    if (title <= width)
      lv_plot_pen_write(block->pen, x + (width - title) / 2, block->area.y - LV_PLOT_LINE / 2 - 2,
                        block->pen->sheet->inks->text);
    for (uint32_t i = block->first; i < block->end; i++)
      draw_cell(block, i, column, (LvRect){x, row_of(block, i).y, width, block->row});
  }
}

static double longer_half(const LvFactors *factors, uint32_t split) {
  return fmax(count_rows(factors, 0, split), count_rows(factors, split, factors->n_lines));
}

static uint32_t find_split(const LvFactors *factors) {
  uint32_t best = factors->n_lines;
  for (uint32_t i = 1; i < factors->n_lines; i++) {
    if (factors->lines[i].starts_group && longer_half(factors, i) < longer_half(factors, best))
      best = i;
  }
  return best;
}

static void draw_legend(const LvFactors *factors, const LvChartSheet *sheet, LvRect *area,
                        cairo_t *cr) {
  g_autofree char *threshold = lv_format_ratio(factors->threshold);
  g_autofree char *good = g_strconcat("≥ ", threshold, NULL);
  g_autofree char *poor = g_strconcat("< ", threshold, NULL);
  const LvPlotKey keys[] = {{good, heat_color(1, factors->threshold, sheet)},
                            {poor, heat_color(0, factors->threshold, sheet)}};
  lv_plot_legend(keys, G_N_ELEMENTS(keys), sheet, area, cr);
}

void lv_plot_factor_grid(const LvFactors *factors, const LvChartSheet *sheet, LvRect area,
                         unsigned plot, cairo_t *cr) {
  g_auto(LvPlotPen) pen = lv_plot_pen_new(sheet, cr);
  area.y += LV_PLOT_LINE + 2;
  area.height -= LV_PLOT_LINE + 2;
  const double n_rows = count_rows(factors, 0, factors->n_lines);
  const bool is_low = n_rows * MIN_ROW > area.height && area.width > 2 * area.height;
  const uint32_t split = is_low ? find_split(factors) : factors->n_lines;
  const double rows = longer_half(factors, split);
  area.height = fmin(area.height, rows * tallest_row(sheet) + 2 * LV_PLOT_LINE);
  if (area.height >= rows * MIN_ROW + 2 * LV_PLOT_LINE)
    draw_legend(factors, sheet, &area, cr);
  if (split < factors->n_lines)
    area.width = (area.width - BLOCK_GAP) / 2;
  const double row = CLAMP(floor(area.height / rows), LV_MIN_TEXT_SIZE, tallest_row(sheet));
  draw_grid_block(&(Block){factors, &pen, plot, 0, split, area, row});
  area.x += area.width + BLOCK_GAP;
  if (split < factors->n_lines)
    draw_grid_block(&(Block){factors, &pen, plot, split, factors->n_lines, area, row});
}
