#include "analysis/counters/count-walk.h"

#include <math.h>

#include "analysis/counters/counter-lookup.h"
#include "model/state-cursor.h"

#define STEPS_BETWEEN_CHECKS 65536

typedef union {
  LvTickSum whole;
  long double real; /* all end as this */
} Sum;

typedef struct {
  LvId path;
  uint32_t next; /* 1 + the index of another cell of this path, or 0 */
  LvCounterSet measured;
  LvTime ticks;
} Cell;

struct LvCountWalk {
  const LvTrace *trace;
  const LvId *counters;
  unsigned n_counters;
  LvId container;
  LvReadings *banks[LV_MAX_COUNTED]; /* one for each series; kept for the next container */
  unsigned n_banks;
  uint32_t *firsts; /* for each path, as Cell.next */
  GArray *cells;
  GArray *sums; /* `n_counters` for each cell */
  GArray *parts;
  LvCounts result;
};

LvCountWalk *lv_count_walk_new(const LvTrace *trace, const LvId *counters, unsigned n_counters) {
  G_STATIC_ASSERT(sizeof(Sum) == sizeof(long double));
  LvCountWalk *walk = g_new(LvCountWalk, 1);
  *walk = (LvCountWalk){.trace = trace,
                        .counters = counters,
                        .n_counters = n_counters,
                        .firsts = g_new0(uint32_t, trace->n_paths),
                        .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                        .sums = g_array_new(FALSE, TRUE, sizeof(Sum)),
                        .parts = g_array_new(FALSE, FALSE, sizeof(LvCountPart))};
  return walk;
}

void lv_count_walk_free(LvCountWalk *walk) {
  for (size_t i = 0; i < G_N_ELEMENTS(walk->banks); i++)
    g_free(walk->banks[i]);
  g_free(walk->firsts);
  g_array_unref(walk->cells);
  g_array_unref(walk->sums);
  g_array_unref(walk->parts);
  g_free(walk);
}

static void add_counter(LvCountWalk *walk, const LvTrack *track, unsigned index) {
  for (unsigned i = 0; i < walk->n_banks; i++)
    if (lv_readings_add(walk->banks[i], walk->trace, track, index))
      return;
  LvReadings **bank = &walk->banks[walk->n_banks++];
  *bank = *bank ?: g_new(LvReadings, 1);
  lv_readings_init(*bank, walk->trace, track);
  lv_readings_add(*bank, walk->trace, track, index);
}

bool lv_count_walk_open(LvCountWalk *walk, LvId container) {
  walk->container = container;
  walk->n_banks = 0;
  for (unsigned i = 0; i < walk->n_counters; i++) {
    const LvTrack *track = lv_counter_find_track(walk->trace, container, walk->counters[i]);
    if (track)
      add_counter(walk, track, i);
  }
  return walk->n_banks > 0;
}

static inline Sum *enter_cell(LvCountWalk *walk, LvId path, LvCounterSet measured, LvTime ticks) {
  uint32_t place = walk->firsts[path];
  while (place != 0 && g_array_index(walk->cells, Cell, place - 1).measured != measured)
    place = g_array_index(walk->cells, Cell, place - 1).next;
  if (G_UNLIKELY(place == 0)) {
    const Cell cell = {path, walk->firsts[path], measured, 0};
    place = walk->firsts[path] = g_array_append_val(walk->cells, cell)->len;
    g_array_set_size(walk->sums, place * walk->n_counters);
  }
  g_array_index(walk->cells, Cell, place - 1).ticks += ticks;
  return &g_array_index(walk->sums, Sum, (size_t)(place - 1) * walk->n_counters);
}

static inline void add_whole_step(const LvReadings *bank, Sum *sums) {
  for (unsigned i = 0, n = bank->n_counters; i < n; i++) {
    if (G_UNLIKELY(bank->counters[i].is_real))
      sums[bank->counters[i].index].real += bank->amounts[i].real;
    else
      sums[bank->counters[i].index].whole += bank->amounts[i].integer;
  }
}

static inline int64_t counted_by(int64_t amount, double share) {
  const double part = (double)amount * share + 0.5;
  return share < 1 && fabs(part) < 0x1p63 ? (int64_t)part : amount;
}

/* Rounds what was counted up to each end, so that the pieces of a step add up to it. */
static void add_piece(const LvReadings *bank, LvTime from, LvTime to, Sum *sums) {
  const double length = (double)(bank->end - bank->begin);
  const double first = (double)(from - bank->begin) / length;
  const double last = (double)(to - bank->begin) / length;
  for (unsigned i = 0; i < bank->n_counters; i++) {
    const LvNumber amount = bank->amounts[i];
    Sum *sum = &sums[bank->counters[i].index];
    if (bank->counters[i].is_real)
      sum->real += amount.real * (last - first);
    else
      sum->whole += counted_by(amount.integer, last) - counted_by(amount.integer, first);
  }
}

/* Where readings share a time, what was counted between the first two belongs to the path between
 * the first two transitions of that time, and so on. The rest belongs to the calls that stay open.
 */
static void add_instants(LvCountWalk *walk, LvReadings *bank, LvStateCursor next, LvTime time) {
  LvId path = next.path;
  for (; bank->end == time; lv_readings_next(bank)) {
    if (next.time == time) {
      const bool enters = lv_code_enters(lv_state_cursor_take(&next));
      path = next.time != time && enters ? walk->trace->paths[next.path].parent : next.path;
    }
    walk->result.impossible |= bank->impossible;
    if (bank->measured != 0)
      add_whole_step(bank, enter_cell(walk, path, bank->measured, 0));
  }
}

static inline void pass_readings(LvCountWalk *walk, const LvStateCursor *next, LvTime time) {
  for (unsigned i = 0; i < walk->n_banks; i++) {
    LvReadings *bank = walk->banks[i];
    if (bank->end != time)
      continue;
    lv_readings_next(bank);
    if (bank->end == time)
      add_instants(walk, bank, *next, time);
  }
}

/* From `time` until the next reading, or `end`; returns which it was. */
static inline LvTime add_span(LvCountWalk *walk, LvId path, LvTime time, LvTime end) {
  LvCounterSet measured = 0;
  for (unsigned i = 0; i < walk->n_banks; i++) {
    end = MIN(end, walk->banks[i]->end);
    measured |= walk->banks[i]->measured;
    walk->result.impossible |= walk->banks[i]->impossible;
  }
  if (measured == 0)
    return end;
  Sum *sums = enter_cell(walk, path, measured, end - time);
  for (unsigned i = 0; i < walk->n_banks; i++) {
    const LvReadings *bank = walk->banks[i];
    if (bank->begin == time && bank->end == end)
      add_whole_step(bank, sums);
    else if (bank->measured != 0)
      add_piece(bank, time, end, sums);
  }
  return end;
}

static void scale_sums(LvCountWalk *walk, const LvReadCounter *counter) {
  if (counter->is_real || counter->type->scale != rint(counter->type->scale))
    walk->result.fractional |= (LvCounterSet)1 << counter->index;
  for (size_t i = counter->index; i < walk->sums->len; i += walk->n_counters) {
    Sum *sum = &g_array_index(walk->sums, Sum, i);
    sum->real = (counter->is_real ? sum->real : (long double)sum->whole) * counter->type->scale;
  }
}

static void make_parts(LvCountWalk *walk, LvId track) {
  for (unsigned i = 0; i < walk->n_banks; i++)
    for (unsigned j = 0; j < walk->banks[i]->n_counters; j++)
      scale_sums(walk, &walk->banks[i]->counters[j]);
  g_array_set_size(walk->parts, walk->cells->len);
  walk->result.parts = (LvCountPart *)walk->parts->data;
  walk->result.n_parts = walk->cells->len;
  for (size_t i = 0; i < walk->cells->len; i++) {
    const Cell *cell = &g_array_index(walk->cells, Cell, i);
    const Sum *sums = &g_array_index(walk->sums, Sum, i * walk->n_counters);
    walk->result.parts[i] =
        (LvCountPart){walk->container, track, cell->path, cell->measured, cell->ticks, &sums->real};
    walk->firsts[cell->path] = 0;
  }
}

const LvCounts *lv_count_walk_run(LvCountWalk *walk, const LvTrack *states, LvTime from, LvTime to,
                                  GCancellable *cancellable) {
  const LvTrace *trace = walk->trace;
  walk->result = (LvCounts){0};
  g_array_set_size(walk->cells, 0);
  g_array_set_size(walk->sums, 0);
  for (unsigned i = 0; i < walk->n_banks; i++)
    lv_readings_seek(walk->banks[i], from);
  LvStateCursor next = lv_state_cursor_from(trace, states, from);

  LvTime time = from;
  for (uint64_t step = 1; time < to; step++) {
    if (step % STEPS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
      break;
    pass_readings(walk, &next, time);
    while (next.time == time)
      lv_state_cursor_take(&next);
    time = add_span(walk, next.path, time, MIN(next.time, to));
  }
  if (time == to && to == trace->info.end)
    pass_readings(walk, &next, time);
  make_parts(walk, states ? (LvId)(states - trace->tracks) : LV_NONE);
  return &walk->result;
}
