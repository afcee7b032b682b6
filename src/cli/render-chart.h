/* What render does for a chart that it does not do for the timeline. */
#pragma once

#include "cli/invocation.h"
#include "cli/option-entries.h"
#include "render/figures/figure.h"

/* lv_invocation_parse, with the options of all charts added to `entries`, which hold the command's
 * own. --help lists them chart by chart, since one name may mean something else to each. */
bool lv_render_chart_parse(LvInvocation *invocation, LvOptionEntries *entries, GError **error);

/* The chart of `settings` over the scope of `view`. The invocation's range and containers win over
 * the view's selection, and `given` over its options. It reports the chart's notes. */
LvPicture *lv_render_chart_new_picture(const LvInvocation *invocation, const LvView *view,
                                       LvOptionValues given, const LvFigureSettings *settings,
                                       GError **error);
