/* The line above a chart that one can go into: where it is, and the way back out. */
#pragma once

#include "render/charts/sheet.h"

/* The `plot` of the spot that leads out. */
#define LV_WAY_OUT_PLOT 100U

/* Takes its room from the top of `area`. `place` is NULL at the top, and `remark`, which stands at
 * the right, may be NULL too. */
void lv_way_out_draw(const char *place, const char *remark, const LvChartSheet *sheet, LvRect *area,
                     cairo_t *cr);

/* For the tooltip of that spot. */
char *lv_way_out_dup_text(void);
