/* The line above a compared run: its name, size and shift, its problems, and the way out. */
#pragma once

#include "ui/run-pane.h"

#define LV_TYPE_RUN_HEADER (lv_run_header_get_type())
G_DECLARE_FINAL_TYPE(LvRunHeader, lv_run_header, LV, RUN_HEADER, GtkEventBox)

/* `tool` is a further control, or NULL. */
LvRunHeader *lv_run_header_new(const LvRunParts *parts, GtkWidget *tool);

void lv_run_header_set_active(LvRunHeader *self, bool is_active);
