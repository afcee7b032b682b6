/* Four threads compute, and after each step every one of them writes a file. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "file-server.h"
#include "regions.h"

#define N_THREADS 4
#define N_STEPS 6
#define STEP_NANOSECONDS 200000000

static bool defers_close;
static pthread_barrier_t barrier;
static char field[FILE_SIZE];

/* It sleeps, so that a step takes as long on any number of cores. */
static void compute(void) {
  region_enter(COMPUTE);
  nanosleep(&(struct timespec){.tv_nsec = STEP_NANOSECONDS}, NULL);
  region_leave(COMPUTE);
}

static void close_if_open(int *file) {
  if (*file >= 0 && close(*file) != 0)
    fail("close");
  *file = -1;
}

static void write_output(int *file) {
  region_enter(WRITE_OUTPUT);
  close_if_open(file);
  *file = file_server_open();
  if (write(*file, field, sizeof field) != sizeof field)
    fail("write");
  if (!defers_close)
    close_if_open(file);
  region_leave(WRITE_OUTPUT);
}

static void wait_for_all(void) {
  region_enter(BARRIER);
  pthread_barrier_wait(&barrier);
  region_leave(BARRIER);
}

static void *simulate(void *unused) {
  (void)unused;
  int file = -1;
  for (int step = 0; step < N_STEPS; step++) {
    compute();
    write_output(&file);
    wait_for_all();
  }
  region_enter(FINISH_OUTPUT);
  close_if_open(&file);
  region_leave(FINISH_OUTPUT);
  return NULL;
}

int main(int argc, char **argv) {
  defers_close = argc == 2 && strcmp(argv[1], "--defer-close") == 0;
  if (argc > 1 && !defers_close) {
    fprintf(stderr, "Usage: %s [--defer-close]\n", argv[0]);
    return 2;
  }
  file_server_start(N_THREADS * N_STEPS);
  regions_define();
  pthread_barrier_init(&barrier, NULL, N_THREADS);
  pthread_t threads[N_THREADS];
  for (int i = 1; i < N_THREADS; i++)
    if (pthread_create(&threads[i], NULL, simulate, NULL) != 0)
      fail("pthread_create");
  simulate(NULL);
  for (int i = 1; i < N_THREADS; i++)
    pthread_join(threads[i], NULL);
  return file_server_finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
