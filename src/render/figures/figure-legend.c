#include "render/figures/figure-legend.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/units.h"
#include "render/figures/hatch.h"
#include "render/text.h"
#include "render/trail.h"

#define LINE_HEIGHT 15.5
#define MARGIN 2.0
#define KEY_SIZE 9.0
#define KEY_ROOM 13.0
#define NOTE_GAP 4.0
#define ENTRY_GAP 11.0
#define MAX_NAME_WIDTH 240.0
#define MAX_LINES 8
#define SHORT_LINES 2

typedef struct {
  LvKeyShape shape;
  LvColor color; /* 0 for no key */
  char *name;
  char *note;
  double name_width;
  double note_width;
  double x;
  int line;
  bool is_minor;
} Entry;

struct LvFigureLegend {
  GArray *entries;
  Entry closing;
  Entry rest; /* counts those that found no room */
  guint n_placed;
  guint n_dropped; /* from `entries` */
  bool has_notes;
  PangoLayout *text;
  const LvInks *inks;
  double width;
  double used_width;
  int max_lines;
};

char *lv_legend_dup_more(uint32_t n_left) {
  g_autofree char *count = lv_format_count(n_left);
  return g_strdup_printf(ngettext("%s more", "%s more", n_left), count);
}

static void clear_entry(void *data) {
  Entry *entry = data;
  g_clear_pointer(&entry->name, g_free);
  g_clear_pointer(&entry->note, g_free);
}

LvFigureLegend *lv_figure_legend_new(double width, double max_height) {
  LvFigureLegend *legend = g_new0(LvFigureLegend, 1);
  legend->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(legend->entries, clear_entry);
  legend->text = lv_text_new(LV_TEXT_SIZE);
  legend->inks = lv_paper_inks(false);
  legend->width = width - 2 * MARGIN;
  legend->max_lines = (int)fmin(max_height / LINE_HEIGHT, MAX_LINES);
  return legend;
}

void lv_figure_legend_free(LvFigureLegend *legend) {
  g_array_unref(legend->entries);
  clear_entry(&legend->closing);
  clear_entry(&legend->rest);
  g_object_unref(legend->text);
  g_free(legend);
}

void lv_figure_legend_set_inks(LvFigureLegend *legend, const LvInks *inks) {
  legend->inks = inks;
}

void lv_figure_legend_add(LvFigureLegend *legend, LvKeyShape shape, LvColor color, const char *name,
                          const char *note) {
  const Entry entry = {
      .shape = shape, .color = color, .name = g_strdup(name), .note = g_strdup(note)};
  g_array_append_val(legend->entries, entry);
}

void lv_figure_legend_mark_minor(LvFigureLegend *legend) {
  g_array_index(legend->entries, Entry, legend->entries->len - 1).is_minor = true;
}

void lv_figure_legend_set_closing(LvFigureLegend *legend, LvKeyShape shape, LvColor color,
                                  const char *name) {
  clear_entry(&legend->closing);
  legend->closing = (Entry){.shape = shape, .color = color, .name = g_strdup(name)};
}

static double set_name(const LvFigureLegend *legend, const Entry *entry) {
  const double most = fmin(MAX_NAME_WIDTH, legend->width / 2 - KEY_ROOM - ENTRY_GAP);
  return lv_text_set(legend->text, entry->name, fmax(most, 0));
}

typedef struct {
  double x;
  int line;
} Cursor;

static void place(LvFigureLegend *legend, Entry *entry, Cursor *cursor) {
  if (!entry->name)
    return;
  if (entry->name_width == 0) {
    entry->name_width = set_name(legend, entry);
    entry->note_width = entry->note ? NOTE_GAP + lv_text_set(legend->text, entry->note, -1) : 0;
  }
  const double width = (entry->color != 0 ? KEY_ROOM : 0) + entry->name_width +
                       (legend->has_notes ? entry->note_width : 0);
  if (cursor->x > 0 && cursor->x + width > legend->width)
    *cursor = (Cursor){0, cursor->line + 1};
  entry->x = cursor->x;
  entry->line = cursor->line;
  legend->used_width = fmax(legend->used_width, cursor->x + width);
  cursor->x += width + ENTRY_GAP;
}

/* Places up to `most` entries and what follows them. Returns the number of lines. */
static int flow(LvFigureLegend *legend, guint most) {
  Cursor cursor = {0};
  legend->used_width = 0;
  for (legend->n_placed = 0; legend->n_placed < most && cursor.line < legend->max_lines;)
    place(legend, &g_array_index(legend->entries, Entry, legend->n_placed++), &cursor);
  clear_entry(&legend->rest);
  const guint n_left = legend->entries->len - legend->n_placed + legend->n_dropped;
  if (n_left > 0)
    legend->rest = (Entry){.name = lv_legend_dup_more(n_left)};
  place(legend, &legend->rest, &cursor);
  place(legend, &legend->closing, &cursor);
  return cursor.x > 0 ? cursor.line + 1 : 0;
}

static void drop_minors(LvFigureLegend *legend) {
  for (guint i = legend->entries->len; i-- > 0;) {
    if (g_array_index(legend->entries, Entry, i).is_minor) {
      g_array_remove_index(legend->entries, i);
      legend->n_dropped++;
    }
  }
}

double lv_figure_legend_arrange(LvFigureLegend *legend) {
  legend->has_notes = true;
  int n_lines = flow(legend, legend->entries->len);
  if (n_lines > MIN(legend->max_lines, SHORT_LINES)) {
    legend->has_notes = false;
    n_lines = flow(legend, legend->entries->len);
  }
  if (n_lines > MIN(legend->max_lines, SHORT_LINES)) {
    drop_minors(legend);
    n_lines = flow(legend, legend->entries->len);
  }
  while (n_lines > legend->max_lines && legend->n_placed > 0)
    n_lines = flow(legend, legend->n_placed - 1);
  return MIN(n_lines, legend->max_lines) * LINE_HEIGHT;
}

static void trace_key(cairo_t *cr, LvKeyShape shape, double x, double y) {
  const double half = KEY_SIZE / 2;
  switch (shape) {
  case LV_KEY_TRAIL:
    cairo_rectangle(cr, x, y - 1.5, KEY_SIZE, 3);
    return;
  case LV_KEY_HATCH:
  case LV_KEY_OUTLINE:
  case LV_KEY_PATCH:
    cairo_rectangle(cr, x, y - half, KEY_SIZE, KEY_SIZE);
    return;
  case LV_KEY_BARS:
    for (int bar = 0; bar < 3; bar++)
      cairo_rectangle(cr, x + bar * KEY_SIZE / 3, y + half, KEY_SIZE / 3,
                      -KEY_SIZE * ((bar + 1) % 3 + 1) / 3);
    return;
  case LV_KEY_TRIANGLE:
    cairo_move_to(cr, x, y - half + 1);
    cairo_rel_line_to(cr, KEY_SIZE, 0);
    cairo_rel_line_to(cr, -half, KEY_SIZE - 2);
    break;
  case LV_KEY_ARROW:
    cairo_move_to(cr, x, y);
    cairo_rel_line_to(cr, KEY_SIZE - 4, 0);
    cairo_rel_line_to(cr, 0, -1.6);
    cairo_rel_line_to(cr, 4, 1.6);
    cairo_rel_line_to(cr, -4, 1.6);
    cairo_rel_line_to(cr, 0, -1.6);
    break;
  }
  cairo_close_path(cr);
}

void lv_key_draw(LvKeyShape shape, LvColor color, const LvInks *inks, cairo_t *cr, double x,
                 double y, double size) {
  cairo_save(cr);
  cairo_translate(cr, x, y);
  cairo_scale(cr, size / KEY_SIZE, size / KEY_SIZE);
  trace_key(cr, shape, 0, 0);
  lv_color_set_source(cr, color, 1);
  if (shape != LV_KEY_OUTLINE) {
    cairo_fill_preserve(cr);
    lv_color_set_source(
        cr, shape == LV_KEY_TRAIL ? LV_TRAIL_CASING : lv_color_mix(color, inks->text, 0.35), 1);
  }
  cairo_set_line_width(cr, shape == LV_KEY_OUTLINE ? 1.5 : shape == LV_KEY_TRAIL ? 1 : 0.6);
  cairo_stroke(cr);
  if (shape == LV_KEY_HATCH)
    lv_hatch_draw(cr, (LvRect){0, -KEY_SIZE / 2, KEY_SIZE, KEY_SIZE}, color, 0.7);
  cairo_restore(cr);
}

static void draw_entry(const LvFigureLegend *legend, const Entry *entry, cairo_t *cr, double left,
                       double top) {
  if (!entry->name || entry->line >= legend->max_lines)
    return;
  const LvInks *inks = legend->inks;
  const double y = top + (entry->line + 0.5) * LINE_HEIGHT;
  double x = left + entry->x;
  if (entry->color != 0) {
    lv_key_draw(entry->shape, entry->color, inks, cr, x, y, KEY_SIZE);
    x += KEY_ROOM;
  }
  set_name(legend, entry);
  lv_color_set_source(cr, entry->color != 0 ? inks->text : inks->dim_text, 1);
  lv_text_draw(legend->text, cr, x, y);
  if (legend->has_notes && entry->note) {
    lv_text_set(legend->text, entry->note, -1);
    lv_color_set_source(cr, lv_color_mix(inks->dim_text, inks->rule, 0.5), 1);
    lv_text_draw(legend->text, cr, x + entry->name_width + NOTE_GAP, y);
  }
}

void lv_figure_legend_draw(const LvFigureLegend *legend, cairo_t *cr, double indent, double top) {
  const double left = fmax(fmin(indent, MARGIN + legend->width - legend->used_width), MARGIN);
  for (guint i = 0; i < legend->n_placed; i++)
    draw_entry(legend, &g_array_index(legend->entries, Entry, i), cr, left, top);
  draw_entry(legend, &legend->rest, cr, left, top);
  draw_entry(legend, &legend->closing, cr, left, top);
}
