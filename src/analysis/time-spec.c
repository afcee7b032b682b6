/* Times as people type them. */
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <langinfo.h>

#include "analysis/units.h"

#define MAX_DIGITS 36 /* of a typed number; an LvTickSum holds 38 */
#define MAX_EXPONENT 1000

/* People type numbers as they are shown, so the locale's decimal comma counts too. */
static bool is_point(char c) {
  return c == '.' || c == *nl_langinfo(RADIXCHAR);
}

/* Returns what follows the number, or NULL if there is none. */
static const char *parse_number(LvTimeSpec *spec, const char *text) {
  const bool is_negative = *text == '-';
  if (*text == '-' || *text == '+')
    text++;

  bool has_digit = false;
  bool is_past_point = false;
  int n_digits = 0;
  for (; g_ascii_isdigit(*text) || (is_point(*text) && !is_past_point); text++) {
    if (is_point(*text)) {
      is_past_point = true;
      continue;
    }
    has_digit = true;
    if (n_digits < MAX_DIGITS) {
      spec->digits = 10 * spec->digits + (*text - '0');
      n_digits += spec->digits != 0;
    } else {
      spec->exponent++;
    }
    spec->exponent -= is_past_point;
  }
  if (is_negative)
    spec->digits = -spec->digits;

  if (*text == 'e' || *text == 'E') {
    char *end = NULL;
    const int64_t exponent = g_ascii_strtoll(text + 1, &end, 10);
    if (end == text + 1)
      return NULL;
    spec->exponent += (int)CLAMP(exponent, -MAX_EXPONENT, MAX_EXPONENT);
    text = end;
  }
  return has_digit ? text : NULL;
}

bool lv_time_spec_parse(LvTimeSpec *spec, const char *text, GError **error) {
  static const struct {
    const char *suffix;
    int exponent;
  } suffixes[] = {{"", 0},    {"s", 0},   {"ms", -3},  {"us", -6}, {"µs", -6},
                  {"μs", -6}, {"ns", -9}, {"ps", -12}, {"%", -2}};

  *spec = (LvTimeSpec){0};
  const char *rest = parse_number(spec, text);
  for (size_t i = 0; rest != NULL && i < G_N_ELEMENTS(suffixes); i++) {
    if (g_str_equal(rest + strspn(rest, " "), suffixes[i].suffix)) {
      spec->exponent += suffixes[i].exponent;
      spec->is_share = suffixes[i].suffix[0] == '%';
      return true;
    }
  }
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
              _("“%s” is not a time. Write it like 1.5s, 200ms, 30us, 7ns or 10%%."), text);
  return false;
}

/* `digits` × 10^`exponent` × `factor`, rounded; or some value beyond any time. */
static LvTickSum scale(LvTickSum digits, int exponent, int64_t factor) {
  const LvTickSum beyond = (LvTickSum)4 * LV_TIME_LIMIT;
  LvTickSum product = 0;
  while (__builtin_mul_overflow(digits, factor, &product)) {
    digits /= 10;
    exponent++;
  }
  for (; exponent > 0 && product < beyond; exponent--)
    product *= 10;
  for (; exponent < 0; exponent++)
    product = product / 10 + (exponent == -1 && product % 10 >= 5);
  return MIN(product, beyond);
}

LvTime lv_time_spec_resolve(const LvTimeSpec *spec, const LvTrace *trace) {
  const LvTraceInfo *info = &trace->info;
  const int sign = spec->digits < 0 ? -1 : 1;
  const int64_t factor = spec->is_share ? info->end - info->start : info->ticks_per_second;
  const LvTickSum time = (spec->is_share ? info->start : 0) +
                         sign * scale(sign * spec->digits, spec->exponent, factor);
  return (LvTime)CLAMP(time, -LV_TIME_LIMIT, LV_TIME_LIMIT);
}
