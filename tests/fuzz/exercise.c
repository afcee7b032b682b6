#include "exercise.h"

#include <json-glib/json-glib.h>
#include <libxml/parser.h>

#include "analysis/filter/filter-choice.h"
#include "analysis/filter/filter-file.h"
#include "analysis/tables/table-writers.h"
#include "analysis/waiting/clock-choice.h"
#include "analysis/waiting/what-if.h"
#include "render/charts/chart-picture.h"
#include "render/describing/describe.h"
#include "render/finder.h"
#include "render/origin-view.h"
#include "render/overlays.h"
#include "render/overview.h"
#include "render/stepping.h"
#include "render/view-scope.h"

#define WIDTH 320
#define HEIGHT 160
#define N_ANALYSES 2
#define N_POINTS 4

static bool one_in(GRand *random, int n) {
  return g_rand_int_range(random, 0, n) == 0;
}

static const void *pick_from(const void *list, GRand *random) {
  const void *const *items = list;
  int count = 0;
  while (items[count] != NULL)
    count++;
  return items[g_rand_int_range(random, 0, count)];
}

static void check_text(const char *text) {
  g_assert_true(g_utf8_validate(text, -1, NULL));
  for (const char *next = text; *next != '\0'; next = g_utf8_next_char(next))
    g_assert_true(!g_unichar_iscntrl(g_utf8_get_char(next)) || *next == '\n' || *next == '\t');
}

static void write_table(const LvTable *table, LvTableFormat format) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  lv_table_write(table, format, out);
  fclose(out);
  g_assert_cmpuint(strlen(text), ==, length);
  check_text(text);
  if (format == LV_TABLE_JSON) {
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    g_assert_nonnull(root);
  }
  free(text);
}

/* Returns where a click on its last row leads. */
static LvRowOrigin analyse(LvTrace *trace, const LvScope *scope, const LvAnalysis *analysis,
                           LvOptionValues options) {
  const LvRun other = {trace, *scope};
  const LvRequest request = {.trace = trace,
                             .scope = scope,
                             .options = options,
                             .others = &other,
                             .n_others = g_str_equal(analysis->name, "compare")};
  g_autoptr(GError) error = NULL;
  g_autoptr(LvTable) table = lv_analysis_run(analysis, &request, &error);
  g_assert_true((table != NULL) != (error != NULL));
  for (LvTableFormat format = 0; table != NULL && lv_table_format_names[format]; format++)
    write_table(table, format);
  return table != NULL && table->n_rows > 0 ? lv_table_origin(table, table->n_rows - 1)
                                            : LV_NO_ORIGIN;
}

void exercise_analysis(LvTrace *trace, const LvAnalysis *analysis, LvOptionValues options) {
  g_auto(LvScope) scope = lv_scope_whole(trace);
  analyse(trace, &scope, analysis, options);
}

static void point_at(const LvFrame *frame, double x, double y) {
  g_autoptr(LvHit) hit = lv_hit_test(frame, x, y);
  if (hit == NULL)
    return;
  g_autoptr(LvHit) details = lv_describe_pick(lv_frame_layout(frame), hit->pick, LV_DESCRIBE_FULLY);
  g_autofree char *brief = lv_hit_dup_text(hit);
  g_autofree char *full = lv_hit_dup_text(details);
  check_text(brief);
  check_text(full);
  for (int direction = -1; direction <= 1; direction += 2) {
    lv_pick_step(lv_frame_layout(frame), hit->pick, direction);
    lv_pick_move(lv_frame_layout(frame), hit->pick, direction);
  }
}

static void find_matches(const LvLayout *layout) {
  g_autoptr(LvFinder) finder = lv_finder_new(layout, NULL, NULL);
  if (finder == NULL || finder->count == 0)
    return;
  lv_finder_step(finder, lv_layout_view(layout), finder->pick, false);
  lv_finder_step(finder, lv_layout_view(layout), finder->pick, true);
  lv_finder_go_to_longest(finder);
}

void exercise_timeline(LvTrace *trace, const LvView *view, GRand *random) {
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  lv_overlays_prepare(timeline, view, one_in(random, 4), NULL, NULL);
  g_autoptr(LvLayout) layout = lv_layout_new(timeline, view, WIDTH, HEIGHT, 1);
  g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(image);
  lv_timeline_draw(layout, frame, cr);
  cairo_surface_t *shares = one_in(random, 4) ? lv_overview_paint(layout, NULL) : NULL;
  lv_overview_draw(layout, shares, cr);
  cairo_surface_destroy(shares);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  for (int i = 0; i < N_POINTS; i++) {
    const double x = g_rand_double_range(random, 0, WIDTH);
    point_at(frame, x, g_rand_double_range(random, 0, HEIGHT));
  }
  find_matches(layout);
}

static LvPicture *new_picture(LvTrace *trace, const LvView *view,
                              const LvFigureSettings *settings) {
  if (settings->chart == NULL) {
    g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
    lv_overlays_prepare(timeline, view, false, NULL, NULL);
    return lv_timeline_picture_new(timeline, view, NULL);
  }
  g_auto(LvScope) scope = lv_view_to_scope(view, trace);
  const LvRun other = {trace, scope};
  const LvRequest request = {.trace = trace,
                             .scope = &scope,
                             .options = lv_view_get_chart_options(view, settings->chart->name),
                             .others = &other,
                             .n_others = g_str_equal(settings->chart->name, "compare")};
  return lv_chart_picture_new(settings->chart, &request, view, settings, NULL);
}

void exercise_figure(LvTrace *trace, const LvView *view, const LvFigureSettings *settings) {
  g_autoptr(LvPicture) picture = new_picture(trace, view, settings);
  if (picture == NULL)
    return;
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) file = lv_figure_encode(picture, settings, &error);
  g_assert_no_error(error);
  if (settings->format == LV_FIGURE_SVG) {
    xmlDoc *document = xmlReadMemory(g_bytes_get_data(file, NULL), (int)g_bytes_get_size(file),
                                     NULL, NULL, XML_PARSE_NONET | XML_PARSE_HUGE);
    g_assert_nonnull(document);
    xmlFreeDoc(document);
  }
}

static const char *pick_state(const LvTrace *trace, GRand *random) {
  if (trace->n_values == 0)
    return "";
  return lv_trace_string(trace,
                         trace->values[g_rand_int_range(random, 0, (int)trace->n_values)].name);
}

static char *dup_option_text(const LvOption *option, const LvTrace *trace, GRand *random) {
  int n_choices = 0;
  switch (option->kind) {
  case LV_OPTION_CHOICE:
    while (option->choices[n_choices].id != NULL)
      n_choices++;
    return g_strdup(option->choices[g_rand_int_range(random, 0, n_choices)].id);
  case LV_OPTION_FLAG:
    return g_strdup("");
  case LV_OPTION_COUNT:
    return g_strdup_printf("%d", option->least + g_rand_int_range(random, 0, 8));
  case LV_OPTION_SHARE:
    return g_strdup_printf("0.%d", g_rand_int_range(random, 0, 10));
  default:
    return g_strconcat(pick_state(trace, random), one_in(random, 2) ? "=0.5" : "", NULL);
  }
}

static GStrv dup_options(LvOptionList options, const LvTrace *trace, GRand *random) {
  g_autoptr(GStrvBuilder) values = g_strv_builder_new();
  for (; options != NULL && *options != NULL; options++) {
    if (!one_in(random, 3))
      continue;
    g_autofree char *text = dup_option_text(*options, trace, random);
    g_autofree char *value = g_strconcat((*options)->name, "=", text, NULL);
    g_strv_builder_add(values, value);
  }
  return g_strv_builder_end(values);
}

static LvView *new_view(const LvTrace *trace, GRand *random) {
  LvView *view = lv_view_new(trace);
  const double anchor = g_rand_double(random);
  if (one_in(random, 2))
    lv_view_zoom(view, 1U << g_rand_int_range(random, 1, 12), anchor);
  if (one_in(random, 4))
    lv_view_set_mark_below(view, trace, LV_ROOT, LV_MARK_FLAME, true);
  if (one_in(random, 4))
    lv_view_set_mark(view, g_rand_int_range(random, 0, (int)trace->n_containers), LV_MARK_FOLDED,
                     true);
  if (one_in(random, 4))
    lv_view_set_query(view, one_in(random, 2) ? pick_state(trace, random) : ">1us");
  for (LvId type = 0; type < MIN(trace->n_types, 32); type++)
    if (one_in(random, 4))
      lv_view_set_type_mark(view, trace, type, LV_TYPE_GRAPHED, true);
  view->shows_waits = one_in(random, 4);
  view->shows_critical_path = one_in(random, 4);
  view->color_by = g_rand_int_range(random, 0, LV_COLOR_BY_CALLER + 1);
  return view;
}

static void write_filter(LvTrace *trace, GRand *random) {
  g_autoptr(LvFilterPlan) plan = lv_filter_plan_new(trace, NULL);
  g_auto(GStrv) options = dup_options(lv_filter_options, trace, random);
  lv_filter_choose(plan, (LvOptionValues)options);
  g_free(lv_filter_file_dup_text(plan));
}

/* The run as corrected, or as predicted from that. NULL if the hypothesis is refused. */
static LvTrace *derive(LvTrace *trace, GRand *random) {
  g_autofree char *note = NULL;
  LvTrace *corrected = lv_clocks_choose(trace, LV_CLOCKS_CORRECTED, true, &note, NULL, NULL);
  g_assert_nonnull(corrected);
  if (one_in(random, 3))
    return lv_trace_ref(corrected);
  g_autofree char *change =
      g_strdup_printf("scale=%s=%d", pick_state(trace, random), g_rand_int_range(random, 0, 4));
  const char *options[] = {one_in(random, 2) ? "ideal-network=" : "balance=useful",
                           one_in(random, 2) ? change : NULL, NULL};
  return lv_what_if_make_trace(corrected, options, NULL, NULL);
}

/* All else relies on this. */
static void check_times(const LvTrace *trace) {
  g_assert_cmpint(trace->info.start, >=, -LV_TIME_LIMIT);
  g_assert_cmpint(trace->info.start, <=, trace->info.end);
  g_assert_cmpint(trace->info.end, <=, LV_TIME_LIMIT);
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvSeries series = lv_track_series(trace, &trace->tracks[id]);
    LvTime before = trace->info.start;
    for (uint64_t row = 0; row < series.n_rows; row++) {
      const LvTime time = lv_series_get(&series, row, 0);
      g_assert_cmpint(before, <=, time);
      before = time;
    }
    g_assert_cmpint(before, <=, trace->info.end);
  }
}

void exercise_trace(LvTrace *read, GRand *random) {
  g_autoptr(LvTrace) derived = one_in(random, 4) ? derive(read, random) : NULL;
  LvTrace *trace = derived ?: read;
  check_times(trace);
  if (one_in(random, 8))
    write_filter(trace, random);
  g_autoptr(LvView) view = new_view(trace, random);
  g_auto(LvScope) scope = lv_view_to_scope(view, trace);
  for (int i = 0; i < N_ANALYSES; i++) {
    const LvAnalysis *analysis = pick_from(lv_analyses, random);
    g_auto(GStrv) options = dup_options(analysis->options, trace, random);
    const LvRowOrigin origin = analyse(trace, &scope, analysis, (LvOptionValues)options);
    if (one_in(random, 12))
      lv_view_show_origin(view, trace, origin);
  }
  if (one_in(random, 2)) {
    exercise_timeline(trace, view, random);
    return;
  }
  LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_SCREEN);
  settings.width = WIDTH;
  settings.height = HEIGHT;
  settings.format = g_rand_int_range(random, 0, LV_FIGURE_PNG + 1);
  if (!one_in(random, 4)) {
    settings.chart = pick_from(lv_chart_kinds, random);
    g_auto(GStrv) options = dup_options(settings.chart->options, trace, random);
    lv_view_set_chart_options(view, settings.chart->name, (LvOptionValues)options);
  }
  exercise_figure(trace, view, &settings);
}
