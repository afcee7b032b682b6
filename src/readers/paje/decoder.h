/* Turns lines into records. It needs only the header, never what earlier records defined, so chunks
 * decode side by side. */
#pragma once

#include "header.h"

/* What a line can be besides a PajeKind. */
enum {
  PAJE_HEADER_LINE = PAJE_N_KINDS,
  PAJE_UNKNOWN_ID,
  PAJE_TOO_FEW_FIELDS,
  PAJE_BAD_TIME,
  PAJE_TIME_TOO_LARGE,
  PAJE_BAD_NUMBER,
};

/* Names are strings' ids. The rare kinds, from PAJE_CREATE_CONTAINER on, have only their time and
 * attributes decoded; they are split again from `offset`. */
typedef struct {
  uint8_t kind;
  int8_t surplus; /* the sign of the fields found less those declared */
  uint32_t line;  /* within the chunk */
  uint32_t offset;
  LvId type;
  LvId container;
  LvId value;
  LvId attributes;
  LvId endpoint;
  LvTime time;
  union {
    double number;
    int64_t size;
  };
  int64_t tag;
  uint64_t key[2];
} PajeRecord;

typedef struct {
  LvBuilder *builder;
  int decimals;
  GPtrArray *definitions; /* by their id's string */
  size_t n_learnt;

  PajeRecord *records;
  size_t n_records;
  size_t capacity;
  size_t end; /* where decoding stopped, as an offset and a line of the chunk */
  uint32_t end_line;

  PajeLine line;
  LvWordCache strings;
  LvWordCache attribute_lists;
} PajeDecoder;

PajeDecoder *paje_decoder_new(LvBuilder *builder, int decimals);
void paje_decoder_free(PajeDecoder *decoder);

/* Catches up with the header. True if it had grown, so that what was decoded may be wrong. */
bool paje_decoder_learn(PajeDecoder *decoder, const PajeHeader *header);

/* Decodes from an offset and its line to the chunk's end, or to just after some header lines, which
 * must be applied and learnt before it goes on. */
void paje_decoder_decode(PajeDecoder *decoder, const LvChunk *chunk, size_t offset, uint32_t line);

/* Splits a record's line into `decoder->line`, and returns its definition or NULL. */
const PajeDefinition *paje_decoder_split_again(PajeDecoder *decoder, const LvChunk *chunk,
                                               const PajeRecord *record);
