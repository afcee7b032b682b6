#include "render/text.h"

#include <hb.h>
#include <math.h>
#include <stdbool.h>

#define FONT_FAMILY "Cantarell, Sans"
#define CAPITAL_HEIGHT 0.7

/* Shaping costs by length, and no label has room for more. */
#define MAX_CHARACTERS 300

static _Thread_local PangoContext *paper;

static PangoContext *new_context(const char *family, bool is_hinted) {
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options,
                                    is_hinted ? CAIRO_HINT_STYLE_SLIGHT : CAIRO_HINT_STYLE_NONE);
  if (!is_hinted)
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(context, is_hinted);
  g_autoptr(PangoFontDescription) font = pango_font_description_new();
  pango_font_description_set_family(font, family);
  pango_context_set_font_description(context, font);
  return context;
}

void lv_text_prepare(void) {
  pango_cairo_font_map_get_default();
}

void lv_text_begin_paper(const char *family) {
  paper = new_context(*family != '\0' ? family : FONT_FAMILY, false);
}

void lv_text_end_paper(void) {
  g_clear_object(&paper);
}

static PangoContext *thread_context(void) {
  static GPrivate key = G_PRIVATE_INIT(g_object_unref);
  if (!g_private_get(&key))
    g_private_set(&key, new_context(FONT_FAMILY, true));
  return g_private_get(&key);
}

PangoLayout *lv_text_new(double size) {
  PangoContext *context = paper ? paper : thread_context();
  PangoLayout *text = pango_layout_new(context);
  g_autoptr(PangoFontDescription) font = pango_font_description_new();
  pango_font_description_set_family(
      font, pango_font_description_get_family(pango_context_get_font_description(context)));
  pango_font_description_set_absolute_size(font, (paper ? LV_TEXT_SIZE : size) * PANGO_SCALE);
  pango_layout_set_font_description(text, font);
  pango_layout_set_single_paragraph_mode(text, TRUE);
  pango_layout_set_auto_dir(text, FALSE);
  pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_MIDDLE);
  return text;
}

void lv_text_make_bold(PangoLayout *text) {
  g_autoptr(PangoAttrList) bold = pango_attr_list_new();
  pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes(text, bold);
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

static bool has_table(hb_face_t *face, const char *tag) {
  hb_blob_t *table = hb_face_reference_table(face, hb_tag_from_string(tag, -1));
  const bool is_there = hb_blob_get_length(table) > 0;
  hb_blob_destroy(table);
  return is_there;
}

/* cairo makes Type 3 fonts of those with colours or without outlines. Publishers refuse them. */
static bool is_embeddable(PangoFont *font) {
  hb_face_t *face = font ? hb_font_get_face(pango_font_get_hb_font(font)) : NULL;
  return face && (has_table(face, "glyf") || has_table(face, "CFF ") || has_table(face, "CFF2")) &&
         !has_table(face, "COLR") && !has_table(face, "CBDT") && !has_table(face, "sbix") &&
         !has_table(face, "SVG ");
}

/* cairo fails the whole file for text with one of Unicode's noncharacters. */
static bool has_noncharacter(const char *text, int length) {
  for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
    const gunichar c = g_utf8_get_char(at);
    if ((c & 0xfffe) == 0xfffe || (c >= 0xfdd0 && c <= 0xfdef))
      return true;
  }
  return false;
}

static void print_line(const PangoLayoutLine *line, cairo_t *cr, double x, double baseline) {
  const char *string = pango_layout_get_text(line->layout);
  for (const GSList *link = line->runs; link; link = link->next) {
    PangoGlyphItem *run = link->data;
    cairo_move_to(cr, x, baseline);
    if (is_embeddable(run->item->analysis.font) &&
        !has_noncharacter(string + run->item->offset, run->item->length)) {
      pango_cairo_show_glyph_item(cr, string, run);
    } else {
      pango_cairo_glyph_string_path(cr, run->item->analysis.font, run->glyphs);
      cairo_fill(cr);
    }
    x += pango_units_to_double(pango_glyph_string_get_width(run->glyphs));
  }
}

void lv_text_draw(PangoLayout *text, cairo_t *cr, double x, double y) {
  const double size = pango_units_to_double(
      pango_font_description_get_size(pango_layout_get_font_description(text)));
  const double baseline = y + size * CAPITAL_HEIGHT / 2;
  PangoLayoutLine *line = pango_layout_get_line_readonly(text, 0);
  if (paper) {
    print_line(line, cr, x, baseline);
  } else {
    cairo_move_to(cr, round(x), round(baseline));
    pango_cairo_show_layout_line(cr, line);
  }
  cairo_new_path(cr);
}
