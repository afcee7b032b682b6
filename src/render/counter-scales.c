#include "render/counter-scales.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "render/heat-map.h"
#include "render/text.h"

/* Logical pixels. */
#define LABEL_HEIGHT 12.0
#define LABEL_PADDING 3.0
#define MIN_LABELLED_HEIGHT 12.0
#define BAR_WIDTH 140.0
#define BAR_HEIGHT 10.0
#define STEP_REACH 4
#define GAP 6.0
#define WIDE_GAP 16.0

#define BACKING_ALPHA 0.78

static char *dup_range(const LvGauge *gauge, const LvTrace *trace, LvId type) {
  g_autofree char *most = lv_gauge_dup_label(gauge, trace, type, gauge->most);
  g_autofree char *least = lv_gauge_dup_label(gauge, trace, type, gauge->least);
  g_autofree char *range =
      gauge->least < 0 ? g_strdup_printf(_("%s to %s"), least, most) : g_strdup(most);
  return gauge->clips_high || gauge->clips_low ? g_strdup_printf(_("%s, clipped"), range)
                                               : g_strdup(range);
}

/* Where rows are too thin for a label each, it names the counter that it is for. */
static PangoLayout *new_label(const LvLayout *layout, const LvGauge *gauge, LvId type,
                              bool is_thin) {
  g_autofree char *range = dup_range(gauge, layout->trace, type);
  g_autofree char *named = g_strdup_printf("%s: %s", layout->survey->type_labels[type], range);
  PangoLayout *text = lv_text_new(LV_MIN_TEXT_SIZE);
  lv_text_set(text, is_thin ? named : range, layout->plot.width / 2);
  return text;
}

static void draw_label(const LvLayout *layout, PangoLayout *text, double top, cairo_t *cr) {
  int width = 0;
  pango_layout_get_pixel_size(text, &width, NULL);
  lv_color_fill(cr, (LvRect){layout->plot.x, round(top), width + 2 * LABEL_PADDING, LABEL_HEIGHT},
                layout->inks->background, BACKING_ALPHA);
  lv_color_set_source(cr, layout->inks->text, 0.85);
  lv_text_draw(text, cr, layout->plot.x + LABEL_PADDING, round(top) + LABEL_HEIGHT / 2);
}

static void draw_graph_labels(const LvLayout *layout, cairo_t *cr) {
  g_autoptr(GHashTable) labels = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
  double free_from = layout->plot.y;
  for (uint32_t i = lv_layout_first_row(layout); i < layout->end_row;
       i = lv_layout_next_row(layout, i)) {
    const LvRow *row = &layout->rows->rows[i];
    if (row->kind != LV_ROW_COUNTER)
      continue;
    const LvId type = lv_rows_track(layout->rows, layout->trace, row, 0)->type;
    const LvGauge *gauge = lv_gauges_peek(layout->survey->gauges, layout->view, type);
    const LvRect rect = lv_layout_row_rect(layout, i);
    const bool is_thin = rect.height < MIN_LABELLED_HEIGHT;
    PangoLayout *text = g_hash_table_lookup(labels, gauge);
    if (!gauge || rect.y < free_from || (text && is_thin) ||
        rect.y + LABEL_HEIGHT > layout->plot.y + layout->plot.height)
      continue;
    if (!text) {
      text = new_label(layout, gauge, type, is_thin);
      g_hash_table_insert(labels, (void *)gauge, text);
    }
    draw_label(layout, text, rect.y, cr);
    free_from = rect.y + LABEL_HEIGHT;
  }
}

/* Sets the colour bar's parts from left to right. */
typedef struct {
  const LvLayout *layout;
  cairo_t *cr;
  PangoLayout *text;
  double x;
  double y;
} Pen;

static void put_text(Pen *pen, const char *string, double max_width, LvColor color, double gap) {
  const double width = lv_text_set(pen->text, string, max_width);
  lv_color_set_source(pen->cr, color, 1);
  lv_text_draw(pen->text, pen->cr, pen->x, pen->y);
  pen->x += ceil(width) + gap;
}

static void put_patch(Pen *pen, LvColor color, double width) {
  lv_color_fill(pen->cr, (LvRect){pen->x, pen->y - BAR_HEIGHT / 2, width, BAR_HEIGHT}, color, 1);
  pen->x += width;
}

static void put_key(Pen *pen, LvColor color, const char *meaning) {
  const LvInks *inks = pen->layout->inks;
  lv_color_fill(pen->cr,
                (LvRect){pen->x - 1, pen->y - BAR_HEIGHT / 2 - 1, BAR_HEIGHT + 2, BAR_HEIGHT + 2},
                inks->rule, 1);
  put_patch(pen, color, BAR_HEIGHT);
  pen->x += GAP;
  put_text(pen, meaning, -1, inks->dim_text, WIDE_GAP);
}

static double measure_key(PangoLayout *text, const char *meaning) {
  return BAR_HEIGHT + GAP + lv_text_set(text, meaning, -1);
}

static void draw_color_bar(const LvLayout *layout, const LvGauge *gauge, LvId type, cairo_t *cr) {
  const LvTrace *trace = layout->trace;
  const LvInks *inks = layout->inks;
  const double rows_height = lv_layout_rows_height(layout);
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  Pen pen = {layout, cr, text, layout->is_paper ? layout->tree.lefts[0] : layout->plot.x,
             round(layout->plot.y + rows_height + LV_COLOR_BAR_ROOM / 2 + 2)};
  g_autofree char *name =
      gauge->metric ? lv_metric_dup_equation(gauge->metric)
                    : lv_name_dup_printable(lv_trace_string(trace, trace->types[type].name));
  g_autofree char *least = lv_gauge_dup_label(gauge, trace, type, gauge->least);
  g_autofree char *most = lv_gauge_dup_label(gauge, trace, type, gauge->most);
  const bool clips = gauge->clips_high || gauge->clips_low;
  const int n_steps = (int)fmin(BAR_WIDTH, layout->plot.width / 5);
  const double rest = lv_text_set(text, gauge->least < 0 ? least : "0", -1) + n_steps +
                      lv_text_set(text, most, -1) + 2 * (GAP + WIDE_GAP) +
                      measure_key(text, _("no data")) +
                      (clips ? measure_key(text, _("off the scale")) + WIDE_GAP : 0);
  const double room = CLAMP(layout->width - pen.x - rest - GAP, 0, layout->plot.width / 3);
  if (gauge->metric && lv_text_set(text, name, -1) > room) {
    g_free(name);
    name = lv_name_dup_printable(gauge->metric->name);
  }
  put_text(&pen, name, room, inks->text, WIDE_GAP);
  put_text(&pen, gauge->least < 0 ? least : "0", -1, inks->text, GAP);
  /* Each step reaches under the next ones, which leaves no seam. */
  const double left = pen.x;
  for (int step = 0; step < n_steps; step++) {
    pen.x = left + step;
    put_patch(&pen, lv_layout_tone(layout, lv_heat_color((step + 0.5) / n_steps)),
              MIN(n_steps - step, STEP_REACH));
  }
  pen.x += GAP;
  put_text(&pen, most, -1, inks->text, WIDE_GAP);
  if (clips)
    put_key(&pen, inks->warning, _("off the scale"));
  put_key(&pen, inks->lane, _("no data"));
}

void lv_counter_scales_draw(const LvLayout *layout, cairo_t *cr) {
  if (layout->view->is_bare)
    return;
  if (!lv_layout_has_color_bar(layout)) {
    draw_graph_labels(layout, cr);
    return;
  }
  for (LvId type = 0; type < layout->trace->n_types; type++) {
    const LvGauge *gauge = lv_gauges_peek(layout->survey->gauges, layout->view, type);
    if (gauge && layout->trace->types[type].name == layout->view->heat_map) {
      draw_color_bar(layout, gauge, type, cr);
      return;
    }
  }
}
