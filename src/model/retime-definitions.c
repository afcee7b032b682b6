#include "retime-private.h"

#include "interner.h"

static void *table_items(const LvRetime *retime, LvStoredTable table) {
  return lv_store_base(retime->store) + table.items;
}

static void copy_table(LvRetime *retime, LvStoredTable *table, size_t size, uint32_t n_spare) {
  const LvRef items = lv_store_alloc(retime->store, (table->n_items + (uint64_t)n_spare) * size);
  memcpy(lv_store_base(retime->store) + items, retime->old->store + table->items,
         table->n_items * size);
  table->items = items;
}

static void copy_interned(LvRetime *retime, LvStoredTable *table, uint32_t n_spare) {
  copy_table(retime, table, sizeof(LvRef), n_spare);
  LvRef *refs = table_items(retime, *table);
  for (uint32_t i = 0; i < table->n_items; i++) {
    const uint8_t *bytes = retime->old->store + refs[i];
    refs[i] = lv_interned_store(&retime->workers[0].slab, bytes, lv_interned_length(bytes));
  }
}

static LvId append_interned(LvRetime *retime, LvStoredTable *table, const void *bytes,
                            size_t length) {
  LvRef *refs = table_items(retime, *table);
  refs[table->n_items] = lv_interned_store(&retime->workers[0].slab, bytes, length);
  return table->n_items++;
}

/* Equal ids must still mean equal text. */
static LvId add_string(LvRetime *retime, const char *text) {
  for (LvId id = 0; id < retime->old->n_strings; id++)
    if (g_str_equal(lv_trace_string(retime->old, id), text))
      return id;
  return append_interned(retime, &retime->header->strings, text, strlen(text));
}

static void set_derivation(LvRetime *retime) {
  size_t n_old = 0;
  const LvAttribute *old = lv_trace_attributes(retime->old, retime->old->info.properties, &n_old);
  g_autofree LvAttribute *properties = g_new0(LvAttribute, n_old + 1);
  const LvId name = add_string(retime, "derivation");
  size_t n_properties = 0;
  for (size_t i = 0; i < n_old; i++)
    if (old[i].name != name)
      properties[n_properties++] = old[i];
  properties[n_properties++] = (LvAttribute){
      name, LV_ATTRIBUTE_TEXT, {.natural = add_string(retime, retime->retiming->derivation)}};
  retime->header->info.properties = append_interned(retime, &retime->header->attribute_lists,
                                                    properties, n_properties * sizeof *properties);
}

void lv_retime_copy_definitions(LvRetime *retime) {
  LvTraceHeader *header = retime->header;
  *header = *(const LvTraceHeader *)retime->old->store;
  copy_table(retime, &header->containers, sizeof(LvContainer), 0);
  copy_table(retime, &header->preorder, sizeof(LvId), 0);
  copy_table(retime, &header->types, sizeof(LvType), 0);
  copy_table(retime, &header->values, sizeof(LvValue), 0);
  copy_table(retime, &header->paths, sizeof(LvPath), 0);
  copy_table(retime, &header->tracks, sizeof(LvTrack), 0);
  copy_table(retime, &header->groups, sizeof(LvGroup), 0);
  copy_table(retime, &header->problems, sizeof(LvProblem), 0);
  copy_interned(retime, &header->strings, 2);
  copy_interned(retime, &header->attribute_lists, 1);
  if (retime->retiming->derivation)
    set_derivation(retime);

  LvGroup *groups = table_items(retime, header->groups);
  for (uint32_t i = 0; i < header->groups.n_items; i++)
    groups[i].members =
        lv_slab_copy(&retime->workers[0].slab, lv_group_members(retime->old, &groups[i]),
                     groups[i].n_members * sizeof(LvId));
  retime->tracks = table_items(retime, header->tracks);
  for (uint32_t i = 0; i < header->tracks.n_items; i++)
    retime->tracks[i].summary = 0;
}
