/* The quick writers of real numbers agree with printf to the last digit. */
#include <glib.h>
#include <math.h>

#include "analysis/decimal-digits.h"
#include "analysis/real-digits.h"

static void check(double number) {
  char ours[LV_REAL_SIZE];
  char theirs[LV_REAL_SIZE];
  for (int precision = 0; precision <= 18; precision++) {
    const char *end = lv_write_fixed(ours, number, precision, ".");
    g_snprintf(theirs, sizeof theirs, "%.*f", precision, number);
    g_assert_cmpstr(ours, ==, theirs);
    g_assert_true(end == ours + strlen(ours));
  }
  for (int precision = 1; precision <= 15; precision++) {
    const char *end = lv_write_significant(ours, number, precision, ".");
    g_snprintf(theirs, sizeof theirs, "%.*g", precision, number);
    g_assert_cmpstr(ours, ==, theirs);
    g_assert_true(end == ours + strlen(ours));
  }
}

static void test_edges(void) {
  const double edges[] = {0, 0.5, 1.5, 2.5, 0.125, 0.375, 9.995, 99.95, 999.5, DBL_MAX, INFINITY};
  for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
    check(edges[i]);
    check(-edges[i]);
  }
  for (int exponent = -25; exponent <= 20; exponent++) {
    const double power = pow(10, exponent);
    check(power);
    check(nextafter(power, 0));
    check(nextafter(power, INFINITY));
    check(power * 0.9995);
  }
}

static void test_random(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < 5000; i++) {
    check(g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -22, 18)));
    check(ldexp(g_rand_int_range(random, 0, 100000), -g_rand_int_range(random, 0, 20)));
  }
}

static void test_other_points(void) {
  char text[LV_REAL_SIZE];
  lv_write_fixed(text, -1.25, 3, ",");
  g_assert_cmpstr(text, ==, "-1,250");
  g_assert_true(lv_write_significant(text, 1.5e-9, 3, "٫") == text + strlen("1٫5e-09"));
  g_assert_cmpstr(text, ==, "1٫5e-09");
}

static void check_whole(uint64_t number) {
  char ours[LV_DECIMAL_SIZE];
  char theirs[LV_DECIMAL_SIZE];
  *lv_write_decimal(ours, number, 1, 0) = '\0';
  g_snprintf(theirs, sizeof theirs, "%" G_GUINT64_FORMAT, number);
  g_assert_cmpstr(ours, ==, theirs);
  for (int decimals = 1; decimals <= LV_MAX_DECIMALS; decimals++) {
    const uint64_t unit = lv_powers_of_ten[decimals];
    *lv_write_decimal(ours, number, (int64_t)unit, decimals) = '\0';
    g_snprintf(theirs, sizeof theirs, "%" G_GUINT64_FORMAT ".%0*" G_GUINT64_FORMAT, number / unit,
               decimals, number % unit);
    g_assert_cmpstr(ours, ==, theirs);
  }
}

static void test_whole(void) {
  for (uint64_t group = 0; group < 10000; group++)
    check_whole(group * 10001);
  for (int i = 0; i <= LV_MAX_DECIMALS; i++) {
    check_whole(lv_powers_of_ten[i]);
    check_whole(10 * lv_powers_of_ten[i] - 1);
  }
  for (int bit = 0; bit < 64; bit++) {
    check_whole(UINT64_C(1) << bit);
    check_whole((UINT64_C(1) << bit) - 1);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/real-digits/edges", test_edges);
  g_test_add_func("/real-digits/random", test_random);
  g_test_add_func("/real-digits/other-points", test_other_points);
  g_test_add_func("/real-digits/whole", test_whole);
  return g_test_run();
}
