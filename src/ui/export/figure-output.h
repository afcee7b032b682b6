/* Makes a figure on a worker, for a file or the clipboard. The outcome goes to the window's notice.
 * The program does not end before that. Both take a reference of their own. */
#pragma once

#include "ui/export/figure-subject.h"
#include "ui/window.h"

void lv_figure_output_to_file(LvWindow *window, LvFigureSubject *subject,
                              const LvFigureSettings *settings, const char *path);

/* As a PNG, whatever the format of `settings`: that is what other programs can paste. */
void lv_figure_output_to_clipboard(LvWindow *window, LvFigureSubject *subject,
                                   const LvFigureSettings *settings);
