/* Messages between groups of senders and of receivers. The containers that send or receive anything
 * in the whole trace are numbered from 0 in the tree's order, so the sides stay as they are while
 * the range moves. A scope with chosen containers keeps those and their partners in the range. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/container-groups.h"

#define LV_MATRIX_DEFAULT_FOLD 64

typedef enum {
  LV_SENDERS,
  LV_RECEIVERS,
} LvMatrixSide;

/* For each side, the numbers from `first` to `last`. */
typedef struct {
  uint32_t first[2];
  uint32_t last[2];
} LvMatrixBlock;

typedef struct {
  GArray *groups[2]; /* LvContainerGroups, whose `first` and `last` are those numbers */
  uint32_t *rows;    /* sender after sender, each cell's row in the table or LV_NONE */
  bool is_block;     /* it is not the whole matrix */
  char *way_out;     /* the text of lv_messages_block for one step out; empty for the whole */
} LvMessageMatrix;

extern const LvOption lv_messages_fold;
extern const LvOption lv_messages_block;

/* Fills `matrix` as those two options say, and returns a row for each cell with messages. */
LvTable *lv_message_matrix_compute(LvMessageMatrix *matrix, const LvRequest *request);
void lv_message_matrix_clear(LvMessageMatrix *matrix);

static inline const LvContainerGroup *lv_message_matrix_group(const LvMessageMatrix *matrix,
                                                              LvMatrixSide side, uint32_t index) {
  return &g_array_index(matrix->groups[side], LvContainerGroup, index);
}

/* The text of lv_messages_block that goes into a cell, or NULL if that is a single pair. */
char *lv_message_matrix_dup_way_in(const LvMessageMatrix *matrix, uint32_t sender,
                                   uint32_t receiver);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvMessageMatrix, lv_message_matrix_clear)
