#include "analysis/efficiency/efficiency-curve.h"

#include <string.h>

static int compare_points(const void *first, const void *second, void *runs) {
  const LvScalingPoint *a = first;
  const LvScalingPoint *b = second;
  const LvEfficiencyRun *all = runs;
  return a->threads != b->threads ? LV_COMPARE(a->threads, b->threads)
                                  : strcmp(all[a->run].name, all[b->run].name);
}

GArray *lv_efficiency_list_curve(const LvEfficiency *efficiency) {
  const LvEfficiencyRun *runs = efficiency->runs;
  GArray *curve = g_array_new(FALSE, FALSE, sizeof(LvScalingPoint));
  for (size_t run = 0; run < efficiency->n_runs; run++) {
    const LvScalingPoint point = {.run = run, .threads = runs[run].times.useful->n_threads};
    if (lv_run_times_exist(&runs[run].times))
      g_array_append_val(curve, point);
  }
  g_array_sort_with_data(curve, compare_points, efficiency->runs);
  LvScalingPoint *points = (LvScalingPoint *)curve->data;
  for (guint i = 0; i < curve->len; i++) {
    const LvPopValues values = lv_pop_evaluate(&runs[points[i].run].times,
                                               &runs[points[0].run].times, efficiency->is_weak);
    points[i].speedup = values.of[LV_POP_SPEEDUP];
    points[i].ideal = points[i].threads / points[0].threads;
  }
  return curve;
}
