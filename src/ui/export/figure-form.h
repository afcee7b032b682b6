/* The controls for an LvFigureSettings.
 *
 * Signal: changed()   by the user */
#pragma once

#include <gtk/gtk.h>

#include "render/figures/figure-settings.h"

#define LV_TYPE_FIGURE_FORM (lv_figure_form_get_type())
G_DECLARE_FINAL_TYPE(LvFigureForm, lv_figure_form, LV, FIGURE_FORM, GtkGrid)

/* `screen` gives the size, dpi and font size of "As on Screen". */
void lv_figure_form_fill(LvFigureForm *self, const LvFigureSettings *settings,
                         const LvFigureSettings *screen);

/* They may fail lv_figure_settings_check. */
const LvFigureSettings *lv_figure_form_get_settings(LvFigureForm *self);

/* Takes in a number that is still being typed. */
void lv_figure_form_commit(LvFigureForm *self);
