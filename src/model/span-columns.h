/* The columns that collectives and I/O operations begin with. */
#pragma once

#include "basics.h"

enum {
  LV_SPAN_BEGUN,
  LV_SPAN_LENGTH,
  LV_SPAN_BEGUN_TIE,
  LV_SPAN_DONE_TIE,
  LV_SPAN_N_COLUMNS,
};

static inline void lv_span_put(int64_t *row, LvMoment begun, LvMoment done) {
  row[LV_SPAN_BEGUN] = begun.time;
  row[LV_SPAN_LENGTH] = done.time - begun.time;
  row[LV_SPAN_BEGUN_TIE] = begun.tie;
  row[LV_SPAN_DONE_TIE] = done.tie;
}

static inline LvMoment lv_span_begun(const int64_t *row) {
  return (LvMoment){row[LV_SPAN_BEGUN], (uint32_t)row[LV_SPAN_BEGUN_TIE]};
}

static inline LvMoment lv_span_done(const int64_t *row) {
  return (LvMoment){row[LV_SPAN_BEGUN] + row[LV_SPAN_LENGTH], (uint32_t)row[LV_SPAN_DONE_TIE]};
}
