/* The squarified layout of Bruls, Huizing and van Wijk. */
#pragma once

#include <stddef.h>

#include "render/rect.h"

/* Tiles `area` with `n` boxes, as near to squares as it can, whose areas are proportional to the
 * `amounts`. Those are above 0, and best given largest first. Linear cost. */
void lv_squarify(const double *amounts, size_t n, LvRect area, LvRect *boxes);
