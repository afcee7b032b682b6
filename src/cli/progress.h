/* A percentage on standard error, if that is a terminal and the work has lasted a while. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
  const char *label;
  bool is_wanted;
  int64_t due;     /* the monotonic time of the next update */
  int shown_width; /* 0 while nothing is shown */
} LvProgress;

LvProgress lv_progress_begin(const char *label);

/* An LvProgressFunc whose data is an LvProgress. */
void lv_progress_update(double fraction, void *data);

/* Wipes the line. */
void lv_progress_end(LvProgress *progress);

/* Shows, until it is freed, the headway of the work that is given `cancellable`. */
typedef struct LvProgressWatch LvProgressWatch;
LvProgressWatch *lv_progress_watch_new(const char *label, GCancellable *cancellable);
void lv_progress_watch_free(LvProgressWatch *watch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvProgress, lv_progress_end)
