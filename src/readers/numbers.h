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
LvParseResult lv_parse_any_fixed(LvToken token, int decimals, int64_t *value);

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

/* As lv_parse_any_fixed, with the usual form, such as 12.345678, done in place. */
static inline LvParseResult lv_parse_fixed(LvToken token, int decimals, int64_t *value) {
  const uint64_t points = lv_load_word(token.text) ^ 0x2e2e2e2e2e2e2e2eU;
  const uint64_t first_point = (points - 0x0101010101010101U) & ~points & 0x8080808080808080U;
  const size_t n_whole = first_point ? (size_t)__builtin_ctzll(first_point) / 8 : 0;
  const size_t n_fraction = token.length - n_whole - 1;
  if (n_whole == 0 || n_fraction - 1 >= (size_t)decimals)
    return lv_parse_any_fixed(token, decimals, value);

  uint64_t faults = 0;
  const char *fraction_text = token.text + n_whole + 1;
  const uint64_t whole = lv_parse_digits(token.text, n_whole, &faults);
  uint64_t fraction = lv_parse_digits(fraction_text, MIN(n_fraction, 8), &faults);
  if (n_fraction > 8) {
    const uint8_t last = (uint8_t)(fraction_text[8] - '0');
    faults |= last > 9;
    fraction = 10 * fraction + last;
  }
  if (faults)
    return lv_parse_any_fixed(token, decimals, value);
  *value = (int64_t)(whole * lv_power_of_ten((size_t)decimals) +
                     fraction * lv_power_of_ten((size_t)decimals - n_fraction));
  return LV_PARSED;
}
