#include "state-totals.h"

#include "parallel.h"

#include "path-totals.h"

#define MOST_PREFETCHED 4096
#define MOST_PARTS 48

struct LvStateTotals {
  const LvTrace *trace;
  LvPathTotals sums;
};

LvStateTotals *lv_state_totals_new(const LvTrace *trace) {
  LvStateTotals *totals = g_aligned_alloc(1, sizeof *totals, _Alignof(LvStateTotals));
  totals->trace = trace;
  lv_path_totals_init(&totals->sums, trace);
  return totals;
}

void lv_state_totals_free(LvStateTotals *totals) {
  lv_path_totals_clear(&totals->sums);
  g_aligned_free(totals);
}

/* Moves the scan to just after transition `row`, not knowing when the calls above `floor` began. */
static void jump(LvPathTotals *sums, const LvStateTrack *states, uint64_t row, uint32_t floor,
                 LvTime mark) {
  sums->path = lv_state_track_path(states, row);
  for (uint32_t depth = sums->paths[sums->path].depth; depth > floor; depth--)
    sums->begins[depth] = mark;
}

static void add_node(LvPathTotals *sums, const LvStateTrack *states, const LvStateNode *node) {
  const LvShare *shares = states->shares + node->first_share;
  for (uint32_t i = 0; i < node->n_shares; i++)
    lv_path_totals_entry(sums, shares[i].path)->exclusive += shares[i].ticks;
  const LvTally *tallies = states->tallies + node->first_tally;
  for (uint32_t i = 0; i < node->n_tallies; i++)
    lv_path_total_add_calls(lv_path_totals_entry(sums, tallies[i].path), tallies[i].calls,
                            tallies[i].shortest, tallies[i].longest);
}

/* The largest node with tallies that starts at `row` and ends by `end_block`, or NULL; and the row
 * after it, or else after the block. A node in which one of the `n_clipped` calls from before the
 * range ends will not do, since it has their whole durations. */
static const LvStateNode *find_node(const LvStateTrack *states, uint64_t row, uint64_t end_block,
                                    uint32_t n_clipped, uint64_t *next) {
  const uint64_t block = row >> LV_BLOCK_SHIFT;
  *next = (block + 1) << LV_BLOCK_SHIFT;
  if (row % (LV_BLOCK_ROWS * lv_pyramid_span(LV_FIRST_TALLY_LEVEL)) != 0)
    return NULL;
  for (int level = lv_pyramid_fit(&states->pyramid, block, end_block);
       level >= LV_FIRST_TALLY_LEVEL; level--) {
    const LvStateNode *node = &states->nodes[lv_pyramid_node(&states->pyramid, level, block)];
    if (node->n_tallies != LV_NOT_KEPT && node->floor >= n_clipped) {
      *next = lv_pyramid_node_end(&states->pyramid, level, block) << LV_BLOCK_SHIFT;
      return node;
    }
  }
  return NULL;
}

static void prefetch(const void *bytes, size_t size) {
  for (size_t offset = 0; offset < MIN(size + LV_CACHE_LINE - 1, MOST_PREFETCHED);
       offset += LV_CACHE_LINE)
    __builtin_prefetch((const char *)bytes + offset);
}

/* With thousands of tracks, most of the time is spent waiting for memory. Asked for together, the
 * parts of a range arrive together. */
static void prefetch_rows(const LvStateTrack *states, uint64_t row, uint64_t end,
                          uint64_t end_block) {
  const LvStateNode *node = NULL;
  for (unsigned n_parts = 0; row < end && n_parts < MOST_PARTS; n_parts++) {
    const uint64_t block = row >> LV_BLOCK_SHIFT;
    const bool follows_node = node != NULL;
    node = find_node(states, row, end_block, 0, &row);
    if (node) {
      prefetch(states->shares + node->first_share, node->n_shares * sizeof(LvShare));
      prefetch(states->tallies + node->first_tally, node->n_tallies * sizeof(LvTally));
    } else {
      if (follows_node)
        lv_series_prefetch(&states->series, block - 1);
      lv_series_prefetch(&states->series, block);
    }
  }
}

static void add_rows(LvPathTotals *sums, const LvStateTrack *states, uint64_t row, uint64_t end) {
  /* The last transition's time is clipped, so no node may hold it, unless it closes the track. */
  const uint64_t end_block =
      end == states->series.n_rows ? states->series.n_blocks : (end - 1) >> LV_BLOCK_SHIFT;
  prefetch_rows(states, row, end, end_block);
  uint32_t n_clipped = sums->paths[sums->path].depth;
  uint32_t skipped_floor = UINT32_MAX; /* of the nodes since the last scan */
  for (uint64_t next = row; row < end; row = next) {
    const LvStateNode *node = find_node(states, row, end_block, n_clipped, &next);
    if (node) {
      add_node(sums, states, node);
      skipped_floor = MIN(skipped_floor, node->floor);
      continue;
    }
    if (skipped_floor != UINT32_MAX)
      jump(sums, states, row - 1, skipped_floor, LV_BEGAN_UNSEEN);
    skipped_floor = UINT32_MAX;
    lv_series_prefetch(&states->series, (row >> LV_BLOCK_SHIFT) + 1);
    const uint32_t floor = lv_path_totals_scan(sums, states, row, MIN(next, end));
    n_clipped = MIN(n_clipped, floor);
  }
  /* Only a track's last transition ends a range within a node. */
  if (skipped_floor != UINT32_MAX)
    sums->path = LV_EMPTY_PATH;
}

static size_t drop_entries_without_calls(LvPathTotals *sums) {
  const uint32_t n_entries = sums->n_entries;
  lv_path_totals_empty(sums);
  size_t n_kept = 0;
  for (uint32_t i = 1; i <= n_entries; i++)
    if (sums->entries[i].calls > 0)
      sums->entries[n_kept++] = sums->entries[i];
  return n_kept;
}

const LvPathTotal *lv_state_totals_measure(LvStateTotals *totals, const LvTrack *track, LvTime from,
                                           LvTime to, size_t *n_totals) {
  LvPathTotals *sums = &totals->sums;
  const LvSeries own = lv_track_series(totals->trace, track);
  prefetch(own.blocks, own.n_blocks * sizeof(LvBlock));
  LvStateTrack states;
  lv_state_track_init(&states, totals->trace, track);
  const LvSeries *series = &states.series;
  to = MAX(from, to);
  const uint64_t first = lv_series_seek(series, 0, from);
  const uint64_t end =
      to >= totals->trace->info.end ? series->n_rows : lv_series_seek(series, first, to);

  sums->from = from;
  sums->to = to;
  sums->path = LV_EMPTY_PATH;
  if (first > 0 && first < series->n_rows) {
    jump(sums, &states, first - 1, 0, LV_BEGAN_BEFORE);
    lv_path_totals_entry(sums, sums->path)->exclusive =
        MIN(lv_series_get(series, first, LV_STATE_TIME), to) - from;
  }
  add_rows(sums, &states, first, end);
  for (LvId path = sums->path; path != LV_EMPTY_PATH; path = sums->paths[path].parent)
    lv_path_totals_end_call(sums, &states, path, end - 1, to);

  *n_totals = drop_entries_without_calls(sums);
  return sums->entries;
}
