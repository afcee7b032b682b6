#include "render/palette.h"

#include "analysis/numbering.h"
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
  g_auto(LvColoredNames) names = lv_colored_names_list(trace);
  g_autofree LvColor *colors = lv_name_colors_dup_shared(view);
  LvColoredName name;
  for (size_t i = 0; i < names.n_names; i++) {
    const uint32_t index = lv_colored_names_get(&names, i, &name)
                               ? lv_shared_names_find(shared, name.kind, name.name)
                               : LV_NONE;
    if (index == LV_NONE)
      continue;
    LvColor *color = color_of(palette, &name);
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

/* The states of one category and colour. Their swatches lie side by side. */
typedef struct {
  uint32_t n_swatches;
  uint32_t first_swatch;
  LvId latest_name;
} Group;

typedef struct {
  LvId value;
  uint32_t group;
} Member;

/* The states, with namesakes together at the place of the first. */
static Member *list_states(const LvTrace *trace, uint32_t *n_states) {
  g_autofree bool *is_state = g_new0(bool, trace->n_values + 1);
  for (LvId path = 1; path < trace->n_paths; path++)
    is_state[trace->paths[path].value] = true;
  Member *states = g_new(Member, trace->n_values + 1);
  g_autofree bool *is_named = g_new0(bool, trace->n_strings);
  bool has_namesakes = false;
  *n_states = 0;
  for (LvId id = 0; id < trace->n_values; id++) {
    if (!is_state[id])
      continue;
    states[(*n_states)++].value = id;
    has_namesakes |= is_named[trace->values[id].name];
    is_named[trace->values[id].name] = true;
  }
  if (!has_namesakes)
    return states;
  g_autofree LvId *first_named = g_new0(LvId, trace->n_strings);
  g_autofree LvSortEntry *order = g_new(LvSortEntry, *n_states);
  for (uint32_t i = 0; i < *n_states; i++) {
    LvId *first = &first_named[trace->values[states[i].value].name];
    *first = *first ?: i + 1;
    order[i] = (LvSortEntry){*first, states[i].value};
  }
  lv_radix_sort(order, *n_states);
  for (uint32_t i = 0; i < *n_states; i++)
    states[i].value = (LvId)order[i].index;
  return states;
}

/* Gives each state its group, and its place among the swatches of that. Groups go by category and
 * then colour, so only they need sorting, and not a million states. */
static Group *group_states(LvPalette *palette, const LvTrace *trace, bool is_by_category,
                           Member *states, uint32_t n_states, uint32_t *place_of_value) {
  g_autoptr(LvNumbering) numbers = lv_numbering_new();
  g_autofree LvSortEntry *order = g_new(LvSortEntry, n_states + 1);
  Group *groups = g_new0(Group, n_states + 1);
  for (Member *state = states; state < states + n_states; state++) {
    const LvValue *value = &trace->values[state->value];
    const LvColor color = is_by_category ? 0 : palette->value_colors[state->value] & 0xffffff;
    state->group = lv_numbering_pair(numbers, value->category, color);
    Group *group = &groups[state->group];
    order[state->group] = (LvSortEntry){(uint64_t)value->category << 24 | color, state->group};
    group->n_swatches +=
        group->n_swatches == 0 || (!is_by_category && group->latest_name != value->name);
    group->latest_name = value->name;
    place_of_value[state->value] = group->n_swatches - 1;
  }
  lv_radix_sort(order, lv_numbering_count(numbers));
  palette->n_swatches = 1;
  for (uint32_t i = 0; i < lv_numbering_count(numbers); i++) {
    groups[order[i].index].first_swatch = palette->n_swatches;
    palette->n_swatches += groups[order[i].index].n_swatches;
  }
  return groups;
}

static void list_swatches(LvPalette *palette, const LvTrace *trace, const LvView *view) {
  const bool is_by_category = view->color_by == LV_COLOR_BY_CATEGORY;
  uint32_t n_states = 0;
  g_autofree Member *states = list_states(trace, &n_states);
  g_autofree uint32_t *swatch_of_value = g_new(uint32_t, trace->n_values + 1);
  g_autofree Group *groups =
      group_states(palette, trace, is_by_category, states, n_states, swatch_of_value);
  palette->swatches = g_new0(LvSwatch, palette->n_swatches);
  for (const Member *state = states; state < states + n_states; state++) {
    const LvValue *value = &trace->values[state->value];
    const uint32_t swatch = swatch_of_value[state->value] += groups[state->group].first_swatch;
    if (!is_by_category)
      palette->swatches[swatch] =
          (LvSwatch){lv_trace_string(trace, value->name), palette->value_colors[state->value]};
    else if (!palette->swatches[swatch].name)
      palette->swatches[swatch] = swatch_of_category(view, value->category);
  }
  palette->swatch_of_path = g_new(uint32_t, trace->n_paths);
  palette->swatch_of_path[LV_EMPTY_PATH] = 0;
  for (LvId path = 1; path < trace->n_paths; path++)
    palette->swatch_of_path[path] = swatch_of_value[trace->paths[palette->shown_path[path]].value];
}

static void assign_shades(LvPalette *palette, LvColor mask, uint32_t *shade_of_swatch) {
  g_autoptr(LvNumbering) numbers = lv_numbering_new();
  palette->n_shades = 1;
  for (uint32_t swatch = 1; swatch < palette->n_swatches; swatch++) {
    const LvColor color = palette->swatches[swatch].color;
    shade_of_swatch[swatch] = swatch > 1 && color == palette->swatches[swatch - 1].color
                                  ? shade_of_swatch[swatch - 1]
                                  : 1 + lv_numbering_pair(numbers, 0, color & mask);
    if (shade_of_swatch[swatch] == palette->n_shades)
      palette->shades[palette->n_shades++] = color;
  }
}

static void list_shades(LvPalette *palette, const LvTrace *trace, const LvNameStyles *styles) {
  g_autofree uint32_t *shade_of_swatch = g_new0(uint32_t, palette->n_swatches);
  palette->shades = g_new0(LvColor, palette->n_swatches);
  assign_shades(palette, UINT32_MAX, shade_of_swatch);
  if (palette->n_shades > MAX_SHADES)
    assign_shades(palette, COARSE_COLOR_MASK, shade_of_swatch);
  for (uint32_t swatch = 1; lv_name_styles_hides_any(styles) && swatch < palette->n_swatches;
       swatch++)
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
