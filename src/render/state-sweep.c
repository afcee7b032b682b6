#include "render/state-sweep.h"

#include "render/vectorised.h"

#define MAX_SHIFT 24
#define FEW_KEYS 16

/* Above this many transitions to a cell, summaries beat reading them all. */
#define DENSE_TRANSITIONS 40

/* How far ahead memory is asked for. */
#define PREFETCH_EDGES 8
#define PREFETCH_TERMS 16
#define MAX_LISTED_PER_CELL 32
#define CACHE_LINE 64

/* Amounts are in the cells' unit. They wrap around on the way, and come out right in the end. */
typedef struct {
  uint64_t own;
  uint64_t lent; /* counts for this cell, and against the next */
} Amount;

/* A summary node that enters a cell's amounts. */
typedef struct {
  const LvStateNode *node;
  uint64_t block; /* its first */
  int16_t level;
  int16_t sign;
  bool is_lent;
} Term;

typedef struct {
  uint64_t block; /* that it lies in */
  LvTime tick;
  size_t end_term;
} Edge;

struct LvSweep {
  const uint32_t *key_of_path;
  uint32_t n_keys;
  int group_shift; /* a bit of a mask stands for 2^group_shift keys */
  Amount *amounts;
  LvRun *runs;
  Edge *edges;
  uint32_t cell_room;
  LvPart *parts;
  size_t part_room;
  Term *terms;
  size_t term_room;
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
  uint32_t n_few_keys; /* 0 unless they are so few that looking at each beats keeping a mask */
  bool has_few_keys;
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
  sweep->n_keys = n_keys;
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
  g_free(sweep->edges);
  g_free(sweep->terms);
  g_free(sweep->parts);
  g_free(sweep);
}

/* The last of the `count` blocks from `first` that starts by `time`, or else `first`. */
static inline uint64_t bisect(const LvBlock *blocks, uint64_t first, uint64_t count, LvTime time) {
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
  return walk.has_few_keys ? 0 : (uint64_t)1 << (key >> walk.group_shift);
}

static inline LvPart *reserve_parts(LvSweep *sweep) {
  if (G_UNLIKELY(sweep->n_parts + ((size_t)64 << sweep->group_shift) > sweep->part_room)) {
    sweep->part_room = 2 * (sweep->n_parts + ((size_t)64 << sweep->group_shift));
    sweep->parts = g_renew(LvPart, sweep->parts, sweep->part_room);
  }
  return sweep->parts + sweep->n_parts;
}

/* Writes a key's part unless it is empty, and returns the place for the next. */
static inline LvPart *settle(Walk walk, uint32_t key, float per_unit, LvPart *part) {
  Amount *amount = &walk.amounts[key];
  const int64_t total = (int64_t)(amount->own + amount->lent);
  *amount = (Amount){.own = -amount->lent};
  *part = (LvPart){key, (float)total * per_unit};
  return part + (total != 0);
}

/* Turns the amounts of the keys in `mask` into a run of one cell. */
static inline void close_cell(LvSweep *sweep, Walk walk, const LvCells *cells, uint32_t cell,
                              uint64_t mask) {
  const float per_unit = 1.0F / (float)(cells->edges[cell + 1] - cells->edges[cell]);
  LvPart *part = reserve_parts(sweep);
  for (uint32_t key = 1; key < walk.n_few_keys; key++)
    part = settle(walk, key, per_unit, part);
  for (; mask != 0; mask &= mask - 1) {
    const uint32_t first = (uint32_t)__builtin_ctzll(mask) << walk.group_shift;
    for (uint32_t key = MAX(first, 1); key < first + (1U << walk.group_shift); key++)
      part = settle(walk, key, per_unit, part);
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

/* The open cell, up to the last transition read. */
typedef struct {
  uint64_t position;
  uint64_t mask;
  uint32_t key;
} Cursor;

/* Reads a block's transitions from `row` on, up to `tick`, and returns the row after them. */
static inline unsigned read_until(Walk walk, const Block *block, unsigned row, LvTime tick,
                                  Cursor *cursor) {
  for (; row < block->n_rows; row++) {
    const LvTime time = lv_column_get(&block->times, row);
    if (time > tick)
      break;
    walk.amounts[cursor->key].own += position_of(walk, time) - cursor->position;
    cursor->mask |= bit_of(walk, cursor->key);
    cursor->position = position_of(walk, time);
    cursor->key = key_at(walk, block, row);
  }
  return row;
}

G_ALWAYS_INLINE static inline void sweep_transitions(LvSweep *sweep, Walk walk,
                                                     const LvSeries *series, uint64_t index,
                                                     const LvCells *cells) {
  Block block = open_block(series, index);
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
      block = open_block(series, ++index);
      row = read_until(walk, &block, 0, tick, &cursor);
      lv_series_prefetch(series, index + 2);
    }
    walk.amounts[cursor.key].own += cells->edges[cell + 1] - cursor.position;
    close_cell(sweep, walk, cells, cell, cursor.mask | bit_of(walk, cursor.key));
    const LvTime next = row < block.n_rows ? lv_column_get(&block.times, row) : INT64_MAX;
    cell = close_uniform_cells(sweep, cells, cell + 1, cursor.key, next);
  }
}

/* Many transitions: move each edge to the nearest start of a block, and from there to the nearest
 * start of a node about as long as a cell. Add up the nodes between those, and make up for each
 * move once, for the cells on both sides. A cell then reads a quarter of a block and a node or so
 * of each level. */

static inline uint64_t *field_of(Walk walk, uint32_t key, const Term *term) {
  return term->is_lent ? &walk.amounts[key].lent : &walk.amounts[key].own;
}

static inline uint64_t add_block(Walk walk, const LvSeries *series, uint64_t index, Term term) {
  const Block block = open_block(series, index);
  const uint64_t factor = (uint64_t)term.sign << walk.shift;
  uint64_t mask = 0;
  LvTime end = series->blocks[index + 1].start;
  for (unsigned row = LV_BLOCK_ROWS; row-- > 0;) {
    const LvTime time = lv_column_get(&block.times, row);
    const uint32_t key = key_at(walk, &block, row);
    *field_of(walk, key, &term) += (uint64_t)(end - time) * factor;
    mask |= bit_of(walk, key);
    end = time;
  }
  return mask;
}

static inline uint64_t add_shares(Walk walk, const LvStateTrack *states, const LvStateNode *node,
                                  Term term) {
  const uint64_t factor = (uint64_t)term.sign << walk.shift;
  uint64_t mask = 0;
  const LvShare *share = states->shares + node->first_share;
  for (const LvShare *end = share + node->n_shares; share < end; share++) {
    const uint32_t key = walk.key_of_path[share->path];
    *field_of(walk, key, &term) += (uint64_t)share->ticks * factor;
    mask |= bit_of(walk, key);
  }
  return mask;
}

/* As lv_pyramid_fit, without its branches, for `end` up to the last block. */
static inline int level_that_fits(uint64_t block, uint64_t end) {
  const int by_length = 63 - __builtin_clzll(end - block);
  return __builtin_ctzll(block | (uint64_t)1 << by_length) / LV_PYRAMID_SHIFT;
}

static inline const LvStateNode *node_at(const LvStateTrack *states, int level, uint64_t block) {
  return &states->nodes[lv_pyramid_node(&states->pyramid, level, block)];
}

/* For a node that keeps no shares, what lies below it stands in. */
G_ALWAYS_INLINE static inline uint64_t add_term(Walk walk, const LvStateTrack *states, Term term) {
  if (G_LIKELY(term.node->n_shares != LV_NOT_KEPT))
    return add_shares(walk, states, term.node, term);
  uint64_t mask = 0;
  const uint64_t end = term.block + lv_pyramid_span(term.level);
  for (uint64_t block = term.block; block < end;) {
    int level = level_that_fits(block, end);
    while (level > 0 && node_at(states, level, block)->n_shares == LV_NOT_KEPT)
      level--;
    const LvStateNode *node = node_at(states, level, block);
    mask |= node->n_shares == LV_NOT_KEPT ? add_block(walk, &states->series, block, term)
                                          : add_shares(walk, states, node, term);
    block += lv_pyramid_span(level);
  }
  return mask;
}

/* Lends the time from the start of a block up to an edge within it. */
static inline uint64_t lend_head(Walk walk, const Block *block, LvTime tick, uint64_t edge) {
  const LvTime start = (LvTime)block->times.least;
  LvColumn offsets = block->times;
  offsets.least = 0;
  uint64_t mask = 0;
  LvTime before = 0;
  uint32_t key = 0;
  for (unsigned row = 0; row < block->n_rows; row++) {
    const LvTime offset = lv_column_get(&offsets, row);
    if (offset > tick - start)
      break;
    walk.amounts[key].lent += (uint64_t)(offset - before) << walk.shift;
    before = offset;
    key = key_at(walk, block, row);
    mask |= bit_of(walk, key);
  }
  walk.amounts[key].lent += edge - position_of(walk, start + before);
  return mask;
}

/* Takes back the time from an edge within a full block up to its `end`. */
static inline uint64_t reclaim_tail(Walk walk, const Block *block, LvTime end, LvTime tick,
                                    uint64_t edge) {
  const LvTime start = (LvTime)block->times.least;
  LvColumn offsets = block->times;
  offsets.least = 0;
  uint64_t mask = 0;
  LvTime after = end - start;
  for (unsigned row = LV_BLOCK_ROWS - 1;; row--) {
    const LvTime offset = lv_column_get(&offsets, row);
    const uint32_t key = key_at(walk, block, row);
    mask |= bit_of(walk, key);
    if (offset <= tick - start) {
      walk.amounts[key].lent -= position_of(walk, start + after) - edge;
      return mask;
    }
    walk.amounts[key].lent -= (uint64_t)(after - offset) << walk.shift;
    after = offset;
  }
}

static inline bool is_in_tail(const LvSeries *series, uint64_t block, LvTime tick) {
  return block + 1 < series->n_blocks &&
         tick - series->blocks[block].start > series->blocks[block + 1].start - tick;
}

static inline Term term_at(const LvStateTrack *states, int level, uint64_t block, int sign,
                           bool is_lent) {
  const Term term = {node_at(states, level, block), block, level, sign, is_lent};
  __builtin_prefetch(term.node);
  return term;
}

/* Moves `boundary` to the start of a node of `n_levels`, and writes the terms that it passes. */
static inline Term *round_boundary(Term *term, const LvStateTrack *states, uint64_t *boundary,
                                   int n_levels) {
  for (int level = 0; level < n_levels; level++) {
    const uint64_t span = lv_pyramid_span(level);
    const uint64_t digit = *boundary >> (LV_PYRAMID_SHIFT * level) & (LV_PYRAMID_FAN - 1);
    if (digit == LV_PYRAMID_FAN - 1 && *boundary + span < states->series.n_blocks) {
      *term++ = term_at(states, level, *boundary, -1, true);
      *boundary += span;
      continue;
    }
    for (uint64_t i = 0; i < digit; i++) {
      *boundary -= span;
      *term++ = term_at(states, level, *boundary, 1, true);
    }
  }
  return term;
}

/* Bisects for all edges in step, so that none waits for another's memory. */
static void find_edges(Edge *edges, const LvBlock *blocks, uint64_t first, uint64_t count,
                       const LvCells *cells) {
  const LvCells own = *cells;
  /* Where the search reads most of the list anyway, it comes faster in order. */
  for (uint64_t i = 0; i < count && count < (uint64_t)MAX_LISTED_PER_CELL * own.n_cells;
       i += CACHE_LINE / sizeof *blocks)
    __builtin_prefetch(&blocks[first + i]);
  for (uint32_t edge = 0; edge <= own.n_cells; edge++)
    edges[edge] = (Edge){first, lv_cells_tick(&own, edge), 0};
  for (; count > 1; count -= count / 2) {
    for (Edge *edge = edges; edge <= edges + own.n_cells; edge++)
      edge->block += -(uint64_t)(blocks[edge->block + count / 2].start <= edge->tick) & count / 2;
  }
}

/* Lists all terms before any is read, so that their memory comes in time. */
static void plan_terms(LvSweep *sweep, const LvStateTrack *states, uint64_t blocks_per_cell,
                       const LvCells *cells) {
  const LvSeries *series = &states->series;
  const size_t most_per_edge = (size_t)3 * LV_PYRAMID_FAN * LV_PYRAMID_MAX_LEVELS;
  int n_levels = 0;
  while (blocks_per_cell * 3 > lv_pyramid_span(n_levels + 1))
    n_levels++;

  size_t n_terms = 0;
  uint64_t before = 0;
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++) {
    if (G_UNLIKELY(n_terms + most_per_edge > sweep->term_room)) {
      sweep->term_room = 2 * (n_terms + most_per_edge);
      sweep->terms = g_renew(Term, sweep->terms, sweep->term_room);
    }
    const uint64_t block = sweep->edges[edge].block;
    uint64_t boundary = block + is_in_tail(series, block, sweep->edges[edge].tick);
    Term *term = round_boundary(sweep->terms + n_terms, states, &boundary, n_levels);
    while (edge > 0 && before < boundary) {
      const int level = level_that_fits(before, boundary);
      *term++ = term_at(states, level, before, 1, false);
      before += lv_pyramid_span(level);
    }
    before = boundary;
    n_terms = term - sweep->terms;
    sweep->edges[edge].end_term = n_terms;
  }
}

G_ALWAYS_INLINE static inline void prefetch_shares(const LvStateTrack *states,
                                                   const LvStateNode *node) {
  const char *shares = (const char *)(states->shares + node->first_share);
  for (size_t line = 0; line < 3; line++)
    __builtin_prefetch(shares + line * CACHE_LINE);
}

G_ALWAYS_INLINE static inline void
sweep_summaries(LvSweep *sweep, Walk walk, const LvStateTrack *states, const LvCells *cells) {
  const LvSeries *series = &states->series;
  const size_t n_terms = sweep->edges[cells->n_cells].end_term;
  size_t term = 0;
  uint64_t carried = 0;
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++) {
    lv_series_prefetch(series, sweep->edges[MIN(edge + PREFETCH_EDGES, cells->n_cells)].block);
    const uint64_t index = sweep->edges[edge].block;
    const LvTime tick = sweep->edges[edge].tick;
    const Block block = open_block(series, index);
    uint64_t mask =
        is_in_tail(series, index, tick)
            ? reclaim_tail(walk, &block, series->blocks[index + 1].start, tick, cells->edges[edge])
            : lend_head(walk, &block, tick, cells->edges[edge]);
    uint64_t lent = mask;
    for (; term < sweep->edges[edge].end_term; term++) {
      prefetch_shares(states, sweep->terms[MIN(term + PREFETCH_TERMS, n_terms - 1)].node);
      const uint64_t added = add_term(walk, states, sweep->terms[term]);
      mask |= added;
      lent |= sweep->terms[term].is_lent ? added : 0;
    }
    close_cell(sweep, walk, cells, MAX(edge, 1) - 1, carried | mask);
    /* Closing a cell settles the loan; the first edge has no cell before it to keep. */
    if (edge == 0)
      sweep->n_runs = sweep->n_parts = 0;
    carried = lent;
  }
  memset(walk.amounts, 0, walk.n_few_keys * sizeof(Amount));
  for (; carried != 0; carried &= carried - 1)
    memset(&walk.amounts[(size_t)__builtin_ctzll(carried) << walk.group_shift], 0,
           sizeof(Amount) << walk.group_shift);
}

G_ALWAYS_INLINE static inline void sweep_with(LvSweep *sweep, int group_shift, bool has_few_keys,
                                              const LvStateTrack *states, const LvCells *cells) {
  const Walk walk = {sweep->key_of_path, sweep->amounts, group_shift,
                     cells->shift,       cells->origin,  has_few_keys ? sweep->n_keys : 0,
                     has_few_keys};
  const LvSeries *series = &states->series;
  const uint64_t first = lv_sweep_find_block(series, 0, lv_cells_tick(cells, 0));
  const uint64_t last = lv_sweep_find_block(series, first, lv_cells_tick(cells, cells->n_cells));
  if ((last - first) * LV_BLOCK_ROWS > (uint64_t)DENSE_TRANSITIONS * cells->n_cells) {
    find_edges(sweep->edges, series->blocks, first, last - first + 1, cells);
    plan_terms(sweep, states, (last - first) / cells->n_cells, cells);
    sweep_summaries(sweep, walk, states, cells);
  } else {
    sweep_transitions(sweep, walk, series, first, cells);
  }
}

/* The usual cases get code of their own. */
LV_VECTORISED __attribute__((flatten)) static void
sweep_any(LvSweep *sweep, const LvStateTrack *states, const LvCells *cells) {
  if (sweep->n_keys <= FEW_KEYS)
    sweep_with(sweep, 0, true, states, cells);
  else if (sweep->group_shift == 0)
    sweep_with(sweep, 0, false, states, cells);
  else
    sweep_with(sweep, sweep->group_shift, false, states, cells);
}

LvSwept lv_sweep_track(LvSweep *sweep, const LvStateTrack *states, const LvCells *cells) {
  if (cells->n_cells > sweep->cell_room) {
    sweep->cell_room = cells->n_cells;
    sweep->runs = g_renew(LvRun, sweep->runs, cells->n_cells);
    sweep->edges = g_renew(Edge, sweep->edges, cells->n_cells + 1);
  }
  sweep->n_runs = sweep->n_parts = 0;
  sweep_any(sweep, states, cells);
  return (LvSwept){sweep->runs, sweep->parts, sweep->n_runs};
}
