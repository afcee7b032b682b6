/* A percentage on standard error, if that is a terminal and the work has lasted a while. */
#pragma once

#include <glib.h>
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

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvProgress, lv_progress_end)
