/* The builder's life cycle, and what its source files share. Readers see only builder.h. */
#pragma once

#include <stdatomic.h>

#include "builder.h"
#include "deferred-halves.h"
#include "hash.h"
#include "interner.h"
#include "link-matcher.h"
#include "series-writer.h"
#include "state-track.h"

/* Fills the empty `store`, which stays the caller's. */
LvBuilder *lv_builder_new(LvStore *store);
void lv_builder_free(LvBuilder *builder);

/* The first id that the reader passed without defining it, as a phrase that the builder owns, or
 * NULL. A builder with such a fault can only be freed. */
const char *lv_builder_check(LvBuilder *builder);

/* Closes what is open, sorts, summarises on all cores and freezes the store, for lv_trace_open.
 * After it the builder can only be freed. */
void lv_builder_finish(LvBuilder *builder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvBuilder, lv_builder_free)

#define LV_NEVER_ENDED INT64_MAX

/* The key of a call path in the builder's interner. */
typedef struct {
  LvId parent;
  LvId value;
} LvPathKey;

struct LvBuilder {
  LvStore *store;
  LvGuard *guard; /* outlasts a reset */
  LvInterner *strings;
  LvInterner *attribute_lists;
  LvInterner *paths;
  const char *file; /* the trace's, or NULL */
  char *fault;      /* set once, atomically */

  atomic_bool expects_disorder;
  atomic_bool infers_link_ties;
  _Atomic uint64_t n_steps_walked;

  GMutex lock; /* guards all below */
  LvTraceInfo info;
  GArray *properties; /* of LvAttribute */
  GArray *types;      /* of LvType */
  GArray *values;     /* of LvValue */
  GArray *groups;     /* of LvGroup */
  uint64_t n_group_members;
  GArray *containers;          /* of LvContainer; until the finish, children are newest first */
  GPtrArray *container_tracks; /* each container's newest LvTrackWriter */
  GHashTable *track_set;       /* by container and type; those far down their container's list */
  GPtrArray *tracks;
  LvPool *pool; /* holds the tracks, with their rows and stacks */
  GPtrArray *writers;
  LvStore *scratch; /* for deferred link halves; NULL until there is one */
};

typedef struct {
  const char *kind;
  char *message;
  LvPlace place;
  uint64_t count;
} LvProblemCount;

/* The path that a value was last pushed as. Zeroed, it is none. */
typedef struct {
  LvId parent;
  LvId path;
} LvLatestPath;

struct LvWriter {
  LvPlace place;
  LvBuilder *builder;
  LvSlab slab;
  LvTime earliest;
  LvTime latest;
  uint64_t n_samples;
  uint64_t n_link_containers; /* 1 + the highest id that its links name */
  uint64_t n_link_values;
  GArray *problems; /* of LvProblemCount */
  LvSeriesWriter links[LV_N_LINK_CLASSES];
  LvLinkMatcher matcher;
  LvDeferredHalves deferred;
  LvLatestPath *latest_paths; /* by value, for traces with more paths than the cache holds */
  uint32_t n_latest_paths;
  LvWordCache paths;
};

/* An open call. */
typedef struct {
  LvId path;
  int depth_given; /* intervals only, as are the times */
  LvTime begin;
  LvTime end;
} LvOpenCall;

/* All that a plain step needs, up to the series' number of columns, lies in one cache line. */
struct LvTrackWriter {
  LvTime last_time; /* of the previous record; INT64_MAX before the first */
  LvTime end;       /* its container's, or LV_NEVER_ENDED */

  /* States */
  LvOpenCall *frames; /* the open calls are [1] to [depth]; [0] is the empty path */
  uint32_t depth;
  uint32_t n_ties; /* transitions at `last_time` */
  uint64_t n_calls;
  uint32_t n_frames;
  bool has_intervals;

  bool has_levels;
  LvSeriesWriter series;
  LvKind kind;
  LvId container;
  LvId type;
  bool is_unsorted;
  bool outlives_container;
  LvTime peak; /* the latest time from which it stepped back */
  /* Pops of an empty stack, or intervals that nest where they should not. Sorting may cure them,
   * so they are reported only in the end. */
  uint64_t n_misfits;
  LvPlace first_misfit;
  LvScratchList late_intervals;
  GArray *members;       /* counters: the types after the track's own */
  GHashTable *instances; /* collectives: how many each group has had */
  LvTrackWriter *older;  /* of the same container */
  LvStoredSeries stored;
};

/* Notes a fault unless `id` is below `n_ids`. `where` names the argument or member. */
bool lv_builder_expect_id(LvBuilder *builder, const char *where, LvId id, uint32_t n_ids);

/* These two keep the highest ids, for lv_builder_check. */
static inline void lv_writer_note_link_container(LvWriter *writer, LvId container) {
  writer->n_link_containers = MAX(writer->n_link_containers, (uint64_t)container + 1);
}

static inline void lv_writer_note_link_label(LvWriter *writer, LvId owner, LvId value) {
  lv_writer_note_link_container(writer, owner);
  writer->n_link_values = MAX(writer->n_link_values, (uint64_t)value + 1);
}

void lv_writer_free(LvWriter *writer);
void lv_track_writer_clear(LvTrackWriter *track);

/* Frees the tracks' writers, if that has not been done. */
void lv_builder_drop_tracks(LvBuilder *builder);

/* Adds `count` problems of a kind, keeping the message of the earliest place. */
void lv_writer_add_problems(LvWriter *writer, const char *kind, LvPlace place, uint64_t count,
                            const char *message);

void lv_writer_note_odd_time(LvWriter *writer, LvTrackWriter *track, LvTime time);

/* Comes before each record. It notices the first, one that steps back, and one that comes after
 * its container's end. */
static inline void lv_writer_note_time(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  if (G_UNLIKELY(time < track->last_time || time > track->end))
    lv_writer_note_odd_time(writer, track, time);
}

/* Completes `track->stored`, in order of time and with nothing left open. */
void lv_writer_finish_track(LvWriter *writer, LvTrackWriter *track, LvTime trace_end);

/* What each kind of track does for that. A replay appends a row of the unsorted series anew. */
void lv_state_append(LvWriter *writer, LvTrackWriter *track, LvTime time, LvStep step, LvId value,
                     LvId attributes);
void lv_state_note_misfit(LvWriter *writer, LvTrackWriter *track);
void lv_state_replay(LvWriter *writer, LvTrackWriter *track, const int64_t *row);
void lv_intervals_finish(LvWriter *writer, LvTrackWriter *track, LvTime end);
void lv_counter_close(LvWriter *writer, LvTrackWriter *track, LvTime time);
void lv_level_replay(LvWriter *writer, LvTrackWriter *track, const LvSeries *unsorted,
                     uint64_t row);

/* The state on top of a path. */
LvId lv_builder_path_value(LvBuilder *builder, LvId path);

/* Joins all writers' links into the sets of `info`, and reports the halves left over. */
void lv_builder_finish_links(LvBuilder *builder, LvWriter *writer);
