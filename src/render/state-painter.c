#include "render/state-painter.h"

#include "model/vectorised.h"
#include "render/hairline.h"
#include "render/stack-depth.h"

/* Device pixels. Thinner rows blend their colours. */
#define MIN_SPLIT_HEIGHT 4.0

/* Up to this many transitions to a column, a row thinner than a pixel is drawn straight from them.
 */
#define MAX_DIRECT_TRANSITIONS 48

#define PREFETCH_TRACKS 2

struct LvStatePainter {
  const LvLayout *layout;
  LvBand *band;
  const LvCells *cells;
  LvHairlinePen pen;
  double share_of_run; /* that lies before the band */
  LvSweep *sweep;
  uint32_t depth; /* of the lane being painted, or LV_ANY_DEPTH */
  LvColor ground;
  LvTint *tints; /* of each shade against the ground */
  LvSwept stacked;
  bool has_stacked;

  /* Folded rows: for each shade, how its share changes from column to column; made on demand. */
  double **changes;
  bool *is_used;
  GArray *used;
  GArray *runs;
  GArray *parts;
};

LvStatePainter *lv_state_painter_new(const LvLayout *layout, LvBand *band, const LvCells *cells,
                                     LvColor ground) {
  const LvPalette *palette = layout->palette;
  const LvView *view = layout->view;
  const LvTime first_tick = CLAMP(lv_cells_tick(cells, 0), view->start, view->end);
  LvStatePainter *painter = g_new(LvStatePainter, 1);
  *painter = (LvStatePainter){
      .layout = layout,
      .band = band,
      .cells = cells,

      .share_of_run = (double)(first_tick - view->start) / (double)(view->end - view->start),
      .sweep = lv_sweep_new(palette->shade_of_path, palette->n_shades),
      .ground = ground,
      .tints = g_new0(LvTint, palette->n_shades),
      .changes = g_new0(double *, palette->n_shades),
      .is_used = g_new0(bool, palette->n_shades),
      .used = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
      .runs = g_array_new(FALSE, FALSE, sizeof(LvCellRun)),
      .parts = g_array_new(FALSE, FALSE, sizeof(LvPart)),
  };
  for (uint32_t shade = 1; shade < palette->n_shades; shade++)
    painter->tints[shade] = lv_tint_of(palette->shades[shade]) - lv_tint_of(ground);
  painter->pen = lv_hairline_pen(cells, palette->shade_of_path, painter->tints);
  return painter;
}

void lv_state_painter_free(LvStatePainter *painter) {
  for (uint32_t shade = 0; shade < painter->layout->palette->n_shades; shade++)
    g_free(painter->changes[shade]);
  lv_sweep_free(painter->sweep);
  g_free(painter->tints);
  g_free(painter->changes);
  g_free(painter->is_used);
  g_array_unref(painter->used);
  g_array_unref(painter->runs);
  g_array_unref(painter->parts);
  g_free(painter);
}

static const LvTrack *track_of(const LvStatePainter *painter, const LvRow *row, uint32_t index) {
  return lv_rows_track(painter->layout->rows, painter->layout->trace, row, index);
}

/* NULL where paths alone tell what is dimmed. */
static const LvLitTrack *find_lit(const LvStatePainter *painter, const LvTrack *track) {
  const LvPalette *palette = painter->layout->palette;
  const LvLitTrack *lit =
      palette->dims_by_call ? lv_spotlight_track(palette->spotlight, track, painter->depth) : NULL;
  return lit && lit->inside ? lit : NULL;
}

static LvSwept sweep_track(const LvStatePainter *painter, const LvTrack *track) {
  LvStateTrack states;
  lv_state_track_init(&states, painter->layout->trace, track);
  const LvLitTrack *lit = find_lit(painter, track);
  if (!lit)
    return lv_sweep_track(painter->sweep, &states, painter->cells);
  lv_lit_track_apply(lit, &states);
  return lv_sweep_flagged_track(painter->sweep, &states, lit->inside, painter->cells);
}

/* With thousands of rows, finding the place in each is a wait for memory unless it is asked for
 * some tracks ahead: first the list of blocks, then the blocks. */
G_ALWAYS_INLINE static inline void prefetch_tracks(const LvStatePainter *painter,
                                                   uint32_t position) {
  const LvRows *rows = painter->layout->rows;
  const LvTrace *trace = painter->layout->trace;

  if (position + 2 * PREFETCH_TRACKS >= rows->n_tracks)
    return;
  const LvSeries far =
      lv_track_series(trace, &trace->tracks[rows->tracks[position + 2 * PREFETCH_TRACKS]]);
  const LvBlock *guess =
      far.blocks + (uint64_t)(painter->share_of_run * (double)(far.n_blocks - 1));
  __builtin_prefetch(far.blocks);
  __builtin_prefetch(far.blocks + far.n_blocks - 1);
  for (int offset = -4; offset <= 8; offset += 4)
    __builtin_prefetch(guess + offset);

  const LvSeries near =
      lv_track_series(trace, &trace->tracks[rows->tracks[position + PREFETCH_TRACKS]]);
  lv_hairline_prefetch(&painter->pen, &near);
}

static void add_member(LvStatePainter *painter, LvSwept swept) {
  LvCellRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    for (uint32_t part = before.end_part; part < swept.runs[i].end_part; part++) {
      const uint32_t shade = swept.parts[part].key;
      if (G_UNLIKELY(!painter->changes[shade]))
        painter->changes[shade] = g_new0(double, painter->cells->n_cells + 1);
      painter->is_used[shade] = true;
      painter->changes[shade][before.end_cell] += swept.parts[part].share;
      painter->changes[shade][swept.runs[i].end_cell] -= swept.parts[part].share;
    }
  }
}

/* The mean of the members' shares. */
static LvSwept sweep_folded(LvStatePainter *painter, const LvRow *row) {
  for (uint32_t i = 0; i < row->n_tracks; i++) {
    prefetch_tracks(painter, row->first_track + i);
    add_member(painter, sweep_track(painter, track_of(painter, row, i)));
  }
  g_array_set_size(painter->used, 0);
  for (uint32_t shade = 1; shade < painter->layout->palette->n_shades; shade++) {
    if (painter->is_used[shade])
      g_array_append_val(painter->used, shade);
    painter->is_used[shade] = false;
  }

  g_array_set_size(painter->runs, painter->cells->n_cells);
  g_array_set_size(painter->parts, 0);
  for (uint32_t cell = 0; cell < painter->cells->n_cells; cell++) {
    for (guint i = 0; i < painter->used->len; i++) {
      const uint32_t shade = g_array_index(painter->used, uint32_t, i);
      double *changes = painter->changes[shade];
      const LvPart part = {shade, (float)(changes[cell] / row->n_tracks)};
      if (part.share > 1e-9F)
        g_array_append_val(painter->parts, part);
      changes[cell + 1] =
          cell + 1 < painter->cells->n_cells ? changes[cell + 1] + changes[cell] : 0;
      changes[cell] = 0;
    }
    g_array_index(painter->runs, LvCellRun, cell) = (LvCellRun){cell + 1, painter->parts->len};
  }
  return (LvSwept){(LvCellRun *)painter->runs->data, (LvPart *)painter->parts->data,
                   painter->runs->len, NULL};
}

/* Stacks each column's shares upwards from the bottom of the row. */
LV_VECTORISED static void paint_split(const LvStatePainter *painter, LvSwept swept, double top,
                                      double bottom) {
  const LvBand band = *painter->band;
  const LvTint *tints = painter->tints;
  const int64_t highest = lv_band_position(&band, top);
  const int64_t lowest = lv_band_position(&band, bottom);
  const double height = (bottom - top) * LV_BAND_ONE;
  LvCellRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    const LvCellRun run = swept.runs[i];
    double edge = bottom * LV_BAND_ONE + 0.5;
    uint32_t position = lowest;
    LvTint below = 0;
    for (uint32_t part = before.end_part; part < run.end_part; part++) {
      const LvTint tint = tints[swept.parts[part].key];
      lv_band_step(&band, before.end_cell, run.end_cell, position, below - tint);
      edge -= swept.parts[part].share * height;
      position = CLAMP((int64_t)edge, highest, lowest);
      below = tint;
    }
    lv_band_step(&band, before.end_cell, run.end_cell, position, below);
  }
}

static void paint_blended(const LvStatePainter *painter, LvSwept swept, uint32_t top,
                          uint32_t bottom) {
  const LvBand band = *painter->band;
  const LvTint ground = lv_tint_of(painter->ground);
  const LvTint whole_values = lv_tint_of(0xffffff);
  const LvTint start = (ground << LV_BAND_SHIFT) + (lv_tint_of(0x010101) << (LV_BAND_SHIFT - 1));
  LvCellRun before = {0};
  for (uint32_t i = 0; i < swept.n_runs; before = swept.runs[i++]) {
    LvTint mix = start;
    float share = 0;
    uint32_t weight = 0;
    for (uint32_t part = before.end_part; part < swept.runs[i].end_part; part++) {
      share += swept.parts[part].share;
      const uint32_t next_weight = MIN((uint32_t)(share * LV_BAND_ONE + 0.5F), LV_BAND_ONE);
      mix += painter->tints[swept.parts[part].key] * (next_weight - weight);
      weight = next_weight;
    }
    lv_band_fill(&band, before.end_cell, swept.runs[i].end_cell, top, bottom,
                 (mix >> LV_BAND_SHIFT & whole_values) - ground);
  }
}

static void paint_hairline(LvStatePainter *painter, const LvTrack *track, uint32_t top,
                           uint32_t bottom) {
  const LvCells *cells = painter->cells;
  const LvSeries series = lv_track_series(painter->layout->trace, track);
  const uint64_t first = lv_sweep_find_block(&series, 0, painter->pen.first_tick);
  const uint64_t limit = first + 1 + cells->n_cells * MAX_DIRECT_TRANSITIONS / LV_BLOCK_ROWS;
  if (find_lit(painter, track) ||
      (series.n_blocks > limit && series.blocks[limit].start < painter->pen.last_tick)) {
    lv_band_advance(painter->band, top >> LV_BAND_SHIFT);
    paint_blended(painter, sweep_track(painter, track), top, bottom);
    return;
  }
  while (top < bottom) {
    const uint32_t end = MIN(bottom, (top | (LV_BAND_ONE - 1)) + 1);
    lv_band_advance(painter->band, top >> LV_BAND_SHIFT);
    lv_hairline_paint(&painter->pen, painter->band, &series, first, end - top);
    top = end;
  }
}

void lv_state_painter_paint(LvStatePainter *painter, const LvRow *row, double top, double bottom) {
  const LvBand *band = painter->band;
  const double height = bottom - top;
  painter->has_stacked = height >= MIN_SPLIT_HEIGHT;
  /* Members of a row that blends anyway are hairlines side by side. */
  if (height < MIN_SPLIT_HEIGHT && height / row->n_tracks < 1) {
    for (uint32_t i = 0; i < row->n_tracks; i++) {
      prefetch_tracks(painter, row->first_track + i);
      paint_hairline(painter, track_of(painter, row, i),
                     lv_band_position(band, top + height * i / row->n_tracks),
                     lv_band_position(band, top + height * (i + 1) / row->n_tracks));
    }
    return;
  }

  const LvSwept swept = row->n_tracks > 1 ? sweep_folded(painter, row)
                                          : sweep_track(painter, track_of(painter, row, 0));
  painter->stacked = swept;
  if (painter->has_stacked)
    paint_split(painter, swept, top, bottom);
  else
    paint_blended(painter, swept, lv_band_position(band, top), lv_band_position(band, bottom));
}

const LvSwept *lv_state_painter_get_stacked(const LvStatePainter *painter) {
  return painter->has_stacked ? &painter->stacked : NULL;
}

static void use_depth(LvStatePainter *painter, uint32_t depth) {
  const LvLayout *layout = painter->layout;
  const uint32_t *shade_of_path =
      depth == LV_ANY_DEPTH ? layout->palette->shade_of_path
                            : lv_palette_lane_shades(layout->palette, layout->trace, depth);
  lv_sweep_set_keys(painter->sweep, shade_of_path);
  painter->pen = lv_hairline_pen(painter->cells, shade_of_path, painter->tints);
  painter->depth = depth < LV_MAX_LANES ? depth : LV_ANY_DEPTH;
}

void lv_state_painter_paint_lane(LvStatePainter *painter, const LvRow *row, uint32_t depth,
                                 double top, double bottom) {
  use_depth(painter, depth);
  lv_state_painter_paint(painter, row, top, bottom);
  use_depth(painter, LV_ANY_DEPTH);
}

LvSwept lv_state_painter_sweep(LvStatePainter *painter, const LvRow *row, uint32_t depth) {
  use_depth(painter, depth);
  const LvSwept swept = sweep_track(painter, track_of(painter, row, 0));
  use_depth(painter, LV_ANY_DEPTH);
  return swept;
}
