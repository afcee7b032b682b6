#include "analysis/scope.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "analysis/names.h"

#define MAX_LISTED_TYPES 20

LvScope lv_scope_whole(const LvTrace *trace) {
  return (LvScope){.from = trace->info.start, .to = trace->info.end, .type_name = LV_NONE};
}

LvScope lv_scope_copy(const LvScope *scope, const LvTrace *trace) {
  LvScope copy = *scope;
  copy.containers = g_memdup2(scope->containers, trace->n_containers * sizeof(bool));
  copy.tracks = g_memdup2(scope->tracks, trace->n_tracks * sizeof(bool));
  return copy;
}

void lv_scope_clear(LvScope *scope) {
  g_clear_pointer(&scope->containers, g_free);
  g_clear_pointer(&scope->tracks, g_free);
}

static bool same_flags(const bool *a, const bool *b, size_t n_flags) {
  return a != NULL && b != NULL ? memcmp(a, b, n_flags) == 0 : a == b;
}

bool lv_scope_same_rows(const LvScope *a, const LvScope *b, const LvTrace *trace) {
  return a->type_name == b->type_name &&
         same_flags(a->containers, b->containers, trace->n_containers) &&
         same_flags(a->tracks, b->tracks, trace->n_tracks);
}

void lv_scope_add_container(LvScope *scope, const LvTrace *trace, LvId container) {
  if (scope->containers == NULL)
    scope->containers = g_new0(bool, trace->n_containers);
  const LvContainer *top = &trace->containers[container];
  for (uint32_t i = 0; i <= top->n_descendants; i++)
    scope->containers[trace->preorder[top->position + i]] = true;
}

static bool container_matches(const LvTrace *trace, LvId container, const char *glob) {
  if (lv_name_matches(lv_container_name(trace, container), glob))
    return true;
  if (strpbrk(glob, "/*?[") == NULL)
    return false;
  g_autofree char *path = lv_trace_dup_container_path(trace, container);
  return lv_name_matches(path, glob);
}

static void explain_no_match(const LvTrace *trace, const char *glob, GError **error) {
  g_autofree char *path =
      lv_trace_dup_container_path(trace, trace->preorder[trace->n_containers - 1]);
  g_autofree char *example = lv_name_dup_printable(path);
  if (trace->n_containers == 1)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("No container matches “%s”: the trace has none."), glob);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("No container matches “%s”. Give a whole name or path, such as “%s”, in which * "
                  "stands for any text."),
                glob, example);
}

bool lv_scope_add_glob(LvScope *scope, const LvTrace *trace, const char *glob, GError **error) {
  bool has_match = false;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId container = trace->preorder[position];
    if (container_matches(trace, container, glob)) {
      lv_scope_add_container(scope, trace, container);
      position += trace->containers[container].n_descendants;
      has_match = true;
    }
  }
  if (!has_match)
    explain_no_match(trace, glob, error);
  return has_match;
}

static char *dup_state_type_list(const LvTrace *trace) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  for (LvId type = 0; type < trace->n_types && names->len <= MAX_LISTED_TYPES; type++) {
    if (trace->types[type].kind != LV_KIND_STATE)
      continue;
    char *name = lv_name_dup_printable(lv_type_name(trace, type));
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_free(name);
    else
      g_ptr_array_add(names, name);
  }
  if (names->len > MAX_LISTED_TYPES) {
    g_ptr_array_remove_index(names, MAX_LISTED_TYPES);
    g_ptr_array_add(names, g_strdup("…"));
  }
  return names->len > 0 ? g_strjoinv(", ", (char **)names->pdata) : NULL;
}

bool lv_scope_set_type(LvScope *scope, const LvTrace *trace, const char *name, GError **error) {
  for (const LvType *type = trace->types; type < trace->types + trace->n_types; type++) {
    if (type->kind == LV_KIND_STATE && g_str_equal(lv_trace_string(trace, type->name), name)) {
      scope->type_name = type->name;
      return true;
    }
  }
  g_autofree char *known = dup_state_type_list(trace);
  if (known == NULL)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("There is no state type “%s”: the trace has none."), name);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("There is no state type “%s”. The trace has: %s."), name, known);
  return false;
}
