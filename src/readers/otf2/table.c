#include "table.h"

#define FIRST_SIZE 16

static void grow(OtfTable *table) {
  g_autofree OtfSlot *old = table->slots;
  const size_t n_old = old ? table->mask + 1 : 0;
  const size_t n_slots = MAX(FIRST_SIZE, 2 * n_old);
  table->slots = g_new0(OtfSlot, n_slots);
  table->mask = n_slots - 1;
  table->items = g_renew(void *, table->items, n_slots / 2);
  for (size_t i = 0; i < n_old; i++)
    if (old[i].item)
      *otf_table_slot(table, old[i].id) = old[i];
}

void *otf_table_add(OtfTable *table, uint64_t id, const void *item, size_t size) {
  if (!table->slots || 2 * table->n_items > table->mask)
    grow(table);
  void *copy = g_memdup2(item, size);
  table->items[table->n_items++] = copy;
  OtfSlot *slot = otf_table_slot(table, id);
  if (!slot->item)
    *slot = (OtfSlot){id, copy};
  return copy;
}

void otf_table_clear(OtfTable *table) {
  for (size_t i = 0; i < table->n_items; i++)
    g_free(table->items[i]);
  g_free(table->items);
  g_free(table->slots);
  *table = (OtfTable){0};
}
