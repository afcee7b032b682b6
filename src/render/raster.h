/* Small shapes drawn straight into an RGB24 image; cairo takes twenty times as long for each.
 *
 * A pixel's unused byte counts down from 255 as translucent strokes cover it. However many cross
 * there, what lies under them keeps showing through. */
#pragma once

#include "render/color.h"

/* The lines `top` to `bottom` - 1 of an image; threads with different lines may draw at once. */
typedef struct {
  uint32_t *pixels;
  size_t stride; /* in pixels */
  int width;
  int top;
  int bottom;
  cairo_t *cr;    /* if set, shapes go there instead, in the same coordinates */
  bool has_halos; /* on `cr`, which cannot tell where one is needed */
} LvRaster;

typedef struct {
  double x0;
  double y0;
  double x1;
  double y1;
} LvSegment;

typedef struct {
  LvColor color;
  double width;
  double alpha;
  double max_cover; /* of all strokes together, from `alpha` to 1; or one of the two below */
} LvStroke;

/* Lightness out of 255 between a halo and the pixels that get it. */
#define LV_MIN_HALO_CONTRAST 160

/* A halo tints only pixels far from its own lightness, on which the opposite ink would be lost. */
#define LV_HALO 0.0

/* Covers whatever lies there, other strokes too. */
#define LV_UNLIMITED (-1.0)

LvRaster lv_raster_of(cairo_surface_t *image);

/* Cuts it to a rectangle. False if nothing is left. */
bool lv_segment_clip(LvSegment *segment, double left, double top, double right, double bottom);

void lv_raster_fill(const LvRaster *raster, int x, int y, int width, int height, LvColor color,
                    double alpha);

/* A point downwards from (`x`, `y`), `height` long and `half` wide to each side; and as much
 * upwards if `is_diamond`. Only for a raster with `cr`. */
void lv_raster_trace_marker(const LvRaster *raster, double x, double y, double half, double height,
                            bool is_diamond, LvColor color);

void lv_raster_line(const LvRaster *raster, LvSegment segment, const LvStroke *stroke);

/* An arrow's head, `length` long, with its tip at the segment's end. */
void lv_raster_head(const LvRaster *raster, LvSegment segment, double length,
                    const LvStroke *stroke);
