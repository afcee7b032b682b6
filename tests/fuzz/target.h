/* A target hands some bytes to one of Loomview's parsers, and uses the result as a user might. A
 * fault ends the process. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name; /* also of its folder in cases/ */
  /* Every further choice comes from `random`, so that an input always does the same. */
  void (*run)(GBytes *input, GRand *random);
} Target;

/* Ends with one that has no name. */
extern const Target targets[];

/* Once, before any target runs. */
void targets_prepare(void);

/* Each `round` makes other choices. */
void target_run(const Target *target, GBytes *input, guint32 round);

void fuzz_index(GBytes *input, GRand *random);
