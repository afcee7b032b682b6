#include "render/charts/activity-chart.h"

#include <glib/gi18n-lib.h>

#include "analysis/activity.h"
#include "render/category-colors.h"
#include "render/charts/plots.h"

#define BIN_WIDTH 4.0
#define MIN_DEFAULT_BINS 20
#define MAX_DEFAULT_BINS 600
#define MAX_STACKED_STATES 24
#define MAX_LISTED_STATES 250

typedef struct {
  LvChart chart;
  LvActivity activity;
  uint32_t states[MAX_STACKED_STATES]; /* by key, from the bottom up; one more key is the rest */
  uint32_t n_states;
  GArray *segments; /* of LvPlotSegment */
} ActivityChart;

static LvCategory category_of(const LvSlices *slices, uint32_t state) {
  return slices->trace->values[lv_slices_value(slices, state)].category;
}

/* As in the timeline, useful work lies at the bottom. */
static void choose_states(ActivityChart *self, const GArray *ranking) {
  for (LvCategory category = 0; category < LV_N_CATEGORIES; category++) {
    for (guint i = 0; i < MIN(ranking->len, MAX_STACKED_STATES); i++) {
      const uint32_t state = g_array_index(ranking, LvStateTime, i).state;
      if (category_of(self->activity.slices, state) == category)
        self->states[self->n_states++] = state;
    }
  }
}

static void stack_slices(ActivityChart *self) {
  const LvSlices *slices = self->activity.slices;
  g_autofree uint8_t *key_of_state = g_new(uint8_t, slices->n_states);
  memset(key_of_state, (int)self->n_states, slices->n_states);
  for (uint32_t key = 0; key < self->n_states; key++)
    key_of_state[self->states[key]] = (uint8_t)key;
  self->segments = g_array_new(FALSE, FALSE, sizeof(LvPlotSegment));
  for (uint32_t slice = 0; slice < slices->n_slices; slice++) {
    LvTickSum ticks[MAX_STACKED_STATES + 1] = {0};
    size_t n_times = 0;
    const LvStateTime *times = lv_slice_sums_get(self->activity.sums, 0, slice, &n_times);
    for (size_t i = 0; i < n_times; i++)
      ticks[key_of_state[times[i].state]] += times[i].ticks;
    for (uint32_t key = 0; key <= self->n_states; key++) {
      const LvPlotSegment segment = {slice, key,
                                     lv_activity_rows(&self->activity, slice, ticks[key])};
      if (ticks[key] > 0)
        g_array_append_val(self->segments, segment);
    }
  }
}

static LvTable *tabulate(const ActivityChart *self, LvTrace *trace, const GArray *ranking) {
  g_autofree bool *is_listed = g_new0(bool, self->activity.slices->n_states);
  for (guint i = 0; i < MIN(ranking->len, MAX_LISTED_STATES); i++)
    is_listed[g_array_index(ranking, LvStateTime, i).state] = true;
  LvTable *table = lv_activity_tabulate(&self->activity, trace, is_listed);
  if (ranking->len > MAX_LISTED_STATES)
    lv_table_add_note(table, _("The table lists only the %d states with the most time."),
                      MAX_LISTED_STATES);
  return table;
}

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  ActivityChart *self = (ActivityChart *)chart;
  const uint32_t n_bins = (uint32_t)CLAMP(width / BIN_WIDTH, MIN_DEFAULT_BINS, MAX_DEFAULT_BINS);
  if (!lv_activity_measure(&self->activity, request, n_bins, error))
    return false;
  if (lv_option_text(&lv_activity_bins, request->options) == NULL) {
    g_autofree char *text = g_strdup_printf("%u", n_bins);
    lv_chart_set_chosen(chart, &lv_activity_bins, text);
  }
  g_autoptr(GArray) ranking =
      lv_slice_sums_rank(self->activity.sums, self->activity.slices, MAX_LISTED_STATES + 1);
  choose_states(self, ranking);
  stack_slices(self);
  chart->table = tabulate(self, request->trace, ranking);
  return true;
}

static void clear(LvChart *chart) {
  ActivityChart *self = (ActivityChart *)chart;
  lv_activity_clear(&self->activity);
  g_clear_pointer(&self->segments, g_array_unref);
}

static char *dup_key_name(const ActivityChart *self, uint32_t key) {
  if (key == self->n_states)
    return g_strdup(_("Other states"));
  if (self->activity.grouping == LV_SLICES_BY_CATEGORY)
    return g_strdup(lv_category_label(category_of(self->activity.slices, self->states[key])));
  return lv_slices_dup_state_name(self->activity.slices, self->states[key]);
}

static LvColor color_of_key(const ActivityChart *self, uint32_t key, const LvChartSheet *sheet) {
  const LvSlices *slices = self->activity.slices;
  if (key == self->n_states)
    return lv_color_mix(sheet->inks->dim_text, sheet->inks->background, 0.5);
  if (self->activity.grouping == LV_SLICES_BY_CATEGORY)
    return lv_category_colors_main(category_of(slices, self->states[key]), sheet->theme);
  return sheet->palette->value_colors[lv_slices_value(slices, self->states[key])];
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const ActivityChart *self = (const ActivityChart *)chart;
  const LvSlices *slices = self->activity.slices;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  LvPlotKey keys[MAX_STACKED_STATES + 1];
  for (uint32_t key = 0; key <= self->n_states; key++) {
    g_ptr_array_add(names, dup_key_name(self, key));
    keys[key] = (LvPlotKey){names->pdata[key], color_of_key(self, key, sheet)};
  }
  const LvStacks stacks = {
      .items = {.n = slices->n_slices,
                .trace = slices->trace,
                .from = slices->edges[0],
                .to = slices->edges[slices->n_slices]},
      .segments = (const LvPlotSegment *)self->segments->data,
      .n_segments = self->segments->len,
      .keys = keys,
      .n_keys = self->n_states + 1,
      .unit = LV_CELL_COUNT,
      .unit_title = _("Rows"),
      .most = slices->n_rows,
  };
  lv_plot_columns(&stacks, sheet, lv_plot_area(sheet), 0, cr);
}

static void describe_segment(const ActivityChart *self, const LvPlotSegment *segment,
                             GString *text) {
  g_autofree char *name = dup_key_name(self, segment->key);
  g_autofree char *rows = lv_format_real(segment->amount);
  g_autofree char *share = lv_format_ratio(segment->amount / self->activity.slices->n_rows);
  g_string_append(text, name);
  lv_chart_add_line(text, _("Rows"), rows);
  lv_chart_add_line(text, _("Share"), share);
  g_string_append_c(text, '\n');
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const ActivityChart *self = (const ActivityChart *)chart;
  const LvSlices *slices = self->activity.slices;
  hit->origin.from = slices->edges[MIN(first.item, last.item)];
  hit->origin.to = slices->edges[MAX(first.item, last.item) + 1];
  GString *text = g_string_new(NULL);
  if (first.part != LV_NONE && first.part == last.part) {
    const LvPlotSegment *segment = &g_array_index(self->segments, LvPlotSegment, first.part);
    describe_segment(self, segment, text);
    if (segment->key < self->n_states && self->activity.grouping == LV_SLICES_BY_STATE)
      hit->origin.value = lv_slices_value(slices, self->states[segment->key]);
  }
  g_autofree char *span =
      lv_slices_dup_span(slices, MIN(first.item, last.item), MAX(first.item, last.item) + 1);
  hit->text = g_string_free(g_string_append(text, span), FALSE);
}

const LvChartKind lv_activity_chart = {
    .name = "activity",
    .title = N_("Activity"),
    .options = (const LvOption *const[]){&lv_activity_by, &lv_activity_bins, NULL},
    .size = sizeof(ActivityChart),
    .depends_on_size = true,
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
