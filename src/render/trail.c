#include "render/trail.h"

#include <math.h>

/* Logical pixels. Stretches too short to follow are shown as their rows' shares of each slot. */
#define MIN_FOLLOWED 3.0
#define BIN_HEIGHT 10.0
#define SLOT_WIDTH 8.0
#define CORE_WIDTH 2.2
#define MIN_CORE_WIDTH 1.3
#define CASING_WIDTH 1.0 /* on each side */

#define MIN_SHORT_SHARE 0.4 /* less is only a hop's detour */
#define MAX_MEASURED 512    /* stretches of a slot; of more, as many times are sampled */
#define HOP_STRENGTH 0.6
#define LEAST_STRENGTH 0.2
#define STRENGTH_STEPS 8

typedef struct {
  const LvLayout *layout;
  const LvStretch *stretches;
  GArray *pieces;
  /* For each line of the plot. */
  double *shares; /* of the slot */
  double *heights;
  guint *latest; /* its last piece, from 1 */

  const LvStretch *followed; /* the latest, or NULL */
  double short_share;        /* of the slot, in stretches too short to follow */
} Planner;

/* The first of `low` to `high` - 1 that ends after `time`, or else `high`. */
static size_t seek(const LvStretch *stretches, size_t low, size_t high, LvTime time) {
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (stretches[middle].to <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool find_height(const LvLayout *layout, LvId container, double *line) {
  const double anchor = layout->rows->anchors[container];
  if (anchor < 0)
    return false;
  *line = lv_layout_anchor_line(layout, anchor);
  /* Clear of the names, which stand in the middle. */
  const LvRow *row = &layout->rows->rows[(uint32_t)anchor];
  const double lines = lv_layout_row_lines(layout, (uint32_t)anchor);
  if (!row->is_folded && !row->is_flame && lines >= 16 * layout->scale)
    *line += lines / 2 - fmax(lines / 8, CORE_WIDTH * layout->scale);
  return true;
}

/* A piece that goes on from the last one in its line lengthens that. */
static void add_level(const Planner *planner, double left, double right, double height,
                      double strength) {
  if (height < 0 || height >= planner->layout->n_lines || right <= left)
    return;
  guint *latest = &planner->latest[(int)height];
  LvTrailPiece *last = *latest ? &g_array_index(planner->pieces, LvTrailPiece, *latest - 1) : NULL;
  if (last && last->strength == strength && last->segment.y1 == height &&
      last->segment.x1 >= left - 1e-3) {
    last->segment.x1 = right;
    return;
  }
  const LvTrailPiece piece = {{left, height, right, height}, strength};
  *latest = g_array_append_val(planner->pieces, piece)->len;
}

static bool is_long(const Planner *planner, const LvStretch *stretch) {
  const LvLayout *layout = planner->layout;
  return (double)(stretch->to - stretch->from) * layout->columns_per_tick >=
         MIN_FOLLOWED * layout->scale;
}

/* Short stretches between the two are passed over, if they take no more than a slot. */
static void add_hop(const Planner *planner, const LvStretch *from, const LvStretch *to) {
  const LvLayout *layout = planner->layout;
  LvTrailPiece hop = {.segment = {.x0 = lv_layout_column_of(layout, from->to),
                                  .x1 = lv_layout_column_of(layout, to->from)},
                      .strength = HOP_STRENGTH};
  LvSegment *segment = &hop.segment;
  if ((to > from + 1 && segment->x1 - segment->x0 > SLOT_WIDTH * layout->scale) ||
      !find_height(layout, from->container, &segment->y0) ||
      !find_height(layout, to->container, &segment->y1) ||
      !lv_segment_clip(segment, 0, 0, layout->n_columns, layout->n_lines))
    return;
  if (segment->y0 == segment->y1)
    add_level(planner, segment->x0, segment->x1, segment->y0, 1);
  else
    g_array_append_val(planner->pieces, hop);
}

static void follow(Planner *planner, const LvStretch *stretch) {
  const LvLayout *layout = planner->layout;
  if (stretch == planner->followed || !is_long(planner, stretch))
    return;
  if (planner->followed)
    add_hop(planner, planner->followed, stretch);
  planner->followed = stretch;
  double height = 0;
  if (find_height(layout, stretch->container, &height))
    add_level(planner, fmax(lv_layout_column_of(layout, stretch->from), 0),
              fmin(lv_layout_column_of(layout, stretch->to), layout->n_columns), height, 1);
}

/* Thin rows gather in bins, or the lines would bury them. */
static void add_share(Planner *planner, const LvStretch *stretch, double share) {
  const LvLayout *layout = planner->layout;
  double height = 0;
  follow(planner, stretch);
  if (share <= 0 || stretch == planner->followed)
    return;
  planner->short_share += share;
  if (!find_height(layout, stretch->container, &height) || height < 0 || height >= layout->n_lines)
    return;
  const double bin = BIN_HEIGHT * layout->scale;
  if (layout->pitch < bin / 2)
    height = fmin((floor(height / bin) + 0.5) * bin, layout->n_lines - 0.5);
  planner->shares[(int)height] += share;
  planner->heights[(int)height] = height;
}

static void measure(Planner *planner, size_t first, size_t end, LvSpan slot) {
  const LvStretch *stretches = planner->stretches;
  const double length = (double)(slot.end - slot.begin);
  if (end - first <= MAX_MEASURED) {
    for (size_t i = first; i < end; i++)
      add_share(planner, &stretches[i],
                (double)(MIN(stretches[i].to, slot.end) - MAX(stretches[i].from, slot.begin)) /
                    length);
    return;
  }
  /* Uneven, so that they keep step with no loop of the program. */
  for (uint32_t i = 0; i < MAX_MEASURED && first < end; i++) {
    const double jitter = (double)(i * i * 2654435761U) / 0x1p32;
    const LvTime time = slot.begin + (LvTime)((i + jitter) / MAX_MEASURED * length);
    size_t reach = 1;
    while (first + reach < end && stretches[first + reach].to <= time)
      reach *= 2;
    first = seek(stretches, first + reach / 2, MIN(first + reach + 1, end), time);
    if (first < end && stretches[first].from <= time)
      add_share(planner, &stretches[first], 1.0 / MAX_MEASURED);
  }
}

static void summarise(Planner *planner, size_t first, size_t end, LvSpan slot) {
  const LvLayout *layout = planner->layout;
  planner->short_share = 0;
  measure(planner, first, end, slot);
  for (int line = 0; planner->short_share > 0 && line < layout->n_lines; line++) {
    if (planner->shares[line] == 0)
      continue;
    const double strength = round(sqrt(planner->shares[line]) * STRENGTH_STEPS) / STRENGTH_STEPS;
    if (planner->short_share >= MIN_SHORT_SHARE)
      add_level(planner, lv_layout_column_of(layout, slot.begin),
                lv_layout_column_of(layout, slot.end), planner->heights[line],
                CLAMP(strength, LEAST_STRENGTH, 1));
    planner->shares[line] = 0;
  }
}

GArray *lv_trail_plan(const LvLayout *layout) {
  GArray *pieces = g_array_new(FALSE, FALSE, sizeof(LvTrailPiece));
  const LvCriticalPath *path = layout->overlays.critical_path;
  if (!path)
    return pieces;
  g_autofree double *shares = g_new0(double, layout->n_lines);
  g_autofree double *heights = g_new0(double, layout->n_lines);
  g_autofree guint *latest = g_new0(guint, layout->n_lines);
  const size_t n = path->n_stretches;
  Planner planner = {layout, path->stretches, pieces, shares, heights, latest, NULL, 0};
  const LvView *view = layout->view;
  const LvTime length = MAX((LvTime)(SLOT_WIDTH * layout->scale / layout->columns_per_tick), 1);
  size_t first = seek(path->stretches, 0, n, view->from);
  if (first > 0)
    follow(&planner, &path->stretches[first - 1]);
  /* Slots keep to the run's start, so that panning does not make them flicker. */
  for (LvTime from = view->from - (view->from - view->start) % length; from < view->to;
       from += length) {
    const LvSpan slot = {MAX(from, view->from), MIN(from + length, view->to)};
    const size_t next = seek(path->stretches, first, n, slot.end);
    const size_t end = next + (next < n && path->stretches[next].from < slot.end);
    summarise(&planner, first, end, slot);
    first = next;
  }
  if (first < n)
    follow(&planner, &path->stretches[first]);
  return pieces;
}

static void paint_piece(const LvTrailPiece *piece, const LvLayout *layout, const LvRaster *raster,
                        bool is_casing) {
  const double unit = lv_layout_line_width(layout);
  const double core = fmax(CORE_WIDTH * piece->strength, MIN_CORE_WIDTH) * unit;
  const LvStroke stroke = {
      .color = is_casing ? LV_TRAIL_CASING : lv_trail_color(layout->paper.is_grey),
      .width = core + (is_casing ? 2 * CASING_WIDTH * unit * sqrt(piece->strength) : 0),
      .alpha = fmin(piece->strength / HOP_STRENGTH + (is_casing ? 0.1 : 0.5), 1),
      .max_cover = LV_UNLIMITED};
  LvSegment segment = piece->segment;
  if (segment.y0 == segment.y1 && piece->strength == 1) {
    segment.x0 -= stroke.width / 3;
    segment.x1 += stroke.width / 3;
  }
  lv_raster_line(raster, segment, &stroke);
}

void lv_trail_paint(const GArray *pieces, const LvLayout *layout, const LvRaster *raster) {
  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < pieces->len; i++)
      paint_piece(&g_array_index(pieces, LvTrailPiece, i), layout, raster, pass == 0);
}
