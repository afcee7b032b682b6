/* Paints a vertical band of an image from top to bottom with exact area coverage.
 *
 * As a font rasteriser does, it records only where the colour changes, and running sums turn that
 * into pixels. A change costs two additions, with no branch, wherever it falls within a pixel. */
#pragma once

#include "render/color.h"

/* Positions and weights count in this fraction of a pixel. */
#define LV_BAND_SHIFT 13
#define LV_BAND_ONE (1U << LV_BAND_SHIFT)

/* A difference of colours, with each channel in 21 bits so that one operation serves all three.
 * Borrows between the channels cancel out in the sums. */
typedef uint64_t LvTint;

typedef struct {
  LvTint whole; /* from this column on */
  LvTint late;  /* the part of that which this column itself lacks */
} LvAcross;

typedef struct {
  uint32_t *pixels; /* of the band's first column */
  size_t stride;    /* in pixels */
  uint32_t width;
  uint32_t height;
  uint32_t line;    /* the first that is not yet written */
  uint32_t ceiling; /* the line above which nothing is painted */
  uint32_t ring_mask;
  LvTint background;
  LvTint *steps;    /* downwards, for a ring of lines */
  LvTint *sums;     /* of the steps so far, for each column */
  LvAcross *across; /* steps to the right within `line`, for `width` + 1 columns */
  bool has_across;
} LvBand;

/* Steps may lie up to `reach` lines below the first line that is not yet written. */
void lv_band_init(LvBand *band, cairo_surface_t *image, uint32_t first_column, uint32_t width,
                  uint32_t reach, LvColor background);

/* Writes all remaining lines. */
void lv_band_finish(LvBand *band);

/* Writes the lines above `line`, which take no further steps. */
void lv_band_advance(LvBand *band, uint32_t line);

static inline LvTint lv_tint_of(LvColor color) {
  return (LvTint)(color >> 16 & 0xff) << 42 | (LvTint)(color >> 8 & 0xff) << 21 | (color & 0xff);
}

/* The position of a line of the image, kept within it. */
static inline uint32_t lv_band_position(const LvBand *band, double line) {
  return (uint32_t)(CLAMP(line, band->ceiling, band->height) * LV_BAND_ONE + 0.5);
}

/* From `position` downwards, the colour of the columns `first` to `end` - 1 changes by `tint`. */
static inline void lv_band_step(const LvBand *band, uint32_t first, uint32_t end, uint32_t position,
                                LvTint tint) {
  const uint32_t line = position >> LV_BAND_SHIFT;
  const LvTint late = tint * (position & (LV_BAND_ONE - 1));
  const LvTint early = (tint << LV_BAND_SHIFT) - late;
  LvTint *upper = band->steps + (size_t)(line & band->ring_mask) * band->width;
  LvTint *lower = band->steps + (size_t)((line + 1) & band->ring_mask) * band->width;
  if (end == first + 1) {
    upper[first] += early;
    lower[first] += late;
    return;
  }
  for (size_t column = first; column < end; column++)
    upper[column] += early;
  for (size_t column = first; column < end; column++)
    lower[column] += late;
}

static inline void lv_band_fill(const LvBand *band, uint32_t first, uint32_t end, uint32_t top,
                                uint32_t bottom, LvTint tint) {
  lv_band_step(band, first, end, top, tint);
  lv_band_step(band, first, end, bottom, -tint);
}
