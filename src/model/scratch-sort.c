#include "scratch-sort.h"

#include "scratch.h"

/* Pieces of this size are sorted in private memory, and then merged. */
#define PIECE_BYTES ((uint64_t)256 << 10)

typedef struct {
  size_t size;
  GCompareFunc compare;
} Order;

static int compare_items(const void *first, const void *second, void *order) {
  return ((const Order *)order)->compare(first, second);
}

static bool is_sorted(const Order *order, const char *first, const char *end) {
  for (; first + order->size < end; first += order->size)
    if (order->compare(first, first + order->size) > 0)
      return false;
  return true;
}

/* `spare` has room for the right part, which is never the longer. */
static void merge(const Order *order, const char *first, char *middle, char *end, char *spare) {
  const size_t size = order->size;
  if (order->compare(middle - size, middle) <= 0)
    return;
  const char *left = middle;
  const char *right = mempcpy(spare, middle, (size_t)(end - middle));
  while (right > spare) {
    const bool takes_left = left > first && order->compare(left - size, right - size) > 0;
    end -= size;
    memcpy(end, takes_left ? (left -= size) : (right -= size), size);
  }
}

void lv_scratch_sort(void *items, uint64_t n_items, size_t item_size, GCompareFunc compare) {
  if (n_items < 2)
    return;
  Order order = {item_size, compare};
  char *bytes = items;
  const uint64_t total = n_items * item_size;
  const uint64_t piece = MAX(PIECE_BYTES / item_size, 1) * item_size;
  if (is_sorted(&order, bytes, bytes + total))
    return;
  for (uint64_t at = 0; at < total; at += piece)
    g_qsort_with_data(bytes + at, (int)(MIN(piece, total - at) / item_size), item_size,
                      compare_items, &order);
  lv_autoscratch char *spare = total > piece ? lv_scratch_alloc(total / 2) : NULL;
  for (uint64_t width = piece; width < total; width *= 2)
    for (uint64_t at = 0; at + width < total; at += 2 * width)
      merge(&order, bytes + at, bytes + at + width, bytes + MIN(at + 2 * width, total), spare);
}
