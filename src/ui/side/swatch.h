/* A small sample of a colour, for legends and tooltips. */
#pragma once

#include <cairo.h>

#include "model/basics.h"

/* `scale` is device pixels to a logical one. The caller destroys the surface. */
cairo_surface_t *lv_swatch_new(LvColor color, int scale);
