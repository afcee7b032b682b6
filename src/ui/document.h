/* An open trace and the view of it that all its widgets share.
 *
 * Signals: view-changed(), pick-changed() */
#pragma once

#include <glib-object.h>

#include "render/figure-settings.h"
#include "render/pick.h"
#include "render/timeline.h"

#define LV_TYPE_DOCUMENT (lv_document_get_type())
G_DECLARE_FINAL_TYPE(LvDocument, lv_document, LV, DOCUMENT, GObject)

/* `path` is the file or folder that the user opened. `view` is copied, as the first one. */
LvDocument *lv_document_new(const char *path, LvTrace *trace, const LvView *view);

const char *lv_document_get_path(LvDocument *self);
LvTrace *lv_document_get_trace(LvDocument *self);
LvTimeline *lv_document_get_timeline(LvDocument *self);

/* The file's name, as plain text. */
char *lv_document_dup_title(LvDocument *self);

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
