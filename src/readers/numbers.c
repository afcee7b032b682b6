#include "numbers.h"

#include <math.h>

#define MOST_DIGITS 19
#define LARGEST_EXPONENT 9999
#define LARGEST_EXACT_POWER 22

/* digits × 10^exponent. Digits beyond the first 19 are dropped. */
typedef struct {
  bool is_negative;
  uint64_t digits;
  int64_t exponent;
} Decimal;

static const char *read_sign(const char *next, const char *end, bool *is_negative) {
  *is_negative = next < end && *next == '-';
  return next + (next < end && (*next == '-' || *next == '+'));
}

static bool is_digit(char byte) {
  return (uint8_t)(byte - '0') <= 9;
}

static bool read_exponent(const char *next, const char *end, Decimal *decimal) {
  if (*next != 'e' && *next != 'E')
    return false;
  bool is_negative = false;
  next = read_sign(next + 1, end, &is_negative);
  int exponent = 0;
  const char *first = next;
  for (; next < end && is_digit(*next); next++)
    exponent = MIN(10 * exponent + (*next - '0'), LARGEST_EXPONENT);
  decimal->exponent += is_negative ? -exponent : exponent;
  return next == end && next > first;
}

static bool read_decimal(LvToken token, Decimal *decimal) {
  const char *end = token.text + token.length;
  *decimal = (Decimal){0};
  const char *next = read_sign(token.text, end, &decimal->is_negative);
  bool has_digits = false;
  bool is_after_point = false;
  for (int n_kept = 0; next < end; next++) {
    if (!is_digit(*next)) {
      if (is_after_point || (*next != '.' && *next != ','))
        break;
      is_after_point = true;
      continue;
    }
    has_digits = true;
    if (n_kept < MOST_DIGITS) {
      decimal->digits = 10 * decimal->digits + (uint64_t)(*next - '0');
      n_kept += decimal->digits != 0;
      decimal->exponent -= is_after_point;
    } else {
      decimal->exponent += !is_after_point;
    }
  }
  return has_digits && (next == end || read_exponent(next, end, decimal));
}

LvParseResult lv_parse_any_fixed(LvToken token, int decimals, int64_t *value) {
  Decimal decimal;
  if (!read_decimal(token, &decimal))
    return LV_NOT_A_NUMBER;
  uint64_t digits = decimal.digits;
  int64_t shift = decimal.exponent + decimals;
  for (; shift > 0 && digits != 0; shift--) {
    if (digits > LV_TIME_LIMIT / 10)
      return LV_TOO_LARGE;
    digits *= 10;
  }
  for (; shift < 0 && digits != 0; shift++)
    digits = (digits + (shift == -1 ? 5 : 0)) / 10;
  if (digits > LV_TIME_LIMIT)
    return LV_TOO_LARGE;
  *value = decimal.is_negative ? -(int64_t)digits : (int64_t)digits;
  return LV_PARSED;
}

bool lv_parse_double(LvToken token, double *value) {
  static const double powers[LARGEST_EXACT_POWER + 1] = {
      1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
      1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  Decimal decimal;
  if (!read_decimal(token, &decimal))
    return false;
  /* One operation on two exact doubles rounds correctly, ten times as fast as strtod. */
  if (decimal.digits < (uint64_t)1 << 53 && ABS(decimal.exponent) <= LARGEST_EXACT_POWER) {
    const double digits = decimal.is_negative ? -(double)decimal.digits : (double)decimal.digits;
    *value = decimal.exponent < 0 ? digits / powers[-decimal.exponent]
                                  : digits * powers[decimal.exponent];
    return true;
  }
  g_autofree char *text = g_strndup(token.text, token.length);
  *value = g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
  return isfinite(*value);
}
