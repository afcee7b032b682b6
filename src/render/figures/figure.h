/* A picture that stands on its own, as PDF, SVG or PNG. Any thread may make one. */
#pragma once

#include "render/comparison.h"
#include "render/figures/figure-settings.h"
#include "render/timeline.h"

/* What a picture is drawn for. Its lengths are logical pixels, in which text is LV_TEXT_SIZE. */
typedef struct {
  const LvFigureSettings *settings;
  double width;
  double height;
  double scale;   /* pixels of an image to a logical one */
  bool is_vector; /* shapes stay shapes, and should while they are few */
} LvSheet;

/* With the room of the title. */
LvSheet lv_figure_sheet(const LvFigureSettings *settings, bool is_vector);

/* What a figure shows under its title. A kind of view embeds this at the start of its own struct.
 */
typedef struct LvPicture LvPicture;
struct LvPicture {
  /* On white. All text from text.h comes in the figure's font and size. */
  void (*draw)(const LvPicture *picture, const LvSheet *sheet, cairo_t *cr);
  void (*free)(LvPicture *picture);
  /* Optional, where drawing twice is costly: a part of the images that `draw` would embed, and
   * which `share` of them it is. NULL if they hold too little detail to make a large file. */
  cairo_surface_t *(*paint_sample)(const LvPicture *picture, const LvSheet *sheet, double *share);
};

void lv_picture_free(LvPicture *picture);

/* The timeline with its legend. Copies `view`. `screen` is the layout that shows it in a window, or
 * NULL for one of the settings' screen height: the figure has just the rows in sight there. */
LvPicture *lv_timeline_picture_new(LvTimeline *timeline, const LvView *view,
                                   const LvLayout *screen);

/* Runs that lv_comparison_join has joined, above each other under their names, with one axis and
 * one legend. Copies the views and names. `screen_heights` are those of their layouts in a window,
 * or NULL. */
LvPicture *lv_stack_picture_new(const LvComparedRun *runs, size_t n_runs,
                                const double *screen_heights);

/* The bytes of the file, which depend on nothing but the arguments and the installed fonts. NULL
 * if the settings fail lv_figure_settings_check, or memory does not suffice. */
GBytes *lv_figure_encode(const LvPicture *picture, const LvFigureSettings *settings,
                         GError **error);

/* Replaces `path` only once the file is complete. */
bool lv_figure_write(const LvPicture *picture, const LvFigureSettings *settings, const char *path,
                     GError **error);

/* A preview: the same figure, scaled to `width` units of `cr`, from its origin. It reads records,
 * so a window draws it into an image on a worker. The settings must pass their check. */
void lv_figure_draw_preview(const LvPicture *picture, const LvFigureSettings *settings, cairo_t *cr,
                            double width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvPicture, lv_picture_free)
