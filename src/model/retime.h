/* A trace derived from another by moving its records in time. All ids stay, and so do the rows of
 * tracks, so that a view of one suits the other. */
#pragma once

#include <gio/gio.h>

#include "scratch.h"
#include "trace.h"

/* What happened at `was` happens at `becomes`. Since transitions may share a time, `row` is the one
 * of the container's main track that is in force there, or LV_NONE before the first. Between knots
 * time stretches evenly; before the first and after the last it only shifts. */
typedef struct {
  LvTime was;
  LvTime becomes;
  uint32_t row;
} LvKnot;

typedef struct {
  /* Appends a container's knots, in which no member decreases. One without any follows the nearest
   * container of its process that has some, or else stays. Called on several threads at once. */
  void (*list_knots)(LvId container, LvScratchList *knots, const void *data);
  const void *data;
  const bool *is_message_dropped; /* for each row of LV_LINK_MESSAGE; or NULL */
  const char *derivation;         /* the new trace's property "derivation", such as "corrected" */
  /* Containers that would stay, such as the platform's, stretch evenly with the whole run. */
  bool scales_the_rest;
} LvRetiming;

/* The result does not refer to `trace`. Each moment stays in its call. Where a call between two
 * knots grows, a message's or collective's beginning keeps its distance from the call's beginning,
 * and its completion from the call's end. */
LvTrace *lv_trace_retime(LvTrace *trace, const LvRetiming *retiming, GCancellable *cancellable,
                         GError **error);
