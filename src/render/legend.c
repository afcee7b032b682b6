#include "render/legend.h"

#include <math.h>

#include "analysis/names.h"
#include "model/state-totals.h"
#include "render/row-details.h"
#include "render/shares.h"

#define MAX_EVENT_VALUES 8

static LvLegendEntry entry_of(const LvLayout *layout, const LvSwatch *swatch,
                              const LvColor *shown) {
  const char *name = swatch->name;
  return (LvLegendEntry){.kind = LV_KIND_STATE,
                         .name = name,
                         .color = shown ? shown[swatch - layout->palette->swatches] : swatch->color,
                         .is_hidden = lv_name_styles_hides(&layout->view->styles, name)};
}

/* A flame chart also shows the calls that are never on top of the stack. */
static void find_callers(const LvLayout *layout, bool *is_marked) {
  const LvTrace *trace = layout->trace;
  g_autoptr(LvStateTotals) totals = lv_state_totals_new(trace);
  g_autofree bool *is_seen = g_new0(bool, trace->n_paths);
  for (uint32_t index = lv_layout_first_row(layout); index < layout->end_row;
       index = lv_layout_next_row(layout, index)) {
    const LvRow *row = &layout->rows->rows[index];
    if (!row->is_flame)
      continue;
    size_t n_entries = 0;
    const LvPathTotal *entries =
        lv_state_totals_measure(totals, lv_rows_track(layout->rows, trace, row, 0),
                                layout->view->from, layout->view->to, &n_entries);
    for (size_t i = 0; i < n_entries; i++) {
      for (LvId path = trace->paths[entries[i].path].parent;
           entries[i].path != LV_EMPTY_PATH && path != LV_EMPTY_PATH && !is_seen[path];
           path = trace->paths[path].parent)
        is_seen[path] = is_marked[layout->palette->swatch_of_path[path]] = true;
    }
  }
}

/* For each swatch, its colour; faded where a query dims all of its calls. */
static LvColor *list_shown_colors(const LvLayout *layout) {
  const LvPalette *palette = layout->palette;
  const uint32_t n_paths = layout->trace->n_paths;
  LvColor *colors = g_new0(LvColor, palette->n_swatches);
  for (LvId path = 1; path < n_paths; path++) {
    const uint32_t swatch = palette->swatch_of_path[path];
    const uint32_t inside = palette->dims_by_call ? palette->shade_of_path[n_paths + path] : 0;
    if (colors[swatch] != palette->swatches[swatch].color)
      colors[swatch] = palette->shades[inside != 0 ? inside : palette->shade_of_path[path]];
  }
  return colors;
}

static void add_states(GArray *legend, const LvLayout *layout, GCancellable *cancellable) {
  uint32_t n_tracks = 0;
  g_autoptr(GArray) shares = lv_shares_measure(layout, 0, layout->rows->n_rows, layout->view->from,
                                               layout->view->to, &n_tracks, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return;
  const LvSwatchShare *all = (const LvSwatchShare *)shares->data;
  const LvPalette *palette = layout->palette;
  g_autofree bool *is_marked = g_new0(bool, palette->n_swatches);
  g_autofree bool *has_time = g_new0(bool, palette->n_swatches);
  lv_row_details_find_marked(layout, is_marked);
  if (layout->is_paper && layout->rows->n_flames > 0)
    find_callers(layout, is_marked);
  g_autofree LvColor *shown =
      layout->is_paper && palette->spotlight ? list_shown_colors(layout) : NULL;
  double total = 0;
  for (guint i = 0; i < shares->len; i++)
    total += all[i].ticks;
  for (guint i = 0; i < shares->len; i++) {
    LvLegendEntry entry = entry_of(layout, all[i].swatch, shown);
    entry.ticks = llround(fmin(all[i].ticks, (double)LV_TIME_LIMIT));
    entry.share = all[i].ticks / total;
    g_array_append_val(legend, entry);
    has_time[all[i].swatch - palette->swatches] = true;
  }
  for (uint32_t i = 1; i < palette->n_swatches; i++) {
    LvLegendEntry entry = entry_of(layout, &palette->swatches[i], shown);
    entry.is_absent = !is_marked[i];
    if (!has_time[i])
      g_array_append_val(legend, entry);
  }
}

static bool has_entry(const GArray *legend, guint first, const LvLegendEntry *entry) {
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
  /* A heat map has its colour bar. */
  for (uint32_t i = 0; layout->view->heat_map == LV_NONE && i < layout->rows->n_rows; i++) {
    const LvRow *row = &layout->rows->rows[i];
    if (row->kind != LV_ROW_COUNTER || (layout->is_paper && !lv_layout_has_in_sight(layout, i)))
      continue;
    const LvId type = lv_rows_track(layout->rows, trace, row, 0)->type;
    const LvLegendEntry entry = {.kind = LV_KIND_COUNTER,
                                 .name = lv_trace_string(trace, trace->types[type].name),
                                 .color = layout->palette->type_colors[type]};
    if (!is_seen[type] && !has_entry(legend, first, &entry))
      g_array_append_val(legend, entry);
    is_seen[type] = true;
  }
}

/* For each type, whether a row in sight marks any of its events. */
static bool *find_event_types(const LvLayout *layout) {
  bool *is_marked = g_new0(bool, layout->trace->n_types);
  g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  for (uint32_t row = lv_layout_first_row(layout); row < layout->end_row;
       row = lv_layout_next_row(layout, row))
    lv_row_list_event_tracks(layout, &layout->rows->rows[row], tracks);
  for (guint i = 0; i < tracks->len; i++) {
    const LvTrack *track = &layout->trace->tracks[g_array_index(tracks, LvId, i)];
    const LvSeries series = lv_track_series(layout->trace, track);
    const uint64_t first = lv_series_seek(&series, 0, layout->view->from);
    is_marked[track->type] |= lv_series_seek(&series, first, layout->view->to + 1) > first;
  }
  return is_marked;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const LvLegendEntry *)a)->name, ((const LvLegendEntry *)b)->name);
}

/* Marks have their value's colour. A type with too many values to list stands for them all, in the
 * colour of the marks' outline. */
static void add_events(GArray *legend, const LvLayout *layout) {
  const LvTrace *trace = layout->trace;
  const guint first = legend->len;
  g_autofree bool *is_marked = find_event_types(layout);
  g_autofree uint32_t *n_values = g_new0(uint32_t, trace->n_types);
  for (LvId id = 0; id < trace->n_values; id++)
    n_values[trace->values[id].type]++;
  for (LvId id = 0; id < trace->n_types; id++) {
    const LvType *type = &trace->types[id];
    const LvLegendEntry entry = {.kind = LV_KIND_EVENT,
                                 .name = lv_trace_string(trace, type->name),
                                 .color = type->has_numbers ? layout->palette->type_colors[id]
                                                            : layout->inks->text};
    if (!is_marked[id] || (!type->has_numbers && n_values[id] <= MAX_EVENT_VALUES))
      continue;
    is_marked[id] = false;
    if (!has_entry(legend, first, &entry))
      g_array_append_val(legend, entry);
  }
  for (LvId id = 0; id < trace->n_values; id++) {
    const LvLegendEntry entry = {.kind = LV_KIND_EVENT,
                                 .name = lv_trace_string(trace, trace->values[id].name),
                                 .color = layout->palette->value_colors[id]};
    if (is_marked[trace->values[id].type] && !has_entry(legend, first, &entry))
      g_array_append_val(legend, entry);
  }
  if (legend->len > first)
    qsort(&g_array_index(legend, LvLegendEntry, first), legend->len - first, sizeof(LvLegendEntry),
          compare_names);
}

/* `folded` is NULL for a figure's legend. */
static bool is_listed(const LvLegendEntry *entry, const char *folded) {
  if (!folded)
    return !entry->is_absent && !entry->is_hidden;
  return *folded == '\0' ? !entry->is_absent : lv_name_is_found(entry->name, folded);
}

static GArray *list_entries(const LvLayout *layout, const char *folded, GCancellable *cancellable) {
  g_autoptr(GArray) legend = g_array_new(FALSE, FALSE, sizeof(LvLegendEntry));
  add_states(legend, layout, cancellable);
  add_counters(legend, layout);
  add_events(legend, layout);
  LvLegendEntry *entries = (LvLegendEntry *)legend->data;
  guint n_kept = 0;
  for (guint i = 0; i < legend->len && !g_cancellable_is_cancelled(cancellable); i++)
    if (is_listed(&entries[i], folded))
      entries[n_kept++] = entries[i];
  g_array_set_size(legend, n_kept);
  return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&legend);
}

GArray *lv_legend_new(const LvLayout *layout) {
  return list_entries(layout, NULL, NULL);
}

GArray *lv_legend_new_for_editing(const LvLayout *layout, const char *search,
                                  GCancellable *cancellable) {
  g_autofree char *folded = lv_name_dup_folded(search);
  return list_entries(layout, folded, cancellable);
}
