/* The rows that a view makes of the container tree, and the labels beside them. They depend on
 * neither the range nor the size, and never change. */
#pragma once

#include "render/survey.h"
#include "render/view.h"

typedef enum {
  LV_ROW_STATES,
  LV_ROW_COUNTER,
  LV_ROW_EVENTS,
  LV_ROW_EMPTY, /* a place for arrows to end */
} LvRowKind;

typedef struct {
  LvRowKind kind;
  LvId container;
  uint32_t first_track; /* in LvRows.tracks; a folded row has one for each member */
  uint32_t n_tracks;
  uint32_t n_gaps; /* between groups, above this row */
  bool is_folded;
} LvRow;

/* A label of the tree. It stands for a chain of only children, from `top` down to `container`. */
typedef struct {
  LvId top; /* LV_NONE for a counter under its container's label */
  LvId container;
  LvId counter_type; /* named after the chain, or LV_NONE */
  LvId fold;         /* the container that its triangle folds or unfolds, or LV_NONE */
  uint32_t level;    /* the number of labels that it lies under */
  uint32_t first_row;
  uint32_t n_rows;
  bool has_children; /* labels on the next level */
} LvBranch;

/* Read the members directly. */
typedef struct {
  LvRow *rows;
  uint32_t n_rows;
  LvId *tracks;
  uint32_t n_tracks;
  LvBranch *branches; /* by level, then by row */
  uint32_t *level_starts;
  uint32_t n_levels;
  LvId trunk; /* the lowest container that holds all rows and needs no label; may be the root */
  /* Where a container's arrows end: a row's index plus a share of its height; negative if nowhere.
   */
  double *anchors;
  bool hides_containers;
} LvRows;

LvRows *lv_rows_new(const LvTrace *trace, const LvSurvey *survey, const LvView *view);
LvRows *lv_rows_ref(LvRows *rows);
void lv_rows_unref(LvRows *rows);

/* The branch of `level` that holds `row`, or else the next one; or the level's end. */
const LvBranch *lv_rows_find_branch(const LvRows *rows, uint32_t level, uint32_t row);

static inline const LvTrack *lv_rows_track(const LvRows *rows, const LvTrace *trace,
                                           const LvRow *row, uint32_t index) {
  return &trace->tracks[rows->tracks[row->first_track + index]];
}
