/* An order of the containers. It never changes, so views share it and any thread may read it. */
#pragma once

#include <gio/gio.h>

#include "model/trace.h"

typedef enum {
  LV_SORT_NAME, /* siblings by name, with numbers by their value */
  /* The others make one list of all rows, the longest time first. */
  LV_SORT_USEFUL, /* in useful states, and between calls of a type that has no useful state */
  LV_SORT_MPI,
  LV_SORT_STATE, /* in calls of one name, with all that they call */
} LvSortKind;

typedef struct {
  LvSortKind kind;
  LvId state; /* LV_SORT_STATE: the name, a string */
  LvTime from;
  LvTime to;
} LvSortKey;

#define LV_NOT_TIMED ((LvTime)-1)

/* Read the members directly. Exactly one of the lists is set. */
typedef struct {
  LvSortKey key;
  LvId *preorder; /* as LvTrace.preorder */
  LvTime *ticks;  /* for each container; LV_NOT_TIMED without states */
} LvSortOrder;

LvSortOrder *lv_sort_order_new_by_name(const LvTrace *trace);

/* `tracks` has the state track to measure for each container, or LV_NONE. It uses all cores, and
 * returns NULL only if cancelled. */
LvSortOrder *lv_sort_order_new_by_time(const LvTrace *trace, const LvId *tracks, LvSortKey key,
                                       GCancellable *cancellable);

LvSortOrder *lv_sort_order_ref(LvSortOrder *order);
void lv_sort_order_unref(LvSortOrder *order);

/* What the times are spent in, for people. */
char *lv_sort_key_dup_label(const LvSortKey *key, const LvTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSortOrder, lv_sort_order_unref)
