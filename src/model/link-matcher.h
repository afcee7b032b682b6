/* The link halves that wait for their partner. A zeroed matcher is an empty one. */
#pragma once

#include "builder.h"
#include "scratch.h"

typedef struct {
  LvLinkHalf half;
  LvPlace place;
  /* Indices, with 0 for none. The oldest half of a key stands for that key in its bucket. */
  uint32_t next_key;
  uint32_t younger;  /* with the same key */
  uint32_t youngest; /* only in the oldest */
  bool is_free;
} LvWaitingHalf;

typedef struct {
  LvScratchList halves; /* of LvWaitingHalf */
  uint32_t *buckets;
  uint32_t n_used;
  uint32_t first_free;
} LvLinkMatcher;

void lv_link_matcher_clear(LvLinkMatcher *matcher);

/* Takes out and returns the oldest partner of `half`, which holds until the next call. Without
 * one, `half` waits and the result is NULL. */
const LvLinkHalf *lv_link_matcher_pair(LvLinkMatcher *matcher, const LvLinkHalf *half,
                                       LvPlace place);

void lv_link_matcher_prefetch(const LvLinkMatcher *matcher, const LvLinkKey *keys, size_t n_keys);

typedef void (*LvWaitingHalfFunc)(const LvWaitingHalf *waiting, void *data);

void lv_link_matcher_foreach(const LvLinkMatcher *matcher, LvWaitingHalfFunc visit, void *data);
