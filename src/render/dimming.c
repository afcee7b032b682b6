#include "render/dimming.h"

#include "render/category-colors.h"

/* Greying keeps a garish colour from passing for a pale match. */
#define GREYING 0.45
#define FADE 0.8

static LvColor fade(LvColor color, const LvView *view) {
  const LvInks *inks = lv_theme_inks(view->theme);
  return lv_color_mix(lv_color_mix(color, inks->dim_text, GREYING), inks->lane, FADE);
}

static void dim_events(LvPalette *palette, const LvQuery *query, const LvView *view) {
  const LvTrace *trace = query->trace;
  for (LvId id = 0; id < trace->n_values; id++)
    if (trace->types[trace->values[id].type].kind == LV_KIND_EVENT && !query->names_value[id])
      palette->value_colors[id] = fade(palette->value_colors[id], view);
  for (LvId id = 0; id < trace->n_types; id++)
    if (trace->types[id].kind == LV_KIND_EVENT && !query->names_type[id])
      palette->type_colors[id] = fade(palette->type_colors[id], view);
}

/* For each path, whether its time can lie within a match. */
static bool *list_lit_paths(const LvQuery *query) {
  const LvTrace *trace = query->trace;
  bool *can_be_lit = g_new0(bool, trace->n_paths);
  for (LvId id = 1; id < trace->n_paths; id++)
    can_be_lit[id] = can_be_lit[trace->paths[id].parent] || query->takes_path[id];
  /* Threads share a few lists of useful paths. */
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (uint32_t i = 0; query->useful && i < query->useful->n_threads; i++) {
    const bool *is_useful = query->useful->threads[i].is_useful;
    if (g_hash_table_add(seen, (void *)is_useful))
      for (LvId id = 1; id < trace->n_paths; id++)
        can_be_lit[id] |= is_useful[id];
  }
  return can_be_lit;
}

/* Each path's shade, plus the number of shades where it is dimmed. */
static uint32_t *list_dimmed_shades(const LvPalette *palette, const LvQuery *query) {
  const LvTrace *trace = query->trace;
  const bool is_by_name = lv_query_is_by_name(query);
  uint32_t *shades = g_new0(uint32_t, (is_by_name ? 1 : 2) * (size_t)trace->n_paths);
  g_autofree bool *can_be_lit = list_lit_paths(query);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const uint32_t shade = palette->shade_of_path[id];
    if (shade == 0)
      continue;
    shades[id] = shade + palette->n_shades;
    shades[is_by_name ? id : trace->n_paths + id] = can_be_lit[id] ? shade : shades[id];
  }
  return shades;
}

/* Painting costs by shades, so only those in use stay. The bright ones stack first. */
static void dim_states(LvPalette *palette, const LvQuery *query, const LvView *view) {
  const uint32_t n_bright = palette->n_shades;
  uint32_t *shades = list_dimmed_shades(palette, query);
  const size_t n_entries = (lv_query_is_by_name(query) ? 1 : 2) * (size_t)query->trace->n_paths;
  g_autofree uint32_t *renumbered = g_new0(uint32_t, 2 * (size_t)n_bright);
  for (size_t i = 0; i < n_entries; i++)
    renumbered[shades[i]] = shades[i] != 0;

  g_autofree LvColor *bright = palette->shades;
  palette->shades = g_new0(LvColor, 2 * (size_t)n_bright + 1);
  palette->n_shades = 1;
  for (uint32_t shade = 1; shade < 2 * n_bright; shade++) {
    if (renumbered[shade] == 0)
      continue;
    renumbered[shade] = palette->n_shades;
    palette->shades[palette->n_shades++] =
        shade < n_bright ? bright[shade] : fade(bright[shade - n_bright], view);
  }
  for (size_t i = 0; i < n_entries; i++)
    shades[i] = renumbered[shades[i]];
  /* A burst shows also where it lies between calls. */
  if (query->useful && query->useful->counts_gaps) {
    shades[query->trace->n_paths + LV_EMPTY_PATH] = palette->n_shades;
    palette->shades[palette->n_shades++] = lv_category_colors_main(LV_CATEGORY_USEFUL, view->theme);
  }
  g_free(palette->shade_of_path);
  palette->shade_of_path = shades;
}

void lv_palette_dim(LvPalette *palette, LvTrace *trace, const LvView *view) {
  g_autoptr(LvQuery) query = *view->query != '\0' ? lv_query_new(trace, view->query, NULL) : NULL;
  if (!query)
    return;
  dim_events(palette, query, view);
  dim_states(palette, query, view);
  palette->spotlight = lv_spotlight_new(query);
  palette->dims_by_call = !lv_query_is_by_name(query);
}
