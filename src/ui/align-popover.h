/* Aligns compared runs at their starts, or at a call of a region, which is sought on a worker. */
#pragma once

#include <gtk/gtk.h>

#include "ui/coupling.h"

#define LV_TYPE_ALIGN_POPOVER (lv_align_popover_get_type())
G_DECLARE_FINAL_TYPE(LvAlignPopover, lv_align_popover, LV, ALIGN_POPOVER, GtkPopover)

GtkWidget *lv_align_popover_new(LvCoupling *coupling);
