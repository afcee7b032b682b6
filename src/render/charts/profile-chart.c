#include "render/charts/profile-chart.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/profile.h"
#include "render/category-colors.h"
#include "render/charts/profile-pivot.h"

/* Inclusive times overlap, so they cannot stack; only a few fit side by side. */
#define MAX_SIDE_BY_SIDE 4

#define MAX_NAMED_KEYS 60 /* more than any legend has room for */
#define MAX_CELLS 4000000
#define MAP_MARGINS 170.0
#define MIN_MAP_COLUMN 19.0

enum {
  BARS,
  HEAT_MAP
};
enum {
  EXCLUSIVE,
  INCLUSIVE
};

typedef struct {
  LvChart chart;
  LvProfileSubject subject;
  bool is_heat_map;
  bool per_container;
  bool is_side_by_side;
  unsigned column; /* of the amounts */
  LvProfilePivot pivot;
} Profile;

static const LvOption form_option = {
    .name = "chart",
    .title = N_("Chart"),
    .summary = N_("How the figures are drawn"),
    .choices =
        (const LvTerm[]){
            [BARS] = {"bars", N_("Bars")}, [HEAT_MAP] = {"heat-map", N_("Heat map")}, {NULL, NULL}},
};

static const LvOption time_option = {
    .name = "time",
    .title = N_("Time"),
    .summary = N_("Whether a call’s time includes that of the calls that it makes"),
    .choices = (const LvTerm[]){[EXCLUSIVE] = {"exclusive", N_("Exclusive")},
                                [INCLUSIVE] = {"inclusive", N_("Inclusive")},
                                {NULL, NULL}},
};

static bool compute(LvChart *chart, const LvRequest *request, double width, double height,
                    GError **error) {
  Profile *profile = (Profile *)chart;
  const LvProfileGrouping grouping = lv_option_choice(&lv_profile_by, request->options);
  const unsigned time = lv_option_choice(&time_option, request->options);
  profile->subject = lv_profile_subject(grouping);
  profile->is_heat_map = lv_option_choice(&form_option, request->options) == HEAT_MAP;
  profile->per_container = profile->is_heat_map || grouping == LV_PROFILE_BY_CONTAINER;
  const bool has_stacks = profile->per_container && !profile->is_heat_map;
  profile->is_side_by_side = has_stacks && time == INCLUSIVE;
  chart->table = lv_profile_table(request, profile->subject, profile->per_container, error);
  if (chart->table == NULL)
    return false;
  profile->column = lv_table_column(chart->table, time_option.choices[time].id);
  profile->pivot =
      lv_profile_pivot_new(chart->table, profile->column, has_stacks && !profile->is_side_by_side,
                           profile->is_side_by_side ? MAX_SIDE_BY_SIDE : UINT32_MAX);
  return true;
}

static void clear(LvChart *chart) {
  lv_profile_pivot_clear(&((Profile *)chart)->pivot);
}

/* Takes `label`. */
static char *add_type(const Profile *profile, size_t row, char *label) {
  if (!profile->pivot.has_several_types)
    return label;
  g_autofree char *bare = label;
  g_autofree char *type = lv_chart_dup_cell(profile->chart.table, row, "type");
  return g_strdup_printf("%s (%s)", bare, type);
}

static char *dup_key_label(uint32_t key, const void *data) {
  static const char *const columns[] = {[LV_PROFILE_STATES] = "state",
                                        [LV_PROFILE_CATEGORIES] = "category",
                                        [LV_PROFILE_PATHS] = "path"};
  const Profile *profile = data;
  const size_t row = profile->pivot.key_rows[key];
  return add_type(profile, row,
                  lv_chart_dup_cell(profile->chart.table, row, columns[profile->subject]));
}

static char *dup_item_label(uint32_t item, const void *data) {
  const Profile *profile = data;
  const LvTrace *trace = profile->chart.table->trace;
  const size_t row = profile->pivot.item_rows[item];
  const LvId name = trace->containers[lv_table_origin(profile->chart.table, row).container].name;
  char *label = profile->pivot.has_namesakes
                    ? lv_chart_dup_cell(profile->chart.table, row, "container")
                    : lv_name_dup_printable(lv_trace_string(trace, name));
  return profile->is_heat_map || profile->is_side_by_side ? label : add_type(profile, row, label);
}

static LvColor key_color(const Profile *profile, uint32_t key, const LvChartSheet *sheet) {
  const LvTable *table = profile->chart.table;
  const size_t row = profile->pivot.key_rows[key];
  if (profile->subject != LV_PROFILE_CATEGORIES)
    return sheet->palette->value_colors[lv_table_origin(table, row).value];
  return lv_category_colors_main(lv_table_cell(table, row, lv_table_column(table, "category")).id,
                                 sheet->theme);
}

/* Says so where only the first `n_shown` keys are drawn. */
static char *dup_unit_title(const Profile *profile, uint32_t n_shown) {
  const char *title = profile->column == lv_table_column(profile->chart.table, "inclusive")
                          ? _("Inclusive time")
                          : _("Exclusive time");
  if (n_shown >= profile->pivot.n_keys)
    return g_strdup(title);
  g_autofree char *all = lv_format_count(profile->pivot.n_keys);
  /* Translators: as in “Exclusive time, top 4 of 120”. */
  return g_strdup_printf(_("%s, top %u of %s"), title, n_shown, all);
}

static void draw_stacks(const Profile *profile, const LvChartSheet *sheet, cairo_t *cr) {
  const LvProfilePivot *pivot = &profile->pivot;
  const uint32_t n_keys =
      MIN(pivot->n_keys, profile->is_side_by_side ? MAX_SIDE_BY_SIDE : UINT32_MAX);
  g_autofree LvPlotKey *keys = g_new0(LvPlotKey, n_keys);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (uint32_t key = 0; key < n_keys; key++) {
    keys[key].color = key_color(profile, key, sheet);
    if (profile->per_container) {
      g_ptr_array_add(names, key < MAX_NAMED_KEYS ? dup_key_label(key, profile) : g_strdup("…"));
      keys[key].name = names->pdata[key];
    }
  }
  g_autofree char *title = dup_unit_title(profile, n_keys);
  const LvStacks stacks = {
      .items = {.n = pivot->n_items,
                .label = profile->per_container ? dup_item_label : dup_key_label,
                .data = profile},
      .segments = pivot->segments,
      .n_segments = pivot->n_segments,
      .keys = keys,
      .n_keys = n_keys,
      .unit = LV_CELL_DURATION,
      .unit_title = title,
      .is_side_by_side = profile->is_side_by_side};
  /* The first containers are no more telling than the last, so none is left out. */
  const LvRect area = lv_plot_area(sheet);
  if (profile->per_container && !lv_plot_bars_all_fit(&stacks, sheet, area))
    lv_plot_columns(&stacks, sheet, area, 0, cr);
  else
    lv_plot_bars(&stacks, sheet, area, 0, cr);
}

static void draw_heat_map(const Profile *profile, const LvChartSheet *sheet, cairo_t *cr) {
  const LvProfilePivot *pivot = &profile->pivot;
  const LvRect area = lv_plot_area(sheet);
  const double room = fmax(area.width - MAP_MARGINS, area.width / 2) / MIN_MAP_COLUMN;
  const uint32_t n_columns =
      (uint32_t)fmax(fmin(fmin(room, (double)MAX_CELLS / pivot->n_items), pivot->n_keys), 1);
  const size_t n_cells = (size_t)pivot->n_items * n_columns;
  g_autofree double *amounts = g_new(double, n_cells);
  for (size_t i = 0; i < n_cells; i++)
    amounts[i] = NAN;
  for (uint32_t i = 0; i < pivot->n_segments; i++) {
    const LvPlotSegment *segment = &pivot->segments[i];
    if (segment->key < n_columns)
      amounts[(size_t)segment->item * n_columns + segment->key] = segment->amount;
  }
  g_autofree char *title = dup_unit_title(profile, n_columns);
  const bool is_cut = n_columns < pivot->n_keys;
  const LvGrid grid = {.rows = {.n = pivot->n_items, .label = dup_item_label, .data = profile},
                       .columns = {.title = is_cut ? title : NULL,
                                   .n = n_columns,
                                   .label = dup_key_label,
                                   .data = profile},
                       .amounts = amounts,
                       .unit = LV_CELL_DURATION,
                       .unit_title = is_cut ? NULL : title};
  lv_plot_grid(&grid, sheet, area, 0, cr);
}

static void draw(const LvChart *chart, const LvChartSheet *sheet, cairo_t *cr) {
  const Profile *profile = (const Profile *)chart;
  if (profile->is_heat_map)
    draw_heat_map(profile, sheet, cr);
  else
    draw_stacks(profile, sheet, cr);
}

static void explain_container(const Profile *profile, uint32_t item, LvChartHit *hit) {
  const size_t row = profile->pivot.item_rows[item];
  hit->text = lv_chart_dup_cell(profile->chart.table, row, "container");
  hit->origin.container = lv_table_origin(profile->chart.table, row).container;
}

static void explain_cell(const Profile *profile, LvSpot spot, LvChartHit *hit) {
  const LvProfilePivot *pivot = &profile->pivot;
  const uint32_t found = lv_profile_pivot_seek(pivot, spot.item, spot.part);
  if (found < pivot->n_segments && pivot->segments[found].item == spot.item &&
      pivot->segments[found].key == spot.part) {
    lv_chart_explain_row(&profile->chart, pivot->segment_rows[found], hit);
    return;
  }
  explain_container(profile, spot.item, hit);
  g_autofree char *container = hit->text;
  g_autofree char *subject = dup_key_label(spot.part, profile);
  hit->text = g_strdup_printf("%s · %s\n%s", subject, container, _("No calls"));
}

static void explain(const LvChart *chart, LvSpot first, LvSpot last, LvChartHit *hit) {
  const Profile *profile = (const Profile *)chart;
  if (profile->is_heat_map)
    explain_cell(profile, first, hit);
  else if (first.part != LV_NONE)
    lv_chart_explain_row(chart, profile->pivot.segment_rows[first.part], hit);
  else if (profile->per_container)
    explain_container(profile, first.item, hit);
  else
    lv_chart_explain_row(chart, profile->pivot.item_rows[first.item], hit);
}

const LvChartKind lv_profile_chart = {
    .name = "profile",
    .title = N_("Profile"),
    .options = (const LvOption *const[]){&lv_profile_by, &form_option, &time_option, NULL},
    .size = sizeof(Profile),
    .compute = compute,
    .clear = clear,
    .draw = draw,
    .explain = explain,
};
