#include "render/charts/spots.h"

typedef struct {
  LvSpot spot;
  uint32_t n_rows; /* 0 unless it is a grid */
  uint32_t n_columns;
  LvSpotCell *shown; /* or NULL */
} Region;

struct LvSpots {
  GArray *regions;
};

static void clear_region(void *data) {
  g_free(((Region *)data)->shown);
}

LvSpots *lv_spots_new(void) {
  LvSpots *spots = g_new(LvSpots, 1);
  spots->regions = g_array_new(FALSE, FALSE, sizeof(Region));
  g_array_set_clear_func(spots->regions, clear_region);
  return spots;
}

void lv_spots_free(LvSpots *spots) {
  g_array_unref(spots->regions);
  g_free(spots);
}

void lv_spots_add(LvSpots *spots, LvSpot spot) {
  if (spots != NULL)
    g_array_append_vals(spots->regions, &(Region){.spot = spot}, 1);
}

void lv_spots_add_grid(LvSpots *spots, unsigned plot, LvRect area, uint32_t n_rows,
                       uint32_t n_columns) {
  lv_spots_add_thinned_grid(spots, plot, area, n_rows, n_columns, NULL);
}

void lv_spots_add_thinned_grid(LvSpots *spots, unsigned plot, LvRect area, uint32_t n_rows,
                               uint32_t n_columns, const LvSpotCell *shown) {
  if (spots == NULL || n_rows == 0 || n_columns == 0)
    return;
  const Region grid = {
      {plot, 0, 0, area}, n_rows, n_columns, g_memdup2(shown, sizeof *shown * n_rows * n_columns)};
  g_array_append_val(spots->regions, grid);
}

static LvSpot find_cell(const Region *grid, double x, double y) {
  const LvRect area = grid->spot.area;
  const double width = area.width / grid->n_columns;
  const double height = area.height / grid->n_rows;
  const uint32_t column = MIN((uint32_t)((x - area.x) / width), grid->n_columns - 1);
  const uint32_t row = MIN((uint32_t)((y - area.y) / height), grid->n_rows - 1);
  const LvSpotCell cell =
      grid->shown ? grid->shown[(size_t)row * grid->n_columns + column] : (LvSpotCell){row, column};
  return (LvSpot){grid->spot.plot,
                  cell.row,
                  cell.column,
                  {area.x + column * width, area.y + row * height, width, height}};
}

bool lv_spots_find(const LvSpots *spots, double x, double y, LvSpot *found) {
  for (guint i = spots->regions->len; i-- > 0;) {
    const Region *region = &g_array_index(spots->regions, Region, i);
    const LvRect area = region->spot.area;
    if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height) {
      *found = region->n_rows > 0 ? find_cell(region, x, y) : region->spot;
      return true;
    }
  }
  return false;
}
