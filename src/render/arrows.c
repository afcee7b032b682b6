#include "render/arrows.h"

#include <math.h>

#include "model/hash.h"
#include "model/state-track.h"

/* Limits on the work of a frame. */
#define MAX_LINKS_READ 300000
#define MAX_LINKS_BUNDLED 40000
#define MAX_ARROWS 8000
#define MAX_HEADS 1500

/* Shares of the rows' area: what all lines may cross, and what their ink should come to. */
#define MAX_CROSSED 0.2
#define MAX_CROSSED_BY_FEW 0.5
#define INK_BUDGET 0.025

#define MIN_ALPHA 0.17
#define MAX_ALPHA 0.75
#define RELATION_ALPHA 0.3

/* Logical pixels. */
#define FINEST_GRID 4.0
#define COARSEST_GRID 32.0
#define HEAD_LENGTH 6.5
#define MAX_BUNDLE_WIDTH 2.0
#define HALO_WIDTH 3.0

typedef struct {
  uint64_t key; /* 0 for a free slot */
  uint32_t index;
} Slot;

typedef struct {
  LvLinks links;
  const uint64_t *masks; /* for each block, or NULL for all links */
  uint64_t least_shown;  /* of those in the range, scrolled into sight or not */
} Source;

static inline bool find_segment(const LvLayout *layout, LvId sender, LvId receiver, LvTime sent,
                                LvTime received, LvSegment *segment) {
  const double from = layout->rows->anchors[sender];
  const double to = layout->rows->anchors[receiver];
  if (from < 0 || to < 0)
    return false;
  *segment = (LvSegment){lv_layout_column_of(layout, sent), lv_layout_anchor_line(layout, from),
                         lv_layout_column_of(layout, received), lv_layout_anchor_line(layout, to)};
  return true;
}

/* In a flame chart, an arrow ends in the lane of its call. */
static void move_to_call(const LvLayout *layout, LvId container, LvMoment moment, double *line) {
  const uint32_t index = (uint32_t)layout->rows->anchors[container];
  const LvRow *row = &layout->rows->rows[index];
  if (!row->is_flame || row->container != container || !lv_layout_has_in_sight(layout, index))
    return;
  LvStateTrack states;
  lv_state_track_init(&states, layout->trace, lv_rows_track(layout->rows, layout->trace, row, 0));
  uint64_t transition = 0;
  if (!lv_state_track_row_at_moment(&states, moment, &transition))
    return;
  const uint32_t depth = layout->trace->paths[lv_state_track_path(&states, transition)].depth;
  *line =
      lv_layout_anchor_line(layout, index + (CLAMP(depth, 1, row->n_lanes) - 0.5) / row->n_lanes);
}

bool lv_link_segment(const LvLayout *layout, const LvLink *link, LvSegment *segment) {
  if (!find_segment(layout, link->send.container, link->receive.container, link->send.begun.time,
                    link->receive.done.time, segment))
    return false;
  move_to_call(layout, link->send.container, link->send.begun, &segment->y0);
  move_to_call(layout, link->receive.container, link->receive.done, &segment->y1);
  return true;
}

/* Cuts it off just outside the plot, where a head does not show. False if nothing is left. */
static inline bool clip_to_plot(const LvLayout *layout, LvSegment *segment) {
  const double margin = 1.2 * HEAD_LENGTH * layout->scale;
  return lv_segment_clip_to_plot(segment, layout, margin);
}

static double length_of(const LvSegment *segment) {
  return MAX(fabs(segment->x1 - segment->x0), fabs(segment->y1 - segment->y0));
}

double lv_arrows_crossed_share(const LvArrows *arrows, const LvLayout *layout) {
  return lv_layout_crossed_share(layout, arrows->length);
}

/* Among many rows, most links lie wholly above or below those in sight. */
static inline bool is_out_of_sight(const LvLayout *layout, LvId sender, LvId receiver) {
  const double from = layout->rows->anchors[sender];
  const double to = layout->rows->anchors[receiver];
  return MIN(from, to) >= layout->end_row ||
         (MAX(from, to) < layout->first_row && MIN(from, to) >= layout->n_fixed);
}

/* Writes the block's arrows that cross the plot, and returns how many. */
static unsigned gather_block(LvArrow *arrows, const LvLayout *layout, const LvSeries *series,
                             uint64_t block, uint64_t mask) {
  const LvColumn times = lv_series_column(series, block, LV_LINK_SEND_TIME);
  const LvColumn flights = lv_series_column(series, block, LV_LINK_FLIGHT);
  const LvColumn senders = lv_series_column(series, block, LV_LINK_SENDER);
  const LvColumn receivers = lv_series_column(series, block, LV_LINK_RECEIVER);
  unsigned count = 0;
  for (; mask != 0; mask &= mask - 1) {
    const unsigned row = __builtin_ctzll(mask);
    const LvId sender = lv_column_get(&senders, row);
    const LvId receiver = lv_column_get(&receivers, row);
    if (is_out_of_sight(layout, sender, receiver))
      continue;
    const LvTime sent = lv_column_get(&times, row);
    const LvTime received = sent + lv_column_get(&flights, row);
    LvArrow arrow = {
        .row = (block << LV_BLOCK_SHIFT) + row, .count = 1, .is_backward = received < sent};
    if (MAX(sent, received) >= layout->view->from && MIN(sent, received) <= layout->view->to &&
        find_segment(layout, sender, receiver, sent, received, &arrow.segment) &&
        clip_to_plot(layout, &arrow.segment))
      arrows[count++] = arrow;
  }
  return count;
}

static void measure(LvArrows *arrows) {
  arrows->length = 0;
  for (guint i = 0; i < arrows->arrows->len; i++)
    arrows->length += length_of(&g_array_index(arrows->arrows, LvArrow, i).segment);
}

/* False if there are too many. */
static bool gather(LvArrows *arrows, const LvLayout *layout, const Source *source) {
  const LvView *view = layout->view;
  const LvLinks *links = &source->links;
  const bool shows_all_rows = layout->first_row == 0 && layout->end_row == layout->rows->n_rows;
  if (source->least_shown > (shows_all_rows ? MAX_LINKS_BUNDLED : MAX_LINKS_READ))
    return false;
  for (uint64_t block = lv_links_next_block(links, 0, view->from, view->to);
       block < links->series.n_blocks;
       block = lv_links_next_block(links, block + 1, view->from, view->to)) {
    const uint64_t mask = source->masks ? source->masks[block] : lv_links_whole_block(links, block);
    if (mask == 0)
      continue;
    LvArrow found[LV_BLOCK_ROWS];
    g_array_append_vals(arrows->arrows, found,
                        gather_block(found, layout, &links->series, block, mask));
    if (arrows->arrows->len > MAX_LINKS_BUNDLED)
      return false;
  }
  measure(arrows);
  return true;
}

/* The squares of its ends, on a grid that moves with the trace so that panning keeps the bundles.
 */
static uint64_t bundle_key(const LvArrow *arrow, double per_pixel, double x_phase, double y_phase) {
  const LvSegment *segment = &arrow->segment;
  const double squares[] = {
      (segment->x0 + x_phase) * per_pixel, (segment->x1 + x_phase) * per_pixel,
      (segment->y0 + y_phase) * per_pixel, (segment->y1 + y_phase) * per_pixel};
  uint64_t key = 4 | (uint64_t)arrow->is_backward << 1 | (segment->y1 > segment->y0);
  for (size_t i = 0; i < G_N_ELEMENTS(squares); i++)
    key = key << 15 | ((uint64_t)(int64_t)squares[i] & 0x7fff);
  return key;
}

/* Each member is equally likely to stand for the bundle. Were it always the first, steady traffic
 * would look like bursts at the squares' edges. The draw depends on the link alone, so that panning
 * keeps it. */
static void join(LvArrow *bundle, const LvArrow *member) {
  const uint32_t count = bundle->count + member->count;
  if (lv_hash_step(lv_hash_step(0, member->row), count) % count < member->count)
    *bundle = *member;
  bundle->count = count;
}

/* Arrows whose ends share squares of `grid` device pixels become one. A member stands for all: a
 * mean of their ends would be a message that was never sent. */
static void bundle(LvArrows *arrows, const LvLayout *layout, double grid) {
  const int bits = (int)g_bit_storage(arrows->arrows->len) + 1;
  g_autofree Slot *slots = g_new0(Slot, (size_t)1 << bits);
  const double x_phase = 2 * grid + fmod(-lv_layout_column_of(layout, layout->view->start), grid);
  const double y_phase = 2 * grid + fmod(layout->scroll, grid);
  LvArrow *all = (LvArrow *)arrows->arrows->data;
  uint32_t n_bundles = 0;
  for (guint i = 0; i < arrows->arrows->len; i++) {
    const uint64_t key = bundle_key(&all[i], 1 / grid, x_phase, y_phase);
    size_t slot = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
    while (slots[slot].key != 0 && slots[slot].key != key)
      slot = (slot + 1) & (((size_t)1 << bits) - 1);
    if (slots[slot].key == key) {
      join(&all[slots[slot].index], &all[i]);
    } else {
      slots[slot] = (Slot){key, n_bundles};
      all[n_bundles++] = all[i];
    }
  }
  g_array_set_size(arrows->arrows, n_bundles);
  measure(arrows);
}

static bool is_drawable(const LvArrows *arrows, const LvLayout *layout) {
  return arrows->arrows->len <= MAX_ARROWS &&
         lv_arrows_crossed_share(arrows, layout) <= MAX_CROSSED;
}

static LvArrowStyle choose_style(LvArrows *arrows, const LvLayout *layout, const Source *source) {
  if (!gather(arrows, layout, source))
    return LV_ARROWS_RATE;
  if (arrows->arrows->len == 0)
    return LV_ARROWS_NONE;
  if (is_drawable(arrows, layout))
    return LV_ARROWS_SINGLE;
  const guint n_links = arrows->arrows->len;
  /* The finest grid would not thin out a crowd enough to be worth a pass. */
  const int first = arrows->arrows->len > 2 * MAX_ARROWS ? 4 : 1;
  for (int factor = first; FINEST_GRID * factor <= COARSEST_GRID; factor *= 2) {
    bundle(arrows, layout, FINEST_GRID * factor * layout->scale);
    if (is_drawable(arrows, layout))
      return LV_ARROWS_BUNDLES;
  }
  /* A few long ones in a small window still show who talks to whom, and they fade to make room. */
  if (arrows->arrows->len > MAX_HEADS ||
      lv_arrows_crossed_share(arrows, layout) > MAX_CROSSED_BY_FEW)
    return LV_ARROWS_RATE;
  return arrows->arrows->len < n_links ? LV_ARROWS_BUNDLES : LV_ARROWS_SINGLE;
}

/* Finding the calls is a search for each end, so it is left to the arrows that are drawn. */
static void aim_at_calls(const LvArrows *arrows, const LvLayout *layout, const LvLinks *links) {
  for (guint i = 0; i < arrows->arrows->len; i++) {
    LvArrow *arrow = &g_array_index(arrows->arrows, LvArrow, i);
    const LvLink link = lv_links_get(links, arrow->row);
    LvSegment segment;
    if (lv_link_segment(layout, &link, &segment) && clip_to_plot(layout, &segment))
      arrow->segment = segment;
  }
}

static LvArrows plan(const LvLayout *layout, LvLinkClass link_class, const Source *source) {
  LvArrows arrows = {LV_ARROWS_NONE, g_array_new(FALSE, FALSE, sizeof(LvArrow)), 0};
  if (!lv_view_shows_links(layout->view, link_class) || layout->rows->n_rows == 0)
    return arrows;
  arrows.style = choose_style(&arrows, layout, source);
  if (arrows.style == LV_ARROWS_RATE)
    g_array_set_size(arrows.arrows, 0);
  if (layout->rows->n_flames > 0)
    aim_at_calls(&arrows, layout, &source->links);
  return arrows;
}

LvArrows lv_arrows_plan_messages(const LvLayout *layout, const uint64_t *masks,
                                 uint64_t n_messages) {
  Source source = {.masks = masks, .least_shown = n_messages};
  lv_links_init(&source.links, layout->trace, LV_LINK_MESSAGE);
  return plan(layout, LV_LINK_MESSAGE, &source);
}

LvArrows lv_arrows_plan_others(const LvLayout *layout, LvLinkClass link_class) {
  Source source = {0};
  lv_links_init(&source.links, layout->trace, link_class);
  if (!layout->rows->hides_containers)
    source.least_shown = lv_links_count(&source.links, layout->view->from, layout->view->to);
  return plan(layout, link_class, &source);
}

void lv_arrows_clear(LvArrows *arrows) {
  g_clear_pointer(&arrows->arrows, g_array_unref);
}

static void paint_arrow(const LvRaster *raster, LvSegment segment, double head,
                        const LvStroke *stroke) {
  const double length = length_of(&segment);
  if (head > 0 && length > 1.5 * head) {
    lv_raster_head(raster, segment, head, stroke);
    const double shaft = 1 - 0.8 * head / hypot(segment.x1 - segment.x0, segment.y1 - segment.y0);
    segment.x1 = segment.x0 + (segment.x1 - segment.x0) * shaft;
    segment.y1 = segment.y0 + (segment.y1 - segment.y0) * shaft;
  } else if (length < 2 * stroke->width) {
    /* Too short for a direction: a dot. */
    segment.y0 -= stroke->width;
    segment.y1 = segment.y0 + 2 * stroke->width;
  }
  lv_raster_line(raster, segment, stroke);
}

void lv_arrows_paint(const LvArrows *arrows, const LvLayout *layout, LvLinkClass link_class,
                     const LvRaster *raster) {
  const LvArrow *all = (const LvArrow *)arrows->arrows->data;
  uint32_t largest = 1;
  for (guint i = 0; i < arrows->arrows->len; i++)
    largest = MAX(largest, all[i].count);
  const bool is_bold = link_class != LV_LINK_RELATION;
  const double alpha = CLAMP(INK_BUDGET / fmax(lv_arrows_crossed_share(arrows, layout), 1e-9),
                             MIN_ALPHA, is_bold ? MAX_ALPHA : RELATION_ALPHA);
  const bool has_heads = is_bold && arrows->arrows->len <= MAX_HEADS;
  const double head =
      has_heads ? CLAMP(0.4 * layout->pitch, 4 * layout->scale, HEAD_LENGTH * layout->scale) : 0;

  const LvStroke halo = {layout->inks->background, HALO_WIDTH * layout->scale, alpha, LV_HALO};
  for (guint i = 0; has_heads && i < arrows->arrows->len; i++)
    paint_arrow(raster, all[i].segment, 0, &halo);
  for (guint i = 0; i < arrows->arrows->len; i++) {
    const double weight = sqrt((double)all[i].count / largest);
    LvStroke stroke = {layout->inks->arrow, lv_layout_line_width(layout), alpha, MAX(alpha, 0.5)};
    if (largest > 1) {
      stroke.width *= 1 + (MAX_BUNDLE_WIDTH - 1) * weight * (1 - 1.0 / all[i].count);
      stroke.alpha *= 0.75 + 0.25 * weight;
    }
    if (all[i].is_backward && link_class == LV_LINK_MESSAGE) {
      stroke.color = layout->inks->warning;
      stroke.alpha = stroke.max_cover = fmin(2 * alpha, 0.9);
    }
    paint_arrow(raster, all[i].segment, head, &stroke);
  }
}
