#include <glib/gstdio.h>
#include <unistd.h>

#include "analysis/source-file.h"
#include "model/links.h"
#include "own-folder.h"
#include "render/call-links.h"
#include "render/describing/describe.h"
#include "render/stepping.h"
#include "sketch.h"

enum {
  RANK_0 = 1,
  RANK_1,
  RANK_2,
  N_RANKS = 3
};

static LvPick call_at(const LvTrace *trace, LvId container, LvTime time, uint32_t depth) {
  return lv_pick_near(trace, &trace->tracks[trace->containers[container].main_track], time, depth);
}

static void assert_same(LvPick a, LvPick b) {
  g_assert_cmpint(a.kind, ==, b.kind);
  g_assert_cmpuint(a.container, ==, b.container);
  g_assert_cmpuint(a.row, ==, b.row);
}

/* Each rank's mangled function holds work until 300 and an MPI call from 400 to 900. Rank 2 waits
 * for both others, and records both as it ends. */
static LvTrace *make_exchange(void) {
  Sketch sketch = sketch_begin();
  const LvId outer = sketch_value(&sketch, sketch.state_type, "_ZN4Grid5solveEi", 0);
  const LvId work = sketch_value(&sketch, sketch.state_type, "__heat_MOD_step", 0);
  const LvId send = sketch_value(&sketch, sketch.state_type, "MPI_Send", 0);
  const LvId wait = sketch_value(&sketch, sketch.state_type, "MPI_Waitall", 0);
  for (int i = 0; i < N_RANKS; i++) {
    const char name[] = {'r', (char)('0' + i), '\0'};
    const LvId rank = sketch_container(&sketch, LV_ROOT, name);
    LvTrackWriter *track = lv_writer_track(sketch.writer, rank, sketch.state_type);
    lv_writer_push(sketch.writer, track, 0, outer, LV_NO_ATTRIBUTES);
    sketch_call(&sketch, rank, work, 100, 300);
    sketch_call(&sketch, rank, rank == RANK_2 ? wait : send, 400, 900);
    lv_writer_pop(sketch.writer, track, 1000, LV_NO_ATTRIBUTES);
  }
  sketch_message(&sketch, RANK_0, RANK_2, 400, 900);
  sketch_message(&sketch, RANK_1, RANK_2, 600, 900);
  return sketch_finish(&sketch);
}

static void assert_says(const LvHit *hit, const char *expected) {
  g_autofree char *text = lv_hit_dup_text(hit);
  if (!strstr(text, expected))
    g_error("“%s” is not in:\n%s", expected, text);
}

static void test_descriptions(void) {
  g_autoptr(LvTrace) trace = make_exchange();
  g_autoptr(LvView) view = lv_view_new(trace);
  view->shows_messages = false;
  g_auto(Picture) picture = picture_paint(trace, view, 800, 600, 1);
  const LvPick receiver = call_at(trace, RANK_2, 500, LV_INNERMOST);
  g_autoptr(LvHit) wait = lv_describe_pick(picture.layout, receiver, LV_DESCRIBE_FULLY);
  assert_says(wait, "Called From\n1.00 µs: Grid::solve(int)\n");
  assert_says(wait, "Received\nCount: 2\nTotal size: 4.0\u00a0KiB (4096 B)\nLast from: r1\n");
  assert_says(wait, "\nFrom: r0\n");
  g_assert_cmpuint(wait->links->len, ==, 2);
  assert_same(wait->back, call_at(trace, RANK_1, 500, LV_INNERMOST));
  g_assert_cmpint(wait->forward.kind, ==, LV_PICK_NOTHING);

  g_autoptr(LvHit) send = lv_describe_pick(
      picture.layout, call_at(trace, RANK_0, 500, LV_INNERMOST), LV_DESCRIBE_FULLY);
  assert_same(send->forward, receiver);
  g_autoptr(LvHit) outer =
      lv_describe_pick(picture.layout, call_at(trace, RANK_0, 500, 1), LV_DESCRIBE_FULLY);
  assert_says(outer, "Exclusive: 300 ns\n");
  g_autoptr(LvHit) work =
      lv_describe_pick(picture.layout, call_at(trace, RANK_0, 200, 2), LV_DESCRIBE_FULLY);
  g_assert_cmpstr(work->title, ==, "heat::step");
  g_autoptr(LvHit) message =
      lv_describe_pick(picture.layout, lv_pick_link(trace, LV_LINK_MESSAGE, 0), LV_DESCRIBE_FULLY);
  assert_says(message, "Bandwidth: 3.8\u00a0GiB/s\n");
  assert_says(message, "Sender\nCall: MPI_Send\n\nReceiver\nCall: MPI_Waitall");
}

static LvPick click(const Picture *picture, LvTime time, LvRect lane) {
  g_autoptr(LvHit) hit =
      lv_hit_test(picture->frame, lv_layout_x_of(picture->layout, time), lane.y + lane.height / 2);
  return hit->pick;
}

static void test_stepping(void) {
  g_autoptr(LvTrace) trace = make_exchange();
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_mark(view, RANK_1, LV_MARK_FLAME, true);
  g_auto(Picture) picture = picture_paint(trace, view, 800, 600, 1);
  const LvLayout *layout = picture.layout;
  const LvPick outer = call_at(trace, RANK_1, 200, 1);
  const LvPick work = call_at(trace, RANK_1, 200, 2);
  const LvPick send = call_at(trace, RANK_1, 500, 2);
  assert_same(click(&picture, 200, lv_layout_lane_rect(layout, 1, 1)), outer);
  assert_same(click(&picture, 200, lv_layout_lane_rect(layout, 1, 2)), work);
  assert_same(click(&picture, 350, lv_layout_lane_rect(layout, 1, 2)), lv_pick_container(RANK_1));
  assert_same(lv_pick_middle(layout), send);
  assert_same(lv_pick_step(layout, outer, 1), work);
  assert_same(lv_pick_step(layout, send, -1), work);
  assert_same(lv_pick_step(layout, send, 1), send);
  assert_same(lv_pick_step(layout, outer, -1), outer);
  assert_same(lv_pick_move(layout, work, -1), outer);
  assert_same(lv_pick_move(layout, outer, 1), send);
  assert_same(lv_pick_move(layout, work, 1), call_at(trace, RANK_2, 200, 2));

  view->depth = 1;
  g_auto(Picture) cut = picture_paint(trace, view, 800, 600, 1);
  const LvPick top = call_at(trace, RANK_0, 200, 1);
  assert_same(click(&cut, 200, lv_layout_row_rect(cut.layout, 0)), top);
  assert_same(lv_pick_step(cut.layout, top, 1), top);
}

#define N_CALLS 200
#define N_MESSAGES 5000
#define PERIOD 100
#define LENGTH 60

static void test_links_of_calls(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  Sketch sketch = sketch_begin();
  const LvId value = sketch_value(&sketch, sketch.state_type, "MPI_Sendrecv", 0);
  for (int i = 0; i < N_RANKS; i++) {
    const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
    for (LvTime call = 0; call < N_CALLS; call++)
      sketch_call(&sketch, rank, value, call * PERIOD, call * PERIOD + LENGTH);
  }
  static uint64_t counts[2][N_RANKS + 1][N_CALLS];
  for (int i = 0; i < N_MESSAGES; i++) {
    LvId ranks[2];
    LvTime times[2];
    for (int end = 0; end < 2; end++) {
      /* A few are long, and some of those run backwards. */
      const int call =
          i % 97 == 0 ? g_rand_int_range(random, 0, N_CALLS) : i * N_CALLS / N_MESSAGES;
      const int offset = g_rand_int_range(random, 0, PERIOD / 10) * 10;
      ranks[end] = g_rand_int_range(random, RANK_0, RANK_2 + 1);
      times[end] = (LvTime)call * PERIOD + offset;
      /* With no ties, a moment lies before the transition at its time. */
      counts[end][ranks[end]][call] += offset <= LENGTH && (offset > 0 || end == 0);
    }
    sketch_message(&sketch, ranks[0], ranks[1], times[0], times[1]);
  }
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  for (LvId rank = RANK_0; rank <= RANK_2; rank++)
    for (LvTime call = 0; call < N_CALLS; call++) {
      const LvPick pick = call_at(trace, rank, call * PERIOD, 1);
      g_auto(LvCallLinks) found =
          lv_call_links_find(trace, pick, LV_LINK_MESSAGE, N_MESSAGES, UINT64_MAX);
      g_assert_cmpuint(found.sent.count, ==, counts[0][rank][call]);
      g_assert_cmpuint(found.received.count, ==, counts[1][rank][call]);
      for (guint i = 0; i < found.sent.rows->len; i++) {
        const LvLink link =
            lv_pick_get_link(trace, (LvPick){.row = g_array_index(found.sent.rows, uint64_t, i)});
        assert_same(lv_pick_sender(trace, &link), pick);
      }
    }
}

static char *write_file(const char *name, const char *bytes, gssize length) {
  char *path = g_canonicalize_filename(name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(g_file_set_contents(path, bytes, length, NULL));
  return path;
}

static void assert_finds(const char *recorded, const char *expected) {
  g_autofree char *folder = g_canonicalize_filename("src", NULL);
  g_autoptr(GError) error = NULL;
  g_autofree char *found = lv_source_find(folder, recorded, NULL, &error);
  if (expected)
    g_assert_true(found && g_str_has_suffix(found, expected));
  else
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

static void test_finding_source(void) {
  enter_own_folder();
  g_free(write_file("src/main.c", "", 0));
  g_free(write_file("src/io/main.c", "", 0));
  g_free(write_file("src/deep/er/halo.F90", "", 0));
  g_autofree char *outside = write_file("src-other/other.c", "", 0);
  const char *links[][2] = {{"../src-other/other.c", "src/link.c"},
                            {"../src-other", "src/door"},
                            {".", "src/loop"},
                            {"main.c", "src/alias.c"}};
  for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
    g_assert_cmpint(symlink(links[i][0], links[i][1]), ==, 0);
  assert_finds("/build/app/io/main.c", "/src/io/main.c");
  assert_finds("/build/app/main.c", "/src/main.c");
  assert_finds("halo.F90", "/src/deep/er/halo.F90");
  assert_finds("alias.c", "/src/main.c");
  const char *refused[] = {outside, "../src-other/other.c", "link.c", "door/other.c", "io", "..",
                           ""};
  for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
    assert_finds(refused[i], NULL);
}

static void test_reading_source(void) {
  enter_own_folder();
  g_autoptr(GString) bytes = g_string_new(NULL);
  for (int line = 1; line <= 50000; line++)
    g_string_append_printf(bytes, "line %d\r\n", line);
  g_string_append_printf(bytes, "caf\xe9\t\x1b\n%100000s", "end");
  g_autofree char *path = write_file("big.c", bytes->str, -1);
  g_autoptr(LvSourceText) middle = lv_source_read(path, 30000, NULL, NULL);
  g_assert_cmpstr(middle->lines->pdata[30000 - middle->first_line], ==, "line 30000");
  g_assert_cmpuint(middle->lines->len, ==, 2 * LV_SOURCE_CONTEXT + 1);
  g_assert_true(middle->has_more);
  g_autoptr(LvSourceText) end = lv_source_read(path, 99999, NULL, NULL);
  g_assert_cmpstr(end->lines->pdata[50001 - end->first_line], ==, "caf�\t\\x1b");
  g_assert_cmpint(g_utf8_strlen(end->lines->pdata[50002 - end->first_line], -1), ==,
                  LV_SOURCE_LINE_BYTES + 1);
  g_assert_false(end->has_more);

  g_autofree char *binary = write_file("a.out", "ELF\0\n", 5);
  g_autoptr(GError) error = NULL;
  g_assert_null(lv_source_read(binary, 1, NULL, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/picks/descriptions", test_descriptions);
  g_test_add_func("/picks/stepping", test_stepping);
  g_test_add_func("/picks/links-of-calls", test_links_of_calls);
  g_test_add_func("/source/finding", test_finding_source);
  g_test_add_func("/source/reading", test_reading_source);
  return g_test_run();
}
