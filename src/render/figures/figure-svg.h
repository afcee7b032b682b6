/* What cairo's SVG lacks. */
#pragma once

#include "render/figures/figure-settings.h"

/* Sets the size, and numbers the elements from 1: cairo counts them over the whole process. */
void lv_figure_finish_svg(GString *svg, const LvFigureSettings *settings);
