/* The simulated programs. Each stresses a trace viewer in its own way. */
#pragma once

#include "simulation.h"

typedef struct {
  const char *name, *summary;
  guint default_ranks, default_counters;
  /* Adds the shape's own definitions for a run of about `n_records`. May be NULL. */
  void (*define)(Simulation *sim, guint64 n_records);
  /* Runs one iteration on every rank. */
  void (*step)(Simulation *sim, guint n_ranks, guint64 step);
} SimShape;

/* Ends with a NULL name. */
extern const SimShape sim_shapes[];

void sim_shape_define(const SimShape *shape, Simulation *sim, guint64 n_records);

/* Runs whole steps until there are `n_records`, and returns the end of the run. */
SimTime sim_shape_run(const SimShape *shape, Simulation *sim, guint64 n_records,
                      const GPtrArray *sinks);
