#include "render/spotlight.h"

#include "analysis/search/matcher.h"
#include "render/palette.h"

struct LvSpotlight {
  LvQuery *query;
  LvLitTrack **tracks[LV_MAX_LANES + 1]; /* by depth, then by track */
};

/* Splits a track's shares into lit and unlit, for the nodes that keep any. */
typedef struct {
  LvStateTrack states;
  LvLitTrack *lit;
  bool lights_gaps; /* of which the summary has no shares */
  GArray *shares;
  LvTime *sums; /* by path, unlit and then lit */
  LvId *summed; /* the entries of `sums` that may not be 0 */
  size_t n_summed;
} Split;

static inline void add_ticks(Split *split, LvId path, LvTime ticks) {
  split->summed[split->n_summed] = path;
  split->n_summed += split->sums[path] == 0 && ticks > 0;
  split->sums[path] += ticks;
}

static void add_block(Split *split, uint64_t block) {
  const LvSeries *series = &split->states.series;
  const LvColumn times = lv_series_column(series, block, LV_STATE_TIME);
  const LvColumn codes = lv_series_column(series, block, LV_STATE_CODE);
  const uint64_t inside = split->lit->inside[block];
  const LvId n_paths = split->states.trace->n_paths;
  unsigned row = lv_series_block_rows(series, block);
  LvTime end = block + 1 < series->n_blocks ? series->blocks[block + 1].start
                                            : lv_column_get(&times, row - 1);
  lv_series_prefetch(series, block + 2);
  while (row-- > 0) {
    const LvTime time = lv_column_get(&times, row);
    add_ticks(split, lv_code_path(lv_column_get(&codes, row)) + (inside >> row & 1) * n_paths,
              end - time);
    end = time;
  }
}

static void add_shares(Split *split, const LvShare *shares, uint32_t n_shares, LvId offset) {
  for (uint32_t i = 0; i < n_shares; i++)
    add_ticks(split, shares[i].path + offset, shares[i].ticks);
}

/* For a block that keeps its own shares or running ones. */
static void add_kept_block(Split *split, uint64_t block, LvId offset) {
  const LvStateNode *node = &split->states.nodes[block];
  add_shares(split, split->states.shares + node->first_share, MIN(node->n_shares, node->n_running),
             offset);
  if (node->n_running == LV_NOT_KEPT || block == lv_segment_start(block))
    return;
  const LvShare *before = split->states.shares + node[-1].first_share;
  for (uint32_t i = 0; i < node[-1].n_running; i++)
    split->sums[before[i].path + offset] -= before[i].ticks;
}

/* From the largest nodes below it that are already split. */
static void add_below(Split *split, int level, uint64_t block) {
  const LvPyramid *pyramid = &split->states.pyramid;
  for (const uint64_t end = lv_pyramid_node_end(pyramid, level, block); block < end;) {
    int below = MIN(lv_pyramid_fit(pyramid, block, end), level - 1);
    while (below >= 0 &&
           split->lit->nodes[lv_pyramid_node(pyramid, below, block)].n_shares == LV_NOT_KEPT)
      below--;
    const LvStateNode *node = &split->lit->nodes[lv_pyramid_node(pyramid, MAX(below, 0), block)];
    if (below < 0)
      add_block(split, block);
    else
      add_shares(split, (const LvShare *)split->shares->data + node->first_share, node->n_shares,
                 0);
    block += lv_pyramid_span(MAX(below, 0));
  }
}

static void split_node(Split *split, int level, uint64_t block) {
  LvStateNode *node = &split->lit->nodes[lv_pyramid_node(&split->states.pyramid, level, block)];
  if (node->n_shares == LV_NOT_KEPT && node->n_running == LV_NOT_KEPT)
    return;
  const uint64_t inside = split->lit->inside[block];
  if (level == 0 && (inside == 0 || (inside == UINT64_MAX && !split->lights_gaps)))
    add_kept_block(split, block, inside ? split->states.trace->n_paths : 0);
  else
    add_below(split, level, block);
  node->first_share = split->shares->len;
  node->n_shares = 0;
  node->n_running = LV_NOT_KEPT;
  g_array_set_size(split->shares, node->first_share + split->n_summed);
  LvShare *shares = &g_array_index(split->shares, LvShare, node->first_share);
  for (size_t i = 0; i < split->n_summed; i++) {
    shares[node->n_shares] = (LvShare){split->summed[i], split->sums[split->summed[i]]};
    node->n_shares += split->sums[split->summed[i]] > 0;
    split->sums[split->summed[i]] = 0;
  }
  g_array_set_size(split->shares, node->first_share + node->n_shares);
  split->n_summed = 0;
}

static void split_summary(LvLitTrack *lit, const LvQuery *query, const LvTrack *track) {
  const LvTrace *trace = query->trace;
  Split split = {.lit = lit, .lights_gaps = query->useful && query->useful->counts_gaps};
  lv_state_track_init(&split.states, trace, track);
  const LvPyramid *pyramid = &split.states.pyramid;
  if (pyramid->n_levels == 0)
    return;
  lit->nodes = g_memdup2(split.states.nodes, lv_pyramid_n_nodes(pyramid) * sizeof(LvStateNode));
  split.shares = g_array_sized_new(FALSE, FALSE, sizeof(LvShare), (guint)pyramid->n_blocks);
  split.sums = g_new0(LvTime, 2 * (size_t)trace->n_paths);
  split.summed = g_new0(LvId, 2 * (size_t)trace->n_paths + 1);
  for (int level = 0; level < pyramid->n_levels; level++)
    for (uint64_t block = 0; block < pyramid->n_blocks; block += lv_pyramid_span(level))
      split_node(&split, level, block);
  lit->shares = (LvShare *)g_array_free(split.shares, FALSE);
  g_free(split.sums);
  g_free(split.summed);
}

static LvLitTrack *light_track(const LvQuery *query, const LvTrack *track, uint32_t depth) {
  const LvTrace *trace = query->trace;
  const uint64_t n_blocks = lv_track_series(trace, track).n_blocks;
  LvLitTrack *lit = g_new0(LvLitTrack, 1);
  lit->begins = g_new0(uint64_t, n_blocks);
  if (track->kind == LV_KIND_STATE && !lv_query_is_by_name(query))
    lit->inside = g_new0(uint64_t, n_blocks);
  g_autoptr(LvMatcher) matcher = lv_matcher_new(query);
  LvMatchMarks marks = {lit->begins, lit->inside, depth == LV_ANY_DEPTH ? UINT32_MAX : depth, 0};
  if (lv_matcher_mark(matcher, track, &marks) == 0) {
    g_clear_pointer(&lit->begins, g_free);
    g_clear_pointer(&lit->inside, g_free);
  }
  lit->share = marks.ticks / (double)MAX(trace->info.end - trace->info.start, 1);
  if (lit->inside)
    split_summary(lit, query, track);
  return lit;
}

LvSpotlight *lv_spotlight_new(LvQuery *query) {
  LvSpotlight *spotlight = g_new0(LvSpotlight, 1);
  spotlight->query = lv_query_ref(query);
  return spotlight;
}

void lv_spotlight_free(LvSpotlight *spotlight) {
  if (!spotlight)
    return;
  for (size_t depth = 0; depth < G_N_ELEMENTS(spotlight->tracks); depth++) {
    for (LvId id = 0; spotlight->tracks[depth] && id < spotlight->query->trace->n_tracks; id++) {
      g_autofree LvLitTrack *lit = spotlight->tracks[depth][id];
      if (!lit)
        continue;
      g_free(lit->begins);
      g_free(lit->inside);
      g_free(lit->nodes);
      g_free(lit->shares);
    }
    g_free(spotlight->tracks[depth]);
  }
  lv_query_unref(spotlight->query);
  g_free(spotlight);
}

const LvQuery *lv_spotlight_query(const LvSpotlight *spotlight) {
  return spotlight->query;
}

const LvLitTrack *lv_spotlight_track(LvSpotlight *spotlight, const LvTrack *track, uint32_t depth) {
  const LvTrace *trace = spotlight->query->trace;
  if (g_once_init_enter(&spotlight->tracks[depth]))
    g_once_init_leave(&spotlight->tracks[depth], g_new0(LvLitTrack *, trace->n_tracks));
  LvLitTrack **kept = &spotlight->tracks[depth][track - trace->tracks];
  if (g_once_init_enter(kept))
    g_once_init_leave(kept, light_track(spotlight->query, track, depth));
  return *kept;
}

void lv_lit_track_apply(const LvLitTrack *lit, LvStateTrack *states) {
  states->nodes = lit->nodes;
  states->shares = lit->shares;
}
