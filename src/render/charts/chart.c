#include "render/charts/chart.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/clock-choice.h"
#include "model/work.h"
#include "render/text.h"

#define MESSAGE_MARGIN 16.0
#define MESSAGE_LINE 17.0

const LvChartKind *lv_chart_kind_find(const char *name) {
  const LvChartKind *const *kind = lv_chart_kinds;
  while (*kind != NULL && !g_str_equal((*kind)->name, name))
    kind++;
  return *kind;
}

typedef struct {
  const LvChartKind *kind;
  LvRequest request;
  double width;
  double height;
} Order;

static void *compute(void *data, GCancellable *cancellable, GError **error) {
  Order *order = data;
  const LvChartKind *kind = order->kind;
  LvRequest *request = &order->request;
  request->cancellable = cancellable;
  g_autoptr(LvChart) chart = g_atomic_rc_box_alloc0(kind->size);
  chart->kind = kind;
  chart->options = g_strdupv((char **)request->options);
  chart->from = request->scope->from;
  chart->to = request->scope->to;
  g_auto(LvTimedRequest) timed = {0};
  if (!lv_timed_request_init(&timed, request, kind->corrects_clocks, error) ||
      !kind->compute(chart, &timed.request, order->width, order->height, error))
    return NULL;
  lv_timed_request_add_notes(&timed, chart->table);
  return g_steal_pointer(&chart);
}

LvChart *lv_chart_new(const LvChartKind *kind, const LvRequest *request, double width,
                      double height, GError **error) {
  return lv_work_run(compute, &(Order){kind, *request, width, height},
                     (GDestroyNotify)lv_chart_unref, request->cancellable, error);
}

LvChart *lv_chart_ref(LvChart *chart) {
  return g_atomic_rc_box_acquire(chart);
}

static void clear(void *data) {
  LvChart *chart = data;
  if (chart->kind->clear != NULL)
    chart->kind->clear(chart);
  g_clear_pointer(&chart->table, lv_table_free);
  g_strfreev(chart->options);
  g_strfreev(chart->names);
}

void lv_chart_unref(LvChart *chart) {
  g_atomic_rc_box_release_full(chart, clear);
}

void lv_chart_set_idle(LvChart *chart, const LvOption *option, bool is_idle) {
  size_t n_idle = 0;
  while (chart->idle[n_idle] != NULL)
    n_idle++;
  g_assert(n_idle < LV_MAX_IDLE_OPTIONS);
  chart->idle[n_idle] = is_idle ? option : NULL;
}

void lv_chart_set_chosen(LvChart *chart, const LvOption *option, const char *text) {
  g_auto(GStrv) given = chart->options;
  chart->options = lv_option_values_replace((LvOptionValues)given, option->name,
                                            (const char *const[]){text, NULL});
}

static void draw_absence(const LvTable *table, const LvChartSheet *sheet, cairo_t *cr) {
  const GPtrArray *notes = table->notes;
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  lv_text_set(text, notes->len > 0 ? notes->pdata[0] : _("There is nothing in this range."), -1);
  pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_width(text, pango_units_from_double(MAX(sheet->width - 2 * MESSAGE_MARGIN, 1)));
  lv_color_set_source(cr, sheet->inks->dim_text, 1);
  g_autoptr(PangoLayout) single = lv_text_new(LV_TEXT_SIZE);
  const int n_lines = pango_layout_get_line_count(text);
  for (int i = 0; i < n_lines; i++) {
    const PangoLayoutLine *line = pango_layout_get_line_readonly(text, i);
    g_autofree char *words =
        g_strndup(pango_layout_get_text(text) + line->start_index, (size_t)line->length);
    const double width = lv_text_set(single, g_strchomp(words), -1);
    lv_text_draw(single, cr, (sheet->width - width) / 2,
                 sheet->height / 2 + (i - (n_lines - 1) / 2.0) * MESSAGE_LINE);
  }
}

void lv_chart_draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  cairo_save(cr);
  cairo_rectangle(cr, 0, 0, sheet->width, sheet->height);
  cairo_clip(cr);
  lv_color_set_source(cr, sheet->inks->background, 1);
  cairo_paint(cr);
  if (chart->table->n_rows > 0)
    chart->kind->draw(chart, sheet, cr);
  else
    draw_absence(chart->table, sheet, cr);
  cairo_restore(cr);
}

LvChartHit lv_chart_explain(const LvChart *chart, LvSpot first, LvSpot last) {
  LvChartHit hit = {.origin = LV_NO_ORIGIN};
  chart->kind->explain(chart, first, last, &hit);
  return hit;
}

void lv_chart_add_line(GString *text, const char *title, const char *value) {
  if (text->len > 0)
    g_string_append_c(text, '\n');
  /* Translators: a line of a tooltip, as in “Calls: 12”. */
  g_string_append_printf(text, _("%s: %s"), title, *value != '\0' ? value : _("no data"));
}

void lv_chart_add_quantity(GString *text, const char *title, LvQuantity quantity) {
  g_autofree char *value = lv_quantity_dup_display(quantity);
  lv_chart_add_line(text, title, value);
}

/* A container that the row is not about is one of its figures. */
static bool is_figure(const LvTable *table, size_t row, unsigned column) {
  if (table->columns[column].kind != LV_CELL_CONTAINER)
    return lv_cell_kind_is_number(table->columns[column].kind);
  const LvRowOrigin origin = lv_table_origin(table, row);
  const LvId container = lv_table_cell(table, row, column).id;
  return container != origin.container && container != origin.peer;
}

void lv_chart_explain_row(const LvChart *chart, size_t row, LvChartHit *hit) {
  const LvTable *table = chart->table;
  g_autoptr(GString) heading = g_string_new(NULL);
  g_autoptr(GString) figures = g_string_new(NULL);
  for (unsigned column = 0; column < table->n_columns; column++) {
    g_autofree char *cell = lv_table_dup_display(table, row, column);
    if (*cell == '\0')
      continue;
    if (is_figure(table, row, column))
      lv_chart_add_line(figures, _(table->columns[column].title), cell);
    else
      g_string_append_printf(heading, "%s%s", heading->len > 0 ? " · " : "", cell);
  }
  hit->text =
      g_strchug(g_strjoin("\n", heading->str, figures->len > 0 ? figures->str : NULL, NULL));
  hit->origin = lv_table_origin(table, row);
}

void lv_chart_hit_clear(LvChartHit *hit) {
  g_clear_pointer(&hit->text, g_free);
  g_clear_pointer(&hit->option, g_free);
}
