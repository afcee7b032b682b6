/* What cairo's files lack: a size, a resolution, and the same bytes each time. */
#pragma once

#include "render/figure-settings.h"

/* Adds the dpi. */
void lv_figure_finish_png(GString *png, double dpi);

/* Sets the size, and numbers the elements from 1: cairo counts them over the whole process. */
void lv_figure_finish_svg(GString *svg, const LvFigureSettings *settings);
