#include "render/palette.h"

#include "analysis/radix-sort.h"
#include "render/category-colors.h"
#include "render/dimming.h"
#include "render/name-colors.h"
#include "render/stack-depth.h"

/* Painting a folded row costs by shades. Beyond this many, colours that look alike share one. */
#define MAX_SHADES 4096
#define COARSE_COLOR_MASK 0xfff0f0f0U

static LvColor *color_of(const LvPalette *palette, const LvColoredName *name) {
  return name->is_type ? &palette->type_colors[name->id] : &palette->value_colors[name->id];
}

/* Each run of a comparison colours the names of all, and so they agree. */
static void color_shared_names(LvPalette *palette, const LvTrace *trace, const LvView *view) {
  const LvSharedNames *shared = view->compared.names;
  g_autoptr(GArray) names = lv_colored_names_list(trace);
  g_autofree LvColor *colors = lv_name_colors_dup_shared(view);
  for (guint i = 0; i < names->len; i++) {
    const LvColoredName *name = &g_array_index(names, LvColoredName, i);
    const uint32_t index = lv_shared_names_find(shared, name->kind, name->name);
    if (index == LV_NONE)
      continue;
    LvColor *color = color_of(palette, name);
    *color = colors[index];
    for (const GSList *spelling = lv_shared_names_get(shared, index)->spellings; spelling;
         spelling = spelling->next)
      *color = lv_name_styles_color(&view->styles, spelling->data) ?: *color;
  }
}

/* After all names have a colour, so that one choice leaves the others as they are. */
static void apply_chosen_colors(LvPalette *palette, const LvTrace *trace,
                                const LvNameStyles *styles) {
  for (LvId id = 0; id < trace->n_values; id++) {
    const LvColor color =
        lv_name_styles_color(styles, lv_trace_string(trace, trace->values[id].name));
    if (color != 0)
      palette->value_colors[id] = color;
  }
  for (LvId id = 0; id < trace->n_types; id++) {
    const LvColor color =
        lv_name_styles_color(styles, lv_trace_string(trace, trace->types[id].name));
    if (color != 0)
      palette->type_colors[id] = color;
  }
}

static LvSwatch swatch_of_category(const LvView *view, LvCategory category) {
  const char *label = lv_category_label(category);
  const LvColor chosen = lv_name_styles_color(&view->styles, label);
  const LvColor given =
      chosen != 0 ? chosen : lv_name_colors_given(view, &(GSList){(char *)label, NULL}, 0);
  return (LvSwatch){label, given != 0 ? given : lv_category_colors_main(category, view->theme)};
}

/* By category and colour, and then by the first value of the same name. */
static uint64_t order_of(LvCategory category, LvColor color, LvId namesake) {
  return (uint64_t)category << 56 | (uint64_t)(color & 0xffffff) << 32 | namesake;
}

static void list_swatches(LvPalette *palette, const LvTrace *trace, const LvView *view) {
  g_autofree bool *is_state = g_new0(bool, trace->n_values + 1);
  for (LvId path = 1; path < trace->n_paths; path++)
    is_state[trace->paths[path].value] = true;
  const bool is_by_category = view->color_by == LV_COLOR_BY_CATEGORY;

  g_autofree LvSortEntry *states = g_new(LvSortEntry, trace->n_values + 1);
  g_autofree LvId *first_named = g_new0(LvId, trace->n_strings);
  uint32_t n_states = 0;
  for (LvId id = 0; id < trace->n_values; id++) {
    if (!is_state[id])
      continue;
    const LvValue *value = &trace->values[id];
    LvId *first = &first_named[value->name];
    *first = *first ?: id + 1;
    states[n_states++] =
        (LvSortEntry){is_by_category ? value->category
                                     : order_of(value->category, palette->value_colors[id], *first),
                      id};
  }
  lv_radix_sort(states, n_states);

  g_autofree uint32_t *swatch_of_value = g_new0(uint32_t, trace->n_values + 1);
  palette->swatches = g_new0(LvSwatch, n_states + 1);
  palette->n_swatches = 1;
  for (uint32_t i = 0; i < n_states; i++) {
    const LvId id = states[i].index;
    const LvValue *value = &trace->values[id];
    if (i == 0 || states[i].key != states[i - 1].key)
      palette->swatches[palette->n_swatches++] =
          is_by_category
              ? swatch_of_category(view, value->category)
              : (LvSwatch){lv_trace_string(trace, value->name), palette->value_colors[id]};
    swatch_of_value[id] = palette->n_swatches - 1;
  }
  palette->swatch_of_path = g_new0(uint32_t, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    palette->swatch_of_path[path] = swatch_of_value[trace->paths[palette->shown_path[path]].value];
}

static void assign_shades(LvPalette *palette, LvColor mask, uint32_t *shade_of_swatch) {
  g_autoptr(GHashTable) shade_of_color = g_hash_table_new(g_int_hash, g_int_equal);
  g_autofree LvColor *keys = g_new(LvColor, palette->n_swatches);
  palette->n_shades = 1;
  for (uint32_t swatch = 1; swatch < palette->n_swatches; swatch++) {
    keys[swatch] = palette->swatches[swatch].color & mask;
    const uint32_t *known = swatch > 1 && keys[swatch] == keys[swatch - 1]
                                ? &shade_of_swatch[swatch - 1]
                                : g_hash_table_lookup(shade_of_color, &keys[swatch]);
    if (known) {
      shade_of_swatch[swatch] = *known;
      continue;
    }
    shade_of_swatch[swatch] = palette->n_shades;
    palette->shades[palette->n_shades++] = palette->swatches[swatch].color;
    g_hash_table_insert(shade_of_color, &keys[swatch], &shade_of_swatch[swatch]);
  }
}

static void list_shades(LvPalette *palette, const LvTrace *trace, const LvNameStyles *styles) {
  g_autofree uint32_t *shade_of_swatch = g_new0(uint32_t, palette->n_swatches);
  palette->shades = g_new0(LvColor, palette->n_swatches);
  assign_shades(palette, UINT32_MAX, shade_of_swatch);
  if (palette->n_shades > MAX_SHADES)
    assign_shades(palette, COARSE_COLOR_MASK, shade_of_swatch);
  for (uint32_t swatch = 1; swatch < palette->n_swatches; swatch++)
    if (lv_name_styles_hides(styles, palette->swatches[swatch].name))
      shade_of_swatch[swatch] = 0;
  palette->shade_of_path = g_new(uint32_t, trace->n_paths);
  for (LvId path = 0; path < trace->n_paths; path++)
    palette->shade_of_path[path] = shade_of_swatch[palette->swatch_of_path[path]];
}

LvPalette *lv_palette_new(LvTrace *trace, const LvView *view) {
  g_autoptr(GBytes) colors = lv_name_colors_new(trace, view);
  return lv_palette_new_with_colors(trace, view, colors);
}

LvPalette *lv_palette_new_with_colors(LvTrace *trace, const LvView *view, GBytes *name_colors) {
  const LvColor *colors = g_bytes_get_data(name_colors, NULL);
  LvPalette *palette = g_atomic_rc_box_new0(LvPalette);
  palette->value_colors = g_memdup2(colors, (trace->n_values + 1) * sizeof *colors);
  palette->type_colors = g_memdup2(colors + trace->n_values, trace->n_types * sizeof *colors);
  palette->shown_path = lv_list_shown_paths(trace, view);
  if (view->styles.colors)
    apply_chosen_colors(palette, trace, &view->styles);
  if (view->compared.names)
    color_shared_names(palette, trace, view);
  list_swatches(palette, trace, view);
  list_shades(palette, trace, &view->styles);
  lv_palette_dim(palette, trace, view);
  return palette;
}

LvPalette *lv_palette_ref(LvPalette *palette) {
  return g_atomic_rc_box_acquire(palette);
}

static void clear_palette(void *data) {
  LvPalette *palette = data;
  g_free(palette->value_colors);
  g_free(palette->type_colors);
  g_free(palette->swatches);
  for (int lane = 0; lane < LV_MAX_LANES; lane++)
    g_free(palette->lane_shades[lane]);
  g_free(palette->shown_path);
  g_free(palette->swatch_of_path);
  g_free(palette->shades);
  lv_spotlight_free(palette->spotlight);
  g_free(palette->shade_of_path);
}

void lv_palette_unref(LvPalette *palette) {
  g_atomic_rc_box_release_full(palette, clear_palette);
}
