#include "render/origin-view.h"

#include <math.h>

#include "analysis/search/query-keywords.h"

static bool has_durations(LvRowOrigin origin) {
  return origin.longest > origin.shortest;
}

/* Rows for the tracks of one more type, beside those that show. */
static void show_type(LvView *view, const LvTrace *trace, LvId name) {
  bool is_missing = false;
  for (LvId id = 0; id < trace->n_tracks && !is_missing; id++)
    is_missing = trace->tracks[id].kind == LV_KIND_STATE &&
                 trace->types[trace->tracks[id].type].name == name &&
                 !lv_row_choice_shows_track(&view->rows, trace, id);
  if (!is_missing)
    return;
  const bool shows_main_tracks = lv_row_choice_count_types(&view->rows) == 0;
  for (LvId id = 0; id < trace->n_containers && shows_main_tracks; id++) {
    const LvId track = trace->containers[id].main_track;
    const LvId shown = track == LV_NONE ? name : trace->types[trace->tracks[track].type].name;
    if (!lv_row_choice_has_type(&view->rows, shown))
      lv_row_choice_set_type(&view->rows, shown, true);
  }
  lv_row_choice_set_type(&view->rows, name, true);
}

static bool is_name_in_other_type(const LvTrace *trace, const LvValue *value) {
  for (const LvValue *other = trace->values; other < trace->values + trace->n_values; other++)
    if (other->name == value->name && trace->types[other->type].kind == LV_KIND_STATE &&
        trace->types[other->type].name != trace->types[value->type].name)
      return true;
  return false;
}

static void show_state(LvView *view, const LvTrace *trace, LvRowOrigin origin, GString *query) {
  const bool has_path = origin.path != LV_NONE && origin.path != LV_EMPTY_PATH;
  if (!has_path && origin.value == LV_NONE)
    return;
  const LvValue *value = &trace->values[has_path ? trace->paths[origin.path].value : origin.value];
  const LvType *type = &trace->types[value->type];
  if (type->kind != LV_KIND_STATE)
    return;
  g_autofree char *path = has_path ? lv_trace_dup_call_path(trace, origin.path) : NULL;
  lv_query_append_name(query, path ? "path" : "state",
                       path ? path : lv_trace_string(trace, value->name));
  if (is_name_in_other_type(trace, value))
    lv_query_append_name(query, "type", lv_trace_string(trace, type->name));
  show_type(view, trace, type->name);
}

static void show_bursts(LvView *view, const LvTrace *trace, GString *query) {
  const LvScope whole = lv_scope_whole(trace);
  g_autoptr(LvUseful) useful = lv_useful_new(trace, &whole);
  g_autofree bool *is_shown = g_new0(bool, trace->n_types);
  for (uint32_t i = 0; i < useful->n_threads; i++) {
    const LvId type = useful->threads[i].track->type;
    if (!is_shown[type])
      show_type(view, trace, trace->types[type].name);
    is_shown[type] = true;
  }
  lv_query_append_name(query, "is", "useful");
}

static void show_durations(LvView *view, const LvTrace *trace, LvRowOrigin origin, GString *query) {
  if (query->len == 0)
    show_bursts(view, trace, query);
  if (origin.shortest > 0)
    lv_query_append_time(query, ">=", trace, origin.shortest);
  lv_query_append_time(query, "<", trace, origin.longest);
  if (origin.from < origin.to && origin.from > trace->info.start)
    lv_query_append_time(query, "from:", trace, origin.from);
  if (origin.from < origin.to && origin.to < trace->info.end)
    lv_query_append_time(query, "to:", trace, origin.to);

  g_auto(LvScope) selected = lv_selection_to_scope(&view->selection, trace);
  if (origin.container != LV_NONE) {
    g_autofree bool *flags = g_new0(bool, trace->n_containers);
    flags[origin.container] = true;
    lv_query_append_containers(query, trace, flags);
  } else if (selected.containers) {
    lv_query_append_containers(query, trace, selected.containers);
  }
}

static void unfold_above(LvView *view, const LvTrace *trace, LvId container) {
  for (LvId id = trace->containers[container].parent; id != LV_NONE;
       id = trace->containers[id].parent)
    if (lv_view_has_mark(view, id, LV_MARK_FOLDED))
      lv_view_set_mark(view, id, LV_MARK_FOLDED, false);
}

bool lv_view_show_origin(LvView *view, const LvTrace *trace, LvRowOrigin origin) {
  g_autoptr(GString) query = g_string_new("");
  show_state(view, trace, origin, query);
  if (has_durations(origin))
    show_durations(view, trace, origin, query);
  else if (origin.from < origin.to)
    lv_view_set_range(view, origin.from, origin.to);

  const LvId containers[] = {origin.container, origin.peer};
  for (size_t i = 0; i < (origin.peer == origin.container ? 1U : 2U); i++) {
    if (containers[i] == LV_NONE || containers[i] == LV_ROOT)
      continue;
    unfold_above(view, trace, containers[i]);
    if (!has_durations(origin))
      lv_query_append_container(query, trace, containers[i]);
  }
  lv_view_set_query(view, query->str);
  view->explained = LV_NO_CALL_SPOT;
  return query->len > 0;
}

double lv_origin_scroll_into_sight(const LvLayout *layout, LvRowOrigin origin) {
  const double scroll = lv_layout_view(layout)->scroll;
  const LvRect plot = lv_layout_plot(layout);
  const double row_height = lv_layout_row_height(layout);
  double y = 0;
  double peer_y = 0;
  if (origin.container == LV_NONE || !lv_layout_y_of(layout, origin.container, &y))
    return scroll;
  if (origin.peer == LV_NONE || !lv_layout_y_of(layout, origin.peer, &peer_y) ||
      fabs(peer_y - y) + row_height > plot.height)
    peer_y = y;
  if (fmin(y, peer_y) - row_height / 2 >= plot.y - 1 &&
      fmax(y, peer_y) + row_height / 2 <= plot.y + plot.height + 1)
    return scroll;
  const double centred = scroll + (y + peer_y) / 2 - plot.y - plot.height / 2;
  return fmax(fmin(centred, lv_layout_content_height(layout) - plot.height), 0);
}
