/* The calls that a simulated MPI program makes. Each rank has its own clock, and a shape may run
 * the ranks in any order, provided that it sends a message before it receives it. */
#pragma once

#include "recorder.h"

typedef struct {
  guint n_ranks, n_counters, n_callers;
  SimCounterSets sets; /* if there are any, they replace `n_counters` */
  guint64 seed;
  int slow_rank;      /* negative for none */
  double slow_factor; /* multiplies that rank's useful work */
} SimSettings;

typedef struct Simulation Simulation;

/* Adds a set from names with commas between them. False for an unknown name, or too many sets. */
gboolean sim_counter_sets_add(SimCounterSets *sets, const char *names);

Simulation *sim_new(const SimSettings *settings);
void sim_free(Simulation *sim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, sim_free)

const SimRun *sim_get_run(const Simulation *sim);

/* Definitions precede sim_start(). Each kind is numbered from 0, in the order of definition. */
void sim_define_function(Simulation *sim, const char *name);
void sim_define_gauge(Simulation *sim, const char *name);
void sim_define_marker(Simulation *sim, const char *name);

guint sim_count_functions(const Simulation *sim);

/* Enters main and MPI_Init on every rank. `sinks` holds SimSinks. */
void sim_start(Simulation *sim, const GPtrArray *sinks);

/* Ends a step, in which every message sent was received. Returns the number of records so far. */
guint64 sim_end_step(Simulation *sim);

/* Calls MPI_Finalize, leaves main, and returns the end of the run. */
SimTime sim_stop(Simulation *sim);

/* A seeded number in [0, limit). */
guint sim_random(Simulation *sim, guint limit);

void sim_enter(Simulation *sim, guint rank, guint function);
void sim_leave(Simulation *sim, guint rank, guint function);

/* Enters `function`, works for about `duration` and leaves it. */
void sim_call(Simulation *sim, guint rank, guint function, SimTime duration);

/* An eager MPI_Send. The message waits in the receiver's inbox. */
void sim_send(Simulation *sim, guint sender, guint receiver, guint tag, guint64 bytes);

/* One MPI_Recv for each message in the inbox, in the order of the sim_send() calls. */
void sim_receive_all(Simulation *sim, guint rank);

/* The same without blocking: an MPI_Isend; one MPI_Irecv for each message in the inbox; and an
 * MPI_Waitall for both. An inbox holds blocking or nonblocking messages, never both. */
void sim_start_send(Simulation *sim, guint sender, guint receiver, guint tag, guint64 bytes);
void sim_post_receives(Simulation *sim, guint rank);
void sim_wait_all(Simulation *sim, guint rank);

/* An MPI_Send that blocks until the message is asked for, and its MPI_Recv. */
void sim_hand_over(Simulation *sim, guint sender, guint receiver, guint tag, guint64 bytes);

/* Every rank calls it, and none returns before the last has entered. */
void sim_collective(Simulation *sim, SimCollective call);

void sim_sample(Simulation *sim, guint rank, guint gauge, guint64 value);
void sim_event(Simulation *sim, guint rank, guint marker);
