#include "interner.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hash.h"

#define FIRST_SLOTS 1024
#define GROUP_SIZE 64
/* A slot holds an entry's offset in words, under the top bits of its hash; 0 is empty. */
#define OFFSET_BITS 36
#define OFFSET_MASK (((uint64_t)1 << OFFSET_BITS) - 1)
#define TAG_BITS (64 - OFFSET_BITS)

typedef struct {
  LvId id;
  uint32_t length;
  char bytes[];
} Entry;

typedef struct Table {
  struct Table *outgrown; /* kept, since a thread may still be searching it */
  uint64_t mask;
  _Atomic LvRef *refs; /* by id, 0 beyond the last; half as many as the slots, which they follow */
  _Atomic uint64_t slots[];
} Table;

struct LvInterner {
  Table *_Atomic table;
  const uint8_t *base;
  LvGuard *guard;
  bool is_text;
  GMutex lock;
  LvSlab slab;
  uint32_t n_ids;
};

static uint64_t count_refs(const Table *table) {
  return table->mask / 2 + 1;
}

/* On the whole pages among `n_words`. */
static void advise(void *words, uint64_t n_words, int advice) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  const size_t size = n_words * sizeof(uint64_t);
  const size_t skipped = -(uintptr_t)words % page;
  if (size >= skipped + page)
    madvise((char *)words + skipped, (size - skipped) / page * page, advice);
}

static Table *new_table(uint64_t n_slots, Table *outgrown) {
  Table *table = g_malloc0(sizeof(Table) + (n_slots + n_slots / 2) * sizeof table->slots[0]);
  table->outgrown = outgrown;
  table->mask = n_slots - 1;
  table->refs = table->slots + n_slots;
  /* A fresh page that is read before it is written faults twice, and interrupts the other cores. */
  if (outgrown)
    advise(table->slots, n_slots, MADV_POPULATE_WRITE);
  return table;
}

LvInterner *lv_interner_new(LvStore *store, LvGuard *guard, bool is_text) {
  LvInterner *interner = g_new0(LvInterner, 1);
  interner->table = new_table(FIRST_SLOTS, NULL);
  interner->base = lv_store_base(store);
  interner->guard = guard;
  interner->is_text = is_text;
  g_mutex_init(&interner->lock);
  interner->slab = lv_slab_new(store);
  return interner;
}

void lv_interner_free(LvInterner *interner) {
  for (Table *table = interner->table, *next; table; table = next) {
    next = table->outgrown;
    g_free(table);
  }
  g_mutex_clear(&interner->lock);
  g_free(interner);
}

static LvId find(const LvInterner *interner, uint64_t tag, const void *bytes, size_t length) {
  const Table *table = atomic_load_explicit(&interner->table, memory_order_acquire);
  for (uint64_t i = tag;; i++) {
    const uint64_t slot =
        atomic_load_explicit(&table->slots[i & table->mask], memory_order_acquire);
    if (slot == 0)
      return LV_NONE;
    const Entry *entry = (const Entry *)(interner->base + 8 * (slot & OFFSET_MASK));
    if (slot >> OFFSET_BITS == tag && entry->length == length &&
        memcmp(entry->bytes, bytes, length) == 0)
      return entry->id;
  }
}

static void place(Table *table, uint64_t slot) {
  uint64_t i = slot >> OFFSET_BITS;
  while (atomic_load_explicit(&table->slots[i & table->mask], memory_order_relaxed) != 0)
    i++;
  atomic_store_explicit(&table->slots[i & table->mask], slot, memory_order_release);
}

static void grow(LvInterner *interner) {
  Table *old = interner->table;
  Table *table = new_table(2 * (old->mask + 1), old);
  for (uint64_t i = 0; i <= old->mask; i++)
    if (old->slots[i] != 0)
      place(table, old->slots[i]);
  memcpy((void *)table->refs, (const void *)old->refs, interner->n_ids * sizeof(LvRef));
  interner->table = table;
  /* The pages then read as empty, so a thread that still searches them takes the lock. */
  advise(old->slots, old->mask + 1 + count_refs(old), MADV_DONTNEED);
}

static LvRef store_entry(LvSlab *slab, LvId id, const void *bytes, size_t length) {
  const LvRef ref = lv_slab_alloc(slab, sizeof(Entry) + length + 1);
  Entry *entry = (Entry *)(slab->base + ref);
  entry->id = id;
  entry->length = (uint32_t)length;
  memcpy(entry->bytes, bytes, length);
  return ref;
}

static LvId insert(LvInterner *interner, uint64_t tag, const void *bytes, size_t length) {
  const LvId id = interner->n_ids;
  if (id == count_refs(interner->table))
    grow(interner);
  lv_guard_admits(interner->guard, LV_LIMIT_TABLE, ++interner->n_ids);
  const LvRef key = store_entry(&interner->slab, id, bytes, length);
  LvRef shown = key;
  if (interner->is_text && !g_utf8_validate_len(bytes, length, NULL)) {
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)length);
    shown = store_entry(&interner->slab, id, valid, strlen(valid));
  }
  atomic_store_explicit(&interner->table->refs[id], shown + sizeof(Entry), memory_order_release);
  place(interner->table, tag << OFFSET_BITS | key / 8);
  return id;
}

static uint64_t tag_of(const void *bytes, size_t length) {
  return lv_hash_bytes(bytes, length, 0) & (((uint64_t)1 << TAG_BITS) - 1);
}

static LvId find_or_insert(LvInterner *interner, uint64_t tag, const void *bytes, size_t length) {
  const LvId id = find(interner, tag, bytes, length);
  return id != LV_NONE ? id : insert(interner, tag, bytes, length);
}

LvId lv_interner_add(LvInterner *interner, const void *bytes, size_t length) {
  const uint64_t tag = tag_of(bytes, length);
  LvId id = find(interner, tag, bytes, length);
  if (G_LIKELY(id != LV_NONE))
    return id;
  g_mutex_lock(&interner->lock);
  id = find_or_insert(interner, tag, bytes, length);
  g_mutex_unlock(&interner->lock);
  return id;
}

static void prefetch_entry(const LvInterner *interner, const Table *table, uint64_t tag) {
  uint64_t slot = 0;
  for (uint64_t i = tag; i == tag || (slot != 0 && slot >> OFFSET_BITS != tag); i++)
    slot = atomic_load_explicit(&table->slots[i & table->mask], memory_order_relaxed);
  __builtin_prefetch(interner->base + 8 * (slot & OFFSET_MASK));
}

/* Each loop asks for the memory that the next one reads, so that the waits overlap. */
static void add_group(LvInterner *interner, const char *const *texts, const size_t *lengths,
                      size_t count, LvId *ids) {
  const Table *table = atomic_load_explicit(&interner->table, memory_order_acquire);
  uint64_t tags[GROUP_SIZE];
  for (size_t i = 0; i < count; i++) {
    tags[i] = tag_of(texts[i], lengths[i]);
    __builtin_prefetch((const void *)&table->slots[tags[i] & table->mask]);
  }
  for (size_t i = 0; table->outgrown && i < count; i++)
    prefetch_entry(interner, table, tags[i]);
  bool has_new = false;
  for (size_t i = 0; i < count; i++) {
    ids[i] = find(interner, tags[i], texts[i], lengths[i]);
    has_new |= ids[i] == LV_NONE;
  }
  if (!has_new)
    return;
  g_mutex_lock(&interner->lock);
  for (size_t i = 0; i < count; i++)
    if (ids[i] == LV_NONE)
      ids[i] = find_or_insert(interner, tags[i], texts[i], lengths[i]);
  g_mutex_unlock(&interner->lock);
}

void lv_interner_add_many(LvInterner *interner, const char *const *texts, const size_t *lengths,
                          size_t count, LvId *ids) {
  for (size_t i = 0; i < count; i += GROUP_SIZE)
    add_group(interner, texts + i, lengths + i, MIN(count - i, GROUP_SIZE), ids + i);
}

static LvRef find_ref(const LvInterner *interner, LvId id) {
  const Table *table = atomic_load_explicit(&interner->table, memory_order_acquire);
  return id < count_refs(table) ? atomic_load_explicit(&table->refs[id], memory_order_acquire) : 0;
}

const void *lv_interner_get(LvInterner *interner, LvId id) {
  LvRef ref = find_ref(interner, id);
  if (G_UNLIKELY(ref == 0)) {
    g_mutex_lock(&interner->lock);
    ref = find_ref(interner, id);
    g_mutex_unlock(&interner->lock);
  }
  return ref != 0 ? interner->base + ref : NULL;
}

const LvRef *lv_interner_refs(const LvInterner *interner, uint32_t *n_refs) {
  *n_refs = interner->n_ids;
  return (const LvRef *)interner->table->refs;
}

LvRef lv_interned_store(LvSlab *slab, const void *bytes, size_t length) {
  return store_entry(slab, LV_NONE, bytes, length) + sizeof(Entry);
}
