/* A palette file: the colours that the user has given to names, for use with any trace. */
#pragma once

#include "render/view.h"

#define LV_SAVED_PALETTE_SUFFIX ".loompalette"

/* Atomic. It replaces only a palette or an empty file. */
bool lv_saved_palette_write(const LvView *view, const char *path, GError **error);

/* Adds the file's colours to the view's, over which they win. A failure changes nothing. */
bool lv_saved_palette_read(LvView *view, const char *path, GError **error);
