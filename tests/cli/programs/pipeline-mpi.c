/* Large blocks pass down a pipeline whose fourth stage is slow; the first rank hands out the
 * parameters and collects the result. With an argument, that stage takes half as long. */
#include <mpi.h>

#define ROUNDS 4
#define BLOCKS 20
#define BLOCK_CELLS 20000
#define STAGE_FLOPS 2e6
#define SLOW_STAGE 3
#define SLOW_FACTOR 3.0

static double block[BLOCK_CELLS];

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const double factor = rank != SLOW_STAGE ? 1 : SLOW_FACTOR / (argc > 1 ? 2 : 1);
  for (int round = 0; round < ROUNDS; round++) {
    double parameter = round, result = 0;
    MPI_Bcast(&parameter, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int i = 0; i < BLOCKS; i++) {
      if (rank > 0)
        MPI_Recv(block, BLOCK_CELLS, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      smpi_execute_flops(factor * STAGE_FLOPS);
      if (rank + 1 < size)
        MPI_Send(block, BLOCK_CELLS, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD);
    }
    MPI_Reduce(&parameter, &result, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
