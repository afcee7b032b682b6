/* A finished trace. It never changes, so any thread reads it without locks. */
#pragma once

#include "definitions.h"
#include "series.h"

/* A parent has a lower index than its children. */
typedef struct {
  LvId name;
  LvId type;
  LvId parent; /* LV_NONE for the root */
  LvId first_child;
  LvId next_sibling; /* in order of creation; LV_NONE ends both */
  uint32_t depth;    /* the root's is 0 */
  /* The container and all below it are `preorder[position]` to `[position + n_descendants]`. */
  uint32_t position;
  uint32_t n_descendants;
  LvId first_track; /* its tracks follow each other, ordered by type */
  uint32_t n_tracks;
  LvId main_track; /* its most telling state track, or LV_NONE */
  LvId attributes;
  LvTime start;
  LvTime end;
} LvContainer;

/* A call stack. A parent has a lower index than its children. Some may occur in no track. */
typedef struct {
  LvId parent;
  LvId value;        /* the top state; LV_NONE for the empty path */
  uint32_t depth;    /* the number of states */
  bool is_recursive; /* a state further down has the same name as the top one */
} LvPath;

/* One container's records of one type, ordered by time; never empty. state-track.h,
 * counter-track.h and records.h read them. */
typedef struct {
  LvKind kind;
  LvId container;
  LvId type;
  uint32_t member; /* counters: its place among those that share the series */
  LvStoredSeries series;
  LvRef summary;
} LvTrack;

/* The links of one class, in no set order. links.h reads them. */
typedef struct {
  LvStoredSeries series;
  LvRef summary;
  uint64_t n_backward; /* arrive before they are sent */
} LvLinkSet;

/* A communicator or thread team. */
typedef struct {
  LvId name;
  uint32_t n_members;
  LvRef members;
} LvGroup;

typedef struct {
  LvId kind;     /* a string: the stable name for scripts, such as "unmatched_link_start" */
  LvId message;  /* a string: what was wrong at the first place, and what was done about it */
  LvId file;     /* a string: the first place's file name; empty where there is no one place */
  uint64_t line; /* 0 where there is none */
  uint64_t count;
} LvProblem;

typedef struct {
  LvId format;     /* a string: "paje", "pjdump", "otf2", "paraver" */
  LvId sources;    /* a string: the files that it was read from, as readers/sources.h lists them */
  LvId properties; /* attributes about the whole trace, such as "time-unit" and "producer" */
  LvTime start;    /* the earliest record's time */
  LvTime end;      /* the latest's */
  int64_t ticks_per_second;
  int64_t ticks_per_file_unit; /* of the times in a Pajé file; for other formats, a second */
  uint64_t n_states;           /* calls */
  uint64_t n_events;
  uint64_t n_samples;    /* counter updates as recorded, also those that share a time */
  uint64_t n_links;      /* of all classes */
  uint64_t n_records;    /* transitions, events, samples and link ends, as recorded */
  uint64_t longest_text; /* see longest-text.h */
  LvLinkSet links[LV_N_LINK_CLASSES];
} LvTraceInfo;

typedef struct LvMemos LvMemos;

/* Read the members directly. */
typedef struct {
  LvTraceInfo info;
  const LvContainer *containers;
  const LvId *preorder;
  const LvType *types;
  const LvValue *values;
  const LvPath *paths;
  const LvTrack *tracks;
  const LvGroup *groups;
  const LvProblem *problems;
  uint32_t n_containers; /* with the root */
  uint32_t n_types;
  uint32_t n_values;
  uint32_t n_paths;
  uint32_t n_tracks;
  uint32_t n_groups;
  uint32_t n_problems;
  uint32_t n_strings;
  uint32_t n_attribute_lists;
  const uint8_t *store;
  char *file;
  char *file_text; /* the same as valid UTF-8, for display */

  /*< private >*/
  const LvRef *strings;
  const LvRef *attribute_lists;
  LvStore *owned_store;
  LvMemos *memos;
} LvTrace;

/* Takes over a store that lv_builder_finish completed, in this process or another. `file` is where
 * the trace lies now, which an index cannot know. */
LvTrace *lv_trace_open(LvStore *store, const char *file, GError **error);

LvTrace *lv_trace_ref(LvTrace *trace);
void lv_trace_unref(LvTrace *trace);

/* Always valid UTF-8, but it may hold control characters and markup. */
const char *lv_trace_string(const LvTrace *trace, LvId string);

const LvAttribute *lv_trace_attributes(const LvTrace *trace, LvId list, size_t *n_attributes);
/* The first of this name in any case, or NULL. */
const LvAttribute *lv_trace_find_attribute(const LvTrace *trace, LvId list, const char *name);

/* The text of one of `info.properties`, or NULL. */
const char *lv_trace_property(const LvTrace *trace, const char *name);

/* A container's names from below the root down, as in "node-0/rank-3". A slash within a name is
 * written "\/". A very deep path is brief (path-text.h). */
char *lv_trace_dup_container_path(const LvTrace *trace, LvId container);

/* The same for a call path, as in "main/solve/MPI_Recv", but always whole. */
char *lv_trace_dup_call_path(const LvTrace *trace, LvId path);

/* Reads such a text one name at a time: what is left of `rest` after `name`, which is the one at
 * `depth`, from 1. NULL if it goes on with another name, or is NULL itself. */
const char *lv_path_text_skip(const char *rest, const char *name, uint32_t depth);

/* The text, or the number whatever the locale: an integer in full, a double to 15 digits. */
char *lv_trace_dup_attribute_text(const LvTrace *trace, const LvAttribute *attribute);

/* The top state of a path that is not the empty one. */
static inline const LvValue *lv_path_top(const LvTrace *trace, LvId path) {
  return &trace->values[trace->paths[path].value];
}

static inline const char *lv_path_name(const LvTrace *trace, LvId path) {
  return lv_trace_string(trace, lv_path_top(trace, path)->name);
}

static inline const char *lv_type_name(const LvTrace *trace, LvId type) {
  return lv_trace_string(trace, trace->types[type].name);
}

static inline const char *lv_container_name(const LvTrace *trace, LvId container) {
  return lv_trace_string(trace, trace->containers[container].name);
}

static inline double lv_trace_seconds(const LvTrace *trace, LvTime ticks) {
  return (double)ticks / (double)trace->info.ticks_per_second;
}

static inline LvSeries lv_track_series(const LvTrace *trace, const LvTrack *track) {
  return lv_series_open(trace->store, track->series);
}

static inline const LvId *lv_group_members(const LvTrace *trace, const LvGroup *group) {
  return (const LvId *)(trace->store + group->members);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvTrace, lv_trace_unref)
