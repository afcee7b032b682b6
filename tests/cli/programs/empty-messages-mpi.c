/* Each rank sends to all others at each step, though it has data only for the next. The empty
 * messages make all wait for the slowest. With an argument, they are not sent. */
#include <mpi.h>
#include <stdlib.h>

#define STEPS 40
#define CELLS 256
#define STEP_FLOPS 2e6

static double edge[CELLS], halo[CELLS];

static void pass_on(int n_cells, int to, int from) {
  MPI_Request request;
  MPI_Irecv(halo, n_cells, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, &request);
  MPI_Send(edge, n_cells, MPI_DOUBLE, to, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  unsigned seed = rank;
  for (int step = 0; step < STEPS; step++) {
    smpi_execute_flops(STEP_FLOPS * (0.5 + (double)rand_r(&seed) / RAND_MAX));
    for (int distance = 1; distance < (argc > 1 ? 2 : size); distance++)
      pass_on(distance == 1 ? CELLS : 0, (rank + distance) % size, (rank + size - distance) % size);
  }
  MPI_Finalize();
  return 0;
}
