/* Hashing for the look-ups that happen once a record, where GHashTable is too slow. */
#pragma once

#include "series.h"

static inline uint64_t lv_hash_step(uint64_t hash, uint64_t word) {
  const unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15U;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Reads nothing beyond `length`. */
static inline uint64_t lv_hash_bytes(const void *bytes, size_t length, uint64_t seed) {
  const uint8_t *next = bytes;
  uint64_t hash = lv_hash_step(seed, length + 1);
  if (length == 0)
    return hash;
  if (length < 4)
    return lv_hash_step(hash, next[0] | next[length / 2] << 8 | next[length - 1] << 16);
  if (length < 8) {
    uint32_t ends[2];
    memcpy(&ends[0], next, 4);
    memcpy(&ends[1], next + length - 4, 4);
    return lv_hash_step(hash, (uint64_t)ends[0] << 32 | ends[1]);
  }
  for (size_t i = 0; i + 8 < length; i += 8)
    hash = lv_hash_step(hash, lv_load_word(next + i));
  return lv_hash_step(hash, lv_load_word(next + length - 8));
}

#define LV_WORD_CACHE_BITS 14

/* One thread's memory of recent look-ups, in front of a slower table. A zeroed cache is empty, so
 * 0 is no key. */
typedef struct {
  uint64_t key;
  uint64_t value;
} LvCachedWord;

typedef struct {
  LvCachedWord entries[1U << LV_WORD_CACHE_BITS];
} LvWordCache;

/* Where `key` is, or else may be put. */
static inline LvCachedWord *lv_word_cache_entry(LvWordCache *cache, uint64_t key) {
  return &cache->entries[key * 0x9e3779b97f4a7c15U >> (64 - LV_WORD_CACHE_BITS)];
}
