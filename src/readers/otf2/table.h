/* Definitions by their ids, which may be sparse, repeated and in any order. A zeroed table is
 * empty. Looked up once an event, where GHashTable is too slow. */
#pragma once

#include "model/basics.h"

typedef struct {
  uint64_t id;
  void *item;
} OtfSlot;

typedef struct {
  OtfSlot *slots;
  size_t mask;
  void **items; /* in order of definition, with the repeated ones */
  size_t n_items;
} OtfTable;

/* Keeps a copy of `item` and returns it. A repeated id goes on leading to its first item. */
void *otf_table_add(OtfTable *table, uint64_t id, const void *item, size_t size);

void otf_table_clear(OtfTable *table);

/* The top bits, in which consecutive ids do not collide. */
static inline size_t otf_first_slot(uint64_t id, size_t mask) {
  return id * 0x9e3779b97f4a7c15U >> __builtin_clzll(mask);
}

static inline OtfSlot *otf_table_slot(const OtfTable *table, uint64_t id) {
  size_t i = otf_first_slot(id, table->mask);
  while (table->slots[i].item && table->slots[i].id != id)
    i = (i + 1) & table->mask;
  return &table->slots[i];
}

/* NULL for a dangling id. */
static inline void *otf_table_get(const OtfTable *table, uint64_t id) {
  return table->slots ? otf_table_slot(table, id)->item : NULL;
}
