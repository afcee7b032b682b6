/* The attributes of records, and the records that are mere instants. */
#pragma once

#include "session.h"

/* `name` is a string literal. */
LvAttribute otf_text_attribute(OtfCursor *cursor, const char *name, LvId text);
LvAttribute otf_number_attribute(OtfCursor *cursor, const char *name, uint64_t number);

/* The list of `own` followed by those that the record at hand carries. */
LvId otf_attributes_with(OtfCursor *cursor, const LvAttribute *own, size_t n_own);

static inline LvId otf_attributes(OtfCursor *cursor) {
  const bool has_any = cursor->definitions->attributes.n_items > 0 && cursor->list &&
                       OTF2_AttributeList_GetNumberOfElements(cursor->list) > 0;
  return G_UNLIKELY(has_any) ? otf_attributes_with(cursor, NULL, 0) : LV_NO_ATTRIBUTES;
}

/* Records an event named by a string literal. */
OTF2_CallbackCode otf_mark(OtfCursor *cursor, const char *name, const LvAttribute *own,
                           size_t n_own);

/* The same for a track of numbers. */
void otf_mark_number(OtfCursor *cursor, OtfTrack track, uint64_t number, const LvAttribute *own,
                     size_t n_own);

void otf_listen_to_marks(OTF2_EvtReaderCallbacks *callbacks);
