/* The .pcf: names of states, event types and their values, and colours. Any thread may read it. */
#pragma once

#include "model/basics.h"

typedef struct PrvPcf PrvPcf;

/* Types that are listed together share one. */
typedef struct {
  GHashTable *labels;
  int precision; /* the values' decimals */
} PrvPcfValues;

typedef struct {
  const char *label;
  const PrvPcfValues *values;
} PrvPcfType;

/* Takes `text`, which is NULL where the file is missing. */
PrvPcf *prv_pcf_new(char *text);
void prv_pcf_free(PrvPcf *pcf);

/* Each gives NULL, or no colour, for what the file lacks. */
const char *prv_pcf_state(const PrvPcf *pcf, uint64_t state);
LvColor prv_pcf_state_color(const PrvPcf *pcf, uint64_t state);
const PrvPcfType *prv_pcf_type(const PrvPcf *pcf, uint64_t type);
const char *prv_pcf_value(const PrvPcfType *type, uint64_t value);

/* Only a file without states, such as ovni's, means its colours for events. */
LvColor prv_pcf_value_color(const PrvPcf *pcf, uint64_t value);

/* The first line that made no sense, from 1, or 0. */
uint64_t prv_pcf_first_bad_line(const PrvPcf *pcf);

/* The 64-bit numbers of a trace serve as keys of direct hash tables. */
G_STATIC_ASSERT(sizeof(void *) == sizeof(uint64_t));
#define PRV_KEY(number) GSIZE_TO_POINTER(number)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PrvPcf, prv_pcf_free)
