/* Choosing, ordering and pinning rows. */
#include "render/fold-levels.h"
#include "render/layout-private.h"
#include "render/row-spot.h"
#include "sketch.h"

#define N_NODES 3
#define RANKS_PER_NODE 4
#define N_RANKS (N_NODES * RANKS_PER_NODE)
#define RUN 1000
#define RED LV_RGB(0xff0000)
#define BLUE LV_RGB(0x0000ff)

typedef struct {
  Scene scene;
  LvId nodes[N_NODES];
  LvId ranks[N_RANKS];
  LvId waiting; /* the names of the state and of the second type */
  LvId phase;
} Run;

static LvTime work_of(int rank) {
  return 100 + 50 * (rank * 5 % N_RANKS);
}

/* Each rank works, in red, and then waits. They are made from the last to the first. Rank 0 has a
 * second state type, and its node an idle container. */
static void set_up(Run *run, const void *unused) {
  Sketch sketch = sketch_begin();
  const LvId work = sketch_value(&sketch, sketch.state_type, "work", RED);
  const LvId wait = sketch_value(&sketch, sketch.state_type, "MPI_Wait", BLUE);
  for (int rank = N_RANKS; rank-- > 0;) {
    g_autofree char *node = g_strdup_printf("node-%d", rank / RANKS_PER_NODE);
    g_autofree char *name = g_strdup_printf("rank-%d", rank);
    if (rank % RANKS_PER_NODE == RANKS_PER_NODE - 1)
      run->nodes[rank / RANKS_PER_NODE] = sketch_container(&sketch, LV_ROOT, node);
    run->ranks[rank] = sketch_container(&sketch, run->nodes[rank / RANKS_PER_NODE], name);
    sketch_call(&sketch, run->ranks[rank], work, 0, work_of(rank));
    sketch_call(&sketch, run->ranks[rank], wait, work_of(rank), RUN);
  }
  sketch_container(&sketch, run->nodes[0], "spare");
  Sketch phases = sketch;
  phases.state_type = sketch_type(&sketch, LV_KIND_STATE, "Phase");
  sketch_call(&phases, run->ranks[0], sketch_value(&sketch, phases.state_type, "start", 0), 0, 10);
  run->scene = sketch_finish_scene(&sketch);
  run->waiting = run->scene.trace->values[wait].name;
  run->phase = run->scene.trace->types[phases.state_type].name;
}

static void tear_down(Run *run, const void *unused) {
  scene_clear(&run->scene);
}

static LvLayout *lay_out(const Run *run) {
  return lv_layout_new(run->scene.timeline, run->scene.view, 600, 400, 1);
}

/* The rows' containers, with a rank as its number. */
static void assert_rows(const Run *run, const char *expected) {
  g_autoptr(LvLayout) layout = lay_out(run);
  g_autoptr(GString) names = g_string_new(NULL);
  for (uint32_t row = 0; row < layout->rows->n_rows; row++) {
    const LvContainer *container = &run->scene.trace->containers[layout->rows->rows[row].container];
    g_string_append_printf(names, row > 0 ? " %s" : "%s",
                           lv_trace_string(run->scene.trace, container->name));
  }
  g_string_replace(names, "rank-", "", 0);
  g_assert_cmpstr(names->str, ==, expected);
}

static const LvSortOrder *sort(const Run *run, LvSortKind kind, LvId state) {
  const LvSortKey key = {kind, state, run->scene.view->from, run->scene.view->to};
  g_autoptr(LvSortOrder) order =
      lv_row_choice_sort(&run->scene.view->rows, run->scene.trace, key, NULL);
  lv_row_choice_set_order(&run->scene.view->rows, order);
  return run->scene.view->rows.order;
}

static void test_by_name(Run *run, const void *unused) {
  assert_rows(run, "11 10 9 8 7 6 5 4 3 2 1 0");
  sort(run, LV_SORT_NAME, LV_NONE);
  assert_rows(run, "0 1 2 3 4 5 6 7 8 9 10 11");
  lv_view_set_mark(run->scene.view, run->nodes[1], LV_MARK_FOLDED, true);
  assert_rows(run, "0 1 2 3 node-1 8 9 10 11");
}

static void test_by_time(Run *run, const void *unused) {
  sort(run, LV_SORT_USEFUL, LV_NONE);
  assert_rows(run, "7 2 9 4 11 6 1 8 3 10 5 0");
  sort(run, LV_SORT_MPI, LV_NONE);
  assert_rows(run, "0 5 10 3 8 1 6 11 4 9 2 7");
  lv_view_set_range(run->scene.view, 220, 480);
  const LvSortOrder *order = sort(run, LV_SORT_STATE, run->waiting);
  for (int rank = 0; rank < N_RANKS; rank++)
    g_assert_cmpint(order->ticks[run->ranks[rank]], ==, 480 - CLAMP(work_of(rank), 220, 480));
}

static void test_folded_by_mean(Run *run, const void *unused) {
  sort(run, LV_SORT_USEFUL, LV_NONE);
  lv_view_fold_level(run->scene.view, run->scene.trace);
  assert_rows(run, "node-1 node-2 node-0");
  g_autoptr(LvLayout) layout = lay_out(run);
  g_assert_cmpint(layout->rows->branches[0].ticks, ==,
                  (work_of(4) + work_of(5) + work_of(6) + work_of(7)) / 4);
  lv_view_unfold_level(run->scene.view, run->scene.trace);
  g_assert_false(lv_view_has_any_mark(run->scene.view, LV_MARK_FOLDED));
}

static void test_gaps_are_work(void) {
  Sketch sketch = sketch_begin();
  const LvId wait = sketch_value(&sketch, sketch.state_type, "MPI_Wait", 0);
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  sketch_call(&sketch, rank, wait, 0, 100);
  sketch_call(&sketch, rank, wait, 800, RUN);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvSortOrder) order = lv_row_choice_sort(
      &(LvRowChoice){0}, trace, (LvSortKey){LV_SORT_USEFUL, LV_NONE, 0, RUN}, NULL);
  g_assert_cmpint(order->ticks[rank], ==, 700);
}

static void test_filter(Run *run, const void *unused) {
  static const char *const cases[][2] = {{"RANK-1", "11 10 1"},
                                         {"rank-1?", "11 10"},
                                         {"*[25]", "11 10 9 8 5 2"},
                                         {"node-1", "7 6 5 4"},
                                         {"none", ""}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    lv_row_choice_set_filter(&run->scene.view->rows, cases[i][0]);
    assert_rows(run, cases[i][1]);
  }
  lv_view_set_mark(run->scene.view, run->ranks[3], LV_MARK_PINNED, true);
  assert_rows(run, "3");
}

static void test_types_and_empty(Run *run, const void *unused) {
  lv_row_choice_set_filter(&run->scene.view->rows, "node-0");
  run->scene.view->rows.shows_empty = true;
  assert_rows(run, "3 2 1 0 spare");
  run->scene.view->rows.shows_empty = false;
  lv_row_choice_set_type(&run->scene.view->rows, run->phase, true);
  assert_rows(run, "0");
  const LvTrack *main_track =
      &run->scene.trace->tracks[run->scene.trace->containers[run->ranks[1]].main_track];
  lv_row_choice_set_type(&run->scene.view->rows, run->scene.trace->types[main_track->type].name,
                         true);
  assert_rows(run, "3 2 1 0 0");
}

static void test_pins_stay(Run *run, const void *unused) {
  lv_view_set_mark(run->scene.view, run->ranks[7], LV_MARK_PINNED, true);
  assert_rows(run, "7 11 10 9 8 6 5 4 3 2 1 0");
  run->scene.view->row_height = 60;
  for (int scroll = 0; scroll < 400; scroll += 37) {
    run->scene.view->scroll = scroll;
    g_auto(Picture) picture = picture_paint(run->scene.trace, run->scene.view, 600, 400, 1);
    const LvRect plot = lv_layout_plot(picture.layout);
    /* Only rank 7 still works then. */
    const int x = (int)lv_layout_x_of(picture.layout, work_of(7) - 10);
    int n_red = 0;
    for (int y = (int)plot.y; y < plot.y + plot.height; y++) {
      const bool is_red = picture_pixel(&picture, x, y) == RED;
      n_red += is_red;
      g_assert_true(!is_red || lv_layout_container_at(picture.layout, y) == run->ranks[7]);
    }
    g_assert_cmpint(n_red, ==, picture.layout->lane_height);
    /* No other row's arrows end in it. */
    for (int rank = 0; rank < N_RANKS; rank++) {
      double y = 0;
      g_assert_true(lv_layout_y_of(picture.layout, run->ranks[rank], &y));
      g_assert_cmpint(y >= plot.y && y < plot.y + 60, ==, rank == 7);
    }
  }
}

static void test_spot(Run *run, const void *unused) {
  g_autoptr(LvLayout) layout = lay_out(run);
  double y = 0;
  lv_layout_y_of(layout, run->ranks[5], &y);
  const LvRowSpot spot = lv_row_spot_at(layout, lv_layout_x_of(layout, RUN - 10), y);
  g_assert_cmpuint(spot.container, ==, run->ranks[5]);
  g_assert_cmpuint(spot.group, ==, run->nodes[1]);
  g_assert_cmpuint(spot.state, ==, run->waiting);
  g_assert_cmpuint(lv_row_spot_at(layout, 12, y).container, ==, run->nodes[1]);
}

/* Whatever is asked, each rank that is not hidden is drawn once, under labels that hold it. */
static void test_any_marks(Run *run, const void *unused) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int round = 0; round < 500; round++) {
    for (LvId id = 0; id < run->scene.trace->n_containers; id++)
      for (LvMark mark = LV_MARK_FOLDED; mark <= LV_MARK_PINNED; mark <<= 1)
        lv_view_set_mark(run->scene.view, id, mark, g_rand_int_range(random, 0, 5) == 0);
    if (round % 125 == 124)
      sort(run, round / 125 % 2, LV_NONE);
    g_autoptr(LvLayout) layout = lay_out(run);
    const LvRows *rows = layout->rows;
    for (int rank = 0; rank < N_RANKS; rank++) {
      const LvId id = run->ranks[rank];
      int n_drawn = 0;
      for (uint32_t row = 0; row < rows->n_rows; row++)
        for (uint32_t i = 0; i < rows->rows[row].n_tracks; i++)
          if (lv_rows_track(rows, run->scene.trace, &rows->rows[row], i)->container == id) {
            g_assert_cmpuint((uint32_t)rows->anchors[id], ==, row);
            n_drawn++;
          }
      g_assert_cmpint(n_drawn, ==, !lv_view_has_mark(run->scene.view, id, LV_MARK_HIDDEN));
    }
    uint32_t n_labelled = 0;
    for (uint32_t i = 0; rows->n_levels > 0 && i < rows->level_starts[1]; i++) {
      g_assert_cmpuint(rows->branches[i].first_row, ==, n_labelled);
      n_labelled += rows->branches[i].n_rows;
    }
    g_assert_cmpuint(n_labelled, ==, rows->n_rows);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add("/sort/by-name", Run, NULL, set_up, test_by_name, tear_down);
  g_test_add("/sort/by-time", Run, NULL, set_up, test_by_time, tear_down);
  g_test_add("/sort/folded-by-mean", Run, NULL, set_up, test_folded_by_mean, tear_down);
  g_test_add_func("/sort/gaps-are-work", test_gaps_are_work);
  g_test_add("/rows/filter", Run, NULL, set_up, test_filter, tear_down);
  g_test_add("/rows/types-and-empty", Run, NULL, set_up, test_types_and_empty, tear_down);
  g_test_add("/rows/pins-stay", Run, NULL, set_up, test_pins_stay, tear_down);
  g_test_add("/rows/spot", Run, NULL, set_up, test_spot, tear_down);
  g_test_add("/rows/any-marks", Run, NULL, set_up, test_any_marks, tear_down);
  return g_test_run();
}
