/* An open trace and the view of it that all its widgets share.
 *
 * Where the clocks disagree, the view's `has_corrected_clocks` chooses between two traces with the
 * same ids. The corrected one is made on a worker, and the recorded one shows until then.
 *
 * Signals: view-changed(), pick-changed(), trace-changed()   which view-changed follows
 *   correction-failed(const char *message)   the view is back at the recorded times */
#pragma once

#include <glib-object.h>

#include "model/headway.h"
#include "render/figures/figure-settings.h"
#include "render/pick.h"
#include "render/saving/saved-view.h"
#include "render/timeline.h"

#define LV_TYPE_DOCUMENT (lv_document_get_type())
G_DECLARE_FINAL_TYPE(LvDocument, lv_document, LV, DOCUMENT, GObject)

/* `path` is the file or folder that the user opened. `view` is copied, as the first one. */
LvDocument *lv_document_new(const char *path, LvTrace *trace, const LvView *view);

/* The same run with the same view, for another page. */
LvDocument *lv_document_new_copy(LvDocument *source);

const char *lv_document_get_path(LvDocument *self);

/* What the file was read with. Each may be NULL. */
void lv_document_set_reader_options(LvDocument *self, const char *time_unit,
                                    const char *const *event_types);
const char *lv_document_get_time_unit(LvDocument *self);
const char *const *lv_document_get_event_types(LvDocument *self);

bool lv_document_has_unsaved_bookmarks(LvDocument *self);
void lv_document_take_bookmarks_as_saved(LvDocument *self);

/* Those that are shown. Each lives as long as the document. */
LvTrace *lv_document_get_trace(LvDocument *self);
LvTimeline *lv_document_get_timeline(LvDocument *self);

/* The one that it was made with, whichever is shown. */
LvTrace *lv_document_get_recorded_trace(LvDocument *self);

/* As far as is known without waiting. */
bool lv_document_has_bad_clocks(LvDocument *self);
bool lv_document_is_correcting(LvDocument *self);

/* That of the correction, while it is under way. */
LvHeadway *lv_document_get_headway(LvDocument *self);

/* Call it on a copy of the view before leading that to a time which an analysis of corrected times
 * has given. Returns the trace that the view is then of. */
LvTrace *lv_document_use_corrected_times(LvDocument *self, LvView *view);

/* Likewise, for what was found in the recorded times. */
LvTrace *lv_document_use_recorded_times(LvDocument *self, LvView *view);

/* A predicted run, which no file holds; its path is that of `source`. `changes` are the what-if
 * options. */
LvDocument *lv_document_new_prediction(LvDocument *source, LvTrace *trace, LvOptionValues changes);

/* Says that a new document's trace was predicted from its file. */
void lv_document_set_changes(LvDocument *self, LvOptionValues changes);

/* NULL unless it was predicted straight from its file. */
LvOptionValues lv_document_get_changes(LvDocument *self);

/* What was changed, in words; NULL unless it is a prediction. */
const char *lv_document_get_hypothesis(LvDocument *self);

/* Of this run alone. `figure` may be NULL. */
LvSavedView *lv_document_new_saved_view(LvDocument *self, const LvFigureSettings *figure);

/* The file's name, as plain text. */
char *lv_document_dup_title(LvDocument *self);

/* Those with data of their own. */
uint32_t lv_document_count_containers(LvDocument *self);

/* "64 containers · 2.50 s · 10.8 M records" */
char *lv_document_dup_summary(LvDocument *self);

/* Valid until the view changes. */
const LvView *lv_document_get_view(LvDocument *self);

/* Every change of the view passes through here: edit a copy, then set it. */
LvView *lv_document_dup_view(LvDocument *self);
void lv_document_set_view(LvDocument *self, const LvView *view);

/* The settings of its last figure, which a saved view keeps; NULL while there are none. */
const LvFigureSettings *lv_document_get_figure(LvDocument *self);
void lv_document_set_figure(LvDocument *self, const LvFigureSettings *figure);

/* What the user is inspecting. It is no part of the view: it is neither undone nor exported. */
LvPick lv_document_get_pick(LvDocument *self);
void lv_document_set_pick(LvDocument *self, LvPick pick);

/* Where the user keeps the traced program's source; NULL until they have said. */
const char *lv_document_get_source_folder(LvDocument *self);
void lv_document_set_source_folder(LvDocument *self, const char *folder);
