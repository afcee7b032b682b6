/* What stands in a trace for names and times that come from another. Each lookup gives LV_NONE
 * where nothing does. */
#pragma once

#include "model/trace.h"

/* What the times of a trace mean. */
typedef struct {
  char *path; /* as LvTrace.file */
  int64_t ticks_per_second;
  int64_t ticks_per_file_unit;
  LvTime start;
  LvTime end;
} LvNamedClock;

/* The same second; but the same number in the file, if one file was read in two units. It may lie
 * outside the target's run. */
LvTime lv_trace_match_time(const LvTrace *target, const LvNamedClock *clock, LvTime time);

/* Containers match by their path of names, and siblings of one name by their order. */
typedef struct LvContainerIndex LvContainerIndex;

/* O(containers). The trace must outlive it. */
LvContainerIndex *lv_container_index_new(const LvTrace *trace);
void lv_container_index_free(LvContainerIndex *index);

/* Which of its namesakes it is, from 1. */
uint32_t lv_container_index_nth(const LvContainerIndex *index, LvId container);
LvId lv_container_index_find(const LvContainerIndex *index, LvId parent, const char *name,
                             uint32_t nth);

/* These search the target's list. The first two give a string. */
LvId lv_trace_match_type_name(const LvTrace *target, LvKind kind, const char *name);
LvId lv_trace_match_value_name(const LvTrace *target, const char *name);
LvId lv_trace_match_group(const LvTrace *target, const char *name, uint32_t nth);

uint32_t lv_trace_group_nth(const LvTrace *trace, LvId group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvContainerIndex, lv_container_index_free)
