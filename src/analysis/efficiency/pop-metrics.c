#include "analysis/efficiency/pop-metrics.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOP LV_N_POP_METRICS

#define SERIALISATION_MEANING                                                                      \
  N_("What is left after the waiting that even an ideal network would not end: "                   \
     "it is low if the ranks take turns.")
#define TRANSFER_MEANING                                                                           \
  N_("The time on an ideal network over the real time: it is low if moving data takes long.")

const LvPopDefinition lv_pop_definitions[LV_N_POP_METRICS] = {
    [LV_POP_GLOBAL] = {{"global", N_("Global efficiency")},
                       N_("How well the run uses its threads, also counting the work that grew "
                          "since the first run."),
                       TOP,
                       LV_POP_SEVERAL_RUNS,
                       LV_CELL_RATIO},
    [LV_POP_PARALLEL] = {{"parallel", N_("Parallel efficiency")},
                         N_("The share of all threads’ time that goes to useful work."),
                         LV_POP_GLOBAL,
                         0,
                         LV_CELL_RATIO},
    [LV_POP_LOAD_BALANCE] = {{"load_balance", N_("Load balance")},
                             N_("The mean useful time over the largest: it is low if a few threads "
                                "work while the others wait."),
                             LV_POP_PARALLEL,
                             LV_POP_MULTIPLICATIVE,
                             LV_CELL_RATIO},
    [LV_POP_COMMUNICATION] = {{"communication", N_("Communication efficiency")},
                              N_("The share of the time in which the busiest thread works: it is "
                                 "low if even that one waits."),
                              LV_POP_PARALLEL,
                              LV_POP_MULTIPLICATIVE,
                              LV_CELL_RATIO},
    [LV_POP_SERIALISATION] = {{"serialisation", N_("Serialisation efficiency")},
                              SERIALISATION_MEANING,
                              LV_POP_COMMUNICATION,
                              LV_POP_MULTIPLICATIVE | LV_POP_MPI,
                              LV_CELL_RATIO},
    [LV_POP_TRANSFER] = {{"transfer", N_("Transfer efficiency")},
                         TRANSFER_MEANING,
                         LV_POP_COMMUNICATION,
                         LV_POP_MULTIPLICATIVE | LV_POP_MPI,
                         LV_CELL_RATIO},
    [LV_POP_PROCESS] = {{"process", N_("Process efficiency")},
                        N_("The share of the time that the ranks spend outside MPI."),
                        LV_POP_PARALLEL,
                        LV_POP_ADDITIVE,
                        LV_CELL_RATIO},
    [LV_POP_PROCESS_LOAD_BALANCE] =
        {{"process_load_balance", N_("Process load balance")},
         N_("What is left after the time lost because some ranks have more to do than others."),
         LV_POP_PROCESS,
         LV_POP_ADDITIVE,
         LV_CELL_RATIO},
    [LV_POP_PROCESS_COMMUNICATION] =
        {{"process_communication", N_("Process communication")},
         N_("The share of the time that the busiest rank spends outside MPI."),
         LV_POP_PROCESS,
         LV_POP_ADDITIVE,
         LV_CELL_RATIO},
    [LV_POP_PROCESS_SERIALISATION] = {{"process_serialisation", N_("Process serialisation")},
                                      SERIALISATION_MEANING,
                                      LV_POP_PROCESS_COMMUNICATION,
                                      LV_POP_ADDITIVE | LV_POP_MPI,
                                      LV_CELL_RATIO},
    [LV_POP_PROCESS_TRANSFER] = {{"process_transfer", N_("Process transfer")},
                                 TRANSFER_MEANING,
                                 LV_POP_PROCESS_COMMUNICATION,
                                 LV_POP_ADDITIVE | LV_POP_MPI,
                                 LV_CELL_RATIO},
    [LV_POP_THREAD] =
        {{"thread", N_("Thread efficiency")},
         N_("What is left after the time that threads lose while their rank is outside MPI."),
         LV_POP_PARALLEL,
         LV_POP_ADDITIVE,
         LV_CELL_RATIO},
    [LV_POP_SERIAL_REGION] =
        {{"serial_region", N_("Serial region efficiency")},
         N_("What is left after the time that threads wait while their master works alone."),
         LV_POP_THREAD,
         LV_POP_ADDITIVE,
         LV_CELL_RATIO},
    [LV_POP_OPENMP_REGION] =
        {{"openmp_region", N_("OpenMP region efficiency")},
         N_("What is left after the time that threads lose within parallel regions."),
         LV_POP_THREAD,
         LV_POP_ADDITIVE,
         LV_CELL_RATIO},
    [LV_POP_THREAD_REMAINDER] = {{"thread_remainder", N_("Remainder")},
                                 N_("What is left after the threads’ other losses, such as a "
                                    "master that waits for an accelerator."),
                                 LV_POP_THREAD,
                                 LV_POP_ADDITIVE,
                                 LV_CELL_RATIO},
    [LV_POP_COMPUTATION_SCALING] = {{"computation_scaling", N_("Computation scaling")},
                                    N_("The first run’s total useful time over this run’s: it is "
                                       "low if the same problem now takes more work."),
                                    LV_POP_GLOBAL,
                                    LV_POP_SEVERAL_RUNS,
                                    LV_CELL_RATIO},
    [LV_POP_IPC_SCALING] = {{"ipc_scaling", N_("IPC scaling")},
                            N_("Instructions per cycle, against the first run: it is low if "
                               "threads now wait more for memory."),
                            LV_POP_COMPUTATION_SCALING,
                            LV_POP_SEVERAL_RUNS,
                            LV_CELL_RATIO},
    [LV_POP_INSTRUCTION_SCALING] = {{"instruction_scaling", N_("Instruction scaling")},
                                    N_("The first run’s instructions over this run’s: it is low if "
                                       "work is repeated on several threads."),
                                    LV_POP_COMPUTATION_SCALING,
                                    LV_POP_SEVERAL_RUNS,
                                    LV_CELL_RATIO},
    [LV_POP_FREQUENCY_SCALING] = {{"frequency_scaling", N_("Frequency scaling")},
                                  N_("Cycles per second, against the first run: it is low if the "
                                     "cores slow down or are shared."),
                                  LV_POP_COMPUTATION_SCALING,
                                  LV_POP_SEVERAL_RUNS,
                                  LV_CELL_RATIO},
    [LV_POP_MPI_PARALLEL] = {{"mpi_parallel", N_("MPI parallel efficiency")},
                             N_("The share of the time that the ranks spend outside MPI."),
                             TOP,
                             LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
                             LV_CELL_RATIO},
    [LV_POP_MPI_LOAD_BALANCE] = {{"mpi_load_balance", N_("MPI load balance")},
                                 N_("The ranks’ mean time outside MPI over the largest: it is low "
                                    "if a few ranks keep the others waiting."),
                                 LV_POP_MPI_PARALLEL,
                                 LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
                                 LV_CELL_RATIO},
    [LV_POP_MPI_COMMUNICATION] =
        {{"mpi_communication", N_("MPI communication")},
         N_("The share of the time that the busiest rank spends outside MPI."),
         LV_POP_MPI_PARALLEL,
         LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
         LV_CELL_RATIO},
    [LV_POP_MPI_SERIALISATION] = {{"mpi_serialisation", N_("MPI serialisation")},
                                  SERIALISATION_MEANING,
                                  LV_POP_MPI_COMMUNICATION,
                                  LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
                                  LV_CELL_RATIO},
    [LV_POP_MPI_TRANSFER] = {{"mpi_transfer", N_("MPI transfer")},
                             TRANSFER_MEANING,
                             LV_POP_MPI_COMMUNICATION,
                             LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
                             LV_CELL_RATIO},
    [LV_POP_OPENMP_PARALLEL] =
        {{"openmp_parallel", N_("OpenMP parallel efficiency")},
         N_("The part of the parallel efficiency that MPI does not explain."),
         TOP,
         LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
         LV_CELL_RATIO},
    [LV_POP_OPENMP_LOAD_BALANCE] =
        {{"openmp_load_balance", N_("OpenMP load balance")},
         N_("The part of the load balance that MPI does not explain, such as serial code."),
         LV_POP_OPENMP_PARALLEL,
         LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
         LV_CELL_RATIO},
    [LV_POP_OPENMP_COMMUNICATION] = {{"openmp_communication", N_("OpenMP communication")},
                                     N_("The part of the communication efficiency that MPI does "
                                        "not explain, such as barriers and locks."),
                                     LV_POP_OPENMP_PARALLEL,
                                     LV_POP_MULTIPLICATIVE | LV_POP_HYBRID,
                                     LV_CELL_RATIO},
    [LV_POP_IDLE_THREADS] = {{"idle_threads", N_("Idle threads")},
                             N_("The share of all threads’ time in which they wait for the next "
                                "parallel region. Less is better."),
                             TOP,
                             LV_POP_REGIONS,
                             LV_CELL_RATIO},
    [LV_POP_SPEEDUP] = {{"speedup", N_("Speed-up")},
                        N_("How many times as fast as the first run this one does its work."),
                        TOP,
                        LV_POP_SEVERAL_RUNS,
                        LV_CELL_REAL},
    [LV_POP_ELAPSED] = {{"elapsed", N_("Elapsed time")},
                        N_("The length of the range that was measured."),
                        TOP,
                        LV_POP_SEVERAL_RUNS,
                        LV_CELL_DURATION},
    [LV_POP_THREADS] = {{"threads", N_("Threads")},
                        N_("The threads of all ranks together."),
                        TOP,
                        LV_POP_SEVERAL_RUNS,
                        LV_CELL_COUNT},
    [LV_POP_IPC] = {{"ipc", N_("IPC")},
                    N_("Instructions per cycle in useful work."),
                    TOP,
                    LV_POP_SEVERAL_RUNS,
                    LV_CELL_REAL},
    [LV_POP_FREQUENCY] = {{"frequency", N_("Frequency (GHz)")},
                          N_("Billions of cycles per second of useful work."),
                          TOP,
                          LV_POP_SEVERAL_RUNS,
                          LV_CELL_REAL},
};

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
