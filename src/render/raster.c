#include "render/raster.h"

#include <math.h>

#define HEAD_SLOPE 0.4
#define VECTOR_HALO 0.65 /* of the width and alpha, since it lies on light states too */

/* Positions along a line count in this fraction of a pixel. */
#define SHIFT 16
#define ONE (1 << SHIFT)

typedef struct {
  LvColor color;
  uint32_t floor; /* of the unused byte */
  uint32_t gain;  /* turns cover times the room above the floor into a weight of 256, by >> 22 */
  bool is_halo;
  bool is_unlimited;
} Ink;

LvRaster lv_raster_of(cairo_surface_t *image) {
  return (LvRaster){.pixels = (uint32_t *)cairo_image_surface_get_data(image),
                    .stride = cairo_image_surface_get_stride(image) / sizeof(uint32_t),
                    .width = cairo_image_surface_get_width(image),
                    .bottom = cairo_image_surface_get_height(image)};
}

/* Moves the end (a, b) along the line to `low` ≤ a ≤ `high`. */
static void pull_in(double *a, double *b, double slope, double low, double high) {
  const double inside = CLAMP(*a, low, high);
  if (inside != *a)
    *b += (inside - *a) * slope;
  *a = inside;
}

static bool clip_axis(double *a0, double *b0, double *a1, double *b1, double low, double high) {
  if (MAX(*a0, *a1) < low || MIN(*a0, *a1) > high)
    return false;
  if (MIN(*a0, *a1) < low || MAX(*a0, *a1) > high) {
    const double slope = (*b1 - *b0) / (*a1 - *a0);
    pull_in(a0, b0, slope, low, high);
    pull_in(a1, b1, slope, low, high);
  }
  return true;
}

bool lv_segment_clip(LvSegment *segment, double left, double top, double right, double bottom) {
  return clip_axis(&segment->x0, &segment->y0, &segment->x1, &segment->y1, left, right) &&
         clip_axis(&segment->y0, &segment->x0, &segment->y1, &segment->x1, top, bottom);
}

void lv_raster_fill(const LvRaster *raster, int x, int y, int width, int height, LvColor color,
                    double alpha) {
  if (raster->cr) {
    lv_color_fill(raster->cr, (LvRect){x, y, width, height}, color, alpha);
    return;
  }
  for (int line = MAX(y, raster->top); line < MIN(y + height, raster->bottom); line++) {
    uint32_t *pixels = raster->pixels + line * raster->stride;
    for (int column = MAX(x, 0); column < MIN(x + width, raster->width); column++)
      pixels[column] = LV_RGB(lv_color_blend(pixels[column], color, (uint32_t)(alpha * 256)));
  }
}

static Ink ink_of(const LvStroke *stroke) {
  if (stroke->max_cover == LV_HALO || stroke->max_cover == LV_UNLIMITED)
    return (Ink){stroke->color, 0, (uint32_t)(stroke->alpha * 256), stroke->max_cover == LV_HALO,
                 stroke->max_cover == LV_UNLIMITED};
  const uint32_t range = MAX((uint32_t)(stroke->max_cover * 255), 1);
  return (Ink){stroke->color, 255 - range, (uint32_t)(stroke->alpha * (1 << 22) / range), false,
               false};
}

/* `cover` is of 256. */
static inline void dab(uint32_t *pixel, Ink ink, uint32_t cover) {
  if (ink.is_unlimited) {
    *pixel = LV_RGB(lv_color_blend(*pixel, ink.color, cover * ink.gain >> 8));
    return;
  }
  if (ink.is_halo) {
    if (*pixel >> 24 == 0xff &&
        abs(lv_color_lightness(*pixel) - lv_color_lightness(ink.color)) >= LV_MIN_HALO_CONTRAST)
      *pixel = LV_RGB(lv_color_blend(*pixel, ink.color, cover * ink.gain >> 8));
    return;
  }
  const uint32_t bare = *pixel >> 24;
  const uint32_t weight = (MAX(bare, ink.floor) - ink.floor) * cover * ink.gain >> 22;
  *pixel = lv_color_blend(*pixel, ink.color, weight) | (bare * (256 - weight) >> 8) << 24;
}

/* The direction in which a line advances by whole pixels, or the one across it. */
typedef struct {
  double from;
  double to;
  int low;
  int high;
  size_t stride;
} Axis;

static void walk(uint32_t *pixels, Axis along, Axis across, double width, Ink ink) {
  const double slope = (across.to - across.from) / (along.to - along.from);
  const int first = MAX((int)floor(MIN(along.from, along.to) + 0.5), along.low);
  const int end = MIN((int)floor(MAX(along.from, along.to) + 0.5), along.high);
  const int64_t thickness = (int64_t)(width * sqrt(1 + slope * slope) * ONE);
  const int64_t step = (int64_t)(slope * ONE);
  int64_t near =
      (int64_t)((across.from + (first + 0.5 - along.from) * slope) * ONE) - thickness / 2;
  for (int i = first; i < end; i++, near += step) {
    const int64_t far = MIN(near + thickness, (int64_t)across.high * ONE);
    for (int64_t at = MAX(near, (int64_t)across.low * ONE); at < far; at = (at | (ONE - 1)) + 1) {
      const int64_t cover = MIN(far, (at | (ONE - 1)) + 1) - at;
      dab(pixels + i * along.stride + (at >> SHIFT) * across.stride, ink, cover >> (SHIFT - 8));
    }
  }
}

void lv_raster_trace_marker(const LvRaster *raster, double x, double y, double half, double height,
                            bool is_diamond, LvColor color) {
  cairo_move_to(raster->cr, x - half, y);
  cairo_line_to(raster->cr, x, y + height);
  cairo_line_to(raster->cr, x + half, y);
  if (is_diamond)
    cairo_line_to(raster->cr, x, y - height);
  lv_color_set_source(raster->cr, color, 1);
  cairo_fill(raster->cr);
}

static void trace_line(const LvRaster *raster, LvSegment segment, const LvStroke *stroke) {
  const bool is_halo = stroke->max_cover == LV_HALO;
  if (is_halo && !raster->has_halos)
    return;
  const double strength = is_halo ? VECTOR_HALO : 1;
  cairo_move_to(raster->cr, segment.x0, segment.y0);
  cairo_line_to(raster->cr, segment.x1, segment.y1);
  cairo_set_line_width(raster->cr, stroke->width * strength);
  lv_color_set_source(raster->cr, stroke->color, stroke->alpha * strength);
  cairo_stroke(raster->cr);
}

/* (`back_x`, `back_y`) leads from the tip to the middle of its base. */
static void trace_head(cairo_t *cr, double x, double y, double back_x, double back_y,
                       const LvStroke *stroke) {
  cairo_move_to(cr, x, y);
  cairo_line_to(cr, x + back_x + back_y * HEAD_SLOPE, y + back_y - back_x * HEAD_SLOPE);
  cairo_line_to(cr, x + back_x - back_y * HEAD_SLOPE, y + back_y + back_x * HEAD_SLOPE);
  lv_color_set_source(cr, stroke->color, stroke->alpha);
  cairo_fill(cr);
}

void lv_raster_line(const LvRaster *raster, LvSegment segment, const LvStroke *stroke) {
  const double margin = stroke->width + 1;
  if (!lv_segment_clip(&segment, -margin, raster->top - margin, raster->width + margin,
                       raster->bottom + margin))
    return;
  if (raster->cr) {
    trace_line(raster, segment, stroke);
    return;
  }
  const Axis x = {segment.x0, segment.x1, 0, raster->width, 1};
  const Axis y = {segment.y0, segment.y1, raster->top, raster->bottom, raster->stride};
  if (fabs(x.to - x.from) > fabs(y.to - y.from))
    walk(raster->pixels, x, y, stroke->width, ink_of(stroke));
  else if (y.to != y.from)
    walk(raster->pixels, y, x, stroke->width, ink_of(stroke));
}

void lv_raster_head(const LvRaster *raster, LvSegment segment, double length,
                    const LvStroke *stroke) {
  const double reach = length * 1.1 + 1;
  if (segment.x1 < -reach || segment.x1 > raster->width + reach ||
      segment.y1 < raster->top - reach || segment.y1 > raster->bottom + reach)
    return;
  const double distance = hypot(segment.x1 - segment.x0, segment.y1 - segment.y0);
  if (distance == 0)
    return;
  const double back_x = (segment.x0 - segment.x1) / distance;
  const double back_y = (segment.y0 - segment.y1) / distance;
  if (raster->cr) {
    trace_head(raster->cr, segment.x1, segment.y1, back_x * length, back_y * length, stroke);
    return;
  }
  const double radius = length * 0.65 + 1;
  const double middle_x = segment.x1 + back_x * length / 2;
  const double middle_y = segment.y1 + back_y * length / 2;
  const Ink ink = ink_of(stroke);
  for (int y = MAX((int)(middle_y - radius), raster->top);
       y < MIN((int)(middle_y + radius) + 1, raster->bottom); y++) {
    for (int x = MAX((int)(middle_x - radius), 0);
         x < MIN((int)(middle_x + radius) + 1, raster->width); x++) {
      const double back = (x + 0.5 - segment.x1) * back_x + (y + 0.5 - segment.y1) * back_y;
      const double side = fabs((x + 0.5 - segment.x1) * back_y - (y + 0.5 - segment.y1) * back_x);
      const double cover = MIN(back * HEAD_SLOPE - side, length - back) + 0.5;
      if (cover > 0)
        dab(raster->pixels + y * raster->stride + x, ink, (uint32_t)(MIN(cover, 1) * 256));
    }
  }
}
