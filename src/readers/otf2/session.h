/* What the reading of one archive shares. Locations are read one by one, on any thread, each with
 * that thread's cursor. What crosses the threads of a process is kept, and settled afterwards. */
#pragma once

#include "definitions.h"

typedef struct {
  const LvLoad *load;
  LvBuilder *builder;
  OtfArchive archive;
  OtfDefinitions definitions;
  LvId location_type;
  LvId types[OTF_N_TRACKS];
  LvId message_value;

  GMutex lock;         /* guards the rest */
  OtfTable link_types; /* of LvId, by name */
  OtfTable values;     /* of LvId, by type and name */
  struct OtfMeters *meters;
} OtfSession;

#define OTF_NO_REGION UINT64_MAX

/* An open call. */
typedef struct {
  uint64_t region; /* the defined one that an Enter named, or else OTF_NO_REGION */
  LvId value;
  LvCategory category;
  LvMoment entered;          /* only in calls of MPI and I/O */
  uint32_t n_parameters;     /* of the calls below it */
  const OtfContext *context; /* the last that led here, or NULL */
  bool is_sampled;
} OtfFrame;

/* A call whose records give no end: it lasts until the call at `depth` is left. */
typedef struct {
  uint32_t depth; /* 0 where there is none */
  LvLinkHalf half;
} OtfOpenSend;

typedef struct {
  uint32_t depth;
  LvIoOperation operation;
} OtfOpenIo;

/* One thread's place in a location. */
typedef struct {
  LvTime time;  /* of the record at hand */
  LvTime alarm; /* a later record needs a closer look */
  uint64_t time_zero;
  OTF2_AttributeList *list; /* the record's attributes */
  LvWriter *writer;
  LvTrackWriter *calls;
  OtfFrame *frames;
  uint32_t depth;
  uint32_t n_frames;
  OtfOpenSend send;
  OtfOpenIo io;

  OtfSession *session;
  OtfDefinitions *definitions;
  OtfLocation *location;
  bool is_settling; /* all locations are read, and this thread has the whole process */
  bool has_begun;
  bool runs_backwards;
  bool is_refused;
  LvTime flush_end; /* of the flush that began at `alarm` */
  LvMoment collective_begun;
  bool is_in_collective;
  uint32_t n_task_switches;
  OtfRegion stand_in; /* for those that are not defined */

  GArray *parameters;    /* of LvAttribute, for all open calls */
  GArray *attributes;    /* of LvAttribute; scratch */
  GPtrArray *context;    /* of OtfContext; scratch */
  GArray *teams;         /* of LvCollective: the open ones */
  GArray *forks;         /* likewise */
  GArray *tasks;         /* those on the call stack */
  GHashTable *suspended; /* the calls of the other tasks */
  OtfTable closed_early; /* of uint64_t, by value: calls whose own Leave may still come */
  OtfTable meters;       /* by metric */
  OtfTable known;        /* of LvId: strings and values, by the address of a literal */
  struct OtfRequests *requests;
} OtfCursor;

/* After the definitions are read. */
void otf_session_define(OtfSession *session);
void otf_session_clear(OtfSession *session);

OtfCursor *otf_cursor_new(OtfSession *session);
void otf_cursor_free(OtfCursor *cursor);

LvTrackWriter *otf_track(OtfCursor *cursor, OtfLocation *location, OtfTrack track);

/* In these three, all text is string literals. A link's name goes with one type only. */
LvId otf_literal(OtfCursor *cursor, const char *text);
LvId otf_value(OtfCursor *cursor, OtfTrack track, const char *name);
LvId otf_link_value(OtfCursor *cursor, const char *type_name, const char *name);

static inline LvMoment otf_now(const OtfCursor *cursor) {
  return lv_track_writer_moment(cursor->calls, cursor->time);
}

static inline int64_t otf_bytes(uint64_t count) {
  return count <= INT64_MAX ? (int64_t)count : LV_UNKNOWN;
}

/* Callbacks */

#define OTF_RECORD                                                                                 \
  OTF2_LocationRef location_id, OTF2_TimeStamp stamp, uint64_t position, void *data,               \
      OTF2_AttributeList *list

/* Begins each callback, and declares `cursor`. */
#define OTF_ARRIVE()                                                                               \
  OtfCursor *cursor = data;                                                                        \
  if (!otf_arrive(cursor, stamp, list))                                                            \
  return OTF2_CALLBACK_INTERRUPT

#define OTF_ON(Record, func) OTF2_EvtReaderCallbacks_Set##Record##Callback(callbacks, func)

/* False where reading has to stop. */
bool otf_pass_alarm(OtfCursor *cursor, LvTime time);

static inline bool otf_arrive(OtfCursor *cursor, OTF2_TimeStamp stamp, OTF2_AttributeList *list) {
  const LvTime time = (LvTime)(stamp - cursor->time_zero);
  if (G_UNLIKELY(time < cursor->time || time > cursor->alarm) && !otf_pass_alarm(cursor, time))
    return false;
  cursor->time = time;
  cursor->list = list;
  return true;
}
