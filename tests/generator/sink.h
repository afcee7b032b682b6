/* Where a run's records go: one implementation for each output format, and one for the truth. */
#pragma once

#include "run.h"

typedef struct SimSink SimSink;

/* An implementation embeds this as its first member. Calls come in time order over all ranks, and
 * pointers last for the call only. Sends, receives and collectives lie inside their MPI state.
 * The callbacks for requests and collectives may be NULL. */
struct SimSink {
  void (*enter)(SimSink *sink, const SimTransition *transition);
  void (*leave)(SimSink *sink, const SimTransition *transition);
  void (*send)(SimSink *sink, const SimMessage *message);    /* at send_started */
  void (*receive)(SimSink *sink, const SimMessage *message); /* at receive_completed */
  /* The requests of a nonblocking message, which is given by its id. */
  void (*post_receive)(SimSink *sink, SimTime time, guint rank, guint64 message);
  void (*complete_send)(SimSink *sink, SimTime time, guint rank, guint64 message);
  void (*begin_collective)(SimSink *sink, SimTime time, guint rank, const SimCollective *call);
  void (*end_collective)(SimSink *sink, SimTime time, guint rank, const SimCollective *call);
  void (*sample)(SimSink *sink, SimTime time, guint rank, guint gauge, guint64 value);
  void (*event)(SimSink *sink, SimTime time, guint rank, guint marker);
  /* Completes the output and frees the sink, also when it fails. */
  gboolean (*finish)(SimSink *sink, SimTime end, GError **error);
};

/* `run` must outlive the sink. */
typedef SimSink *SimSinkNew(const SimRun *run, const char *path, GError **error);

SimSinkNew sim_paje_sink_new;

/* `path` is the anchor, NAME.otf2, or a folder that gets traces.otf2. Overwrites no archive. */
SimSinkNew sim_otf2_sink_new;

/* Writes NAME.pcf and NAME.row beside NAME.prv. */
SimSinkNew sim_paraver_sink_new;

/* Writes the run's true figures as JSON, with times in seconds. */
SimSinkNew sim_truth_sink_new;
