/* A stand-in for a slow network file system. As on NFS, `write` returns once the data is in the
 * client's memory, and `close` once the server has it. A file is a loopback connection to a child
 * process, which takes one at a time and throws the data away. */
#pragma once

#include <stdbool.h>

#define FILE_SIZE 65536

/* Call it before any thread is started. */
void file_server_start(int n_files);

/* A descriptor to write FILE_SIZE bytes to, and to close. */
int file_server_open(void);

/* Whether all files arrived whole. */
bool file_server_finish(void);

/* Ends the program with errno's message. */
_Noreturn void fail(const char *call);
