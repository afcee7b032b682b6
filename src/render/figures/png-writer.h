/* PNG with a resolution, which cairo does not write, at a fraction of its time. */
#pragma once

#include <cairo.h>
#include <glib.h>
#include <stdbool.h>

/* Appends an RGB24 image. A `dpi` of 0 is not recorded. False if memory does not suffice. */
bool lv_png_append(GString *file, cairo_surface_t *image, double dpi);

/* Has an SVG surface embed the image in this encoding. It holds until the image changes. */
void lv_png_attach(cairo_surface_t *image);
