/* Sorting in scratch space gives the order of GLib's stable sort. */
#include "model/scratch-sort.h"

typedef struct {
  int32_t key;
  int32_t place;
  int32_t padding; /* so that no piece is a power of two */
} Item;

static int compare_items(const void *a, const void *b) {
  return LV_COMPARE(((const Item *)a)->key, ((const Item *)b)->key);
}

static void test_order_is_stable(void) {
  static const int32_t counts[] = {0, 1, 2, 1000, 21845, 21846, 43691, 150000};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    for (int32_t slope = -1; slope <= 1; slope++) {
      g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
      for (int32_t place = 0; place < counts[i]; place++)
        g_array_append_vals(items,
                            &(Item){slope * place + g_rand_int_range(random, 0, 50), place, 0}, 1);
      const size_t size = items->len * sizeof(Item);
      g_autofree Item *sorted = g_memdup2(items->data, size);
      lv_scratch_sort(sorted, items->len, sizeof(Item), compare_items);
      g_array_sort(items, compare_items);
      g_assert_cmpmem(sorted, size, items->data, size);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/scratch-sort/order-is-stable", test_order_is_stable);
  return g_test_run();
}
