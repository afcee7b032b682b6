#include <math.h>

#include "render/charts/plot-scale.h"
#include "render/charts/plot-steps.h"
#include "render/heat-map.h"
#include "render/raster.h"

#define N_COLORS 256
#define MAX_SHAPES 1500
#define MIN_PARTED_SIZE 9.0
#define MIN_LABELLED_WIDTH 16.0
#define MIN_LABELLED_HEIGHT 14.0
#define BAR_GAP 9.0
#define BAR_WIDTH 9.0
#define MAX_BAR_HEIGHT 320.0
#define HEADROOM 4.0 /* for the upper half of the highest label */
#define LIGHTEST_GREY LV_RGB(0xdadada)
#define DARKEST_GREY LV_RGB(0x141414)

typedef struct {
  const LvGrid *grid;
  LvPlotPen pen;
  LvPlotScale scale;
  LvColor colors[N_COLORS];
  LvRect plot;
} Map;

/* False if no cell has data. */
static bool find_scale(const LvGrid *grid, LvPlotScale *scale) {
  double least = INFINITY;
  double least_positive = INFINITY;
  double most = -INFINITY;
  for (size_t i = 0; i < (size_t)grid->rows.n * grid->columns.n; i++) {
    const double amount = grid->amounts[i];
    if (!isfinite(amount))
      continue;
    least = MIN(least, amount);
    most = MAX(most, amount);
    if (amount > 0)
      least_positive = MIN(least_positive, amount);
  }
  if (grid->is_logarithmic && least_positive < most)
    *scale = (LvPlotScale){least_positive, most, grid->unit, .is_logarithmic = true};
  else
    *scale = (LvPlotScale){fmin(least, 0), fmax(most, 0), .unit = grid->unit};
  if (scale->most == scale->least)
    scale->most = 1;
  return least <= most;
}

static LvColor color_of(const Map *map, double amount) {
  if (!isfinite(amount))
    return map->pen.sheet->inks->lane;
  return map->colors[(int)(lv_plot_scale_share(&map->scale, amount) * (N_COLORS - 1) + 0.5)];
}

static double amount_at(const LvGrid *grid, LvSpotCell cell) {
  return grid->amounts[(size_t)cell.row * grid->columns.n + cell.column];
}

static LvRect box_of(const Map *map, LvSpotCell cell) {
  const double width = map->plot.width / map->grid->columns.n;
  const double height = map->plot.height / map->grid->rows.n;
  const double gap = fmin(width, height) >= MIN_PARTED_SIZE ? 1 : 0;
  return (LvRect){map->plot.x + cell.column * width, map->plot.y + cell.row * height, width - gap,
                  height - gap};
}

static void draw_shapes(const Map *map) {
  for (LvSpotCell cell = {0}; cell.row < map->grid->rows.n; cell.row++)
    for (cell.column = 0; cell.column < map->grid->columns.n; cell.column++)
      lv_plot_pen_fill(&map->pen, box_of(map, cell), color_of(map, amount_at(map->grid, cell)));
}

/* Which of `n_places` has the middle of the `index`th of `n`. */
static uint32_t place_of(uint32_t index, uint32_t n, uint32_t n_places) {
  return (uint32_t)((2 * (uint64_t)index + 1) * n_places / (2 * (uint64_t)n));
}

/* The largest cell for each of `n_rows` × `n_columns` places. */
static LvSpotCell *thin_out(const LvGrid *grid, uint32_t n_rows, uint32_t n_columns) {
  LvSpotCell *shown = g_new0(LvSpotCell, (size_t)n_rows * n_columns);
  memset(shown, 0xff, sizeof *shown * n_rows * n_columns);
  g_autofree uint32_t *places = g_new(uint32_t, grid->columns.n);
  for (uint32_t column = 0; column < grid->columns.n; column++)
    places[column] = place_of(column, grid->columns.n, n_columns);
  for (LvSpotCell cell = {0}; cell.row < grid->rows.n; cell.row++) {
    LvSpotCell *line = shown + (size_t)place_of(cell.row, grid->rows.n, n_rows) * n_columns;
    for (cell.column = 0; cell.column < grid->columns.n; cell.column++) {
      LvSpotCell *best = &line[places[cell.column]];
      const double amount = amount_at(grid, cell);
      if (best->row == LV_NONE || (!isnan(amount) && !(amount <= amount_at(grid, *best))))
        *best = cell;
    }
  }
  return shown;
}

static void draw_image(const Map *map, unsigned plot) {
  const LvGrid *grid = map->grid;
  cairo_surface_t *image = lv_plot_image_new(map->plot, map->pen.sheet);
  const LvRaster raster = lv_raster_of(image);
  const uint32_t n_rows = MIN(grid->rows.n, (uint32_t)MAX(raster.bottom, 1));
  const uint32_t n_columns = MIN(grid->columns.n, (uint32_t)MAX(raster.width, 1));
  g_autofree LvSpotCell *shown = thin_out(grid, n_rows, n_columns);
  g_autofree LvColor *colors = g_new0(LvColor, n_columns);
  for (int y = 0; y < raster.bottom; y++) {
    uint32_t *line = raster.pixels + y * raster.stride;
    const size_t row = place_of(y, raster.bottom, n_rows);
    if (y > 0 && row == place_of(y - 1, raster.bottom, n_rows)) {
      memcpy(line, line - raster.stride, raster.width * sizeof *line);
      continue;
    }
    for (uint32_t column = 0; column < n_columns; column++)
      colors[column] = color_of(map, amount_at(grid, shown[row * n_columns + column]));
    for (int x = 0; x < raster.width; x++)
      line[x] = colors[place_of(x, raster.width, n_columns)];
  }
  lv_plot_pen_show_image(&map->pen, image, map->plot);
  lv_spots_add_thinned_grid(map->pen.sheet->spots, plot, map->plot, n_rows, n_columns, shown);
}

static double set_amount(const Map *map, LvSpotCell cell) {
  return lv_plot_pen_set_amount(&map->pen,
                                (LvQuantity){amount_at(map->grid, cell), map->grid->unit});
}

/* All or none: a few among bare cells would seem to matter more. */
static bool amounts_fit(const Map *map) {
  const LvRect box = box_of(map, (LvSpotCell){0});
  if (box.width < MIN_LABELLED_WIDTH || box.height < MIN_LABELLED_HEIGHT - 1)
    return false;
  for (LvSpotCell cell = {0}; cell.row < map->grid->rows.n; cell.row++)
    for (cell.column = 0; cell.column < map->grid->columns.n; cell.column++)
      if (set_amount(map, cell) > box.width - 3)
        return false;
  return true;
}

static void write_amounts(const Map *map) {
  for (LvSpotCell cell = {0}; cell.row < map->grid->rows.n; cell.row++) {
    for (cell.column = 0; cell.column < map->grid->columns.n; cell.column++) {
      const LvRect box = box_of(map, cell);
      const double width = set_amount(map, cell);
      const LvColor ink = lv_plot_ink_on(color_of(map, amount_at(map->grid, cell)), map->pen.sheet);
      lv_plot_pen_write(&map->pen, box.x + (box.width - width) / 2, box.y + box.height / 2, ink);
    }
  }
}

static double title_room(const LvGrid *grid) {
  return grid->unit_title ? LV_PLOT_LINE + 2 : 0;
}

static void draw_color_bar(Map *map, double room) {
  const LvPlotPen *pen = &map->pen;
  const LvInks *inks = pen->sheet->inks;
  const LvRect bar = lv_plot_snap((LvRect){map->plot.x + map->plot.width + BAR_GAP, map->plot.y,
                                           BAR_WIDTH, fmin(map->plot.height, MAX_BAR_HEIGHT)},
                                  pen->sheet);
  cairo_pattern_t *ramp = cairo_pattern_create_linear(0, bar.y + bar.height, 0, bar.y);
  for (int i = 0; i < N_COLORS; i += 17) {
    const LvColor color = map->colors[i];
    cairo_pattern_add_color_stop_rgb(ramp, i / (N_COLORS - 1.0), lv_color_channel(color, 16),
                                     lv_color_channel(color, 8), lv_color_channel(color, 0));
  }
  lv_plot_pen_trace(pen, bar);
  cairo_set_source(pen->cr, ramp);
  cairo_fill(pen->cr);
  cairo_pattern_destroy(ramp);

  const double widest = lv_plot_scale_mark(&map->scale, pen, bar.height, true);
  const double right = bar.x + bar.width;
  for (unsigned i = 0; i < map->scale.n_marks; i++) {
    const LvPlotMark *mark = &map->scale.marks[i];
    const double y =
        bar.y + 0.5 + (bar.height - 1) * (1 - lv_plot_scale_share(&map->scale, mark->amount));
    lv_plot_pen_rule(pen, (LvRect){right, y, LV_PLOT_TICK, 0}, inks->rule);
    lv_plot_pen_set(pen, mark->label, -1);
    lv_plot_pen_write(pen, right + LV_PLOT_GAP, y, inks->dim_text);
  }
  const double x = fmin(right + LV_PLOT_GAP + widest,
                        map->plot.x + map->plot.width + room - title_room(map->grid));
  lv_plot_pen_side_title(
      pen, map->grid->unit_title,
      (LvRect){x + 3, bar.y - HEADROOM, LV_PLOT_LINE - 1, bar.height + 2 * HEADROOM});
}

/* A shorter bar may get other marks, so the room is that of the widest at any length. */
static double color_bar_room(Map *map, double height) {
  double widest = 0;
  for (int quarters = 1; quarters <= 4; quarters++)
    widest = fmax(widest, lv_plot_scale_mark(&map->scale, &map->pen,
                                             fmin(height, MAX_BAR_HEIGHT) * quarters / 4, true));
  return BAR_GAP + BAR_WIDTH + LV_PLOT_GAP + widest + title_room(map->grid);
}

static LvRect fit_plot(const LvGrid *grid, LvRect room, double bottom) {
  room.height -= fmax(bottom, HEADROOM);
  if (!grid->is_square)
    return room;
  const double side = fmin(room.width / grid->columns.n, room.height / grid->rows.n);
  return (LvRect){room.x + (room.width - side * grid->columns.n) / 2, room.y,
                  side * grid->columns.n, side * grid->rows.n};
}

static double ask_bottom(const Map *map, LvRect room, double bottom) {
  room.width = fit_plot(map->grid, room, bottom).width;
  return lv_plot_columns_room(&map->grid->columns, &map->pen, room);
}

/* Sets the plot's place, and returns the room below it. Turned labels shrink square cells, maybe so
 * far that they stay level after all. */
static double place_plot(Map *map, LvRect room) {
  const double level = ask_bottom(map, (LvRect){.width = room.width}, 0);
  const double turned = ask_bottom(map, room, level);
  const double bottom = ask_bottom(map, room, turned);
  map->plot = lv_plot_snap(fit_plot(map->grid, room, bottom), map->pen.sheet);
  return bottom;
}

/* Wide columns of thin rows would run into each other. */
static void part_columns(const Map *map) {
  const LvRect *plot = &map->plot;
  const double width = plot->width / map->grid->columns.n;
  if (map->grid->columns.trace || width < MIN_LABELLED_WIDTH)
    return;
  for (uint32_t column = 1; column < map->grid->columns.n; column++)
    lv_plot_pen_rule(&map->pen, (LvRect){plot->x + column * width, plot->y, 0, plot->height},
                     map->pen.sheet->inks->background);
}

static void draw_all(Map *map, LvRect area, unsigned plot) {
  const LvGrid *grid = map->grid;
  const LvChartSheet *sheet = map->pen.sheet;
  const bool has_bar = find_scale(grid, &map->scale) && sheet->shows_legend;
  const double right = has_bar ? color_bar_room(map, area.height) : 0;
  const double left =
      lv_plot_rows_room(&grid->rows, &map->pen, (area.width - right) * LV_PLOT_SIDE_SHARE);
  const double bottom =
      place_plot(map, (LvRect){area.x + left, area.y + HEADROOM, area.width - left - right,
                               area.height - HEADROOM});
  if (map->plot.width <= 0 || map->plot.height <= 0)
    return;

  const LvRect cell = box_of(map, (LvSpotCell){0});
  const double side = fmin(cell.width, cell.height);
  const bool is_few = (size_t)grid->rows.n * grid->columns.n <= MAX_SHAPES;
  /* Viewers show seams between shapes that touch. */
  if (side >= MIN_PARTED_SIZE - 1 && (is_few || !sheet->is_vector)) {
    draw_shapes(map);
    lv_spots_add_grid(sheet->spots, plot, map->plot, grid->rows.n, grid->columns.n);
  } else {
    draw_image(map, plot);
    part_columns(map);
  }
  if (amounts_fit(map))
    write_amounts(map);
  lv_plot_rows_draw(&grid->rows, &map->pen, map->plot, left);
  const double end =
      has_bar ? map->plot.x + map->plot.width + BAR_GAP + BAR_WIDTH : area.x + area.width;
  lv_plot_columns_draw(&grid->columns, &map->pen, map->plot, bottom,
                       (LvRect){area.x, area.y, end - area.x, area.height});
  if (has_bar)
    draw_color_bar(map, right);
}

void lv_plot_grid(const LvGrid *grid, const LvChartSheet *sheet, LvRect area, unsigned plot,
                  cairo_t *cr) {
  if (grid->rows.n == 0 || grid->columns.n == 0)
    return;
  Map map = {.grid = grid, .pen = lv_plot_pen_new(sheet, cr)};
  for (int i = 0; i < N_COLORS; i++) {
    const double share = i / (N_COLORS - 1.0);
    map.colors[i] =
        sheet->is_grey ? lv_color_mix(LIGHTEST_GREY, DARKEST_GREY, share) : lv_heat_color(share);
  }
  draw_all(&map, area, plot);
  lv_plot_pen_clear(&map.pen);
}
