/* Numbers in a chunk of text, whatever the locale. A decimal comma counts as a point. These may
 * read 8 bytes past a token, as a chunk allows. */
#pragma once

#include "scanner.h"

typedef enum {
  LV_PARSED,
  LV_NOT_A_NUMBER,
  LV_TOO_LARGE,
} LvParseResult;

#define LV_MOST_DECIMALS 9

/* The number times 10^`decimals`, rounded, within ±LV_TIME_LIMIT. No double is involved, so an
 * epoch-sized time keeps its nanoseconds. */
LvParseResult lv_parse_fixed(LvToken token, int decimals, int64_t *value);

/* Correctly rounded. False for infinities and NaN too. */
bool lv_parse_double(LvToken token, double *value);

/* The value of 1 to 8 digits. Any other byte among them sets a bit in `faults`. */
static inline uint64_t lv_parse_digits(const char *text, size_t length, uint64_t *faults) {
  uint64_t digits = (lv_load_word(text) ^ 0x3030303030303030U) << (64 - 8 * length);
  *faults |= (digits | (digits + 0x0606060606060606U)) & 0xf0f0f0f0f0f0f0f0U;
  digits = (digits * 2561) >> 8 & 0x00ff00ff00ff00ffU;
  digits = (digits * 6553601) >> 16 & 0x0000ffff0000ffffU;
  return (digits * 42949672960001U) >> 32;
}

static inline uint64_t lv_power_of_ten(size_t exponent) {
  static const uint32_t powers[LV_MOST_DECIMALS + 1] = {
      1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
  return powers[exponent];
}

/* Parses times, as lv_parse_fixed does. The next time nearly always has the length and the first
 * bytes of the one before, so only its last digits are read. Zeroed but for `decimals`, it is new.
 */
typedef struct {
  int decimals;
  size_t length;
  size_t n_last_digits; /* 0 while nothing is remembered */
  uint64_t prefix;
  uint64_t prefix_mask;
  int64_t prefix_value;
  int64_t last_digit_value;
} LvTimeParser;

LvParseResult lv_time_parser_learn(LvTimeParser *parser, LvToken token, int64_t *value);

static inline LvParseResult lv_time_parser_parse(LvTimeParser *parser, LvToken token,
                                                 int64_t *value) {
  if (G_LIKELY(token.length == parser->length && parser->n_last_digits > 0 &&
               (lv_load_word(token.text) & parser->prefix_mask) == parser->prefix)) {
    uint64_t faults = 0;
    const uint64_t digits = lv_parse_digits(token.text + token.length - parser->n_last_digits,
                                            parser->n_last_digits, &faults);
    *value = parser->prefix_value + (int64_t)digits * parser->last_digit_value;
    if (G_LIKELY(!faults))
      return LV_PARSED;
  }
  return lv_time_parser_learn(parser, token, value);
}
