/* The containers for a header's applications, nodes, tasks and threads, named by the .row. */
#pragma once

#include "model/builder.h"
#include "row.h"

typedef struct {
  LvId thread_type;
  LvId *tasks; /* containers, by index; a task is its own thread where all have just one */
  LvId *threads;
  uint32_t *task_of_thread;
} PrvObjects;

void prv_objects_init(PrvObjects *objects, LvBuilder *builder, const PrvHeader *header,
                      const PrvRow *row);
void prv_objects_clear(PrvObjects *objects);
