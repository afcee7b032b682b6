/* Shows a figure as a sheet of paper, as large as fits. The last one stays until the next has been
 * painted on an errand. Its accessible description is the figure's size once that is done.
 *
 * Signal: failed(const char *message)   the picture could not be made */
#pragma once

#include <gtk/gtk.h>

#include "ui/export/figure-subject.h"

#define LV_TYPE_FIGURE_PREVIEW (lv_figure_preview_get_type())
G_DECLARE_FINAL_TYPE(LvFigurePreview, lv_figure_preview, LV, FIGURE_PREVIEW, GtkDrawingArea)

/* Takes a reference of its own. The settings must pass their check. */
void lv_figure_preview_show(LvFigurePreview *self, LvFigureSubject *subject,
                            const LvFigureSettings *settings);
