/* The .row: the names of applications, nodes, tasks and threads. */
#pragma once

#include "header.h"

typedef enum {
  PRV_LEVEL_APPLICATION,
  PRV_LEVEL_NODE,
  PRV_LEVEL_TASK,
  PRV_LEVEL_THREAD,
  PRV_N_LEVELS
} PrvLevel;

typedef struct PrvRow PrvRow;

/* Takes `text`, which is NULL where the file is missing. */
PrvRow *prv_row_new(char *text, const PrvHeader *header);
void prv_row_free(PrvRow *row);

/* NULL where there is none, or one such as "THREAD 1.2.1", which only repeats the numbers. */
const char *prv_row_name(const PrvRow *row, PrvLevel level, uint32_t index);

/* Whether it ends before the names that it announces, or a heading is damaged. No half of a name
 * is used. */
bool prv_row_is_cut(const PrvRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PrvRow, prv_row_free)
