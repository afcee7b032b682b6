/* The timelines of a page, one above the other. Where there are several, each has a header, and one
 * is active: the one that was last used, or on which the pointer has rested.
 *
 * Signal: activated() */
#pragma once

#include "ui/coupling.h"
#include "ui/run-pane.h"

#define LV_TYPE_RUN_STACK (lv_run_stack_get_type())
G_DECLARE_FINAL_TYPE(LvRunStack, lv_run_stack, LV, RUN_STACK, GtkBox)

LvRunStack *lv_run_stack_new(LvCoupling *coupling);

const LvRunParts *lv_run_stack_get_parts(LvRunStack *self, guint run);
guint lv_run_stack_get_active(LvRunStack *self);

/* With several runs: opens the ways to align them. */
void lv_run_stack_offer_alignment(LvRunStack *self);
