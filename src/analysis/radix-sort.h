/* Sorting by whole numbers, in linear time. */
#pragma once

#include "analysis/units.h"

typedef struct {
  uint64_t key;
  size_t index; /* of what it stands for */
} LvSortEntry;

/* The least key first. Equal ones keep their order. */
void lv_radix_sort(LvSortEntry *entries, size_t n_entries);
/* The same with the caller's room for as many, where they grow with a trace's records. */
void lv_radix_sort_with_spare(LvSortEntry *entries, LvSortEntry *spare, size_t n_entries);

/* An item with a lesser key must come first. */
typedef uint64_t (*LvSortKeyFunc)(const void *item, void *data);

/* Gives the order of g_qsort_with_data, but among many items it compares only those of equal keys,
 * and does so on all cores. */
void lv_sort_by_key(void *items, size_t n_items, size_t size, LvSortKeyFunc key,
                    GCompareDataFunc compare, void *data);

/* Asks for the memory that comparing these items will read. */
typedef void (*LvSortFetchFunc)(const void *items, size_t n_items, const void *data);

/* The same, for items that stand for something which lies elsewhere. `fetch` may be NULL. */
void lv_sort_by_key_full(void *items, size_t n_items, size_t size, LvSortKeyFunc key,
                         GCompareDataFunc compare, LvSortFetchFunc fetch, void *data);

/* The keys that put the greatest amount first. */
static inline uint64_t lv_sort_key_of_ticks(LvTickSum ticks) {
  return ~(uint64_t)CLAMP(ticks, 0, UINT64_MAX);
}

static inline uint64_t lv_sort_key_of_real(double amount) {
  const union {
    double real;
    uint64_t bits;
  } size = {amount > 0 ? amount : 0};
  return ~size.bits;
}

/* The key that puts the least first, of numbers of either sign. */
static inline uint64_t lv_sort_key_rising(double number) {
  return number < 0 ? lv_sort_key_of_real(-number) & INT64_MAX
                    : ~lv_sort_key_of_real(number) | UINT64_C(1) << 63;
}
