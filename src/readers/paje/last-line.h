/* A last line without its line end is either whole, as an editor saved it, or cut by a full disk or
 * a killed job. Only its last field can tell, by what the trace has used before. */
#pragma once

#include "decoder.h"
#include "dump-rows.h"
#include "names.h"

typedef enum {
  PAJE_ENDS_WHOLE,
  PAJE_ENDS_IN_NEW_NAME, /* which may be cut, but is mistaken for nothing else */
  PAJE_ENDS_IN_DOUBT,    /* the line is not to be used */
} PajeEnding;

/* Both are asked once all earlier lines are applied. */
PajeEnding paje_judge_last_record(PajeNames *names, PajeDecoder *decoder, const LvChunk *chunk,
                                  const PajeRecord *record);
PajeEnding paje_judge_last_row(PajeNames *names, PajeRowDecoder *decoder, const PajeRow *row);

void paje_report_ending(LvWriter *writer, PajeEnding ending, LvToken line);
