/* Builds a state track's pyramid in one pass. Each level collects its children's totals; when a
 * node is complete they are merged, perhaps kept, and handed up. */
#include "summaries.h"

#include "scratch.h"

/* A list is kept if reading what lies below it would cost this many times as much. */
#define WORTH_KEEPING 3
/* With many paths, as deep stacks have, tallies would be larger than the transitions. */
#define FEW_PATHS 32
#define MANY_TALLIES_WORTH_KEEPING 12
/* A node with more paths than this is given up, with all above it: a million distinct names would
 * otherwise be merged again at each level, to no end. */
#define MOST_PATHS 8192
/* A shorter track has too few blocks to a pixel to repay the longer lists of running shares. */
#define LEAST_BLOCKS_RUNNING 4096
#define MOST_RUNNING (LV_BLOCK_ROWS / WORTH_KEEPING)

typedef struct {
  GArray *totals;      /* of LvPathTotal, from the children so far */
  uint64_t share_cost; /* the entries and transitions read in place of this node's shares */
  uint64_t tally_cost;
  uint32_t floor;
  bool is_given_up;
} Level;

typedef struct {
  LvStateTrack states;
  LvPathTotals *sums;
  LvStateNode *nodes;
  LvScratchList shares;
  LvScratchList tallies;
  Level levels[LV_PYRAMID_MAX_LEVELS + 1];
} Build;

static uint32_t keep_shares(Build *build) {
  const uint64_t first = build->shares.n_items;
  LvShare *shares = lv_scratch_list_add(&build->shares, LvShare, build->sums->n_entries);
  uint32_t n_shares = 0;
  for (uint32_t i = 1; i <= build->sums->n_entries; i++) {
    const LvPathTotal *total = &build->sums->entries[i];
    shares[n_shares] = (LvShare){total->path, total->exclusive};
    n_shares += total->exclusive > 0 && total->path != LV_EMPTY_PATH;
  }
  build->shares.n_items = first + n_shares;
  return n_shares;
}

static uint32_t keep_tallies(Build *build) {
  const uint64_t first = build->tallies.n_items;
  for (uint32_t i = 1; i <= build->sums->n_entries; i++) {
    const LvPathTotal *total = &build->sums->entries[i];
    const LvTally tally = {total->path, (uint32_t)total->calls, total->shortest, total->longest};
    if (tally.calls > 0)
      *lv_scratch_list_add(&build->tallies, LvTally, 1) = tally;
  }
  return (uint32_t)(build->tallies.n_items - first);
}

/* Makes a block's totals running ones, if those are worth keeping. */
static bool add_running_shares(Build *build, uint64_t block) {
  if (build->states.series.n_blocks < LEAST_BLOCKS_RUNNING || build->sums->n_entries > MOST_RUNNING)
    return false;
  if (block == lv_segment_start(block))
    return true;
  const LvStateNode *before = &build->nodes[block - 1];
  if (before->n_running > MOST_RUNNING) /* as LV_NOT_KEPT is */
    return false;
  const LvShare *shares = (const LvShare *)build->shares.items + before->first_share;
  for (uint32_t i = 0; i < before->n_running; i++)
    lv_path_totals_entry(build->sums, shares[i].path)->exclusive += shares[i].ticks;
  return true;
}

/* The node's totals are in `build->sums`. */
static void complete_node(Build *build, int level_index, uint64_t block) {
  Level *level = &build->levels[level_index];
  Level *above = level + 1;
  const uint64_t n_paths = build->sums->n_entries;
  above->is_given_up |= level->is_given_up || n_paths > MOST_PATHS;
  if (!above->is_given_up && above->totals)
    g_array_append_vals(above->totals, build->sums->entries + 1, (guint)n_paths);

  LvStateNode node = {(uint32_t)build->shares.n_items,  LV_NOT_KEPT, LV_NOT_KEPT,
                      (uint32_t)build->tallies.n_items, LV_NOT_KEPT, level->floor};
  const uint64_t tally_worth = n_paths > FEW_PATHS ? MANY_TALLIES_WORTH_KEEPING : WORTH_KEEPING;
  const bool keeps_tallies = !level->is_given_up && level_index >= LV_FIRST_TALLY_LEVEL &&
                             n_paths * tally_worth <= level->tally_cost;
  if (level_index == 0 && add_running_shares(build, block))
    node.n_running = keep_shares(build);
  else if (keeps_tallies || (!level->is_given_up && n_paths * WORTH_KEEPING <= level->share_cost))
    level->share_cost = node.n_shares = keep_shares(build);
  if (keeps_tallies)
    level->tally_cost = node.n_tallies = keep_tallies(build);
  build->nodes[lv_pyramid_node(&build->states.pyramid, level_index, block)] = node;

  above->share_cost += level->share_cost;
  above->tally_cost += level->tally_cost;
  above->floor = MIN(above->floor, level->floor);
  lv_path_totals_empty(build->sums);
  *level = (Level){.totals = level->totals, .floor = UINT32_MAX};
}

static void merge_children(LvPathTotals *sums, GArray *children) {
  for (guint i = 0; i < children->len; i++) {
    const LvPathTotal *child = &g_array_index(children, LvPathTotal, i);
    LvPathTotal *total = lv_path_totals_entry(sums, child->path);
    total->exclusive += child->exclusive;
    lv_path_total_add_calls(total, child->calls, child->shortest, child->longest);
  }
  g_array_set_size(children, 0);
}

static void add_block(Build *build, uint64_t block) {
  const LvPyramid *pyramid = &build->states.pyramid;
  const uint64_t first = block << LV_BLOCK_SHIFT;
  const unsigned n_rows = lv_series_block_rows(&build->states.series, block);
  build->levels[0] =
      (Level){.share_cost = n_rows,
              .tally_cost = n_rows,
              .floor = lv_path_totals_scan(build->sums, &build->states, first, first + n_rows)};
  complete_node(build, 0, block);
  for (int level = 1; level < pyramid->n_levels; level++) {
    if ((block + 1) % lv_pyramid_span(level) != 0 && block + 1 < pyramid->n_blocks)
      return;
    merge_children(build->sums, build->levels[level].totals);
    complete_node(build, level, block);
  }
}

LvRef lv_state_summary_build(const LvTrace *trace, const LvTrack *track, LvPathTotals *totals,
                             LvSlab *slab) {
  if (track->series.n_rows <= LV_BLOCK_ROWS)
    return 0;
  Build build = {.sums = totals};
  lv_state_track_init(&build.states, trace, track);
  const LvSeries *series = &build.states.series;
  const int n_levels = build.states.pyramid.n_levels;
  LvStateSummary summary = {.nodes = lv_slab_alloc(slab, lv_pyramid_n_nodes(&build.states.pyramid) *
                                                             sizeof(LvStateNode))};
  build.nodes = (LvStateNode *)(slab->base + summary.nodes);
  for (int level = 1; level < n_levels; level++)
    build.levels[level] =
        (Level){.totals = g_array_new(FALSE, FALSE, sizeof(LvPathTotal)), .floor = UINT32_MAX};

  totals->path = LV_EMPTY_PATH;
  totals->to = INT64_MAX;
  for (uint64_t block = 0; block < series->n_blocks; block++) {
    lv_series_prefetch(series, block + 2);
    add_block(&build, block);
  }

  for (int level = 1; level < n_levels; level++)
    g_array_unref(build.levels[level].totals);
  summary.shares = lv_slab_copy(slab, build.shares.items, build.shares.n_items * sizeof(LvShare));
  summary.tallies =
      lv_slab_copy(slab, build.tallies.items, build.tallies.n_items * sizeof(LvTally));
  lv_scratch_list_clear(&build.shares);
  lv_scratch_list_clear(&build.tallies);
  return lv_slab_copy(slab, &summary, sizeof summary);
}
