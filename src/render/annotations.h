/* What the user has put on a picture: the selection with its length, and the bookmarks' flags. */
#pragma once

#include "render/layout.h"

/* The tags that lie on the ruler. Those of bookmarks lose their text where it has no room. */
GArray *lv_annotations_place_tags(const LvLayout *layout);

/* Whether one of them covers any of the ruler's text from `left` to `right`. */
bool lv_annotations_cover(const GArray *tags, double left, double right);

/* On top of the rows and the ruler. */
void lv_annotations_draw(const LvLayout *layout, const GArray *tags, cairo_t *cr);
