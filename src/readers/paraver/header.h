/* The first line of a .prv: the clock, and how many applications, tasks and threads there are. */
#pragma once

#include "model/basics.h"

#define PRV_SIGNATURE "#Paraver"

/* Each declared object takes memory, whether or not a record uses it. */
#define PRV_MOST_OBJECTS 2000000U

typedef struct {
  uint32_t first_task;
  uint32_t n_tasks;
} PrvApplication;

typedef struct {
  uint32_t first_thread;
  uint32_t n_threads;
  uint32_t node;        /* from 1, or 0 */
  uint32_t application; /* from 1 */
} PrvTask;

/* Tasks and threads are indexed from 0, across all applications. */
typedef struct {
  LvTime end; /* only a hint */
  int64_t ticks_per_second;
  uint32_t n_nodes;
  uint32_t n_threads;
  bool has_threaded_tasks; /* else each has just one thread */
  GArray *applications;    /* of PrvApplication */
  GArray *tasks;           /* of PrvTask */
} PrvHeader;

PrvHeader *prv_header_read(const char *path, GError **error);
void prv_header_free(PrvHeader *header);

/* From the numbers in a record to an index, or LV_NONE if there is no such object. */
uint32_t prv_header_find_task(const PrvHeader *header, uint64_t application, uint64_t task);
uint32_t prv_header_find_thread(const PrvHeader *header, uint64_t application, uint64_t task,
                                uint64_t thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PrvHeader, prv_header_free)
