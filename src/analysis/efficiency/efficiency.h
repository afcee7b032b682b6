/* The POP efficiencies of one run, or of several against the first. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/efficiency/pop-metrics.h"

/* The choices of lv_efficiency_by. */
typedef enum {
  LV_EFFICIENCY_BY_METRIC,
  LV_EFFICIENCY_BY_CONTAINER,
  LV_EFFICIENCY_BY_REGION,
} LvEfficiencyGrouping;

typedef struct {
  char *name; /* the end of its trace's path that tells it from the others */
  LvRunTimes times;
  LvPopValues values;
} LvEfficiencyRun;

/* Read the members directly. It never changes. */
typedef struct {
  LvEfficiencyRun *runs;
  size_t n_runs;
  LvPopConditions conditions;
  bool has_teams; /* some run has ranks with several threads */
  bool is_weak;
  bool is_init_to_finalize;
  LvPopMetric metrics[LV_N_POP_METRICS]; /* those that suit the runs */
  unsigned n_metrics;

  /*< private >*/
  GPtrArray *traces;
} LvEfficiency;

extern const LvOption lv_efficiency_by;
extern const LvOption lv_efficiency_model;
extern const LvOption lv_efficiency_scaling;
extern const LvOption lv_efficiency_init_to_finalize;
extern const LvAnalysis lv_efficiency_analysis;

LvEfficiency *lv_efficiency_new(const LvRequest *request, GError **error);
void lv_efficiency_free(LvEfficiency *efficiency);

/* The translated name of the variant, or NULL where the runs leave no choice. */
const char *lv_efficiency_variant(const LvEfficiency *efficiency);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvEfficiency, lv_efficiency_free)
