#include "analysis/units.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <langinfo.h>
#include <math.h>

#include "analysis/decimal-digits.h"
#include "analysis/real-digits.h"

G_STATIC_ASSERT(LV_DURATION_SIZE >= LV_REAL_SIZE + sizeof " µs");

typedef struct {
  char symbol[sizeof "µs"];
  uint8_t length;
  int64_t per_second;
} TimeUnit;

static const TimeUnit time_units[] = {
    {"s", 1, 1},           {"ms", 2, 1000},          {"µs", 3, 1000000},
    {"ns", 2, 1000000000}, {"ps", 2, 1000000000000},
};

/* The largest unit of which `seconds` makes at least `least`. */
static const TimeUnit *unit_for(double seconds, double least) {
  const TimeUnit *unit = time_units;
  while (seconds != 0 && fabs(seconds) * (double)unit->per_second < least &&
         unit + 1 < time_units + G_N_ELEMENTS(time_units))
    unit++;
  return unit;
}

/* In a unit of `whole_per_second` there are no decimals. */
static char *write_seconds(char *out, double seconds, int64_t whole_per_second) {
  const TimeUnit *unit = unit_for(seconds, 0.9995);
  const double value = seconds * (double)unit->per_second;
  const int decimals = seconds != 0 && unit->per_second != whole_per_second
                           ? (fabs(value) < 99.95) + (fabs(value) < 9.995)
                           : 0;
  out = lv_write_fixed(out, value, decimals, nl_langinfo(RADIXCHAR));
  *out++ = ' ';
  return (char *)memcpy(out, unit->symbol, sizeof unit->symbol) + unit->length;
}

char *lv_write_duration(char *out, const LvTrace *trace, LvTickSum ticks) {
  const int64_t per_second = trace->info.ticks_per_second;
  /* Converting 128 bits is slow, and seldom needed. */
  const double real = ticks == (int64_t)ticks ? (double)(int64_t)ticks : (double)ticks;
  return write_seconds(out, real / (double)per_second, per_second);
}

char *lv_format_duration(const LvTrace *trace, LvTickSum ticks) {
  char text[LV_DURATION_SIZE];
  lv_write_duration(text, trace, ticks);
  return g_strdup(text);
}

char *lv_format_seconds(double seconds) {
  char text[LV_DURATION_SIZE];
  write_seconds(text, seconds, 0);
  return g_strdup(text);
}

char *lv_format_real(double number) {
  const double size = fabs(number);
  if (size >= 999.5 && size < 1e15)
    return number > 0 ? lv_format_count((uint64_t)llrint(number))
                      : g_strdup_printf("%'.0f", number);
  char text[LV_REAL_SIZE];
  lv_write_significant(text, number, 3, nl_langinfo(RADIXCHAR));
  return g_strdup(text);
}

char *lv_format_time(const LvTrace *trace, LvTime time, LvTime resolution) {
  const double step = lv_trace_seconds(trace, MAX(resolution, 1));
  const TimeUnit *unit = unit_for(MAX(fabs(lv_trace_seconds(trace, time)), step), 1 - 1e-12);
  const int decimals = (int)ceil(-log10(step * (double)unit->per_second) - 1e-9);

  char number[LV_DECIMAL_SIZE];
  *lv_write_decimal(number, (LvTickSum)time * unit->per_second, trace->info.ticks_per_second,
                    CLAMP(decimals, 0, LV_MAX_DECIMALS)) = '\0';
  GString *text = g_string_new(number);
  g_string_replace(text, ".", nl_langinfo(RADIXCHAR), 1);
  g_string_append_printf(text, " %s", unit->symbol);
  return g_string_free(text, FALSE);
}

char *lv_format_range(const LvTrace *trace, LvTime from, LvTime to) {
  const LvTime resolution = MAX((to - from) / 1000, 1);
  g_autofree char *rounded = lv_format_time(trace, from, resolution);
  g_autofree char *zero = lv_format_time(trace, 0, trace->info.ticks_per_second);
  const char *first = strpbrk(rounded, "123456789") ? rounded : zero;
  g_autofree char *last = lv_format_time(trace, to, resolution);
  g_autofree char *length = lv_format_duration(trace, to - from);
  /* Translators: a range of time and its length, as in "1.20 s to 1.25 s (50.0 ms)". */
  return g_strdup_printf(_("%s to %s (%s)"), first, last, length);
}

char *lv_format_exact_time(const LvTrace *trace, LvTime time) {
  const int64_t rate = trace->info.ticks_per_second;
  LvTime resolution = 1;
  while (rate / resolution % 10 == 0 && time / resolution % 10 == 0)
    resolution *= 10;
  return lv_format_time(trace, time, resolution);
}

char *lv_format_bytes(uint64_t bytes) {
  return g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
}

bool lv_bytes_parse(const char *text, int64_t *bytes) {
  static const char prefixes[] = "kmgt";
  g_autoptr(GString) plain = g_string_new(text);
  g_string_replace(plain, nl_langinfo(RADIXCHAR), ".", 1);
  if (!g_regex_match_simple("^[0-9]+(\\.[0-9]+)? *([kmgt]i?)?b?\\z", plain->str, G_REGEX_CASELESS,
                            0))
    return false;
  char *unit = NULL;
  double number = g_ascii_strtod(plain->str, &unit);
  unit += strspn(unit, " ");
  const char *prefix = *unit != '\0' ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;
  if (prefix)
    number *= pow(g_ascii_tolower(unit[1]) == 'b' ? 1000 : 1024, (double)(prefix - prefixes + 1));
  if (number >= (double)INT64_MAX)
    return false;
  *bytes = llround(number);
  return true;
}

char *lv_format_bandwidth(double bytes_per_second) {
  g_autofree char *bytes = lv_format_bytes((uint64_t)MIN(bytes_per_second + 0.5, 0x1p63));
  /* Translators: a size per second, as in “1.5 KiB/s”. */
  return g_strdup_printf(_("%s/s"), bytes);
}

char *lv_format_count(uint64_t count) {
  if (count >= 1000 && *nl_langinfo(THOUSEP) != '\0')
    return g_strdup_printf("%'" PRIu64, count);
  char digits[LV_DECIMAL_SIZE];
  *lv_write_decimal(digits, count, 1, 0) = '\0';
  return g_strdup(digits);
}

char *lv_format_ratio(double ratio) {
  char text[LV_REAL_SIZE + sizeof "<%"];
  char *end = text;
  double percent = 100 * ratio;
  if (ratio > 0 && ratio < 0.0005) {
    *end++ = '<';
    percent = 0.1;
  } else if (ratio < 1 && ratio >= 0.9995) {
    *end++ = '>';
    percent = 99.9;
  }
  g_stpcpy(lv_write_fixed(end, percent, 1, nl_langinfo(RADIXCHAR)), "%");
  return g_strdup(text);
}
