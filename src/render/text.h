/* Single lines of plain text. */
#pragma once

#include <pango/pangocairo.h>

/* Logical pixels. */
#define LV_TEXT_SIZE 12.0
#define LV_SMALL_TEXT_SIZE 11.0
#define LV_MIN_TEXT_SIZE 9.0

/* Starts reading the font configuration in the background, for the calling thread's first text. */
void lv_text_prepare(void);

/* Between these calls, all of the calling thread's new text is for a figure: in `family` (or the
 * default for ""), at LV_TEXT_SIZE whatever size is asked for, and not fitted to pixels. */
void lv_text_begin_paper(const char *family);
void lv_text_end_paper(void);

/* For the calling thread. Its widths are the same at every scale. */
PangoLayout *lv_text_new(double size);
void lv_text_make_bold(PangoLayout *text);

/* Sets the text, shortened in the middle to `max_width` unless that is negative, and returns its
 * width. */
double lv_text_set(PangoLayout *text, const char *string, double max_width);

/* With the middle of its capitals at `y`. */
void lv_text_draw(PangoLayout *text, cairo_t *cr, double x, double y);
