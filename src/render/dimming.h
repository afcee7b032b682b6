/* Fades what the view's query does not match. */
#pragma once

#include "render/palette.h"

/* The last step in making a palette. Without a query that can be read, it does nothing. */
void lv_palette_dim(LvPalette *palette, LvTrace *trace, const LvView *view);
