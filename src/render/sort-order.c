#include "render/sort-order.h"

#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "model/parallel.h"
#include "model/state-totals.h"

static int compare_names(const void *a, const void *b, void *data) {
  const LvTrace *trace = data;
  const LvContainer *first = &trace->containers[*(const LvId *)a];
  const LvContainer *second = &trace->containers[*(const LvId *)b];
  if (first->parent != second->parent)
    return first->parent < second->parent ? -1 : 1;
  return strverscmp(lv_trace_string(trace, first->name), lv_trace_string(trace, second->name));
}

LvSortOrder *lv_sort_order_new_by_name(const LvTrace *trace) {
  g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(LvId), trace->n_containers);
  for (LvId id = LV_ROOT + 1; id < trace->n_containers; id++)
    g_array_append_val(sorted, id);
  g_array_sort_with_data(sorted, compare_names, (void *)trace);

  LvSortOrder *order = g_atomic_rc_box_new0(LvSortOrder);
  order->key = (LvSortKey){.kind = LV_SORT_NAME, .state = LV_NONE};
  order->preorder = g_new(LvId, trace->n_containers);
  order->preorder[0] = LV_ROOT;
  /* Families come by their parent's index, so each parent has its place before its children. */
  g_autofree uint32_t *last_taken = g_new0(uint32_t, trace->n_containers);
  for (guint i = 0; i < sorted->len; i++) {
    const LvId id = g_array_index(sorted, LvId, i);
    const LvContainer *container = &trace->containers[id];
    last_taken[id] = last_taken[container->parent] + 1;
    last_taken[container->parent] += container->n_descendants + 1;
    order->preorder[last_taken[id]] = id;
  }
  return order;
}

typedef struct {
  const LvTrace *trace;
  const LvId *tracks;
  GCancellable *cancellable;
  LvSortOrder *order;
  bool *counts_path;
  bool *type_has_counted_path;
  LvStateTotals **totals; /* of each worker */
} Timing;

static bool counts_path(const Timing *timing, const LvPath *path) {
  const LvValue *value = &timing->trace->values[path->value];
  switch (timing->order->key.kind) {
  case LV_SORT_USEFUL:
    return value->category == LV_CATEGORY_USEFUL;
  case LV_SORT_MPI:
    return timing->counts_path[path->parent] ||
           (value->category >= LV_CATEGORY_MPI_POINT_TO_POINT &&
            value->category <= LV_CATEGORY_MPI_OTHER);
  default:
    return timing->counts_path[path->parent] || value->name == timing->order->key.state;
  }
}

static void time_container(size_t id, unsigned worker, void *data) {
  const Timing *timing = data;
  const LvSortKey *key = &timing->order->key;
  timing->order->ticks[id] = LV_NOT_TIMED;
  if (timing->tracks[id] == LV_NONE || g_cancellable_is_cancelled(timing->cancellable))
    return;
  const LvTrack *track = &timing->trace->tracks[timing->tracks[id]];
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(timing->totals[worker], track, key->from, key->to, &n_totals);
  LvTime counted = 0;
  LvTime in_calls = 0;
  for (size_t i = 0; i < n_totals; i++) {
    counted += timing->counts_path[totals[i].path] ? totals[i].exclusive : 0;
    in_calls += totals[i].exclusive;
  }
  /* A tracer that records only MPI calls leaves the work as the gaps between them. */
  if (key->kind == LV_SORT_USEFUL && !timing->type_has_counted_path[track->type]) {
    const LvContainer *container = &timing->trace->containers[id];
    const LvTime alive = MIN(container->end, key->to) - MAX(container->start, key->from);
    counted = MAX(alive - in_calls, 0);
  }
  timing->order->ticks[id] = counted;
}

LvSortOrder *lv_sort_order_new_by_time(const LvTrace *trace, const LvId *tracks, LvSortKey key,
                                       GCancellable *cancellable) {
  g_autoptr(LvSortOrder) order = g_atomic_rc_box_new0(LvSortOrder);
  order->key = key;
  order->ticks = g_new(LvTime, trace->n_containers);
  g_autofree bool *counts = g_new0(bool, trace->n_paths);
  g_autofree bool *type_has_counted_path = g_new0(bool, trace->n_types);
  g_autoptr(GPtrArray) totals =
      g_ptr_array_new_with_free_func((GDestroyNotify)lv_state_totals_free);
  for (unsigned worker = 0; worker < lv_parallel_n_workers(); worker++)
    g_ptr_array_add(totals, lv_state_totals_new(trace));
  Timing timing = {trace,
                   tracks,
                   cancellable,
                   order,
                   counts,
                   type_has_counted_path,
                   (LvStateTotals **)totals->pdata};
  for (LvId path = 1; path < trace->n_paths; path++) {
    counts[path] = counts_path(&timing, &trace->paths[path]);
    type_has_counted_path[trace->values[trace->paths[path].value].type] |= counts[path];
  }
  lv_parallel_for(trace->n_containers, time_container, &timing);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&order);
}

LvSortOrder *lv_sort_order_ref(LvSortOrder *order) {
  return g_atomic_rc_box_acquire(order);
}

static void clear_order(void *data) {
  LvSortOrder *order = data;
  g_free(order->preorder);
  g_free(order->ticks);
}

void lv_sort_order_unref(LvSortOrder *order) {
  g_atomic_rc_box_release_full(order, clear_order);
}

char *lv_sort_key_dup_label(const LvSortKey *key, const LvTrace *trace) {
  if (key->kind == LV_SORT_STATE)
    return lv_name_dup_display(lv_trace_string(trace, key->state));
  return g_strdup(key->kind == LV_SORT_MPI ? _("MPI") : _("useful work"));
}
