/* Searches and their pictures against a plain list of calls. */
#include "sketch.h"

#include "analysis/search/search.h"
#include "render/layout-private.h"
#include "render/legend.h"

#define N_RANKS 3
#define N_STEPS 30000
#define MOST_DEPTH 4
#define RED LV_RGB(0xff0000)

static const char *const NAMES[] = {"solve", "MPI_Recv", "MPI_Send", "_ZN4mesh6refineEv", "a[0] b"};

/* `name` is an index into NAMES, or -1 for an event. */
typedef struct {
  LvMatchSpot spot;
  LvTime end;
  int name;
  int size;
  int result;
} Item;

typedef struct {
  const char *text;
  unsigned names; /* a bit for events, then one for each name */
  LvTime least;
  int size;
  int result;
} Case;

static const Case CASES[] = {
    {"mpi_", .names = 0xc},
    {"*_RECV", .names = 0x4},
    {"mesh::refine", .names = 0x10},
    {"_zn4", .names = 0x10},
    {"a[0] b", .names = 0x20},
    {"flush", .names = 0x1},
    {">0ns", 0x3f, .least = 1},
    {"> 150 ns", 0x3f, .least = 151},
    {">=1us solve", 0x2, .least = 1000},
    {"solve>=1us", 0x2, .least = 1000},
    {"size=7", 0x3f, .size = 7},
    {"7", 0x3f, .size = 7},
    {"recv =7", 0x4, .size = 7},
    {"\"Result code\"=1000 Size=3 mpi >20ns", 0xc, 21, 3, 1000},
    {"absent", .names = 0},
};

static LvId attribute(const Sketch *sketch, const char *name, int value) {
  const LvAttribute only = {
      lv_builder_string(sketch->builder, name, -1), LV_ATTRIBUTE_SIGNED, {.integer = value}};
  return value == 0 ? LV_NO_ATTRIBUTES : lv_builder_attributes(sketch->builder, &only, 1);
}

/* An item's track is, for now, twice its rank, and one more for events. */
static void write_rank(const Sketch *sketch, GRand *random, const LvId *values, LvId rank,
                       LvId event_type, GArray *items) {
  const LvId container = sketch_container(sketch, LV_ROOT, "rank");
  LvTrackWriter *track = lv_writer_track(sketch->writer, container, sketch->state_type);
  LvTrackWriter *events = lv_writer_track(sketch->writer, container, event_type);
  guint open[MOST_DEPTH];
  LvTime time = 0;
  for (uint64_t row = 0, depth = 0, n_events = 0; row < N_STEPS || depth > 0; row++) {
    time += (LvTime)g_rand_int_range(random, 0, 3) * g_rand_int_range(random, 0, 20);
    const int size = g_rand_int_range(random, 0, 10);
    if (row % 100 == 0) {
      const Item event = {{time, 2 * rank + 1, n_events++}, time, -1, size, 0};
      g_array_append_val(items, event);
      lv_writer_event(sketch->writer, events, time, values[0], attribute(sketch, "Size", size));
    }
    if (row >= N_STEPS || depth == MOST_DEPTH ||
        (depth > 0 && g_rand_int_range(random, 0, depth == 1 ? 900 : 2) == 0)) {
      Item *call = &g_array_index(items, Item, open[--depth]);
      call->end = time;
      call->result = size % 2 * 1000;
      lv_writer_pop(sketch->writer, track, time, attribute(sketch, "Result code", call->result));
      continue;
    }
    const int name = g_rand_int_range(random, 0, row % 701 == 0 ? 5 : 3);
    const Item call = {{time, 2 * rank, row}, time, name, size, 0};
    open[depth++] = items->len;
    g_array_append_val(items, call);
    lv_writer_push(sketch->writer, track, time, values[name + 1], attribute(sketch, "Size", size));
  }
}

static int compare_spots(const void *a, const void *b) {
  const LvMatchSpot *first = a;
  const LvMatchSpot *second = b;
  if (first->time != second->time)
    return LV_COMPARE(first->time, second->time);
  return first->track != second->track ? LV_COMPARE(first->track, second->track)
                                       : LV_COMPARE(first->row, second->row);
}

static LvTrace *make_trace(GArray *items) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  Sketch sketch = sketch_begin();
  const LvId event_type = sketch_type(&sketch, LV_KIND_EVENT, "Note");
  LvId values[G_N_ELEMENTS(NAMES) + 1] = {sketch_value(&sketch, event_type, "Flush", 0)};
  for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
    values[i + 1] = sketch_value(&sketch, sketch.state_type, NAMES[i], RED);
  for (LvId rank = 0; rank < N_RANKS; rank++)
    write_rank(&sketch, random, values, rank, event_type, items);
  g_array_sort(items, compare_spots);
  return sketch_finish(&sketch);
}

static GArray *list_matches(const GArray *items, const Case *wanted) {
  GArray *matches = g_array_new(FALSE, FALSE, sizeof(Item));
  for (guint i = 0; i < items->len; i++) {
    const Item item = g_array_index(items, Item, i);
    if ((wanted->names >> (item.name + 1) & 1) && item.end - item.spot.time >= wanted->least &&
        (wanted->size == 0 || item.size == wanted->size) &&
        (wanted->result == 0 || item.result == wanted->result))
      g_array_append_val(matches, item);
  }
  return matches;
}

static void assert_spot(LvMatchSpot found, const Item *expected) {
  g_assert_cmpint(found.time, ==, expected->spot.time);
  g_assert_cmpuint(found.track, ==, expected->spot.track);
  g_assert_cmpuint(found.row, ==, expected->spot.row);
}

static void check_steps(const LvSearch *search, const Item *matches, guint count) {
  const Item *longest = matches;
  for (guint i = 0; i < count; i++) {
    if (matches[i].end - matches[i].spot.time > longest->end - longest->spot.time)
      longest = &matches[i];
    if (i % (count / 40 + 1) != 0 && i + 1 < count)
      continue;
    LvMatchSpot spot = matches[i].spot;
    g_assert_cmpuint(lv_search_rank(search, spot), ==, i);
    assert_spot(lv_search_next(search, spot), &matches[i]);
    assert_spot(lv_search_previous(search, spot), &matches[(i + count - 1) % count]);
    spot.row++;
    assert_spot(lv_search_next(search, spot), &matches[(i + 1) % count]);
  }
  assert_spot(lv_search_longest(search), longest);
}

static void test_search(void) {
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
  g_autoptr(LvTrace) trace = make_trace(items);
  const LvId tracks[2 * N_RANKS] = {4, 1, 0, 5, 2, 3};
  for (const Case *each = CASES; each < CASES + G_N_ELEMENTS(CASES); each++) {
    g_test_message("%s", each->text);
    g_autoptr(GArray) matches = list_matches(items, each);
    g_autoptr(LvQuery) query = lv_query_new(trace, each->text, NULL);
    g_autoptr(LvSearch) search = lv_search_new(query, tracks, G_N_ELEMENTS(tracks), NULL);
    g_assert_cmpuint(lv_search_count(search), ==, matches->len);
    g_assert_true((matches->len > 0) == (each->names != 0));
    if (matches->len > 0)
      check_steps(search, (const Item *)matches->data, matches->len);
  }
}

static void test_bad_queries(void) {
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
  g_autoptr(LvTrace) trace = make_trace(items);
  const char *const texts[] = {"", "  ", ">", "solve >1parsec", "a=1 b=1 c=1 d=1 e=1 f=1 g=1 h=1"};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(lv_query_new(trace, texts[i], &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT);
  }
}

static double green_of(LvColor color) {
  return color >> 8 & 0xff;
}

/* The share of [from, to), over all ranks, that lies in any of the matches. */
static double share_inside(const GArray *matches, double from, double to) {
  double ends[N_RANKS] = {0};
  double ticks = 0;
  for (guint i = 0; i < matches->len; i++) {
    const Item *item = &g_array_index(matches, Item, i);
    double *end = &ends[item->spot.track / 2];
    ticks += MAX(MIN((double)item->end, to) - MAX(MAX((double)item->spot.time, *end), from), 0);
    *end = MAX(*end, (double)item->end);
  }
  return ticks / (to - from) / N_RANKS;
}

/* All states are pure red, so a column's green tells how much of it is dimmed or empty. */
static void check_areas(LvTrace *trace, const LvView *view, const GArray *all,
                        const GArray *matches, int width, int height) {
  g_auto(Picture) picture = picture_paint(trace, view, width, height, 1);
  const LvPalette *palette = picture.layout->palette;
  const double dimmed = green_of(palette->shades[palette->n_shades - 1]);
  const double step = (double)(view->to - view->from) / width;
  for (int x = 0; x < width; x++) {
    double green = 0;
    for (int y = 0; y < height; y++)
      green += green_of(picture_pixel(&picture, x, y)) / height;
    const double from = (double)view->from + x * step;
    const double busy = share_inside(all, from, from + step);
    const double lit = share_inside(matches, from, from + step);
    g_assert_cmpfloat_with_epsilon(green, (busy - lit) * dimmed + (1 - busy) * 255, 1.5);
  }
}

static void test_dimmed_areas(void) {
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
  g_autoptr(LvTrace) trace = make_trace(items);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  for (const Case *each = CASES; each < CASES + G_N_ELEMENTS(CASES); each++) {
    g_test_message("%s", each->text);
    g_autoptr(GArray) matches = list_matches(items, each);
    lv_view_set_query(view, each->text);
    lv_view_show_all(view);
    check_areas(trace, view, items, matches, 23, 60);
    check_areas(trace, view, items, matches, 7, 1);
    lv_view_set_range(view, 100001, 103000);
    check_areas(trace, view, items, matches, 23, 60);
  }
}

static int count_pixels(LvTrace *trace, const LvView *view, LvColor color) {
  g_auto(Picture) picture = picture_paint(trace, view, 600, 200, 1);
  int count = 0;
  for (int i = 0; i < picture.width * picture.height; i++)
    count += picture_pixel(&picture, i % picture.width, i / picture.width) == color;
  return count;
}

static void test_rare_match_is_marked(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvId solve = sketch_value(&sketch, sketch.state_type, "solve", 0);
  const LvId blip = sketch_value(&sketch, sketch.state_type, "blip", RED);
  for (LvTime i = 0; i < 100000; i++)
    sketch_call(&sketch, rank, i == 54321 ? blip : solve, i * 10, i * 10 + 10);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_assert_cmpint(count_pixels(trace, view, RED), ==, 0);
  lv_view_set_query(view, "blip");
  g_assert_cmpint(count_pixels(trace, view, RED), >, 10);
}

static void test_styles_are_exact(void) {
  Sketch sketch = sketch_begin();
  const LvId rank = sketch_container(&sketch, LV_ROOT, "rank");
  const LvColor blue = LV_RGB(0x0000ff);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "a*", RED), 0, 10);
  sketch_call(&sketch, rank, sketch_value(&sketch, sketch.state_type, "a<b>", blue), 10, 20);
  g_autoptr(LvTrace) trace = sketch_finish(&sketch);
  g_autoptr(LvView) view = lv_view_new(trace);
  view->is_bare = true;
  const int half = count_pixels(trace, view, RED);
  g_autoptr(LvView) before = lv_view_copy(view);
  lv_name_styles_set_hidden(&view->styles, "a*", true);
  g_assert_false(lv_view_equal(view, before));
  g_assert_cmpint(count_pixels(trace, view, RED), ==, 0);
  g_assert_cmpint(count_pixels(trace, view, blue), ==, half);

  lv_name_styles_show_only(&view->styles, "a*");
  lv_name_styles_set_color(&view->styles, "a*", blue);
  g_assert_cmpint(count_pixels(trace, view, blue), ==, half);
  g_auto(Picture) picture = picture_paint(trace, view, 60, 20, 1);
  g_autoptr(GArray) legend = lv_legend_new(picture.layout);
  g_assert_cmpuint(legend->len, ==, 1);

  lv_name_styles_show_only(&view->styles, NULL);
  lv_name_styles_set_color(&view->styles, "a*", 0);
  g_assert_true(lv_view_equal(view, before));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/search/steps", test_search);
  g_test_add_func("/search/bad-queries", test_bad_queries);
  g_test_add_func("/dimming/areas", test_dimmed_areas);
  g_test_add_func("/dimming/marks", test_rare_match_is_marked);
  g_test_add_func("/legend/styles", test_styles_are_exact);
  return g_test_run();
}
