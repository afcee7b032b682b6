/* Sorting by keys gives the order of a stable sort by comparison. */
#include "analysis/radix-sort.h"

typedef struct {
  double amount;
  int tie;
  int place;
} Item;

static int compare_items(const void *first, const void *second, void *unused) {
  const Item *a = first;
  const Item *b = second;
  return LV_COMPARE(b->amount, a->amount) ?: LV_COMPARE(a->tie, b->tie);
}

static uint64_t key_of_real(const void *item, void *unused) {
  return lv_sort_key_of_real(((const Item *)item)->amount);
}

static uint64_t key_of_ticks(const void *item, void *unused) {
  return lv_sort_key_of_ticks((LvTickSum)((const Item *)item)->amount);
}

static void check(GRand *random, int n_items, int n_amounts, double step, LvSortKeyFunc key) {
  const size_t size = n_items * sizeof(Item);
  g_autofree Item *ours = g_malloc(size);
  for (int i = 0; i < n_items; i++)
    ours[i] =
        (Item){g_rand_int_range(random, -1, n_amounts) * step, g_rand_int_range(random, 0, 50), i};
  g_autofree Item *theirs = g_memdup2(ours, size);
  lv_sort_by_key(ours, n_items, sizeof(Item), key, compare_items, NULL);
  g_qsort_with_data(theirs, n_items, sizeof(Item), compare_items, NULL);
  g_assert_cmpmem(ours, size, theirs, size);
}

static void test_by_key(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int n_items = 3; n_items <= 30000; n_items *= 10) {
    for (int n_amounts = 1; n_amounts <= 100000; n_amounts *= 10) {
      check(random, n_items, n_amounts, 0.1, key_of_real);
      check(random, n_items, n_amounts, 1e15, key_of_ticks);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/radix-sort/by-key", test_by_key);
  return g_test_run();
}
