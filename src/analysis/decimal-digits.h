/* Whole numbers as digits, eight at a time, for output with millions of them. Each function returns
 * the end of its digits, adds no NUL, and may overwrite the 8 bytes at `out` even for fewer. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define LV_MAX_DECIMALS 18

static const uint64_t lv_powers_of_ten[LV_MAX_DECIMALS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
};

#define LV_EIGHT_DIGITS UINT64_C(100000000)

/* A digit in each byte, the first in the lowest. Each step halves all groups of digits at once. */
static inline uint64_t lv_spread_digits(uint32_t number) {
  const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & UINT64_C(0x000f000f000f000f);
  return tens | (pairs - 10 * tens) << 8;
}

static inline char *lv_write_spread_digits(char *out, uint64_t digits, int n_skipped) {
  const uint64_t text = GUINT64_TO_LE((digits | UINT64_C(0x3030303030303030)) >> 8 * n_skipped);
  return (char *)memcpy(out, &text, sizeof text) + 8 - n_skipped;
}

/* With zeros before it to make `n_digits`, which must be enough, and from 1 to 20. */
static inline char *lv_write_digits(char *out, uint64_t number, int n_digits) {
  if (n_digits > 16) {
    const uint64_t top = number / (LV_EIGHT_DIGITS * LV_EIGHT_DIGITS);
    out = lv_write_spread_digits(out, lv_spread_digits((uint32_t)top), 24 - n_digits);
    number %= LV_EIGHT_DIGITS * LV_EIGHT_DIGITS;
    n_digits = 16;
  }
  if (n_digits > 8) {
    const uint32_t top = (uint32_t)(number / LV_EIGHT_DIGITS);
    out = lv_write_spread_digits(out, n_digits == 9 ? (uint64_t)top << 56 : lv_spread_digits(top),
                                 16 - n_digits);
    number %= LV_EIGHT_DIGITS;
    n_digits = 8;
  }
  return lv_write_spread_digits(out, lv_spread_digits((uint32_t)number), 8 - n_digits);
}

/* For a number below 10^19. */
static inline char *lv_write_whole(char *out, uint64_t number) {
  if (number < 10) {
    *out = (char)('0' + number);
    return out + 1;
  }
  /* 1233 / 4096 is just below the digits that a bit is worth. */
  const int fewest = MIN((64 - __builtin_clzll(number)) * 1233 >> 12, LV_MAX_DECIMALS);
  return lv_write_digits(out, number, fewest + (number >= lv_powers_of_ten[fewest]));
}
