/* Bins for durations, with edges at round numbers of seconds. */
#pragma once

#include "model/trace.h"

#define LV_MAX_BINS 1000

/* What the bins must hold, in ticks. */
typedef struct {
  LvTime shortest;
  LvTime shortest_above_zero; /* 0 if there is none */
  LvTime longest;
} LvExtremes;

/* Read the members directly. */
typedef struct {
  LvTime *edges; /* bin i is [edges[i], edges[i + 1]) */
  uint32_t n;

  /*< private >*/
  uint16_t *guesses;
} LvBins;

/* `wanted` is 0 for a number that suits, and gives fewer only where ticks are too coarse. On a
 * logarithmic scale, what takes no time has a first bin to itself. */
LvBins lv_bins_new(const LvTrace *trace, LvExtremes extremes, bool is_logarithmic, uint32_t wanted);
void lv_bins_clear(LvBins *bins);

/* For people: the round number that an edge, 0 to `n`, is the nearest tick to. */
char *lv_bins_dup_label(const LvBins *bins, const LvTrace *trace, uint32_t edge);

#define LV_BINS_KEY_BITS 7

/* The place of a number's highest bit, and the bits after that. It grows with the number. */
static inline unsigned lv_bins_key(uint64_t offset) {
  const int shift = 63 - LV_BINS_KEY_BITS - __builtin_clzll(offset | 1U << LV_BINS_KEY_BITS);
  return ((unsigned)shift << LV_BINS_KEY_BITS) + (unsigned)(offset >> shift);
}

/* `ticks` lies within the extremes. */
static inline uint32_t lv_bins_find(const LvBins *bins, LvTime ticks) {
  uint32_t bin = bins->guesses[lv_bins_key(ticks - bins->edges[0])];
  while (ticks >= bins->edges[bin + 1])
    bin++;
  return bin;
}
