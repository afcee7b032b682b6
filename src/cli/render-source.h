/* What render starts from: a trace, or a saved view and its trace. */
#pragma once

#include "cli/invocation.h"
#include "render/saving/saved-view.h"

/* If the argument is a saved view, reads it into `saved`, and points the invocation at its trace,
 * or at `other_trace` unless that is NULL. Call it between parsing and opening. */
bool lv_render_source_read(LvInvocation *invocation, const char *other_trace, LvSavedView **saved,
                           GError **error);

/* Of the first run and the further ones, `index` from 0. NULL where `saved` is, or has no such. */
const LvSavedView *lv_render_source_find_run(const LvSavedView *saved, size_t index);

/* lv_invocation_open, and then the further runs of `saved`, which come before other operands, and
 * its predictions. `saved` may be NULL. With `has_common_axis`, the scopes keep their whole runs.
 */
bool lv_render_source_open(LvInvocation *invocation, const LvSavedView *saved, bool has_common_axis,
                           GError **error);

/* The view of an opened trace, before options change it. `saved` may be NULL. It warns of what did
 * not match. */
LvView *lv_render_source_new_view(const LvTrace *trace, const LvSavedView *saved);

/* Applies --from and --to. An end that no option names stays, unless the other has passed it. */
void lv_render_source_override_range(const LvInvocation *invocation, LvTime *from, LvTime *to);
