/* Quantities as people read and type them, and times as exact decimals. Any thread may call these.
 * The lv_format_ functions follow the locale and return a string that the caller frees. */
#pragma once

#include <math.h>

#include "model/trace.h"

/* A sum of ticks over many rows, which 64 bits cannot always hold. */
__extension__ typedef __int128 LvTickSum;

/* As roundl, which is slow, and so is converting its result. */
static inline LvTickSum lv_round_ticks(long double ticks) {
  const long double size = fabsl(ticks);
  if (!(size < 0x1p52L))
    return (LvTickSum)roundl(ticks);
  int64_t whole = (int64_t)(double)size;
  whole += size - (long double)whole >= 0.5L;
  return ticks < 0 ? -whole : whole;
}

/* Three digits or more in the unit that suits: "1.25 ms", "340 ns", "7200 s". */
char *lv_format_duration(const LvTrace *trace, LvTickSum ticks);
char *lv_format_seconds(double seconds);

/* Room for any duration, and lv_format_duration into such room. Returns the NUL. */
#define LV_DURATION_SIZE 352
char *lv_write_duration(char *out, const LvTrace *trace, LvTickSum ticks);

/* Three digits or more: "1.25", "0.0031", "12,400". */
char *lv_format_real(double number);

/* A time on the trace's axis, with the decimals that tell apart times `resolution` ticks from each
 * other: "1.2500 s", "30.5 µs". Exact, also for epoch-sized times. */
char *lv_format_time(const LvTrace *trace, LvTime time, LvTime resolution);

/* "1.20 s to 1.25 s (50.0 ms)" */
char *lv_format_range(const LvTrace *trace, LvTime from, LvTime to);

/* To the tick, without trailing zeros: "1.25 s", "30.517 µs". */
char *lv_format_exact_time(const LvTrace *trace, LvTime time);

/* "1.5 KiB" */
char *lv_format_bytes(uint64_t bytes);

/* Reads "512", "4k" or "1.5 MiB", also with the locale's decimal comma. Prefixes are powers of
 * 1024, but for those written as "kB", "MB"… */
bool lv_bytes_parse(const char *text, int64_t *bytes);

/* "1.5 KiB/s" */
char *lv_format_bandwidth(double bytes_per_second);

/* "1,234,567" */
char *lv_format_count(uint64_t count);

/* 0.123 gives "12.3%". What is not quite 0 or 1 gives "<0.1%" or ">99.9%". */
char *lv_format_ratio(double ratio);

/* Room for any result of lv_write_decimal. */
#define LV_DECIMAL_SIZE 64

/* Writes `ticks / ticks_per_unit`, rounded to 0 to 18 `decimals`, whatever the locale and without
 * a NUL. Returns the end of the number; the rest of the room may have changed too. */
char *lv_write_decimal(char *out, LvTickSum ticks, int64_t ticks_per_unit, int decimals);

/* The decimals of a second that show every tick, and at least 9. */
int lv_exact_decimals(const LvTrace *trace);

/* A time as typed, before the trace is known: `digits` × 10^`exponent`. */
typedef struct {
  LvTickSum digits;
  int exponent;
  bool is_share; /* of the trace's extent; otherwise seconds on its axis */
} LvTimeSpec;

/* Reads "1.5s", "200ms", "30us", "7ns", "10%" or a bare number of seconds. */
bool lv_time_spec_parse(LvTimeSpec *spec, const char *text, GError **error);

/* The nearest tick, within ±LV_TIME_LIMIT. It may lie outside the trace. */
LvTime lv_time_spec_resolve(const LvTimeSpec *spec, const LvTrace *trace);
