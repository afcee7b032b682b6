/* Writes a run as OTF2, with the records that Score-P would write. An open event writer costs a
 * descriptor and a chunk, so records are spooled, and written one location at a time. */
#include "otf2-definitions.h"
#include "sink.h"
#include "spool.h"

#define ANCHOR_SUFFIX ".otf2"
#define EVENT_CHUNK_SIZE (1 << 20)
#define MIN_DEFINITION_CHUNK_SIZE OTF2_CHUNK_SIZE_MIN
#define DEFINITION_BYTES_PER_RANK 10 /* a group of all ranks must fit in a chunk */

typedef enum {
  ENTER,
  LEAVE,
  SEND,
  ISEND,
  ISEND_COMPLETE,
  RECV,
  IRECV_REQUEST,
  IRECV,
  COLLECTIVE_BEGIN,
  COLLECTIVE_END,
  SAMPLE,
  MARKER,
} EventKind;

/* In the spool, counter readings follow an ENTER or LEAVE, and an Envelope a message's end. */
typedef struct {
  SimTime time;
  guint32 kind;
  guint32 item;  /* state, collective kind, gauge or marker */
  guint64 value; /* request or sample */
} Event;

typedef struct {
  guint32 peer, tag; /* the peer of a collective is its root */
  guint64 bytes;
} Envelope;

typedef struct {
  SimSink parent;
  const SimRun *run;
  char *path;
  SimSpool *spool;
  OTF2_Archive *archive;
  OTF2_ErrorCode failure;
} Otf2Sink;

typedef union {
  Event event;
  Envelope envelope;
  guint64 words[sizeof(Event) / sizeof(guint64)];
} Spooled;

#define EVENT_WORDS (sizeof(Event) / sizeof(guint64))
#define ENVELOPE_WORDS (sizeof(Envelope) / sizeof(guint64))

static void put_event(SimSink *sink, guint rank, Event event) {
  sim_spool_put(((Otf2Sink *)sink)->spool, rank, (Spooled){.event = event}.words, EVENT_WORDS);
}

static void put_envelope(SimSink *sink, guint rank, Envelope envelope) {
  Spooled spooled = {.envelope = envelope};
  sim_spool_put(((Otf2Sink *)sink)->spool, rank, spooled.words, ENVELOPE_WORDS);
}

static void put_transition(SimSink *sink, EventKind kind, const SimTransition *transition) {
  Otf2Sink *self = (Otf2Sink *)sink;
  put_event(sink, transition->rank, (Event){transition->time, kind, transition->state, 0});
  sim_spool_put(self->spool, transition->rank, transition->counters, self->run->counters->len);
}

static void on_enter(SimSink *sink, const SimTransition *transition) {
  put_transition(sink, ENTER, transition);
}

static void on_leave(SimSink *sink, const SimTransition *transition) {
  put_transition(sink, LEAVE, transition);
}

/* A rank may send to itself, so the two ends of a message need different requests. */
static guint64 send_request(guint64 message) {
  return 2 * message;
}

static guint64 receive_request(guint64 message) {
  return 2 * message + 1;
}

static void on_send(SimSink *sink, const SimMessage *message) {
  EventKind kind = message->nonblocking ? ISEND : SEND;
  put_event(sink, message->sender,
            (Event){message->send_started, kind, 0, send_request(message->id)});
  put_envelope(sink, message->sender, (Envelope){message->receiver, message->tag, message->bytes});
}

static void on_receive(SimSink *sink, const SimMessage *message) {
  EventKind kind = message->nonblocking ? IRECV : RECV;
  put_event(sink, message->receiver,
            (Event){message->receive_completed, kind, 0, receive_request(message->id)});
  put_envelope(sink, message->receiver, (Envelope){message->sender, message->tag, message->bytes});
}

static void on_post_receive(SimSink *sink, SimTime time, guint rank, guint64 message) {
  put_event(sink, rank, (Event){time, IRECV_REQUEST, 0, receive_request(message)});
}

static void on_complete_send(SimSink *sink, SimTime time, guint rank, guint64 message) {
  put_event(sink, rank, (Event){time, ISEND_COMPLETE, 0, send_request(message)});
}

static void on_begin_collective(SimSink *sink, SimTime time, guint rank,
                                const SimCollective *call) {
  put_event(sink, rank, (Event){time, COLLECTIVE_BEGIN, 0, 0});
}

static void on_end_collective(SimSink *sink, SimTime time, guint rank, const SimCollective *call) {
  put_event(sink, rank, (Event){time, COLLECTIVE_END, call->kind, 0});
  put_envelope(sink, rank, (Envelope){call->root, 0, call->bytes});
}

static void on_sample(SimSink *sink, SimTime time, guint rank, guint gauge, guint64 value) {
  put_event(sink, rank, (Event){time, SAMPLE, gauge, value});
}

static void on_event(SimSink *sink, SimTime time, guint rank, guint marker) {
  put_event(sink, rank, (Event){time, MARKER, marker, 0});
}

static void write_metric(OTF2_EvtWriter *writer, OTF2_TimeStamp time, OTF2_MetricRef metric,
                         const guint64 *readings, guint count) {
  OTF2_Type types[SIM_MAX_COUNTERS];
  OTF2_MetricValue values[SIM_MAX_COUNTERS];
  for (guint i = 0; i < count; i++) {
    types[i] = OTF2_TYPE_UINT64;
    values[i].unsigned_int = readings[i];
  }
  OTF2_EvtWriter_Metric(writer, NULL, time, metric, count, types, values);
}

static void write_counters(Otf2Sink *self, OTF2_EvtWriter *writer, OTF2_TimeStamp time) {
  guint count = self->run->counters->len;
  guint64 readings[SIM_MAX_COUNTERS];
  if (count > 0 && sim_spool_take(self->spool, readings, count))
    write_metric(writer, time, sim_otf2_counter_class(self->run), readings, count);
}

static void write_collective_end(OTF2_EvtWriter *writer, OTF2_TimeStamp time, guint rank,
                                 SimCollective call) {
  static const OTF2_CollectiveOp operations[SIM_N_COLLECTIVES] = {
      [SIM_COLLECTIVE_BARRIER] = OTF2_COLLECTIVE_OP_BARRIER,
      [SIM_COLLECTIVE_BCAST] = OTF2_COLLECTIVE_OP_BCAST,
      [SIM_COLLECTIVE_REDUCE] = OTF2_COLLECTIVE_OP_REDUCE,
      [SIM_COLLECTIVE_ALLREDUCE] = OTF2_COLLECTIVE_OP_ALLREDUCE,
      [SIM_COLLECTIVE_ALLTOALL] = OTF2_COLLECTIVE_OP_ALLTOALL,
  };
  OTF2_EvtWriter_MpiCollectiveEnd(
      writer, NULL, time, operations[call.kind], SIM_OTF2_WORLD,
      sim_collective_has_root(&call) ? call.root : OTF2_UNDEFINED_UINT32,
      sim_collective_sent(&call, rank), sim_collective_received(&call, rank));
}

static void write_with_envelope(Otf2Sink *self, OTF2_EvtWriter *writer, guint rank,
                                OTF2_TimeStamp time, const Event *event) {
  Spooled spooled;
  if (!sim_spool_take(self->spool, spooled.words, ENVELOPE_WORDS))
    return;
  guint32 peer = spooled.envelope.peer, tag = spooled.envelope.tag;
  guint64 bytes = spooled.envelope.bytes;
  if (event->kind == SEND)
    OTF2_EvtWriter_MpiSend(writer, NULL, time, peer, SIM_OTF2_WORLD, tag, bytes);
  else if (event->kind == ISEND)
    OTF2_EvtWriter_MpiIsend(writer, NULL, time, peer, SIM_OTF2_WORLD, tag, bytes, event->value);
  else if (event->kind == RECV)
    OTF2_EvtWriter_MpiRecv(writer, NULL, time, peer, SIM_OTF2_WORLD, tag, bytes);
  else if (event->kind == IRECV)
    OTF2_EvtWriter_MpiIrecv(writer, NULL, time, peer, SIM_OTF2_WORLD, tag, bytes, event->value);
  else
    write_collective_end(writer, time, rank, (SimCollective){event->item, peer, bytes});
}

static void write_event(Otf2Sink *self, OTF2_EvtWriter *writer, guint rank, const Event *event) {
  OTF2_TimeStamp time = SIM_OTF2_EPOCH + event->time;
  switch (event->kind) {
  case ENTER:
    write_counters(self, writer, time);
    OTF2_EvtWriter_Enter(writer, NULL, time, event->item);
    break;
  case LEAVE:
    write_counters(self, writer, time);
    OTF2_EvtWriter_Leave(writer, NULL, time, event->item);
    break;
  case ISEND_COMPLETE:
    OTF2_EvtWriter_MpiIsendComplete(writer, NULL, time, event->value);
    break;
  case IRECV_REQUEST:
    OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, time, event->value);
    break;
  case COLLECTIVE_BEGIN:
    OTF2_EvtWriter_MpiCollectiveBegin(writer, NULL, time);
    break;
  case SAMPLE:
    write_metric(writer, time, event->item, &event->value, 1);
    break;
  case MARKER:
    OTF2_EvtWriter_ParameterString(writer, NULL, time, SIM_OTF2_MARKER_PARAMETER, event->item);
    break;
  default:
    write_with_envelope(self, writer, rank, time, event);
  }
}

/* Returns the number of events. The local definitions are empty: all ids are global already. */
static guint64 write_location(Otf2Sink *self, guint rank) {
  OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(self->archive, rank);
  guint64 n_events = 0;
  Spooled spooled;
  sim_spool_rewind(self->spool, rank);
  while (!self->failure && sim_spool_take(self->spool, spooled.words, EVENT_WORDS))
    write_event(self, writer, rank, &spooled.event);
  OTF2_EvtWriter_GetNumberOfEvents(writer, &n_events);
  OTF2_Archive_CloseEvtWriter(self->archive, writer);
  OTF2_Archive_CloseDefWriter(self->archive, OTF2_Archive_GetDefWriter(self->archive, rank));
  return n_events;
}

static void write_archive(Otf2Sink *self, SimTime end) {
  g_autofree guint64 *n_events = g_new0(guint64, self->run->n_ranks);
  OTF2_Archive_OpenEvtFiles(self->archive);
  OTF2_Archive_OpenDefFiles(self->archive);
  for (guint rank = 0; rank < self->run->n_ranks && !self->failure; rank++)
    n_events[rank] = write_location(self, rank);
  OTF2_Archive_CloseEvtFiles(self->archive);
  OTF2_Archive_CloseDefFiles(self->archive);
  sim_otf2_write_definitions(OTF2_Archive_GetGlobalDefWriter(self->archive), self->run, end,
                             n_events);
}

/* Frees the sink. */
static gboolean close_archive(Otf2Sink *self, GError **error) {
  OTF2_Archive_Close(self->archive);
  OTF2_Error_RegisterCallback(NULL, NULL);
  gboolean ok = !self->failure;
  if (!ok)
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "Cannot write %s: %s", self->path,
                OTF2_Error_GetDescription(self->failure));
  ok &= sim_spool_close(self->spool, ok ? error : NULL);
  g_free(self->path);
  g_free(self);
  return ok;
}

static gboolean finish(SimSink *sink, SimTime end, GError **error) {
  write_archive((Otf2Sink *)sink, end);
  return close_archive((Otf2Sink *)sink, error);
}

/* Every failure of the library passes through here, so single calls need no check. */
static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line, const char *function,
                               OTF2_ErrorCode code, const char *format, va_list arguments) {
  Otf2Sink *self = data;
  if (!self->failure && code > OTF2_SUCCESS)
    self->failure = code;
  return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool closing) {
  return OTF2_FLUSH;
}

static void open_archive(Otf2Sink *self, const char *folder) {
  static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
  g_autofree char *name = g_path_get_basename(self->path);
  name[strlen(name) - strlen(ANCHOR_SUFFIX)] = '\0';
  guint64 definition_chunk_size =
      MAX(MIN_DEFINITION_CHUNK_SIZE, (guint64)DEFINITION_BYTES_PER_RANK * self->run->n_ranks);
  OTF2_Error_RegisterCallback(on_error, self);
  self->archive =
      OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, EVENT_CHUNK_SIZE, definition_chunk_size,
                        OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  OTF2_Archive_SetFlushCallbacks(self->archive, &flushing, NULL);
  OTF2_Archive_SetSerialCollectiveCallbacks(self->archive);
  OTF2_Archive_SetCreator(self->archive, "loomview-generate");
  OTF2_Archive_SetBoolProperty(self->archive, "OTF2::MPI_COMMUNICATION_COMPLETE", true, false);
}

SimSink *sim_otf2_sink_new(const SimRun *run, const char *path, GError **error) {
  g_autofree char *anchor = g_str_has_suffix(path, ANCHOR_SUFFIX)
                                ? g_strdup(path)
                                : g_build_filename(path, "traces" ANCHOR_SUFFIX, NULL);
  /* The library refuses too, but only after it has replaced the anchor. */
  if (g_file_test(anchor, G_FILE_TEST_EXISTS)) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "Cannot write %s: it exists", anchor);
    return NULL;
  }
  g_autofree char *folder = g_path_get_dirname(anchor);
  g_mkdir_with_parents(folder, 0777);
  SimSpool *spool = sim_spool_new(folder, run->n_ranks, error);
  if (!spool)
    return NULL;
  Otf2Sink *self = g_new(Otf2Sink, 1);
  *self = (Otf2Sink){.run = run, .path = g_steal_pointer(&anchor), .spool = spool};
  self->parent = (SimSink){.enter = on_enter,
                           .leave = on_leave,
                           .send = on_send,
                           .receive = on_receive,
                           .post_receive = on_post_receive,
                           .complete_send = on_complete_send,
                           .begin_collective = on_begin_collective,
                           .end_collective = on_end_collective,
                           .sample = on_sample,
                           .event = on_event,
                           .finish = finish};
  open_archive(self, folder);
  if (!self->failure)
    return &self->parent;
  close_archive(self, error);
  return NULL;
}
