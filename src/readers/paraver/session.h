/* One pass over a .prv: what the files that apply its records share. One thread at a time. */
#pragma once

#include "decoder.h"
#include "model/pool.h"
#include "model/scratch.h"
#include "objects.h"

/* What one pass finds out for the next, and what both start from. */
typedef struct {
  const LvLoad *load;
  const PrvHeader *header;
  const PrvPcf *pcf;
  const PrvRow *row;
  GHashTable *choices;    /* of PrvRule, by type */
  GHashTable *disordered; /* the threads whose calls have to be sorted first */
  bool lacks_labels;      /* something has only a number for its name */
} PrvInput;

typedef struct PrvCall PrvCall;
typedef struct PrvCounters PrvCounters;

/* A thread's event records, until they can be sorted; see records.c. */
typedef struct {
  LvScratchList events;
  LvScratchList pairs;
} PrvHeld;

typedef struct {
  LvId container;
  uint32_t index;
  LvTrackWriter *states;
  LvTime last_state; /* when it ends */

  LvTrackWriter *regions;
  PrvCall *calls; /* the open ones */
  uint32_t depth;
  uint32_t most_calls;
  uint64_t open_bits; /* of their types */
  LvTime
      last_call; /* the time of the latest event of the call stack; INT64_MAX once one came late */

  /* The rest is seldom read, and lies in a second cache line. */
  PrvHeld *held; /* NULL unless its events come out of order */
  PrvCounters *counters;
  LvTime first_state; /* when it begins */
  bool is_in_implied_application;
} PrvThread;

typedef struct {
  PrvInput *input;
  LvBuilder *builder;
  LvWriter *writer;
  PrvObjects objects;
  PrvEventTypes *types;
  LvPool *pool;        /* holds the threads and their calls */
  PrvThread **threads; /* each NULL until it has a record */
  PrvEventType states; /* their values, and their type */
  LvId region_type;
  LvId collective_type;
  LvId io_type;
  LvId team_type;
  LvId link_values[LV_N_LINK_CLASSES];
  uint32_t n_hardware_counters;
  LvTime latest;       /* of any record */
  LvTime latest_begin; /* in a sorted file, all that happened before it has been read */
  bool has_call_stack;
  bool holds_events; /* of any thread */
  bool is_cut;       /* by Paraver's cutter */
  bool lacks_its_end;

  GHashTable *tracks;        /* by container and type */
  GHashTable *sources;       /* attributes, by type and value */
  GHashTable *communicators; /* see communicators.c */
  GHashTable *open_files;    /* names, by task and descriptor */
  GArray *patterns;          /* of LvCollectivePattern, by value */
  LvScratchList team_spans;  /* see teams.c */

  GArray *numeric_types; /* of uint64_t: taken for states, but with too many values */
  GArray *disordered;    /* of uint32_t: threads whose calls stepped back in time */
} PrvSession;

/* records.c */

/* Reads the .prv. If that fills `numeric_types` or `disordered`, the result is not to be used. */
bool prv_read_records(PrvSession *session, GError **error);

/* values.c */

/* Defines the types that every trace has. */
void prv_define_types(PrvSession *session);
void prv_define_type(PrvSession *session, PrvEventType *type);

/* Decides which state type a thread's row shows. */
void prv_rank_types(PrvSession *session);

/* A counter is unsigned until one of its values is written with a minus sign. */
void prv_make_signed(PrvSession *session, PrvEventType *type);

LvId prv_find_value(PrvSession *session, const PrvPair *pair, LvId attributes);

/* A value of a state, a call or another event. `attributes` count only the first time. */
static inline LvId prv_value(PrvSession *session, const PrvPair *pair, LvId attributes) {
  const LvId *small = pair->type->small_values;
  if (G_LIKELY(small && pair->value < PRV_N_SMALL_VALUES && small[pair->value] != 0))
    return small[pair->value] - 1;
  return prv_find_value(session, pair, attributes);
}

LvTrackWriter *prv_track(PrvSession *session, LvId container, LvId type);

/* calls.c */

/* Applies the pair of a call, with its source line and the details before it. Returns whether
 * it entered one. */
bool prv_apply_call(PrvSession *session, PrvThread *thread, const PrvRecord *record,
                    const PrvPair *pair);

/* A hint that a call of the thread begins or ends soon. */
void prv_prefetch_calls(const PrvThread *thread);

/* For the innermost call. */
void prv_apply_detail(PrvThread *thread, const PrvPair *pair);

/* Gives attributes to the call, if any, that was just entered without some. */
void prv_amend_call(PrvSession *session, PrvThread *thread, LvTime time, LvId attributes);

/* The attributes "file" and "line". */
LvId prv_source(PrvSession *session, const PrvPair *pair);

/* Whether a call is still open that a whole trace would have left. */
bool prv_has_lost_leave(const PrvSession *session, const PrvThread *thread);

void prv_finish_calls(PrvSession *session, PrvThread *thread);

/* counters.c */

/* Applies the hardware counters from `pair` on, and returns the first other pair, or `end`. */
const PrvPair *prv_apply_counters(PrvSession *session, PrvThread *thread, LvTime time,
                                  const PrvPair *pair, const PrvPair *end);
void prv_finish_counters(PrvSession *session, PrvThread *thread);
void prv_counters_free(PrvCounters *counters);

/* communicators.c */

GHashTable *prv_communicators_new(void);

/* A `c:` or `i:` line. False if it is malformed. */
bool prv_define_communicator(PrvSession *session, LvToken line);

/* A group, or LV_NONE. */
LvId prv_find_communicator(const PrvSession *session, uint32_t task, uint64_t id);

LvCollectivePattern prv_pattern_of(const char *call);

/* teams.c */

typedef struct {
  LvMoment begun;
  LvMoment done;
  uint32_t task;
  uint32_t thread;
  bool is_fork; /* else the thread ran the region's function */
} PrvTeamSpan;

/* Makes teams and forks of `team_spans`. */
void prv_finish_teams(PrvSession *session);
