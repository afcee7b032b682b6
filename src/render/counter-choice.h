/* Chooses what the timeline's heat map shows. */
#pragma once

#include "render/view.h"

/* A counter's name, or LV_NONE to show the states again. */
void lv_view_color_by_counter(LvView *view, LvId name);

/* Any counter's name, or what lv_metric_new reads. If it fails, the view stays as it is. */
bool lv_view_color_by_metric(LvView *view, const LvTrace *trace, const char *text, GError **error);
