#include "one-sided.h"

#include <glib/gi18n-lib.h>

#include "attributes.h"
#include "communicators.h"
#include "requests.h"

typedef enum {
  PUT,
  GET,
  ATOMIC
} Transfer;

static bool is_device(const OtfLocation *location) {
  return location->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM;
}

static const char *name_of(Transfer transfer, const OtfLocation *from, const OtfLocation *to) {
  if (is_device(from))
    return is_device(to) ? "Device to device" : "Device to host";
  if (is_device(to))
    return "Host to device";
  return transfer == ATOMIC ? "Atomic" : transfer == GET ? "Get" : "Put";
}

/* The arrow follows the data, from the operation's start to its first completion. */
static void finish_transfer(OtfCursor *cursor, const OtfRequest *start, const OtfRequest *end) {
  const LvMoment begun = start->moment;
  const LvMoment done = (end ?: start)->moment;
  const LvLinkEnd origin = {start->location->container, begun, done, start->attributes};
  const LvLinkEnd target = {
      start->peer->container, {begun.time, 0}, {done.time, 0}, LV_NO_ATTRIBUTES};
  const bool is_get = start->operation == GET;
  const char *name = is_get ? name_of(GET, start->peer, start->location)
                            : name_of(start->operation, start->location, start->peer);
  const LvLink link = {.send = is_get ? target : origin,
                       .receive = is_get ? origin : target,
                       .value = otf_link_value(cursor, "Transfer", name),
                       .owner = LV_ROOT,
                       .group = otf_comm_group(cursor->definitions, start->comm, start->location),
                       .size = start->sent,
                       .tag = LV_UNKNOWN};
  lv_writer_link(cursor->writer, LV_LINK_TRANSFER, &link);
}

static OTF2_CallbackCode start_transfer(OtfCursor *cursor, Transfer transfer,
                                        OTF2_RmaWinRef window_id, uint32_t rank, uint64_t bytes,
                                        uint64_t id) {
  const OtfWindow *window = otf_table_get(&cursor->definitions->windows, window_id);
  const OtfComm *comm = window ? otf_table_get(&cursor->definitions->comms, window->comm) : NULL;
  OtfRequest start = {.id = id,
                      .scope = window_id,
                      .space = OTF_SPACE_RMA,
                      .finish = finish_transfer,
                      .operation = transfer,
                      .comm = comm,
                      .peer = otf_comm_peer(comm, cursor->location, rank),
                      .sent = otf_bytes(bytes)};
  if (start.peer)
    return otf_request_start(cursor, &start);
  lv_writer_problem(cursor->writer, "undefined_target",
                    _("A transfer’s window or rank is not defined; it is left out."));
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_put(OTF_RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t bytes,
                                uint64_t id) {
  OTF_ARRIVE();
  return start_transfer(cursor, PUT, window, rank, bytes, id);
}

static OTF2_CallbackCode on_get(OTF_RECORD, OTF2_RmaWinRef window, uint32_t rank, uint64_t bytes,
                                uint64_t id) {
  OTF_ARRIVE();
  return start_transfer(cursor, GET, window, rank, bytes, id);
}

static OTF2_CallbackCode on_atomic(OTF_RECORD, OTF2_RmaWinRef window, uint32_t rank,
                                   OTF2_RmaAtomicType type, uint64_t sent, uint64_t received,
                                   uint64_t id) {
  OTF_ARRIVE();
  return start_transfer(cursor, ATOMIC, window, rank, sent + received, id);
}

static OTF2_CallbackCode on_complete(OTF_RECORD, OTF2_RmaWinRef window, uint64_t id) {
  OTF_ARRIVE();
  return otf_request_end(cursor, &(OtfRequest){.id = id, .scope = window, .space = OTF_SPACE_RMA});
}

static OTF2_CallbackCode mark(OtfCursor *cursor, const char *name, OTF2_RmaWinRef window,
                              uint32_t rank) {
  const LvAttribute own[] = {otf_number_attribute(cursor, "window", window),
                             otf_number_attribute(cursor, "target", rank)};
  return otf_mark(cursor, name, own, rank != OTF2_UNDEFINED_UINT32 ? 2 : 1);
}

#define DEFINE_MARK(func, name, rank, ...)                                                         \
  static OTF2_CallbackCode func(OTF_RECORD, __VA_ARGS__) {                                         \
    OTF_ARRIVE();                                                                                  \
    return mark(cursor, name, window, rank);                                                       \
  }

DEFINE_MARK(on_create, "Window create", OTF2_UNDEFINED_UINT32, OTF2_RmaWinRef window)
DEFINE_MARK(on_destroy, "Window destroy", OTF2_UNDEFINED_UINT32, OTF2_RmaWinRef window)
DEFINE_MARK(on_wait_change, "Window wait", OTF2_UNDEFINED_UINT32, OTF2_RmaWinRef window)
DEFINE_MARK(on_group_sync, "Window group sync", OTF2_UNDEFINED_UINT32, OTF2_RmaSyncLevel level,
            OTF2_RmaWinRef window, OTF2_GroupRef group)
DEFINE_MARK(on_sync, "Window sync", rank, OTF2_RmaWinRef window, uint32_t rank,
            OTF2_RmaSyncType type)
DEFINE_MARK(on_request_lock, "Window lock request", rank, OTF2_RmaWinRef window, uint32_t rank,
            uint64_t lock, OTF2_LockType type)
DEFINE_MARK(on_try_lock, "Window lock attempt", rank, OTF2_RmaWinRef window, uint32_t rank,
            uint64_t lock, OTF2_LockType type)
DEFINE_MARK(on_lock, "Window lock", rank, OTF2_RmaWinRef window, uint32_t rank, uint64_t lock,
            OTF2_LockType type)
DEFINE_MARK(on_unlock, "Window unlock", rank, OTF2_RmaWinRef window, uint32_t rank, uint64_t lock)

void otf_listen_to_one_sided(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(RmaPut, on_put);
  OTF_ON(RmaGet, on_get);
  OTF_ON(RmaAtomic, on_atomic);
  OTF_ON(RmaOpCompleteBlocking, on_complete);
  OTF_ON(RmaOpCompleteNonBlocking, on_complete);
  OTF_ON(RmaOpCompleteRemote, on_complete);
  OTF_ON(RmaWinCreate, on_create);
  OTF_ON(RmaWinDestroy, on_destroy);
  OTF_ON(RmaWaitChange, on_wait_change);
  OTF_ON(RmaGroupSync, on_group_sync);
  OTF_ON(RmaSync, on_sync);
  OTF_ON(RmaRequestLock, on_request_lock);
  OTF_ON(RmaTryLock, on_try_lock);
  OTF_ON(RmaAcquireLock, on_lock);
  OTF_ON(RmaReleaseLock, on_unlock);
}
