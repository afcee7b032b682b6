#include "render/legend.h"

#include <math.h>

#include "analysis/names.h"
#include "render/row-details.h"
#include "render/shares.h"

static LvLegendEntry entry_of(const LvLayout *layout, const LvSwatch *swatch) {
  const char *name = swatch->name;
  return (LvLegendEntry){.kind = LV_KIND_STATE,
                         .name = name,
                         .color = swatch->color,
                         .is_hidden = lv_name_styles_hides(&layout->view->styles, name)};
}

static void add_states(GArray *legend, const LvLayout *layout) {
  uint32_t n_tracks = 0;
  g_autoptr(GArray) shares = lv_shares_measure(layout, 0, layout->rows->n_rows, layout->view->from,
                                               layout->view->to, &n_tracks);
  const LvSwatchShare *all = (const LvSwatchShare *)shares->data;
  const LvPalette *palette = layout->palette;
  g_autofree bool *is_marked = g_new0(bool, palette->n_swatches);
  g_autofree bool *has_time = g_new0(bool, palette->n_swatches);
  lv_row_details_find_marked(layout, is_marked);
  double total = 0;
  for (guint i = 0; i < shares->len; i++)
    total += all[i].ticks;
  for (guint i = 0; i < shares->len; i++) {
    LvLegendEntry entry = entry_of(layout, all[i].swatch);
    entry.ticks = llround(fmin(all[i].ticks, (double)LV_TIME_LIMIT));
    entry.share = all[i].ticks / total;
    g_array_append_val(legend, entry);
    has_time[all[i].swatch - palette->swatches] = true;
  }
  for (uint32_t i = 1; i < palette->n_swatches; i++) {
    LvLegendEntry entry = entry_of(layout, &palette->swatches[i]);
    entry.is_absent = !is_marked[i];
    if (!has_time[i])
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

/* `folded` is NULL for a figure's legend. */
static bool is_listed(const LvLegendEntry *entry, const char *folded) {
  if (!folded)
    return !entry->is_absent && !entry->is_hidden;
  return *folded == '\0' ? !entry->is_absent : lv_name_is_found(entry->name, folded);
}

static GArray *list_entries(const LvLayout *layout, const char *folded) {
  GArray *legend = g_array_new(FALSE, FALSE, sizeof(LvLegendEntry));
  add_states(legend, layout);
  add_counters(legend, layout);
  LvLegendEntry *entries = (LvLegendEntry *)legend->data;
  guint n_kept = 0;
  for (guint i = 0; i < legend->len; i++)
    if (is_listed(&entries[i], folded))
      entries[n_kept++] = entries[i];
  return g_array_set_size(legend, n_kept);
}

GArray *lv_legend_new(const LvLayout *layout) {
  return list_entries(layout, NULL);
}

GArray *lv_legend_new_for_editing(const LvLayout *layout, const char *search) {
  g_autofree char *folded = lv_name_dup_folded(search);
  return list_entries(layout, folded);
}
