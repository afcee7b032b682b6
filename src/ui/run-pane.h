/* One run's timeline, with its overview and scrollbar. It also makes the other widgets that are
 * about that run alone, which its page must find a place for. */
#pragma once

#include "ui/find-bar.h"
#include "ui/timeline/canvas.h"

#define LV_TYPE_RUN_PANE (lv_run_pane_get_type())
G_DECLARE_FINAL_TYPE(LvRunPane, lv_run_pane, LV, RUN_PANE, GtkGrid)

typedef struct {
  LvCanvas *canvas;
  GtkWidget *overview;
  LvFindBar *find_bar; /* this and the next three have no parent at first */
  GtkWidget *problems_bar;
  GtkWidget *side_pane;
  GtkWidget *status_line;
  GtkStack *side_pages;
} LvRunParts;

/* `document` is in a coupling. */
LvRunPane *lv_run_pane_new(LvDocument *document);

const LvRunParts *lv_run_pane_get_parts(LvRunPane *self);
