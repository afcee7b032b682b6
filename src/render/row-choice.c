#include "render/row-choice.h"

LvRowChoice lv_row_choice_copy(const LvRowChoice *choice) {
  return (LvRowChoice){
      .filter = choice->filter ? g_ref_string_acquire(choice->filter) : NULL,
      .order = choice->order ? lv_sort_order_ref(choice->order) : NULL,
      .shows_empty = choice->shows_empty,
      .state_types = choice->state_types ? g_bytes_ref(choice->state_types) : NULL,
  };
}

void lv_row_choice_clear(LvRowChoice *choice) {
  lv_row_choice_set_filter(choice, NULL);
  lv_row_choice_set_order(choice, NULL);
  lv_row_choice_reset_types(choice);
}

bool lv_row_choice_equal(const LvRowChoice *a, const LvRowChoice *b) {
  return g_strcmp0(a->filter, b->filter) == 0 && a->order == b->order &&
         a->shows_empty == b->shows_empty &&
         (a->state_types && b->state_types ? g_bytes_equal(a->state_types, b->state_types)
                                           : a->state_types == b->state_types);
}

void lv_row_choice_set_filter(LvRowChoice *choice, const char *text) {
  char *filter = text && *text ? g_ref_string_new(text) : NULL;
  g_clear_pointer(&choice->filter, g_ref_string_release);
  choice->filter = filter;
}

void lv_row_choice_set_order(LvRowChoice *choice, LvSortOrder *order) {
  if (order)
    lv_sort_order_ref(order);
  g_clear_pointer(&choice->order, lv_sort_order_unref);
  choice->order = order;
}

static const LvId *list_types(const LvRowChoice *choice, size_t *n_types) {
  gsize size = 0;
  const LvId *names = choice->state_types ? g_bytes_get_data(choice->state_types, &size) : NULL;
  *n_types = names ? size / sizeof *names : 0;
  return names;
}

size_t lv_row_choice_count_types(const LvRowChoice *choice) {
  return choice->state_types ? g_bytes_get_size(choice->state_types) / sizeof(LvId) : 0;
}

bool lv_row_choice_has_type(const LvRowChoice *choice, LvId name) {
  size_t n_types = 0;
  const LvId *names = list_types(choice, &n_types);
  for (size_t i = 0; i < n_types; i++)
    if (names[i] == name)
      return true;
  return false;
}

void lv_row_choice_set_type(LvRowChoice *choice, LvId name, bool is_chosen) {
  size_t n_types = 0;
  const LvId *names = list_types(choice, &n_types);
  LvId *chosen = g_new(LvId, n_types + 1);
  size_t n_chosen = 0;
  for (size_t i = 0; i < n_types && names[i] < name; i++)
    chosen[n_chosen++] = names[i];
  if (is_chosen)
    chosen[n_chosen++] = name;
  for (size_t i = 0; i < n_types; i++)
    if (names[i] > name)
      chosen[n_chosen++] = names[i];
  lv_row_choice_reset_types(choice);
  if (n_chosen > 0)
    choice->state_types = g_bytes_new(chosen, n_chosen * sizeof *chosen);
  g_free(chosen);
}

void lv_row_choice_reset_types(LvRowChoice *choice) {
  g_clear_pointer(&choice->state_types, g_bytes_unref);
}

bool lv_row_choice_shows_track(const LvRowChoice *choice, const LvTrace *trace, LvId track) {
  const LvTrack *shown = &trace->tracks[track];
  if (!choice->state_types)
    return track == trace->containers[shown->container].main_track;
  return shown->kind == LV_KIND_STATE &&
         lv_row_choice_has_type(choice, trace->types[shown->type].name);
}

LvId lv_row_choice_first_track(const LvRowChoice *choice, const LvTrace *trace, LvId container) {
  const LvContainer *owner = &trace->containers[container];
  if (owner->main_track == LV_NONE || lv_row_choice_shows_track(choice, trace, owner->main_track))
    return owner->main_track;
  for (LvId track = owner->first_track; track < owner->first_track + owner->n_tracks; track++)
    if (lv_row_choice_shows_track(choice, trace, track))
      return track;
  return LV_NONE;
}

LvSortOrder *lv_row_choice_sort(const LvRowChoice *choice, const LvTrace *trace, LvSortKey key,
                                GCancellable *cancellable) {
  if (key.kind == LV_SORT_NAME)
    return lv_sort_order_new_by_name(trace);
  g_autofree LvId *tracks = g_new(LvId, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++)
    tracks[id] = lv_row_choice_first_track(choice, trace, id);
  return lv_sort_order_new_by_time(trace, tracks, key, cancellable);
}
