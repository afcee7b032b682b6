#include "links.h"

#include "summaries.h"

static uint64_t count_nodes(const LvLinks *links) {
  return MAX(1, lv_pyramid_n_nodes(&links->pyramid));
}

/* The summary is the nodes, followed by the flags of the ends. */
static void init_links(LvLinks *links, const uint8_t *store, const LvLinkSet *set) {
  links->series = lv_series_open(store, set->series);
  links->nodes = (const LvLinkNode *)(store + set->summary);
  lv_pyramid_init(&links->pyramid, links->series.n_blocks);
  links->is_end = (const bool *)(links->nodes + count_nodes(links));
}

void lv_links_init(LvLinks *links, const LvTrace *trace, LvLinkClass link_class) {
  init_links(links, trace->store, &trace->info.links[link_class]);
}

LvLink lv_links_get(const LvLinks *links, uint64_t row) {
  int64_t values[LV_LINK_N_COLUMNS];
  lv_series_get_row(&links->series, row, LV_LINK_N_COLUMNS, values);
  const LvMoment sent = {values[LV_LINK_SEND_TIME], (uint32_t)values[LV_LINK_SEND_BEGUN_TIE]};
  const LvMoment received = {sent.time + values[LV_LINK_FLIGHT],
                             (uint32_t)values[LV_LINK_RECEIVE_DONE_TIE]};
  return (LvLink){
      .send = {.container = (LvId)values[LV_LINK_SENDER],
               .begun = sent,
               .done = {sent.time + values[LV_LINK_SEND_LENGTH],
                        (uint32_t)(sent.tie + values[LV_LINK_SEND_DONE_TIE])},
               .attributes = (LvId)values[LV_LINK_SEND_ATTRIBUTES]},
      .receive = {.container = (LvId)values[LV_LINK_RECEIVER],
                  .begun = {received.time - values[LV_LINK_RECEIVE_LENGTH],
                            (uint32_t)(received.tie + values[LV_LINK_RECEIVE_BEGUN_TIE])},
                  .done = received,
                  .attributes = (LvId)values[LV_LINK_RECEIVE_ATTRIBUTES]},
      .value = (LvId)values[LV_LINK_VALUE],
      .owner = (LvId)values[LV_LINK_OWNER],
      .group = (LvId)values[LV_LINK_GROUP],
      .size = values[LV_LINK_SIZE],
      .tag = values[LV_LINK_TAG],
  };
}

static bool misses(const LvLinkNode *node, LvTime from, LvTime to) {
  return node->latest < from || node->earliest > to;
}

static bool is_sent_within(const LvLinkNode *node, LvTime from, LvTime to) {
  return node->first_send >= from && node->last_send <= to;
}

typedef bool (*NodeTest)(const LvLinkNode *node, LvTime from, LvTime to);

/* The end of the largest node that starts at `block` and passes the test, or else `block`. */
static uint64_t skip_node(const LvLinks *links, uint64_t block, NodeTest test, LvTime from,
                          LvTime to) {
  const LvPyramid *pyramid = &links->pyramid;
  for (int level = MAX(0, lv_pyramid_fit(pyramid, block, pyramid->n_blocks)); level >= 0; level--)
    if (test(&links->nodes[lv_pyramid_node(pyramid, level, block)], from, to))
      return lv_pyramid_node_end(pyramid, level, block);
  return block;
}

uint64_t lv_links_next_block(const LvLinks *links, uint64_t block, LvTime from, LvTime to) {
  while (block < links->series.n_blocks && misses(&links->nodes[block], from, to))
    block = skip_node(links, block, misses, from, to);
  return MIN(block, links->series.n_blocks);
}

static uint64_t count_in_block(const LvSeries *series, uint64_t block, LvTime from, LvTime to) {
  const LvColumn times = lv_series_column(series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(series, block, LV_LINK_FLIGHT);
  uint64_t count = 0;
  for (unsigned row = 0, n_rows = lv_series_block_rows(series, block); row < n_rows; row++) {
    const LvTime sent = lv_column_get(&times, row);
    const LvTime received = sent + lv_column_get(&flights, row);
    count += MAX(sent, received) >= from && MIN(sent, received) <= to;
  }
  return count;
}

uint64_t lv_links_count(const LvLinks *links, LvTime from, LvTime to) {
  const LvSeries *series = &links->series;
  uint64_t count = 0;
  for (uint64_t block = lv_links_next_block(links, 0, from, to); block < series->n_blocks;) {
    const uint64_t end = skip_node(links, block, is_sent_within, from, to);
    if (end > block)
      count += MIN(end << LV_BLOCK_SHIFT, series->n_rows) - (block << LV_BLOCK_SHIFT);
    else
      count += count_in_block(series, block, from, to);
    block = lv_links_next_block(links, MAX(end, block + 1), from, to);
  }
  return count;
}

static const LvLinkNode EMPTY_NODE = {INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN, 0};

static void merge_node(LvLinkNode *node, LvLinkNode other) {
  node->earliest = MIN(node->earliest, other.earliest);
  node->latest = MAX(node->latest, other.latest);
  node->first_send = MIN(node->first_send, other.first_send);
  node->last_send = MAX(node->last_send, other.last_send);
  node->bytes += other.bytes;
}

static LvLinkNode summarise_block(const LvSeries *series, uint64_t block, uint64_t *n_backward) {
  const LvColumn times = lv_series_column(series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(series, block, LV_LINK_FLIGHT);
  const LvColumn sizes = lv_series_column(series, block, LV_LINK_SIZE);
  LvLinkNode node = EMPTY_NODE;
  for (unsigned row = 0, n_rows = lv_series_block_rows(series, block); row < n_rows; row++) {
    const LvTime sent = lv_column_get(&times, row);
    const LvTime received = sent + lv_column_get(&flights, row);
    const int64_t size = lv_column_get(&sizes, row);
    merge_node(&node, (LvLinkNode){MIN(sent, received), MAX(sent, received), sent, sent,
                                   (uint64_t)MAX(size, 0)});
    *n_backward += received < sent;
  }
  return node;
}

static void mark_ends(const LvSeries *series, uint64_t block, bool *is_end) {
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  for (unsigned row = 0, n_rows = lv_series_block_rows(series, block); row < n_rows; row++)
    is_end[lv_column_get(&senders, row)] = is_end[lv_column_get(&receivers, row)] = true;
}

void lv_link_summary_build(LvLinkSet *set, uint32_t n_containers, LvSlab *slab) {
  LvLinks links;
  init_links(&links, slab->base, set);
  const LvPyramid *pyramid = &links.pyramid;
  const uint64_t n_nodes = count_nodes(&links);
  set->summary = lv_slab_alloc(slab, n_nodes * sizeof(LvLinkNode) + n_containers * sizeof(bool));
  LvLinkNode *nodes = (LvLinkNode *)(slab->base + set->summary);
  for (uint64_t block = 0; block < pyramid->n_blocks; block++) {
    nodes[block] = summarise_block(&links.series, block, &set->n_backward);
    mark_ends(&links.series, block, (bool *)(nodes + n_nodes));
  }
  for (uint64_t node = pyramid->n_blocks; node < n_nodes; node++)
    nodes[node] = EMPTY_NODE;
  for (int level = 1; level < pyramid->n_levels; level++)
    for (uint64_t block = 0; block < pyramid->n_blocks; block += lv_pyramid_span(level - 1))
      merge_node(&nodes[lv_pyramid_node(pyramid, level, block)],
                 nodes[lv_pyramid_node(pyramid, level - 1, block)]);
}
