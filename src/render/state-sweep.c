#include "render/state-sweep.h"

#define MAX_SHIFT 24

/* Above this many transitions to a cell, summaries beat reading them all. */
#define DENSE_TRANSITIONS 40

/* How many cells ahead memory is asked for. What a node refers to follows at half the distance. */
#define PREFETCH_CELLS 8
#define CACHE_LINE 64

/* Amounts are in the cells' unit. They wrap around on the way, and come out right in the end. */
typedef struct {
  uint64_t own;
  uint64_t lent; /* counts for this cell, and against the next */
} Amount;

struct LvSweep {
  const uint32_t *key_of_path;
  int group_shift; /* a bit of a mask stands for 2^group_shift keys */
  Amount *amounts;
  LvRun *runs;
  uint64_t *edge_blocks;
  uint32_t cell_room;
  LvPart *parts;
  size_t part_room;
  uint32_t n_runs;
  uint32_t n_parts;
};

/* What the inner loops read, by value so that it stays in registers. */
typedef struct {
  const uint32_t *key_of_path;
  Amount *amounts;
  int group_shift;
  int shift;
  LvTime origin;
} Walk;

typedef struct {
  LvColumn times;
  LvColumn codes;
  unsigned n_rows;
} Block;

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
  while ((n_keys - 1) >> sweep->group_shift >= 64)
    sweep->group_shift++;
  sweep->amounts = g_new0(Amount, (size_t)64 << sweep->group_shift);
  return sweep;
}

void lv_sweep_free(LvSweep *sweep) {
  if (!sweep)
    return;
  g_free(sweep->amounts);
  g_free(sweep->runs);
  g_free(sweep->edge_blocks);
  g_free(sweep->parts);
  g_free(sweep);
}

uint64_t lv_sweep_find_block(const LvSeries *series, uint64_t first, LvTime time) {
  uint64_t step = 1;
  while (first + step < series->n_blocks && series->blocks[first + step].start <= time) {
    first += step;
    step *= 2;
  }
  for (step /= 2; step > 0; step /= 2) {
    const uint64_t middle = MIN(first + step, series->n_blocks - 1);
    first = series->blocks[middle].start <= time ? middle : first;
  }
  return first;
}

static inline Block open_block(const LvSeries *series, uint64_t block) {
  return (Block){lv_series_column(series, block, LV_STATE_TIME),
                 lv_series_column(series, block, LV_STATE_CODE),
                 lv_series_block_rows(series, block)};
}

static inline uint32_t key_at(Walk walk, const Block *block, unsigned row) {
  return walk.key_of_path[lv_code_path(lv_column_get(&block->codes, row))];
}

static inline uint64_t position_of(Walk walk, LvTime time) {
  return (uint64_t)(time - walk.origin) << walk.shift;
}

static inline uint64_t bit_of(Walk walk, uint32_t key) {
  return (uint64_t)1 << (key >> walk.group_shift);
}

static inline LvPart *reserve_parts(LvSweep *sweep) {
  if (G_UNLIKELY(sweep->n_parts + ((size_t)64 << sweep->group_shift) > sweep->part_room)) {
    sweep->part_room = 2 * (sweep->n_parts + ((size_t)64 << sweep->group_shift));
    sweep->parts = g_renew(LvPart, sweep->parts, sweep->part_room);
  }
  return sweep->parts + sweep->n_parts;
}

/* Turns the amounts of the keys in `mask` into a run of one cell. */
static inline void close_cell(LvSweep *sweep, Walk walk, const LvCells *cells, uint32_t cell,
                              uint64_t mask) {
  const float per_unit = 1.0F / (float)(cells->edges[cell + 1] - cells->edges[cell]);
  LvPart *part = reserve_parts(sweep);
  for (; mask != 0; mask &= mask - 1) {
    uint32_t key = (uint32_t)__builtin_ctzll(mask) << walk.group_shift;
    const uint32_t end = key + (1U << walk.group_shift);
    do {
      Amount *amount = &walk.amounts[key];
      const int64_t total = (int64_t)(amount->own + amount->lent);
      *amount = (Amount){.own = -amount->lent};
      *part = (LvPart){key, (float)total * per_unit};
      part += (total != 0) & (key != 0);
    } while (++key < end);
  }
  sweep->n_parts = part - sweep->parts;
  sweep->runs[sweep->n_runs++] = (LvRun){cell + 1, sweep->n_parts};
}

/* Few transitions: read each one. */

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
  sweep->n_parts += key != 0;
  sweep->runs[sweep->n_runs++] = (LvRun){end, sweep->n_parts};
  return end;
}

static inline void sweep_transitions(LvSweep *sweep, Walk walk, const LvSeries *series,
                                     uint64_t first_block, const LvCells *cells) {
  const LvTime first_tick = lv_cells_tick(cells, 0);
  uint32_t cell = 0;
  uint32_t key = 0;
  uint64_t mask = 0;
  uint64_t position = cells->edges[0];
  LvTime last_tick = first_tick; /* of the transitions that need no further look */

  for (uint64_t index = first_block; index <= series->n_blocks; index++) {
    /* A transition at the end of time closes the remaining cells. */
    const Block block =
        index < series->n_blocks
            ? open_block(series, index)
            : (Block){{series->store, INT64_MAX, 0, 0}, {series->store, 0, 0, 0}, 1};
    for (unsigned row = 0; row < block.n_rows; row++) {
      const LvTime time = lv_column_get(&block.times, row);
      if (time <= first_tick) {
        key = key_at(walk, &block, row);
        continue;
      }
      if (time > last_tick && time > lv_cells_tick(cells, cell + 1)) {
        walk.amounts[key].own += cells->edges[cell + 1] - position;
        close_cell(sweep, walk, cells, cell, mask | bit_of(walk, key));
        cell = close_uniform_cells(sweep, cells, cell + 1, key, time);
        if (cell == cells->n_cells)
          return;
        mask = 0;
        position = cells->edges[cell];
        last_tick = lv_cells_tick(cells, cell + 1);
      }
      walk.amounts[key].own += position_of(walk, time) - position;
      mask |= bit_of(walk, key);
      position = position_of(walk, time);
      key = key_at(walk, &block, row);
    }
  }
}

/* Many transitions: move each edge to the nearest start of a block, add up the summaries between
 * those, and make up for the move. That reads a quarter of a block for each cell. */

static inline uint64_t add_block(Walk walk, const LvSeries *series, uint64_t index) {
  const Block block = open_block(series, index);
  uint64_t mask = 0;
  LvTime end = series->blocks[index + 1].start;
  for (unsigned row = LV_BLOCK_ROWS; row-- > 0;) {
    const LvTime time = lv_column_get(&block.times, row);
    const uint32_t key = key_at(walk, &block, row);
    walk.amounts[key].own += (uint64_t)(end - time) << walk.shift;
    mask |= bit_of(walk, key);
    end = time;
  }
  return mask;
}

/* As lv_pyramid_fit, without its branches, for `end` before the last block. */
static inline int level_that_fits(uint64_t block, uint64_t end) {
  const int by_length = 63 - __builtin_clzll(end - block);
  return __builtin_ctzll(block | (uint64_t)1 << by_length) / LV_PYRAMID_SHIFT;
}

static inline uint64_t add_blocks(Walk walk, const LvStateTrack *states, uint64_t block,
                                  uint64_t end) {
  uint64_t mask = 0;
  while (block < end) {
    int level = level_that_fits(block, end);
    const LvStateNode *node = &states->nodes[lv_pyramid_node(&states->pyramid, level, block)];
    while (node->n_shares == LV_NOT_KEPT && level > 0)
      node = &states->nodes[lv_pyramid_node(&states->pyramid, --level, block)];
    if (node->n_shares == LV_NOT_KEPT) {
      mask |= add_block(walk, &states->series, block);
    } else {
      const LvShare *share = states->shares + node->first_share;
      for (const LvShare *last = share + node->n_shares; share < last; share++) {
        const uint32_t key = walk.key_of_path[share->path];
        walk.amounts[key].own += (uint64_t)share->ticks << walk.shift;
        mask |= bit_of(walk, key);
      }
    }
    block += lv_pyramid_span(level);
  }
  return mask;
}

/* Lends the time from the start of a block up to an edge within it. */
static inline uint64_t lend_head(Walk walk, const Block *block, LvTime tick, uint64_t edge) {
  uint64_t mask = 0;
  uint64_t position = 0;
  uint32_t key = 0;
  for (unsigned row = 0; row < block->n_rows; row++) {
    const LvTime time = lv_column_get(&block->times, row);
    if (time > tick)
      break;
    walk.amounts[key].lent += position_of(walk, time) - position;
    position = position_of(walk, time);
    key = key_at(walk, block, row);
    mask |= bit_of(walk, key);
  }
  walk.amounts[key].lent += edge - position;
  return mask;
}

/* Takes back the time from an edge within a full block up to its `end`. */
static inline uint64_t reclaim_tail(Walk walk, const Block *block, LvTime end, LvTime tick,
                                    uint64_t edge) {
  uint64_t mask = 0;
  uint64_t position = position_of(walk, end);
  for (unsigned row = LV_BLOCK_ROWS - 1;; row--) {
    const LvTime time = lv_column_get(&block->times, row);
    const uint32_t key = key_at(walk, block, row);
    mask |= bit_of(walk, key);
    if (time <= tick) {
      walk.amounts[key].lent -= position - edge;
      return mask;
    }
    walk.amounts[key].lent -= position - position_of(walk, time);
    position = position_of(walk, time);
  }
}

static inline bool is_in_tail(const LvSeries *series, uint64_t block, LvTime tick) {
  return block + 1 < series->n_blocks &&
         tick - series->blocks[block].start > series->blocks[block + 1].start - tick;
}

static inline void prefetch_block(const LvSeries *series, uint64_t block) {
  const uint8_t *bytes = series->store + series->blocks[block].bytes;
  for (size_t line = 0; line < 6; line++)
    __builtin_prefetch(bytes + line * CACHE_LINE);
}

/* The nodes that lie between two edges are near one of them, on the lowest levels. */
static inline void prefetch_summaries(const LvStateTrack *states, uint64_t far_block,
                                      uint64_t near_block, int n_levels) {
  for (int level = 0; level < n_levels; level++) {
    const LvStateNode *far = &states->nodes[lv_pyramid_node(&states->pyramid, level, far_block)];
    __builtin_prefetch((const char *)far - CACHE_LINE / 2);
    __builtin_prefetch((const char *)far + CACHE_LINE / 2);
    const LvStateNode *near = &states->nodes[lv_pyramid_node(&states->pyramid, level, near_block)];
    const char *shares = (const char *)(states->shares + near->first_share);
    for (int line = -2; line <= 2; line++)
      __builtin_prefetch(shares + line * CACHE_LINE);
  }
}

static inline void sweep_summaries(LvSweep *sweep, Walk walk, const LvStateTrack *states,
                                   uint64_t first_block, const LvCells *cells) {
  const LvSeries *series = &states->series;
  uint64_t *blocks = sweep->edge_blocks;
  blocks[0] = first_block;
  for (uint32_t edge = 1; edge <= cells->n_cells; edge++)
    blocks[edge] = lv_sweep_find_block(series, blocks[edge - 1], lv_cells_tick(cells, edge));
  for (uint32_t edge = 1; edge <= PREFETCH_CELLS; edge++)
    blocks[cells->n_cells + edge] = blocks[cells->n_cells];
  const uint64_t blocks_per_cell = (blocks[cells->n_cells] - first_block) / cells->n_cells;
  const int n_levels = MIN(level_that_fits(0, blocks_per_cell + 1) + 1, states->pyramid.n_levels);

  uint64_t boundary = 0;
  uint64_t carried = 0;
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++) {
    prefetch_block(series, blocks[edge + PREFETCH_CELLS]);
    prefetch_summaries(states, blocks[edge + PREFETCH_CELLS], blocks[edge + PREFETCH_CELLS / 2],
                       n_levels);
    const uint64_t index = blocks[edge];
    const LvTime tick = lv_cells_tick(cells, edge);
    const Block block = open_block(series, index);
    const bool in_tail = is_in_tail(series, index, tick);
    const uint64_t lent = in_tail ? reclaim_tail(walk, &block, series->blocks[index + 1].start,
                                                 tick, cells->edges[edge])
                                  : lend_head(walk, &block, tick, cells->edges[edge]);
    if (edge == 0) {
      /* Closing a cell settles the loan; the first edge has no cell before it to keep. */
      close_cell(sweep, walk, cells, 0, lent);
      sweep->n_runs = sweep->n_parts = 0;
    } else {
      const uint64_t added = add_blocks(walk, states, boundary, index + in_tail);
      close_cell(sweep, walk, cells, edge - 1, carried | added | lent);
    }
    boundary = index + in_tail;
    carried = lent;
  }
  for (; carried != 0; carried &= carried - 1)
    memset(&walk.amounts[(size_t)__builtin_ctzll(carried) << walk.group_shift], 0,
           sizeof(Amount) << walk.group_shift);
}

G_ALWAYS_INLINE static inline void sweep_with(LvSweep *sweep, int group_shift,
                                              const LvStateTrack *states, const LvCells *cells) {
  const Walk walk = {sweep->key_of_path, sweep->amounts, group_shift, cells->shift, cells->origin};
  const LvSeries *series = &states->series;
  const uint64_t first = lv_sweep_find_block(series, 0, lv_cells_tick(cells, 0));
  const uint64_t last = lv_sweep_find_block(series, first, lv_cells_tick(cells, cells->n_cells));
  if ((last - first) * LV_BLOCK_ROWS > (uint64_t)DENSE_TRANSITIONS * cells->n_cells)
    sweep_summaries(sweep, walk, states, first, cells);
  else
    sweep_transitions(sweep, walk, series, first, cells);
}

__attribute__((flatten)) LvSwept lv_sweep_track(LvSweep *sweep, const LvStateTrack *states,
                                                const LvCells *cells) {
  if (cells->n_cells > sweep->cell_room) {
    sweep->cell_room = cells->n_cells;
    sweep->runs = g_renew(LvRun, sweep->runs, cells->n_cells);
    sweep->edge_blocks = g_renew(uint64_t, sweep->edge_blocks, cells->n_cells + 1 + PREFETCH_CELLS);
  }
  sweep->n_runs = sweep->n_parts = 0;
  /* The usual case, a bit for each key, gets code of its own. */
  if (sweep->group_shift == 0)
    sweep_with(sweep, 0, states, cells);
  else
    sweep_with(sweep, sweep->group_shift, states, cells);
  return (LvSwept){sweep->runs, sweep->parts, sweep->n_runs};
}
