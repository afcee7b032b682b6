#include "render/saving/named-view.h"

static void clear_container(void *container) {
  g_free(((LvNamedContainer *)container)->name);
}

static void clear_type(void *type) {
  g_free(((LvNamedType *)type)->name);
}

static LvNamedView *new_around(LvView *plain, LvNamedClock clock) {
  LvNamedView *named = g_atomic_rc_box_new0(LvNamedView);
  named->clock = clock;
  named->plain = plain;
  named->containers = g_array_new(FALSE, FALSE, sizeof(LvNamedContainer));
  named->types = g_array_new(FALSE, FALSE, sizeof(LvNamedType));
  g_array_set_clear_func(named->containers, clear_container);
  g_array_set_clear_func(named->types, clear_type);
  named->group_nth = 1;
  return named;
}

LvNamedView *lv_named_view_new(void) {
  LvView *plain = lv_view_new(&(LvTrace){.n_containers = 1});
  plain->from = -INT64_MAX;
  plain->to = INT64_MAX;
  return new_around(plain, (LvNamedClock){NULL, 1, 1, plain->from, plain->to});
}

static char *dup_string(const LvTrace *trace, LvId string) {
  return string == LV_NONE ? NULL : g_strdup(lv_trace_string(trace, string));
}

static LvNamedContainer say_of_container(const LvView *view, LvId id) {
  const uint8_t *marks = g_bytes_get_data(view->marks, NULL);
  return (LvNamedContainer){
      .marks = marks[id],
      .is_selected = view->selection.containers && lv_selection_has_container(&view->selection, id),
      .is_explained = id == view->explained.container,
      .is_message_end = id != LV_ROOT && id == view->message_filter.container};
}

static void name_containers(LvNamedView *named, const LvView *view, const LvTrace *trace) {
  g_autofree bool *is_needed = g_new0(bool, trace->n_containers);
  for (LvId id = trace->n_containers; id-- > LV_ROOT;) {
    const LvNamedContainer said = say_of_container(view, id);
    is_needed[id] |= said.marks || said.is_selected || said.is_message_end || said.is_explained;
    if (is_needed[id] && id != LV_ROOT)
      is_needed[trace->containers[id].parent] = true;
  }
  g_autoptr(LvContainerIndex) index = lv_container_index_new(trace);
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (!is_needed[id])
      continue;
    LvNamedContainer container = say_of_container(view, id);
    container.name = id == LV_ROOT ? NULL : dup_string(trace, trace->containers[id].name);
    container.level = trace->containers[id].depth;
    container.nth = MAX(lv_container_index_nth(index, id), 1);
    g_array_append_val(named->containers, container);
  }
}

static void name_types(LvNamedView *named, const LvView *view, const LvTrace *trace) {
  const uint8_t *marks = g_bytes_get_data(view->type_marks, NULL);
  for (LvId id = 0; id < trace->n_types; id++) {
    const LvType *type = &trace->types[id];
    const bool has_rows =
        type->kind == LV_KIND_STATE && lv_row_choice_has_type(&view->rows, type->name);
    if (!marks[id] && !has_rows)
      continue;
    const LvNamedType said = {dup_string(trace, type->name), type->kind, marks[id], has_rows};
    g_array_append_val(named->types, said);
  }
}

LvNamedView *lv_named_view_new_from(const LvView *view, const LvTrace *trace) {
  const LvTraceInfo *info = &trace->info;
  LvNamedView *named = new_around(
      lv_view_copy(view), (LvNamedClock){g_strdup(trace->file), info->ticks_per_second,
                                         info->ticks_per_file_unit, info->start, info->end});
  name_containers(named, view, trace);
  name_types(named, view, trace);
  named->selects_containers = view->selection.containers != NULL;
  if (view->rows.order) {
    named->is_sorted = true;
    named->sort = view->rows.order->key;
    if (named->sort.kind == LV_SORT_STATE)
      named->sort_state = dup_string(trace, named->sort.state);
  }
  named->heat_map = dup_string(trace, view->heat_map);
  if (view->message_filter.group != LV_NONE) {
    named->group = dup_string(trace, trace->groups[view->message_filter.group].name);
    named->group_nth = lv_trace_group_nth(trace, view->message_filter.group);
  }
  return named;
}

LvNamedView *lv_named_view_ref(LvNamedView *named) {
  return g_atomic_rc_box_acquire(named);
}

static void clear(void *data) {
  LvNamedView *named = data;
  g_free(named->clock.path);
  lv_view_free(named->plain);
  g_array_unref(named->containers);
  g_array_unref(named->types);
  g_free(named->sort_state);
  g_free(named->heat_map);
  g_free(named->group);
}

void lv_named_view_unref(LvNamedView *named) {
  g_atomic_rc_box_release_full(named, clear);
}
