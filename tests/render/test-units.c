#include "analysis/units.h"

static void assert_range(LvTime from, LvTime to, const char *expected) {
  const LvTrace trace = {.info.ticks_per_second = 1000000};
  g_autofree char *range = lv_format_range(&trace, from, to);
  g_assert_cmpstr(range, ==, expected);
}

static void test_range(void) {
  assert_range(0, 6678000, "0 s to 6.678 s (6.68 s)");
  assert_range(100, 6678000, "0 s to 6.678 s (6.68 s)");
  assert_range(2000, 6678000, "2 ms to 6.678 s (6.68 s)");
  assert_range(1200000, 1250000, "1.20000 s to 1.25000 s (50.0 ms)");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/units/range", test_range);
  return g_test_run();
}
