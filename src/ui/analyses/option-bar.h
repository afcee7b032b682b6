/* A row with a control for each option that has a title. One that repeats always has an empty
 * field for a further value.
 *
 * Signals:
 *   edited(const char *name, const char *const *texts)   all the values that the option now has
 *   refused(const char *reason)                          a value fails the option's check */
#pragma once

#include <gtk/gtk.h>

#include "render/charts/chart.h"

#define LV_TYPE_OPTION_BAR (lv_option_bar_get_type())
G_DECLARE_FINAL_TYPE(LvOptionBar, lv_option_bar, LV, OPTION_BAR, GtkBox)

/* Once. */
void lv_option_bar_set_options(LvOptionBar *self, LvOptionList options, LvTrace *trace);

/* Without a signal. `chart` is the latest, or NULL. A number, choice or name that `values` lacks is
 * shown as the chart chose it, and its idle options are left out. */
void lv_option_bar_show_values(LvOptionBar *self, LvOptionValues values, const LvChart *chart);
