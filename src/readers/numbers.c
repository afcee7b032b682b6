#include "numbers.h"

#include <math.h>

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

/* Appends a run of digits, and returns its end. `n_dropped` counts those that did not fit. */
static inline const char *read_digits(const char *next, const char *end, uint64_t *digits,
                                      int64_t *n_dropped) {
  const uint64_t largest_with_room = 999999999999999999U;
  while (end - next >= 8 && *digits <= largest_with_room / 10000000) {
    uint64_t faults = 0;
    const uint64_t eight = lv_parse_digits(next, 8, &faults);
    if (faults)
      break;
    *digits = *digits * lv_power_of_ten(8) + eight;
    next += 8;
  }
  for (; next < end && is_digit(*next); next++) {
    if (*digits <= largest_with_room)
      *digits = 10 * *digits + (uint64_t)(*next - '0');
    else
      ++*n_dropped;
  }
  return next;
}

G_ALWAYS_INLINE static inline bool read_decimal(LvToken token, Decimal *decimal) {
  const char *end = token.text + token.length;
  *decimal = (Decimal){0};
  const char *first = read_sign(token.text, end, &decimal->is_negative);
  const char *next = read_digits(first, end, &decimal->digits, &decimal->exponent);
  bool has_digits = next > first;
  if (next < end && (*next == '.' || *next == ',')) {
    first = next + 1;
    next = read_digits(first, end, &decimal->digits, &decimal->exponent);
    decimal->exponent -= next - first;
    has_digits |= next > first;
  }
  return has_digits && (next == end || read_exponent(next, end, decimal));
}

static bool scale_decimal(Decimal decimal, int decimals, int64_t *value) {
  uint64_t digits = decimal.digits;
  int64_t shift = decimal.exponent + decimals;
  for (; shift > 0 && digits != 0; shift--) {
    if (digits > LV_TIME_LIMIT / 10)
      return false;
    digits *= 10;
  }
  for (; shift < 0 && digits != 0; shift++)
    digits = (digits + (shift == -1 ? 5 : 0)) / 10;
  if (digits > LV_TIME_LIMIT)
    return false;
  *value = decimal.is_negative ? -(int64_t)digits : (int64_t)digits;
  return true;
}

LvParseResult lv_parse_fixed(LvToken token, int decimals, int64_t *value) {
  Decimal decimal;
  if (!read_decimal(token, &decimal))
    return LV_NOT_A_NUMBER;
  if (scale_decimal(decimal, decimals, value))
    return LV_PARSED;
  /* What does not fit even as a whole number is damage, and no reason to give up decimals. */
  int64_t whole = 0;
  return scale_decimal(decimal, 0, &whole) ? LV_TOO_LARGE : LV_NOT_A_NUMBER;
}

LvParseResult lv_time_parser_learn(LvTimeParser *parser, LvToken token, int64_t *value) {
  const LvParseResult result = lv_parse_fixed(token, parser->decimals, value);
  const char *point = memchr(token.text, '.', token.length);
  const size_t n_decimals = point ? (size_t)(token.text + token.length - point - 1) : 0;
  const size_t n_last = MIN(n_decimals, 8);
  parser->n_last_digits = 0;
  if (result != LV_PARSED || n_decimals == 0 || n_decimals > (size_t)parser->decimals ||
      token.length - n_last > 8 || token.text[0] == '-' || !is_digit(point[1]))
    return result;
  uint64_t faults = 0;
  const uint64_t last = lv_parse_digits(token.text + token.length - n_last, n_last, &faults);
  if (faults)
    return result;
  parser->length = token.length;
  parser->n_last_digits = n_last;
  parser->prefix_mask = lv_word_mask(token.length - n_last);
  parser->prefix = lv_load_word(token.text) & parser->prefix_mask;
  parser->last_digit_value = (int64_t)lv_power_of_ten((size_t)parser->decimals - n_decimals);
  parser->prefix_value = *value - (int64_t)last * parser->last_digit_value;
  return result;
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
