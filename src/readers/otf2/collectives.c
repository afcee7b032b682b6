#include "collectives.h"

#include <glib/gi18n-lib.h>

#include "communicators.h"
#include "requests.h"

typedef struct {
  const char *name;
  LvCollectivePattern pattern;
} Operation;

static const Operation OPERATIONS[] = {
    [OTF2_COLLECTIVE_OP_BARRIER] = {"Barrier", LV_COLLECTIVE_BARRIER},
    [OTF2_COLLECTIVE_OP_BCAST] = {"Bcast", LV_COLLECTIVE_ONE_TO_ALL},
    [OTF2_COLLECTIVE_OP_GATHER] = {"Gather", LV_COLLECTIVE_ALL_TO_ONE},
    [OTF2_COLLECTIVE_OP_GATHERV] = {"Gatherv", LV_COLLECTIVE_ALL_TO_ONE},
    [OTF2_COLLECTIVE_OP_SCATTER] = {"Scatter", LV_COLLECTIVE_ONE_TO_ALL},
    [OTF2_COLLECTIVE_OP_SCATTERV] = {"Scatterv", LV_COLLECTIVE_ONE_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLGATHER] = {"Allgather", LV_COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLGATHERV] = {"Allgatherv", LV_COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_ALLTOALL] = {"Alltoall", LV_COLLECTIVE_ALL_TO_ALL},
    /* In these two, the records do not tell who needs whose data. */
    [OTF2_COLLECTIVE_OP_ALLTOALLV] = {"Alltoallv", LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_ALLTOALLW] = {"Alltoallw", LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_ALLREDUCE] = {"Allreduce", LV_COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_REDUCE] = {"Reduce", LV_COLLECTIVE_ALL_TO_ONE},
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER] = {"Reduce_scatter", LV_COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_SCAN] = {"Scan", LV_COLLECTIVE_SCAN},
    [OTF2_COLLECTIVE_OP_EXSCAN] = {"Exscan", LV_COLLECTIVE_SCAN},
    [OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK] = {"Reduce_scatter_block", LV_COLLECTIVE_ALL_TO_ALL},
    [OTF2_COLLECTIVE_OP_CREATE_HANDLE] = {"Create handle", LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_DESTROY_HANDLE] = {"Destroy handle", LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_ALLOCATE] = {"Allocate", LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_DEALLOCATE] = {"Deallocate", LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_CREATE_HANDLE_AND_ALLOCATE] = {"Create handle and allocate",
                                                       LV_COLLECTIVE_OTHER},
    [OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE] = {"Destroy handle and deallocate",
                                                          LV_COLLECTIVE_OTHER},
};

/* For one that is newer than the table. */
static const Operation OTHER_OPERATION = {"Collective", LV_COLLECTIVE_OTHER};
static const Operation LOOSE_FENCE = {"Fence", LV_COLLECTIVE_OTHER};

static const Operation *find_operation(uint32_t code) {
  return code < G_N_ELEMENTS(OPERATIONS) ? &OPERATIONS[code] : &OTHER_OPERATION;
}

static OtfRequest describe(OtfCursor *cursor, OTF2_CollectiveOp operation, OTF2_CommRef id,
                           uint32_t root, uint64_t sent, uint64_t received) {
  OtfLocation *caller = cursor->location;
  const OtfComm *comm = otf_table_get(&cursor->definitions->comms, id);
  if (!comm)
    lv_writer_problem(cursor->writer, "undefined_communicator",
                      _("A collective’s communicator is not defined, so its members are unknown."));
  return (OtfRequest){.location = caller,
                      .moment = otf_now(cursor),
                      .operation = operation,
                      .comm = comm,
                      .peer = root == OTF2_COLLECTIVE_ROOT_SELF ? otf_comm_member(comm, caller)
                                                                : otf_comm_peer(comm, caller, root),
                      .sent = otf_bytes(sent),
                      .received = otf_bytes(received)};
}

static void write_collective(OtfCursor *cursor, const Operation *operation, LvMoment begun,
                             const OtfRequest *end) {
  OtfLocation *caller = end->location;
  const LvCollective collective = {
      .begun = begun,
      .done = end->moment,
      .value = otf_value(cursor, OTF_TRACK_COLLECTIVE, operation->name),
      .pattern = operation->pattern,
      .caller = caller->container,
      .group = otf_comm_group(cursor->definitions, end->comm, caller),
      .root = end->peer ? end->peer->container : LV_NONE,
      .sent = end->sent,
      .received = end->received,
  };
  OtfLocation *member = otf_comm_member(end->comm, caller);
  if (member == caller || cursor->is_settling)
    lv_writer_collective(cursor->writer, otf_track(cursor, member, OTF_TRACK_COLLECTIVE),
                         &collective);
  else
    *lv_scratch_list_add(&caller->loose_collectives, LvCollective, 1) = collective;
}

void otf_settle_collectives(OtfCursor *cursor, OtfLocation *location) {
  LvScratchList *loose = &location->loose_collectives;
  for (uint64_t i = 0; i < loose->n_items; i++)
    lv_writer_collective(cursor->writer,
                         otf_track(cursor, location->rank_holder, OTF_TRACK_COLLECTIVE),
                         (LvCollective *)loose->items + i);
  lv_scratch_list_clear(loose);
}

static OTF2_CallbackCode on_begin(OTF_RECORD) {
  OTF_ARRIVE();
  cursor->collective_begun = otf_now(cursor);
  cursor->is_in_collective = true;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode end_blocking(OtfCursor *cursor, const Operation *operation,
                                      const OtfRequest *end) {
  write_collective(cursor, operation,
                   cursor->is_in_collective ? cursor->collective_begun : end->moment, end);
  cursor->is_in_collective = false;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_end(OTF_RECORD, OTF2_CollectiveOp code, OTF2_CommRef comm,
                                uint32_t root, uint64_t sent, uint64_t received) {
  OTF_ARRIVE();
  const OtfRequest end = describe(cursor, code, comm, root, sent, received);
  return end_blocking(cursor, find_operation(code), &end);
}

static OTF2_CallbackCode on_window_end(OTF_RECORD, OTF2_CollectiveOp code, OTF2_RmaSyncLevel level,
                                       OTF2_RmaWinRef id, uint32_t root, uint64_t sent,
                                       uint64_t received) {
  OTF_ARRIVE();
  const OtfWindow *window = otf_table_get(&cursor->definitions->windows, id);
  const OtfRequest end =
      describe(cursor, code, window ? window->comm : OTF2_UNDEFINED_COMM, root, sent, received);
  const bool is_loose =
      code == OTF2_COLLECTIVE_OP_BARRIER && !(level & OTF2_RMA_SYNC_LEVEL_PROCESS);
  return end_blocking(cursor, is_loose ? &LOOSE_FENCE : find_operation(code), &end);
}

static void finish_nonblocking(OtfCursor *cursor, const OtfRequest *start, const OtfRequest *end) {
  if (end && end->finish == finish_nonblocking)
    write_collective(cursor, find_operation(end->operation), (start ?: end)->moment, end);
  else
    lv_writer_problem(cursor->writer, "incomplete_collectives",
                      _("A nonblocking collective never completes; it is left out."));
}

static OTF2_CallbackCode on_request(OTF_RECORD, uint64_t id) {
  OTF_ARRIVE();
  return otf_request_start(cursor, &(OtfRequest){.id = id, .finish = finish_nonblocking});
}

static OTF2_CallbackCode on_complete(OTF_RECORD, OTF2_CollectiveOp code, OTF2_CommRef comm,
                                     uint32_t root, uint64_t sent, uint64_t received, uint64_t id) {
  OTF_ARRIVE();
  OtfRequest end = describe(cursor, code, comm, root, sent, received);
  end.id = id;
  end.finish = finish_nonblocking;
  return otf_request_end(cursor, &end);
}

void otf_listen_to_collectives(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(MpiCollectiveBegin, on_begin);
  OTF_ON(MpiCollectiveEnd, on_end);
  OTF_ON(RmaCollectiveBegin, on_begin);
  OTF_ON(RmaCollectiveEnd, on_window_end);
  OTF_ON(NonBlockingCollectiveRequest, on_request);
  OTF_ON(NonBlockingCollectiveComplete, on_complete);
}
