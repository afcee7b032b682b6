#include "file-server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NANOSECONDS_PER_FILE 40000000L
#define BLOCK_SIZE 4096
#define SEGMENT_SIZE 1024
#define LINGER_SECONDS 30

static struct sockaddr_in address;
static pid_t server;

void fail(const char *call) {
  perror(call);
  _exit(EXIT_FAILURE);
}

static void set_option(int fd, int level, int name, int value) {
  if (setsockopt(fd, level, name, &value, sizeof value) != 0)
    fail("setsockopt");
}

/* It keeps to a timetable, so that it catches up when a busy machine wakes it late. */
static void receive_file(int listener) {
  const int file = accept(listener, NULL, NULL);
  if (file < 0)
    fail("accept");
  struct timespec due;
  clock_gettime(CLOCK_MONOTONIC, &due);
  for (int i = 0; i < FILE_SIZE / BLOCK_SIZE; i++) {
    due.tv_nsec += NANOSECONDS_PER_FILE / (FILE_SIZE / BLOCK_SIZE);
    due.tv_sec += due.tv_nsec / 1000000000;
    due.tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    char block[BLOCK_SIZE];
    if (recv(file, block, sizeof block, MSG_WAITALL) != sizeof block)
      fail("recv");
  }
  /* Unlike `close`, this is not traced. It also acknowledges the client's close at once. */
  shutdown(file, SHUT_RDWR);
}

void file_server_start(int n_files) {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  /* With a small buffer, the data stays with the client until the server asks for it. */
  set_option(listener, SOL_SOCKET, SO_RCVBUF, BLOCK_SIZE);
  set_option(listener, IPPROTO_TCP, TCP_MAXSEG, SEGMENT_SIZE);
  address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, n_files) != 0 ||
      getsockname(listener, (struct sockaddr *)&address, &size) != 0)
    fail("listen");
  server = fork();
  if (server < 0)
    fail("fork");
  if (server > 0)
    return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int i = 0; i < n_files; i++)
    receive_file(listener);
  _exit(EXIT_SUCCESS);
}

int file_server_open(void) {
  const int file = socket(AF_INET, SOCK_STREAM, 0);
  set_option(file, SOL_SOCKET, SO_SNDBUF, 3 * FILE_SIZE);
  const struct linger until_received = {.l_onoff = 1, .l_linger = LINGER_SECONDS};
  if (setsockopt(file, SOL_SOCKET, SO_LINGER, &until_received, sizeof until_received) != 0 ||
      connect(file, (struct sockaddr *)&address, sizeof address) != 0)
    fail("connect");
  return file;
}

bool file_server_finish(void) {
  int status = 0;
  return waitpid(server, &status, 0) == server && status == 0;
}
