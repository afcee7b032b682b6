/* What the two ways of sweeping share: the amounts of the open cell, and how it is closed. */
#pragma once

#include "analysis/state-sweep.h"
#include "model/vectorised.h"

#define FEW_KEYS 16

/* Amounts are in the cells' unit. They wrap around on the way, and come out right in the end. */
typedef struct {
  uint64_t own;
  uint64_t lent; /* counts for this cell, and against the next */
} Amount;

/* In place of a level: the node's running shares. */
#define RUNNING (-1)

/* A summary node that enters a cell's amounts. */
typedef struct {
  const LvStateNode *node;
  uint64_t block; /* its first */
  int16_t level;  /* or RUNNING */
  int16_t sign;
  bool is_lent;
} Term;

typedef struct {
  uint64_t block; /* that it lies in */
  LvTime tick;
  size_t end_term;
} Edge;

/* What an exact sweep keeps besides. With many keys it lists those that the open cell has met. */
typedef struct {
  int64_t *part_amounts;
  uint32_t *listed;
  bool *is_listed;
  uint32_t n_listed;
} Exact;

struct LvSweep {
  const uint32_t *key_of_path;
  const uint64_t *flags; /* of the track being swept, or NULL */
  LvId flagged_offset;
  uint32_t n_keys;
  int group_shift; /* a bit of a mask stands for 2^group_shift keys */
  Amount *amounts;
  Exact *exact; /* or NULL */
  LvCellRun *runs;
  Edge *edges;
  Edge *strays;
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
  const uint64_t *flags;
  LvId flagged_offset;
  bool is_exact;
  Exact *exact;
} Walk;

typedef struct {
  LvColumn times;
  LvColumn codes;
  unsigned n_rows;
  uint64_t flags;
} Block;

/* For a track with many transitions in the cells, which lie in the blocks `first` to `last`. */
void lv_sweep_summaries(LvSweep *sweep, const LvStateTrack *states, uint64_t first, uint64_t last,
                        const LvCells *cells);

G_ALWAYS_INLINE static inline Walk make_walk(const LvSweep *sweep, const LvCells *cells,
                                             int group_shift, bool has_few_keys,
                                             const uint64_t *flags) {
  return (Walk){sweep->key_of_path,
                sweep->amounts,
                group_shift,
                cells->shift,
                cells->origin,
                has_few_keys ? sweep->n_keys : 0,
                has_few_keys,
                flags,
                sweep->flagged_offset,
                false,
                NULL};
}

G_ALWAYS_INLINE static inline Walk make_exact_walk(const LvSweep *sweep, const LvCells *cells,
                                                   bool has_few_keys) {
  Walk walk = make_walk(sweep, cells, 0, has_few_keys, NULL);
  walk.is_exact = true;
  walk.exact = sweep->exact;
  return walk;
}

/* Calls `func (sweep, walk, ..., cells)`, inlined apart for the usual numbers of keys. */
#define WITH_WALK(func, sweep, cells, ...)                                                         \
  G_STMT_START {                                                                                   \
    if ((sweep)->exact && (sweep)->n_keys <= FEW_KEYS)                                             \
      func(sweep, make_exact_walk(sweep, cells, true), __VA_ARGS__, cells);                        \
    else if ((sweep)->exact)                                                                       \
      func(sweep, make_exact_walk(sweep, cells, false), __VA_ARGS__, cells);                       \
    else if ((sweep)->flags && (sweep)->n_keys <= FEW_KEYS)                                        \
      func(sweep, make_walk(sweep, cells, 0, true, (sweep)->flags), __VA_ARGS__, cells);           \
    else if ((sweep)->flags)                                                                       \
      func(sweep, make_walk(sweep, cells, (sweep)->group_shift, false, (sweep)->flags),            \
           __VA_ARGS__, cells);                                                                    \
    else if ((sweep)->n_keys <= FEW_KEYS)                                                          \
      func(sweep, make_walk(sweep, cells, 0, true, NULL), __VA_ARGS__, cells);                     \
    else if ((sweep)->group_shift == 0)                                                            \
      func(sweep, make_walk(sweep, cells, 0, false, NULL), __VA_ARGS__, cells);                    \
    else                                                                                           \
      func(sweep, make_walk(sweep, cells, (sweep)->group_shift, false, NULL), __VA_ARGS__, cells); \
  }                                                                                                \
  G_STMT_END

G_ALWAYS_INLINE static inline Block open_block(Walk walk, const LvSeries *series, uint64_t block) {
  return (Block){lv_series_column(series, block, LV_STATE_TIME),
                 lv_series_column(series, block, LV_STATE_CODE),
                 lv_series_block_rows(series, block), walk.flags ? walk.flags[block] : 0};
}

G_ALWAYS_INLINE static inline uint32_t key_at(Walk walk, const Block *block, unsigned row) {
  const LvId offset = walk.flags ? -(LvId)(block->flags >> row & 1) & walk.flagged_offset : 0;
  return walk.key_of_path[lv_code_path(lv_column_get(&block->codes, row)) + offset];
}

G_ALWAYS_INLINE static inline uint64_t position_of(Walk walk, LvTime time) {
  return (uint64_t)(time - walk.origin) << walk.shift;
}

/* Notes that the open cell has met a key: in the list, or else in the mask that it returns. */
G_ALWAYS_INLINE static inline uint64_t meet(Walk walk, uint32_t key) {
  if (walk.is_exact && !walk.has_few_keys) {
    walk.exact->listed[walk.exact->n_listed] = key;
    walk.exact->n_listed += !walk.exact->is_listed[key];
    walk.exact->is_listed[key] = true;
  }
  return walk.has_few_keys || walk.is_exact ? 0 : (uint64_t)1 << (key >> walk.group_shift);
}

G_ALWAYS_INLINE static inline LvPart *reserve_parts(LvSweep *sweep) {
  if (G_UNLIKELY(sweep->n_parts + ((size_t)64 << sweep->group_shift) > sweep->part_room)) {
    sweep->part_room = 2 * (sweep->n_parts + ((size_t)64 << sweep->group_shift));
    sweep->parts = g_renew(LvPart, sweep->parts, sweep->part_room);
    if (sweep->exact)
      sweep->exact->part_amounts = g_renew(int64_t, sweep->exact->part_amounts, sweep->part_room);
  }
  return sweep->parts + sweep->n_parts;
}

/* Writes a key's part unless it is empty, and returns the place for the next. */
G_ALWAYS_INLINE static inline LvPart *settle(const LvSweep *sweep, Walk walk, uint32_t key,
                                             float per_unit, LvPart *part) {
  Amount *amount = &walk.amounts[key];
  const int64_t total = (int64_t)(amount->own + amount->lent);
  *amount = (Amount){.own = -amount->lent};
  *part = (LvPart){key, (float)total * per_unit};
  if (walk.is_exact)
    walk.exact->part_amounts[part - sweep->parts] = total;
  return part + (total != 0);
}

/* A key stays listed while the next cell owes it something. */
G_ALWAYS_INLINE static inline LvPart *settle_listed(const LvSweep *sweep, Walk walk, float per_unit,
                                                    LvPart *part) {
  Exact *exact = walk.exact;
  uint32_t n_kept = 0;
  for (uint32_t i = 0; i < exact->n_listed; i++) {
    const uint32_t key = exact->listed[i];
    part = settle(sweep, walk, key, per_unit, part);
    exact->is_listed[key] = walk.amounts[key].own != 0;
    exact->listed[n_kept] = key;
    n_kept += exact->is_listed[key];
  }
  exact->n_listed = n_kept;
  return part;
}

/* Turns the amounts of the keys in `mask` into a run of one cell. */
G_ALWAYS_INLINE static inline void close_cell(LvSweep *sweep, Walk walk, const LvCells *cells,
                                              uint32_t cell, uint64_t mask) {
  const float per_unit = 1.0F / (float)(cells->edges[cell + 1] - cells->edges[cell]);
  LvPart *part = reserve_parts(sweep);
  for (uint32_t key = 1; key < walk.n_few_keys; key++)
    part = settle(sweep, walk, key, per_unit, part);
  if (walk.is_exact && !walk.has_few_keys)
    part = settle_listed(sweep, walk, per_unit, part);
  for (; mask != 0; mask &= mask - 1) {
    const uint32_t first = (uint32_t)__builtin_ctzll(mask) << walk.group_shift;
    for (uint32_t key = MAX(first, 1); key < first + (1U << walk.group_shift); key++)
      part = settle(sweep, walk, key, per_unit, part);
  }
  sweep->n_parts = part - sweep->parts;
  sweep->runs[sweep->n_runs++] = (LvCellRun){cell + 1, sweep->n_parts};
}
