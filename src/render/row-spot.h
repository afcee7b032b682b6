/* What a command on a row applies to. */
#pragma once

#include "render/layout.h"

typedef struct {
  LvId container; /* LV_NONE where there is no row */
  LvId group;     /* the container to fold or unfold: itself or the nearest above; or LV_NONE */
  LvId pin;       /* the pinned container that it is or lies in, or LV_NONE */
  LvId state;     /* the name of the call drawn there, or LV_NONE */
  bool has_stacks;
} LvRowSpot;

/* Of a label or a place in the plot. */
LvRowSpot lv_row_spot_at(const LvLayout *layout, double x, double y);

/* Whether any row could be a flame chart. */
bool lv_layout_has_stacks(const LvLayout *layout);
