/* The part of a trace that a table or picture is about. */
#pragma once

#include "model/trace.h"

/* Read and set the members directly. */
typedef struct {
  LvTime from; /* [from, to); states are clipped to it */
  LvTime to;
  bool *containers; /* owned; a flag for each container, or NULL for all */
  LvId type_name;   /* a string: the state types of this name, or LV_NONE for all */
  bool *tracks;     /* owned; a flag for each track, cleared only for states; or NULL for all */
} LvScope;

/* The whole trace. */
LvScope lv_scope_whole(const LvTrace *trace);

LvScope lv_scope_copy(const LvScope *scope, const LvTrace *trace);
void lv_scope_clear(LvScope *scope);

/* Whether both choose the same containers and states, whatever their ranges. */
bool lv_scope_same_rows(const LvScope *a, const LvScope *b, const LvTrace *trace);

/* Adds a container and all below it. The first one added takes the place of "all". */
void lv_scope_add_container(LvScope *scope, const LvTrace *trace, LvId container);

/* The same for each container whose name or path matches. Fails, with a message that gives an
 * example, if none does. */
bool lv_scope_add_glob(LvScope *scope, const LvTrace *trace, const char *glob, GError **error);

/* Fails, with a message that lists the state types, if none has this name. */
bool lv_scope_set_type(LvScope *scope, const LvTrace *trace, const char *name, GError **error);

static inline bool lv_scope_has_container(const LvScope *scope, LvId container) {
  return scope->containers == NULL || scope->containers[container];
}

static inline bool lv_scope_has_whole_range(const LvScope *scope, const LvTrace *trace) {
  return scope->from <= trace->info.start && scope->to >= trace->info.end;
}

/* The choice of type leaves out only state tracks. `track` must be one of the trace's own. */
static inline bool lv_scope_has_track(const LvScope *scope, const LvTrace *trace,
                                      const LvTrack *track) {
  return lv_scope_has_container(scope, track->container) &&
         (scope->tracks == NULL || scope->tracks[track - trace->tracks]) &&
         (track->kind != LV_KIND_STATE || scope->type_name == LV_NONE ||
          trace->types[track->type].name == scope->type_name);
}

/* Whether the span [begin, end] counts in the range, by the rule of lv_state_totals_measure. */
static inline bool lv_scope_meets(const LvScope *scope, const LvTrace *trace, LvTime begin,
                                  LvTime end) {
  if (begin != end)
    return begin < scope->to && end > scope->from;
  return begin >= scope->from &&
         (begin < scope->to || (begin == scope->to && begin == trace->info.end));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvScope, lv_scope_clear)
