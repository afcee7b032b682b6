#include "render/figures/figure-settings.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define SCREEN_HEIGHT 900

const char *const lv_figure_format_names[] = {"pdf", "svg", "png", NULL};
const char *const lv_figure_palette_names[] = {"view", "colorblind", "grey", NULL};
const char *const lv_figure_preset_names[] = {"one-column", "two-columns", "slide", "screen", NULL};

LvFigureSettings lv_figure_settings_of_preset(LvFigurePreset preset) {
  LvFigureSettings settings = {
      .shows_legend = true, .shows_arrows = true, .screen_height = SCREEN_HEIGHT};
  lv_figure_settings_apply_preset(&settings, preset);
  return settings;
}

void lv_figure_settings_apply_preset(LvFigureSettings *settings, LvFigurePreset preset) {
  static const struct {
    double width, height;
    bool is_mm;
    double dpi, font_size;
  } presets[] = {
      [LV_FIGURE_ONE_COLUMN] = {88, 60, true, 300, 7},
      [LV_FIGURE_TWO_COLUMNS] = {180, 75, true, 300, 7},
      [LV_FIGURE_SLIDE] = {1920, 1080, false, 144, 14},
      [LV_FIGURE_SCREEN] = {1600, SCREEN_HEIGHT, false, 96, 9},
  };
  settings->width = presets[preset].width;
  settings->height = presets[preset].height;
  settings->is_mm = presets[preset].is_mm;
  settings->dpi = presets[preset].dpi;
  settings->font_size = presets[preset].font_size;
}

static void set_text(char *field, size_t size, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  const char *end = NULL;
  g_utf8_validate_len(valid, MIN(strlen(valid), size - 1), &end);
  memset(field, 0, size);
  memcpy(field, valid, end - valid);
}

void lv_figure_settings_set_font(LvFigureSettings *settings, const char *family) {
  set_text(settings->font, sizeof settings->font, family);
}

void lv_figure_settings_set_title(LvFigureSettings *settings, const char *title) {
  set_text(settings->title, sizeof settings->title, title);
}

bool lv_figure_format_of_path(const char *path, LvFigureFormat *format) {
  const char *dot = strrchr(path, '.');
  for (LvFigureFormat each = 0; dot && lv_figure_format_names[each]; each++) {
    if (g_ascii_strcasecmp(dot + 1, lv_figure_format_names[each]) == 0) {
      *format = each;
      return true;
    }
  }
  return false;
}

void lv_figure_settings_get_pixels(const LvFigureSettings *settings, double *width,
                                   double *height) {
  const double per_unit = settings->is_mm ? settings->dpi / LV_MM_PER_INCH : 1;
  *width = round(settings->width * per_unit);
  *height = round(settings->height * per_unit);
}

static bool check_range(double value, int least, int most, const char *what, GError **error) {
  if (value >= least && value <= most)
    return true;
  /* Translators: the first is "The dpi", "The font size" or "A side in pixels". */
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _("%s must be %d to %d, not %g."),
              what, least, most, value);
  return false;
}

bool lv_figure_settings_check(const LvFigureSettings *settings, GError **error) {
  double width = 0;
  double height = 0;
  lv_figure_settings_get_pixels(settings, &width, &height);
  return check_range(settings->dpi, LV_FIGURE_MIN_DPI, LV_FIGURE_MAX_DPI, _("The dpi"), error) &&
         check_range(settings->font_size, LV_FIGURE_MIN_FONT_SIZE, LV_FIGURE_MAX_FONT_SIZE,
                     _("The font size"), error) &&
         check_range(width, 1, LV_FIGURE_MAX_SIDE, _("A side in pixels"), error) &&
         check_range(height, 1, LV_FIGURE_MAX_SIDE, _("A side in pixels"), error);
}
