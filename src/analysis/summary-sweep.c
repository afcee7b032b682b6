/* Sweeps a track with many transitions to a cell: move each edge to the nearest start of a block,
 * and from there to the nearest start of a node about as long as a cell. Add up the nodes between
 * those, and make up for each move once, for the cells on both sides. A cell then reads a quarter
 * of a block and a node or so of each level, or one list of running shares in place of the lower
 * levels. */
#include "analysis/state-sweep-private.h"
#include "model/parallel.h"

/* How far ahead memory is asked for. */
#define PREFETCH_EDGES 4
#define PREFETCH_NODES 24
#define PREFETCH_TERMS 8
#define MAX_LISTED_PER_CELL 24
#define NEAR_BLOCKS 16
G_STATIC_ASSERT(NEAR_BLOCKS <= MAX_LISTED_PER_CELL);
#define BLOCKS_PER_PAGE 16

G_ALWAYS_INLINE static inline uint64_t *field_of(Walk walk, uint32_t key, const Term *term) {
  return term->is_lent ? &walk.amounts[key].lent : &walk.amounts[key].own;
}

G_ALWAYS_INLINE static inline uint64_t add_block(Walk walk, const LvSeries *series, uint64_t index,
                                                 Term term) {
  lv_series_prefetch(series, index + 3);
  const Block block = open_block(walk, series, index);
  const uint64_t factor = (uint64_t)term.sign << walk.shift;
  uint64_t mask = 0;
  LvTime end = series->blocks[index + 1].start;
  for (unsigned row = LV_BLOCK_ROWS; row-- > 0;) {
    const LvTime time = lv_column_get(&block.times, row);
    const uint32_t key = key_at(walk, &block, row);
    *field_of(walk, key, &term) += (uint64_t)(end - time) * factor;
    mask |= meet(walk, key);
    end = time;
  }
  return mask;
}

G_ALWAYS_INLINE static inline uint64_t add_shares(Walk walk, const LvStateTrack *states,
                                                  const LvStateNode *node, uint32_t n_shares,
                                                  Term term) {
  const uint64_t factor = (uint64_t)term.sign << walk.shift;
  uint64_t mask = 0;
  const LvShare *share = states->shares + node->first_share;
  for (const LvShare *end = share + n_shares; share < end; share++) {
    const uint32_t key = walk.key_of_path[share->path];
    *field_of(walk, key, &term) += (uint64_t)share->ticks * factor;
    mask |= meet(walk, key);
  }
  return mask;
}

/* As lv_pyramid_fit, without its branches, for `end` up to the last block. */
G_ALWAYS_INLINE static inline int level_that_fits(uint64_t block, uint64_t end) {
  const int by_length = 63 - __builtin_clzll(end - block);
  return __builtin_ctzll(block | (uint64_t)1 << by_length) / LV_PYRAMID_SHIFT;
}

G_ALWAYS_INLINE static inline const LvStateNode *node_at(const LvStateTrack *states, int level,
                                                         uint64_t block) {
  return &states->nodes[lv_pyramid_node(&states->pyramid, level, block)];
}

/* For a node that keeps no shares, what lies below it stands in. */
G_ALWAYS_INLINE static inline uint64_t add_term(Walk walk, const LvStateTrack *states, Term term) {
  if (term.level == RUNNING)
    return add_shares(walk, states, term.node, term.node->n_running, term);
  if (G_LIKELY(term.node->n_shares != LV_NOT_KEPT))
    return add_shares(walk, states, term.node, term.node->n_shares, term);
  uint64_t mask = 0;
  const uint64_t end = term.block + lv_pyramid_span(term.level);
  for (uint64_t block = term.block; block < end;) {
    int level = level_that_fits(block, end);
    while (level > 0 && node_at(states, level, block)->n_shares == LV_NOT_KEPT)
      level--;
    const LvStateNode *node = node_at(states, level, block);
    mask |= node->n_shares == LV_NOT_KEPT ? add_block(walk, &states->series, block, term)
                                          : add_shares(walk, states, node, node->n_shares, term);
    block += lv_pyramid_span(level);
  }
  return mask;
}

/* Lends the time from the start of a block up to an edge within it. */
G_ALWAYS_INLINE static inline uint64_t lend_head(Walk walk, const Block *block, LvTime tick,
                                                 uint64_t edge) {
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
    mask |= meet(walk, key);
  }
  walk.amounts[key].lent += edge - position_of(walk, start + before);
  return mask;
}

/* Takes back the time from an edge within a full block up to its `end`. */
G_ALWAYS_INLINE static inline uint64_t reclaim_tail(Walk walk, const Block *block, LvTime end,
                                                    LvTime tick, uint64_t edge) {
  const LvTime start = (LvTime)block->times.least;
  LvColumn offsets = block->times;
  offsets.least = 0;
  uint64_t mask = 0;
  LvTime after = end - start;
  for (unsigned row = LV_BLOCK_ROWS - 1;; row--) {
    const LvTime offset = lv_column_get(&offsets, row);
    const uint32_t key = key_at(walk, block, row);
    mask |= meet(walk, key);
    if (offset <= tick - start) {
      walk.amounts[key].lent -= position_of(walk, start + after) - edge;
      return mask;
    }
    walk.amounts[key].lent -= (uint64_t)(after - offset) << walk.shift;
    after = offset;
  }
}

G_ALWAYS_INLINE static inline bool is_in_tail(const LvSeries *series, uint64_t block, LvTime tick) {
  return block + 1 < series->n_blocks &&
         tick - series->blocks[block].start > series->blocks[block + 1].start - tick;
}

G_ALWAYS_INLINE static inline Term term_at(const LvStateTrack *states, int level, uint64_t block,
                                           int sign, bool is_lent) {
  const Term term = {node_at(states, level, block), block, level, sign, is_lent};
  __builtin_prefetch(term.node);
  return term;
}

/* Moves `boundary` to the start of a node of `n_levels`, or of its segment, and writes the terms
 * that it passes. */
G_ALWAYS_INLINE static inline Term *round_boundary(Term *term, const LvStateTrack *states,
                                                   uint64_t *boundary, int n_levels) {
  int level = 0;
  if (*boundary > 0 && states->nodes[*boundary - 1].n_running != LV_NOT_KEPT) {
    if (*boundary != lv_segment_start(*boundary))
      *term++ = (Term){&states->nodes[*boundary - 1], *boundary - 1, RUNNING, 1, true};
    *boundary = lv_segment_start(*boundary);
    level = LV_SEGMENT_LEVEL;
  }
  for (; level < n_levels; level++) {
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

/* Bisects `count` blocks for all edges in step, so that none waits for another's memory. */
static void bisect_edges(Edge *edges, size_t n_edges, const LvBlock *blocks, uint64_t count) {
  for (; count > 1; count -= count / 2)
    for (Edge *edge = edges; edge < edges + n_edges; edge++)
      edge->block += -(uint64_t)(blocks[edge->block + count / 2].start <= edge->tick) & count / 2;
}

/* Looks near where even spacing would put each edge, counting from the first block and then again
 * from where that leads. Only those that are not there take a whole search. */
static void guess_edges(LvSweep *sweep, size_t n_edges, const LvBlock *blocks, uint64_t first,
                        uint64_t last) {
  Edge *const end = sweep->edges + n_edges;
  const double per_tick =
      (double)(last - first) / (double)MAX(blocks[last].start - blocks[first].start, 1);
  for (Edge *edge = sweep->edges; edge < end; edge++) {
    const double rough = (double)first + (double)(edge->tick - blocks[first].start) * per_tick;
    const uint64_t guess = (uint64_t)CLAMP(rough, (double)first, (double)last);
    const double near =
        (double)guess + (double)(edge->tick - blocks[guess].start) * per_tick - NEAR_BLOCKS / 2.0;
    edge->block = (uint64_t)CLAMP(near, (double)first, (double)(last + 1 - NEAR_BLOCKS));
  }
  bisect_edges(sweep->edges, n_edges, blocks, NEAR_BLOCKS);

  /* A stray's `end_term` is its place among the edges. */
  size_t n_strays = 0;
  for (const Edge *edge = sweep->edges; edge < end; edge++)
    if ((edge->block > first && blocks[edge->block].start > edge->tick) ||
        (edge->block < last && blocks[edge->block + 1].start <= edge->tick))
      sweep->strays[n_strays++] = (Edge){first, edge->tick, edge - sweep->edges};
  bisect_edges(sweep->strays, n_strays, blocks, last - first + 1);
  for (size_t i = 0; i < n_strays; i++)
    sweep->edges[sweep->strays[i].end_term].block = sweep->strays[i].block;
}

static void find_edges(LvSweep *sweep, const LvBlock *blocks, uint64_t first, uint64_t last,
                       const LvCells *cells) {
  const LvCells own = *cells;
  for (uint32_t edge = 0; edge <= own.n_cells; edge++)
    sweep->edges[edge] = (Edge){first, lv_cells_tick(&own, edge), 0};
  if (last - first >= (uint64_t)MAX_LISTED_PER_CELL * own.n_cells) {
    guess_edges(sweep, own.n_cells + 1, blocks, first, last);
    return;
  }
  /* Where the search reads most of the list anyway, it comes faster in order. */
  for (uint64_t block = first; block <= last; block += LV_CACHE_LINE / sizeof *blocks)
    __builtin_prefetch(&blocks[block]);
  bisect_edges(sweep->edges, own.n_cells + 1, blocks, last - first + 1);
}

/* Moving edges pays only if it leads to nodes that keep their shares, as that of `block` tells. */
static int count_rounded_levels(const LvStateTrack *states, uint64_t block,
                                uint64_t blocks_per_cell) {
  int level = 0;
  while (level + 1 < states->pyramid.n_levels && blocks_per_cell * 3 > lv_pyramid_span(level + 1))
    level++;
  while (level > 0 && node_at(states, level, block)->n_shares == LV_NOT_KEPT)
    level--;
  return level;
}

/* Lists all terms before any is read, so that their memory comes in time. */
static void plan_terms(LvSweep *sweep, const LvStateTrack *states, uint64_t blocks_per_cell,
                       const LvCells *cells) {
  const LvSeries *series = &states->series;
  const size_t most_per_edge = (size_t)3 * LV_PYRAMID_FAN * LV_PYRAMID_MAX_LEVELS;
  const int n_levels =
      count_rounded_levels(states, sweep->edges[cells->n_cells / 2].block, blocks_per_cell);

  size_t n_terms = 0;
  uint64_t before = 0;
  for (uint32_t edge = 0; edge <= cells->n_cells; edge++) {
    if (G_UNLIKELY(n_terms + most_per_edge > sweep->term_room)) {
      sweep->term_room = 2 * (n_terms + most_per_edge);
      sweep->terms = g_renew(Term, sweep->terms, sweep->term_room);
    }
    __builtin_prefetch(
        &states->nodes[sweep->edges[MIN(edge + PREFETCH_NODES, cells->n_cells)].block]);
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
    __builtin_prefetch(shares + line * LV_CACHE_LINE);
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
    const Block block = open_block(walk, series, index);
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
  for (uint32_t i = 0; walk.is_exact && i < walk.exact->n_listed; i++)
    walk.amounts[walk.exact->listed[i]] = (Amount){0};
  for (; carried != 0; carried &= carried - 1)
    memset(&walk.amounts[(size_t)__builtin_ctzll(carried) << walk.group_shift], 0,
           sizeof(Amount) << walk.group_shift);
}

LV_VECTORISED static void sweep_dense(LvSweep *sweep, const LvStateTrack *states,
                                      const LvCells *cells) {
  WITH_WALK(sweep_summaries, sweep, cells, states);
}

/* For blocks and lists that each lie on a page of their own. The processor translates many
 * addresses at once only if their reads are this close together. */
static void touch_pages(const LvSweep *sweep, const LvStateTrack *states, uint32_t n_cells) {
  const LvSeries *series = &states->series;
  for (const Edge *edge = sweep->edges; edge <= sweep->edges + n_cells; edge++)
    (void)*(const volatile uint8_t *)(series->store + series->blocks[edge->block].bytes);
  for (size_t term = 0; term < sweep->edges[n_cells].end_term; term++)
    (void)*(const volatile uint8_t *)(states->shares + sweep->terms[term].node->first_share);
}

void lv_sweep_summaries(LvSweep *sweep, const LvStateTrack *states, uint64_t first, uint64_t last,
                        const LvCells *cells) {
  find_edges(sweep, states->series.blocks, first, last, cells);
  const uint64_t blocks_per_cell = (last - first) / cells->n_cells;
  plan_terms(sweep, states, blocks_per_cell, cells);
  if (blocks_per_cell >= BLOCKS_PER_PAGE)
    touch_pages(sweep, states, cells->n_cells);
  sweep_dense(sweep, states, cells);
}
