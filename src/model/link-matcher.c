#include "link-matcher.h"

#define FIRST_CAPACITY 1024
/* Buckets are small, and each stranger in one is a wait for memory. */
#define BUCKETS_PER_HALF ((size_t)4)

void lv_link_matcher_clear(LvLinkMatcher *matcher) {
  g_free(matcher->halves);
  g_free(matcher->buckets);
  *matcher = (LvLinkMatcher){0};
}

static uint32_t *bucket_of(const LvLinkMatcher *matcher, const LvLinkKey *key) {
  return &matcher->buckets[lv_link_key_hash(key) & (BUCKETS_PER_HALF * matcher->capacity - 1)];
}

static void grow(LvLinkMatcher *matcher) {
  g_autofree uint32_t *old_buckets = matcher->buckets;
  const uint32_t old_capacity = matcher->capacity;
  matcher->capacity = MAX(FIRST_CAPACITY, 2 * old_capacity);
  matcher->halves = g_renew(LvWaitingHalf, matcher->halves, matcher->capacity);
  matcher->buckets = g_new0(uint32_t, BUCKETS_PER_HALF * matcher->capacity);
  for (size_t i = 0; i < BUCKETS_PER_HALF * old_capacity; i++) {
    for (uint32_t index = old_buckets[i], next; index != 0; index = next) {
      LvWaitingHalf *waiting = &matcher->halves[index];
      uint32_t *bucket = bucket_of(matcher, &waiting->half.key);
      next = waiting->next_key;
      waiting->next_key = *bucket;
      *bucket = index;
    }
  }
}

static bool keys_equal(const LvLinkKey *a, const LvLinkKey *b) {
  return ((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
          (a->words[2] ^ b->words[2])) == 0;
}

static const LvLinkHalf *take_oldest(LvLinkMatcher *matcher, uint32_t *link) {
  const uint32_t index = *link;
  LvWaitingHalf *oldest = &matcher->halves[index];
  *link = oldest->next_key;
  if (oldest->younger != 0) {
    matcher->halves[oldest->younger].next_key = oldest->next_key;
    matcher->halves[oldest->younger].youngest = oldest->youngest;
    *link = oldest->younger;
  }
  oldest->younger = matcher->first_free;
  matcher->first_free = index;
  return &oldest->half;
}

const LvLinkHalf *lv_link_matcher_pair(LvLinkMatcher *matcher, const LvLinkHalf *half,
                                       LvPlace place) {
  if (G_UNLIKELY(matcher->first_free == 0 && matcher->n_used + 1 >= matcher->capacity))
    grow(matcher);
  LvWaitingHalf *halves = matcher->halves;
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
  halves[index].next_key = halves[index].younger = 0;
  if (*link == 0)
    *link = index;
  else
    halves[halves[*link].youngest].younger = index;
  halves[*link].youngest = index;
  return NULL;
}

void lv_link_matcher_prefetch(const LvLinkMatcher *matcher, const LvLinkKey *keys, size_t n_keys) {
  for (size_t i = 0; matcher->capacity > FIRST_CAPACITY && i < n_keys; i++) {
    const LvWaitingHalf *waiting = &matcher->halves[*bucket_of(matcher, &keys[i])];
    __builtin_prefetch(waiting);
    __builtin_prefetch(&waiting->half.tag);
    __builtin_prefetch(&waiting->youngest);
  }
}

void lv_link_matcher_foreach(const LvLinkMatcher *matcher, LvWaitingHalfFunc visit, void *data) {
  for (size_t i = 0; i < BUCKETS_PER_HALF * matcher->capacity; i++)
    for (uint32_t key = matcher->buckets[i]; key != 0; key = matcher->halves[key].next_key)
      for (uint32_t index = key; index != 0; index = matcher->halves[index].younger)
        visit(&matcher->halves[index], data);
}
