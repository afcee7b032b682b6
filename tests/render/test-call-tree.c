/* Pointing at the flame graph, and the command line that makes it again. */
#include "render/charts/call-tree-chart.h"
#include "render/figures/figure-command.h"
#include "sketch.h"

#define WIDTH 800
#define HEIGHT 300

/* Two ranks, on each of which main lasts 10,000 ticks: 6,000 in solve, and 7 each in a and b. */
static LvTrace *make_trace(void) {
  Sketch sketch = sketch_begin();
  lv_builder_set_clock(sketch.builder, 1000, 1000);
  const LvId outer = sketch_value(&sketch, sketch.state_type, "main", 0);
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", 0);
  const LvId a = sketch_value(&sketch, sketch.state_type, "a", 0);
  const LvId b = sketch_value(&sketch, sketch.state_type, "b", 0);
  for (int i = 0; i < 2; i++) {
    const LvId rank = sketch_container(&sketch, LV_ROOT, i ? "rank-1" : "rank-0");
    LvTrackWriter *track = lv_writer_track(sketch.writer, rank, sketch.state_type);
    lv_writer_push(sketch.writer, track, 0, outer, LV_NO_ATTRIBUTES);
    sketch_call(&sketch, rank, a, 0, 7);
    sketch_call(&sketch, rank, b, 7, 14);
    sketch_call(&sketch, rank, solve, 1000, 7000);
    lv_writer_pop(sketch.writer, track, 10000, LV_NO_ATTRIBUTES);
  }
  return sketch_finish(&sketch);
}

/* For each spot from the top left: its heading, and the option that a double click sets. */
static char *dup_spots(LvTrace *trace, const char *option) {
  g_autoptr(LvView) view = lv_view_new(trace);
  g_auto(LvScope) scope = lv_scope_whole(trace);
  const LvRequest request = {
      .trace = trace, .scope = &scope, .options = (const char *[]){option, NULL}};
  g_autoptr(LvChart) chart = lv_chart_new(&lv_calltree_chart, &request, WIDTH, HEIGHT, NULL);
  g_autoptr(LvSpots) spots = lv_spots_new();
  LvPalette *palette = lv_palette_new(trace, view);
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(image);
  const LvChartSheet sheet = {.width = WIDTH,
                              .height = HEIGHT,
                              .scale = 1,
                              .inks = lv_theme_inks(LV_THEME_LIGHT),
                              .palette = palette,
                              .spots = spots};
  lv_chart_draw(chart, &sheet, cr);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  lv_palette_unref(palette);

  GString *found = g_string_new(NULL);
  for (int y = 0; y < HEIGHT; y += 10) {
    for (int x = 0; x < WIDTH; x++) {
      LvSpot spot;
      if (!lv_spots_find(spots, x, y, &spot) || x - 1 >= spot.area.x || y - 10 >= spot.area.y)
        continue;
      g_auto(LvChartHit) hit = lv_chart_explain(chart, spot, spot);
      g_string_append_printf(found, "%.*s [%s] ", (int)strcspn(hit.text, "\n"), hit.text,
                             hit.option ? hit.option : "");
    }
  }
  return g_string_free(found, FALSE);
}

static void test_double_clicks_lead_in_and_out(void) {
  g_autoptr(LvTrace) trace = make_trace();
  g_autofree char *whole = dup_spots(trace, NULL);
  g_assert_cmpstr(whole, ==, "main [root=main] solve [root=main/solve] 2 short call paths [] ");
  g_autofree char *outer = dup_spots(trace, "root=main");
  g_assert_true(g_str_has_prefix(outer, "main [root=] solve [root=main/solve] "));
  g_autofree char *inner = dup_spots(trace, "root=main/solve");
  g_assert_cmpstr(inner, ==, "Double-click to show all calls [root=] solve [root=main] ");
}

static void test_only_the_deepest_type_is_drawn(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvId flat = sketch_type(&sketch, LV_KIND_STATE, "Flat");
  LvTrackWriter *track = lv_writer_track(sketch.writer, rank, flat);
  lv_writer_push(sketch.writer, track, 0, sketch_value(&sketch, flat, "run", 0), LV_NO_ATTRIBUTES);
  lv_writer_pop(sketch.writer, track, 200, LV_NO_ATTRIBUTES);
  track = lv_writer_track(sketch.writer, rank, sketch.state_type);
  lv_writer_push(sketch.writer, track, 0, sketch_value(&sketch, sketch.state_type, "main", 0),
                 LV_NO_ATTRIBUTES);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "solve", 0), 10, 60);
  lv_writer_pop(sketch.writer, track, 100, LV_NO_ATTRIBUTES);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autofree char *spots = dup_spots(trace, NULL);
  g_assert_cmpstr(spots, ==, "main [root=main] solve [root=main/solve] ");
}

static void test_the_command_line_has_the_scope_and_options(void) {
  g_autoptr(LvTrace) trace = make_trace();
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_range(view, 0, 500);
  lv_selection_extend(&view->selection, trace, 1500, 3000, trace->preorder[2]);
  view->shows_messages = false;
  view->row_height = 40;
  lv_view_set_chart_options(view, "calltree", (const char *[]){"root=a b", NULL});
  LvFigureSettings settings = lv_figure_settings_of_preset(LV_FIGURE_SCREEN);
  settings.chart = &lv_calltree_chart;
  g_autofree char *line =
      lv_figure_dup_command(trace, (const char *[]){"run", NULL}, NULL, view, &settings, "x.pdf");
  g_assert_cmpstr(line, ==,
                  "loomview-cli render run --view calltree --root 'a b' --from 1.5s --to 3s "
                  "--containers rank-1 --size 1600x900 --dpi 96 --font-size 9 -o x.pdf");
  view->color_by = LV_COLOR_BY_CATEGORY;
  g_assert_null(
      lv_figure_dup_command(trace, (const char *[]){"run", NULL}, NULL, view, &settings, "x.pdf"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/call-tree/double-clicks", test_double_clicks_lead_in_and_out);
  g_test_add_func("/call-tree/command-line", test_the_command_line_has_the_scope_and_options);
  g_test_add_func("/call-tree/deepest-type", test_only_the_deepest_type_is_drawn);
  return g_test_run();
}
