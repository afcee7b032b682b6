/* A .loomview file, as docs/saved-views.md describes it: where a trace is, how to read it, a view
 * of it and the settings of its figure. Each error is one line that names the file. */
#pragma once

#include "render/figure-settings.h"
#include "render/view-transfer.h"

#define LV_SAVED_VIEW_SUFFIX ".loomview"

/* Read the members directly. */
typedef struct {
  char *trace_path; /* once read: where the trace is, or else where it was */
  char *time_unit;  /* the reader's options; each may be NULL */
  GStrv event_types;
  LvNamedView *view; /* for lv_named_view_apply */
  bool has_figure;
  LvFigureSettings figure;
} LvSavedView;

/* `trace_path` is the file that was read. The options and `figure` may be NULL. */
LvSavedView *lv_saved_view_new(const LvTrace *trace, const char *trace_path, const char *time_unit,
                               const char *const *event_types, const LvView *view,
                               const LvFigureSettings *figure);
void lv_saved_view_free(LvSavedView *saved);

/* Atomic. It replaces only a saved view or an empty file, and so never a part of a trace. */
bool lv_saved_view_write(const LvSavedView *saved, const char *path, GError **error);

/* By the start of its content. It opens only regular files, so a pipe loses nothing. */
bool lv_is_saved_view(const char *path);

LvSavedView *lv_saved_view_read(const char *path, GError **error);

bool lv_saved_view_finds_trace(const LvSavedView *saved);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSavedView, lv_saved_view_free)
