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
  for (guint i = 0; i < (*saved)->others->len; i++) {
    const LvSavedView *other = (*saved)->others->pdata[i];
    if (!lv_saved_view_finds_trace(other)) {
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                  _("A trace that “%s” compares is no longer at %s."), invocation->path,
                  other->trace_path);
      return false;
    }
  }
  lv_invocation_redirect(invocation, other_trace ? other_trace : (*saved)->trace_path, NULL, NULL);
  return true;
}

const LvSavedView *lv_render_source_find_run(const LvSavedView *saved, size_t index) {
  if (saved == NULL || index == 0)
    return saved;
  return index <= saved->others->len ? saved->others->pdata[index - 1] : NULL;
}

/* For one saved run, with the options that were `given` in place of its own. */
static LvInvocation new_invocation(const LvInvocation *given, const char *path,
                                   const LvSavedView *saved) {
  LvInvocation invocation = {.command = given->command,
                             .clocks = given->clocks,
                             .corrects_clocks = given->corrects_clocks,
                             .globs = g_strdupv(given->globs),
                             .type = g_strdup(given->type)};
  lv_invocation_redirect(&invocation, path, given->time_unit,
                         (const char *const *)given->event_types);
  lv_invocation_redirect(&invocation, path, saved->time_unit,
                         (const char *const *)saved->event_types);
  invocation.corrects_clocks |= saved->view->plain->has_corrected_clocks;
  return invocation;
}

/* A prediction has the ids of its source, so only the scope's range changes. */
static bool replay(LvInvocation *invocation, const LvSavedView *saved, GError **error) {
  if (saved->hypothesis == NULL)
    return true;
  LvTrace *predicted = lv_saved_view_replay(saved, invocation->recorded, NULL, error);
  if (predicted == NULL)
    return false;
  lv_trace_unref(invocation->recorded);
  lv_trace_unref(invocation->trace);
  invocation->recorded = lv_trace_ref(predicted);
  invocation->trace = predicted;
  g_auto(LvScope) whole = lv_scope_whole(predicted);
  LvScope *scope = &invocation->scope;
  scope->from =
      invocation->from_text ? lv_time_spec_resolve(&invocation->from, predicted) : whole.from;
  scope->to = invocation->to_text ? lv_time_spec_resolve(&invocation->to, predicted)
                                  : MAX(whole.to, scope->from);
  scope->from = MIN(scope->from, scope->to);
  return true;
}

/* Moves the run that `source` has opened to the place `index` among the others. */
static void insert_other(LvInvocation *invocation, size_t index, LvInvocation *source) {
  const size_t n_later = invocation->n_others++ - index;
  LvRun *runs = invocation->others = g_renew(LvRun, invocation->others, invocation->n_others);
  char **paths = invocation->other_paths =
      g_renew(char *, invocation->other_paths, invocation->n_others + 1);
  memmove(runs + index + 1, runs + index, n_later * sizeof *runs);
  memmove(paths + index + 1, paths + index, n_later * sizeof *paths);
  paths[invocation->n_others] = NULL;
  paths[index] = g_steal_pointer(&source->path);
  runs[index] = (LvRun){g_steal_pointer(&source->trace), source->scope};
  source->scope = (LvScope){0};
}

static void clear_invocation(void *invocation) {
  lv_invocation_clear(invocation);
}

static bool open_saved(LvInvocation *invocation, const LvSavedView *saved, GError **error) {
  g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(LvInvocation));
  g_array_set_clear_func(others, clear_invocation);
  for (guint i = 0; i < saved->others->len; i++) {
    const LvSavedView *run = saved->others->pdata[i];
    const LvInvocation other = new_invocation(invocation, run->trace_path, run);
    g_array_append_val(others, other);
  }
  g_autofree char *path = g_strdup(invocation->path);
  lv_invocation_redirect(invocation, path, saved->time_unit,
                         (const char *const *)saved->event_types);
  invocation->corrects_clocks |= saved->view->plain->has_corrected_clocks;
  if (!lv_invocation_open(invocation, error) || !replay(invocation, saved, error))
    return false;
  for (guint i = 0; i < others->len; i++) {
    LvInvocation *other = &g_array_index(others, LvInvocation, i);
    if (!lv_invocation_open(other, error) || !replay(other, saved->others->pdata[i], error))
      return false;
    insert_other(invocation, i, other);
  }
  return true;
}

bool lv_render_source_open(LvInvocation *invocation, const LvSavedView *saved, bool has_common_axis,
                           GError **error) {
  char *from_text = invocation->from_text;
  char *to_text = invocation->to_text;
  if (has_common_axis)
    invocation->from_text = invocation->to_text = NULL;
  const bool is_open =
      saved != NULL ? open_saved(invocation, saved, error) : lv_invocation_open(invocation, error);
  invocation->from_text = from_text;
  invocation->to_text = to_text;
  return is_open;
}

void lv_render_source_override_range(const LvInvocation *invocation, LvTime *from, LvTime *to) {
  const LvScope *scope = &invocation->scope;
  const bool keeps_from = invocation->from_text == NULL && *from < scope->to;
  const bool keeps_to = invocation->to_text == NULL && *to > scope->from;
  *from = keeps_from ? *from : scope->from;
  *to = keeps_to ? *to : scope->to;
}

LvView *lv_render_source_new_view(const LvTrace *trace, const LvSavedView *saved) {
  g_autofree char *mismatch = NULL;
  LvView *view = saved ? lv_named_view_apply(saved->view, trace, &mismatch) : lv_view_new(trace);
  if (mismatch != NULL)
    lv_console_warn("%s", mismatch);
  return view;
}
