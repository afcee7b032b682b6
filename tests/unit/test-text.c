/* The scanner's vector code and number parsing, against plain C. */
#include "fixture.h"

#include <inttypes.h>

#include "readers/byte-classes.h"
#include "readers/numbers.h"

static LvToken token_of(const char *text) {
  static char padded[128];
  memset(padded, '7', sizeof padded);
  const size_t length = g_strlcpy(padded, text, sizeof padded);
  padded[length] = '7';
  return (LvToken){padded, length};
}

static void test_byte_classes(void) {
  enum {
    N_WORDS = 64
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  uint8_t text[64 * N_WORDS];
  for (size_t i = 0; i < sizeof text; i++)
    text[i] = (uint8_t)g_rand_int(random);
  for (const LvClassifyFunc *classify = lv_byte_classifiers(); *classify; classify++) {
    for (int is_blank = 0; is_blank < 2; is_blank++) {
      const uint8_t low = is_blank ? 0 : ':';
      const uint8_t high = is_blank ? ' ' : ':';
      uint64_t separators[N_WORDS];
      uint64_t newlines[N_WORDS];
      size_t n_lines = (*classify)((const char *)text, N_WORDS, low, high, separators, newlines);
      for (size_t i = 0; i < sizeof text; i++) {
        g_assert_cmpint(newlines[i / 64] >> i % 64 & 1, ==, text[i] == '\n');
        g_assert_cmpint(separators[i / 64] >> i % 64 & 1, ==,
                        text[i] == '\n' || (text[i] >= low && text[i] <= high));
        n_lines -= text[i] == '\n';
      }
      g_assert_cmpuint(n_lines, ==, 0);
    }
  }
}

static void test_fixed(void) {
  static const struct {
    const char *text;
    int64_t value;
  } good[] = {{"0", 0},
              {".9", 900000000},
              {"5.", 5000000000},
              {"-0.0001", -100000},
              {"+1,5", 1500000000},
              {"1.5530193000000e+01", 15530193000},
              {"0.036645412545068", 36645413},
              {"1700000000.000000100", 1700000000000000100},
              {"0.00000000000000000000000000001E29", 1000000000},
              {"1.00000000000000000000000000009", 1000000000},
              {"1e-9999999", 0}};
  static const char *const bad[] = {"",   "-",    ".",   "1.2.3", "1e",
                                    "e5", "0x10", "1 2", "nan",   "1e5x"};
  int64_t value = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
    g_assert_cmpint(lv_parse_fixed(token_of(good[i].text), 9, &value), ==, LV_PARSED);
    g_assert_cmpint(value, ==, good[i].value);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
    g_assert_cmpint(lv_parse_fixed(token_of(bad[i]), 9, &value), ==, LV_NOT_A_NUMBER);
  g_assert_cmpint(lv_parse_fixed(token_of("4700000000"), 9, &value), ==, LV_TOO_LARGE);
  g_assert_cmpint(lv_parse_fixed(token_of("1e400"), 9, &value), ==, LV_NOT_A_NUMBER);
}

/* One byte changes at a time, so what the parser remembers is always nearly right. */
static void test_time_parser(void) {
  static const char *const starts[] = {"1.5", "12.345678", "0.123456789", "1234567.123456789",
                                       "1.e00000001"};
  static const char bytes[] = "01234567890123456789.e-x";
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int decimals = 0; decimals <= LV_MOST_DECIMALS; decimals += 3) {
    LvTimeParser parser = {.decimals = decimals};
    for (int round = 0; round < 5000; round++) {
      g_autofree char *text = g_strdup(starts[round / 20 % G_N_ELEMENTS(starts)]);
      text[g_rand_int_range(random, 0, (int)strlen(text))] =
          bytes[g_rand_int_range(random, 0, sizeof bytes - 1)];
      int64_t found = 0;
      int64_t right = 0;
      const LvParseResult result = lv_parse_fixed(token_of(text), decimals, &right);
      g_assert_cmpint(lv_time_parser_parse(&parser, token_of(text), &found), ==, result);
      g_assert_true(result != LV_PARSED || found == right);
    }
  }
}

static void test_doubles(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  double value = 0;
  for (int round = 0; round < 20000; round++) {
    g_autofree char *text = g_strdup_printf(
        "%" PRId64 ".%" PRId64 "e%d", fixture_random(random, -9, (int64_t)1 << round % 60),
        fixture_random(random, 0, (int64_t)1 << round % 37), g_rand_int_range(random, -30, 30));
    g_assert_true(lv_parse_double(token_of(text), &value));
    g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
  }
  g_assert_false(lv_parse_double(token_of("1e999"), &value));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/text/byte-classes", test_byte_classes);
  g_test_add_func("/text/fixed", test_fixed);
  g_test_add_func("/text/time-parser", test_time_parser);
  g_test_add_func("/text/doubles", test_doubles);
  return g_test_run();
}
