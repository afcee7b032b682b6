/* A .loomview file, as docs/saved-views.md describes it: where a trace is, how to read it, a view
 * of it, the runs that it is compared with, and the settings of its figure. Each error is one line
 * that names the file. */
#pragma once

#include "render/comparison.h"
#include "render/figures/figure-settings.h"
#include "render/saving/view-transfer.h"

#define LV_SAVED_VIEW_SUFFIX ".loomview"

/* Read the members directly. */
typedef struct {
  char *trace_path; /* once read: where the trace is, or else where it was */
  char *time_unit;  /* the reader's options; each may be NULL */
  GStrv event_types;
  GStrv hypothesis;  /* what-if options: the run is predicted from that trace; or NULL */
  LvNamedView *view; /* for lv_named_view_apply */
  GPtrArray *others; /* an LvSavedView for each further run; those have no others or figure */
  bool has_figure;
  LvFigureSettings figure;
} LvSavedView;

/* `trace_path` is the file that was read. The options and `figure` may be NULL. */
LvSavedView *lv_saved_view_new(const LvTrace *trace, const char *trace_path, const char *time_unit,
                               const char *const *event_types, const LvView *view,
                               const LvFigureSettings *figure);
void lv_saved_view_free(LvSavedView *saved);

/* Copies the options, such as "balance=solve", that the run was predicted with. */
void lv_saved_view_set_hypothesis(LvSavedView *saved, LvOptionValues hypothesis);

/* Takes `other`, a further run of the comparison. Each view knows its own place on the axis. */
void lv_saved_view_add_run(LvSavedView *saved, LvSavedView *other);

/* Atomic. It replaces only a saved view or an empty file, and so never a part of a trace. */
bool lv_saved_view_write(const LvSavedView *saved, const char *path, GError **error);

/* By the start of its content. It opens only regular files, so a pipe loses nothing. */
bool lv_is_saved_view(const char *path);

LvSavedView *lv_saved_view_read(const char *path, GError **error);

bool lv_saved_view_finds_trace(const LvSavedView *saved);

/* The run that the view is of, as a new reference: the trace that was `read`, or its prediction.
 * Any thread may call it. */
LvTrace *lv_saved_view_replay(const LvSavedView *saved, LvTrace *read, GCancellable *cancellable,
                              GError **error);

/* Joins the runs, and gives them the saved alignment and range. They are its own and its others, in
 * order, each with the view of lv_named_view_apply; any after those are aligned at their start. */
void lv_saved_view_compare(const LvSavedView *saved, const LvComparedRun *runs, size_t n_runs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSavedView, lv_saved_view_free)
