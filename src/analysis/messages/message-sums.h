/* Adds up the messages of a scope. A message counts whole in the range in which it is sent, if
 * either end is among the scope's containers. The cost follows the range's messages. After a
 * cancellation the sums are incomplete. */
#pragma once

#include "analysis/analysis.h"

#define LV_UNKNOWN_SIZE_CLASS 64
#define LV_NO_GROUP (1U << 30)

typedef struct {
  uint64_t key;
  uint64_t count;
  __int128 bytes;
  LvTickSum time;
  uint64_t smallest; /* both only by size; LV_NO_COUNT until a size is known */
  uint64_t largest;
  uint64_t n_unsized;
  uint64_t n_backward;
  /* What the bandwidth leaves out. */
  __int128 untimed_bytes;
  LvTickSum unsized_time;
} LvMessageSum;

/* Each returns the LvMessageSums that have a message, in no set order. */

/* The key is sender << 32 | receiver. */
GArray *lv_message_sums_by_pair(const LvRequest *request);

/* The key is the number of bits in the size, or LV_UNKNOWN_SIZE_CLASS. */
GArray *lv_message_sums_by_size(const LvRequest *request);

/* The key is `sender_keys[sender] + receiver_keys[receiver]`, below `n_keys`. LV_NO_GROUP in either
 * leaves a message out. Memory follows `n_keys`, not the pairs. */
GArray *lv_message_sums_by_group(const LvRequest *request, const uint32_t *sender_keys,
                                 const uint32_t *receiver_keys, uint32_t n_keys);
