/* What stands out in a whole run, in plain words. */
#pragma once

#include "analysis/analysis.h"

/* In the order in which they are looked for. */
typedef enum {
  LV_FINDING_CLOCKS,
  LV_FINDING_OVERHEAD,
  LV_FINDING_IO,
  LV_FINDING_STARTUP,
  LV_FINDING_CAUSE,
  LV_FINDING_IMBALANCE,
  LV_FINDING_DEPENDENCIES,
  LV_FINDING_UNKNOWN_WAITS,
  LV_FINDING_SMALL_MESSAGES,
  LV_FINDING_TRANSFER,
  LV_FINDING_SERIAL,
  LV_FINDING_IDLE,
  LV_FINDING_RUNTIME,
  LV_N_FINDING_KINDS,
} LvFindingKind;

extern const LvTerm lv_finding_terms[LV_N_FINDING_KINDS];

typedef struct {
  LvFindingKind kind;
  LvTime ticks;  /* of the run's duration; no other finding claims them */
  char *summary; /* translated, plain text */

  /* The evidence. */
  LvRowOrigin origin;
  const char *chart; /* the kind of chart, or "" */
  GStrv options;     /* of that chart; may be NULL */
  uint32_t stop;     /* a wait whose chain leads to the cause, or LV_NONE */
} LvFinding;

/* Read the members directly. */
typedef struct {
  GArray *list;     /* of LvFinding; the most time first */
  GPtrArray *notes; /* translated sentences: what was checked, and what could not be */
  LvTime duration;
} LvFindings;

extern const LvAnalysis lv_findings_analysis;

/* Corrects the clocks if they need it. Any thread may call it. The result holds no reference to the
 * trace. */
LvFindings *lv_findings_new(LvTrace *trace, GCancellable *cancellable, GError **error);
void lv_findings_free(LvFindings *findings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvFindings, lv_findings_free)
