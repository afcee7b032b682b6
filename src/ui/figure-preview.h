/* Shows a figure as a sheet of paper, as large as fits. The last one stays until the next has been
 * painted on an errand. Its accessible description is the figure's size once that is done. */
#pragma once

#include <gtk/gtk.h>

#include "render/figure.h"

#define LV_TYPE_FIGURE_PREVIEW (lv_figure_preview_get_type())
G_DECLARE_FINAL_TYPE(LvFigurePreview, lv_figure_preview, LV, FIGURE_PREVIEW, GtkDrawingArea)

/* Takes `picture`. The settings must pass their check. */
void lv_figure_preview_show(LvFigurePreview *self, LvPicture *picture,
                            const LvFigureSettings *settings);
