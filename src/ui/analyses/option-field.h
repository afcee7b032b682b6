/* The widget that edits one value of an option: a combo box, check box, spin button, slider,
 * searchable list of states or entry.
 *
 * Signals: edited()   by the user */
#pragma once

#include <gtk/gtk.h>

#include "analysis/option.h"
#include "model/trace.h"

#define LV_TYPE_OPTION_FIELD (lv_option_field_get_type())
G_DECLARE_FINAL_TYPE(LvOptionField, lv_option_field, LV, OPTION_FIELD, GtkBox)

/* `is_further` is for a repeating option's second and later values. */
LvOptionField *lv_option_field_new(const LvOption *option, LvTrace *trace, bool is_further);

/* What an LV_OPTION_NAME lists. Set its text afterwards. */
void lv_option_field_offer(LvOptionField *self, const char *const *names);

/* NULL is no value. The text need not pass the option's check. */
const char *lv_option_field_get_text(LvOptionField *self);

/* Without a signal. `fallback`, or NULL, is what to show while there is no value. */
void lv_option_field_set_text(LvOptionField *self, const char *text, const char *fallback);
