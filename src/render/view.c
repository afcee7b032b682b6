#include "render/view.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"

LvView *lv_view_new(const LvTrace *trace) {
  LvView *view = g_new(LvView, 1);
  *view = (LvView){
      .row_height = LV_FIT_ROWS,
      .shows_messages = true,
      .shows_other_links = true,
      .shows_collectives = true,
      .message_filter = LV_ALL_MESSAGES,
      .explained = LV_NO_CALL_SPOT,
      .heat_map = LV_NONE,
      .type_marks = g_bytes_new_take(g_malloc0(trace->n_types), trace->n_types),
      .start = trace->info.start,
      .end = MAX(trace->info.end, trace->info.start + 1),
      .n_containers = trace->n_containers,
      .marks = g_bytes_new_take(g_malloc0(trace->n_containers), trace->n_containers),
      .chart = "",
      .query = g_strdup(""),
      .color_rules = g_new0(char *, 1),
  };
  lv_view_show_all(view);
  return view;
}

LvView *lv_view_copy(const LvView *view) {
  LvView *copy = g_memdup2(view, sizeof *view);
  copy->selection = lv_selection_copy(&view->selection);
  copy->bookmarks = lv_bookmarks_ref(view->bookmarks);
  copy->type_marks = g_bytes_ref(view->type_marks);
  copy->rows = lv_row_choice_copy(&view->rows);
  copy->marks = g_bytes_ref(view->marks);
  copy->styles = lv_name_styles_copy(&view->styles);
  copy->query = g_strdup(view->query);
  copy->color_rules = g_strdupv(view->color_rules);
  copy->chart_options = lv_chart_options_ref(view->chart_options);
  copy->compared.names = lv_shared_names_ref(view->compared.names);
  return copy;
}

void lv_view_free(LvView *view) {
  if (!view)
    return;
  lv_selection_clear(&view->selection);
  lv_bookmarks_unref(view->bookmarks);
  g_bytes_unref(view->type_marks);
  lv_row_choice_clear(&view->rows);
  g_bytes_unref(view->marks);
  lv_name_styles_clear(&view->styles);
  g_free(view->query);
  g_strfreev(view->color_rules);
  lv_chart_options_unref(view->chart_options);
  lv_shared_names_unref(view->compared.names);
  g_free(view);
}

static bool same_links(const LvView *a, const LvView *b) {
  return a->shows_messages == b->shows_messages && a->shows_other_links == b->shows_other_links &&
         a->shows_collectives == b->shows_collectives &&
         lv_message_filter_equal(a->message_filter, b->message_filter);
}

bool lv_view_same_overlays(const LvView *a, const LvView *b) {
  return a->shows_waits == b->shows_waits && a->shows_critical_path == b->shows_critical_path &&
         a->explained.container == b->explained.container && a->explained.row == b->explained.row &&
         a->has_corrected_clocks == b->has_corrected_clocks;
}

bool lv_view_same_rows(const LvView *a, const LvView *b) {
  if (a->heat_map != b->heat_map || a->heat_metric != b->heat_metric ||
      !g_bytes_equal(a->type_marks, b->type_marks))
    return false;
  return lv_row_choice_equal(&a->rows, &b->rows) && a->depth == b->depth &&
         a->is_bare == b->is_bare && (a->marks == b->marks || g_bytes_equal(a->marks, b->marks));
}

bool lv_view_same_colors(const LvView *a, const LvView *b) {
  return a->theme == b->theme && a->colors == b->colors && a->depth == b->depth &&
         a->color_by == b->color_by && g_str_equal(a->query, b->query) &&
         a->compared.names == b->compared.names && lv_name_styles_equal(&a->styles, &b->styles) &&
         g_strv_equal((const char *const *)a->color_rules, (const char *const *)b->color_rules);
}

static bool same_axis(const LvCompared *a, const LvCompared *b) {
  return a->is_set == b->is_set && a->hides_ruler == b->hides_ruler && a->origin == b->origin &&
         a->start == b->start && a->end == b->end;
}

bool lv_view_equal(const LvView *a, const LvView *b) {
  if (!same_axis(&a->compared, &b->compared))
    return false;
  if (!lv_selection_equal(&a->selection, &b->selection) || a->bookmarks != b->bookmarks)
    return false;
  if (!g_str_equal(a->chart, b->chart) ||
      !lv_chart_options_equal(a->chart_options, b->chart_options))
    return false;
  return a->from == b->from && a->to == b->to && a->row_height == b->row_height &&
         a->scroll == b->scroll && same_links(a, b) && lv_view_same_overlays(a, b) &&
         lv_view_same_rows(a, b) && lv_view_same_colors(a, b);
}

void lv_view_show_all(LvView *view) {
  view->from = lv_view_extent_start(view);
  view->to = lv_view_extent_end(view);
}

bool lv_view_shows_all(const LvView *view) {
  return view->from == lv_view_extent_start(view) && view->to == lv_view_extent_end(view);
}

void lv_view_set_range(LvView *view, LvTime from, LvTime to) {
  const LvTime end = lv_view_extent_end(view);
  view->from = CLAMP(MIN(from, to), lv_view_extent_start(view), end - 1);
  view->to = CLAMP(MAX(from, to), view->from + 1, end);
}

/* Aligning runs may leave the range beyond their extent. It then moves no further out. */
static LvTime earliest(const LvView *view) {
  return view->compared.is_set ? MIN(view->compared.start, view->from) : view->start;
}

static LvTime latest(const LvView *view) {
  return view->compared.is_set ? MAX(view->compared.end, view->to) : view->end;
}

/* Rounds to a number of ticks from `least` to `most`, which a double may not hold exactly. */
static LvTime round_within(double ticks, LvTime least, LvTime most) {
  if (!(ticks > (double)least))
    return least;
  return ticks >= (double)most ? most : CLAMP(llround(ticks), least, most);
}

static void move_by(LvView *view, double ticks, LvTime length) {
  view->from +=
      round_within(ticks, earliest(view) - view->from, latest(view) - length - view->from);
  view->to = view->from + length;
}

void lv_view_zoom(LvView *view, double factor, double anchor) {
  g_return_if_fail(factor > 0);
  const LvTime old_length = view->to - view->from;
  double wanted = (double)old_length / factor;
  /* A range of a few ticks must still answer to a small step. */
  if (factor != 1 && fabs(wanted - (double)old_length) < 1)
    wanted = (double)old_length + (factor > 1 ? -1 : 1);
  const LvTime length = round_within(wanted, 1, latest(view) - earliest(view));
  move_by(view, (double)(old_length - length) * CLAMP(anchor, 0, 1), length);
}

void lv_view_pan(LvView *view, double share) {
  const LvTime length = view->to - view->from;
  move_by(view, (double)length * share, length);
}

void lv_view_move_to(LvView *view, LvTime from) {
  const LvTime length = view->to - view->from;
  view->from = CLAMP(from, earliest(view), latest(view) - length);
  view->to = view->from + length;
}

bool lv_view_has_mark(const LvView *view, LvId container, LvMark mark) {
  const uint8_t *marks = g_bytes_get_data(view->marks, NULL);
  return container < view->n_containers && (marks[container] & mark) != 0;
}

/* Copies the marks only if another view shares them. */
static uint8_t *take_marks(LvView *view) {
  gsize size = 0;
  return g_bytes_unref_to_data(view->marks, &size);
}

static uint8_t with_mark(uint8_t marks, LvMark mark, bool is_set) {
  return is_set ? marks | mark : marks & ~mark;
}

void lv_view_set_mark(LvView *view, LvId container, LvMark mark, bool is_set) {
  g_return_if_fail(container < view->n_containers);
  uint8_t *marks = take_marks(view);
  marks[container] = with_mark(marks[container], mark, is_set);
  view->marks = g_bytes_new_take(marks, view->n_containers);
}

void lv_view_set_mark_below(LvView *view, const LvTrace *trace, LvId container, LvMark mark,
                            bool is_set) {
  const LvContainer *top = &trace->containers[container];
  uint8_t *marks = take_marks(view);
  for (uint32_t i = 0; i <= top->n_descendants; i++) {
    const LvId id = trace->preorder[top->position + i];
    marks[id] = with_mark(marks[id], mark, is_set);
  }
  view->marks = g_bytes_new_take(marks, view->n_containers);
}

bool lv_view_has_any_mark(const LvView *view, LvMark mark) {
  const uint8_t *marks = g_bytes_get_data(view->marks, NULL);
  uint8_t all = 0;
  for (LvId container = 0; container < view->n_containers; container++)
    all |= marks[container];
  return (all & mark) != 0;
}

void lv_view_set_marks(LvView *view, LvMark mark, const bool *is_set) {
  uint8_t *marks = take_marks(view);
  for (LvId container = 0; container < view->n_containers; container++)
    marks[container] = with_mark(marks[container], mark, is_set && is_set[container]);
  view->marks = g_bytes_new_take(marks, view->n_containers);
}

bool lv_view_type_has_mark(const LvView *view, LvId type, LvTypeMark mark) {
  const uint8_t *marks = g_bytes_get_data(view->type_marks, NULL);
  return (marks[type] & mark) != 0;
}

void lv_view_set_type_mark(LvView *view, const LvTrace *trace, LvId type, LvTypeMark mark,
                           bool is_set) {
  gsize size = 0;
  uint8_t *marks = g_bytes_unref_to_data(view->type_marks, &size);
  for (LvId id = 0; id < size; id++)
    if (trace->types[id].kind == trace->types[type].kind &&
        trace->types[id].name == trace->types[type].name)
      marks[id] = is_set ? marks[id] | mark : marks[id] & ~mark;
  view->type_marks = g_bytes_new_take(marks, size);
}

bool lv_view_shows_links(const LvView *view, LvLinkClass link_class) {
  return view->shows_messages && (link_class == LV_LINK_MESSAGE || view->shows_other_links);
}

bool lv_view_shows_link(const LvView *view, const LvTrace *trace, LvLinkClass link_class,
                        const LvLink *link) {
  return lv_view_shows_links(view, link_class) &&
         (link_class != LV_LINK_MESSAGE ||
          lv_message_filter_passes(&view->message_filter, trace, link));
}

void lv_view_set_query(LvView *view, const char *query) {
  char *copy = g_strdup(query);
  g_free(view->query);
  view->query = copy;
}

bool lv_view_add_color_rule(LvView *view, const char *rule, GError **error) {
  if (!g_regex_match_simple("^.+=#[0-9a-fA-F]{6}\\z", rule, G_REGEX_RAW | G_REGEX_DOTALL, 0)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("“%s” is not a colour rule such as MPI_*=#d55e00"), rule);
    return false;
  }
  g_autofree char *glob = g_strndup(rule, strrchr(rule, '=') - rule);
  g_auto(LvNameStyles) earlier = lv_name_styles_copy(&view->styles);
  g_autoptr(GList) names = lv_name_styles_list(earlier.colors);
  for (const GList *name = names; name; name = name->next)
    if (lv_name_matches(name->data, glob))
      lv_name_styles_set_color(&view->styles, name->data, 0);
  const guint n_rules = g_strv_length(view->color_rules);
  view->color_rules = g_renew(char *, view->color_rules, n_rules + 2);
  view->color_rules[n_rules] = g_strdup(rule);
  view->color_rules[n_rules + 1] = NULL;
  return true;
}

LvOptionValues lv_view_get_chart_options(const LvView *view, const char *chart) {
  return lv_chart_options_get(view->chart_options, chart);
}

void lv_view_set_chart_options(LvView *view, const char *chart, LvOptionValues values) {
  lv_chart_options_put(&view->chart_options, chart, values);
}

void lv_view_copy_charts(LvView *view, const LvView *source) {
  LvChartOptions *options = lv_chart_options_ref(source->chart_options);
  lv_chart_options_unref(view->chart_options);
  view->chart_options = options;
  view->chart = source->chart;
}
