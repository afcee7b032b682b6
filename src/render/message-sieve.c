#include "render/message-sieve.h"

#include "model/links.h"
#include "model/parallel.h"

#define BLOCKS_PER_ITEM 1024

typedef struct {
  const LvLayout *layout;
  LvSeries series;
  uint64_t *masks;
} Job;

static uint64_t sift_block(const LvLayout *layout, const LvSeries *series, uint64_t block) {
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  const LvColumn sizes = lv_series_column(series, block, LV_LINK_SIZE);
  const LvColumn tags = lv_series_column(series, block, LV_LINK_TAG);
  const LvColumn groups = lv_series_column(series, block, LV_LINK_GROUP);
  const double *anchors = layout->rows->anchors;
  uint64_t mask = 0;
  for (unsigned row = lv_series_block_rows(series, block); row-- > 0;) {
    const LvLink link = {.send.container = (LvId)lv_column_get(&senders, row),
                         .receive.container = (LvId)lv_column_get(&receivers, row),
                         .group = (LvId)lv_column_get(&groups, row),
                         .size = lv_column_get(&sizes, row),
                         .tag = lv_column_get(&tags, row)};
    mask = mask << 1 |
           (lv_message_filter_passes(&layout->view->message_filter, layout->trace, &link) &&
            anchors[link.send.container] >= 0 && anchors[link.receive.container] >= 0);
  }
  return mask;
}

static void sift_blocks(size_t item, unsigned worker, void *data) {
  const Job *job = data;
  const uint64_t end = MIN((item + 1) * BLOCKS_PER_ITEM, job->series.n_blocks);
  for (uint64_t block = item * BLOCKS_PER_ITEM; block < end; block++)
    job->masks[block] = sift_block(job->layout, &job->series, block);
}

static GBytes *sift(const LvLayout *layout) {
  const LvTrace *trace = layout->trace;
  const LvSeries series = lv_series_open(trace->store, trace->info.links[LV_LINK_MESSAGE].series);
  Job job = {layout, series, g_new(uint64_t, series.n_blocks)};
  lv_parallel_for((series.n_blocks + BLOCKS_PER_ITEM - 1) / BLOCKS_PER_ITEM, sift_blocks, &job);
  return g_bytes_new_take(job.masks, series.n_blocks * sizeof(uint64_t));
}

static void forget(LvMessageSieve *sieve) {
  g_clear_pointer(&sieve->rows, lv_rows_unref);
  g_clear_pointer(&sieve->masks, g_bytes_unref);
}

void lv_message_sieve_init(LvMessageSieve *sieve) {
  *sieve = (LvMessageSieve){0};
  g_mutex_init(&sieve->lock);
}

void lv_message_sieve_clear(LvMessageSieve *sieve) {
  forget(sieve);
  g_mutex_clear(&sieve->lock);
}

GBytes *lv_message_sieve_ref_masks(LvMessageSieve *sieve, const LvLayout *layout) {
  const LvMessageFilter filter = layout->view->message_filter;
  if (!layout->view->shows_messages ||
      !(layout->rows->hides_containers || lv_message_filter_is_set(filter)))
    return NULL;
  g_mutex_lock(&sieve->lock);
  if (sieve->rows != layout->rows || !lv_message_filter_equal(sieve->filter, filter)) {
    forget(sieve);
    sieve->filter = filter;
    sieve->rows = lv_rows_ref(layout->rows);
    sieve->masks = sift(layout);
  }
  GBytes *masks = g_bytes_ref(sieve->masks);
  g_mutex_unlock(&sieve->lock);
  return masks;
}
