#include "analysis/radix-sort.h"

#include <string.h>

#define DIGIT_BITS 11
#define N_DIGITS (1U << DIGIT_BITS)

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

void lv_radix_sort(LvSortEntry *entries, size_t n_entries) {
  if (n_entries < 2)
    return;
  uint64_t varying = 0;
  for (size_t i = 1; i < n_entries; i++)
    varying |= entries[i].key ^ entries[0].key;
  g_autofree LvSortEntry *spare = g_new0(LvSortEntry, n_entries);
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
