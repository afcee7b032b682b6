#include "analysis/numbering.h"

#include "model/scratch.h"

#define FIRST_BITS 6
/* Ids mostly come in runs, so this many in a row share a place in memory. */
#define NEIGHBOURS 4

typedef struct {
  uint32_t a;
  uint32_t b;
  uint32_t number; /* plus 1; 0 in a free slot */
} Slot;

/* The pairs may be many millions, for which a GHashTable misses the cache three times as often. */
struct LvNumbering {
  GHashTable *texts; /* gives 1 + the number */
  Slot *slots;
  unsigned n_bits; /* of a slot's index */
  uint32_t count;
};

LvNumbering *lv_numbering_new(void) {
  LvNumbering *numbering = g_new(LvNumbering, 1);
  *numbering = (LvNumbering){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             lv_scratch_new(Slot, 1U << FIRST_BITS), FIRST_BITS, 0};
  return numbering;
}

void lv_numbering_free(LvNumbering *numbering) {
  g_hash_table_unref(numbering->texts);
  lv_scratch_free(numbering->slots);
  g_free(numbering);
}

uint32_t lv_numbering_count(const LvNumbering *numbering) {
  return numbering->count;
}

uint32_t lv_numbering_text(LvNumbering *numbering, const char *text) {
  const uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(numbering->texts, text));
  if (found > 0)
    return found - 1;
  g_hash_table_insert(numbering->texts, g_strdup(text), GUINT_TO_POINTER(numbering->count + 1));
  return numbering->count++;
}

static size_t n_slots(const LvNumbering *numbering) {
  return (size_t)1 << numbering->n_bits;
}

static size_t home_of(const LvNumbering *numbering, uint32_t a, uint32_t b) {
  const uint64_t hash =
      a * UINT64_C(0xc2b2ae3d27d4eb4f) + b / NEIGHBOURS * UINT64_C(0x9e3779b97f4a7c15);
  return (hash >> (64 - numbering->n_bits)) ^ b % NEIGHBOURS;
}

/* The pair's slot, or the free one that it would get. */
static Slot *find_slot(const LvNumbering *numbering, uint32_t a, uint32_t b) {
  for (size_t i = home_of(numbering, a, b);; i = (i + 1) & (n_slots(numbering) - 1)) {
    Slot *slot = &numbering->slots[i];
    if (slot->number == 0 || (slot->a == a && slot->b == b))
      return slot;
  }
}

static void grow(LvNumbering *numbering) {
  lv_autoscratch const Slot *old = numbering->slots;
  const Slot *end = old + n_slots(numbering);
  numbering->n_bits++;
  numbering->slots = lv_scratch_new(Slot, n_slots(numbering));
  for (const Slot *slot = old; slot < end; slot++)
    if (slot->number > 0)
      *find_slot(numbering, slot->a, slot->b) = *slot;
}

uint32_t lv_numbering_pair(LvNumbering *numbering, uint32_t a, uint32_t b) {
  while (numbering->count >= n_slots(numbering) / 8 * 5)
    grow(numbering);
  Slot *slot = find_slot(numbering, a, b);
  if (slot->number == 0)
    *slot = (Slot){a, b, ++numbering->count};
  return slot->number - 1;
}

void lv_numbering_prefetch(const LvNumbering *numbering, uint32_t a, uint32_t b) {
  __builtin_prefetch(&numbering->slots[home_of(numbering, a, b)]);
}
