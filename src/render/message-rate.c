#include "render/message-rate.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/units.h"
#include "model/links.h"
#include "render/text.h"

#define BIN_WIDTH 4.0

typedef struct {
  LvMessageRate *rate;
  const LvLayout *layout;
  LvTime from;
  LvTime to;
  double bins_per_tick;
} Counter;

static inline uint32_t bin_of(const Counter *counter, LvTime time) {
  return MIN((uint32_t)((double)(time - counter->from) * counter->bins_per_tick),
             counter->rate->n_bins - 1);
}

static void count_sends(Counter counter, const LvLinks *links, uint64_t block) {
  const LvLinkNode *node = &links->nodes[block];
  const unsigned n_rows = lv_series_block_rows(&links->series, block);
  uint64_t *counts = counter.rate->counts;
  if (node->first_send >= counter.from && node->last_send <= counter.to &&
      bin_of(&counter, node->first_send) == bin_of(&counter, node->last_send)) {
    counts[bin_of(&counter, node->first_send)] += n_rows;
    return;
  }
  const LvColumn times = lv_series_column(&links->series, block, LV_LINK_SEND_TIME);
  for (unsigned row = 0; row < n_rows; row++) {
    const LvTime sent = lv_column_get(&times, row);
    if (sent >= counter.from && sent <= counter.to)
      counts[bin_of(&counter, sent)]++;
  }
}

static void count_shown(Counter counter, const LvSeries *series, uint64_t block) {
  const LvColumn times = lv_series_column(series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(series, block, LV_LINK_FLIGHT);
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  const double *anchors = counter.layout->rows->anchors;
  for (unsigned row = lv_series_block_rows(series, block); row-- > 0;) {
    if (anchors[lv_column_get(&senders, row)] < 0 || anchors[lv_column_get(&receivers, row)] < 0)
      continue;
    const LvTime sent = lv_column_get(&times, row);
    const LvTime received = sent + lv_column_get(&flights, row);
    counter.rate->n_messages +=
        MAX(sent, received) >= counter.from && MIN(sent, received) <= counter.to;
    if (sent >= counter.from && sent <= counter.to)
      counter.rate->counts[bin_of(&counter, sent)]++;
  }
}

LvMessageRate lv_message_rate_count(const LvLayout *layout) {
  const LvView *view = layout->view;
  LvMessageRate rate = {.n_bins = MAX((uint32_t)(layout->plot.width / BIN_WIDTH), 1)};
  rate.n_bins = MIN(rate.n_bins, view->to - view->from);
  rate.counts = g_new0(uint64_t, rate.n_bins);
  if (!view->shows_messages)
    return rate;

  LvLinks links;
  lv_links_init(&links, layout->trace, LV_LINK_MESSAGE);
  const Counter counter = {&rate, layout, view->from, view->to,
                           rate.n_bins / (double)(view->to - view->from)};
  for (uint64_t block = lv_links_next_block(&links, 0, view->from, view->to);
       block < links.series.n_blocks;) {
    if (layout->rows->hides_containers)
      count_shown(counter, &links.series, block);
    else
      count_sends(counter, &links, block);
    if (++block < links.series.n_blocks &&
        (links.nodes[block].latest < view->from || links.nodes[block].earliest > view->to))
      block = lv_links_next_block(&links, block, view->from, view->to);
  }
  if (!layout->rows->hides_containers)
    rate.n_messages = lv_links_count(&links, view->from, view->to);
  return rate;
}

void lv_message_rate_clear(LvMessageRate *rate) {
  g_clear_pointer(&rate->counts, g_free);
}

LvTime lv_message_rate_bin_start(const LvMessageRate *rate, const LvLayout *counted, uint32_t bin) {
  const LvTickSum length = counted->view->to - counted->view->from;
  return counted->view->from + (LvTime)((length * bin + rate->n_bins - 1) / rate->n_bins);
}

static void draw_caption(const LvMessageRate *rate, LvArrowStyle style, const LvLayout *layout,
                         cairo_t *cr) {
  g_autofree char *count = lv_format_count(rate->n_messages);
  g_autofree char *caption =
      style == LV_ARROWS_BUNDLES
          ? g_strdup_printf(
                ngettext("%s message, bundled", "%s messages, bundled", rate->n_messages), count)
          : g_strdup_printf(ngettext("%s message", "%s messages", rate->n_messages), count);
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
  const double strength = style == LV_ARROWS_RATE ? 0.55 : 0.35;
  lv_color_set_source(cr, lv_color_mix(layout->inks->background, layout->inks->dim_text, strength),
                      1);
  cairo_fill(cr);
}
