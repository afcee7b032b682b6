#include "render/band.h"

#include "model/vectorised.h"

#define PIXELS_PER_CACHE_LINE 16

void lv_band_init(LvBand *band, cairo_surface_t *image, uint32_t first_column, uint32_t width,
                  uint32_t reach, LvColor background) {
  const uint32_t n_ring_lines = 1U << g_bit_storage(reach + 2);
  *band = (LvBand){
      .pixels = (uint32_t *)cairo_image_surface_get_data(image) + first_column,
      .stride = cairo_image_surface_get_stride(image) / sizeof(uint32_t),
      .width = width,
      .height = cairo_image_surface_get_height(image),
      .ring_mask = n_ring_lines - 1,
      .background = lv_tint_of(background),
      .steps = g_new0(LvTint, (size_t)n_ring_lines * width),
      .sums = g_new(LvTint, width),
      .across = g_new0(LvAcross, width + 1),
  };
  const LvTint rounding = lv_tint_of(0x010101) << (LV_BAND_SHIFT - 1);
  for (uint32_t column = 0; column < width; column++)
    band->sums[column] = (band->background << LV_BAND_SHIFT) + rounding;
}

static inline uint32_t pixel_of(LvTint sum) {
  return LV_RGB((uint32_t)(sum >> (26 + LV_BAND_SHIFT) & 0xff0000) |
                (uint32_t)(sum >> (13 + LV_BAND_SHIFT) & 0xff00) |
                (uint32_t)(sum >> LV_BAND_SHIFT & 0xff));
}

LV_VECTORISED static void write_line(uint32_t *restrict pixels, LvTint *restrict sums,
                                     LvTint *restrict steps, size_t width) {
  for (size_t column = 0; column < width; column++) {
    sums[column] += steps[column];
    steps[column] = 0;
    pixels[column] = pixel_of(sums[column]);
  }
}

/* What was drawn across a line begins with it and ends with the next. */
static void settle_across(LvBand *band, LvTint *restrict steps, LvTint *restrict next_steps) {
  LvTint sum = 0;
  for (size_t column = 0, width = band->width; column < width; column++) {
    sum += band->across[column].whole;
    steps[column] += sum - band->across[column].late;
    next_steps[column] -= sum - band->across[column].late;
  }
  memset(band->across, 0, sizeof(LvAcross) * (band->width + 1));
  band->has_across = false;
}

void lv_band_advance(LvBand *band, uint32_t line) {
  for (; band->line < MIN(line, band->height); band->line++) {
    LvTint *steps = band->steps + (size_t)(band->line & band->ring_mask) * band->width;
    if (band->has_across)
      settle_across(band, steps,
                    band->steps + (size_t)((band->line + 1) & band->ring_mask) * band->width);
    /* A band is too narrow for the processor to see where it writes next. */
    const uint32_t *next = band->pixels + MIN(band->line + 2, band->height - 1) * band->stride;
    for (size_t column = 0; column < band->width; column += PIXELS_PER_CACHE_LINE)
      __builtin_prefetch(next + column, 1);
    write_line(band->pixels + band->line * band->stride, band->sums, steps, band->width);
  }
}

void lv_band_finish(LvBand *band) {
  lv_band_advance(band, band->height);
  g_free(band->steps);
  g_free(band->sums);
  g_free(band->across);
}
