/* Times the deriving of a trace, with a knot at every transition, beside its opening. */
#include <stdio.h>

#include "model/retime.h"
#include "readers/load.h"

static void list_knots(LvId container, GArray *knots, const void *data) {
  const LvTrace *trace = data;
  const LvId track = trace->containers[container].main_track;
  if (track == LV_NONE)
    return;
  const LvSeries series = lv_track_series(trace, &trace->tracks[track]);
  g_array_set_size(knots, (guint)series.n_rows);
  for (uint32_t row = 0; row < series.n_rows; row++) {
    const LvTime was = lv_series_get(&series, row, 0);
    g_array_index(knots, LvKnot, row) = (LvKnot){was, was + was / 8, row};
  }
}

static double milliseconds_since(int64_t start) {
  return (double)(g_get_monotonic_time() - start) / 1000;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("Usage: bench-retime TRACE\n", stderr);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  int64_t start = g_get_monotonic_time();
  g_autoptr(LvTrace) trace = lv_load_trace(argv[1], NULL, &error);
  const double opening = milliseconds_since(start);
  const LvRetiming retiming = {.list_knots = list_knots, .data = trace, .derivation = "stretched"};
  start = g_get_monotonic_time();
  g_autoptr(LvTrace) derived = trace ? lv_trace_retime(trace, &retiming, NULL, &error) : NULL;
  if (!derived) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
  }
  printf("opening %.0f ms, retiming %.0f ms\n", opening, milliseconds_since(start));
  return 0;
}
