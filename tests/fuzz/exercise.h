/* Does with a trace what users do, and checks that what comes out is well-formed text. */
#pragma once

#include "render/charts/chart.h"
#include "render/figures/figure-settings.h"

/* Runs it with these options, and writes its table in every format. */
void exercise_analysis(LvTrace *trace, const LvAnalysis *analysis, LvOptionValues options);

/* Paints the view as the window does, points at it, and steps to its query's matches. */
void exercise_timeline(LvTrace *trace, const LvView *view, GRand *random);

/* Makes the figure of the timeline, or of the settings' chart. */
void exercise_figure(LvTrace *trace, const LvView *view, const LvFigureSettings *settings);

/* A few analyses, a view and a figure, all chosen at random. */
void exercise_trace(LvTrace *read, GRand *random);
