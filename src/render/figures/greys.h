/* The greyscale palette. Print tells only a few greys apart, so they go to the names that take the
 * most room in one picture, and all others share the last. */
#pragma once

#include "render/view.h"

#define LV_MAX_GREYS 6

/* Of the name that is `rank` from the largest, among `n_names`. */
LvColor lv_grey_of_rank(guint rank, guint n_names);

/* Replaces all of the view's colours. `legend` is that of the picture in colour. Returns the grey
 * that several names share, or 0 if each has its own. */
LvColor lv_view_turn_grey(LvView *view, const GArray *legend);
