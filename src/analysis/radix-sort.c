#include "analysis/radix-sort.h"

#include <string.h>

#include "model/parallel.h"

#define DIGIT_BITS 11
#define N_DIGITS (1U << DIGIT_BITS)

#define LEAST_ITEMS_FOR_KEYS 512
#define ITEMS_PER_JOB 1024

typedef struct {
  char *items;
  const LvSortEntry *order;
  size_t n_items;
  size_t size;
  GCompareDataFunc compare;
  LvSortFetchFunc fetch;
  void *data;
} Ties;

static void sort_by_digit(const LvSortEntry *from, LvSortEntry *to, size_t n_entries, int shift) {
  size_t places[N_DIGITS] = {0};
  for (size_t i = 0; i < n_entries; i++)
    places[from[i].key >> shift & (N_DIGITS - 1)]++;
  for (size_t digit = 0, place = 0; digit < N_DIGITS; digit++) {
    const size_t count = places[digit];
    places[digit] = place;
    place += count;
  }
  for (size_t i = 0; i < n_entries; i++)
    to[places[from[i].key >> shift & (N_DIGITS - 1)]++] = from[i];
}

void lv_radix_sort_with_spare(LvSortEntry *entries, LvSortEntry *spare, size_t n_entries) {
  if (n_entries < 2)
    return;
  uint64_t varying = 0;
  for (size_t i = 1; i < n_entries; i++)
    varying |= entries[i].key ^ entries[0].key;
  LvSortEntry *sorted = entries;
  while (varying != 0) {
    const int shift = __builtin_ctzll(varying);
    LvSortEntry *other = sorted == entries ? spare : entries;
    sort_by_digit(sorted, other, n_entries, shift);
    sorted = other;
    varying &= ~((uint64_t)(N_DIGITS - 1) << shift);
  }
  if (sorted != entries)
    memcpy(entries, sorted, n_entries * sizeof *entries);
}

void lv_radix_sort(LvSortEntry *entries, size_t n_entries) {
  g_autofree LvSortEntry *spare = g_new0(LvSortEntry, n_entries);
  lv_radix_sort_with_spare(entries, spare, n_entries);
}

/* Takes the runs of equal keys that begin among the job's items. */
static void sort_ties(size_t job, unsigned worker, void *data) {
  const Ties *ties = data;
  const LvSortEntry *order = ties->order;
  const size_t limit = MIN((job + 1) * ITEMS_PER_JOB, ties->n_items);
  size_t first = job * ITEMS_PER_JOB;
  while (first > 0 && first < limit && order[first].key == order[first - 1].key)
    first++;
  if (ties->fetch)
    ties->fetch(ties->items + first * ties->size, limit - first, ties->data);
  for (size_t end = first; first < limit; first = end) {
    while (end < ties->n_items && order[end].key == order[first].key)
      end++;
    if (end - first > 1)
      g_qsort_with_data(ties->items + first * ties->size, (int)(end - first), ties->size,
                        ties->compare, ties->data);
  }
}

void lv_sort_by_key(void *items, size_t n_items, size_t size, LvSortKeyFunc key,
                    GCompareDataFunc compare, void *data) {
  lv_sort_by_key_full(items, n_items, size, key, compare, NULL, data);
}

void lv_sort_by_key_full(void *items, size_t n_items, size_t size, LvSortKeyFunc key,
                         GCompareDataFunc compare, LvSortFetchFunc fetch, void *data) {
  if (n_items < LEAST_ITEMS_FOR_KEYS) {
    g_qsort_with_data(items, (int)n_items, size, compare, data);
    return;
  }
  char *bytes = items;
  g_autofree LvSortEntry *order = g_new(LvSortEntry, n_items);
  for (size_t i = 0; i < n_items; i++)
    order[i] = (LvSortEntry){key(bytes + i * size, data), i};
  lv_radix_sort(order, n_items);
  g_autofree char *unsorted = g_memdup2(items, n_items * size);
  for (size_t i = 0; i < n_items; i++)
    memcpy(bytes + i * size, unsorted + order[i].index * size, size);
  lv_parallel_for((n_items + ITEMS_PER_JOB - 1) / ITEMS_PER_JOB, sort_ties,
                  &(Ties){bytes, order, n_items, size, compare, fetch, data});
}
