#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "analysis/table-writers.h"

#define QUIET_TIME (300 * G_TIME_SPAN_MILLISECOND)
#define UPDATE_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

LvProgress lv_progress_begin(const char *label) {
  return (LvProgress){.label = label,
                      .is_wanted = isatty(STDERR_FILENO),
                      .due = g_get_monotonic_time() + QUIET_TIME};
}

void lv_progress_update(double fraction, void *data) {
  LvProgress *progress = data;
  if (!progress->is_wanted || g_get_monotonic_time() < progress->due)
    return;
  progress->due = g_get_monotonic_time() + UPDATE_INTERVAL;
  g_autofree char *line = g_strdup_printf("%s %3d%%", progress->label, (int)(100 * fraction));
  progress->shown_width = (int)lv_text_width(line);
  fprintf(stderr, "\r%s", line);
}

void lv_progress_end(LvProgress *progress) {
  if (progress->shown_width > 0)
    fprintf(stderr, "\r%*s\r", progress->shown_width, "");
  progress->shown_width = 0;
}
