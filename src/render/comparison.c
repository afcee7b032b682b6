#include "render/comparison.h"

#include "analysis/region-key.h"

static const LvTrace *trace_of(const LvComparedRun *run) {
  return lv_timeline_trace(run->timeline);
}

static int64_t rate_of(const LvComparedRun *run) {
  return trace_of(run)->info.ticks_per_second;
}

static LvTime limit(LvTickSum time) {
  return (LvTime)CLAMP(time, -LV_TIME_LIMIT, LV_TIME_LIMIT);
}

typedef enum {
  ROUND_DOWN,
  ROUND_NEAREST,
  ROUND_UP,
} Rounding;

/* Ticks of one run as those of another. */
static LvTickSum rescale(const LvComparedRun *from, const LvComparedRun *to, LvTickSum ticks,
                         Rounding rounding) {
  const int64_t divisor = rate_of(from);
  const int64_t biases[] = {
      [ROUND_DOWN] = 0, [ROUND_NEAREST] = divisor / 2, [ROUND_UP] = divisor - 1};
  const LvTickSum scaled = ticks * rate_of(to) + biases[rounding];
  return scaled / divisor - (scaled % divisor < 0);
}

static LvTime convert(const LvComparedRun *from, const LvComparedRun *to, LvTime time,
                      Rounding rounding) {
  return limit(to->view->compared.origin +
               rescale(from, to, (LvTickSum)time - from->view->compared.origin, rounding));
}

static LvTime convert_nearest(const LvComparedRun *from, const LvComparedRun *to, LvTime time) {
  return convert(from, to, time, ROUND_NEAREST);
}

LvTime lv_comparison_resolve(const LvComparedRun *run, const LvTimeSpec *spec) {
  const LvCompared *compared = &run->view->compared;
  const LvTrace axis = {
      .info = {.start = compared->start, .end = compared->end, .ticks_per_second = rate_of(run)}};
  return limit((LvTickSum)lv_time_spec_resolve(spec, &axis) +
               (spec->is_share ? 0 : compared->origin));
}

/* Ranges */

/* Only its ticks give ranges that every run can show. `preferred` wins a tie. */
static const LvComparedRun *find_coarsest(const LvComparedRun *runs, size_t n_runs,
                                          size_t preferred) {
  const LvComparedRun *coarsest = &runs[preferred];
  for (size_t i = 0; i < n_runs; i++)
    if (rate_of(&runs[i]) < rate_of(coarsest))
      coarsest = &runs[i];
  return coarsest;
}

static void convert_span(const LvComparedRun *from, const LvComparedRun *to, LvTime begin,
                         LvTime end, LvTime *new_begin, LvTime *new_end) {
  *new_begin = MIN(convert_nearest(from, to, begin), LV_TIME_LIMIT - 1);
  *new_end = MAX(convert_nearest(from, to, end), *new_begin + 1);
}

static void measure_extent(const LvComparedRun *runs, size_t n_runs) {
  const LvComparedRun *coarsest = find_coarsest(runs, n_runs, 0);
  LvTime start = LV_TIME_LIMIT;
  LvTime end = -LV_TIME_LIMIT;
  for (const LvComparedRun *run = runs; run < runs + n_runs; run++) {
    start = MIN(start, convert(run, coarsest, run->view->start, ROUND_DOWN));
    end = MAX(end, convert(run, coarsest, run->view->end, ROUND_UP));
  }
  for (const LvComparedRun *run = runs; run < runs + n_runs; run++)
    convert_span(coarsest, run, start, end, &run->view->compared.start, &run->view->compared.end);
}

static void show_all(const LvComparedRun *runs, size_t n_runs) {
  for (size_t i = 0; i < n_runs; i++)
    lv_view_show_all(runs[i].view);
}

/* Where rounding would undo a change from `old`, it goes a whole tick in that direction, or else
 * small steps of a fine clock would lead nowhere. */
static LvTime round_change(const LvComparedRun *leader, const LvComparedRun *coarsest,
                           LvTickSum ticks, LvTickSum old) {
  const LvTickSum rounded = rescale(leader, coarsest, ticks, ROUND_NEAREST);
  const LvTickSum change = ticks - rescale(coarsest, leader, old, ROUND_NEAREST);
  /* A tick's difference may come from rounding alone. */
  return limit(rounded != old ? rounded : old + (change > 1) - (change < -1));
}

static void round_range(const LvComparedRun *leader, const LvComparedRun *coarsest) {
  const LvView *wanted = leader->view;
  LvView *view = coarsest->view;
  const LvTime old_length = view->to - view->from;
  const LvTime length =
      MAX(round_change(leader, coarsest, wanted->to - wanted->from, old_length), 1);
  const LvTickSum from = (LvTickSum)wanted->from - wanted->compared.origin;
  const LvTickSum origin = view->compared.origin;
  view->from = limit(origin + (length == old_length
                                   ? round_change(leader, coarsest, from, view->from - origin)
                                   : rescale(leader, coarsest, from, ROUND_NEAREST)));
  view->from = MIN(view->from, LV_TIME_LIMIT - length);
  view->to = view->from + length;
}

static void spread_range(const LvComparedRun *runs, size_t n_runs, size_t leader, bool is_step) {
  if (lv_view_shows_all(runs[leader].view)) {
    show_all(runs, n_runs);
    return;
  }
  const LvComparedRun *coarsest = find_coarsest(runs, n_runs, leader);
  const LvView *wanted = runs[leader].view;
  if (coarsest != &runs[leader] && is_step)
    round_range(&runs[leader], coarsest);
  else
    convert_span(&runs[leader], coarsest, wanted->from, wanted->to, &coarsest->view->from,
                 &coarsest->view->to);
  for (const LvComparedRun *run = runs; run < runs + n_runs; run++)
    if (run != coarsest)
      convert_span(coarsest, run, coarsest->view->from, coarsest->view->to, &run->view->from,
                   &run->view->to);
}

void lv_comparison_follow(const LvComparedRun *runs, size_t n_runs, size_t leader) {
  spread_range(runs, n_runs, leader, true);
}

void lv_comparison_place(const LvComparedRun *runs, size_t n_runs, size_t leader) {
  spread_range(runs, n_runs, leader, false);
}

/* Aligning */

/* The range keeps its place on the axis. */
static void move_origin(LvView *view, LvTime origin) {
  const LvTime length = view->to - view->from;
  const LvTime from = limit((LvTickSum)view->from - view->compared.origin + origin);
  view->from = MIN(from, LV_TIME_LIMIT - length);
  view->to = view->from + length;
  view->compared.origin = origin;
}

void lv_comparison_set_origins(const LvComparedRun *runs, size_t n_runs, const LvTime *origins) {
  const bool shows_all = lv_view_shows_all(runs->view);
  for (size_t i = 0; i < n_runs; i++)
    move_origin(runs[i].view, limit(origins[i]));
  measure_extent(runs, n_runs);
  if (shows_all)
    show_all(runs, n_runs);
}

void lv_comparison_align_starts(const LvComparedRun *runs, size_t n_runs) {
  g_autofree LvTime *starts = g_new(LvTime, n_runs);
  for (size_t i = 0; i < n_runs; i++)
    starts[i] = runs[i].view->start;
  lv_comparison_set_origins(runs, n_runs, starts);
}

void lv_comparison_shift(const LvComparedRun *runs, size_t n_runs, size_t run, LvTime ticks) {
  move_origin(runs[run].view, limit((LvTickSum)runs[run].view->compared.origin - ticks));
  measure_extent(runs, n_runs);
}

/* Looks */

/* Each run looks a hidden state up by its own spelling. */
static void spell_exceptions(LvNameStyles *styles, const LvSharedNames *names) {
  g_auto(LvNameStyles) given = lv_name_styles_copy(styles);
  g_autoptr(GList) exceptions = lv_name_styles_list(given.exceptions);
  for (const GList *exception = exceptions; exception; exception = exception->next) {
    const uint32_t index = lv_shared_names_find(names, LV_KIND_STATE, exception->data);
    const GSList *spelling = index != LV_NONE ? lv_shared_names_get(names, index)->spellings : NULL;
    for (; spelling; spelling = spelling->next)
      if (lv_name_styles_hides(styles, spelling->data) == styles->hides_others)
        lv_name_styles_set_hidden(styles, spelling->data, !styles->hides_others);
  }
}

/* Without the spellings that only other runs have, showing a state again shows it in all. */
static void keep_own_exceptions(LvNameStyles *styles, const LvComparedRun *run) {
  if (!styles->exceptions)
    return;
  const LvTrace *trace = trace_of(run);
  g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (LvId id = 0; id < trace->n_values; id++) {
    const char *name = lv_trace_string(trace, trace->values[id].name);
    if (g_hash_table_contains(styles->exceptions, name)) {
      g_hash_table_add(own, (char *)name);
      g_hash_table_add(keys, lv_region_dup_key(name));
    }
  }
  g_auto(LvNameStyles) given = lv_name_styles_copy(styles);
  g_autoptr(GList) exceptions = lv_name_styles_list(given.exceptions);
  for (const GList *exception = exceptions; exception; exception = exception->next) {
    g_autofree char *key = lv_region_dup_key(exception->data);
    if (!g_hash_table_contains(own, exception->data) && g_hash_table_contains(keys, key))
      lv_name_styles_set_hidden(styles, exception->data, styles->hides_others);
  }
}

void lv_comparison_share_looks(const LvComparedRun *runs, size_t n_runs, size_t leader) {
  const LvView *source = runs[leader].view;
  g_auto(LvNameStyles) styles = lv_name_styles_copy(&source->styles);
  if (source->compared.names)
    spell_exceptions(&styles, source->compared.names);
  for (const LvComparedRun *run = runs; run < runs + n_runs; run++) {
    LvView *view = run->view;
    if (view == source)
      continue;
    view->theme = source->theme;
    view->colors = source->colors;
    view->color_by = source->color_by;
    view->depth = source->depth;
    lv_view_set_query(view, source->query);
    g_strfreev(view->color_rules);
    view->color_rules = g_strdupv(source->color_rules);
    lv_name_styles_clear(&view->styles);
    view->styles = lv_name_styles_copy(&styles);
    keep_own_exceptions(&view->styles, run);
  }
}

/* Joining */

void lv_comparison_leave(LvView *view) {
  const bool shows_all = lv_view_shows_all(view);
  lv_shared_names_unref(view->compared.names);
  view->compared = (LvCompared){0};
  if (shows_all || view->from >= view->end || view->to <= view->start)
    lv_view_show_all(view);
  else
    lv_view_set_range(view, view->from, view->to);
}

void lv_comparison_join(const LvComparedRun *runs, size_t n_runs) {
  if (n_runs == 1) {
    lv_comparison_leave(runs->view);
    return;
  }
  g_autofree const LvTrace **traces = g_new(const LvTrace *, n_runs);
  for (size_t i = 0; i < n_runs; i++)
    traces[i] = trace_of(&runs[i]);
  g_autoptr(LvSharedNames) names = lv_shared_names_new(traces, n_runs);
  const bool shows_all = lv_view_shows_all(runs->view);
  for (size_t i = 0; i < n_runs; i++) {
    LvCompared *compared = &runs[i].view->compared;
    if (!compared->is_set)
      compared->origin = runs[i].view->start;
    compared->is_set = true;
    lv_shared_names_unref(compared->names);
    compared->names = lv_shared_names_ref(names);
  }
  measure_extent(runs, n_runs);
  if (shows_all)
    lv_view_show_all(runs->view);
  lv_comparison_place(runs, n_runs, 0);
  lv_comparison_share_looks(runs, n_runs, 0);
}
