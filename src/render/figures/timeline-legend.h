/* The legend of a timeline on paper, or the one of several above each other. */
#pragma once

#include "render/figures/figure-legend.h"
#include "render/frame.h"

/* One run's layout for paper, and how its messages will be drawn. */
typedef struct {
  LvLayout *layout;
  LvArrowStyle style;
  uint64_t n_messages;
} LvPrintedRun;

/* An LvLegendEntry for each name in any of the runs, the states with the most time first. */
GArray *lv_timeline_legend_list(const LvPrintedRun *runs, size_t n_runs);

/* The names whose colour is `shared_grey`, unless that is 0, make one key. */
void lv_timeline_legend_fill(LvFigureLegend *legend, const LvPrintedRun *runs, size_t n_runs,
                             LvColor shared_grey);
