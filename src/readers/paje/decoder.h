/* Turns lines into records. It needs only the header, never what earlier records defined, so chunks
 * decode side by side. */
#pragma once

#include "batch.h"

typedef struct {
  uint32_t offset;
  uint32_t next_alike; /* a line that begins as this one does, or LV_NONE */
} PajeLinePlace;

typedef struct {
  GPtrArray *definitions; /* by their id's string */
  size_t n_learnt;

  PajeRecord *records;   /* one for each line */
  PajeLinePlace *places; /* likewise */
  size_t n_records;
  size_t capacity;
  uint32_t first_line; /* within the chunk */
  size_t end;          /* the offset at which decoding stopped */

  PajeLine line; /* the one split last */
  PajeBatch batch;
} PajeDecoder;

PajeDecoder *paje_decoder_new(LvBuilder *builder, int decimals);
void paje_decoder_free(PajeDecoder *decoder);

/* Catches up with the header. True if it had grown, so that what was decoded may be wrong. */
bool paje_decoder_learn(PajeDecoder *decoder, const PajeHeader *header);

/* Decodes from an offset and its line to the chunk's end, or to just after some header lines, which
 * must be applied and learnt before it goes on. */
void paje_decoder_decode(PajeDecoder *decoder, const LvChunk *chunk, size_t offset,
                         uint32_t first_line);

static inline size_t paje_decoder_offset(const PajeDecoder *decoder, const PajeRecord *record) {
  return decoder->places[record - decoder->records].offset;
}

/* Splits a record's line into `decoder->line`, and returns its definition or NULL. */
const PajeDefinition *paje_decoder_split(PajeDecoder *decoder, const LvChunk *chunk,
                                         const PajeRecord *record);
