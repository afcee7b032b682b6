#include "render/shares.h"

#include "analysis/state-sweep.h"
#include "model/parallel.h"

/* The rows alone decide the slabs, so that sums round alike on any number of cores. */
#define ROWS_PER_SLAB 1024
#define MAX_SLABS 4

typedef struct {
  const LvLayout *layout;
  const LvCells *cell;
  GCancellable *cancellable;
  uint32_t first_row;
  uint32_t end_row;
  double *sums; /* by swatch */
  uint32_t n_tracks;
} Slab;

static int compare_shares(const void *a, const void *b) {
  const LvSwatchShare *first = a;
  const LvSwatchShare *second = b;
  return (first->ticks < second->ticks) - (first->ticks > second->ticks);
}

static void measure_slab(size_t item, unsigned worker, void *data) {
  Slab *slab = (Slab *)data + item;
  const LvLayout *layout = slab->layout;
  const LvPalette *palette = layout->palette;
  g_autoptr(LvSweep) sweep = lv_sweep_new(palette->swatch_of_path, palette->n_swatches);
  double *sums = g_new0(double, palette->n_swatches);
  uint32_t n_tracks = 0;
  for (uint32_t index = slab->first_row; index < slab->end_row; index++) {
    if (layout->is_paper && !lv_layout_has_in_sight(layout, index))
      continue;
    const LvRow *row = &layout->rows->rows[index];
    for (uint32_t i = 0; row->kind == LV_ROW_STATES && i < row->n_tracks &&
                         !g_cancellable_is_cancelled(slab->cancellable);
         i++) {
      LvStateTrack states;
      lv_state_track_init(&states, layout->trace,
                          lv_rows_track(layout->rows, layout->trace, row, i));
      const LvSwept swept = lv_sweep_track(sweep, &states, slab->cell);
      for (uint32_t part = 0; part < swept.runs[0].end_part; part++)
        sums[swept.parts[part].key] += swept.parts[part].share;
      n_tracks++;
    }
  }
  slab->sums = sums;
  slab->n_tracks = n_tracks;
}

GArray *lv_shares_measure(const LvLayout *layout, uint32_t first_row, uint32_t end_row, LvTime from,
                          LvTime to, uint32_t *n_tracks, GCancellable *cancellable) {
  const LvPalette *palette = layout->palette;
  int64_t edges[2];
  const LvCells cell = lv_cells_divide(from, to, 1, edges);
  const uint64_t n_rows = MAX(end_row, first_row) - first_row;
  const size_t n_slabs = CLAMP(n_rows / ROWS_PER_SLAB, 1, MAX_SLABS);
  Slab slabs[MAX_SLABS];
  for (size_t i = 0; i < n_slabs; i++)
    slabs[i] = (Slab){.layout = layout,
                      .cell = &cell,
                      .cancellable = cancellable,
                      .first_row = first_row + (uint32_t)(n_rows * i / n_slabs),
                      .end_row = first_row + (uint32_t)(n_rows * (i + 1) / n_slabs)};
  lv_parallel_for(n_slabs, measure_slab, slabs);
  g_autofree double *sums = slabs[0].sums;
  *n_tracks = slabs[0].n_tracks;
  for (size_t i = 1; i < n_slabs; i++) {
    for (uint32_t swatch = 0; swatch < palette->n_swatches; swatch++)
      sums[swatch] += slabs[i].sums[swatch];
    *n_tracks += slabs[i].n_tracks;
    g_free(slabs[i].sums);
  }

  GArray *shares = g_array_new(FALSE, FALSE, sizeof(LvSwatchShare));
  for (uint32_t swatch = 1; swatch < palette->n_swatches; swatch++) {
    const LvSwatchShare share = {&palette->swatches[swatch], sums[swatch] * (double)(to - from)};
    if (share.ticks > 0)
      g_array_append_val(shares, share);
  }
  if (!g_cancellable_is_cancelled(cancellable))
    g_array_sort(shares, compare_shares);
  return shares;
}
