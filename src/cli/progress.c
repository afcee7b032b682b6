#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "analysis/names.h"
#include "model/headway.h"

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

struct LvProgressWatch {
  LvProgress progress;
  LvHeadway *headway;
  GAsyncQueue *end; /* anything in it ends the thread */
  GThread *thread;  /* NULL without a terminal */
};

static void *show_headway(void *data) {
  LvProgressWatch *watch = data;
  while (!g_async_queue_timeout_pop(watch->end, UPDATE_INTERVAL))
    lv_progress_update(lv_headway_fraction(watch->headway), &watch->progress);
  lv_progress_end(&watch->progress);
  return NULL;
}

LvProgressWatch *lv_progress_watch_new(const char *label, GCancellable *cancellable) {
  LvProgressWatch *watch = g_new(LvProgressWatch, 1);
  *watch = (LvProgressWatch){lv_progress_begin(label), lv_headway_new(), g_async_queue_new(), NULL};
  if (watch->progress.is_wanted) {
    lv_headway_attach(watch->headway, cancellable);
    watch->thread = g_thread_try_new("progress", show_headway, watch, NULL);
  }
  return watch;
}

void lv_progress_watch_free(LvProgressWatch *watch) {
  g_async_queue_push(watch->end, watch);
  g_clear_pointer(&watch->thread, g_thread_join);
  g_async_queue_unref(watch->end);
  lv_headway_unref(watch->headway);
  g_free(watch);
}
