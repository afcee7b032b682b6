/* A metric is a counter, a preset such as IPC, or a user's formula, bound to the counters that were
 * recorded. */
#pragma once

#include "analysis/counters/formula.h"
#include "analysis/table.h"

/* Read the members directly. */
typedef struct {
  char *name;
  char *text;         /* its formula; empty for a counter */
  LvFormula *formula; /* NULL for a counter */
  LvCellKind unit;    /* as in LvQuantity; a RATIO should not exceed 1 */
  unsigned n_counters;
  const char *recorded[LV_FORMULA_MAX_NAMES]; /* each as a trace spells it; NULL if all lack it */
  LvId counters[LV_FORMULA_MAX_NAMES];        /* from lv_metric_new alone: as in counter-lookup.h */
} LvMetric;

/* Whether `text` is a valid "NAME=FORMULA", or the name of a preset. Fails in G_OPTION_ERROR. */
bool lv_metric_check_definition(const char *text, GError **error);

/* Of LvMetric: the valid `definitions`, which may be NULL; the presets that the trace has counters
 * for; its counters. A definition replaces any earlier one, preset or counter of its name. */
GPtrArray *lv_metrics_list(const LvTrace *trace, const char *const *definitions);

/* The same for the names of `counters`, from lv_counter_names_add. */
GPtrArray *lv_metrics_list_for(const GPtrArray *counters, const char *const *definitions);

/* The presets that are not among `metrics`, each with the formula that lacks fewest counters. */
GPtrArray *lv_metrics_list_absent(const GPtrArray *metrics, const GPtrArray *counters);

/* The index of the one that `name` means, in any case and a counter in any spelling; or LV_NONE. */
guint lv_metrics_find(const GPtrArray *metrics, const char *name);

/* Fails, with a message that lists `metrics`. */
void lv_metrics_refuse(const GPtrArray *metrics, const char *name, GError **error);

/* From a metric's name, "NAME=FORMULA" or a bare formula. Fails unless the trace has all of its
 * counters. */
LvMetric *lv_metric_new(const LvTrace *trace, const char *text, GError **error);
void lv_metric_free(LvMetric *metric);

/* The name of a counter in its formula that the trace lacks, or NULL. */
const char *lv_metric_find_lack(const LvMetric *metric);

/* Printable: "IPC = PAPI_TOT_INS / PAPI_TOT_CYC", or just the name if that says all. */
char *lv_metric_dup_equation(const LvMetric *metric);

/* From its counters' sums over `seconds` in which all were measured. NaN is no data. */
static inline double lv_metric_evaluate(const LvMetric *metric, const double *sums,
                                        double seconds) {
  return metric->formula ? lv_formula_evaluate(metric->formula, sums, seconds) : sums[0];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvMetric, lv_metric_free)
