/* One counter, or a metric made of several, as colour over all rows. */
#pragma once

#include <gio/gio.h>

#include "analysis/state-sweep.h"
#include "render/band.h"
#include "render/layout-private.h"

/* From dark violet at 0 to yellow at 1. Lightness rises steadily, so it reads without hue too. */
LvColor lv_heat_color(double share);

/* Paints all of the band's rows that are in sight; `cells` are its columns. */
void lv_heat_map_paint(const LvLayout *layout, LvBand *band, const LvCells *cells,
                       GCancellable *cancellable);
