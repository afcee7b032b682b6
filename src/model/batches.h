/* Turns a loop over ranges of items into one over batches. */
#pragma once

#include "parallel.h"

typedef struct {
  size_t n_items;
  size_t size;
  LvParallelRangeFunc func;
  void *data;
} LvBatches;

/* An LvParallelFunc. */
static inline void lv_batches_run(size_t batch, unsigned worker, void *batches) {
  const LvBatches *all = batches;
  all->func(batch * all->size, MIN((batch + 1) * all->size, all->n_items), worker, all->data);
}

static inline size_t lv_batches_count(const LvBatches *batches) {
  return (batches->n_items + batches->size - 1) / batches->size;
}
