/* Decodes the rows of pj_dump's CSV. */
#pragma once

#include "readers/scanner.h"

typedef enum {
  PAJE_ROW_CONTAINER,
  PAJE_ROW_STATE,
  PAJE_ROW_EVENT,
  PAJE_ROW_VARIABLE,
  PAJE_ROW_LINK,
  PAJE_ROW_DAMAGED,
  PAJE_ROW_TIME_TOO_LARGE,
  PAJE_ROW_MOVED_TITLES, /* the columns are not where pj_dump has them */
  PAJE_ROW_BLANK,        /* also comments and column titles */
} PajeRowKind;

/* Names are strings' ids. */
typedef struct {
  PajeRowKind kind;
  LvToken text;
  LvId container; /* for a container, its parent */
  LvId type;
  LvId value; /* for a container, its name */
  LvId attributes;
  LvTime start;
  LvTime end;
  int depth;
  double number;
} PajeRow;

#define PAJE_MOST_COLUMNS 64

typedef struct {
  LvBuilder *builder;
  int decimals;
  size_t n_columns;
  LvToken columns[PAJE_MOST_COLUMNS];
  LvWordCache strings;
} PajeRowDecoder;

/* The columns of a link row, whose label may hold any number of commas. */
enum {
  PAJE_LINK_LABEL = 6,
  PAJE_LINK_FROM,
  PAJE_LINK_TO,
};

/* Fills `decoder->columns`. Commas within quotes or brackets separate nothing. */
void paje_row_split(PajeRowDecoder *decoder, LvToken line);

PajeRowKind paje_row_kind(LvToken line);

/* A link's label and ends are left to the caller, who knows the containers. */
PajeRow paje_row_decode(PajeRowDecoder *decoder, LvToken line);

/* The user fields from column `first` on, which a dump gives no names. */
LvId paje_row_attributes(PajeRowDecoder *decoder, size_t first);
