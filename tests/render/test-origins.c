/* What a chart's spot highlights in the timeline, against what it counted. */
#include "sketch.h"

#include "analysis/histogram.h"
#include "render/charts/histogram-chart.h"
#include "render/finder.h"
#include "render/layout-private.h"
#include "render/origin-view.h"

#define N_RANKS 4
#define N_CALLS 9000
#define RED LV_RGB(0xff0000)
#define ODD_NAME "a \"b\"/c<3> x=1"

static const char *const NAMES[] = {"MPI_Recv", "MPI_Recv_init", "solve", ODD_NAME};

/* With two names it has only MPI calls, so the gaps are useful. */
static LvTrace *make_trace(int n_names) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  Sketch sketch = sketch_begin();
  LvId values[G_N_ELEMENTS(NAMES)] = {0};
  for (int i = 0; i < n_names; i++)
    values[i] = sketch_value(&sketch, sketch.state_type, NAMES[i], RED);
  const LvId node = sketch_container(&sketch, LV_ROOT, "node 0");
  for (int rank = 0; rank < N_RANKS; rank++) {
    g_autofree char *name = g_strdup_printf("rank-%d", rank);
    LvTrackWriter *track =
        lv_writer_track(sketch.writer, sketch_container(&sketch, node, name), sketch.state_type);
    LvTime time = 0;
    for (int n_calls = 0, depth = 0; n_calls < N_CALLS || depth > 0;) {
      time += (LvTime)g_rand_int_range(random, 0, 3) * g_rand_int_range(random, 0, 200);
      if (n_calls == N_CALLS || g_rand_int_range(random, 0, 3) < depth) {
        lv_writer_pop(sketch.writer, track, time, LV_NO_ATTRIBUTES);
        depth--;
      } else {
        lv_writer_push(sketch.writer, track, time, values[g_rand_int_range(random, 0, n_names)],
                       LV_NO_ATTRIBUTES);
        depth++;
        n_calls++;
      }
    }
  }
  return sketch_finish(&sketch);
}

/* Steps through few matches, to see that each is met once. */
static uint64_t count_matches(LvTrace *trace, const LvView *view) {
  g_auto(Picture) picture = picture_paint(trace, view, 300, 120, 1);
  g_autoptr(LvFinder) finder = lv_finder_new(picture.layout, NULL, NULL);
  g_assert_nonnull(finder);
  if (finder->count > 0) {
    lv_finder_go_to_longest(finder);
    g_assert_cmpint(finder->pick.kind, ==, LV_PICK_CALL);
  }
  for (int i = 0; i < 3 && finder->count > 0; i++) {
    lv_finder_step(finder, view, finder->pick, i == 2);
    g_assert_cmpuint(lv_search_rank(finder->search, finder->spot), ==, finder->index);
  }
  return finder->count;
}

static uint64_t count_in_table(const LvTable *table, LvRowOrigin wanted) {
  uint64_t count = 0;
  for (size_t row = 0; row < table->n_rows; row++) {
    const LvRowOrigin origin = lv_table_origin(table, row);
    if (origin.shortest >= wanted.shortest && origin.longest <= wanted.longest &&
        (wanted.container == LV_NONE || wanted.container == origin.container))
      count += lv_table_cell(table, row, lv_table_column(table, "count")).count;
  }
  return count;
}

static void check_drags(LvTrace *trace, const char *state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  int n_checked = 0;
  for (int turn = 0; turn < 24; turn++) {
    const bool is_map = turn % 2 == 1;
    g_autoptr(LvView) view = lv_view_new(trace);
    if (turn >= 2)
      lv_selection_set_range(&view->selection, trace, g_rand_int_range(random, 0, (int)view->to),
                             g_rand_int_range(random, 0, (int)view->to));
    if (turn % 3 == 2)
      lv_selection_take_containers(&view->selection, trace,
                                   g_memdup2((bool[]){0, 0, 1, 0, 1, 1}, N_RANKS + 2));
    g_auto(LvScope) scope = lv_selection_to_scope(&view->selection, trace);
    const char *const options[] = {is_map ? "by=container" : "by=duration", "bins=12", state, NULL};
    const LvRequest request = {.trace = trace, .scope = &scope, .options = options};
    g_autoptr(LvChart) chart = lv_chart_new(&lv_histogram_chart, &request, 600, 200, NULL);
    LvSpot ends[2];
    for (int i = 0; i < 2; i++) {
      const uint32_t bin = g_rand_int_range(random, 0, 12);
      ends[i] =
          (LvSpot){.item = is_map ? (uint32_t)g_rand_int_range(random, 0, 2) : bin, .part = bin};
    }
    g_auto(LvChartHit) hit = lv_chart_explain(chart, ends[0], ends[1]);
    if (!lv_view_show_origin(view, trace, hit.origin))
      continue;
    g_test_message("%s", view->query);
    g_assert_true(lv_view_shows_all(view));
    g_assert_cmpuint(count_matches(trace, view), ==, count_in_table(chart->table, hit.origin));
    n_checked++;
  }
  g_assert_cmpint(n_checked, >, 15);
}

static void test_bins(void) {
  g_autoptr(LvTrace) trace = make_trace(G_N_ELEMENTS(NAMES));
  check_drags(trace, "state=MPI_Recv");
  check_drags(trace, "state=" ODD_NAME);
  check_drags(trace, NULL);
  g_autoptr(LvTrace) with_gaps = make_trace(2);
  check_drags(with_gaps, NULL);
}

static void test_profile_rows(void) {
  g_autoptr(LvTrace) trace = make_trace(G_N_ELEMENTS(NAMES));
  const LvScope scope = lv_scope_whole(trace);
  const char *const groupings[] = {"by=state", "by=container", "by=path"};
  for (size_t i = 0; i < G_N_ELEMENTS(groupings); i++) {
    const char *const options[] = {groupings[i], NULL};
    const LvRequest request = {.trace = trace, .scope = &scope, .options = options};
    g_autoptr(LvTable) table = lv_analysis_find("profile")->run(&request, NULL);
    for (size_t row = 0; row < table->n_rows; row += 1 + table->n_rows / 12) {
      g_autoptr(LvView) view = lv_view_new(trace);
      g_assert_true(lv_view_show_origin(view, trace, lv_table_origin(table, row)));
      g_assert_cmpuint(count_matches(trace, view), ==,
                       lv_table_cell(table, row, lv_table_column(table, "calls")).count);
    }
  }
}

static void test_places(void) {
  g_autoptr(LvTrace) trace = make_trace(2);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->row_height = 100;
  lv_view_set_mark(view, 1, LV_MARK_FOLDED, true);
  const LvRowOrigin origin = {5, LV_NONE, LV_NONE, 2, 100, 900, 0, 0};
  g_assert_true(lv_view_show_origin(view, trace, origin));
  g_assert_cmpstr(view->query, ==, "in:\"node 0/rank-3\" in:\"node 0/rank-0\"");
  g_assert_true(view->from == 100 && view->to == 900);
  g_assert_false(lv_view_has_any_mark(view, LV_MARK_FOLDED | LV_MARK_HIDDEN));
  g_assert_cmpuint(count_matches(trace, view), ==, (uint64_t)2 * N_CALLS);

  g_auto(Picture) before = picture_paint(trace, view, 400, 200, 1);
  view->scroll = lv_origin_scroll_into_sight(before.layout, origin);
  g_auto(Picture) after = picture_paint(trace, view, 400, 200, 1);
  double y = 0;
  g_assert_true(view->scroll > 0 && lv_layout_y_of(after.layout, origin.container, &y) && y < 200);
}

static void test_lit_gaps(void) {
  Sketch sketch = sketch_begin();
  const LvId value = sketch_value(&sketch, sketch.state_type, "MPI_Send", RED);
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  sketch_call(&sketch, rank, value, 0, 10);
  sketch_call(&sketch, rank, value, 20, 30);
  sketch_call(&sketch, rank, value, 90, 100);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  g_auto(Picture) plain = picture_paint(trace, view, 100, 20, 1);
  lv_view_set_query(view, "is:useful >20ns");
  g_auto(Picture) lit = picture_paint(trace, view, 100, 20, 1);
  g_assert_cmphex(picture_pixel(&lit, 15, 10), ==, picture_pixel(&plain, 15, 10));
  g_assert_cmphex(picture_pixel(&lit, 60, 10), !=, picture_pixel(&plain, 60, 10));
}

static void test_lit_bursts(void) {
  Sketch sketch = sketch_begin();
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", RED);
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  sketch_call(&sketch, rank, solve, 0, 20);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "MPI_Send", RED), 20, 60);
  sketch_call(&sketch, rank, solve, 60, 80);
  sketch_call(&sketch, rank, solve, 80, 100);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  lv_view_set_query(view, "is:useful >30ns");
  g_auto(Picture) picture = picture_paint(trace, view, 100, 20, 1);
  for (int x = 5; x < 100; x += 10)
    g_assert_cmpint(picture_pixel(&picture, x, 10) == RED, ==, x > 60);
}

static void test_syntax(void) {
  g_autoptr(LvTrace) trace = make_trace(G_N_ELEMENTS(NAMES));
  const char *const alike[][2] = {
      {"solve<1us", "state:solve <= 999 ns"},
      {">1ns<1us", "<1us >1ns"},
      {"c<3>", "state:\"a \"\"b\"\"/c<3> x=1\""},
      {"in:rank-1 in:rank-2", "in:\"rank-1\"..\"rank-2\""},
      {"in:\"node 0\" solve", "solve from:0% to:100%"},
  };
  g_autoptr(LvView) view = lv_view_new(trace);
  for (size_t i = 0; i < G_N_ELEMENTS(alike); i++) {
    g_test_message("%s", alike[i][0]);
    lv_view_set_query(view, alike[i][0]);
    const uint64_t count = count_matches(trace, view);
    lv_view_set_query(view, alike[i][1]);
    g_assert_cmpuint(count, >, 0);
    g_assert_cmpuint(count, ==, count_matches(trace, view));
  }
  const char *const wrong[] = {"<", "in:nowhere", "from:never", "type:absent"};
  for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
    g_assert_null(lv_query_new(trace, wrong[i], NULL));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/origins/bins", test_bins);
  g_test_add_func("/origins/profile-rows", test_profile_rows);
  g_test_add_func("/origins/places", test_places);
  g_test_add_func("/origins/lit-gaps", test_lit_gaps);
  g_test_add_func("/origins/lit-bursts", test_lit_bursts);
  g_test_add_func("/origins/syntax", test_syntax);
  return g_test_run();
}
