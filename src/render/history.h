/* The views that led to the current one, for undo and redo. The theme, the bookmarks and the charts
 * are no part of a step: they stay as they are. */
#pragma once

#include "render/view.h"

#define LV_HISTORY_MAX_STEPS 200

typedef struct LvHistory LvHistory;

/* Why a view changed. Changes with the same `kind` and `source` are one step while each comes
 * within the `patience` of the one before. Times are in microseconds. */
typedef struct {
  int kind;
  uintptr_t source;
  int64_t time;
  int64_t patience;
} LvCause;

/* A step is `n_runs` views that change together. All functions copy the views that they get. */
LvHistory *lv_history_new(const LvView *const *first, size_t n_runs);
void lv_history_free(LvHistory *history);

/* Makes `views` the current ones. A new step drops all that could be redone. */
void lv_history_record(LvHistory *history, const LvView *const *views, LvCause cause);

/* The next change is a step of its own, whatever its cause. */
void lv_history_end_step(LvHistory *history);

bool lv_history_can_undo(const LvHistory *history);
bool lv_history_can_redo(const LvHistory *history);

/* Both return the views to show, valid until the next call. Recording them changes nothing.
 */
const LvView *const *lv_history_undo(LvHistory *history);
const LvView *const *lv_history_redo(LvHistory *history);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvHistory, lv_history_free)
