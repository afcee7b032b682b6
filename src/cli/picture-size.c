#include "cli/picture-size.h"

#include <glib/gi18n.h>
#include <math.h>

#include "cli/invocation.h"
#include "render/figure.h"

#define DEFAULT_SIZE "1600x900"
#define SCREEN_DPI 96.0
#define PRINT_DPI 300.0
#define MIN_DPI 24
#define MAX_DPI 2400
#define MM_PER_INCH 25.4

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

static bool parse_dpi(const char *text, double *dpi, GError **error) {
  char *end = NULL;
  *dpi = g_ascii_strtod(text, &end);
  return (*end == '\0' && *dpi >= MIN_DPI && *dpi <= MAX_DPI) ||
         lv_usage_error(error, _("--dpi cannot be “%s”. Give a number from %d to %d."), text,
                        MIN_DPI, MAX_DPI);
}

static bool to_pixels(Length length, double dpi, int *pixels, GError **error) {
  const double exact = round(length.is_mm ? length.amount / MM_PER_INCH * dpi : length.amount);
  if (!(exact >= 1 && exact <= LV_FIGURE_MAX_SIDE))
    return lv_usage_error(error, _("--size: a side must have 1 to %d pixels, not %.0f."),
                          LV_FIGURE_MAX_SIDE, exact);
  *pixels = (int)exact;
  return true;
}

bool lv_picture_size_parse(LvPictureSize *size, const char *size_text, const char *dpi_text,
                           GError **error) {
  g_auto(GStrv) sides = g_strsplit(size_text != NULL ? size_text : DEFAULT_SIZE, "x", 0);
  Length width;
  Length height;
  if (g_strv_length(sides) != 2 || !parse_length(sides[0], &width) ||
      !parse_length(sides[1], &height) || width.is_mm != height.is_mm)
    return lv_usage_error(error, _("--size cannot be “%s”. Write it like 1600x900 or 88mmx50mm."),
                          size_text);

  double dpi = width.is_mm ? PRINT_DPI : SCREEN_DPI;
  if (dpi_text != NULL && !parse_dpi(dpi_text, &dpi, error))
    return false;
  size->scale = dpi / SCREEN_DPI;
  return to_pixels(width, dpi, &size->width, error) && to_pixels(height, dpi, &size->height, error);
}
