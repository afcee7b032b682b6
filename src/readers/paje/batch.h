/* Decodes the fields of lines that have one definition, a field at a time for all of them. That
 * takes half the instructions of a line at a time, and no branch is mispredicted. */
#pragma once

#include "header.h"
#include "readers/numbers.h"

/* What a line can be besides a PajeKind. */
enum {
  PAJE_BLANK_LINE = PAJE_N_KINDS,
  PAJE_HEADER_LINE,
  PAJE_UNKNOWN_ID,
  PAJE_TOO_FEW_FIELDS,
  PAJE_BAD_TIME,
  PAJE_TIME_TOO_LARGE,
  PAJE_BAD_NUMBER,
};

/* Names are strings' ids. The rare kinds, from PAJE_CREATE_CONTAINER on, have only their time,
 * name, alias, colour and attributes decoded; their lines are split again. Records are small, since
 * most are read by another core than the one that wrote them. */
typedef struct {
  uint8_t kind;
  int8_t surplus; /* the sign of the fields found less those declared */
  union {
    uint32_t link; /* an index in the batch's `links` */
    LvColor color;
  };
  union {
    LvId type;
    LvId name;
  };
  union {
    LvId container;
    LvId alias;
  };
  union {
    struct {
      LvId value;
      LvId attributes;
    };
    double number; /* of a variable, which keeps no attributes */
  };
  LvTime time;
} PajeRecord;

/* What only the start or end of a link has. */
typedef struct {
  uint64_t key[2];
  int64_t size;
  int64_t tag;
  LvId endpoint;
} PajeLinkFields;

/* No power of two, or the columns would compete for the same lines of the cache. */
#define PAJE_BATCH_LINES 60

typedef struct {
  const PajeDefinition *definition;
  size_t n_lines;
  PajeRecord *records[PAJE_BATCH_LINES];
  /* By token, then by line. The text of a token that a line lacks is NULL. */
  LvToken columns[PAJE_MOST_FIELDS][PAJE_BATCH_LINES];

  PajeLinkFields *links; /* with room for all lines of the chunk */
  uint32_t n_links;

  LvBuilder *builder;
  LvTimeParser times;
  LvWordCache strings;
  LvWordCache attribute_lists;
} PajeBatch;

/* Fills the records, and empties the batch. */
void paje_batch_decode(PajeBatch *batch);
