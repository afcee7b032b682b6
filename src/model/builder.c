#include "builder-private.h"

#include "trace-private.h"

#define NANOSECONDS_PER_SECOND 1000000000

static guint hash_track(const void *data) {
  const LvTrackWriter *track = data;
  return (guint)lv_hash_step(track->container, (uint64_t)track->type << 32);
}

static gboolean tracks_equal(const void *first, const void *second) {
  const LvTrackWriter *a = first;
  const LvTrackWriter *b = second;
  return a->container == b->container && a->type == b->type;
}

static void init_builder(LvBuilder *builder, LvStore *store, LvGuard *guard) {
  lv_store_alloc(store, sizeof(LvTraceHeader));
  *builder = (LvBuilder){
      .store = store,
      .guard = guard,
      .strings = lv_interner_new(store, guard, true),
      .attribute_lists = lv_interner_new(store, guard, false),
      .paths = lv_interner_new(store, guard, false),
      .properties = g_array_new(FALSE, FALSE, sizeof(LvAttribute)),
      .types = g_array_new(FALSE, FALSE, sizeof(LvType)),
      .values = g_array_new(FALSE, FALSE, sizeof(LvValue)),
      .groups = g_array_new(FALSE, FALSE, sizeof(LvGroup)),
      .containers = g_array_new(FALSE, FALSE, sizeof(LvContainer)),
      .container_tracks = g_ptr_array_new(),
      .track_set = g_hash_table_new(hash_track, tracks_equal),
      .tracks = g_ptr_array_new_with_free_func((GDestroyNotify)lv_track_writer_clear),
      .pool = lv_pool_new(),
      .writers = g_ptr_array_new_with_free_func((GDestroyNotify)lv_writer_free),
  };
  g_mutex_init(&builder->lock);
  lv_builder_set_clock(builder, NANOSECONDS_PER_SECOND, NANOSECONDS_PER_SECOND);

  lv_interner_add(builder->strings, "", 0);
  lv_interner_add(builder->attribute_lists, "", 0);
  lv_interner_add(builder->paths, &(LvPathKey){LV_NONE, LV_NONE}, sizeof(LvPathKey));
  const LvId root = lv_builder_string(builder, "0", -1);
  lv_builder_add_type(builder,
                      &(LvType){.kind = LV_KIND_CONTAINER, .name = root, .parent = LV_NONE});
  lv_builder_add_container(builder, LV_NONE, LV_ROOT, root, LV_FROM_THE_START, LV_NO_ATTRIBUTES);
}

void lv_builder_drop_tracks(LvBuilder *builder) {
  g_clear_pointer(&builder->container_tracks, g_ptr_array_unref);
  g_clear_pointer(&builder->track_set, g_hash_table_unref);
  g_clear_pointer(&builder->tracks, g_ptr_array_unref);
  g_clear_pointer(&builder->pool, lv_pool_free);
}

static void clear_builder(LvBuilder *builder) {
  lv_interner_free(builder->strings);
  lv_interner_free(builder->attribute_lists);
  lv_interner_free(builder->paths);
  g_free(builder->fault);
  g_mutex_clear(&builder->lock);
  g_array_unref(builder->properties);
  g_array_unref(builder->types);
  g_array_unref(builder->values);
  g_array_unref(builder->groups);
  g_array_unref(builder->containers);
  lv_builder_drop_tracks(builder);
  g_ptr_array_unref(builder->writers);
  g_clear_pointer(&builder->scratch, lv_store_free);
}

LvBuilder *lv_builder_new(LvStore *store) {
  g_return_val_if_fail(lv_store_size(store) == 0, NULL);
  LvBuilder *builder = g_new(LvBuilder, 1);
  init_builder(builder, store, lv_guard_new());
  return builder;
}

void lv_builder_free(LvBuilder *builder) {
  clear_builder(builder);
  lv_guard_free(builder->guard);
  g_free(builder);
}

void lv_builder_reset(LvBuilder *builder) {
  clear_builder(builder);
  lv_store_clear(builder->store);
  init_builder(builder, builder->store, builder->guard);
}

void lv_builder_set_format(LvBuilder *builder, const char *format) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  builder->info.format = lv_builder_string(builder, format, -1);
}

void lv_builder_set_clock(LvBuilder *builder, int64_t ticks_per_second,
                          int64_t ticks_per_file_unit) {
  g_return_if_fail(ticks_per_second > 0 && ticks_per_file_unit > 0);
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  builder->info.ticks_per_second = ticks_per_second;
  builder->info.ticks_per_file_unit = ticks_per_file_unit;
}

static LvId append(LvBuilder *builder, GArray *table, const void *item) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  g_array_append_vals(table, item, 1);
  lv_guard_admits(builder->guard, table == builder->types ? LV_LIMIT_TYPES : LV_LIMIT_TABLE,
                  table->len - 1);
  return table->len - 1;
}

void lv_builder_set_property(LvBuilder *builder, const char *name, const char *text) {
  const LvAttribute property = {lv_builder_string(builder, name, -1),
                                LV_ATTRIBUTE_TEXT,
                                {.natural = lv_builder_string(builder, text, -1)}};
  append(builder, builder->properties, &property);
}

LvId lv_builder_string(LvBuilder *builder, const char *text, gssize length) {
  return lv_interner_add(builder->strings, text, length < 0 ? strlen(text) : (size_t)length);
}

void lv_builder_strings(LvBuilder *builder, const char *const *texts, const size_t *lengths,
                        size_t count, LvId *ids) {
  lv_interner_add_many(builder->strings, texts, lengths, count, ids);
}

const char *lv_builder_text(LvBuilder *builder, LvId string) {
  const char *text = lv_interner_get(builder->strings, string);
  if (!text)
    lv_builder_expect_id(builder, "lv_builder_text: string", string, 0);
  return text ?: "";
}

LvId lv_builder_attributes(LvBuilder *builder, const LvAttribute *attributes, size_t n_attributes) {
  if (n_attributes == 0)
    return LV_NO_ATTRIBUTES;
  return lv_interner_add(builder->attribute_lists, attributes, n_attributes * sizeof *attributes);
}

LvId lv_builder_path_value(LvBuilder *builder, LvId path) {
  return ((const LvPathKey *)lv_interner_get(builder->paths, path))->value;
}

static LvType complete_type(LvType type) {
  if (type.scale == 0)
    type.scale = 1;
  return type;
}

LvId lv_builder_add_type(LvBuilder *builder, const LvType *type) {
  const LvType complete = complete_type(*type);
  return append(builder, builder->types, &complete);
}

void lv_builder_update_type(LvBuilder *builder, LvId id, const LvType *type) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  g_return_if_fail(id < builder->types->len);
  g_array_index(builder->types, LvType, id) = complete_type(*type);
}

void lv_builder_expect_disorder(LvBuilder *builder) {
  builder->expects_disorder = true;
}

void lv_builder_infer_link_ties(LvBuilder *builder) {
  builder->infers_link_ties = true;
}

bool lv_builder_admits_long_walk(LvBuilder *builder, uint64_t n_calls) {
  builder->n_steps_walked += n_calls - LV_SHORT_WALK;
  return lv_guard_admits(builder->guard, LV_LIMIT_STACK_WALK, builder->n_steps_walked);
}

LvId lv_builder_add_value(LvBuilder *builder, const LvValue *value) {
  LvValue complete = *value;
  if (complete.category == LV_CATEGORY_BY_NAME)
    complete.category = lv_category_of_name(lv_builder_text(builder, value->name));
  return append(builder, builder->values, &complete);
}

static bool admit_members(LvBuilder *builder, size_t n_members) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  builder->n_group_members += n_members;
  return lv_guard_admits(builder->guard, LV_LIMIT_GROUP_MEMBERS, builder->n_group_members);
}

LvId lv_builder_add_group(LvBuilder *builder, LvId name, const LvId *members, size_t n_members) {
  if (!admit_members(builder, n_members))
    n_members = 0;
  const LvGroup group = {name, (uint32_t)n_members,
                         lv_store_copy(builder->store, members, n_members * sizeof *members)};
  return append(builder, builder->groups, &group);
}

LvId lv_builder_add_container(LvBuilder *builder, LvId parent, LvId type, LvId name, LvTime start,
                              LvId attributes) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&builder->lock);
  const LvId id = builder->containers->len;
  if (id != LV_ROOT &&
      !lv_builder_expect_id(builder, "lv_builder_add_container: parent", parent, id))
    parent = LV_ROOT;
  LvContainer container = {.name = name,
                           .type = type,
                           .parent = parent,
                           .first_child = LV_NONE,
                           .next_sibling = LV_NONE,
                           .main_track = LV_NONE,
                           .attributes = attributes,
                           .start = start,
                           .end = LV_NEVER_ENDED};
  if (id != LV_ROOT) {
    LvContainer *above = &g_array_index(builder->containers, LvContainer, parent);
    container.depth = above->depth + 1;
    container.next_sibling = above->first_child;
    above->first_child = id;
  }
  lv_guard_admits(builder->guard, LV_LIMIT_CONTAINERS, id);
  lv_guard_admits(builder->guard, LV_LIMIT_CONTAINER_DEPTH, container.depth);
  g_array_append_val(builder->containers, container);
  g_ptr_array_add(builder->container_tracks, NULL);
  return id;
}
