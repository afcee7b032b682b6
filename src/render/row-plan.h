/* What each container adds to the rows of a view, before they are put in order. */
#pragma once

#include "render/rows.h"

/* One of a container's own rows. */
typedef struct {
  LvRowKind kind;
  LvId track; /* of states or a counter; otherwise LV_NONE */
} LvOwnRow;

typedef struct {
  uint32_t first_own; /* in LvRowPlan.own_rows, where they come by kind */
  uint32_t n_own;
  uint32_t n_shown_children;
  /* With all below it, were it not folded itself. Pinned rows count only within their pin. */
  uint32_t n_rows;
  bool is_left_out; /* hidden, or filtered out */
  bool is_pinned;   /* it or a container above it */
  bool is_folded;
  bool has_states; /* it or a container below it */
} LvContainerPlan;

typedef struct {
  LvContainerPlan *containers;
  GArray *own_rows; /* of LvOwnRow */
} LvRowPlan;

LvRowPlan lv_row_plan_make(const LvTrace *trace, const LvSurvey *survey, const LvView *view);
void lv_row_plan_clear(LvRowPlan *plan);

/* A flag for each container: whether it is neither hidden nor filtered out. */
bool *lv_row_plan_dup_kept(const LvTrace *trace, const LvView *view);

static inline const LvOwnRow *lv_row_plan_own(const LvRowPlan *plan, LvId container) {
  return &g_array_index(plan->own_rows, LvOwnRow, plan->containers[container].first_own);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvRowPlan, lv_row_plan_clear)
