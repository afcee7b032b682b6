#include "render/state-blocks.h"

#include <math.h>

#include "render/state-painter.h"

#define MAX_BLOCKS 8000

/* Far finer than any printer, so the order of the states within a cell cannot be seen. */
#define N_CELLS 16384

/* Logical pixels. Viewers distort the shares of blocks that are narrower, on average, or thinner.
 */
#define MIN_MEAN_WIDTH 1.0
#define MIN_HEIGHT 2.0

/* A block reaches this far under its neighbours to the right and below, which are drawn later.
 * Edges that only met would let the paper show through wherever a viewer smooths them. */
#define OVERLAP 4.0

typedef struct {
  double left;
  double right;
  double top;
  double bottom;
  uint32_t shade; /* 0 for the ground */
} Block;

typedef struct {
  GArray *blocks;
  guint first; /* of this lane */
  Block open;
} Lane;

static void extend(Lane *lane, uint32_t shade, double right) {
  if (shade != lane->open.shade && lane->open.right > lane->open.left) {
    g_array_append_val(lane->blocks, lane->open);
    lane->open.left = lane->open.right;
  }
  lane->open.shade = shade;
  lane->open.right = right;
}

/* The shade that is already open goes first, so that a cell with one change adds no block. */
static void add_run(Lane *lane, const LvPart *parts, uint32_t n_parts, double right) {
  const double width = right - lane->open.right;
  const uint32_t first = lane->open.shade;
  double ground = 1;
  for (uint32_t i = 0; i < n_parts; i++)
    ground -= parts[i].share;
  const bool has_ground = ground > 1e-4;
  if (has_ground && first == 0)
    extend(lane, 0, lane->open.right + ground * width);
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < n_parts; i++)
      if ((parts[i].key == first) == (pass == 0))
        extend(lane, parts[i].key, lane->open.right + parts[i].share * width);
  extend(lane, has_ground && first != 0 ? 0 : lane->open.shade, right);
}

static bool add_lane(GArray *blocks, const LvLayout *layout, LvSwept swept, double top,
                     double bottom) {
  Lane lane = {blocks, blocks->len, {.top = top, .bottom = bottom}};
  const guint most = MIN(MAX_BLOCKS, lane.first + (guint)(layout->plot.width / MIN_MEAN_WIDTH));
  LvCellRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs && blocks->len < most; before = swept.runs[i++]) {
    const uint32_t n_parts = swept.runs[i].end_part - before.end_part;
    add_run(&lane, n_parts > 0 ? swept.parts + before.end_part : NULL, n_parts,
            (double)swept.runs[i].end_cell * layout->n_columns / N_CELLS);
  }
  lane.open.right = layout->n_columns;
  g_array_append_val(blocks, lane.open);
  return blocks->len <= most;
}

static bool add_row(GArray *blocks, const LvLayout *layout, LvStatePainter *painter,
                    uint32_t index) {
  const LvRow *row = &layout->rows->rows[index];
  const double height = lv_layout_lane_lines(layout, index);
  if (row->kind == LV_ROW_COUNTER || (row->kind == LV_ROW_STATES && row->n_tracks > 1) ||
      height < MIN_HEIGHT * layout->scale)
    return false;
  const bool touches = height == (row->n_lanes > 0 ? layout->lane_pitch : layout->pitch);
  const uint32_t last = layout->end_row - 1;
  const double end = lv_layout_row_top(layout, last) + lv_layout_row_lines(layout, last);
  for (uint32_t lane = 0; lane < MAX(row->n_lanes, 1); lane++) {
    const double top = lv_layout_row_top(layout, index) + lane * layout->lane_pitch;
    const double reach = touches ? fmin(OVERLAP * layout->scale, layout->bar_height) : 0;
    const LvSwept swept =
        row->kind == LV_ROW_STATES
            ? lv_state_painter_sweep(painter, row, row->is_flame ? lane + 1 : LV_ANY_DEPTH)
            : (LvSwept){0};
    if (!add_lane(blocks, layout, swept, top, fmin(top + height + reach, end)))
      return false;
  }
  return true;
}

GArray *lv_state_blocks_list(const LvLayout *layout) {
  if (layout->view->heat_map != LV_NONE)
    return NULL;
  g_autofree int64_t *edges = g_new(int64_t, N_CELLS + 1);
  const LvCells cells = lv_cells_divide(layout->view->from, layout->view->to, N_CELLS, edges);
  g_autoptr(LvStatePainter) painter = lv_state_painter_new(layout, NULL, &cells, 0);
  g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
  for (uint32_t row = lv_layout_first_row(layout); row < layout->end_row;
       row = lv_layout_next_row(layout, row))
    if (!add_row(blocks, layout, painter, row))
      return NULL;
  return g_steal_pointer(&blocks);
}

void lv_state_blocks_draw(const GArray *blocks, const LvLayout *layout, cairo_t *cr) {
  const LvColor ground =
      layout->bar_height < layout->pitch ? layout->inks->lane : layout->inks->background;
  for (guint i = 0; i < blocks->len; i++) {
    const Block *block = &g_array_index(blocks, Block, i);
    const double right = fmin(block->right + OVERLAP * layout->scale, layout->n_columns);
    const LvColor color = block->shade != 0 ? layout->palette->shades[block->shade] : ground;
    lv_color_fill(
        cr, (LvRect){block->left, block->top, right - block->left, block->bottom - block->top},
        lv_layout_tone(layout, color), 1);
  }
}
