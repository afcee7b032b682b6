/* Cuts a scope's range into equal slices, and tells the exact time that each row spends in each
 * state in each slice. A row is a container's main state track, or its track of the scope's type.
 * A state's time is that on top of the stack. The cost follows the rows times the slices, or the
 * transitions where those are fewer, and nothing is stored for each row. */
#pragma once

#include <gio/gio.h>

#include "analysis/scope.h"

typedef enum {
  LV_SLICES_BY_STATE, /* states of equal name and category are one */
  LV_SLICES_BY_CATEGORY,
} LvSlicesGrouping;

/* Read the members directly. States are numbered from 1, in no set order. */
typedef struct {
  const LvTrace *trace; /* borrowed */
  const LvTrack **rows; /* in the order of the containers' tree */
  uint32_t n_rows;
  LvTime *edges; /* slice i is [edges[i], edges[i + 1]); their lengths differ by a tick at most */
  uint32_t n_slices;
  LvId *path_of_state; /* one that has the state on top; the empty path for 0 */
  uint32_t n_states;   /* with 0 */

  /*< private >*/
  uint32_t *state_of_path;
} LvSlices;

/* Time in the slices `first` to `end` - 1. They are several only where the state fills them. */
typedef struct {
  uint32_t first;
  uint32_t end;
  uint32_t state; /* never 0 */
  LvTime ticks;   /* above 0 */
} LvSliceTime;

/* A range of fewer than `n_slices` ticks gets a slice for each tick. */
LvSlices *lv_slices_new(const LvTrace *trace, const LvScope *scope, uint32_t n_slices,
                        LvSlicesGrouping grouping);
void lv_slices_free(LvSlices *slices);

/* `times` come in order of their slices. `worker` is as in lv_parallel_for. */
typedef void (*LvSlicesFunc)(uint32_t row, const LvSliceTime *times, size_t n_times,
                             unsigned worker, void *data);

/* Calls `func` once for each row, on all cores. Fails only when cancelled. */
bool lv_slices_measure(const LvSlices *slices, LvSlicesFunc func, void *data,
                       GCancellable *cancellable, GError **error);

static inline LvTime lv_slices_length(const LvSlices *slices, uint32_t slice) {
  return slices->edges[slice + 1] - slices->edges[slice];
}

/* One of the values that a state from 1 up stands for. */
static inline LvId lv_slices_value(const LvSlices *slices, uint32_t state) {
  return slices->trace->paths[slices->path_of_state[state]].value;
}

/* For people: the name of a state, or "No state" for 0. */
char *lv_slices_dup_state_name(const LvSlices *slices, uint32_t state);

/* For people: the times of the slices `first` to `end` - 1. */
char *lv_slices_dup_span(const LvSlices *slices, uint32_t first, uint32_t end);

/* For sorting states from 1 up, by name and then category. */
int lv_slices_compare_states(const LvSlices *slices, uint32_t a, uint32_t b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSlices, lv_slices_free)
