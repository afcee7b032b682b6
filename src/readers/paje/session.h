/* One attempt at loading a Pajé or pj_dump file. */
#pragma once

#include "decoder.h"
#include "names.h"

typedef struct {
  const LvLoad *load;
  PajeNames *names;
  /* A tick is 10^-decimals of the file's unit. Where a time is too large for that, the attempt
   * stops and the next one has fewer. */
  int decimals;
  bool needs_fewer_decimals;

  /* Pajé only */
  const char *path; /* the file at hand, with its header */
  PajeHeader *header;
  GQueue includes;
  GHashTable *seen_files;
} PajeSession;

bool paje_read_trace(PajeSession *session, GError **error);
bool paje_read_dump(PajeSession *session, GError **error);

bool paje_looks_like_trace(const char *head, size_t length);
bool paje_looks_like_dump(const char *head, size_t length);

/* Applies a record of one of the rare kinds, which `decoder` has just split again. */
void paje_apply_definition(PajeSession *session, PajeDecoder *decoder,
                           const PajeDefinition *definition, const PajeRecord *record);

/* Applies what `decoder` holds. False if the attempt has to stop. */
bool paje_apply_records(PajeSession *session, PajeDecoder *decoder, const LvChunk *chunk);

/* Has a file that the one at hand names read after it. */
void paje_include(PajeSession *session, LvToken name);

/* Each reports a problem and gives LV_NONE where the name stands for no such thing. */
LvId paje_need_type(PajeNames *names, LvId string, LvKind kind);
LvId paje_need_container(PajeNames *names, LvId string, LvId wanted_type);
