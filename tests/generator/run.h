/* The vocabulary of a simulated MPI run, shared by the simulation and the sinks. */
#pragma once

#include <glib.h>

/* Nanoseconds since the run began. */
typedef gint64 SimTime;

#define SIM_MICROSECOND ((SimTime)1000)
#define SIM_SECOND ((SimTime)1000000000)
#define SIM_RANKS_PER_NODE 8
#define SIM_MAX_COUNTERS 8
#define SIM_MAX_SETS 8

/* Every format gives things these names, so that results can be compared across formats. */
#define SIM_NODE_NAME "node-%u"
#define SIM_RANK_NAME "rank-%u"
#define SIM_STATE_TYPE "Region"
#define SIM_EVENT_TYPE "Marker"

typedef enum {
  SIM_CATEGORY_USEFUL,
  SIM_CATEGORY_POINT_TO_POINT,
  SIM_CATEGORY_COLLECTIVE,
  SIM_CATEGORY_OTHER_MPI,
} SimCategory;

typedef struct {
  char *name;
  SimCategory category;
} SimState;

typedef struct SimPlanted SimPlanted;

/* Chosen counters: bit n stands for the nth that the simulation knows. Several sets take turns. */
typedef struct {
  guint n_sets;
  guint members[SIM_MAX_SETS];
} SimCounterSets;

/* What records refer to by index. Complete before the first record. */
typedef struct {
  guint n_ranks;
  guint n_callers;     /* levels of the stack noted at each MPI call, in a format that notes them */
  GArray *states;      /* SimState */
  GPtrArray *counters; /* names of accumulating counts, all read at every enter and leave */
  GPtrArray *gauges;   /* names of levels, each sampled on its own */
  GPtrArray *markers;  /* names of the values that events take */
  SimPlanted *planted; /* complete only after the last record */
  guint counter_kinds[SIM_MAX_COUNTERS]; /* for each of `counters`, which of the known ones it is */
  SimCounterSets sets;
} SimRun;

/* Both ends are known by the time a sink sees either. */
typedef struct {
  guint64 id;
  guint sender, receiver, tag;
  gboolean nonblocking; /* at both ends */
  guint64 bytes;
  SimTime send_started, send_completed;
  SimTime receive_posted, receive_completed;
} SimMessage;

typedef enum {
  SIM_COLLECTIVE_BARRIER,
  SIM_COLLECTIVE_BCAST,
  SIM_COLLECTIVE_REDUCE,
  SIM_COLLECTIVE_ALLREDUCE,
  SIM_COLLECTIVE_ALLTOALL,
  SIM_N_COLLECTIVES,
} SimCollectiveKind;

/* The states of every run. Collectives come first, so that a SimCollectiveKind is its own state,
 * and the program's functions follow main. */
enum {
  SIM_STATE_SEND = SIM_N_COLLECTIVES,
  SIM_STATE_RECV,
  SIM_STATE_ISEND,
  SIM_STATE_IRECV,
  SIM_STATE_WAITALL,
  SIM_STATE_INIT,
  SIM_STATE_FINALIZE,
  SIM_STATE_MAIN,
};

/* All ranks take part. */
typedef struct {
  SimCollectiveKind kind;
  guint root;    /* of a broadcast or a reduction */
  guint64 bytes; /* of one rank's buffer */
} SimCollective;

/* A rank enters or leaves a state. */
typedef struct {
  SimTime time;
  SimTime until; /* the rank's next transition; `time` for its last */
  guint rank, state;
  const guint64 *counters; /* one reading for each of SimRun.counters */
} SimTransition;

static inline const SimState *sim_run_get_state(const SimRun *run, guint state) {
  return &g_array_index(run->states, SimState, state);
}

static inline gboolean sim_collective_has_root(const SimCollective *call) {
  return call->kind == SIM_COLLECTIVE_BCAST || call->kind == SIM_COLLECTIVE_REDUCE;
}

static inline guint64 sim_collective_sent(const SimCollective *call, guint rank) {
  return call->kind == SIM_COLLECTIVE_BCAST && rank != call->root ? 0 : call->bytes;
}

static inline guint64 sim_collective_received(const SimCollective *call, guint rank) {
  return call->kind == SIM_COLLECTIVE_REDUCE && rank != call->root ? 0 : call->bytes;
}

static inline guint sim_node_of(guint rank) {
  return rank / SIM_RANKS_PER_NODE;
}

static inline guint sim_run_count_nodes(const SimRun *run) {
  return sim_node_of(run->n_ranks - 1) + 1;
}
