/* A legend on paper: keys and their meanings, set in lines. Lengths are logical pixels. */
#pragma once

#include "render/color.h"

typedef enum {
  LV_KEY_PATCH,
  LV_KEY_TRIANGLE,
  LV_KEY_ARROW,
  LV_KEY_BARS,
  LV_KEY_HATCH,
  LV_KEY_TRAIL,
  LV_KEY_OUTLINE,
} LvKeyShape;

/* With the middle of its left edge at (`x`, `y`). */
void lv_key_draw(LvKeyShape shape, LvColor color, const LvInks *inks, cairo_t *cr, double x,
                 double y, double size);

/* "12 more", for what a list leaves out. */
char *lv_legend_dup_more(uint32_t n_left);

typedef struct LvFigureLegend LvFigureLegend;

/* For the calling thread. It drops the notes, and then the last keys, to fit `max_height`. */
LvFigureLegend *lv_figure_legend_new(double width, double max_height);
void lv_figure_legend_free(LvFigureLegend *legend);

/* In place of those of paper. */
void lv_figure_legend_set_inks(LvFigureLegend *legend, const LvInks *inks);

/* The texts are printable, and are copied. `note` may be NULL. */
void lv_figure_legend_add(LvFigureLegend *legend, LvKeyShape shape, LvColor color, const char *name,
                          const char *note);

/* The key that was added last is only counted, if the legend is long. */
void lv_figure_legend_mark_minor(LvFigureLegend *legend);

/* One key at the end that is never dropped. */
void lv_figure_legend_set_closing(LvFigureLegend *legend, LvKeyShape shape, LvColor color,
                                  const char *name);

/* Places the keys, and returns their height. */
double lv_figure_legend_arrange(LvFigureLegend *legend);

/* It begins at `indent` as far as its lines leave room for that. */
void lv_figure_legend_draw(const LvFigureLegend *legend, cairo_t *cr, double indent, double top);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFigureLegend, lv_figure_legend_free)
