/* Sets up a figure of the window's view, with a preview, and sends it to a file or the clipboard or
 * gives its command line. The settings stay with the document. */
#pragma once

#include "ui/window.h"

#define LV_TYPE_EXPORT_DIALOG (lv_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(LvExportDialog, lv_export_dialog, LV, EXPORT_DIALOG, GtkDialog)

/* The window has a page. The outcome goes to its notice. It begins with the timeline, unless
 * the last figure was of the chart that is open. */
void lv_export_dialog_show(LvWindow *window);

/* Copies the figure as large as on screen, with no dialog. */
void lv_export_to_clipboard(LvWindow *window);

/* The same two for the chart that is open. `area` is the widget that shows it; `view` and `others`
 * are what it is of, as for lv_figure_subject_new. */
void lv_export_dialog_show_chart(LvWindow *window, GtkWidget *area, const LvView *view,
                                 GPtrArray *others);
void lv_export_chart_to_clipboard(LvWindow *window, GtkWidget *area, const LvView *view,
                                  GPtrArray *others);
