/* Looks after a canvas's pick: takes it from clicks, has it described off the main thread, outlines
 * it and announces it.
 *
 * Signals: described() */
#pragma once

#include "render/hit.h"
#include "ui/timeline/canvas.h"

#define LV_TYPE_INSPECTOR (lv_inspector_get_type())
G_DECLARE_FINAL_TYPE(LvInspector, lv_inspector, LV, INSPECTOR, GObject)

/* Made on first use; the canvas owns it. */
LvInspector *lv_inspector_of(LvCanvas *canvas);

/* Of the pick, or of the trace. NULL while it is being made; valid until the pick changes. */
const LvHit *lv_inspector_get_description(LvInspector *self);

/* Has the description made, if there is none. A change of the pick does so too. */
void lv_inspector_describe(LvInspector *self);

typedef enum {
  LV_STRIDE_STATE,
  LV_STRIDE_ROW,
  LV_STRIDE_MESSAGE,
} LvStride;

/* Moves the pick: back or up for -1, forward or down for 1. With none, it picks what is in the
 * middle of the view. Steps keep their order, also where one has to wait for a description. */
void lv_inspector_step(LvInspector *self, LvStride stride, int direction);
