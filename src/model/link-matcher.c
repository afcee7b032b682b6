#include "link-matcher.h"

#include "hash.h"

#define FIRST_CAPACITY 1024
/* Buckets are small, and each stranger in one is a wait for memory. */
#define BUCKETS_PER_HALF ((size_t)4)

void lv_link_matcher_clear(LvLinkMatcher *matcher) {
  lv_scratch_list_clear(&matcher->halves);
  lv_scratch_free(matcher->buckets);
  *matcher = (LvLinkMatcher){0};
}

/* The words are hashed side by side, since all else waits for the result. */
static inline uint32_t *bucket_of(const LvLinkMatcher *matcher, const LvLinkKey *key) {
  const uint64_t hash = lv_hash_step(0x243f6a8885a308d3U, key->words[0]) +
                        lv_hash_step(0x13198a2e03707344U, key->words[1]) +
                        lv_hash_step(0xa4093822299f31d0U, key->words[2]);
  return &matcher->buckets[hash & (BUCKETS_PER_HALF * matcher->halves.n_items - 1)];
}

/* Only when no half is free. */
G_NO_INLINE static void grow(LvLinkMatcher *matcher) {
  lv_scratch_free(matcher->buckets);
  lv_scratch_list_extend(&matcher->halves, sizeof(LvWaitingHalf),
                         MAX(FIRST_CAPACITY, matcher->halves.n_items));
  matcher->buckets = lv_scratch_new(uint32_t, BUCKETS_PER_HALF * matcher->halves.n_items);
  LvWaitingHalf *halves = matcher->halves.items;
  for (uint32_t index = 1; index <= matcher->n_used; index++) {
    if (halves[index].youngest == 0)
      continue;
    uint32_t *bucket = bucket_of(matcher, &halves[index].half.key);
    halves[index].next_key = *bucket;
    *bucket = index;
  }
}

static bool keys_equal(const LvLinkKey *a, const LvLinkKey *b) {
  return ((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
          (a->words[2] ^ b->words[2])) == 0;
}

static const LvLinkHalf *take_oldest(LvLinkMatcher *matcher, uint32_t *link) {
  const uint32_t index = *link;
  LvWaitingHalf *halves = matcher->halves.items;
  LvWaitingHalf *oldest = &halves[index];
  *link = oldest->next_key;
  if (oldest->younger != 0) {
    halves[oldest->younger].next_key = oldest->next_key;
    halves[oldest->younger].youngest = oldest->youngest;
    *link = oldest->younger;
  }
  oldest->is_free = true;
  oldest->younger = matcher->first_free;
  matcher->first_free = index;
  return &oldest->half;
}

const LvLinkHalf *lv_link_matcher_pair(LvLinkMatcher *matcher, const LvLinkHalf *half,
                                       LvPlace place) {
  if (G_UNLIKELY(matcher->first_free == 0 && matcher->n_used + 1 >= matcher->halves.n_items))
    grow(matcher);
  LvWaitingHalf *halves = matcher->halves.items;
  uint32_t *link = bucket_of(matcher, &half->key);
  while (*link != 0 && !keys_equal(&halves[*link].half.key, &half->key))
    link = &halves[*link].next_key;
  if (*link != 0 && halves[*link].half.is_send != half->is_send)
    return take_oldest(matcher, link);

  uint32_t index = matcher->first_free;
  if (index != 0)
    matcher->first_free = halves[index].younger;
  else
    index = ++matcher->n_used;
  halves[index].half = *half;
  halves[index].place = place;
  halves[index].next_key = halves[index].younger = halves[index].youngest = 0;
  halves[index].is_free = false;
  if (*link == 0)
    *link = index;
  else
    halves[halves[*link].youngest].younger = index;
  halves[*link].youngest = index;
  return NULL;
}

void lv_link_matcher_prefetch(const LvLinkMatcher *matcher, const LvLinkKey *keys, size_t n_keys) {
  const LvWaitingHalf *halves = matcher->halves.items;
  for (size_t i = 0; matcher->halves.n_items > FIRST_CAPACITY && i < n_keys; i++) {
    const LvWaitingHalf *waiting = &halves[*bucket_of(matcher, &keys[i])];
    __builtin_prefetch(waiting);
    __builtin_prefetch(&waiting->half.tag);
    __builtin_prefetch(&waiting->youngest);
  }
}

void lv_link_matcher_foreach(const LvLinkMatcher *matcher, LvWaitingHalfFunc visit, void *data) {
  const LvWaitingHalf *halves = matcher->halves.items;
  for (uint32_t index = 1; index <= matcher->n_used; index++)
    if (!halves[index].is_free)
      visit(&halves[index], data);
}
