#include "analysis/state-sweep-private.h"

#define MAX_SHIFT 24

/* Above this many transitions to a cell, summaries beat reading them all. */
#define DENSE_TRANSITIONS 40

LvCells lv_cells_divide(LvTime from, LvTime to, uint32_t n_cells, int64_t *edges) {
  const int shift = CLAMP(__builtin_clzll(to - from) - 2, 0, MAX_SHIFT);
  const int64_t length = (to - from) << shift;
  const int64_t whole = length / n_cells;
  const int64_t rest = length % n_cells;
  for (uint32_t i = 0; i <= n_cells; i++)
    edges[i] = whole * i + rest * i / n_cells;
  return (LvCells){from, shift, edges, n_cells};
}

LvSweep *lv_sweep_new(const uint32_t *key_of_path, uint32_t n_keys) {
  LvSweep *sweep = g_new0(LvSweep, 1);
  sweep->key_of_path = key_of_path;
  sweep->n_keys = n_keys;
  while ((n_keys - 1) >> sweep->group_shift >= 64)
    sweep->group_shift++;
  sweep->amounts = g_new0(Amount, (size_t)64 << sweep->group_shift);
  return sweep;
}

LvSweep *lv_sweep_new_exact(const uint32_t *key_of_path, uint32_t n_keys) {
  LvSweep *sweep = lv_sweep_new(key_of_path, n_keys);
  sweep->exact = g_new0(Exact, 1);
  sweep->exact->listed = g_new(uint32_t, n_keys);
  sweep->exact->is_listed = g_new0(bool, n_keys);
  sweep->exact->is_listed[0] = true; /* so that it never enters the list */
  return sweep;
}

void lv_sweep_set_keys(LvSweep *sweep, const uint32_t *key_of_path) {
  sweep->key_of_path = key_of_path;
}

void lv_sweep_free(LvSweep *sweep) {
  if (!sweep)
    return;
  if (sweep->exact) {
    g_free(sweep->exact->part_amounts);
    g_free(sweep->exact->listed);
    g_free(sweep->exact->is_listed);
    g_free(sweep->exact);
  }
  g_free(sweep->amounts);
  g_free(sweep->runs);
  g_free(sweep->edges);
  g_free(sweep->strays);
  g_free(sweep->terms);
  g_free(sweep->parts);
  g_free(sweep);
}

/* The last of the `count` blocks from `first` that starts by `time`, or else `first`. */
G_ALWAYS_INLINE static inline uint64_t bisect(const LvBlock *blocks, uint64_t first, uint64_t count,
                                              LvTime time) {
  for (; count > 1; count -= count / 2)
    first += blocks[first + count / 2].start <= time ? count / 2 : 0;
  return first;
}

uint64_t lv_sweep_find_block(const LvSeries *series, uint64_t first, LvTime time) {
  const LvBlock *blocks = series->blocks;
  const uint64_t last = series->n_blocks - 1;
  if (first == last || time < blocks[first + 1].start)
    return first;
  if (time >= blocks[last].start)
    return last;
  const double share =
      (double)(time - blocks[first].start) / (double)(blocks[last].start - blocks[first].start);
  uint64_t low = first + (uint64_t)(share * (double)(last - first));
  uint64_t high = low;
  for (uint64_t step = 4; blocks[low].start > time; step *= 4) {
    high = low;
    low -= MIN(step, low - first);
  }
  for (uint64_t step = 4; blocks[high].start <= time; step *= 4) {
    low = high;
    high = MIN(high + step, last);
  }
  return bisect(blocks, low, high - low, time);
}

/* Makes one run of the cells from `cell` on that end by `time`, and returns the cell after it. */
static uint32_t close_uniform_cells(LvSweep *sweep, const LvCells *cells, uint32_t cell,
                                    uint32_t key, LvTime time) {
  uint32_t end = cells->n_cells;
  if (time <= lv_cells_tick(cells, end)) {
    const int64_t position = (time - cells->origin) << cells->shift;
    for (end = cell; end < cells->n_cells && cells->edges[end + 1] <= position;)
      end++;
  }
  if (end == cell)
    return cell;
  *reserve_parts(sweep) = (LvPart){key, 1};
  if (sweep->exact)
    sweep->exact->part_amounts[sweep->n_parts] = cells->edges[end] - cells->edges[cell];
  sweep->n_parts += key != 0;
  sweep->runs[sweep->n_runs++] = (LvCellRun){end, sweep->n_parts};
  return end;
}

/* The open cell, up to the last transition read. */
typedef struct {
  uint64_t position;
  uint64_t mask;
  uint32_t key;
} Cursor;

/* Reads a block's transitions from `row` on, up to `tick`, and returns the row after them. */
G_ALWAYS_INLINE static inline unsigned read_until(Walk walk, const Block *block, unsigned row,
                                                  LvTime tick, Cursor *cursor) {
  for (; row < block->n_rows; row++) {
    const LvTime time = lv_column_get(&block->times, row);
    if (time > tick)
      break;
    walk.amounts[cursor->key].own += position_of(walk, time) - cursor->position;
    cursor->mask |= meet(walk, cursor->key);
    cursor->position = position_of(walk, time);
    cursor->key = key_at(walk, block, row);
  }
  return row;
}

G_ALWAYS_INLINE static inline void sweep_transitions(LvSweep *sweep, Walk walk,
                                                     const LvSeries *series, uint64_t index,
                                                     const LvCells *cells) {
  Block block = open_block(walk, series, index);
  Cursor cursor = {0};
  unsigned row = 0;
  for (; row < block.n_rows && lv_column_get(&block.times, row) <= lv_cells_tick(cells, 0); row++)
    cursor.key = key_at(walk, &block, row);

  for (uint32_t cell = 0; cell < cells->n_cells;) {
    cursor.position = cells->edges[cell];
    cursor.mask = 0;
    const LvTime tick = lv_cells_tick(cells, cell + 1);
    row = read_until(walk, &block, row, tick, &cursor);
    while (row == block.n_rows && index + 1 < series->n_blocks) {
      block = open_block(walk, series, ++index);
      row = read_until(walk, &block, 0, tick, &cursor);
      lv_series_prefetch(series, index + 2);
    }
    walk.amounts[cursor.key].own += cells->edges[cell + 1] - cursor.position;
    close_cell(sweep, walk, cells, cell, cursor.mask | meet(walk, cursor.key));
    const LvTime next = row < block.n_rows ? lv_column_get(&block.times, row) : INT64_MAX;
    cell = close_uniform_cells(sweep, cells, cell + 1, cursor.key, next);
  }
}

/* With few transitions, each one is read. */
LV_VECTORISED static void sweep_sparse(LvSweep *sweep, const LvSeries *series, uint64_t first_block,
                                       const LvCells *cells) {
  WITH_WALK(sweep_transitions, sweep, cells, series, first_block);
}

LvSwept lv_sweep_track(LvSweep *sweep, const LvStateTrack *states, const LvCells *cells) {
  if (cells->n_cells > sweep->cell_room) {
    sweep->cell_room = cells->n_cells;
    sweep->runs = g_renew(LvCellRun, sweep->runs, cells->n_cells);
    sweep->edges = g_renew(Edge, sweep->edges, cells->n_cells + 1);
    sweep->strays = g_renew(Edge, sweep->strays, cells->n_cells + 1);
  }
  sweep->n_runs = sweep->n_parts = 0;
  const LvSeries *series = &states->series;
  const uint64_t first = lv_sweep_find_block(series, 0, lv_cells_tick(cells, 0));
  const uint64_t last = lv_sweep_find_block(series, first, lv_cells_tick(cells, cells->n_cells));
  if ((last - first) * LV_BLOCK_ROWS > (uint64_t)DENSE_TRANSITIONS * cells->n_cells)
    lv_sweep_summaries(sweep, states, first, last, cells);
  else
    sweep_sparse(sweep, series, first, cells);
  return (LvSwept){sweep->runs, sweep->parts, sweep->n_runs,
                   sweep->exact ? sweep->exact->part_amounts : NULL};
}

LvSwept lv_sweep_flagged_track(LvSweep *sweep, const LvStateTrack *states, const uint64_t *flags,
                               const LvCells *cells) {
  sweep->flags = flags;
  sweep->flagged_offset = states->trace->n_paths;
  const LvSwept swept = lv_sweep_track(sweep, states, cells);
  sweep->flags = NULL;
  return swept;
}
