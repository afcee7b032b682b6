/* What the choice of rows and their scales need to know about a whole trace. */
#pragma once

#include "render/gauge.h"

typedef struct {
  LvGauges *gauges;
  GStrv type_labels;  /* see lv_counter_names_shorten */
  bool *is_graphed;   /* for each type: a counter of its name has a graph without being asked for */
  bool *track_varies; /* for each counter track */
  bool *is_link_end;  /* for each container; all false if every leaf has a track */
} LvSurvey;

void lv_survey_init(LvSurvey *survey, const LvTrace *trace);
void lv_survey_clear(LvSurvey *survey);

/* Whether a counter track has a graph where its container shows no states. Those that never change,
 * such as a host's speed, would only take room from a trace's states or from those that do. */
bool lv_survey_favours(const LvSurvey *survey, const LvTrace *trace, LvId track);
