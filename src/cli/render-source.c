#include "cli/render-source.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "cli/console.h"

bool lv_render_source_read(LvInvocation *invocation, const char *other_trace, LvSavedView **saved,
                           GError **error) {
  if (other_trace == NULL && !lv_is_saved_view(invocation->path))
    return true;
  *saved = lv_saved_view_read(invocation->path, error);
  if (*saved == NULL)
    return false;
  if (other_trace == NULL && !lv_saved_view_finds_trace(*saved)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("The trace of “%s” is no longer at %s. Name it with --trace FILE."),
                invocation->path, (*saved)->trace_path);
    return false;
  }
  lv_invocation_redirect(invocation, other_trace ? other_trace : (*saved)->trace_path,
                         (*saved)->time_unit, (const char *const *)(*saved)->event_types);
  return true;
}

void lv_render_source_override_range(const LvInvocation *invocation, LvTime *from, LvTime *to) {
  const LvScope *scope = &invocation->scope;
  const bool keeps_from = invocation->from_text == NULL && *from < scope->to;
  const bool keeps_to = invocation->to_text == NULL && *to > scope->from;
  *from = keeps_from ? *from : scope->from;
  *to = keeps_to ? *to : scope->to;
}

LvView *lv_render_source_new_view(const LvInvocation *invocation, const LvSavedView *saved) {
  g_autofree char *mismatch = NULL;
  LvView *view = saved ? lv_named_view_apply(saved->view, invocation->trace, &mismatch)
                       : lv_view_new(invocation->trace);
  if (mismatch != NULL)
    lv_console_warn("%s", mismatch);
  LvTime from = view->from;
  LvTime to = view->to;
  lv_render_source_override_range(invocation, &from, &to);
  lv_view_set_range(view, from, to);
  return view;
}
