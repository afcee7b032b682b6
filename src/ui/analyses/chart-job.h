/* The computing of one chart: all that decides it and, once a worker has run it, what came of it.
 */
#pragma once

#include "model/headway.h"
#include "render/charts/chart.h"
#include "ui/coupling.h"

/* Read the members directly. */
typedef struct {
  const LvChartKind *kind;
  LvTrace *trace;
  LvScope scope;
  bool is_of_selection;
  GStrv options;
  GArray *others; /* of LvRun */
  double width;
  double height;

  LvChart *chart; /* or else `error` */
  GError *error;
  int64_t microseconds;
} LvChartJob;

/* About the view's scope; but with `others`, which is of LvTrace or NULL, about the whole runs. */
LvChartJob *lv_chart_job_new(const LvChartKind *kind, LvTrace *trace, const LvView *view,
                             const GPtrArray *others, double width, double height);

/* About compared runs, each with the scope of its own view. */
LvChartJob *lv_chart_job_new_for_runs(const LvChartKind *kind, const LvRunSet *set, double width,
                                      double height);

LvChartJob *lv_chart_job_ref(LvChartJob *job);
void lv_chart_job_unref(LvChartJob *job);

/* It borrows from the job. */
LvRequest lv_chart_job_get_request(const LvChartJob *job, GCancellable *cancellable);
/* An LvErrandWork, which takes a job and returns a further reference to it. */
void *lv_chart_job_run(void *data, GCancellable *cancellable);

/* It failed for a full disk, so another try may succeed. */
bool lv_chart_job_lacked_room(const LvChartJob *job);

/* Whether both give the same chart. Of one that lacked room, that is never known. */
bool lv_chart_job_equal(const LvChartJob *a, const LvChartJob *b);

/* "Selection: 1.20 s to 1.25 s (50.0 ms) · 4 of 64 containers" */
char *lv_chart_job_dup_caption(const LvChartJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvChartJob, lv_chart_job_unref)
