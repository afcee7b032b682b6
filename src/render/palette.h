/* The colour of everything in one trace, under one view's scheme, theme and rules. It never
 * changes. */
#pragma once

#include "render/color.h"
#include "render/spotlight.h"

/* A flame chart has no more lanes. Its last shows the innermost call of any deeper stack. */
#define LV_MAX_LANES 32

/* States of one name and colour, or of one category: a line of the legend. */
typedef struct {
  const char *name; /* owned by the trace; or a category's label */
  LvColor color;
} LvSwatch;

/* Read the members directly. Swatch 0 and shade 0 stand for no state. */
typedef struct {
  LvColor *value_colors; /* of states and events */
  LvColor *type_colors;  /* of counters and events */
  LvSwatch *swatches;
  uint32_t n_swatches;
  LvId *shown_path; /* see lv_list_shown_paths */
  uint32_t *swatch_of_path;
  LvColor *shades; /* the states' distinct colours, in the order in which they stack, upwards */
  uint32_t n_shades;
  /* 0 where it is hidden. With `dims_by_call`, a second half holds the shades inside a match. */
  uint32_t *shade_of_path;
  LvSpotlight *spotlight; /* NULL without a query */
  bool dims_by_call;
  uint32_t *lane_shades[LV_MAX_LANES]; /* only through lv_palette_lane_shades */
} LvPalette;

LvPalette *lv_palette_new(LvTrace *trace, const LvView *view);

/* Quicker, given what lv_name_colors_new has made for such a view. */
LvPalette *lv_palette_new_with_colors(LvTrace *trace, const LvView *view, GBytes *name_colors);

LvPalette *lv_palette_ref(LvPalette *palette);
void lv_palette_unref(LvPalette *palette);

static inline LvColor lv_palette_path_color(const LvPalette *palette, LvId path) {
  return palette->swatches[palette->swatch_of_path[path]].color;
}
