/* The strip above the rows: how many messages are sent when. */
#pragma once

#include "render/frame.h"
#include "render/layout-private.h"

/* Of dim text, in a strip that alone shows the messages. */
#define LV_RATE_STRENGTH 0.55

typedef struct {
  uint64_t *counts; /* of the sends in equal parts of the view's range */
  uint32_t n_bins;
  uint64_t n_messages; /* in flight at any time in the range */
} LvMessageRate;

/* Counts the messages in the message sieve's `masks`, or all if that is NULL. Whole blocks come
 * from the summaries. */
LvMessageRate lv_message_rate_count(const LvLayout *layout, const uint64_t *masks);
void lv_message_rate_clear(LvMessageRate *rate);

/* The first tick of a bin, for the layout that it was counted for. */
LvTime lv_message_rate_bin_start(const LvMessageRate *rate, const LvLayout *counted, uint32_t bin);

/* How many messages there are, and how they are drawn. */
char *lv_message_rate_dup_caption(uint64_t n, bool is_filtered, bool is_bundled);

/* With a caption that says how many messages there are, and how they are drawn. */
void lv_message_rate_draw(const LvMessageRate *rate, const LvLayout *counted, LvArrowStyle style,
                          const LvLayout *layout, cairo_t *cr);
