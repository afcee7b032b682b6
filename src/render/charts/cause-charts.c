#include "render/charts/cause-charts.h"

#include <glib/gi18n-lib.h>

#include "analysis/container-groups.h"
#include "analysis/names.h"
#include "analysis/waiting/causes.h"
#include "render/charts/plots.h"

#define N_PARTS 2
#define FADE 0.5

/* Each bar shows one column of the table, split into the amount of another and what is left. */
typedef struct {
  const LvAnalysis *analysis;
  const char *whole;
  const char *first_part;
  unsigned color;
  const char *unit_title; /* these are marked with N_ */
  const char *share_title;
  const char *part_titles[N_PARTS];
  const char *part_meanings[N_PARTS];
} Subject;

static const Subject causes = {
    .analysis = &lv_causes_analysis,
    .whole = "total",
    .first_part = "short",
    .color = 1,
    .unit_title = N_("Waiting caused"),
    .share_title = N_("Share of the waiting"),
    .part_titles = {N_("Short-term"), N_("Long-term")},
    .part_meanings = {N_("Short-term: others waited for this work itself."),
                      N_("Long-term: those who had waited were then late for others.")},
};

static const Subject critical_path = {
    .analysis = &lv_critical_path_analysis,
    .whole = "time",
    .first_part = "imbalance",
    .color = 0,
    .unit_title = N_("Time on the critical path"),
    .share_title = N_("Share of the critical path"),
    .part_titles = {N_("Imbalance"), N_("Balanced")},
    .part_meanings = {N_("Imbalance: the time beyond what an average thread spends on this."),
                      N_("Balanced: an average thread spends this time on it too.")},
};

typedef struct {
  LvChart chart;
  const Subject *subject;
  uint32_t n_bars;
  double sum;
  LvPlotSegment *segments;
  bool *shared_names;
  bool *shared_states; /* for each string: several call paths of the table end in it */
} Bars;

static LvId top_name(const LvTrace *trace, LvId path) {
  return trace->values[trace->paths[path].value].name;
}

/* Or LV_NONE, if the row is about no calls. */
static LvId path_of(const LvTable *table, size_t row) {
  const LvRowOrigin origin = lv_table_origin(table, row);
  if (origin.value == LV_NONE)
    return origin.path;
  return lv_table_cell(table, row, lv_table_column(table, "path")).id;
}

static bool *find_shared_states(const LvTable *table) {
  const LvTrace *trace = table->trace;
  g_autofree bool *is_listed = g_new0(bool, trace->n_paths);
  for (size_t row = 0; row < table->n_rows; row++) {
    const LvId path = path_of(table, row);
    if (path != LV_NONE)
      is_listed[path] = true;
  }
  bool *is_shared = g_new0(bool, trace->n_strings);
  g_autofree bool *is_seen = g_new0(bool, trace->n_strings);
  for (LvId path = LV_EMPTY_PATH + 1; path < trace->n_paths; path++) {
    if (!is_listed[path])
      continue;
    const LvId name = top_name(trace, path);
    is_shared[name] = is_seen[name];
    is_seen[name] = true;
  }
  return is_shared;
}

static bool compute(Bars *self, const Subject *subject, const LvRequest *request, GError **error) {
  const LvTable *table = self->chart.table = subject->analysis->run(request, error);
  if (!table)
    return false;
  self->subject = subject;
  self->segments = g_new(LvPlotSegment, N_PARTS * table->n_rows);
  LvPlotSegment *next = self->segments;
  const unsigned whole_column = lv_table_column(table, subject->whole);
  const unsigned part_column = lv_table_column(table, subject->first_part);
  for (; self->n_bars < table->n_rows; self->n_bars++) {
    const double whole = lv_table_quantity(table, self->n_bars, whole_column).amount;
    const double part = lv_table_quantity(table, self->n_bars, part_column).amount;
    if (whole == 0)
      break;
    *next++ = (LvPlotSegment){self->n_bars, 0, part};
    *next++ = (LvPlotSegment){self->n_bars, 1, whole - part};
    self->sum += whole;
  }
  self->shared_names = lv_container_names_find_shared(request->trace);
  self->shared_states = find_shared_states(table);
  return true;
}

static bool compute_causes(LvChart *chart, const LvRequest *request, double width, double height,
                           GError **error) {
  return compute((Bars *)chart, &causes, request, error);
}

static bool compute_critical_path(LvChart *chart, const LvRequest *request, double width,
                                  double height, GError **error) {
  return compute((Bars *)chart, &critical_path, request, error);
}

static void clear(LvChart *chart) {
  Bars *self = (Bars *)chart;
  g_free(self->segments);
  g_free(self->shared_names);
  g_free(self->shared_states);
}

/* As short as still tells it from the others. */
static char *dup_name(const Bars *self, size_t row, unsigned column) {
  const LvTable *table = self->chart.table;
  const LvTrace *trace = table->trace;
  const LvRowOrigin origin = lv_table_origin(table, row);
  const LvCellKind kind = table->columns[column].kind;
  if (kind == LV_CELL_CONTAINER && origin.container != LV_NONE)
    return lv_container_dup_label(trace, self->shared_names, origin.container);
  const LvId path = path_of(table, row);
  if (kind == LV_CELL_CALL_PATH && path != LV_NONE && !self->shared_states[top_name(trace, path)])
    return lv_name_dup_display(lv_trace_string(trace, top_name(trace, path)));
  return lv_table_dup_display(table, row, column);
}

static char *dup_label(uint32_t bar, const void *data) {
  const Bars *self = data;
  GString *label = g_string_new(NULL);
  for (unsigned i = 0; !lv_cell_kind_is_number(self->chart.table->columns[i].kind); i++) {
    g_autofree char *name = dup_name(self, bar, i);
    g_string_append_printf(label, "%s%s", label->len > 0 ? " · " : "", name);
  }
  return g_string_free(label, FALSE);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Bars *self = (const Bars *)chart;
  const Subject *subject = self->subject;
  const LvColor color = lv_plot_color(subject->color, sheet);
  const LvPlotKey keys[N_PARTS] = {
      {_(subject->part_titles[0]), color},
      {_(subject->part_titles[1]), lv_color_mix(color, sheet->inks->background, FADE)}};
  const LvStacks stacks = {.items = {.n = self->n_bars, .label = dup_label, .data = self},
                           .segments = self->segments,
                           .n_segments = N_PARTS * self->n_bars,
                           .keys = keys,
                           .n_keys = N_PARTS,
                           .unit = LV_CELL_DURATION,
                           .unit_title = _(subject->unit_title)};
  lv_plot_bars(&stacks, sheet, lv_plot_area(sheet), 0, cr);
}

static bool is_unattributed(const LvTable *table, size_t row) {
  for (unsigned i = 0; !lv_cell_kind_is_number(table->columns[i].kind); i++)
    if (lv_table_cell(table, row, i).id == LV_UNATTRIBUTED)
      return true;
  return false;
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Bars *self = (const Bars *)chart;
  const Subject *subject = self->subject;
  lv_chart_explain_row(chart, last.item, hit);
  GString *text = g_string_new(hit->text);
  g_autofree char *share =
      lv_format_ratio(lv_chart_amount(chart->table, last.item, subject->whole) / self->sum);
  lv_chart_add_line(text, _(subject->share_title), share);
  if (is_unattributed(chart->table, last.item))
    g_string_append_printf(text, "\n%s", _("No recorded work explains this waiting."));
  else
    for (unsigned part = 0; part < N_PARTS; part++)
      if (last.part == LV_NONE || last.part % N_PARTS == part)
        g_string_append_printf(text, "\n%s", _(subject->part_meanings[part]));
  g_free(hit->text);
  hit->text = g_string_free(text, FALSE);
}

const LvChartKind lv_causes_chart = {
    .name = "causes",
    .title = N_("Causes"),
    .options = (const LvOption *const[]){&lv_causes_by, NULL},
    .size = sizeof(Bars),
    .corrects_clocks = true,
    .compute = compute_causes,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};

const LvChartKind lv_critical_path_chart = {
    .name = "critical-path",
    .title = N_("Critical Path"),
    .options = (const LvOption *const[]){&lv_critical_path_by, NULL},
    .size = sizeof(Bars),
    .corrects_clocks = true,
    .compute = compute_critical_path,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
