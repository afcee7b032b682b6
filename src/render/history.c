#include "render/history.h"

struct LvHistory {
  GPtrArray *steps; /* oldest first; each is a GPtrArray with a view for each run */
  size_t n_runs;
  guint current;
  bool is_open; /* the current step may still grow */
  LvCause cause;
};

static void add_step(LvHistory *history, const LvView *const *views) {
  GPtrArray *step = g_ptr_array_new_with_free_func((GDestroyNotify)lv_view_free);
  for (size_t run = 0; run < history->n_runs; run++)
    g_ptr_array_add(step, lv_view_copy(views[run]));
  g_ptr_array_add(history->steps, step);
}

LvHistory *lv_history_new(const LvView *const *first, size_t n_runs) {
  LvHistory *history = g_new0(LvHistory, 1);
  history->steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  history->n_runs = n_runs;
  add_step(history, first);
  return history;
}

void lv_history_free(LvHistory *history) {
  g_ptr_array_unref(history->steps);
  g_free(history);
}

static const LvView *const *current_views(const LvHistory *history) {
  const GPtrArray *step = history->steps->pdata[history->current];
  return (const LvView *const *)step->pdata;
}

/* Gives the current step all of `newest` that is not undone. Returns whether they are then equal.
 */
static bool update(LvHistory *history, const LvView *const *newest) {
  const GPtrArray *step = history->steps->pdata[history->current];
  bool is_equal = true;
  for (size_t run = 0; run < history->n_runs; run++) {
    LvView *kept = step->pdata[run];
    LvBookmarks *bookmarks = lv_bookmarks_ref(newest[run]->bookmarks);
    lv_bookmarks_unref(kept->bookmarks);
    kept->bookmarks = bookmarks;
    kept->theme = newest[run]->theme;
    lv_view_copy_charts(kept, newest[run]);
    is_equal &= lv_view_equal(kept, newest[run]);
  }
  return is_equal;
}

static bool continues(const LvHistory *history, LvCause cause) {
  return history->is_open && cause.kind == history->cause.kind &&
         cause.source == history->cause.source &&
         cause.time - history->cause.time <= history->cause.patience;
}

void lv_history_record(LvHistory *history, const LvView *const *views, LvCause cause) {
  if (update(history, views))
    return;
  if (continues(history, cause))
    history->current--;
  g_ptr_array_set_size(history->steps, (int)history->current + 1);
  history->cause = cause;
  /* A step that has come back to where it began is none. */
  history->is_open = !update(history, views);
  if (history->is_open)
    add_step(history, views);
  if (history->steps->len > LV_HISTORY_MAX_STEPS + 1)
    g_ptr_array_remove_index(history->steps, 0);
  history->current = history->steps->len - 1;
}

void lv_history_end_step(LvHistory *history) {
  history->is_open = false;
}

bool lv_history_can_undo(const LvHistory *history) {
  return history->current > 0;
}

bool lv_history_can_redo(const LvHistory *history) {
  return history->current + 1 < history->steps->len;
}

static const LvView *const *go_to(LvHistory *history, guint index) {
  const LvView *const *newest = current_views(history);
  history->current = index;
  history->is_open = false;
  update(history, newest);
  return current_views(history);
}

const LvView *const *lv_history_undo(LvHistory *history) {
  return go_to(history, history->current - lv_history_can_undo(history));
}

const LvView *const *lv_history_redo(LvHistory *history) {
  return go_to(history, history->current + lv_history_can_redo(history));
}
