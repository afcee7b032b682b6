/* One run on its way into a tab: its trace is read, and then given its view on a worker. The last
 * reference to go cancels both.
 *
 * Signal: ended()   it has a document, or its job has ended without a trace */
#pragma once

#include "ui/document.h"
#include "ui/load-job.h"

#define LV_TYPE_RUN_LOAD (lv_run_load_get_type())
G_DECLARE_FINAL_TYPE(LvRunLoad, lv_run_load, LV, RUN_LOAD, GObject)

/* Either may be NULL. `old` gives its view to the job's trace, and stands for the run if there is
 * none. */
LvRunLoad *lv_run_load_new(LvLoadJob *job, LvDocument *old);

/* May be NULL. */
LvLoadJob *lv_run_load_get_job(LvRunLoad *self);

bool lv_run_load_has_ended(LvRunLoad *self);
bool lv_run_load_has_failed(LvRunLoad *self);

/* Why it failed, or what a saved view did not match; or NULL. */
const char *lv_run_load_get_complaint(LvRunLoad *self);

/* Once it has ended: what its view was made from, or NULL. */
const LvSavedView *lv_run_load_get_model(LvRunLoad *self);

/* Once it has ended: a document that no page has shown, or NULL. */
LvDocument *lv_run_load_dup_document(LvRunLoad *self);
