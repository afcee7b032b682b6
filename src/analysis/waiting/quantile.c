#include "analysis/waiting/quantile.h"

#include "analysis/radix-sort.h"

#define FEW_NUMBERS 32

static uint64_t key_of_number(const void *item, void *data) {
  return lv_sort_key_rising(*(const double *)item);
}

static int compare_numbers(const void *a, const void *b, void *data) {
  return LV_COMPARE(*(const double *)a, *(const double *)b);
}

double lv_quantile(double *numbers, size_t count, double share) {
  if (count > FEW_NUMBERS)
    lv_sort_by_key(numbers, count, sizeof *numbers, key_of_number, compare_numbers, NULL);
  for (size_t i = 1; i < count; i++) {
    const double number = numbers[i];
    size_t place = i;
    for (; place > 0 && numbers[place - 1] > number; place--)
      numbers[place] = numbers[place - 1];
    numbers[place] = number;
  }
  return numbers[(size_t)((double)(count - 1) * share)];
}
