/* The sample's program: heat spreads along a rod that is cut into one piece for each rank. One
 * piece has a finer mesh, so its neighbours wait for it, and then their neighbours. Work is
 * declared to SimGrid in flops, which makes the trace the same on every machine. */
#include <mpi.h>
#include <stdlib.h>

#define STEPS 14
#define STEPS_PER_CHECK 7
#define SLOW_RANK 6
#define SLOW_FACTOR 1.8
#define STEP_FLOPS 8e6
#define HALO_CELLS 6000
#define PARAMETERS 64

static double halo[HALO_CELLS];

static void compute(int rank, unsigned *seed) {
  double jitter = 0.94 + 0.12 * rand_r(seed) / RAND_MAX;
  smpi_execute_flops(STEP_FLOPS * jitter * (rank == SLOW_RANK ? SLOW_FACTOR : 1));
}

static void exchange_halos(int rank, int size) {
  for (int peer = rank - 1; peer <= rank + 1; peer += 2)
    if (peer >= 0 && peer < size)
      MPI_Send(halo, HALO_CELLS, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
  for (int peer = rank - 1; peer <= rank + 1; peer += 2)
    if (peer >= 0 && peer < size)
      MPI_Recv(halo, HALO_CELLS, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  unsigned seed = rank;
  double parameters[PARAMETERS] = {0}, residual = 0;
  if (rank == 0)
    smpi_execute_flops(STEP_FLOPS / 2);
  MPI_Bcast(parameters, PARAMETERS, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  for (int step = 1; step <= STEPS; step++) {
    compute(rank, &seed);
    exchange_halos(rank, size);
    if (step % STEPS_PER_CHECK == 0)
      MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
