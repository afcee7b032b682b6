#include <signal.h>
#include <stdlib.h>

#include "exercise.h"
#include "render/counter-choice.h"
#include "render/saving/saved-palette.h"
#include "render/saving/saved-view.h"
#include "target.h"
#include "workroom.h"

/* A larger figure is valid, but takes seconds. */
#define MOST_PIXELS 1e6

/* What views, palettes and typed text are applied to. */
static LvTrace *paje_run;
static LvTrace *paraver_run;

static void fuzz_trace(const char *path, GRand *random) {
  g_autoptr(LvTrace) trace = workroom_load(path);
  if (trace != NULL)
    exercise_trace(trace, random);
}

static void fuzz_paje(GBytes *input, GRand *random) {
  fuzz_trace(workroom_write("input.paje", input), random);
}

static void fuzz_pjdump(GBytes *input, GRand *random) {
  fuzz_trace(workroom_write("input.pjdump", input), random);
}

static char *dup_text(GBytes *input) {
  return g_strndup(g_bytes_get_data(input, NULL) ?: "", g_bytes_get_size(input));
}

/* From 1,000 up to the limit, a task's threads are valid, but take seconds. */
static bool declares_many_threads(GBytes *input) {
  g_autofree char *text = dup_text(input);
  return g_regex_match_simple("^.*[(,]\\s*0*([1-9]\\d{3,5}|[12]\\d{6})\\s*:", text, G_REGEX_RAW, 0);
}

static void fuzz_prv(GBytes *input, GRand *random) {
  if (!declares_many_threads(input))
    fuzz_trace(workroom_write("input.prv", input), random);
}

static void fuzz_pcf(GBytes *input, GRand *random) {
  workroom_write("labelled.pcf", input);
  fuzz_trace(workroom_path("labelled.prv"), random);
}

static void fuzz_row(GBytes *input, GRand *random) {
  workroom_write("named.row", input);
  fuzz_trace(workroom_path("named.prv"), random);
}

static void check_saves_again(const LvTrace *trace, const LvView *view) {
  const char *path = workroom_path("again.loomview");
  g_autoptr(LvSavedView) saved =
      lv_saved_view_new(trace, workroom_path("run.paje"), NULL, NULL, view, NULL);
  g_autoptr(GError) error = NULL;
  lv_saved_view_write(saved, path, &error);
  g_assert_no_error(error);
  g_autoptr(LvSavedView) again = lv_saved_view_read(path, &error);
  g_assert_no_error(error);
  g_assert_nonnull(again);
}

static void draw_saved_run(const LvSavedView *saved, GRand *random) {
  g_autoptr(LvTrace) trace =
      lv_saved_view_replay(saved, g_rand_boolean(random) ? paje_run : paraver_run, NULL, NULL);
  if (trace == NULL)
    return;
  g_autofree char *mismatch = NULL;
  g_autoptr(LvView) view = lv_named_view_apply(saved->view, trace, &mismatch);
  exercise_timeline(trace, view, random);
  check_saves_again(trace, view);
  if (!saved->has_figure || !lv_figure_settings_check(&saved->figure, NULL))
    return;
  double width = 0;
  double height = 0;
  lv_figure_settings_get_pixels(&saved->figure, &width, &height);
  if (width * height <= MOST_PIXELS)
    exercise_figure(trace, view, &saved->figure);
}

static void draw_comparison(const LvSavedView *saved, GRand *random) {
  const LvSavedView *second = saved->others->pdata[0];
  g_autoptr(LvTimeline) timeline = lv_timeline_new(paje_run);
  g_autoptr(LvTimeline) other_timeline = lv_timeline_new(paraver_run);
  g_autoptr(LvView) view = lv_named_view_apply(saved->view, paje_run, NULL);
  g_autoptr(LvView) other_view = lv_named_view_apply(second->view, paraver_run, NULL);
  const LvComparedRun runs[] = {{.timeline = timeline, .view = view, .name = "first"},
                                {.timeline = other_timeline, .view = other_view, .name = "second"}};
  lv_saved_view_compare(saved, runs, G_N_ELEMENTS(runs));
  exercise_timeline(paje_run, view, random);
  exercise_timeline(paraver_run, other_view, random);
}

static void fuzz_view(GBytes *input, GRand *random) {
  g_autoptr(LvSavedView) saved = lv_saved_view_read(workroom_write("input.loomview", input), NULL);
  if (saved == NULL)
    return;
  draw_saved_run(saved, random);
  for (guint i = 0; i < saved->others->len; i++)
    draw_saved_run(saved->others->pdata[i], random);
  if (saved->others->len == 1)
    draw_comparison(saved, random);
}

static void fuzz_palette(GBytes *input, GRand *random) {
  g_autoptr(LvView) view = lv_view_new(paje_run);
  if (!lv_saved_palette_read(view, workroom_write("input.loompalette", input), NULL))
    return;
  exercise_timeline(paje_run, view, random);
  const char *path = workroom_path("again.loompalette");
  g_autoptr(LvView) again = lv_view_new(paje_run);
  g_assert_true(lv_saved_palette_write(view, path, NULL));
  g_assert_true(lv_saved_palette_read(again, path, NULL));
  g_assert_true(lv_view_same_colors(view, again));
}

static void exercise_option(LvTrace *trace, const char *analysis, const char *option,
                            const char *text) {
  g_autofree char *value = g_strconcat(option, "=", text, NULL);
  exercise_analysis(trace, lv_analysis_find(analysis), (const char *[]){value, NULL});
}

static void fuzz_formula(GBytes *input, GRand *random) {
  g_autofree char *text = dup_text(input);
  g_autofree char *named = g_strconcat("mine=", text, NULL);
  exercise_option(paraver_run, "counters", "metric", g_rand_boolean(random) ? named : text);
  g_autoptr(LvView) view = lv_view_new(paraver_run);
  if (lv_view_color_by_metric(view, paraver_run, text, NULL))
    exercise_timeline(paraver_run, view, random);
}

static void fuzz_query(GBytes *input, GRand *random) {
  g_autofree char *text = dup_text(input);
  exercise_option(paje_run, "whatif", g_rand_boolean(random) ? "scale" : "drop-messages", text);
  g_autofree char *typed = g_utf8_make_valid(text, -1);
  g_autoptr(LvView) view = lv_view_new(paraver_run);
  lv_view_set_query(view, typed);
  exercise_timeline(paraver_run, view, random);
}

const Target targets[] = {
    {"paje", fuzz_paje},
    {"pjdump", fuzz_pjdump},
    {"prv", fuzz_prv},
    {"pcf", fuzz_pcf},
    {"row", fuzz_row},
    {"view", fuzz_view},
    {"palette", fuzz_palette},
    {"formula", fuzz_formula},
    {"query", fuzz_query},
    {"index", fuzz_index},
    {NULL, NULL},
};

/* A fatal warning ends in a trap, and libFuzzer saves the input only on other signals. */
static void abort_on_trap(int number) {
  abort();
}

void targets_prepare(void) {
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  signal(SIGTRAP, abort_on_trap);
  g_setenv("XDG_CACHE_HOME", workroom_path("cache"), TRUE);
  workroom_copy_case("run.pcf", "pcf/run");
  workroom_copy_case("run.row", "row/run");
  workroom_copy_case("input.pcf", "pcf/run");
  workroom_copy_case("labelled.prv", "prv/hybrid");
  workroom_copy_case("named.prv", "prv/hybrid");
  workroom_copy_case("named.pcf", "pcf/run");
  paje_run = workroom_load(workroom_copy_case("run.paje", "paje/run"));
  paraver_run = workroom_load(workroom_copy_case("run.prv", "prv/run"));
  g_assert_true(paje_run != NULL && paraver_run != NULL);
}

void target_run(const Target *target, GBytes *input, guint32 round) {
  g_autoptr(GRand) random = g_rand_new_with_seed(g_bytes_hash(input) + round);
  target->run(input, random);
}
