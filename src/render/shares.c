#include "render/shares.h"

#include "analysis/state-sweep.h"

static int compare_shares(const void *a, const void *b) {
  const LvSwatchShare *first = a;
  const LvSwatchShare *second = b;
  return (first->ticks < second->ticks) - (first->ticks > second->ticks);
}

GArray *lv_shares_measure(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to, uint32_t *n_tracks) {
  const LvPalette *palette = layout->palette;
  g_autoptr(LvSweep) sweep = lv_sweep_new(palette->swatch_of_path, palette->n_swatches);
  g_autofree double *sums = g_new0(double, palette->n_swatches);
  int64_t edges[2];
  const LvCells cell = lv_cells_divide(from, to, 1, edges);
  *n_tracks = 0;
  for (const LvRow *row = layout->rows->rows + first_row; row < layout->rows->rows + end_row;
       row++) {
    if (layout->is_paper && !lv_layout_has_in_sight(layout, row - layout->rows->rows))
      continue;
    for (uint32_t i = 0; row->kind == LV_ROW_STATES && i < row->n_tracks; i++) {
      LvStateTrack states;
      lv_state_track_init(&states, layout->trace,
                          lv_rows_track(layout->rows, layout->trace, row, i));
      const LvSwept swept = lv_sweep_track(sweep, &states, &cell);
      for (uint32_t part = 0; part < swept.runs[0].end_part; part++)
        sums[swept.parts[part].key] += swept.parts[part].share;
      (*n_tracks)++;
    }
  }

  GArray *shares = g_array_new(FALSE, FALSE, sizeof(LvSwatchShare));
  for (uint32_t swatch = 1; swatch < palette->n_swatches; swatch++) {
    const LvSwatchShare share = {&palette->swatches[swatch], sums[swatch] * (double)(to - from)};
    if (share.ticks > 0)
      g_array_append_val(shares, share);
  }
  g_array_sort(shares, compare_shares);
  return shares;
}
