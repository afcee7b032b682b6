#include "render/view-scope.h"

#include "render/row-plan.h"

/* Frees flags that are all set, for which NULL stands. */
static bool *unless_all(bool *flags, size_t n_flags) {
  if (n_flags > 0 && memchr(flags, false, n_flags))
    return flags;
  g_free(flags);
  return NULL;
}

static void choose_containers(LvScope *scope, const LvView *view, const LvTrace *trace) {
  bool *is_kept = lv_row_plan_dup_kept(trace, view);
  for (LvId id = 0; id < trace->n_containers; id++)
    is_kept[id] &= lv_scope_has_container(scope, id);
  g_free(scope->containers);
  scope->containers = unless_all(is_kept, trace->n_containers);
}

static void choose_tracks(LvScope *scope, const LvRowChoice *rows, const LvTrace *trace) {
  if (lv_row_choice_count_types(rows) == 1) {
    for (LvId type = 0; type < trace->n_types; type++)
      if (lv_row_choice_has_type(rows, trace->types[type].name))
        scope->type_name = trace->types[type].name;
    return;
  }
  bool *is_shown = g_new(bool, trace->n_tracks);
  for (LvId id = 0; id < trace->n_tracks; id++)
    is_shown[id] =
        trace->tracks[id].kind != LV_KIND_STATE || lv_row_choice_shows_track(rows, trace, id);
  scope->tracks = unless_all(is_shown, trace->n_tracks);
}

LvScope lv_view_to_scope(const LvView *view, const LvTrace *trace) {
  LvScope scope = lv_selection_to_scope(&view->selection, trace);
  if (lv_selection_is_empty(&view->selection) && !lv_view_shows_all(view)) {
    /* Beside a longer run, the range reaches beyond this one. */
    const bool overlaps = view->from < view->end && view->to > view->start;
    scope.from = overlaps ? MAX(view->from, view->start) : view->from;
    scope.to = overlaps ? MIN(view->to, view->end) : view->to;
  }
  choose_containers(&scope, view, trace);
  choose_tracks(&scope, &view->rows, trace);
  return scope;
}

void lv_view_narrow_to_scope(LvView *view, const LvTrace *trace, const LvScope *scope) {
  if (scope->from > trace->info.start || scope->to < trace->info.end)
    lv_view_set_range(view, scope->from, scope->to);
  if (scope->type_name != LV_NONE) {
    lv_row_choice_reset_types(&view->rows);
    lv_row_choice_set_type(&view->rows, scope->type_name, true);
  }
  if (scope->containers == NULL)
    return;
  g_autofree bool *is_hidden = g_new(bool, trace->n_containers);
  for (LvId container = 0; container < trace->n_containers; container++)
    is_hidden[container] = !scope->containers[container];
  lv_view_set_marks(view, LV_MARK_HIDDEN, is_hidden);
}
