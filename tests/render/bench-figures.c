/* Times figures of an open trace. Each starts from nothing but the trace, and the first also
 * loads the fonts. */
#include <stdio.h>

#include "readers/load.h"
#include "render/figures/figure.h"

#define TARGET_SECONDS 0.3
#define TARGET_MEGABYTES 2.0 /* of a PDF or an SVG */

static bool measure(LvTrace *trace, LvFigurePreset preset, LvFigureFormat format, GError **error) {
  LvFigureSettings settings = lv_figure_settings_of_preset(preset);
  settings.format = format;
  const int64_t start = g_get_monotonic_time();
  g_autoptr(LvTimeline) timeline = lv_timeline_new(trace);
  g_autoptr(LvView) view = lv_view_new(trace);
  g_autoptr(LvPicture) picture = lv_timeline_picture_new(timeline, view, NULL);
  g_autoptr(GBytes) bytes = lv_figure_encode(picture, &settings, error);
  if (!bytes)
    return false;
  const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
  const double megabytes = (double)g_bytes_get_size(bytes) / 1e6;
  const bool is_small_enough = format == LV_FIGURE_PNG || megabytes < TARGET_MEGABYTES;
  printf("  %-12s %s %8.3f s %7.2f MB  %s\n", lv_figure_preset_names[preset],
         lv_figure_format_names[format], seconds, megabytes,
         seconds <= TARGET_SECONDS && is_small_enough ? "met" : "MISSED");
  return true;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("Usage: bench-figures TRACE\n", stderr);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(LvTrace) trace = lv_load_trace(argv[1], NULL, &error);
  for (LvFigurePreset preset = LV_FIGURE_ONE_COLUMN; preset <= LV_FIGURE_TWO_COLUMNS; preset++)
    for (LvFigureFormat format = LV_FIGURE_PDF; format <= LV_FIGURE_PNG && !error; format++)
      measure(trace, preset, format, &error);
  if (error)
    fprintf(stderr, "%s\n", error->message);
  return error != NULL;
}
