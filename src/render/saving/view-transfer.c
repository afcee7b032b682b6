#include "render/saving/view-transfer.h"

#include <glib/gi18n-lib.h>

#include "render/counter-choice.h"

#define MAX_NAMES_LISTED 6

typedef struct {
  const LvNamedView *named;
  const LvTrace *target;
  LvView *view;
  GString *missing; /* the first names */
  unsigned n_missing;
} Transfer;

static void note_missing(Transfer *transfer, const char *name) {
  if (++transfer->n_missing <= MAX_NAMES_LISTED + 1)
    g_string_append_printf(transfer->missing, "%s%s", transfer->n_missing > 1 ? ", " : "",
                           transfer->n_missing > MAX_NAMES_LISTED ? "…" : name);
}

/* Passes on what a search for `name` has `found`. */
static LvId expect(Transfer *transfer, const char *name, LvId found) {
  if (found == LV_NONE)
    note_missing(transfer, name);
  return found;
}

static LvTime match_time(const Transfer *transfer, LvTime time) {
  const LvTime matched = lv_trace_match_time(transfer->target, &transfer->named->clock, time);
  return CLAMP(matched, -LV_TIME_LIMIT, LV_TIME_LIMIT);
}

/* The whole run stays the whole run, and so does a range that the target does not reach, for which
 * it returns false. */
static bool transfer_range(const Transfer *transfer, LvTime *from, LvTime *to) {
  const LvNamedClock *source = &transfer->named->clock;
  const LvTraceInfo *target = &transfer->target->info;
  const bool is_whole = *from <= source->start && *to >= source->end;
  *from = match_time(transfer, *from);
  *to = match_time(transfer, *to);
  const bool is_beyond = *from >= target->end || *to <= target->start;
  if (is_whole || is_beyond) {
    *from = target->start;
    *to = target->end;
  }
  return is_whole || !is_beyond;
}

/* Bookmarks beyond the target's end stay: a run that is still being written will reach them. */
static void transfer_times(Transfer *transfer, const LvView *old) {
  LvView *view = transfer->view;
  LvTime from = old->from;
  LvTime to = old->to;
  /* The range of a comparison may well lie in another of its runs. */
  if (!transfer_range(transfer, &from, &to) && !old->compared.is_set)
    /* Translators: an item in a list of what a trace lacks. */
    note_missing(transfer, _("the range of time"));
  lv_view_set_range(view, from, to);
  lv_selection_set_range(&view->selection, transfer->target,
                         match_time(transfer, old->selection.from),
                         match_time(transfer, old->selection.to));
  for (uint32_t i = 0; i < lv_bookmarks_count(old->bookmarks); i++) {
    const LvBookmark *bookmark = lv_bookmarks_get(old->bookmarks, i);
    lv_bookmarks_put(&view->bookmarks, match_time(transfer, bookmark->from),
                     match_time(transfer, bookmark->to), bookmark->name);
  }
}

/* An id for each of the named. Of a branch that is missing, only the top is noted. */
static LvId *match_containers(Transfer *transfer) {
  const GArray *containers = transfer->named->containers;
  g_autoptr(LvContainerIndex) index = lv_container_index_new(transfer->target);
  g_autofree LvId *latest_at_level = g_new0(LvId, containers->len + 1);
  LvId *ids = g_new(LvId, containers->len);
  for (guint i = 0; i < containers->len; i++) {
    const LvNamedContainer *wanted = &g_array_index(containers, LvNamedContainer, i);
    const LvId parent = wanted->level > 0 ? latest_at_level[wanted->level - 1] : LV_ROOT;
    ids[i] = wanted->level == 0 || parent == LV_NONE
                 ? parent
                 : expect(transfer, wanted->name,
                          lv_container_index_find(index, parent, wanted->name, wanted->nth));
    latest_at_level[wanted->level] = ids[i];
  }
  return ids;
}

static void transfer_containers(Transfer *transfer) {
  const GArray *containers = transfer->named->containers;
  const uint32_t n_containers = transfer->target->n_containers;
  LvView *view = transfer->view;
  g_autofree LvId *ids = match_containers(transfer);
  uint8_t *marks = g_malloc0(n_containers);
  g_autofree bool *is_selected = g_new0(bool, n_containers);
  for (guint i = 0; i < containers->len; i++) {
    const LvNamedContainer *container = &g_array_index(containers, LvNamedContainer, i);
    if (ids[i] == LV_NONE)
      continue;
    marks[ids[i]] = container->marks;
    is_selected[ids[i]] = container->is_selected;
    if (container->is_message_end)
      view->message_filter.container = ids[i];
    if (container->is_explained)
      view->explained = (LvCallSpot){ids[i], transfer->named->plain->explained.row};
  }
  g_bytes_unref(view->marks);
  view->marks = g_bytes_new_take(marks, n_containers);
  if (!transfer->named->selects_containers)
    return;
  if (memchr(is_selected, true, n_containers))
    lv_selection_take_containers(&view->selection, transfer->target, g_steal_pointer(&is_selected));
  else
    lv_selection_clear(&view->selection);
}

static LvId match_type_name(Transfer *transfer, LvKind kind, const char *name) {
  return expect(transfer, name, lv_trace_match_type_name(transfer->target, kind, name));
}

static void transfer_types(Transfer *transfer) {
  const LvNamedView *named = transfer->named;
  const LvTrace *target = transfer->target;
  for (guint i = 0; i < named->types->len; i++) {
    const LvNamedType *type = &g_array_index(named->types, LvNamedType, i);
    const LvId name = match_type_name(transfer, type->kind, type->name);
    if (name != LV_NONE && type->kind == LV_KIND_STATE && type->has_rows)
      lv_row_choice_set_type(&transfer->view->rows, name, true);
    for (LvId found = 0; type->marks && found < target->n_types; found++)
      if (target->types[found].kind == type->kind && target->types[found].name == name)
        lv_view_set_type_mark(transfer->view, target, found, type->marks, true);
  }
  const char *metric = named->plain->heat_metric;
  if (metric && !lv_view_color_by_metric(transfer->view, target, metric, NULL))
    note_missing(transfer, metric);
  else if (!metric && named->heat_map)
    transfer->view->heat_map = match_type_name(transfer, LV_KIND_COUNTER, named->heat_map);
}

static LvId match_value_name(Transfer *transfer, const char *name) {
  return expect(transfer, name, lv_trace_match_value_name(transfer->target, name));
}

/* After the types, which decide what is measured. */
static void sort_again(Transfer *transfer) {
  LvSortKey key = transfer->named->sort;
  if (key.kind == LV_SORT_STATE) {
    key.state = match_value_name(transfer, transfer->named->sort_state);
    if (key.state == LV_NONE)
      return;
  }
  transfer_range(transfer, &key.from, &key.to);
  LvRowChoice *rows = &transfer->view->rows;
  g_autoptr(LvSortOrder) order = lv_row_choice_sort(rows, transfer->target, key, NULL);
  lv_row_choice_set_order(rows, order);
}

static void transfer_links(Transfer *transfer, const LvView *old) {
  const LvNamedView *named = transfer->named;
  LvView *view = transfer->view;
  view->shows_messages = old->shows_messages;
  view->shows_other_links = old->shows_other_links;
  view->shows_collectives = old->shows_collectives;
  view->message_filter.min_size = old->message_filter.min_size;
  view->message_filter.max_size = old->message_filter.max_size;
  view->message_filter.tag = old->message_filter.tag;
  if (named->group)
    view->message_filter.group =
        expect(transfer, named->group,
               lv_trace_match_group(transfer->target, named->group, named->group_nth));
}

static void transfer_looks(const LvView *old, LvView *view) {
  lv_row_choice_set_filter(&view->rows, old->rows.filter);
  view->rows.shows_empty = old->rows.shows_empty;
  view->depth = old->depth;
  view->color_by = old->color_by;
  view->row_height = old->row_height;
  view->scroll = old->scroll;
  view->theme = old->theme;
  view->colors = old->colors;
  view->is_bare = old->is_bare;
  view->shows_waits = old->shows_waits;
  view->shows_critical_path = old->shows_critical_path;
  view->has_corrected_clocks = old->has_corrected_clocks;
  lv_view_copy_charts(view, old);
  lv_view_set_query(view, old->query);
  view->styles = lv_name_styles_copy(&old->styles);
  g_strfreev(view->color_rules);
  view->color_rules = g_strdupv(old->color_rules);
}

/* Their absence would explain an empty picture. The target may spell them otherwise. */
static void check_only_states_shown(Transfer *transfer, const LvNameStyles *styles) {
  g_autoptr(GList) names = styles->hides_others ? lv_name_styles_list(styles->exceptions) : NULL;
  for (const GList *name = names; name; name = name->next) {
    const LvId spelling = match_value_name(transfer, name->data);
    if (spelling != LV_NONE)
      lv_name_styles_set_hidden(&transfer->view->styles,
                                lv_trace_string(transfer->target, spelling), false);
  }
}

LvView *lv_named_view_apply(const LvNamedView *named, const LvTrace *target, char **mismatch) {
  g_autoptr(GString) missing = g_string_new(NULL);
  Transfer transfer = {named, target, lv_view_new(target), missing, 0};
  transfer_times(&transfer, named->plain);
  transfer_types(&transfer);
  if (named->is_sorted)
    sort_again(&transfer);
  transfer_links(&transfer, named->plain);
  transfer_looks(named->plain, transfer.view);
  check_only_states_shown(&transfer, &named->plain->styles);
  transfer_containers(&transfer);
  if (mismatch)
    /* Translators: their number, and the first few names. */
    *mismatch = transfer.n_missing ? g_strdup_printf(_("In the view but not in the trace (%u): %s"),
                                                     transfer.n_missing, missing->str)
                                   : NULL;
  return transfer.view;
}
