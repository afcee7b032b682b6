#include "render/message-rate.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/units.h"
#include "model/links.h"
#include "render/text.h"

#define BIN_WIDTH 4.0

typedef struct {
  LvMessageRate *rate;
  LvTime from;
  LvTime to;
  double bins_per_tick;
} Counter;

static inline uint32_t bin_of(const Counter *counter, LvTime time) {
  return MIN((uint32_t)((double)(time - counter->from) * counter->bins_per_tick),
             counter->rate->n_bins - 1);
}

static bool is_in_one_bin(const Counter *counter, const LvLinkNode *node) {
  return node->first_send >= counter->from && node->last_send <= counter->to &&
         bin_of(counter, node->first_send) == bin_of(counter, node->last_send);
}

/* Counts the largest node that starts at `block` and lies in one bin, and returns the block after
 * it, or else `block`. */
static uint64_t count_node(Counter counter, const LvLinks *links, uint64_t block,
                           const uint64_t *masks) {
  const LvPyramid *pyramid = &links->pyramid;
  for (int level = lv_pyramid_fit(pyramid, block, pyramid->n_blocks); level >= 0; level--) {
    const LvLinkNode *node = &links->nodes[lv_pyramid_node(pyramid, level, block)];
    if (!is_in_one_bin(&counter, node))
      continue;
    const uint64_t end = lv_pyramid_node_end(pyramid, level, block);
    uint64_t count =
        masks ? 0 : MIN(end << LV_BLOCK_SHIFT, links->series.n_rows) - (block << LV_BLOCK_SHIFT);
    for (; masks && block < end; block++)
      count += __builtin_popcountll(masks[block]);
    counter.rate->counts[bin_of(&counter, node->first_send)] += count;
    counter.rate->n_messages += count;
    return end;
  }
  return block;
}

static void count_block(Counter counter, const LvLinks *links, uint64_t block, uint64_t mask) {
  LvMessageRate *rate = counter.rate;
  const LvColumn times = lv_series_column(&links->series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(&links->series, block, LV_LINK_FLIGHT);
  for (; mask != 0; mask &= mask - 1) {
    const unsigned row = __builtin_ctzll(mask);
    const LvTime sent = lv_column_get(&times, row);
    if (sent >= counter.from && sent <= counter.to) {
      rate->counts[bin_of(&counter, sent)]++;
      rate->n_messages++;
    } else {
      const LvTime received = sent + lv_column_get(&flights, row);
      rate->n_messages += MAX(sent, received) >= counter.from && MIN(sent, received) <= counter.to;
    }
  }
}

LvMessageRate lv_message_rate_count(const LvLayout *layout, const uint64_t *masks) {
  const LvView *view = layout->view;
  LvMessageRate rate = {.n_bins = MAX((uint32_t)(layout->plot.width / BIN_WIDTH), 1)};
  rate.n_bins = MIN(rate.n_bins, view->to - view->from);
  rate.counts = g_new0(uint64_t, rate.n_bins);
  if (!view->shows_messages)
    return rate;

  LvLinks links;
  lv_links_init(&links, layout->trace, LV_LINK_MESSAGE);
  const Counter counter = {&rate, view->from, view->to,
                           rate.n_bins / (double)(view->to - view->from)};
  for (uint64_t block = lv_links_next_block(&links, 0, view->from, view->to);
       block < links.series.n_blocks;) {
    const uint64_t end = count_node(counter, &links, block, masks);
    const uint64_t mask = masks ? masks[block] : lv_links_whole_block(&links, block);
    if (end == block && mask != 0)
      count_block(counter, &links, block, mask);
    block = lv_links_next_block(&links, MAX(end, block + 1), view->from, view->to);
  }
  return rate;
}

void lv_message_rate_clear(LvMessageRate *rate) {
  g_clear_pointer(&rate->counts, g_free);
}

LvTime lv_message_rate_bin_start(const LvMessageRate *rate, const LvLayout *counted, uint32_t bin) {
  const LvTickSum length = counted->view->to - counted->view->from;
  return counted->view->from + (LvTime)((length * bin + rate->n_bins - 1) / rate->n_bins);
}

char *lv_message_rate_dup_caption(uint64_t n, bool is_filtered, bool is_bundled) {
  g_autofree char *count = lv_format_count(n);
  if (is_filtered && is_bundled)
    return g_strdup_printf(ngettext("%s filtered, bundled", "%s filtered, bundled", n), count);
  if (is_filtered)
    return g_strdup_printf(ngettext("%s message, filtered", "%s messages, filtered", n), count);
  if (is_bundled)
    return g_strdup_printf(ngettext("%s message, bundled", "%s messages, bundled", n), count);
  return g_strdup_printf(ngettext("%s message", "%s messages", n), count);
}

static void draw_caption(const LvMessageRate *rate, LvArrowStyle style, const LvLayout *layout,
                         cairo_t *cr) {
  g_autofree char *caption = lv_message_rate_dup_caption(
      rate->n_messages, lv_message_filter_is_set(layout->view->message_filter),
      style == LV_ARROWS_BUNDLES);
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE - 1);
  const LvRect *strip = &layout->rate_strip;
  const double width = lv_text_set(text, caption, MAX(strip->x - 8, 0));
  lv_color_set_source(cr, layout->inks->dim_text, 1);
  lv_text_draw(text, cr, strip->x - 6 - width, strip->y + strip->height / 2 - 2);
}

void lv_message_rate_draw(const LvMessageRate *rate, const LvLayout *counted, LvArrowStyle style,
                          const LvLayout *layout, cairo_t *cr) {
  const LvRect *strip = &layout->rate_strip;
  if (strip->height == 0)
    return;
  if (!layout->is_paper || layout->paper.has_strip_caption)
    draw_caption(rate, style, layout, cr);

  uint64_t most = 1;
  for (uint32_t bin = 0; bin < rate->n_bins; bin++)
    most = MAX(most, rate->counts[bin]);
  const double start = lv_layout_x_of(layout, counted->view->from);
  const double bin_width = (lv_layout_x_of(layout, counted->view->to) - start) / rate->n_bins;
  for (uint32_t bin = 0; bin < rate->n_bins; bin++) {
    const double left = round(fmax(start + bin * bin_width, strip->x));
    const double right = round(fmin(start + (bin + 1) * bin_width, strip->x + strip->width));
    const double height = ceil((double)rate->counts[bin] / (double)most * (strip->height - 1));
    if (height > 0 && right > left)
      cairo_rectangle(cr, left, strip->y + strip->height - height, right - left, height);
  }
  /* It stands out only when it is all that shows the messages. */
  const double strength = style == LV_ARROWS_RATE ? LV_RATE_STRENGTH : 0.35;
  lv_color_set_source(cr, lv_color_mix(layout->inks->background, layout->inks->dim_text, strength),
                      1);
  cairo_fill(cr);
}
