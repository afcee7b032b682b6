/* Turns the lines of a chunk into records. It depends on no earlier line, so it runs on all cores:
 * numbers are parsed, threads and types looked up, and callers interned. */
#pragma once

#include "header.h"
#include "labels.h"
#include "readers/scanner.h"

typedef enum {
  PRV_RECORD_STATE,
  PRV_RECORD_EVENTS,
  PRV_RECORD_MESSAGE,
  PRV_RECORD_OTHER, /* a comment, a communicator, or nothing of use */
  PRV_RECORD_MALFORMED,
  PRV_RECORD_UNDECLARED, /* names a thread that the header lacks */
} PrvRecordKind;

typedef struct {
  PrvRecordKind kind;
  uint32_t thread;
  LvTime time;
  union {
    struct {
      LvTime end; /* may be LV_STILL_OPEN */
      uint64_t state;
    };
    struct {
      const PrvPair *pairs; /* in the line's order, without the notes */
      uint32_t n_pairs;
      LvId notes; /* attributes */
    };
    const struct PrvMessage *message;
    LvToken text; /* the last three kinds: the line */
  };
} PrvRecord;

/* What a message has beyond its sender and logical send time. */
typedef struct PrvMessage {
  LvTime physical_send;
  LvTime logical_receive;
  LvTime physical_receive;
  int64_t size;
  int64_t tag;
  uint32_t receiver;
} PrvMessage;

typedef struct PrvDecoder PrvDecoder;

PrvDecoder *prv_decoder_new(const PrvHeader *header, PrvEventTypes *types, LvBuilder *builder);
void prv_decoder_free(PrvDecoder *decoder);

/* One record for each line, valid until the next call. */
const PrvRecord *prv_decode(PrvDecoder *decoder, const LvChunk *chunk);
