#include "render/history.h"

struct LvHistory {
  GPtrArray *views; /* oldest first */
  guint current;
  bool is_open; /* the current step may still grow */
  LvCause cause;
};

LvHistory *lv_history_new(const LvView *first) {
  LvHistory *history = g_new0(LvHistory, 1);
  history->views = g_ptr_array_new_with_free_func((GDestroyNotify)lv_view_free);
  g_ptr_array_add(history->views, lv_view_copy(first));
  return history;
}

void lv_history_free(LvHistory *history) {
  g_ptr_array_unref(history->views);
  g_free(history);
}

/* Gives a kept view all of `newest` that is not undone. */
static const LvView *update(LvHistory *history, guint index, const LvView *newest) {
  LvView *kept = history->views->pdata[index];
  LvBookmarks *bookmarks = lv_bookmarks_ref(newest->bookmarks);
  lv_bookmarks_unref(kept->bookmarks);
  kept->bookmarks = bookmarks;
  kept->theme = newest->theme;
  lv_view_copy_charts(kept, newest);
  return kept;
}

static bool continues(const LvHistory *history, LvCause cause) {
  return history->is_open && cause.kind == history->cause.kind &&
         cause.source == history->cause.source &&
         cause.time - history->cause.time <= history->cause.patience;
}

void lv_history_record(LvHistory *history, const LvView *view, LvCause cause) {
  if (lv_view_equal(update(history, history->current, view), view))
    return;
  if (continues(history, cause))
    history->current--;
  g_ptr_array_set_size(history->views, (int)history->current + 1);
  history->cause = cause;
  /* A step that has come back to where it began is none. */
  history->is_open = !lv_view_equal(update(history, history->current, view), view);
  if (history->is_open)
    g_ptr_array_add(history->views, lv_view_copy(view));
  if (history->views->len > LV_HISTORY_MAX_STEPS + 1)
    g_ptr_array_remove_index(history->views, 0);
  history->current = history->views->len - 1;
}

void lv_history_end_step(LvHistory *history) {
  history->is_open = false;
}

bool lv_history_can_undo(const LvHistory *history) {
  return history->current > 0;
}

bool lv_history_can_redo(const LvHistory *history) {
  return history->current + 1 < history->views->len;
}

static const LvView *go_to(LvHistory *history, guint index) {
  const LvView *view = update(history, index, history->views->pdata[history->current]);
  history->current = index;
  history->is_open = false;
  return view;
}

const LvView *lv_history_undo(LvHistory *history) {
  return go_to(history, history->current - lv_history_can_undo(history));
}

const LvView *lv_history_redo(LvHistory *history) {
  return go_to(history, history->current + lv_history_can_redo(history));
}
