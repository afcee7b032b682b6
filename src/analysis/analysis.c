#include "analysis/analysis.h"

#include "analysis/activity.h"
#include "analysis/call-tree.h"
#include "analysis/compare.h"
#include "analysis/counters/counters.h"
#include "analysis/efficiency/efficiency.h"
#include "analysis/findings/findings.h"
#include "analysis/histogram.h"
#include "analysis/io/io.h"
#include "analysis/messages/messages.h"
#include "analysis/overview/overview.h"
#include "analysis/profile.h"
#include "analysis/treemap.h"
#include "analysis/waiting/causes.h"
#include "analysis/waiting/clock-report.h"
#include "analysis/waiting/waits.h"
#include "analysis/waiting/what-if.h"

/* clang-format off */
const LvAnalysis *const lv_analyses[] = {
    &lv_profile_analysis,
    &lv_calltree_analysis,
    &lv_activity_analysis,
    &lv_messages_analysis,
    &lv_histogram_analysis,
    &lv_treemap_analysis,
    &lv_overview_analysis,
    &lv_counters_analysis,
    &lv_io_analysis,
    &lv_efficiency_analysis,
    &lv_waits_analysis,
    &lv_causes_analysis,
    &lv_critical_path_analysis,
    &lv_findings_analysis,
    &lv_compare_analysis,
    &lv_clocks_analysis,
    &lv_what_if_analysis,
    NULL,
};
/* clang-format on */

const LvAnalysis *lv_analysis_find(const char *name) {
  const LvAnalysis *const *analysis = lv_analyses;
  while (*analysis != NULL && !g_str_equal((*analysis)->name, name))
    analysis++;
  return *analysis;
}
