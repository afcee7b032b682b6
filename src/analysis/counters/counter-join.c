#include "analysis/counters/counter-join.h"

#include <math.h>

#define NO_RUN LV_MAX_JOINED_RUNS

const char *const lv_anchor_counters[LV_ANCHOR_TIME] = {"PAPI_TOT_INS", "PAPI_TOT_CYC"};

/* Of the pieces of one run that have certain counters. */
typedef struct {
  bool exists;
  bool spins;
  long double anchors[LV_ANCHOR_NONE]; /* NaN unless it was measured throughout */
} Extent;

typedef struct {
  const LvMetric *metric;
  const LvMetricLookup *lookup;
  long double sums[LV_FORMULA_MAX_NAMES];
  long double ticks;
  bool scales_spinning; /* always by time, so the anchor of the rest tells more */
  LvMetricValue value;
} Total;

static inline bool is_of(const LvCountPiece *piece, unsigned run, LvCounterSet needed) {
  return piece->run == run && (piece->measured & needed) == needed;
}

static unsigned find_run(LvCountPieces pieces, LvCounterSet needed) {
  unsigned run = NO_RUN;
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end && run > 0; piece++)
    if ((piece->measured & needed) == needed)
      run = MIN(run, piece->run);
  return run;
}

/* Takes those of the first place off `rest`. */
static LvCountPieces take_place(LvCountPieces *rest) {
  const LvCountPiece *first = rest->first;
  while (rest->first < rest->end && rest->first->place == first->place)
    rest->first++;
  return (LvCountPieces){first, rest->first};
}

static Extent measure(LvCountPieces pieces, unsigned run, LvCounterSet needed) {
  Extent extent = {0};
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end; piece++) {
    if (!is_of(piece, run, needed))
      continue;
    extent.exists = true;
    extent.spins |= piece->spins;
    extent.anchors[LV_ANCHOR_TIME] += piece->ticks;
    for (unsigned anchor = 0; anchor < LV_ANCHOR_TIME; anchor++)
      extent.anchors[anchor] +=
          piece->measured >> anchor & 1 || piece->ticks == 0 ? piece->amounts[anchor] : NAN;
  }
  return extent;
}

static long double add_up(LvCountPieces pieces, unsigned run, LvCounterSet needed, unsigned place) {
  long double sum = 0;
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end; piece++)
    if (is_of(piece, run, needed))
      sum += piece->amounts[place];
  return sum;
}

static LvAnchor choose_anchor(const Extent *a, const Extent *b) {
  LvAnchor anchor = a->spins || b->spins ? LV_ANCHOR_TIME : LV_ANCHOR_INSTRUCTIONS;
  while (anchor < LV_ANCHOR_NONE && !(a->anchors[anchor] > 0 && b->anchors[anchor] > 0))
    anchor++;
  return anchor;
}

/* What takes counts over `source` to all of `target`. NaN where nothing can. */
static long double scale(Total *total, const Extent *source, const Extent *target) {
  const LvAnchor anchor = choose_anchor(source, target);
  if (anchor == LV_ANCHOR_NONE)
    return target->anchors[LV_ANCHOR_TIME] > 0 ? NAN : 1;
  const long double factor = target->anchors[anchor] / source->anchors[anchor];
  if (source->spins || target->spins)
    total->scales_spinning = true;
  else if (total->value.anchor == LV_ANCHOR_NONE || anchor > total->value.anchor)
    total->value.anchor = anchor;
  return factor;
}

static void add_together(Total *total, LvCountPieces pieces, unsigned run, long double factor,
                         long double time_factor) {
  const LvCounterSet needed = total->lookup->needed;
  long double ticks = 0;
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end; piece++)
    ticks += is_of(piece, run, needed) ? piece->ticks : 0;
  total->ticks += ticks * time_factor;
  for (unsigned i = 0; i < total->metric->n_counters; i++)
    total->sums[i] += add_up(pieces, run, needed, total->lookup->places[i]) * factor;
  total->value.runs |= 1U << run;
}

static void add_from_later_run(Total *total, LvCountPieces place, unsigned run) {
  const Extent own = measure(place, run, 0);
  if (!own.exists)
    return;
  const Extent earliest = measure(place, place.first->run, 0);
  if (place.first->run == run || own.spins || choose_anchor(&own, &earliest) == LV_ANCHOR_NONE) {
    add_together(total, place, run, 1, 1);
    return;
  }
  const long double own_ticks = own.anchors[LV_ANCHOR_TIME];
  add_together(total, place, run, scale(total, &own, &earliest),
               own_ticks > 0 ? earliest.anchors[LV_ANCHOR_TIME] / own_ticks : 1);
}

/* Adds nothing unless every counter has an estimate. */
static void add_estimate(Total *total, LvCountPieces pieces) {
  const Extent earliest = measure(pieces, find_run(pieces, 0), 0);
  Total next = *total;
  for (unsigned i = 0; i < total->metric->n_counters; i++) {
    const unsigned place = total->lookup->places[i];
    const LvCounterSet counter = (LvCounterSet)1 << place;
    const unsigned run = find_run(pieces, counter);
    if (run == NO_RUN)
      return;
    const Extent source = measure(pieces, run, counter);
    const bool is_whole = run == find_run(pieces, 0) &&
                          source.anchors[LV_ANCHOR_TIME] == earliest.anchors[LV_ANCHOR_TIME];
    const long double factor = is_whole ? 1 : scale(&next, &source, &earliest);
    if (isnan(factor))
      return;
    next.sums[i] += add_up(pieces, run, counter, place) * factor;
    next.value.runs |= 1U << run;
  }
  next.ticks += earliest.anchors[LV_ANCHOR_TIME];
  next.value.is_estimate = true;
  *total = next;
}

static bool has_each(LvCountPieces pieces, LvCounterSet needed) {
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end; piece++)
    needed &= ~piece->measured;
  return needed == 0;
}

LvMetricValue lv_pieces_evaluate(LvCountPieces pieces, const LvMetric *metric,
                                 const LvMetricLookup *lookup, int64_t ticks_per_second) {
  Total total;
  total.metric = metric;
  total.lookup = lookup;
  total.ticks = 0;
  total.scales_spinning = false;
  total.value = (LvMetricValue){.amount = NAN, .anchor = LV_ANCHOR_NONE};
  memset(total.sums, 0, MAX(metric->n_counters, 1) * sizeof *total.sums);
  const unsigned run = find_run(pieces, lookup->needed);
  if (run == 0) {
    add_together(&total, pieces, run, 1, 1);
  } else if (run != NO_RUN) {
    for (LvCountPieces rest = pieces; rest.first < rest.end;)
      add_from_later_run(&total, take_place(&rest), run);
  } else if (has_each(pieces, lookup->needed)) {
    for (LvCountPieces rest = pieces; rest.first < rest.end;)
      add_estimate(&total, take_place(&rest));
    /* The tracers saw different callers, or each thread kept to one set. */
    if (total.value.runs == 0)
      add_estimate(&total, pieces);
  }
  if (total.value.runs == 0)
    return total.value;
  if (total.scales_spinning)
    total.value.anchor = MIN(total.value.anchor, LV_ANCHOR_TIME);
  double sums[LV_FORMULA_MAX_NAMES];
  for (unsigned i = 0; i < metric->n_counters; i++)
    sums[i] = (double)total.sums[i];
  total.value.ticks = (LvTickSum)((double)total.ticks + 0.5);
  total.value.amount = metric->formula
                           ? lv_formula_evaluate(metric->formula, sums,
                                                 (double)total.ticks / (double)ticks_per_second)
                           : total.sums[0];
  return total.value;
}

static double compare_run(LvCountPieces pieces, unsigned run, LvAnchor *anchor) {
  long double differences[LV_ANCHOR_NONE] = {0};
  Extent all_earliest = {0};
  Extent all_own = {0};
  while (pieces.first < pieces.end) {
    const LvCountPieces place = take_place(&pieces);
    const Extent own = measure(place, run, 0);
    if (!own.exists || own.spins || place.first->run == run)
      continue;
    const Extent earliest = measure(place, place.first->run, 0);
    for (unsigned i = 0; i < LV_ANCHOR_NONE; i++) {
      differences[i] += fabsl(own.anchors[i] - earliest.anchors[i]);
      all_earliest.anchors[i] += earliest.anchors[i];
      all_own.anchors[i] += own.anchors[i];
    }
  }
  *anchor = choose_anchor(&all_earliest, &all_own);
  return *anchor == LV_ANCHOR_NONE ? NAN
                                   : (double)(differences[*anchor] / all_earliest.anchors[*anchor]);
}

double lv_pieces_disagreement(LvCountPieces pieces, LvAnchor *anchor) {
  uint32_t runs = 0;
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end; piece++)
    runs |= 1U << piece->run;
  double most = NAN;
  *anchor = LV_ANCHOR_NONE;
  for (unsigned run = 1; run < LV_MAX_JOINED_RUNS && runs >> run != 0; run++) {
    LvAnchor used = LV_ANCHOR_NONE;
    const double share = runs >> run & 1 ? compare_run(pieces, run, &used) : NAN;
    if (!isnan(share) && !(share <= most)) {
      most = share;
      *anchor = used;
    }
  }
  return most;
}

LvTickSum lv_pieces_ticks(LvCountPieces pieces) {
  const unsigned run = find_run(pieces, 0);
  LvTickSum ticks = 0;
  for (const LvCountPiece *piece = pieces.first; piece < pieces.end; piece++)
    ticks += piece->run == run ? piece->ticks : 0;
  return ticks;
}
