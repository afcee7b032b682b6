/* One trace being read by a child process. It needs no GTK, so it can start before GTK does.
 *
 * Signals, emitted from the main loop. Exactly one of the last four ends a job that is not
 * cancelled:
 *   progress(double fraction)
 *   loaded(LvTrace *trace)
 *   ambiguous(GStrv traces)       the path is a folder that holds several
 *   moved(const char *path)       the trace of a saved view is no longer there
 *   failed(const char *message) */
#pragma once

#include <gio/gio.h>

#include "render/saving/saved-view.h"

#define LV_TYPE_LOAD_JOB (lv_load_job_get_type())
G_DECLARE_FINAL_TYPE(LvLoadJob, lv_load_job, LV, LOAD_JOB, GObject)

/* The command line's TYPE=MEANING choices, which lv_load_job_start uses from now on. */
void lv_load_job_set_event_types(const char *const *choices);

/* Main thread only: the child dies with the thread that started it. */
LvLoadJob *lv_load_job_start(const char *path);

/* The same with a Pajé file's unit and TYPE=MEANING choices of its own, each NULL for none.
 * `index_path`, unless NULL, is mapped if it fits the trace, and never written. Where neither a
 * unit nor choices are given, the job takes those of that index. */
LvLoadJob *lv_load_job_start_full(const char *path, const char *time_unit,
                                  const char *const *event_types, const char *index_path);

/* The trace of a saved view, with the view's options; the calls above come here when given one.
 * `trace_path` takes the place of the view's own, unless it is NULL. */
LvLoadJob *lv_load_job_start_saved(const char *view_path, const char *trace_path);

/* A further run of the saved comparison that `first` has begun to load; NULL after the last. */
LvLoadJob *lv_load_job_start_other(LvLoadJob *first, guint other);

/* Each may be NULL. */
const char *lv_load_job_get_view_path(LvLoadJob *self);
const LvSavedView *lv_load_job_get_saved_view(LvLoadJob *self);
const char *lv_load_job_get_time_unit(LvLoadJob *self);
const char *const *lv_load_job_get_event_types(LvLoadJob *self);
const char *lv_load_job_get_index_path(LvLoadJob *self);

/* Once loaded, why an index was not used or not kept; or NULL. */
const char *lv_load_job_get_index_note(LvLoadJob *self);

/* Absolute. Once loaded, it is the file that was read, whichever part or folder was named. */
const char *lv_load_job_get_path(LvLoadJob *self);

/* From 0 to 1. */
double lv_load_job_get_progress(LvLoadJob *self);

/* Kills the child. No signal follows. */
void lv_load_job_cancel(LvLoadJob *self);
