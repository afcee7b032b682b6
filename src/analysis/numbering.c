#include "analysis/numbering.h"

G_STATIC_ASSERT(sizeof(gpointer) >= 2 * sizeof(uint32_t));

/* Both give 1 + the number. */
struct LvNumbering {
  GHashTable *texts;
  GHashTable *pairs;
};

static guint hash_pair(gconstpointer pair) {
  return (guint)((GPOINTER_TO_SIZE(pair) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

LvNumbering *lv_numbering_new(void) {
  LvNumbering *numbering = g_new(LvNumbering, 1);
  numbering->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  numbering->pairs = g_hash_table_new(hash_pair, NULL);
  return numbering;
}

void lv_numbering_free(LvNumbering *numbering) {
  g_hash_table_unref(numbering->texts);
  g_hash_table_unref(numbering->pairs);
  g_free(numbering);
}

uint32_t lv_numbering_count(const LvNumbering *numbering) {
  return g_hash_table_size(numbering->texts) + g_hash_table_size(numbering->pairs);
}

static uint32_t add(LvNumbering *numbering, GHashTable *table, gpointer key) {
  const uint32_t number = lv_numbering_count(numbering);
  g_hash_table_insert(table, key, GUINT_TO_POINTER(number + 1));
  return number;
}

uint32_t lv_numbering_text(LvNumbering *numbering, const char *text) {
  const uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->texts, text));
  return found > 0 ? found - 1 : add(numbering, numbering->texts, g_strdup(text));
}

uint32_t lv_numbering_pair(LvNumbering *numbering, uint32_t a, uint32_t b) {
  gpointer pair = GSIZE_TO_POINTER((gsize)a << 32 | b);
  const uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->pairs, pair));
  return found > 0 ? found - 1 : add(numbering, numbering->pairs, pair);
}
