/* A document as it was on screen at one moment: what its figures are made from. It never changes,
 * so any thread may use it. */
#pragma once

#include "render/figures/figure.h"
#include "ui/timeline/canvas.h"

typedef struct LvFigureSubject LvFigureSubject;

/* Charts are of `view`. But where there are `others`, of LvTrace, those that take further runs are
 * of the whole runs. `others` may be NULL. Where the document is compared, the timeline and those
 * charts are of all the compared runs. */
LvFigureSubject *lv_figure_subject_new(LvCanvas *canvas, const LvView *view, GPtrArray *others);
LvFigureSubject *lv_figure_subject_ref(LvFigureSubject *subject);
void lv_figure_subject_unref(LvFigureSubject *subject);

/* The one that the picture of `settings` is of. */
const LvView *lv_figure_subject_get_view(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings);

/* The command line that writes the picture of `settings` to `output`; NULL where options cannot
 * express it. */
char *lv_figure_subject_dup_command(const LvFigureSubject *subject,
                                    const LvFigureSettings *settings, const char *output);

/* The timeline or the chart that `settings` name. It computes a chart, so call it on a worker. */
LvPicture *lv_figure_subject_new_picture(const LvFigureSubject *subject,
                                         const LvFigureSettings *settings,
                                         GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFigureSubject, lv_figure_subject_unref)

/* False if it shows a predicted run, which no command line or saved view can name. */
bool lv_figure_subject_is_of_files(const LvFigureSubject *subject,
                                   const LvFigureSettings *settings);
