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
  /* A plain row has no lanes, and is as high as the layout's pitch. Flame charts and pinned rows
   * are measured in lanes, which stay readable while plain rows get thin. */
  uint32_t n_lanes;
  uint32_t n_plain_above;
  uint32_t n_lanes_above;
  bool is_folded;
  bool has_stacks; /* its type of states has nested calls */
  bool is_flame;
} LvRow;

/* A label of the tree. It stands for a chain of only children, from `top` down to `container`. */
typedef struct {
  LvId top; /* LV_NONE for one of several rows under its container's label */
  LvId container;
  LvId type;              /* of states or a counter, named after the chain; or LV_NONE */
  const char *type_label; /* printable; the survey owns it */
  LvId fold;              /* the container that its triangle folds or unfolds, or LV_NONE */
  uint32_t level;         /* the number of labels that it lies under */
  uint32_t first_row;
  uint32_t n_rows;
  LvTime ticks;      /* that it is sorted by, or LV_NOT_TIMED */
  bool has_children; /* labels on the next level */
} LvBranch;

/* Read the members directly. */
typedef struct {
  LvRow *rows; /* and one more, of which only the counts of what lies above are set */
  uint32_t n_rows;
  uint32_t n_pinned; /* the first rows */
  uint32_t n_flames;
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
  bool has_stacks; /* any row */
} LvRows;

LvRows *lv_rows_new(const LvTrace *trace, const LvSurvey *survey, const LvView *view);
LvRows *lv_rows_ref(LvRows *rows);
void lv_rows_unref(LvRows *rows);

/* The row that shows a track, or else the one where its container's arrows end, or LV_NONE. */
uint32_t lv_rows_find_track(const LvRows *rows, const LvTrace *trace, LvId track);

/* The branch of `level` that holds `row`, or else the next one; or the level's end. */
const LvBranch *lv_rows_find_branch(const LvRows *rows, uint32_t level, uint32_t row);

static inline const LvTrack *lv_rows_track(const LvRows *rows, const LvTrace *trace,
                                           const LvRow *row, uint32_t index) {
  return &trace->tracks[rows->tracks[row->first_track + index]];
}
