/* The options of render that set a figure's format, size and text. */
#pragma once

#include "cli/invocation.h"
#include "render/figures/figure-settings.h"

/* As typed; NULL or FALSE where absent. */
typedef struct {
  char *output;
  char *preset;
  char *size;
  char *dpi;
  char *font;
  char *font_size;
  char *title;
  char *palette;
  gboolean hides_legend;
  gboolean hides_messages;
} LvFigureOptions;

/* Changes what the options name, and leaves the rest of `settings`. An error is one of wrong usage.
 */
bool lv_figure_options_apply(const LvFigureOptions *options, LvFigureSettings *settings,
                             GError **error);

void lv_figure_options_clear(LvFigureOptions *options);
