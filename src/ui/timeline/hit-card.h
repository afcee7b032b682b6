/* A table of what lies under the pointer, as a tooltip shows it. */
#pragma once

#include <gtk/gtk.h>

#include "render/hit.h"

/* `scale` is device pixels to a logical one. */
GtkWidget *lv_hit_card_new(const LvHit *hit, int scale);
