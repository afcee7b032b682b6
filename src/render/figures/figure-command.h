/* The command line that makes a figure again. */
#pragma once

#include "render/comparison.h"
#include "render/figures/figure-settings.h"
#include "render/view-scope.h"

/* `loomview-cli render TRACE options… -o OUTPUT`, quoted for a shell; or NULL where options cannot
 * express the view, which must then be saved. `paths` are the trace's and those of any further
 * runs, ending with NULL. `reader_options` are the loader's, or NULL. */
char *lv_figure_dup_command(const LvTrace *trace, const char *const *paths,
                            const char *const *reader_options, const LvView *view,
                            const LvFigureSettings *settings, const char *output);

/* The same for the stacked timelines of compared runs, with a path for each. They must all be read
 * with those options, and none may be a prediction. */
char *lv_figure_dup_stack_command(const LvComparedRun *runs, size_t n_runs,
                                  const char *const *paths, const char *const *reader_options,
                                  const LvFigureSettings *settings, const char *output);

/* `loomview-cli render VIEW -o OUTPUT`, for a saved view. */
char *lv_figure_dup_saved_command(const char *view_path, const char *output);
