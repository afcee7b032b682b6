/* Cuts a state track into cells of time and tells each cell's exact shares. It walks once from
 * left to right and takes a summary wherever one fits, so the cost follows the cells, or the
 * transitions where those are fewer. */
#pragma once

#include "model/state-track.h"

/* Cell i is [edges[i], edges[i + 1]), in ticks × 2^`shift` after `origin`, so that a cell may be
 * shorter than a tick. Edges increase. */
typedef struct {
  LvTime origin;
  int shift;
  const int64_t *edges;
  uint32_t n_cells;
} LvCells;

/* Cuts [from, to) evenly. `edges` has room for `n_cells` + 1. */
LvCells lv_cells_divide(LvTime from, LvTime to, uint32_t n_cells, int64_t *edges);

/* The tick in which an edge lies. */
static inline LvTime lv_cells_tick(const LvCells *cells, uint32_t edge) {
  return cells->origin + (cells->edges[edge] >> cells->shift);
}

typedef struct {
  uint32_t key;
  float share; /* of the cell, above 0 */
} LvPart;

/* Neighbouring cells with the same parts. It begins where the run before it ends. */
typedef struct {
  uint32_t end_cell;
  uint32_t end_part;
} LvCellRun;

/* Runs cover all cells. Their parts come in order of key; time in key 0 is left out. */
typedef struct {
  const LvCellRun *runs;
  const LvPart *parts;
  uint32_t n_runs;
  const int64_t *amounts; /* of an exact sweep: each part's, over its run, in the cells' unit */
} LvSwept;

/* Scratch space for one thread. */
typedef struct LvSweep LvSweep;

/* `key_of_path`, which is borrowed, sorts paths into `n_keys` classes. The empty path's is 0. */
LvSweep *lv_sweep_new(const uint32_t *key_of_path, uint32_t n_keys);
void lv_sweep_free(LvSweep *sweep);

/* One that also tells exact amounts, and whose cost does not grow with the number of keys. Its
 * parts come in no set order, and it takes no flags. */
LvSweep *lv_sweep_new_exact(const uint32_t *key_of_path, uint32_t n_keys);

/* Goes on with another table of as many keys. */
void lv_sweep_set_keys(LvSweep *sweep, const uint32_t *key_of_path);

/* The result holds until the next use of `sweep`. */
LvSwept lv_sweep_track(LvSweep *sweep, const LvStateTrack *states, const LvCells *cells);

/* The same, where a transition whose bit is set in its block's word of `flags` has the trace's
 * number of paths added to its path. The keys, and the shares of `states`, must do likewise. */
LvSwept lv_sweep_flagged_track(LvSweep *sweep, const LvStateTrack *states, const uint64_t *flags,
                               const LvCells *cells);

/* The last block from `first` on that starts by `time`, or else `first`. It starts from
 * where even spacing would put it, and costs the logarithm of how far that is off. */
uint64_t lv_sweep_find_block(const LvSeries *series, uint64_t first, LvTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSweep, lv_sweep_free)
