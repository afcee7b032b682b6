/* Four threads compute, and after each step every one of them writes a file. */
#include <pthread.h>
#include <semaphore.h>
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
static sem_t has_started;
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

/* EZTrace 2.0 defines a file at its first write, and damages its archive if two threads do so at
 * once. A write only copies into memory, so taking turns costs next to nothing. */
static void write_field(int file) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&turn);
  if (write(file, field, sizeof field) != sizeof field)
    fail("write");
  pthread_mutex_unlock(&turn);
}

static void write_output(int *file) {
  region_enter(WRITE_OUTPUT);
  close_if_open(file);
  *file = file_server_open();
  write_field(*file);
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
  sem_post(&has_started);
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
  sem_init(&has_started, 0, 0);
  for (int i = 1; i < N_THREADS; i++) {
    if (pthread_create(&threads[i], NULL, simulate, NULL) != 0)
      fail("pthread_create");
    sem_wait(&has_started); /* EZTrace defines each thread as it starts */
  }
  simulate(NULL);
  for (int i = 1; i < N_THREADS; i++)
    pthread_join(threads[i], NULL);
  return file_server_finish() ? EXIT_SUCCESS : EXIT_FAILURE;
}
