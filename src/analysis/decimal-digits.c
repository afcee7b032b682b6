/* Writes eight digits at a time, for output with millions of them. Each step returns the end of its
 * digits, and may overwrite the 8 bytes at `out` even for fewer. */
#include "analysis/decimal-digits.h"

#include <string.h>

#define EIGHT_DIGITS UINT64_C(100000000)

/* A digit in each byte, the first in the lowest. Each step halves all groups of digits at once. */
static inline uint64_t spread_digits(uint32_t number) {
  const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & UINT64_C(0x000f000f000f000f);
  return tens | (pairs - 10 * tens) << 8;
}

static inline char *write_spread_digits(char *out, uint64_t digits, int n_skipped) {
  const uint64_t text = GUINT64_TO_LE((digits | UINT64_C(0x3030303030303030)) >> 8 * n_skipped);
  return (char *)memcpy(out, &text, sizeof text) + 8 - n_skipped;
}

/* With zeros before it to make `n_digits`, which must be enough, and from 1 to 20. */
static inline char *write_digits(char *out, uint64_t number, int n_digits) {
  if (n_digits > 16) {
    const uint64_t top = number / (EIGHT_DIGITS * EIGHT_DIGITS);
    out = write_spread_digits(out, spread_digits((uint32_t)top), 24 - n_digits);
    number %= EIGHT_DIGITS * EIGHT_DIGITS;
    n_digits = 16;
  }
  if (n_digits > 8) {
    const uint32_t top = (uint32_t)(number / EIGHT_DIGITS);
    out = write_spread_digits(out, n_digits == 9 ? (uint64_t)top << 56 : spread_digits(top),
                              16 - n_digits);
    number %= EIGHT_DIGITS;
    n_digits = 8;
  }
  return write_spread_digits(out, spread_digits((uint32_t)number), 8 - n_digits);
}

/* For a number below 10^19. */
static inline char *write_whole(char *out, uint64_t number) {
  if (number < 10) {
    *out = (char)('0' + number);
    return out + 1;
  }
  /* 1233 / 4096 is just below the digits that a bit is worth. */
  const int fewest = MIN((64 - __builtin_clzll(number)) * 1233 >> 12, LV_MAX_DECIMALS);
  return write_digits(out, number, fewest + (number >= lv_powers_of_ten[fewest]));
}

static LvTickSum divide(LvTickSum dividend, uint64_t divisor) {
  return G_LIKELY(dividend <= UINT64_MAX) ? (uint64_t)dividend / divisor : dividend / divisor;
}

char *lv_write_decimal(char *out, LvTickSum ticks, int64_t ticks_per_unit, int decimals) {
  const LvTickSum size = ticks < 0 ? -ticks : ticks;
  const uint64_t scale = lv_powers_of_ten[decimals];
  LvTickSum whole = divide(size, ticks_per_unit);
  uint64_t fraction = (uint64_t)(size - whole * ticks_per_unit);
  if (scale != (uint64_t)ticks_per_unit && fraction != 0)
    fraction = (uint64_t)divide((LvTickSum)fraction * scale + ticks_per_unit / 2, ticks_per_unit);
  if (fraction == scale) {
    whole++;
    fraction = 0;
  }

  if (ticks < 0 && (whole != 0 || fraction != 0))
    *out++ = '-';
  const uint64_t split = 10 * lv_powers_of_ten[LV_MAX_DECIMALS];
  if (G_LIKELY(whole < split))
    out = write_whole(out, (uint64_t)whole);
  else
    out = write_digits(write_whole(out, (uint64_t)(whole / split)), (uint64_t)(whole % split),
                       LV_MAX_DECIMALS + 1);
  if (decimals == 0)
    return out;
  *out++ = '.';
  return write_digits(out, fraction, decimals);
}

int lv_exact_decimals(const LvTrace *trace) {
  int decimals = 9;
  while (decimals < LV_MAX_DECIMALS &&
         lv_powers_of_ten[decimals] < (uint64_t)trace->info.ticks_per_second)
    decimals++;
  return decimals;
}
