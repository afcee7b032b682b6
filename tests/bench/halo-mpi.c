/* The benchmark's real input: a halo exchange on a periodic grid of ranks, for SimGrid to trace.
 * Usage: halo STEPS */
#include <mpi.h>
#include <stdlib.h>

#define DIMENSIONS 2
#define NEIGHBOURS (2 * DIMENSIONS)
#define HALO_CELLS 512
#define STEP_FLOPS 2e6
#define STEPS_PER_CHECK 10

static double edges[NEIGHBOURS][HALO_CELLS], halos[NEIGHBOURS][HALO_CELLS];

static void exchange_halos(const int *neighbours) {
  MPI_Request requests[2 * NEIGHBOURS];
  for (int side = 0; side < NEIGHBOURS; side++) {
    int opposite = side ^ 1;
    MPI_Irecv(halos[side], HALO_CELLS, MPI_DOUBLE, neighbours[side], opposite, MPI_COMM_WORLD,
              &requests[side]);
    MPI_Isend(edges[side], HALO_CELLS, MPI_DOUBLE, neighbours[side], side, MPI_COMM_WORLD,
              &requests[NEIGHBOURS + side]);
  }
  MPI_Waitall(2 * NEIGHBOURS, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size, extents[DIMENSIONS] = {0}, periodic[DIMENSIONS] = {1, 1}, neighbours[NEIGHBOURS];
  MPI_Comm grid;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, DIMENSIONS, extents);
  MPI_Cart_create(MPI_COMM_WORLD, DIMENSIONS, extents, periodic, 0, &grid);
  for (int axis = 0; axis < DIMENSIONS; axis++)
    MPI_Cart_shift(grid, axis, 1, &neighbours[2 * axis], &neighbours[2 * axis + 1]);

  unsigned seed = rank;
  double residual = 0;
  long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  for (long step = 1; step <= steps; step++) {
    smpi_execute_flops(STEP_FLOPS * (0.9 + 0.2 * rand_r(&seed) / RAND_MAX));
    exchange_halos(neighbours);
    if (step % STEPS_PER_CHECK == 0)
      MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return 0;
}
