/* Which picture a figure is, and how it is laid out and stored. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  LV_FIGURE_PDF,
  LV_FIGURE_SVG,
  LV_FIGURE_PNG,
} LvFigureFormat;

typedef enum {
  LV_FIGURE_PALETTE_VIEW,        /* the colours on screen */
  LV_FIGURE_PALETTE_COLOR_BLIND, /* by category, in place of those that the trace declares */
  LV_FIGURE_PALETTE_GREY,
} LvFigurePalette;

typedef enum {
  LV_FIGURE_ONE_COLUMN,
  LV_FIGURE_TWO_COLUMNS,
  LV_FIGURE_SLIDE,
  LV_FIGURE_SCREEN, /* 1600 × 900 pixels; a window puts its own size in their place */
} LvFigurePreset;

/* The words of the command line and of files, in the order of each enum. They end with NULL. */
extern const char *const lv_figure_format_names[]; /* also the endings of file names */
extern const char *const lv_figure_palette_names[];
extern const char *const lv_figure_preset_names[];

#define LV_MM_PER_INCH 25.4

#define LV_FIGURE_MAX_SIDE 32767 /* cairo's limit, in pixels */
#define LV_FIGURE_MIN_DPI 24
#define LV_FIGURE_MAX_DPI 2400
#define LV_FIGURE_MIN_FONT_SIZE 3
#define LV_FIGURE_MAX_FONT_SIZE 96

/* A plain value: copy it by assignment. */
typedef struct {
  const struct LvChartKind *chart; /* what it shows; NULL for the timeline */
  LvFigureFormat format;
  double width; /* millimetres if `is_mm`, and else pixels */
  double height;
  bool is_mm;
  double dpi;       /* relates pixels to millimetres and points */
  char font[128];   /* a family, or "" for the default; set both texts with the functions below */
  double font_size; /* points */
  char title[512];  /* plain text, or "" */
  bool shows_legend;
  bool shows_arrows; /* false leaves out those that the view has */
  LvFigurePalette palette;
  /* Logical pixels of the timeline on screen, which decide the rows in sight of a view that
   * scrolls. */
  double screen_height;
} LvFigureSettings;

/* A PDF with a legend and arrows, no title, and the view's colours. */
LvFigureSettings lv_figure_settings_of_preset(LvFigurePreset preset);

/* Changes only the size, the dpi and the font size. */
void lv_figure_settings_apply_preset(LvFigureSettings *settings, LvFigurePreset preset);

/* Both make valid UTF-8 of any bytes, and cut what is too long. */
void lv_figure_settings_set_font(LvFigureSettings *settings, const char *family);
void lv_figure_settings_set_title(LvFigureSettings *settings, const char *title);

/* By its ending, in either case. False if that names no format. */
bool lv_figure_format_of_path(const char *path, LvFigureFormat *format);

/* The size at its dpi, rounded. */
void lv_figure_settings_get_pixels(const LvFigureSettings *settings, double *width, double *height);

/* Whether the size, the dpi and the font size lie within the limits above. */
bool lv_figure_settings_check(const LvFigureSettings *settings, GError **error);
