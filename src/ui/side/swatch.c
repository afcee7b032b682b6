#include "ui/side/swatch.h"

#include "render/color.h"

#define SIDE 12
#define RADIUS 3

cairo_surface_t *lv_swatch_new(LvColor color, int scale) {
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE * scale, SIDE * scale);
  cairo_surface_set_device_scale(surface, scale, scale);
  cairo_t *cr = cairo_create(surface);
  cairo_arc(cr, SIDE - RADIUS, SIDE - RADIUS, RADIUS, 0, G_PI_2);
  cairo_arc(cr, RADIUS, SIDE - RADIUS, RADIUS, G_PI_2, G_PI);
  cairo_arc(cr, RADIUS, RADIUS, RADIUS, G_PI, 3 * G_PI_2);
  cairo_arc(cr, SIDE - RADIUS, RADIUS, RADIUS, 3 * G_PI_2, 2 * G_PI);
  cairo_close_path(cr);
  lv_color_set_source(cr, color, 1);
  cairo_fill_preserve(cr);

  /* A faint rim keeps white and black visible on either theme. */
  cairo_clip_preserve(cr);
  cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.35);
  cairo_stroke(cr);
  cairo_destroy(cr);
  return surface;
}
