#include "render/legend.h"

#include <math.h>

#include "render/row-details.h"
#include "render/shares.h"

static void add_states(GArray *legend, const LvLayout *layout) {
  uint32_t n_tracks = 0;
  g_autoptr(GArray) shares = lv_shares_measure(layout, 0, layout->rows->n_rows, layout->view->from,
                                               layout->view->to, &n_tracks);
  const LvSwatchShare *all = (const LvSwatchShare *)shares->data;
  const LvPalette *palette = layout->palette;
  g_autofree bool *is_marked = g_new0(bool, palette->n_swatches);
  lv_row_details_find_marked(layout, is_marked);
  double total = 0;
  for (guint i = 0; i < shares->len; i++)
    total += all[i].ticks;
  for (guint i = 0; i < shares->len; i++) {
    const LvLegendEntry entry = {
        LV_KIND_STATE, lv_trace_string(layout->trace, all[i].swatch->name), all[i].swatch->color,
        llround(fmin(all[i].ticks, (double)LV_TIME_LIMIT)), all[i].ticks / total};
    g_array_append_val(legend, entry);
    is_marked[all[i].swatch - palette->swatches] = false;
  }
  for (uint32_t i = 1; i < palette->n_swatches; i++) {
    const LvSwatch *swatch = &palette->swatches[i];
    const LvLegendEntry entry = {LV_KIND_STATE, lv_trace_string(layout->trace, swatch->name),
                                 swatch->color, 0, 0};
    if (is_marked[i])
      g_array_append_val(legend, entry);
  }
}

static bool has_counter(const GArray *legend, guint first, const LvLegendEntry *entry) {
  for (guint i = first; i < legend->len; i++) {
    const LvLegendEntry *other = &g_array_index(legend, LvLegendEntry, i);
    if (other->name == entry->name && other->color == entry->color)
      return true;
  }
  return false;
}

static void add_counters(GArray *legend, const LvLayout *layout) {
  const LvTrace *trace = layout->trace;
  const guint first = legend->len;
  g_autofree bool *is_seen = g_new0(bool, trace->n_types);
  for (uint32_t i = 0; i < layout->rows->n_rows; i++) {
    const LvRow *row = &layout->rows->rows[i];
    if (row->kind != LV_ROW_COUNTER)
      continue;
    const LvId type = lv_rows_track(layout->rows, trace, row, 0)->type;
    const LvLegendEntry entry = {.kind = LV_KIND_COUNTER,
                                 .name = lv_trace_string(trace, trace->types[type].name),
                                 .color = layout->palette->type_colors[type]};
    if (!is_seen[type] && !has_counter(legend, first, &entry))
      g_array_append_val(legend, entry);
    is_seen[type] = true;
  }
}

GArray *lv_legend_new(const LvLayout *layout) {
  GArray *legend = g_array_new(FALSE, FALSE, sizeof(LvLegendEntry));
  add_states(legend, layout);
  add_counters(legend, layout);
  return legend;
}
