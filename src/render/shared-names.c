#include "render/shared-names.h"

#include "analysis/region-key.h"
#include "render/color.h"

struct LvSharedNames {
  GArray *names;       /* of LvSharedName */
  GHashTable *indices; /* by kind and key */
  GStringChunk *texts;
};

/* By string: the names in the first picture, which choose before other types use the tones up. */
static bool *list_prominent_names(const LvTrace *trace) {
  g_autofree bool *is_main_type = g_new0(bool, trace->n_types);
  for (LvId id = 0; id < trace->n_containers; id++)
    if (trace->containers[id].main_track != LV_NONE)
      is_main_type[trace->tracks[trace->containers[id].main_track].type] = true;
  bool *is_prominent = g_new0(bool, trace->n_strings);
  for (LvId id = 0; id < trace->n_values; id++)
    is_prominent[trace->values[id].name] |= is_main_type[trace->values[id].type];
  return is_prominent;
}

LvColoredNames lv_colored_names_list(const LvTrace *trace) {
  /* States that are declared but never entered must not use up colours. */
  bool *is_state = g_new0(bool, trace->n_values + 1);
  for (LvId path = 1; path < trace->n_paths; path++)
    is_state[trace->paths[path].value] = true;
  return (LvColoredNames){trace, (size_t)trace->n_values + trace->n_types, is_state,
                          list_prominent_names(trace)};
}

void lv_colored_names_clear(LvColoredNames *names) {
  g_free(names->is_state);
  g_free(names->is_prominent);
}

bool lv_colored_names_get(const LvColoredNames *names, size_t index, LvColoredName *name) {
  const LvTrace *trace = names->trace;
  if (index < trace->n_values) {
    const LvValue *value = &trace->values[index];
    *name = (LvColoredName){.name = lv_trace_string(trace, value->name),
                            .kind = names->is_state[index] ? LV_KIND_STATE : LV_KIND_EVENT,
                            .category = value->category,
                            .declared = value->color,
                            .is_prominent = names->is_prominent[value->name],
                            .id = (LvId)index};
    return names->is_state[index] || trace->types[value->type].kind == LV_KIND_EVENT;
  }
  const LvId id = (LvId)(index - trace->n_values);
  const LvType *type = &trace->types[id];
  /* SimGrid declares white for each counter that has no colour of its own. */
  *name = (LvColoredName){.name = lv_trace_string(trace, type->name),
                          .kind = type->kind,
                          .category = LV_CATEGORY_USEFUL,
                          .declared = type->color == LV_RGB(0xffffff) ? 0 : type->color,
                          .is_type = true,
                          .id = id};
  return type->kind == LV_KIND_COUNTER || type->kind == LV_KIND_EVENT;
}

static char *dup_index_key(LvKind kind, const char *name) {
  g_autofree char *key = lv_region_dup_key(name);
  return g_strconcat((const char[]){(char)('a' + kind), '\0'}, key, NULL);
}

/* An order among one run's namesakes that no loading order changes. */
static bool has_precedence(const LvColoredName *a, const LvColoredName *b) {
  if (a->is_prominent != b->is_prominent)
    return a->is_prominent;
  if (a->declared != b->declared)
    return a->declared > b->declared;
  return a->category != b->category ? a->category < b->category : strcmp(a->name, b->name) < 0;
}

static void add(LvSharedNames *names, LvColoredName name, size_t run) {
  char *spelling = g_string_chunk_insert_const(names->texts, name.name);
  name.name = spelling;
  g_autofree char *key = dup_index_key(name.kind, spelling);
  const uint32_t *index = g_hash_table_lookup(names->indices, key);
  if (!index) {
    g_hash_table_insert(names->indices, g_string_chunk_insert(names->texts, key),
                        g_memdup2(&names->names->len, sizeof *index));
    const LvSharedName shared = {name, run, g_slist_prepend(NULL, spelling)};
    g_array_append_val(names->names, shared);
    return;
  }
  LvSharedName *shared = &g_array_index(names->names, LvSharedName, *index);
  if (shared->run == run && has_precedence(&name, &shared->first))
    shared->first = name;
  if (!g_slist_find(shared->spellings, spelling))
    shared->spellings = g_slist_append(shared->spellings, spelling);
}

static void clear_name(void *name) {
  g_slist_free(((LvSharedName *)name)->spellings);
}

LvSharedNames *lv_shared_names_new(const LvTrace *const *traces, size_t n_traces) {
  LvSharedNames *names = g_atomic_rc_box_new(LvSharedNames);
  names->names = g_array_new(FALSE, FALSE, sizeof(LvSharedName));
  g_array_set_clear_func(names->names, clear_name);
  names->indices = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  names->texts = g_string_chunk_new(4096);
  for (size_t run = 0; run < n_traces; run++) {
    g_auto(LvColoredNames) own = lv_colored_names_list(traces[run]);
    LvColoredName name;
    for (size_t i = 0; i < own.n_names; i++)
      if (lv_colored_names_get(&own, i, &name))
        add(names, name, run);
  }
  return names;
}

LvSharedNames *lv_shared_names_ref(LvSharedNames *names) {
  return names ? g_atomic_rc_box_acquire(names) : NULL;
}

static void clear(void *data) {
  LvSharedNames *names = data;
  g_array_unref(names->names);
  g_hash_table_unref(names->indices);
  g_string_chunk_free(names->texts);
}

void lv_shared_names_unref(LvSharedNames *names) {
  if (names)
    g_atomic_rc_box_release_full(names, clear);
}

uint32_t lv_shared_names_count(const LvSharedNames *names) {
  return names->names->len;
}

const LvSharedName *lv_shared_names_get(const LvSharedNames *names, uint32_t index) {
  return &g_array_index(names->names, LvSharedName, index);
}

uint32_t lv_shared_names_find(const LvSharedNames *names, LvKind kind, const char *name) {
  g_autofree char *key = dup_index_key(kind, name);
  const uint32_t *index = g_hash_table_lookup(names->indices, key);
  return index ? *index : LV_NONE;
}
