/* What stands in one trace for the names, containers and times of another. Each lookup gives
 * LV_NONE where nothing does. Both traces must outlive it. */
#pragma once

#include "model/trace.h"

typedef struct {
  const LvTrace *source;
  const LvTrace *target;
  /* For each of the source's. They match by their path of names, and namesakes by their order. */
  LvId *containers;
} LvTraceMatch;

/* O(containers) */
LvTraceMatch lv_trace_match(const LvTrace *source, const LvTrace *target);
void lv_trace_match_clear(LvTraceMatch *match);

/* The same second; but the same number in the file, if one file was read in two units. It may lie
 * outside the target's run. */
LvTime lv_trace_match_time(const LvTraceMatch *match, LvTime time);

/* These search the target's list, and pass LV_NONE through. */
LvId lv_trace_match_type_name(const LvTraceMatch *match, LvKind kind, LvId name);
LvId lv_trace_match_value_name(const LvTraceMatch *match, LvId name);
LvId lv_trace_match_group(const LvTraceMatch *match, LvId group);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvTraceMatch, lv_trace_match_clear)
