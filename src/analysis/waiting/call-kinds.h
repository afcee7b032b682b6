/* What a call does for communication, as far as its name tells. */
#pragma once

#include "model/trace.h"

typedef enum {
  LV_CALL_NONE,
  LV_CALL_SEND,
  LV_CALL_SYNCHRONOUS_SEND,
  LV_CALL_BUFFERED_SEND,
  LV_CALL_SENDRECV,
  LV_CALL_RECEIVE,
  LV_CALL_ISEND,
  LV_CALL_SYNCHRONOUS_ISEND,
  LV_CALL_BUFFERED_ISEND,
  LV_CALL_IRECV,
  LV_CALL_START, /* of persistent requests */
  LV_CALL_WAIT,
  LV_CALL_WAIT_ALL,
  LV_CALL_WAIT_SOME,
  LV_CALL_TEST,
  LV_CALL_OTHER_MPI, /* a stop only if such a call holds a record */
  LV_CALL_INIT,
  LV_CALL_FINALIZE,
  LV_CALL_COMMUNICATOR, /* makes one */
  LV_CALL_BARRIER,
  LV_CALL_ALL_TO_ALL,
  LV_CALL_ONE_TO_ALL,
  LV_CALL_ALL_TO_ONE,
  LV_CALL_SCAN,
  LV_CALL_OTHER_COLLECTIVE,
  LV_CALL_NONBLOCKING_COLLECTIVE,
  LV_CALL_OMP_BARRIER,
} LvCallKind;

LvCallKind lv_call_kind_of(const LvTrace *trace, const LvValue *value);

static inline bool lv_call_is_blocking_send(LvCallKind kind) {
  return kind >= LV_CALL_SEND && kind <= LV_CALL_SENDRECV;
}

static inline bool lv_call_is_blocking_receive(LvCallKind kind) {
  return kind == LV_CALL_SENDRECV || kind == LV_CALL_RECEIVE;
}

static inline bool lv_call_is_isend(LvCallKind kind) {
  return kind >= LV_CALL_ISEND && kind <= LV_CALL_BUFFERED_ISEND;
}

static inline bool lv_call_completes_requests(LvCallKind kind) {
  return kind >= LV_CALL_WAIT && kind <= LV_CALL_TEST;
}

static inline bool lv_call_is_collective(LvCallKind kind) {
  return kind >= LV_CALL_INIT && kind <= LV_CALL_NONBLOCKING_COLLECTIVE;
}
