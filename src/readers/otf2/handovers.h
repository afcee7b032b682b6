/* Arrows between the threads of a process: one lets something go, and another takes it up. */
#pragma once

#include "session.h"

typedef enum {
  OTF_HANDOVER_THREAD_START,
  OTF_HANDOVER_THREAD_JOIN,
  OTF_HANDOVER_TASK,
  OTF_HANDOVER_LOCK,
} OtfHandoverKind;

/* One of the two sides. */
typedef struct {
  uint64_t object;
  uint64_t number;
  LvMoment moment;
  LvId container;
  uint8_t kind;
  bool takes;
} OtfHandover;

/* The record at hand is one side. Sides pair by `kind`, `object` and `number`. */
void otf_hand_over(OtfCursor *cursor, OtfHandoverKind kind, uint64_t object, uint64_t number,
                   bool takes);

/* Pairs all `handovers` of one process's locations. A side without a partner is no problem. */
void otf_settle_handovers(OtfCursor *cursor, LvScratchList *handovers);
