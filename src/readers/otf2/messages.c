#include "messages.h"

#include <glib/gi18n-lib.h>

#include "attributes.h"
#include "calls.h"
#include "communicators.h"
#include "requests.h"

G_ALWAYS_INLINE static inline OtfRequest envelope(OtfCursor *cursor, uint32_t rank, OTF2_CommRef id,
                                                  uint32_t tag, uint64_t length) {
  const OtfComm *comm = otf_table_get(&cursor->definitions->comms, id);
  OtfLocation *peer = comm ? otf_comm_peer(comm, cursor->location, rank) : NULL;
  if (G_UNLIKELY(!peer))
    lv_writer_problem(cursor->writer, "undefined_peer",
                      _("A message’s communicator or rank is not defined; it is left out."));
  return (OtfRequest){.location = cursor->location,
                      .tag = tag,
                      .comm = comm,
                      .peer = peer,
                      .sent = otf_bytes(length)};
}

/* Fills all but the moments and attributes, in place: a copy would stall on the stores before it.
 * Any thread may send or receive for its process, so keys name the holders of the ranks. */
G_ALWAYS_INLINE static inline void address(LvLinkHalf *half, OtfCursor *cursor,
                                           const OtfRequest *message, bool is_send) {
  const LvId own = message->location->rank_holder->container;
  const LvId other = message->peer->rank_holder->container;
  half->key.words[0] = is_send ? own : other;
  half->key.words[1] = is_send ? other : own;
  half->key.words[2] = (uint64_t)message->comm->id << 32 | message->tag;
  half->end.container = message->location->container;
  half->is_send = is_send;
  half->link_class = LV_LINK_MESSAGE;
  half->value = cursor->session->message_value;
  half->owner = LV_ROOT;
  half->group = otf_comm_group(cursor->definitions, message->comm, message->location);
  half->size = message->sent;
  half->tag = message->tag;
}

G_ALWAYS_INLINE static inline void write_half(OtfCursor *cursor, const OtfRequest *message,
                                              bool is_send, LvMoment begun, LvMoment done,
                                              LvId attributes) {
  LvLinkHalf half;
  address(&half, cursor, message, is_send);
  half.end.begun = begun;
  half.end.done = done;
  half.end.attributes = attributes;
  lv_writer_defer_link_half(cursor->writer, &half);
}

void otf_close_send(OtfCursor *cursor) {
  cursor->send.depth = 0;
  cursor->send.half.end.done = otf_now(cursor);
  lv_writer_defer_link_half(cursor->writer, &cursor->send.half);
}

/* A blocking send is done when its call returns. */
static OTF2_CallbackCode on_send(OTF_RECORD, uint32_t rank, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t length) {
  OTF_ARRIVE();
  const OtfRequest message = envelope(cursor, rank, comm, tag, length);
  if (!message.peer)
    return OTF2_CALLBACK_SUCCESS;
  if (cursor->send.depth > 0)
    otf_close_send(cursor);
  address(&cursor->send.half, cursor, &message, true);
  cursor->send.half.end.begun = otf_now(cursor);
  cursor->send.half.end.attributes = otf_attributes(cursor);
  if (otf_library_call(cursor))
    cursor->send.depth = cursor->depth;
  else
    otf_close_send(cursor);
  return OTF2_CALLBACK_SUCCESS;
}

/* A blocking receive was posted when its call began. */
static OTF2_CallbackCode on_receive(OTF_RECORD, uint32_t rank, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t length) {
  OTF_ARRIVE();
  const OtfRequest message = envelope(cursor, rank, comm, tag, length);
  if (!message.peer)
    return OTF2_CALLBACK_SUCCESS;
  const OtfFrame *call = otf_library_call(cursor);
  const LvMoment now = otf_now(cursor);
  write_half(cursor, &message, false, call ? call->entered : now, now, otf_attributes(cursor));
  return OTF2_CALLBACK_SUCCESS;
}

/* A link's end has one container: that of the record which the arrow touches. The other moment
 * keeps its time, but its tie would mean nothing on another thread's stack. */
static LvMoment seen_from(const OtfRequest *viewer, const OtfRequest *record) {
  return (LvMoment){record->moment.time,
                    record->location == viewer->location ? record->moment.tie : 0};
}

static void finish_send(OtfCursor *cursor, const OtfRequest *start, const OtfRequest *end) {
  if (!start->peer)
    return;
  write_half(cursor, start, true, start->moment, seen_from(start, end ?: start), start->attributes);
}

static void finish_receive(OtfCursor *cursor, const OtfRequest *start, const OtfRequest *end) {
  if (!end)
    lv_writer_problem(
        cursor->writer, "incomplete_receives",
        _("A receive is posted but its completion is not recorded, so its sender is unknown."));
  if (!end || !end->peer || end->finish != finish_receive)
    return;
  write_half(cursor, end, false, seen_from(end, start ?: end), end->moment, end->attributes);
}

static OTF2_CallbackCode on_isend(OTF_RECORD, uint32_t rank, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t length, uint64_t id) {
  OTF_ARRIVE();
  OtfRequest start = envelope(cursor, rank, comm, tag, length);
  start.id = id;
  start.finish = finish_send;
  return otf_request_start(cursor, &start);
}

static OTF2_CallbackCode on_isend_complete(OTF_RECORD, uint64_t id) {
  OTF_ARRIVE();
  return otf_request_end(cursor, &(OtfRequest){.id = id});
}

static OTF2_CallbackCode on_irecv_request(OTF_RECORD, uint64_t id) {
  OTF_ARRIVE();
  return otf_request_start(cursor, &(OtfRequest){.id = id, .finish = finish_receive});
}

static OTF2_CallbackCode on_irecv(OTF_RECORD, uint32_t rank, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t length, uint64_t id) {
  OTF_ARRIVE();
  OtfRequest end = envelope(cursor, rank, comm, tag, length);
  end.id = id;
  end.finish = finish_receive;
  return otf_request_end(cursor, &end);
}

static OTF2_CallbackCode on_cancelled(OTF_RECORD, uint64_t id) {
  OTF_ARRIVE();
  otf_request_end(cursor, &(OtfRequest){.id = id, .is_cancelled = true});
  return otf_mark(cursor, "Request cancelled", NULL, 0);
}

void otf_listen_to_messages(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(MpiSend, on_send);
  OTF_ON(MpiRecv, on_receive);
  OTF_ON(MpiIsend, on_isend);
  OTF_ON(MpiIsendComplete, on_isend_complete);
  OTF_ON(MpiIrecvRequest, on_irecv_request);
  OTF_ON(MpiIrecv, on_irecv);
  OTF_ON(MpiRequestCancelled, on_cancelled);
}
