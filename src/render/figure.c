#include "render/figure.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/counter-scales.h"
#include "render/frame.h"
#include "render/layout-private.h"
#include "render/legend.h"
#include "render/text.h"

/* Logical pixels. */
#define LINE_HEIGHT 19.0
#define LEGEND_MARGIN 6.0
#define SWATCH_SIZE 10.0
#define SWATCH_ROOM 15.0
#define SHARE_GAP 5.0
#define ENTRY_GAP 18.0
#define MAX_NAME_WIDTH 240.0
#define MORE_WIDTH 70.0

#define MAX_LEGEND_LINES 4
#define MAX_LEGEND_SHARE 0.2

typedef struct {
  const GArray *entries;
  const LvInks *inks;
  PangoLayout *name;
  PangoLayout *share;
  double left;
  double width;
  int max_lines;
} Legend;

static void draw_swatch(const Legend *legend, cairo_t *cr, LvColor color, double x, double y) {
  const double top = round(y - SWATCH_SIZE / 2);
  lv_color_set_source(cr, lv_color_mix(color, legend->inks->text, 0.2), 1);
  cairo_rectangle(cr, round(x), top, SWATCH_SIZE, SWATCH_SIZE);
  cairo_fill(cr);
  lv_color_set_source(cr, color, 1);
  cairo_rectangle(cr, round(x) + 1, top + 1, SWATCH_SIZE - 2, SWATCH_SIZE - 2);
  cairo_fill(cr);
}

static void draw_rest(const Legend *legend, cairo_t *cr, guint n_left, double x, double y) {
  g_autofree char *count = lv_format_count(n_left);
  g_autofree char *more = g_strdup_printf(ngettext("%s more", "%s more", n_left), count);
  lv_text_set(legend->share, more, -1);
  lv_color_set_source(cr, legend->inks->dim_text, 1);
  lv_text_draw(legend->share, cr, x, y);
}

/* Sets the entries in lines under `top`, and returns how many lines they take. Without `cr` it only
 * counts. */
static int flow_legend(const Legend *legend, cairo_t *cr, double top) {
  int line = 0;
  double x = 0;
  for (guint i = 0; i < legend->entries->len; i++) {
    const LvLegendEntry *entry = &g_array_index(legend->entries, LvLegendEntry, i);
    g_autofree char *name = lv_name_dup_display(entry->name);
    g_autofree char *share = entry->share > 0 ? lv_format_ratio(entry->share) : g_strdup("");
    const double name_width =
        lv_text_set(legend->name, name, fmin(MAX_NAME_WIDTH, legend->width / 2));
    const double width =
        SWATCH_ROOM + name_width + SHARE_GAP + lv_text_set(legend->share, share, -1);
    if (x > 0 && x + width > legend->width && line + 1 < legend->max_lines) {
      line++;
      x = 0;
    }
    const double y = top + (line + 0.5) * LINE_HEIGHT;
    const bool needs_rest = line + 1 == legend->max_lines && i + 1 < legend->entries->len;
    if (x > 0 && x + width + (needs_rest ? MORE_WIDTH : 0) > legend->width) {
      if (cr)
        draw_rest(legend, cr, legend->entries->len - i, legend->left + x, y);
      break;
    }
    if (cr) {
      draw_swatch(legend, cr, entry->color, legend->left + x, y);
      lv_color_set_source(cr, legend->inks->text, 1);
      lv_text_draw(legend->name, cr, legend->left + x + SWATCH_ROOM, y);
      lv_color_set_source(cr, legend->inks->dim_text, 1);
      lv_text_draw(legend->share, cr, legend->left + x + SWATCH_ROOM + name_width + SHARE_GAP, y);
    }
    x += width + ENTRY_GAP;
  }
  return legend->entries->len > 0 ? line + 1 : 0;
}

static void draw_timeline(LvLayout *layout, cairo_t *cr) {
  g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
  lv_timeline_draw(layout, frame, cr);
}

static void lv_figure_draw(LvTimeline *timeline, const LvView *view, cairo_t *cr, double width,
                    double height, double scale) {
  g_autoptr(LvLayout) whole = lv_layout_new(timeline, view, width, height, scale);
  const int max_lines = MIN((int)(height * MAX_LEGEND_SHARE / LINE_HEIGHT), MAX_LEGEND_LINES);
  if (view->is_bare || max_lines == 0) {
    draw_timeline(whole, cr);
    return;
  }

  g_autoptr(GArray) entries = lv_legend_new(whole);
  g_autoptr(PangoLayout) name = lv_text_new(LV_TEXT_SIZE);
  g_autoptr(PangoLayout) share = lv_text_new(LV_SMALL_TEXT_SIZE);
  const Legend legend = {entries,       whole->inks,       name,     share,
                         whole->plot.x, whole->plot.width, max_lines};
  const double legend_height = flow_legend(&legend, NULL, 0) * LINE_HEIGHT + 2 * LEGEND_MARGIN;
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, width, height - legend_height, scale);

  cairo_save(cr);
  lv_color_set_source(cr, layout->inks->background, 1);
  cairo_rectangle(cr, 0, 0, ceil(width), ceil(height));
  cairo_fill(cr);
  draw_timeline(layout, cr);
  const double bar_room = lv_layout_has_color_bar(layout) ? LV_COLOR_BAR_ROOM : 0;
  const double rows_height = fmin(layout->plot.height, lv_layout_content_height(layout));
  flow_legend(&legend, cr, layout->plot.y + rows_height + bar_room + LEGEND_MARGIN + 2);
  cairo_restore(cr);
}

static cairo_status_t append_bytes(void *data, const unsigned char *bytes, unsigned length) {
  g_string_append_len(data, (const char *)bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

GBytes *lv_figure_encode_png(LvTimeline *timeline, const LvView *view, int width, int height,
                             double scale, GError **error) {
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  cairo_status_t status = cairo_surface_status(image);
  g_autoptr(GString) png = g_string_new(NULL);
  if (status == CAIRO_STATUS_SUCCESS) {
    cairo_surface_set_device_scale(image, scale, scale);
    cairo_t *cr = cairo_create(image);
    lv_figure_draw(timeline, view, cr, width / scale, height / scale, scale);
    status = cairo_status(cr);
    cairo_destroy(cr);
  }
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream(image, append_bytes, png);
  cairo_surface_destroy(image);
  if (status != CAIRO_STATUS_SUCCESS) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                _("Could not draw a picture of %d × %d pixels: %s"), width, height,
                cairo_status_to_string(status));
    return NULL;
  }
  return g_string_free_to_bytes(g_steal_pointer(&png));
}

bool lv_figure_write_png(LvTimeline *timeline, const LvView *view, int width, int height,
                         double scale, const char *path, GError **error) {
  g_autoptr(GBytes) png = lv_figure_encode_png(timeline, view, width, height, scale, error);
  if (!png)
    return false;
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return g_file_replace_contents(file, g_bytes_get_data(png, NULL), g_bytes_get_size(png), NULL,
                                 FALSE, G_FILE_CREATE_NONE, NULL, NULL, error);
}
