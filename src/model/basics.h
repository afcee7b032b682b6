/* The scalar types that every layer, and every reader plugin, shares. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Ticks of the trace's own clock. Within ±LV_TIME_LIMIT, so that any difference fits too. */
typedef int64_t LvTime;
#define LV_TIME_LIMIT (((LvTime)1 << 62) - 1)

/* An index into one of the trace's tables. */
typedef uint32_t LvId;
#define LV_NONE UINT32_MAX

/* Index 0 of each table is fixed. */
#define LV_ROOT 0U          /* the root container, and its type */
#define LV_EMPTY_STRING 0U  /* "" */
#define LV_EMPTY_PATH 0U    /* the empty call stack */
#define LV_NO_ATTRIBUTES 0U /* the empty attribute list */

/* 0xRRGGBB with LV_COLOR_DECLARED, or 0 where the trace gives no colour. */
typedef uint32_t LvColor;
#define LV_COLOR_DECLARED 0xff000000U

/* A size or tag that the trace does not record. */
#define LV_UNKNOWN (-1)

/* For sorting: -1, 0 or 1. */
#define LV_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A time on a container's main state track. Several transitions may share a time, so `tie` counts
 * those at this very time that came first: it tells which call the moment lies in. */
typedef struct {
  LvTime time;
  uint32_t tie;
} LvMoment;

typedef enum {
  LV_NUMBER_DOUBLE,
  LV_NUMBER_SIGNED,
  LV_NUMBER_UNSIGNED,
} LvNumberKind;

/* All 64 bits of a number. Its type or attribute says which member holds. */
typedef union {
  double real;
  int64_t integer;
  uint64_t natural;
} LvNumber;

static inline double lv_number_to_double(LvNumber number, LvNumberKind kind) {
  if (kind == LV_NUMBER_DOUBLE)
    return number.real;
  return kind == LV_NUMBER_SIGNED ? (double)number.integer : (double)number.natural;
}
