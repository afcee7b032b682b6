/* A builder with a few definitions, for tests that make their own traces. */
#pragma once

#include "model/builder-private.h"

typedef struct {
  LvStore *store;
  LvBuilder *builder;
  LvWriter *writer;
} Fixture;

Fixture fixture_new(void);

LvId fixture_add_container(Fixture *fixture, LvId parent, const char *name);
LvId fixture_add_type(Fixture *fixture, LvType type);

/* Adds `count` values named "0", "1" and so on, and returns the first. */
LvId fixture_add_values(Fixture *fixture, LvId type, unsigned count);

/* A track on a new container. */
LvTrackWriter *fixture_add_track(Fixture *fixture, LvId type);

/* Frees the builder. */
LvTrace *fixture_finish(Fixture *fixture);

/* 0 if the trace has no problem of that kind. */
uint64_t fixture_count_problems(const LvTrace *trace, const char *kind);

/* From `low` to `high`, both included. */
int64_t fixture_random(GRand *random, int64_t low, int64_t high);
