/* A front of extra work travels along a chain of ranks, so all have the same total and yet they
 * wait at every step. With an argument, each step's work is shared evenly. */
#include <mpi.h>

#define STEPS 48
#define CELLS 256
#define STEP_FLOPS 2e6
#define FRONT_FLOPS 3e6

static double edge[CELLS], halo[CELLS];

static void shift(int to, int from) {
  MPI_Request requests[2];
  MPI_Irecv(halo, CELLS, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(edge, CELLS, MPI_DOUBLE, to, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double residual = 0;
  for (int step = 0; step < STEPS; step++) {
    const double front = argc > 1 ? 1.0 / size : rank == step % size;
    smpi_execute_flops(STEP_FLOPS + front * FRONT_FLOPS);
    shift((rank + 1) % size, (rank + size - 1) % size);
    if (step % 4 == 3)
      MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
