/* Names and attributes from the labels of a .pcf, or from the numbers where it has none. Any thread
 * may call these. */
#pragma once

#include "event-types.h"
#include "model/builder.h"

typedef struct {
  PrvEventType *type;
  uint64_t value;
  bool is_negative; /* it was written with a minus sign */
} PrvPair;

/* A hardware counter's is its PAPI name. */
char *prv_dup_type_name(const PrvEventType *type);

char *prv_dup_value_name(const PrvPair *pair);

/* Callers become "caller 1" and "caller 1 line"; a source line becomes "file" and "line". */
LvId prv_intern_notes(LvBuilder *builder, const PrvPair *notes, size_t n_notes);

#define PRV_LOCK_REQUESTED 3
#define PRV_LOCK_TAKEN 6
