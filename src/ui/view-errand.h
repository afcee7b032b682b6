/* Carries a view over to a trace on a worker, with the corrected clocks that it may ask for. */
#pragma once

#include "render/saving/view-transfer.h"
#include "ui/errand.h"

typedef struct {
  LvTrace *trace;
  LvView *view;
  char *mismatch; /* or NULL; or why there is no trace and no view */
} LvViewed;

/* `done` gets an LvViewed. */
LvErrand *lv_view_errand_new(LvErrandDone done, void *owner);

/* With `changes`, the view is of the run that they predict from `trace`. */
void lv_view_errand_request(LvErrand *errand, LvNamedView *named, LvTrace *trace,
                            LvOptionValues changes, bool tells_mismatch);
