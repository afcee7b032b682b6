/* Sorting by whole numbers, in linear time. */
#pragma once

#include "model/basics.h"

typedef struct {
  uint64_t key;
  size_t index; /* of what it stands for */
} LvSortEntry;

/* The least key first. Equal ones keep their order. */
void lv_radix_sort(LvSortEntry *entries, size_t n_entries);
