/* Tests a suspected cause by replaying the run without it. A hypothesis is a list of options,
 * such as {"balance=solve", "scale=useful=0.5", "on=rank-37", "ideal-network=", NULL}. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/waiting/hypothesis.h"

extern const LvOption *const lv_what_if_options[];

/* Its first row is the duration, and the others are the kinds of wait. */
extern const LvAnalysis lv_what_if_analysis;

/* Whether the options ask for any change. */
bool lv_what_if_has_change(LvOptionValues options);

/* For a table of the analysis: the gain or loss, as a translated sentence. */
char *lv_what_if_dup_verdict(const LvTable *table);

/* Both take the trace as it is, so give them the one with corrected times. Any thread may call
 * them. They fail if a state or container is unknown. */

/* Sets the predicted duration of the whole run. */
bool lv_what_if_predict(LvTrace *trace, LvOptionValues options, LvTime *duration,
                        GCancellable *cancellable, GError **error);

/* The predicted run. Its property "derivation" is "predicted". */
LvTrace *lv_what_if_make_trace(LvTrace *trace, LvOptionValues options, GCancellable *cancellable,
                               GError **error);
