/* Gives an analysis or chart the times that it is to use: those recorded, or those corrected. */
#pragma once

#include "analysis/analysis.h"

/* The trace to use in place of `trace`, which keeps it alive; that is itself if its clocks agree,
 * or if it is derived already. Sets `note` to what the user should know of that, or to NULL. */
LvTrace *lv_clocks_choose(LvTrace *trace, LvClockChoice choice, bool corrects_by_default,
                          char **note, GCancellable *cancellable, GError **error);

/* A request whose traces are chosen so. Zero it first, and do not move it. */
typedef struct {
  LvRequest request;

  /*< private >*/
  LvRun *runs; /* the first, then the others */
  size_t n_runs;
  GPtrArray *notes;
} LvTimedRequest;

/* An end of a range that lies at an end of its trace stays there; any other keeps its time. */
bool lv_timed_request_init(LvTimedRequest *timed, const LvRequest *request, bool corrects_clocks,
                           GError **error);
void lv_timed_request_add_notes(const LvTimedRequest *timed, LvTable *table);
void lv_timed_request_clear(LvTimedRequest *timed);

/* Runs it on the times that it is to use, with the note that says so. */
LvTable *lv_analysis_run(const LvAnalysis *analysis, const LvRequest *request, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvTimedRequest, lv_timed_request_clear)
