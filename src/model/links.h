/* Messages and other links. They lie in the order in which they were paired, which is near the
 * order of time, and each block knows the span that its arrows cover. A link's identity is its
 * class and row. */
#pragma once

#include "pyramid.h"
#include "trace.h"

/* For loops that need a few members of many links. The columns after LV_LINK_GROUP are relative
 * to others: lv_links_get decodes them. */
enum {
  LV_LINK_SEND_TIME, /* send.begun.time */
  LV_LINK_FLIGHT,    /* receive.done.time minus the send time; negative with bad clocks */
  LV_LINK_SENDER,
  LV_LINK_RECEIVER,
  LV_LINK_SIZE,
  LV_LINK_VALUE,
  LV_LINK_TAG,
  LV_LINK_GROUP, /* -1 for none */
  LV_LINK_SEND_BEGUN_TIE,
  LV_LINK_RECEIVE_DONE_TIE,
  LV_LINK_OWNER,
  LV_LINK_SEND_LENGTH,
  LV_LINK_RECEIVE_LENGTH,
  LV_LINK_SEND_DONE_TIE,
  LV_LINK_RECEIVE_BEGUN_TIE,
  LV_LINK_SEND_ATTRIBUTES,
  LV_LINK_RECEIVE_ATTRIBUTES,
  LV_LINK_N_COLUMNS,
};

typedef struct {
  LvTime earliest; /* of either end of any arrow */
  LvTime latest;
  LvTime first_send;
  LvTime last_send;
  uint64_t bytes; /* of those with a known size */
} LvLinkNode;

/* A cheap view of a link set; it owns nothing. */
typedef struct {
  LvSeries series;
  const LvLinkNode *nodes; /* `nodes[block]` covers one block, also where the pyramid is empty */
  LvPyramid pyramid;
  const bool *is_end; /* for each container: whether any link starts or ends there */
} LvLinks;

void lv_links_init(LvLinks *links, const LvTrace *trace, LvLinkClass link_class);

LvLink lv_links_get(const LvLinks *links, uint64_t row);

/* Its inverse: fills all columns of a row. */
static inline void lv_link_encode(const LvLink *link, int64_t *row) {
  const LvLinkEnd *send = &link->send;
  const LvLinkEnd *receive = &link->receive;
  row[LV_LINK_SEND_TIME] = send->begun.time;
  row[LV_LINK_FLIGHT] = receive->done.time - send->begun.time;
  row[LV_LINK_SENDER] = send->container;
  row[LV_LINK_RECEIVER] = receive->container;
  row[LV_LINK_SIZE] = link->size;
  row[LV_LINK_VALUE] = link->value;
  row[LV_LINK_TAG] = link->tag;
  row[LV_LINK_GROUP] = (int32_t)link->group;
  row[LV_LINK_SEND_BEGUN_TIE] = send->begun.tie;
  row[LV_LINK_RECEIVE_DONE_TIE] = receive->done.tie;
  row[LV_LINK_OWNER] = link->owner;
  row[LV_LINK_SEND_LENGTH] = send->done.time - send->begun.time;
  row[LV_LINK_RECEIVE_LENGTH] = receive->done.time - receive->begun.time;
  row[LV_LINK_SEND_DONE_TIE] = (int64_t)send->done.tie - send->begun.tie;
  row[LV_LINK_RECEIVE_BEGUN_TIE] = (int64_t)receive->begun.tie - receive->done.tie;
  row[LV_LINK_SEND_ATTRIBUTES] = send->attributes;
  row[LV_LINK_RECEIVE_ATTRIBUTES] = receive->attributes;
}

/* A bit for each row of the block. */
static inline uint64_t lv_links_whole_block(const LvLinks *links, uint64_t block) {
  return UINT64_MAX >> (LV_BLOCK_ROWS - lv_series_block_rows(&links->series, block));
}

/* The first block from `block` on whose span meets [from, to], or `series.n_blocks`. */
uint64_t lv_links_next_block(const LvLinks *links, uint64_t block, LvTime from, LvTime to);

/* How many arrows meet [from, to], exactly, from the summaries. */
uint64_t lv_links_count(const LvLinks *links, LvTime from, LvTime to);
