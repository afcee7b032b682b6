#include "analysis/real-digits.h"

#include <math.h>

#include "analysis/decimal-digits.h"
#include "analysis/units.h"

/* Between these, a mantissa times a power of ten fits an LvTickSum, and so does the shift. */
#define LEAST_QUICK 1e-20
#define MOST_QUICK 1e15

#define LEAST_WITHOUT_EXPONENT 1e-4

static int64_t power_of_ten(int exponent) {
  return (int64_t)lv_powers_of_ten[exponent];
}

/* `size` × `scale`, rounded from its exact value, with ties to even. `size` is no subnormal. */
static LvTickSum round_scaled(double size, int64_t scale) {
  if (size == 0)
    return 0;
  const GDoubleIEEE754 parts = {size};
  const int64_t mantissa = ((int64_t)1 << (DBL_MANT_DIG - 1)) |
                           (int64_t)parts.mpn.mantissa_high << 32 | parts.mpn.mantissa_low;
  const int shift = DBL_MANT_DIG - 1 + G_IEEE754_DOUBLE_BIAS - parts.mpn.biased_exponent;
  const LvTickSum product = (LvTickSum)mantissa * scale;
  return (product + ((LvTickSum)1 << (shift - 1)) - 1 + (product >> shift & 1)) >> shift;
}

/* Replaces the full stop in a number that ends at `end`. */
static char *set_point(char *start, char *end, const char *point) {
  *end = '\0';
  char *stop = point[0] == '.' ? NULL : strchr(start, '.');
  if (stop == NULL)
    return end;
  const size_t length = strlen(point);
  memmove(stop + length, stop + 1, end - stop);
  for (size_t i = 0; i < length; i++)
    stop[i] = point[i];
  return end + length - 1;
}

static char *write_slowly(char *out, double number, int precision, char style, const char *point) {
  char format[16];
  g_snprintf(format, sizeof format, "%%.%d%c", precision, style);
  g_ascii_formatd(out, LV_REAL_SIZE, format, number);
  return set_point(out, out + strlen(out), point);
}

static char *write_sign(char *out, double number) {
  *out = '-';
  return out + (signbit(number) != 0);
}

char *lv_write_fixed(char *out, double number, int decimals, const char *point) {
  const double size = fabs(number);
  if (size != 0 && !(size >= LEAST_QUICK && size < MOST_QUICK))
    return write_slowly(out, number, decimals, 'f', point);
  const int64_t scale = power_of_ten(decimals);
  char *end = lv_write_decimal(write_sign(out, number), round_scaled(size, scale), scale, decimals);
  return set_point(out, end, point);
}

char *lv_write_significant(char *out, double number, int n_digits, const char *point) {
  const double size = fabs(number);
  const int64_t limit = power_of_ten(n_digits);
  if (size == 0)
    return lv_write_fixed(out, number, 0, point);
  if (!(size >= LEAST_WITHOUT_EXPONENT && size < (double)limit - 1))
    return write_slowly(out, number, n_digits, 'g', point);

  /* From the most decimals that there can be, down to those that leave `n_digits`. */
  int decimals = size < 1 ? n_digits + 3 : n_digits - 1;
  int64_t scale = power_of_ten(decimals);
  LvTickSum digits = round_scaled(size, scale);
  for (; digits >= limit; decimals--) {
    scale /= 10;
    digits = round_scaled(size, scale);
  }
  char *end = lv_write_decimal(write_sign(out, number), digits, scale, decimals);
  while (decimals > 0 && end[-1] == '0')
    end--;
  return set_point(out, end - (end[-1] == '.'), point);
}
