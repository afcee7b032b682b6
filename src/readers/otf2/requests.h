/* Pairs the two records of an operation that completes later, perhaps on another thread. */
#pragma once

#include "session.h"

typedef struct OtfRequest OtfRequest;

/* Either may be NULL, where the trace lacks it. */
typedef void (*OtfFinishFunc)(OtfCursor *cursor, const OtfRequest *start, const OtfRequest *end);

typedef enum {
  OTF_SPACE_MPI,
  OTF_SPACE_IO,
  OTF_SPACE_RMA, /* one record completes all operations of its id */
} OtfSpace;

/* One of the two records. They pair by `space`, `scope` and `id`. */
struct OtfRequest {
  uint64_t id;
  uint32_t scope; /* a handle or window */
  OtfSpace space;
  OtfFinishFunc finish; /* the start's decides; NULL for an end that means nothing alone */

  /* Filled when it is handed in. */
  OtfLocation *location;
  LvMoment moment;
  uint64_t number; /* rises along a location */
  LvId attributes;
  bool is_end;

  /* Whichever of these the record has. */
  bool is_cancelled;
  uint32_t operation;
  uint32_t tag;
  const OtfComm *comm;
  OtfLocation *peer;
  int64_t sent;
  int64_t received;
};

struct OtfRequests *otf_requests_new(void);
void otf_requests_free(struct OtfRequests *requests);

/* Both are for the record at hand. */
OTF2_CallbackCode otf_request_start(OtfCursor *cursor, OtfRequest *start);
OTF2_CallbackCode otf_request_end(OtfCursor *cursor, OtfRequest *end);

/* At a location's end. */
void otf_finish_requests(OtfCursor *cursor);

/* Pairs what the locations of one process left over, which is a list of OtfRequest. */
void otf_settle_requests(OtfCursor *cursor, LvScratchList *loose);
