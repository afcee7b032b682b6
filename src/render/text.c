#include "render/text.h"

#include <math.h>

#define FONT_FAMILY "Cantarell, Sans"
#define CAPITAL_HEIGHT 0.7

/* Shaping costs by length, and no label has room for more. */
#define MAX_CHARACTERS 300

static PangoContext *thread_context(void) {
  static GPrivate key = G_PRIVATE_INIT(g_object_unref);
  PangoContext *context = g_private_get(&key);
  if (context)
    return context;
  context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  g_private_set(&key, context);
  return context;
}

PangoLayout *lv_text_new(double size) {
  PangoLayout *text = pango_layout_new(thread_context());
  g_autoptr(PangoFontDescription) font = pango_font_description_new();
  pango_font_description_set_family_static(font, FONT_FAMILY);
  pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
  pango_layout_set_font_description(text, font);
  pango_layout_set_single_paragraph_mode(text, TRUE);
  pango_layout_set_auto_dir(text, FALSE);
  pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_MIDDLE);
  return text;
}

double lv_text_set(PangoLayout *text, const char *string, double max_width) {
  const char *end = string;
  for (int i = 0; i < MAX_CHARACTERS && *end != '\0'; i++)
    end = g_utf8_next_char(end);
  pango_layout_set_width(text, max_width < 0 ? -1 : pango_units_from_double(max_width));
  pango_layout_set_text(text, string, (int)(end - string));
  int width = 0;
  pango_layout_get_size(text, &width, NULL);
  return pango_units_to_double(width);
}

void lv_text_draw(PangoLayout *text, cairo_t *cr, double x, double y) {
  const double size = pango_units_to_double(
      pango_font_description_get_size(pango_layout_get_font_description(text)));
  cairo_move_to(cr, round(x), round(y + size * CAPITAL_HEIGHT / 2));
  pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(text, 0));
  cairo_new_path(cr);
}
