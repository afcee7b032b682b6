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
  bool needs_all_decimals; /* a time has used the last ones, so a larger one can only be damage */

  /* Pajé only */
  const char *path; /* the file at hand, with its header */
  PajeHeader *header;
  GQueue includes;
  GHashTable *seen_files;
} PajeSession;

#define PAJE_DECIMALS_GIVEN_UP 3

static inline void paje_note_time(PajeSession *session, LvTime time) {
  if (G_UNLIKELY(!session->needs_all_decimals))
    session->needs_all_decimals = time % (LvTime)lv_power_of_ten(PAJE_DECIMALS_GIVEN_UP) != 0;
}

/* For a time that is too large: whether the attempt has to stop. */
static inline bool paje_give_up_decimals(PajeSession *session) {
  session->needs_fewer_decimals = session->decimals > 0 && !session->needs_all_decimals;
  return session->needs_fewer_decimals;
}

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
