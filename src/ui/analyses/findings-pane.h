/* The side page that lists a run's findings, each with a click to its evidence. A worker looks for
 * them once the first picture stands.
 *
 * Signals: found() */
#pragma once

#include "ui/timeline/canvas.h"

#define LV_TYPE_FINDINGS_PANE (lv_findings_pane_get_type())
G_DECLARE_FINAL_TYPE(LvFindingsPane, lv_findings_pane, LV, FINDINGS_PANE, GtkBox)

/* Once. The pane must lie in that canvas's LvTracePage. */
void lv_findings_pane_set_canvas(LvFindingsPane *self, LvCanvas *canvas);

/* 0 until they are found. */
unsigned lv_findings_pane_count(LvFindingsPane *self);
