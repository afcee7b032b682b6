#include <math.h>

#include "analysis/counters/formula.h"

/* The counters are 12, 3 and 2 in the order in which they come, over 4 seconds. */
static double evaluate(const char *text) {
  g_autoptr(GError) error = NULL;
  g_autoptr(LvFormula) formula = lv_formula_parse(text, &error);
  g_assert_no_error(error);
  return lv_formula_evaluate(formula, (const double[]){12, 3, 2}, 4);
}

static void assert_refused(const char *text, const char *words) {
  g_autoptr(GError) error = NULL;
  g_assert_null(lv_formula_parse(text, &error));
  g_assert_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE);
  g_assert_nonnull(strstr(error->message, words));
}

static void test_arithmetic(void) {
  static const struct {
    const char *text;
    double value;
  } cases[] = {
      {"a", 12},          {"a+b*c", 18},   {"(a+b)*c", 30},   {"a-b-c", 7},
      {"a/b/c", 2},       {"a/(b-c)", 12}, {"-a+b", -9},      {"a*-b", -36},
      {"--a", 12},        {"-(a-b)", -9},  {" a / time ", 3}, {"1e3*a/.5", 24000},
      {"a-a", 0},         {"timer", 12},   {"\"time\"", 12},  {"'x-y z'/\"q'=\"", 4},
      {"perf::A.B/b", 4},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpfloat(evaluate(cases[i].text), ==, cases[i].value);
}

static void test_no_data(void) {
  g_assert_true(isnan(evaluate("a/(b-b)")));
  g_assert_true(isnan(evaluate("1/(a/0)")));
  g_assert_true(isnan(evaluate("a*1e308*10")));
}

static void test_errors(void) {
  assert_refused("", "incomplete");
  assert_refused("a+", "incomplete");
  assert_refused("a+*b", "at “*b”");
  assert_refused("a b", "at “b”");
  assert_refused("a^2", "at “^2”");
  assert_refused("(a", "parentheses");
  assert_refused("a)", "parentheses");
  assert_refused("()", "at “)”");
  assert_refused("'a", "quotation");
  assert_refused("2*time", "no counter");
  assert_refused("a*1e999", "at “1e999”");
}

static void test_size(void) {
  g_autoptr(GString) flat = g_string_new("a");
  g_autoptr(GString) nested = g_string_new(NULL);
  g_autoptr(GString) names = g_string_new("a");
  for (int i = 0; i < 10000; i++) {
    g_string_append(flat, "+a");
    g_string_append(nested, "a+(");
    g_string_append_printf(names, "+a%d", i);
  }
  g_assert_cmpfloat(evaluate(flat->str), ==, 12 * 10001);
  assert_refused(nested->str, "too long");
  assert_refused(names->str, "too long");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/formula/arithmetic", test_arithmetic);
  g_test_add_func("/formula/no-data", test_no_data);
  g_test_add_func("/formula/errors", test_errors);
  g_test_add_func("/formula/size", test_size);
  return g_test_run();
}
