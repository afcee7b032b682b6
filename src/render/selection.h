/* A range of time in some containers: what the user measures, and what tables are about. */
#pragma once

#include "analysis/scope.h"

/* Read the members directly. All zeros is no selection. */
typedef struct {
  LvTime from; /* before `to`, unless nothing is selected */
  LvTime to;
  GBytes *containers; /* a bool for each container, shared among copies; or NULL for all */
} LvSelection;

static inline bool lv_selection_is_empty(const LvSelection *selection) {
  return selection->from == selection->to;
}

LvSelection lv_selection_copy(const LvSelection *selection);
void lv_selection_clear(LvSelection *selection);
bool lv_selection_equal(const LvSelection *a, const LvSelection *b);

/* The ends may come in either order. What lies outside the run is cut off. The containers stay,
 * unless no time is left: that clears the selection. */
void lv_selection_set_range(LvSelection *selection, const LvTrace *trace, LvTime from, LvTime to);

/* Takes a flag for each container, or NULL for all. Set the range first. */
void lv_selection_take_containers(LvSelection *selection, const LvTrace *trace, bool *containers);

bool lv_selection_has_container(const LvSelection *selection, LvId container);

/* Grows to hold [from, to] and `container` with all below it. */
void lv_selection_extend(LvSelection *selection, const LvTrace *trace, LvTime from, LvTime to,
                         LvId container);

/* The whole trace if nothing is selected. The caller clears it. */
LvScope lv_selection_to_scope(const LvSelection *selection, const LvTrace *trace);

/* "Selected 50.000125 ms, from 1.200000000 s to 1.250000125 s, in 4 containers", to the tick. */
char *lv_selection_dup_text(const LvSelection *selection, const LvTrace *trace);
