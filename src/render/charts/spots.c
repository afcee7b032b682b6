#include "render/charts/spots.h"

typedef struct {
  LvSpot spot;
  uint32_t n_rows; /* 0 unless it is a grid */
  uint32_t n_columns;
} Region;

struct LvSpots {
  GArray *regions;
};

LvSpots *lv_spots_new(void) {
  LvSpots *spots = g_new(LvSpots, 1);
  spots->regions = g_array_new(FALSE, FALSE, sizeof(Region));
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
  if (spots != NULL && n_rows > 0 && n_columns > 0)
    g_array_append_vals(spots->regions, &(Region){{plot, 0, 0, area}, n_rows, n_columns}, 1);
}

static LvSpot find_cell(const Region *grid, double x, double y) {
  const LvRect area = grid->spot.area;
  const double width = area.width / grid->n_columns;
  const double height = area.height / grid->n_rows;
  const uint32_t column = MIN((uint32_t)((x - area.x) / width), grid->n_columns - 1);
  const uint32_t row = MIN((uint32_t)((y - area.y) / height), grid->n_rows - 1);
  return (LvSpot){grid->spot.plot,
                  row,
                  column,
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
