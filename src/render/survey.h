/* What the choice of rows and their scales need to know about a whole trace. */
#pragma once

#include "model/trace.h"

typedef struct {
  double least; /* 0 or below */
  double most;  /* above `least` */
} LvCounterScale;

typedef struct {
  LvCounterScale *scales; /* for each counter type, over all containers so that rows compare */
  bool *track_varies;     /* for each counter track */
  bool *is_link_end;      /* for each container; all false if every leaf has a track */
} LvSurvey;

void lv_survey_init(LvSurvey *survey, const LvTrace *trace);
void lv_survey_clear(LvSurvey *survey);
