/* Finds the ids that a faulty reader made up, before anything is looked up by them. The cost
 * follows the definitions and call paths, not the records. */
#include "builder-private.h"

#include <glib/gi18n-lib.h>

bool lv_builder_expect_id(LvBuilder *builder, const char *where, LvId id, uint32_t n_ids) {
  if (G_LIKELY(id < n_ids))
    return true;
  /* Translators: the first is a name in the source code, such as “LvValue.type”. */
  char *fault = g_strdup_printf(_("%s is %u, which is not defined"), where, id);
  if (!g_atomic_pointer_compare_and_exchange(&builder->fault, NULL, fault))
    g_free(fault);
  return false;
}

static void check_types(LvBuilder *builder, uint32_t n_strings) {
  for (LvId id = LV_ROOT + 1; id < builder->types->len; id++) {
    const LvType *type = &g_array_index(builder->types, LvType, id);
    lv_builder_expect_id(builder, "LvType.kind", type->kind, LV_KIND_IO + 1);
    lv_builder_expect_id(builder, "LvType.name", type->name, n_strings);
    lv_builder_expect_id(builder, "LvType.unit", type->unit, n_strings);
    if (type->parent != LV_NONE)
      lv_builder_expect_id(builder, "LvType.parent", type->parent, builder->types->len);
  }
}

static void check_values(LvBuilder *builder, uint32_t n_strings, uint32_t n_lists) {
  for (LvId id = 0; id < builder->values->len; id++) {
    const LvValue *value = &g_array_index(builder->values, LvValue, id);
    lv_builder_expect_id(builder, "LvValue.type", value->type, builder->types->len);
    lv_builder_expect_id(builder, "LvValue.name", value->name, n_strings);
    lv_builder_expect_id(builder, "LvValue.category", value->category, LV_N_CATEGORIES);
    lv_builder_expect_id(builder, "LvValue.attributes", value->attributes, n_lists);
  }
}

static void check_containers(LvBuilder *builder, uint32_t n_strings, uint32_t n_lists) {
  const uint32_t n_containers = builder->containers->len;
  for (LvId id = 0; id < n_containers; id++) {
    const LvContainer *container = &g_array_index(builder->containers, LvContainer, id);
    lv_builder_expect_id(builder, "lv_builder_add_container: type", container->type,
                         builder->types->len);
    lv_builder_expect_id(builder, "lv_builder_add_container: name", container->name, n_strings);
    lv_builder_expect_id(builder, "lv_builder_add_container: attributes", container->attributes,
                         n_lists);
  }
  for (LvId id = 0; id < builder->groups->len; id++) {
    const LvGroup *group = &g_array_index(builder->groups, LvGroup, id);
    const LvId *members = (const LvId *)(lv_store_base(builder->store) + group->members);
    lv_builder_expect_id(builder, "lv_builder_add_group: name", group->name, n_strings);
    for (uint32_t i = 0; i < group->n_members; i++)
      if (members[i] != LV_NONE)
        lv_builder_expect_id(builder, "lv_builder_add_group: members", members[i], n_containers);
  }
}

static void check_attributes(LvBuilder *builder, const LvAttribute *list, uint32_t n_strings) {
  for (size_t i = 0; i < lv_interned_length(list) / sizeof *list; i++) {
    lv_builder_expect_id(builder, "LvAttribute.name", list[i].name, n_strings);
    if (list[i].kind == LV_ATTRIBUTE_TEXT)
      lv_builder_expect_id(builder, "LvAttribute.value", (LvId)MIN(list[i].value.natural, LV_NONE),
                           n_strings);
  }
}

static void check_records(LvBuilder *builder) {
  const uint8_t *base = lv_store_base(builder->store);
  uint32_t n_paths = 0;
  const LvRef *paths = lv_interner_refs(builder->paths, &n_paths);
  for (LvId id = LV_EMPTY_PATH + 1; id < n_paths; id++)
    lv_builder_expect_id(builder, "lv_writer_push/set/interval: value",
                         ((const LvPathKey *)(base + paths[id]))->value, builder->values->len);
  for (guint i = 0; i < builder->tracks->len; i++) {
    const GArray *members = ((const LvTrackWriter *)builder->tracks->pdata[i])->members;
    for (guint j = 0; members && j < members->len; j++)
      lv_builder_expect_id(builder, "lv_writer_add_member: type", g_array_index(members, LvId, j),
                           builder->types->len);
  }
}

static void check_links(LvBuilder *builder, const LvWriter *writer) {
  if (writer->n_link_containers > 0)
    lv_builder_expect_id(builder, "LvLink: container", (LvId)(writer->n_link_containers - 1),
                         builder->containers->len);
  if (writer->n_link_values > 0)
    lv_builder_expect_id(builder, "LvLink.value", (LvId)(writer->n_link_values - 1),
                         builder->values->len);
}

const char *lv_builder_check(LvBuilder *builder) {
  uint32_t n_strings = 0;
  uint32_t n_lists = 0;
  lv_interner_refs(builder->strings, &n_strings);
  const LvRef *lists = lv_interner_refs(builder->attribute_lists, &n_lists);
  check_types(builder, n_strings);
  check_values(builder, n_strings, n_lists);
  check_containers(builder, n_strings, n_lists);
  for (LvId id = 0; id < n_lists; id++)
    check_attributes(builder, (const LvAttribute *)(lv_store_base(builder->store) + lists[id]),
                     n_strings);
  check_records(builder);
  for (guint i = 0; i < builder->writers->len; i++)
    check_links(builder, builder->writers->pdata[i]);
  return builder->fault;
}
