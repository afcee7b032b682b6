#include "cli/figure-options.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  double amount;
  bool is_mm;
} Length;

static bool parse_length(const char *text, Length *length) {
  char *unit = NULL;
  length->amount = g_ascii_strtod(text, &unit);
  length->is_mm = g_str_equal(unit, "mm");
  return unit != text &&
         (length->is_mm || (*unit == '\0' && length->amount == floor(length->amount)));
}

/* A size in another unit brings the dpi and the font size that suit that unit. */
static bool apply_size(const LvFigureOptions *options, LvFigureSettings *settings, GError **error) {
  if (options->size == NULL)
    return true;
  g_auto(GStrv) sides = g_strsplit(options->size, "x", 0);
  Length width;
  Length height;
  if (g_strv_length(sides) != 2 || !parse_length(sides[0], &width) ||
      !parse_length(sides[1], &height) || width.is_mm != height.is_mm)
    return lv_usage_error(error, _("--size cannot be “%s”. Write it like 1600x900 or 88mmx50mm."),
                          options->size);
  if (width.is_mm != settings->is_mm && options->preset == NULL)
    lv_figure_settings_apply_preset(settings,
                                    width.is_mm ? LV_FIGURE_ONE_COLUMN : LV_FIGURE_SCREEN);
  settings->width = width.amount;
  settings->height = height.amount;
  settings->is_mm = width.is_mm;
  return true;
}

static bool apply_output(const char *output, LvFigureSettings *settings, GError **error) {
  if (output == NULL)
    return lv_usage_error(error, _("Name the figure to write, with -o FILE.pdf, .svg or .png."));
  return lv_figure_format_of_path(output, &settings->format) ||
         lv_usage_error(error, _("“%s” must end in .pdf, .svg or .png."), output);
}

static bool apply_choices(const LvFigureOptions *options, LvFigureSettings *settings,
                          GError **error) {
  unsigned preset = 0;
  unsigned palette = 0;
  if (!lv_usage_choose("preset", options->preset, lv_figure_preset_names, &preset, error) ||
      !lv_usage_choose("palette", options->palette, lv_figure_palette_names, &palette, error))
    return false;
  if (options->preset != NULL)
    lv_figure_settings_apply_preset(settings, preset);
  if (options->palette != NULL)
    settings->palette = palette;
  if (options->font != NULL)
    lv_figure_settings_set_font(settings, options->font);
  if (options->title != NULL)
    lv_figure_settings_set_title(settings, options->title);
  settings->shows_legend &= !options->hides_legend;
  settings->shows_arrows &= !options->hides_messages;
  return true;
}

bool lv_figure_options_apply(const LvFigureOptions *options, LvFigureSettings *settings,
                             GError **error) {
  g_autoptr(GError) reason = NULL;
  return apply_output(options->output, settings, error) &&
         apply_choices(options, settings, error) && apply_size(options, settings, error) &&
         lv_usage_number("dpi", options->dpi, LV_FIGURE_MIN_DPI, LV_FIGURE_MAX_DPI, false,
                         &settings->dpi, error) &&
         lv_usage_number("font-size", options->font_size, LV_FIGURE_MIN_FONT_SIZE,
                         LV_FIGURE_MAX_FONT_SIZE, false, &settings->font_size, error) &&
         (lv_figure_settings_check(settings, &reason) ||
          lv_usage_error(error, "--size: %s", reason->message));
}

void lv_figure_options_clear(LvFigureOptions *options) {
  g_free(options->output);
  g_free(options->preset);
  g_free(options->size);
  g_free(options->dpi);
  g_free(options->font);
  g_free(options->font_size);
  g_free(options->title);
  g_free(options->palette);
}
