#include "render/counter-choice.h"

#include "analysis/counters/counter-lookup.h"
#include "analysis/counters/metrics.h"
#include "model/counter-track.h"

void lv_view_color_by_counter(LvView *view, LvId name) {
  view->heat_map = name;
  view->heat_metric = NULL;
}

/* A running total that is recorded as a level is shown as a rate, like any other count. */
static bool color_by_name(LvView *view, const LvTrace *trace, const char *name) {
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++) {
    const LvType *type = &trace->types[track->type];
    if (track->kind != LV_KIND_COUNTER || !g_str_equal(lv_trace_string(trace, type->name), name))
      continue;
    if (lv_counter_natural_reading(type) == LV_READING_LEVEL && lv_counter_counts(trace, track))
      lv_view_set_type_mark(view, trace, track->type, LV_TYPE_OTHER_READING, true);
    lv_view_color_by_counter(view, type->name);
    return true;
  }
  return false;
}

bool lv_view_color_by_metric(LvView *view, const LvTrace *trace, const char *text, GError **error) {
  if (color_by_name(view, trace, text))
    return true;
  g_autoptr(LvMetric) metric = lv_metric_new(trace, text, error);
  if (!metric)
    return false;
  if (!metric->formula)
    return color_by_name(view, trace, metric->name);
  view->heat_map = metric->counters[0];
  view->heat_metric = g_intern_string(text);
  return true;
}
