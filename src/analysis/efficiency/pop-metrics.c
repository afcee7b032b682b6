#include "analysis/efficiency/pop-metrics.h"

#include <math.h>

static double divide(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : NAN;
}

static void evaluate_run(double *of, const LvRunTimes *run) {
  const double mean_useful = divide(run->total_useful, run->useful->n_threads);
  of[LV_POP_PARALLEL] = divide(mean_useful, run->elapsed);
  of[LV_POP_LOAD_BALANCE] = divide(mean_useful, run->most_useful);
  of[LV_POP_COMMUNICATION] = divide(run->most_useful, run->elapsed);
  of[LV_POP_SERIALISATION] = divide(run->most_useful, run->ideal);
  of[LV_POP_TRANSFER] = divide(run->ideal, run->elapsed);
  of[LV_POP_IDLE_THREADS] = divide(run->idle, run->elapsed);
  of[LV_POP_ELAPSED] = run->elapsed;
  of[LV_POP_THREADS] = run->useful->n_threads;
  of[LV_POP_IPC] = run->ipc;
  of[LV_POP_FREQUENCY] = run->frequency / 1e9;
}

static void evaluate_multiplicative(double *of, const LvRunTimes *run) {
  of[LV_POP_MPI_PARALLEL] = divide(run->mean_outside, run->elapsed);
  of[LV_POP_MPI_LOAD_BALANCE] = divide(run->mean_outside, run->most_outside);
  of[LV_POP_MPI_COMMUNICATION] = divide(run->most_outside, run->elapsed);
  of[LV_POP_MPI_SERIALISATION] = divide(run->most_outside, run->ideal);
  of[LV_POP_MPI_TRANSFER] = of[LV_POP_TRANSFER];
  of[LV_POP_OPENMP_PARALLEL] = divide(of[LV_POP_PARALLEL], of[LV_POP_MPI_PARALLEL]);
  of[LV_POP_OPENMP_LOAD_BALANCE] = divide(of[LV_POP_LOAD_BALANCE], of[LV_POP_MPI_LOAD_BALANCE]);
  of[LV_POP_OPENMP_COMMUNICATION] = divide(of[LV_POP_COMMUNICATION], of[LV_POP_MPI_COMMUNICATION]);
}

static void evaluate_additive(double *of, const LvRunTimes *run) {
  of[LV_POP_PROCESS] = divide(run->thread_mean_outside, run->elapsed);
  of[LV_POP_PROCESS_COMMUNICATION] = divide(run->most_outside, run->elapsed);
  of[LV_POP_PROCESS_LOAD_BALANCE] = 1 - (of[LV_POP_PROCESS_COMMUNICATION] - of[LV_POP_PROCESS]);
  of[LV_POP_PROCESS_SERIALISATION] = 1 - divide(run->ideal - run->most_outside, run->elapsed);
  of[LV_POP_PROCESS_TRANSFER] = of[LV_POP_TRANSFER];
  of[LV_POP_THREAD] = 1 - (of[LV_POP_PROCESS] - of[LV_POP_PARALLEL]);
  of[LV_POP_SERIAL_REGION] = 1 - divide(run->serial_loss, run->elapsed);
  of[LV_POP_OPENMP_REGION] = 1 - divide(run->region_loss, run->elapsed);
  of[LV_POP_THREAD_REMAINDER] =
      of[LV_POP_THREAD] + (1 - of[LV_POP_SERIAL_REGION]) + (1 - of[LV_POP_OPENMP_REGION]);
}

static void evaluate_scaling(double *of, const LvRunTimes *run, const LvRunTimes *reference,
                             bool is_weak) {
  const double growth = is_weak ? divide(run->useful->n_threads, reference->useful->n_threads) : 1;
  const double work = reference->total_useful > 0 ? reference->total_useful : NAN;
  of[LV_POP_COMPUTATION_SCALING] = growth * divide(work, run->total_useful);
  of[LV_POP_INSTRUCTION_SCALING] = growth * divide(reference->instructions, run->instructions);
  of[LV_POP_IPC_SCALING] = divide(run->ipc, reference->ipc);
  of[LV_POP_FREQUENCY_SCALING] = divide(run->frequency, reference->frequency);
  of[LV_POP_GLOBAL] = of[LV_POP_PARALLEL] * of[LV_POP_COMPUTATION_SCALING];
  of[LV_POP_SPEEDUP] = growth * divide(reference->elapsed, run->elapsed);
}

LvPopValues lv_pop_evaluate(const LvRunTimes *run, const LvRunTimes *reference, bool is_weak) {
  LvPopValues values;
  evaluate_run(values.of, run);
  evaluate_multiplicative(values.of, run);
  evaluate_additive(values.of, run);
  evaluate_scaling(values.of, run, reference, is_weak);
  return values;
}
