/* The bar that edits the view's query, counts its matches and steps through them. */
#pragma once

#include "ui/timeline/canvas.h"

#define LV_TYPE_FIND_BAR (lv_find_bar_get_type())
G_DECLARE_FINAL_TYPE(LvFindBar, lv_find_bar, LV, FIND_BAR, GtkBox)

typedef enum {
  LV_FIND_NEXT,
  LV_FIND_PREVIOUS,
  LV_FIND_LONGEST,
} LvFindStep;

/* Hidden until it is opened, or the view has a query. */
LvFindBar *lv_find_bar_new(LvCanvas *canvas);

/* Shows and focuses it, with the last query. */
void lv_find_bar_open(LvFindBar *self);

/* Goes to a match, once the matches are counted. */
void lv_find_bar_step(LvFindBar *self, LvFindStep step);

/* Esc then closes it from within `widget` too, as it does from the timeline. */
void lv_find_bar_take_escape_from(LvFindBar *self, GtkWidget *widget);
