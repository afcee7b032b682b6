/* The metrics of the POP centre of excellence: their names, their tree and their formulas. */
#pragma once

#include "analysis/efficiency/run-times.h"
#include "analysis/table.h"

/* POP takes an efficiency from this on as acceptable. */
#define LV_POP_THRESHOLD 0.8

/* In the order in which they are listed: each factor is followed by its parts. */
typedef enum {
  LV_POP_GLOBAL,
  LV_POP_PARALLEL,
  LV_POP_LOAD_BALANCE,
  LV_POP_COMMUNICATION,
  LV_POP_SERIALISATION,
  LV_POP_TRANSFER,
  LV_POP_PROCESS,
  LV_POP_PROCESS_LOAD_BALANCE,
  LV_POP_PROCESS_COMMUNICATION,
  LV_POP_PROCESS_SERIALISATION,
  LV_POP_PROCESS_TRANSFER,
  LV_POP_THREAD,
  LV_POP_SERIAL_REGION,
  LV_POP_OPENMP_REGION,
  LV_POP_THREAD_REMAINDER,
  LV_POP_COMPUTATION_SCALING,
  LV_POP_IPC_SCALING,
  LV_POP_INSTRUCTION_SCALING,
  LV_POP_FREQUENCY_SCALING,
  LV_POP_MPI_PARALLEL,
  LV_POP_MPI_LOAD_BALANCE,
  LV_POP_MPI_COMMUNICATION,
  LV_POP_MPI_SERIALISATION,
  LV_POP_MPI_TRANSFER,
  LV_POP_OPENMP_PARALLEL,
  LV_POP_OPENMP_LOAD_BALANCE,
  LV_POP_OPENMP_COMMUNICATION,
  LV_POP_IDLE_THREADS, /* from here on they are plain figures, and no efficiencies */
  LV_POP_SPEEDUP,
  LV_POP_ELAPSED,
  LV_POP_THREADS,
  LV_POP_IPC,
  LV_POP_FREQUENCY,
  LV_N_POP_METRICS,
} LvPopMetric;

/* What must hold of the runs for a metric to be listed. */
typedef enum {
  LV_POP_SEVERAL_RUNS = 1 << 0,
  LV_POP_MULTIPLICATIVE = 1 << 1,
  LV_POP_ADDITIVE = 1 << 2,
  LV_POP_HYBRID = 1 << 3,
  LV_POP_REGIONS = 1 << 4,
  LV_POP_MPI = 1 << 5,
} LvPopConditions;

typedef struct {
  LvTerm term;
  const char *meaning; /* a sentence; marked with N_ */
  LvPopMetric parent;  /* LV_N_POP_METRICS for none */
  LvPopConditions conditions;
  LvCellKind kind;
} LvPopDefinition;

extern const LvPopDefinition lv_pop_definitions[LV_N_POP_METRICS];

static inline bool lv_pop_is_efficiency(LvPopMetric metric) {
  return metric < LV_POP_IDLE_THREADS;
}

typedef struct {
  double of[LV_N_POP_METRICS]; /* NaN is no data */
} LvPopValues;

/* In weak scaling the work grows with the threads, so totals are taken for each thread. */
LvPopValues lv_pop_evaluate(const LvRunTimes *run, const LvRunTimes *reference, bool is_weak);
