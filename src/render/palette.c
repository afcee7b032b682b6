#include "render/palette.h"

#include "analysis/names.h"
#include "render/category-colors.h"
#include "render/dimming.h"
#include "render/stack-depth.h"

/* Painting a folded row costs by shades. Beyond this many, colours that look alike share one. */
#define MAX_SHADES 4096
#define COARSE_COLOR_MASK 0xfff0f0f0U

/* A value or type that waits for a colour by category. */
typedef struct {
  LvColor *color;
  char *key;
  LvKind kind;
  LvCategory category;
  bool is_reserved;
  bool is_prominent;
  size_t run; /* of a comparison, in which earlier runs choose first */
} Request;

typedef struct {
  LvId value;
  LvId namesake; /* the first value that shares its swatch's name: quicker to compare than text */
  LvCategory category;
  LvSwatch swatch;
} StateValue;

/* The colour that the last rule to match any of the `spellings` or else the trace asks for, or 0.
 */
static LvColor given_color(const LvView *view, const GSList *spellings, LvColor declared) {
  for (guint i = g_strv_length(view->color_rules); i-- > 0;) {
    const char *rule = view->color_rules[i];
    const char *equals = strrchr(rule, '=');
    g_autofree char *glob = g_strndup(rule, equals - rule);
    for (const GSList *spelling = spellings; spelling; spelling = spelling->next)
      if (lv_name_matches(spelling->data, glob))
        return LV_RGB((LvColor)g_ascii_strtoull(equals + 2, NULL, 16));
  }
  return view->colors == LV_COLORS_DECLARED ? declared : 0;
}

static void ask(GArray *requests, const LvSharedName *name, const LvView *view, LvColor *color) {
  const LvColoredName *first = &name->first;
  *color = given_color(view, name->spellings, first->declared);
  if (*color != 0)
    return;
  char *key = lv_category_colors_dup_key(first->name);
  const Request entry = {.color = color,
                         .key = key,
                         .kind = first->kind,
                         .category = first->category,
                         .is_reserved = lv_category_colors_is_reserved(first->category, key),
                         .is_prominent = first->is_prominent,
                         .run = name->run};
  g_array_append_val(requests, entry);
}

static int compare_requests(const void *a, const void *b) {
  const Request *first = a;
  const Request *second = b;
  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;
  if (first->run != second->run)
    return first->run < second->run ? -1 : 1;
  if (first->is_reserved != second->is_reserved)
    return first->is_reserved ? -1 : 1;
  if (first->is_prominent != second->is_prominent)
    return first->is_prominent ? -1 : 1;
  if (first->category != second->category)
    return first->category < second->category ? -1 : 1;
  return strcmp(first->key, second->key);
}

/* In an order that does not depend on the file's. States, events and counters each have the whole
 * palette to themselves. Empties the list. */
static void grant(GArray *requests, LvTheme theme) {
  g_array_sort(requests, compare_requests);
  LvCategoryColors colors = {0};
  const Request *entries = (const Request *)requests->data;
  for (guint i = 0; i < requests->len; i++) {
    const Request *entry = &entries[i];
    if (i > 0 && entry->kind != entry[-1].kind)
      colors = (LvCategoryColors){0};
    *entry->color = i > 0 && compare_requests(entry, entry - 1) == 0
                        ? *entry[-1].color
                        : lv_category_colors_pick(&colors, entry->category, entry->key, theme);
  }
  for (guint i = 0; i < requests->len; i++)
    g_free(entries[i].key);
  g_array_set_size(requests, 0);
}

static LvColor *color_of(const LvPalette *palette, const LvColoredName *name) {
  return name->is_type ? &palette->type_colors[name->id] : &palette->value_colors[name->id];
}

static void color_own_names(LvPalette *palette, const GArray *names, const LvView *view) {
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
  for (guint i = 0; i < names->len; i++) {
    const LvColoredName *name = &g_array_index(names, LvColoredName, i);
    GSList spelling = {(char *)name->name, NULL};
    ask(requests, &(LvSharedName){*name, 0, &spelling}, view, color_of(palette, name));
  }
  grant(requests, view->theme);
}

/* Each run of a comparison colours the names of all, and so they agree. */
static void color_shared_names(LvPalette *palette, const GArray *names, const LvView *view) {
  const LvSharedNames *shared = view->compared.names;
  const uint32_t n_shared = lv_shared_names_count(shared);
  g_autofree LvColor *colors = g_new(LvColor, n_shared + 1);
  g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
  for (uint32_t i = 0; i < n_shared; i++)
    ask(requests, lv_shared_names_get(shared, i), view, &colors[i]);
  grant(requests, view->theme);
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

static int compare_state_values(const void *a, const void *b) {
  const StateValue *first = a;
  const StateValue *second = b;
  if (first->category != second->category)
    return first->category < second->category ? -1 : 1;
  if (first->swatch.color != second->swatch.color)
    return first->swatch.color < second->swatch.color ? -1 : 1;
  return LV_COMPARE(first->namesake, second->namesake);
}

static LvSwatch swatch_of(const LvPalette *palette, const LvTrace *trace, const LvView *view,
                          LvId id) {
  const LvValue *value = &trace->values[id];
  if (view->color_by != LV_COLOR_BY_CATEGORY)
    return (LvSwatch){lv_trace_string(trace, value->name), palette->value_colors[id]};
  const char *label = lv_category_label(value->category);
  const LvColor chosen = lv_name_styles_color(&view->styles, label);
  const LvColor given = chosen != 0 ? chosen : given_color(view, &(GSList){(char *)label, NULL}, 0);
  return (LvSwatch){label,
                    given != 0 ? given : lv_category_colors_main(value->category, view->theme)};
}

static void list_swatches(LvPalette *palette, const LvTrace *trace, const LvView *view,
                          const bool *is_state) {
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(StateValue));
  g_autofree LvId *first_named = g_new0(LvId, trace->n_strings);
  for (LvId id = 0; id < trace->n_values; id++) {
    if (!is_state[id])
      continue;
    LvId *first = &first_named[view->color_by == LV_COLOR_BY_CATEGORY ? 0 : trace->values[id].name];
    *first = *first ?: id + 1;
    const StateValue value = {id, *first, trace->values[id].category,
                              swatch_of(palette, trace, view, id)};
    g_array_append_val(values, value);
  }
  g_array_sort(values, compare_state_values);

  g_autofree uint32_t *swatch_of_value = g_new0(uint32_t, trace->n_values + 1);
  palette->swatches = g_new0(LvSwatch, values->len + 1);
  palette->n_swatches = 1;
  for (guint i = 0; i < values->len; i++) {
    const StateValue *value = &g_array_index(values, StateValue, i);
    if (i == 0 || compare_state_values(value, value - 1) != 0)
      palette->swatches[palette->n_swatches++] = value->swatch;
    swatch_of_value[value->value] = palette->n_swatches - 1;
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
    const uint32_t *known = g_hash_table_lookup(shade_of_color, &keys[swatch]);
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
  LvPalette *palette = g_atomic_rc_box_new0(LvPalette);
  palette->value_colors = g_new0(LvColor, trace->n_values + 1);
  palette->shown_path = lv_list_shown_paths(trace, view);
  palette->type_colors = g_new0(LvColor, trace->n_types);
  g_autofree bool *is_state = g_new0(bool, trace->n_values + 1);
  for (LvId path = 1; path < trace->n_paths; path++)
    is_state[trace->paths[path].value] = true;
  g_autoptr(GArray) names = lv_colored_names_list(trace);
  color_own_names(palette, names, view);
  apply_chosen_colors(palette, trace, &view->styles);
  if (view->compared.names)
    color_shared_names(palette, names, view);
  list_swatches(palette, trace, view, is_state);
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
