#include "names.h"

#include <glib/gi18n-lib.h>

#include "producers.h"

/* In the table of values: this entry is an alias, which a later name does not replace. */
#define IS_ALIAS ((size_t)1 << 32)

static guint hash_pair(const void *pair) {
  return (guint)lv_hash_step(0, GPOINTER_TO_SIZE(pair));
}

static void *pair_of(LvId first, LvId second) {
  return GSIZE_TO_POINTER(~((size_t)first << 32 | second));
}

PajeNames *paje_names_new(LvBuilder *builder) {
  PajeNames *names = g_new0(PajeNames, 1);
  names->builder = builder;
  names->writer = lv_builder_add_writer(builder);
  names->zero = lv_builder_string(builder, "0", -1);
  names->meanings = g_array_new(FALSE, TRUE, sizeof(PajeMeaning));
  names->types = g_array_new(FALSE, FALSE, sizeof(PajeType));
  names->containers = g_array_new(FALSE, FALSE, sizeof(PajeContainer));
  names->labels = g_array_new(FALSE, FALSE, sizeof(PajeLabel));
  names->values = g_hash_table_new(hash_pair, NULL);
  names->tracks = g_hash_table_new(hash_pair, NULL);

  const PajeType root_type = {.kind = LV_KIND_CONTAINER, .name = names->zero, .parent = LV_NONE};
  const PajeContainer root = {.name = names->zero, .type = LV_ROOT, .latest_type = LV_NONE};
  g_array_append_val(names->types, root_type);
  g_array_append_val(names->containers, root);
  /* Some producers call the root "/". */
  *paje_names_meaning(names, lv_builder_string(builder, "/", -1)) =
      (PajeMeaning){.type = LV_ROOT + 1, .container = LV_ROOT + 1};
  *paje_names_meaning(names, names->zero) = (PajeMeaning){.type = LV_ROOT + 1,
                                                          .container = LV_ROOT + 1,
                                                          .is_type_alias = true,
                                                          .is_container_alias = true};
  return names;
}

void paje_names_free(PajeNames *names) {
  g_array_unref(names->meanings);
  g_array_unref(names->types);
  g_array_unref(names->containers);
  g_array_unref(names->labels);
  g_hash_table_unref(names->values);
  g_hash_table_unref(names->tracks);
  g_free(names);
}

LvId paje_names_add_type(PajeNames *names, const PajeType *type, LvId alias, LvColor color) {
  const LvId id = lv_builder_add_type(
      names->builder,
      &(LvType){.kind = type->kind, .name = type->name, .parent = type->parent, .color = color});
  g_array_append_vals(names->types, type, 1);
  PajeMeaning *by_name = paje_names_meaning(names, type->name);
  if (!by_name->is_type_alias)
    by_name->type = id + 1;
  PajeMeaning *by_alias = paje_names_meaning(names, alias == LV_NONE ? type->name : alias);
  by_alias->type = id + 1;
  by_alias->is_type_alias = true;
  return id;
}

void paje_names_bind_container(PajeNames *names, LvId string, LvId container) {
  PajeMeaning *meaning = paje_names_meaning(names, string);
  meaning->container = container + 1;
  meaning->is_container_alias = true;
}

LvId paje_names_add_container(PajeNames *names, LvId parent, LvId type, LvId name, LvId alias,
                              LvTime start, LvId attributes) {
  const LvId id = lv_builder_add_container(names->builder, parent, type, name, start, attributes);
  const PajeContainer container = {.name = name, .type = type, .latest_type = LV_NONE};
  g_array_append_val(names->containers, container);
  PajeMeaning *by_name = paje_names_meaning(names, name);
  if (!by_name->is_container_alias)
    by_name->container = id + 1;
  paje_names_bind_container(names, alias == LV_NONE ? name : alias, id);
  return id;
}

/* Makes the string's meaning hold its value of `type`, if any. Most strings have only one. */
static PajeMeaning *turn_to_value(PajeNames *names, LvId type, LvId string) {
  PajeMeaning *meaning = paje_names_meaning(names, string);
  if (meaning->value_type == type + 1)
    return meaning;
  if (meaning->value_type != 0) {
    g_hash_table_insert(
        names->values, pair_of(meaning->value_type - 1, string),
        GSIZE_TO_POINTER(meaning->value | (meaning->is_value_alias ? IS_ALIAS : 0)));
    meaning->has_other_values = true;
  }
  const size_t entry =
      meaning->has_other_values
          ? GPOINTER_TO_SIZE(g_hash_table_lookup(names->values, pair_of(type, string)))
          : 0;
  meaning->value_type = entry != 0 ? type + 1 : 0;
  meaning->value = (LvId)entry;
  meaning->is_value_alias = entry & IS_ALIAS;
  return meaning;
}

static void bind_value(PajeNames *names, LvId type, LvId string, LvId value, bool is_alias) {
  PajeMeaning *meaning = turn_to_value(names, type, string);
  if (meaning->is_value_alias && !is_alias)
    return;
  meaning->value_type = type + 1;
  meaning->value = value + 1;
  meaning->is_value_alias = is_alias;
}

LvId paje_names_add_value(PajeNames *names, LvId type, LvId name, LvId alias, LvColor color) {
  const PajeType *owner = paje_names_type_at(names, type);
  const char *alias_text = alias == LV_NONE ? "" : lv_builder_text(names->builder, alias);
  const LvCategory category =
      owner->kind == LV_KIND_STATE ? paje_category_of_alias(alias_text) : LV_CATEGORY_USEFUL;
  const LvId id = lv_builder_add_value(
      names->builder, &(LvValue){.type = type, .name = name, .color = color, .category = category});
  if (owner->kind == LV_KIND_LINK) {
    g_array_set_size(names->labels, id + 1);
    g_array_index(names->labels, PajeLabel, id) = paje_read_link_label(
        lv_builder_text(names->builder, owner->name), lv_builder_text(names->builder, name));
  }
  if (alias != LV_NONE)
    bind_value(names, type, name, id, false);
  bind_value(names, type, alias == LV_NONE ? name : alias, id, true);
  return id;
}

LvId paje_names_find_value(PajeNames *names, LvId type, LvId string) {
  const LvId id = turn_to_value(names, type, string)->value - 1;
  return id != LV_NONE ? id : paje_names_add_value(names, type, string, LV_NONE, 0);
}

void paje_names_check_container(PajeNames *names, LvId container, LvId wanted_type) {
  const PajeContainer *known = paje_names_container_at(names, container);
  const LvId has = paje_names_type_at(names, known->type)->name;
  const LvId wanted = paje_names_type_at(names, wanted_type)->name;
  /* By name, since SimGrid defines one type twice and mixes the two up. */
  if (has != wanted)
    lv_writer_problem(names->writer, "wrong_container_type",
                      _("“%s” has the type “%s” where “%s” is declared; the record is kept."),
                      lv_builder_text(names->builder, known->name),
                      lv_builder_text(names->builder, has),
                      lv_builder_text(names->builder, wanted));
}

LvTrackWriter *paje_names_find_track(PajeNames *names, LvId container, LvId type) {
  void *key = pair_of(container, type);
  LvCachedWord *recent = lv_word_cache_entry(&names->recent_tracks, GPOINTER_TO_SIZE(key));
  if (recent->key != GPOINTER_TO_SIZE(key)) {
    LvTrackWriter *track = g_hash_table_lookup(names->tracks, key);
    if (!track) {
      track = lv_writer_track(names->writer, container, type);
      g_hash_table_insert(names->tracks, key, track);
      if (paje_names_type_at(names, type)->parent != LV_NONE)
        paje_names_check_container(names, container, paje_names_type_at(names, type)->parent);
    }
    *recent = (LvCachedWord){GPOINTER_TO_SIZE(key), GPOINTER_TO_SIZE(track)};
  }
  PajeContainer *known = paje_names_container_at(names, container);
  known->latest_type = type;
  known->latest_track = GSIZE_TO_POINTER(recent->value);
  if (paje_names_type_at(names, type)->kind == LV_KIND_STATE)
    known->call_track = known->latest_track;
  return known->latest_track;
}
