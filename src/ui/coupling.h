/* The runs of one page. Where there are several, it keeps their views at one range and in the same
 * colours, with the same charts, whichever of them is changed.
 *
 * Signal: changed()   a view has changed, and all the others have followed */
#pragma once

#include "render/charts/chart.h"
#include "render/comparison.h"
#include "ui/document.h"

G_DECLARE_FINAL_TYPE(LvCoupling, lv_coupling, LV, COUPLING, GObject)
#define LV_TYPE_COUPLING (lv_coupling_get_type())

/* Of LvDocuments that nothing shows yet. */
LvCoupling *lv_coupling_new(GPtrArray *documents);

/* The one that a page's document is in. */
LvCoupling *lv_coupling_of(LvDocument *document);

guint lv_coupling_count(LvCoupling *self);
LvDocument *lv_coupling_get(LvCoupling *self, guint run);
guint lv_coupling_place_of(LvCoupling *self, LvDocument *document);

/* Whether such a chart is of all the runs, and not of the active one. Counters are merged only if a
 * later run has one that the first lacks: otherwise they would just be the first run's. */
bool lv_coupling_shares_chart(LvCoupling *self, const LvChartKind *kind);

/* Takes a view for each run as it is, as undo must. */
void lv_coupling_set_views(LvCoupling *self, const LvView *const *views);

/* Gives a run a view that was made without the others, which then follow it. */
void lv_coupling_replace_view(LvCoupling *self, LvDocument *document, const LvView *view);

/* As render/comparison.h describes them. */
void lv_coupling_align_starts(LvCoupling *self);
void lv_coupling_set_origins(LvCoupling *self, const LvTime *origins);
void lv_coupling_shift(LvCoupling *self, LvDocument *document, LvTime ticks);

/* The room that the widest row labels need, in timelines of that width. */
double lv_coupling_measure_labels(LvCoupling *self, double width);

/* The runs as they were at one moment, which any thread may read. */
typedef struct {
  guint n_runs;
  LvComparedRun *runs;
  LvTrace **recorded;
  GStrv names;
  GStrv paths;
  GStrv *reader_options;
} LvRunSet;

/* `first`, unless NULL, stands for the first run's view, and the others take its range. */
LvRunSet *lv_run_set_new(LvCoupling *coupling, const LvView *first);
void lv_run_set_free(LvRunSet *set);

/* As lv_coupling_shares_chart. */
bool lv_run_set_shares_chart(const LvRunSet *set, const LvChartKind *kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvRunSet, lv_run_set_free)
