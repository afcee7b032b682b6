/* Takes each rank's records in that rank's order, and hands them to the sinks in time order. */
#pragma once

#include "sink.h"

typedef enum {
  SIM_RECORD_ENTER,
  SIM_RECORD_LEAVE,
  SIM_RECORD_SEND,
  SIM_RECORD_RECEIVE,
  SIM_RECORD_POST_RECEIVE,
  SIM_RECORD_COMPLETE_SEND,
  SIM_RECORD_BEGIN_COLLECTIVE,
  SIM_RECORD_END_COLLECTIVE,
  SIM_RECORD_SAMPLE,
  SIM_RECORD_EVENT,
} SimRecordKind;

typedef struct {
  SimTime time;
  SimRecordKind kind;
  guint item; /* state, gauge or marker */
  union {
    struct {
      SimTime until;  /* the recorder fills this in */
      SimTime worked; /* the rank's useful time so far, which drives its counters */
    };
    SimMessage *message; /* the receive owns it */
    SimCollective collective;
    guint64 value; /* of a sample, or the id of a request's message */
  };
} SimRecord;

typedef struct SimRecorder SimRecorder;

/* `run` and `sinks` (of SimSink) must outlive the recorder. */
SimRecorder *sim_recorder_new(const SimRun *run, const GPtrArray *sinks);

/* Delivers all that is left, and frees the recorder. */
void sim_recorder_finish(SimRecorder *recorder);

void sim_recorder_add(SimRecorder *recorder, guint rank, SimRecord record);

/* Delivers the records that no later one can precede. Every message must have been received. */
void sim_recorder_flush(SimRecorder *recorder);

/* The records added so far, each counter reading being one. Chosen sets count as all counters, so
 * that the choice does not change the run. */
guint64 sim_recorder_count(const SimRecorder *recorder);
