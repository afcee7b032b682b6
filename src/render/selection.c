#include "render/selection.h"

#include <glib/gi18n-lib.h>

#include "analysis/units.h"

LvSelection lv_selection_copy(const LvSelection *selection) {
  return (LvSelection){selection->from, selection->to,
                       selection->containers ? g_bytes_ref(selection->containers) : NULL};
}

void lv_selection_clear(LvSelection *selection) {
  g_bytes_unref(selection->containers);
  *selection = (LvSelection){0};
}

bool lv_selection_equal(const LvSelection *a, const LvSelection *b) {
  return a->from == b->from && a->to == b->to &&
         (a->containers == b->containers ||
          (a->containers && b->containers && g_bytes_equal(a->containers, b->containers)));
}

void lv_selection_set_range(LvSelection *selection, const LvTrace *trace, LvTime from, LvTime to) {
  selection->from = CLAMP(MIN(from, to), trace->info.start, trace->info.end);
  selection->to = CLAMP(MAX(from, to), trace->info.start, trace->info.end);
  if (lv_selection_is_empty(selection))
    lv_selection_clear(selection);
}

void lv_selection_take_containers(LvSelection *selection, const LvTrace *trace, bool *containers) {
  g_clear_pointer(&selection->containers, g_bytes_unref);
  if (containers && !lv_selection_is_empty(selection))
    selection->containers = g_bytes_new_take(containers, trace->n_containers * sizeof(bool));
  else
    g_free(containers);
}

static const bool *flags_of(const LvSelection *selection) {
  return selection->containers ? g_bytes_get_data(selection->containers, NULL) : NULL;
}

bool lv_selection_has_container(const LvSelection *selection, LvId container) {
  return !lv_selection_is_empty(selection) &&
         (!selection->containers || flags_of(selection)[container]);
}

LvScope lv_selection_to_scope(const LvSelection *selection, const LvTrace *trace) {
  LvScope scope = lv_scope_whole(trace);
  if (!lv_selection_is_empty(selection)) {
    scope.from = selection->from;
    scope.to = selection->to;
    scope.containers = g_memdup2(flags_of(selection), trace->n_containers * sizeof(bool));
  }
  return scope;
}

void lv_selection_extend(LvSelection *selection, const LvTrace *trace, LvTime from, LvTime to,
                         LvId container) {
  const bool is_new = lv_selection_is_empty(selection);
  LvScope scope = lv_selection_to_scope(selection, trace);
  if (is_new || scope.containers)
    lv_scope_add_container(&scope, trace, container);
  lv_selection_set_range(selection, trace, is_new ? from : MIN(from, scope.from),
                         is_new ? to : MAX(to, scope.to));
  lv_selection_take_containers(selection, trace, scope.containers);
}

static char *describe_containers(const LvSelection *selection, const LvTrace *trace) {
  const bool *flags = flags_of(selection);
  if (!flags)
    return g_strdup(_("all containers"));
  uint32_t n_leaves = 0;
  for (LvId id = 0; id < trace->n_containers; id++)
    n_leaves += flags[id] &&
                (trace->containers[id].n_tracks > 0 || trace->containers[id].n_descendants == 0);
  g_autofree char *count = lv_format_count(n_leaves);
  return g_strdup_printf(ngettext("%s container", "%s containers", n_leaves), count);
}

char *lv_selection_dup_text(const LvSelection *selection, const LvTrace *trace) {
  g_autofree char *length = lv_format_exact_time(trace, selection->to - selection->from);
  g_autofree char *from = lv_format_exact_time(trace, selection->from);
  g_autofree char *to = lv_format_exact_time(trace, selection->to);
  g_autofree char *containers = describe_containers(selection, trace);
  /* Translators: a length of time, its start, its end, and "4 containers" or "all containers". */
  return g_strdup_printf(_("Selected %s, from %s to %s, in %s"), length, from, to, containers);
}
