#include "analysis/bins.h"

#include <math.h>

#include "analysis/units.h"

#define MOST_BY_DEFAULT 60

/* Bins this many ticks wide may differ by one without it showing. */
#define MANY_TICKS 20

/* Round numbers in a decade, nearly evenly spaced on a logarithmic scale. */
typedef struct {
  int n_rungs;
  int tenths[10];
} Ladder;

static const Ladder fine = {10, {10, 12, 15, 20, 25, 30, 40, 50, 60, 80}};
static const Ladder medium = {5, {10, 15, 25, 40, 60}};
static const Ladder coarse = {3, {10, 20, 50}};

/* Rung 0 is 10^-19 s, which is less than any tick. */
static long double ticks_of_rung(const LvTrace *trace, const Ladder *ladder, int rung) {
  const int decade = rung / ladder->n_rungs - 20;
  return ladder->tenths[rung % ladder->n_rungs] * powl(10, decade) * trace->info.ticks_per_second;
}

static LvTime to_tick(long double ticks) {
  return ticks >= (long double)INT64_MAX ? INT64_MAX : llroundl(ticks);
}

static int find_rung_below(const LvTrace *trace, const Ladder *ladder, LvTime ticks) {
  int rung = 0;
  while (to_tick(ticks_of_rung(trace, ladder, rung + 1)) <= ticks)
    rung++;
  return rung;
}

static LvTime last_edge(const GArray *edges) {
  return g_array_index(edges, LvTime, edges->len - 1);
}

static void add_edge(GArray *edges, long double ticks) {
  const LvTime edge = to_tick(ticks);
  if (edges->len == 0 || edge > last_edge(edges))
    g_array_append_val(edges, edge);
}

static void list_linear_edges(GArray *edges, const LvTrace *trace, LvExtremes extremes,
                              uint32_t wanted) {
  const Ladder *ladder = wanted > 0 ? &fine : &coarse;
  const uint32_t most = wanted > 0 ? wanted : MOST_BY_DEFAULT;
  /* Unless more are asked for, three digits tell the edges apart. */
  const int highest_decade = find_rung_below(trace, ladder, extremes.longest) / ladder->n_rungs;
  for (int rung = wanted > 0 ? 0 : MAX(highest_decade - 2, 0) * ladder->n_rungs;; rung++) {
    const long double step = ticks_of_rung(trace, ladder, rung);
    if (step < 0.5L || (step < MANY_TICKS && fabsl(step - roundl(step)) > 1e-9L))
      continue;
    const long double first = floorl((extremes.shortest + 0.25L) / step);
    if (to_tick((first + most) * step) <= extremes.longest)
      continue;
    for (uint32_t i = 0; i <= most && (i < 2 || wanted > 0 || last_edge(edges) <= extremes.longest);
         i++)
      add_edge(edges, (first + i) * step);
    return;
  }
}

static void list_ladder_edges(GArray *edges, const LvTrace *trace, LvExtremes extremes) {
  const double n_decades = log10((double)extremes.longest / (double)extremes.shortest_above_zero);
  const Ladder *ladder = n_decades * fine.n_rungs <= MOST_BY_DEFAULT     ? &fine
                         : n_decades * medium.n_rungs <= MOST_BY_DEFAULT ? &medium
                                                                         : &coarse;
  int rung = find_rung_below(trace, ladder, extremes.shortest_above_zero);
  do
    add_edge(edges, ticks_of_rung(trace, ladder, rung++));
  while (last_edge(edges) <= extremes.longest);
}

/* Equal ratios, each edge rounded by a small part of its bin. */
static void list_geometric_edges(GArray *edges, const LvTrace *trace, LvExtremes extremes,
                                 uint32_t n) {
  const long double per_second = trace->info.ticks_per_second;
  const long double low =
      ticks_of_rung(trace, &fine, find_rung_below(trace, &fine, extremes.shortest_above_zero));
  const long double high =
      ticks_of_rung(trace, &fine, find_rung_below(trace, &fine, extremes.longest) + 1);
  const long double ratio = powl(high / low, 1.0L / MAX(n, 1));
  for (uint32_t i = 0; i < n; i++) {
    const long double seconds = low * powl(ratio, i) / per_second;
    const long double unit = powl(10, floorl(log10l(seconds * (1 - 1 / ratio) / 3)));
    add_edge(edges, i == 0 ? low : roundl(seconds / unit) * unit * per_second);
  }
  add_edge(edges, high);
}

/* For each key, the bin of the least duration that has it. */
static uint16_t *list_guesses(const LvBins *bins) {
  const unsigned n_keys = lv_bins_key(bins->edges[bins->n] - bins->edges[0]) + 1;
  uint16_t *guesses = g_new(uint16_t, n_keys);
  uint32_t bin = 0;
  for (unsigned key = 0; key < n_keys; key++) {
    while (bin + 1 < bins->n && lv_bins_key(bins->edges[bin + 1] - 1 - bins->edges[0]) < key)
      bin++;
    guesses[key] = (uint16_t)bin;
  }
  return guesses;
}

LvBins lv_bins_new(const LvTrace *trace, LvExtremes extremes, bool is_logarithmic,
                   uint32_t wanted) {
  GArray *edges = g_array_new(FALSE, FALSE, sizeof(LvTime));
  if (!is_logarithmic || extremes.longest == 0) {
    list_linear_edges(edges, trace, extremes, wanted);
  } else {
    if (extremes.shortest == 0)
      add_edge(edges, 0);
    if (wanted > 0)
      list_geometric_edges(edges, trace, extremes, wanted - edges->len);
    else
      list_ladder_edges(edges, trace, extremes);
  }
  LvBins bins = {.n = edges->len - 1};
  bins.edges = (LvTime *)g_array_free(edges, FALSE);
  bins.guesses = list_guesses(&bins);
  return bins;
}

void lv_bins_clear(LvBins *bins) {
  g_clear_pointer(&bins->edges, g_free);
  g_clear_pointer(&bins->guesses, g_free);
}

char *lv_bins_dup_label(const LvBins *bins, const LvTrace *trace, uint32_t edge) {
  const LvTime ticks = bins->edges[edge];
  if (ticks == 0)
    return g_strdup("0");
  long double unit = powl(10, 20) * trace->info.ticks_per_second;
  while (unit > 1 && to_tick(roundl(ticks / unit) * unit) != ticks)
    unit /= 10;
  return lv_format_time(trace, ticks, to_tick(ceill(unit - 1e-6L)));
}
