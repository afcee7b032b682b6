#include "render/view-transfer.h"

#include "render/trace-match.h"

/* The whole run stays the whole run, and so does a range that the target does not reach. */
static void transfer_range(const LvTraceMatch *match, LvTime *from, LvTime *to) {
  const LvTraceInfo *source = &match->source->info;
  const LvTraceInfo *target = &match->target->info;
  const bool is_whole = *from <= source->start && *to >= source->end;
  *from = lv_trace_match_time(match, *from);
  *to = lv_trace_match_time(match, *to);
  if (is_whole || *from >= target->end || *to <= target->start) {
    *from = target->start;
    *to = target->end;
  }
}

static LvSortOrder *sort_again(const LvTraceMatch *match, LvSortKey key, const LvRowChoice *rows) {
  if (key.kind == LV_SORT_STATE) {
    key.state = lv_trace_match_value_name(match, key.state);
    if (key.state == LV_NONE)
      return NULL;
  }
  transfer_range(match, &key.from, &key.to);
  return lv_row_choice_sort(rows, match->target, key, NULL);
}

static void transfer_rows(const LvTraceMatch *match, const LvRowChoice *old, LvRowChoice *rows) {
  lv_row_choice_set_filter(rows, old->filter);
  rows->shows_empty = old->shows_empty;
  for (LvId id = 0; id < match->source->n_types; id++) {
    const LvId name = match->source->types[id].name;
    const LvId found = lv_row_choice_has_type(old, name)
                           ? lv_trace_match_type_name(match, LV_KIND_STATE, name)
                           : LV_NONE;
    if (found != LV_NONE)
      lv_row_choice_set_type(rows, found, true);
  }
  g_autoptr(LvSortOrder) order = old->order ? sort_again(match, old->order->key, rows) : NULL;
  lv_row_choice_set_order(rows, order);
}

/* Takes and gives a byte for each container. Those without a match get 0. */
static void *transfer_bytes(const LvTraceMatch *match, GBytes *old) {
  const uint8_t *old_bytes = g_bytes_get_data(old, NULL);
  uint8_t *bytes = g_malloc0(match->target->n_containers);
  for (LvId id = 0; id < match->source->n_containers; id++)
    if (match->containers[id] != LV_NONE)
      bytes[match->containers[id]] = old_bytes[id];
  return bytes;
}

static void transfer_selection(const LvTraceMatch *match, const LvSelection *old,
                               LvSelection *selection) {
  lv_selection_set_range(selection, match->target, lv_trace_match_time(match, old->from),
                         lv_trace_match_time(match, old->to));
  if (!old->containers)
    return;
  bool *containers = transfer_bytes(match, old->containers);
  const bool has_any = memchr(containers, true, match->target->n_containers) != NULL;
  lv_selection_take_containers(selection, match->target, containers);
  if (!has_any)
    lv_selection_clear(selection);
}

/* Also those beyond the target's end: a run that is still being written will reach them again. */
static void transfer_bookmarks(const LvTraceMatch *match, const LvBookmarks *old,
                               LvBookmarks **bookmarks) {
  for (uint32_t i = 0; i < lv_bookmarks_count(old); i++) {
    const LvBookmark *bookmark = lv_bookmarks_get(old, i);
    lv_bookmarks_put(bookmarks, lv_trace_match_time(match, bookmark->from),
                     lv_trace_match_time(match, bookmark->to), bookmark->name);
  }
}

static void transfer_type_marks(const LvTraceMatch *match, const LvView *old, LvView *view) {
  const uint8_t *marks = g_bytes_get_data(old->type_marks, NULL);
  for (LvId id = 0; id < match->source->n_types; id++) {
    const LvType *type = &match->source->types[id];
    const LvId name = marks[id] ? lv_trace_match_type_name(match, type->kind, type->name) : LV_NONE;
    for (LvId found = 0; name != LV_NONE && found < match->target->n_types; found++)
      if (match->target->types[found].kind == type->kind &&
          match->target->types[found].name == name)
        lv_view_set_type_mark(view, match->target, found, marks[id], true);
  }
}

static void transfer_links(const LvTraceMatch *match, const LvView *old, LvView *view) {
  view->shows_messages = old->shows_messages;
  view->shows_other_links = old->shows_other_links;
  view->shows_collectives = old->shows_collectives;
  const LvId container = match->containers[old->message_filter.container];
  view->message_filter = old->message_filter;
  view->message_filter.group = lv_trace_match_group(match, old->message_filter.group);
  view->message_filter.container = container == LV_NONE ? LV_ROOT : container;
}

static void transfer_looks(const LvView *old, LvView *view) {
  view->depth = old->depth;
  view->color_by = old->color_by;
  view->row_height = old->row_height;
  view->scroll = old->scroll;
  view->theme = old->theme;
  view->colors = old->colors;
  view->is_bare = old->is_bare;
  lv_view_set_query(view, old->query);
  view->styles = lv_name_styles_copy(&old->styles);
  g_strfreev(view->color_rules);
  view->color_rules = g_strdupv(old->color_rules);
}

LvView *lv_view_transfer(const LvView *view, const LvTrace *source, const LvTrace *target) {
  g_auto(LvTraceMatch) match = lv_trace_match(source, target);
  LvView *moved = lv_view_new(target);
  LvTime from = view->from;
  LvTime to = view->to;
  transfer_range(&match, &from, &to);
  lv_view_set_range(moved, from, to);
  transfer_rows(&match, &view->rows, &moved->rows);
  g_bytes_unref(moved->marks);
  moved->marks = g_bytes_new_take(transfer_bytes(&match, view->marks), target->n_containers);
  transfer_selection(&match, &view->selection, &moved->selection);
  transfer_bookmarks(&match, view->bookmarks, &moved->bookmarks);
  transfer_type_marks(&match, view, moved);
  moved->heat_map = lv_trace_match_type_name(&match, LV_KIND_COUNTER, view->heat_map);
  transfer_links(&match, view, moved);
  transfer_looks(view, moved);
  return moved;
}
