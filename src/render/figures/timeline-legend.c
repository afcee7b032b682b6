#include "render/figures/timeline-legend.h"

#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "analysis/region-key.h"
#include "analysis/units.h"
#include "render/figures/figure-legend.h"
#include "render/figures/overlay-legend.h"
#include "render/legend.h"
#include "render/message-rate.h"

/* Logical pixels. */
#define HAIRLINE 0.5

/* A longer list of shares could not be read. */
#define MAX_RUNS_WITH_SHARES 3

typedef struct {
  LvLegendEntry entry; /* of the first run that has it */
  double shares[MAX_RUNS_WITH_SHARES];
  double length; /* of all its time in one row, in logical pixels */
  guint index;
} Key;

static void add_to_key(Key *key, const LvLegendEntry *entry, const LvLayout *layout, size_t run) {
  key->length += (double)entry->ticks * layout->columns_per_tick / layout->scale;
  if (run < MAX_RUNS_WITH_SHARES)
    key->shares[run] += entry->share;
}

static int compare_keys(const void *a, const void *b) {
  const Key *first = a;
  const Key *second = b;
  const bool is_state = first->entry.kind == LV_KIND_STATE;
  if (is_state != (second->entry.kind == LV_KIND_STATE))
    return is_state ? -1 : 1;
  if (first->length != second->length)
    return first->length > second->length ? -1 : 1;
  return LV_COMPARE(first->index, second->index);
}

static GArray *list_keys(const LvPrintedRun *runs, size_t n_runs) {
  GArray *keys = g_array_new(FALSE, FALSE, sizeof(Key));
  g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  for (size_t run = 0; run < n_runs; run++) {
    g_autoptr(GArray) entries = lv_legend_new(runs[run].layout);
    for (guint i = 0; i < entries->len; i++) {
      const LvLegendEntry *entry = &g_array_index(entries, LvLegendEntry, i);
      guint index = keys->len;
      if (n_runs > 1) {
        g_autofree char *region = lv_region_dup_key(entry->name);
        char *identity = g_strdup_printf("%d %x %s", entry->kind, entry->color, region);
        const guint *known = g_hash_table_lookup(indices, identity);
        index = known ? *known : index;
        g_hash_table_insert(indices, identity, g_memdup2(&index, sizeof index));
      }
      if (index == keys->len)
        g_array_append_vals(keys, &(Key){.entry = *entry, .index = index}, 1);
      add_to_key(&g_array_index(keys, Key, index), entry, runs[run].layout, run);
    }
  }
  if (n_runs > 1)
    g_array_sort(keys, compare_keys);
  return keys;
}

GArray *lv_timeline_legend_list(const LvPrintedRun *runs, size_t n_runs) {
  g_autoptr(GArray) keys = list_keys(runs, n_runs);
  GArray *entries = g_array_sized_new(FALSE, FALSE, sizeof(LvLegendEntry), keys->len);
  for (guint i = 0; i < keys->len; i++)
    g_array_append_val(entries, g_array_index(keys, Key, i).entry);
  return entries;
}

/* Its share of each run, from the top; or NULL. */
static char *dup_shares(const Key *key, size_t n_runs) {
  if (n_runs > MAX_RUNS_WITH_SHARES || !(key->length > 0))
    return NULL;
  GString *text = g_string_new(NULL);
  for (size_t run = 0; run < n_runs; run++) {
    g_autofree char *share = key->shares[run] > 0 ? lv_format_ratio(key->shares[run]) : NULL;
    g_string_append_printf(text, "%s%s", run > 0 ? " / " : "", share ? share : "–");
  }
  return g_string_free(text, FALSE);
}

static void add_names(LvFigureLegend *legend, const LvPrintedRun *runs, size_t n_runs,
                      LvColor shared_grey) {
  g_autoptr(GArray) keys = list_keys(runs, n_runs);
  guint n_sharing = 0;
  Key rest = {0};
  for (guint i = 0; i < keys->len; i++) {
    const Key *key = &g_array_index(keys, Key, i);
    if (shared_grey != 0 && key->entry.color == shared_grey) {
      n_sharing++;
      rest.length += key->length;
      for (size_t run = 0; run < MAX_RUNS_WITH_SHARES; run++)
        rest.shares[run] += key->shares[run];
      continue;
    }
    g_autofree char *name = lv_name_dup_display(key->entry.name);
    g_autofree char *shares = dup_shares(key, n_runs);
    lv_figure_legend_add(legend, key->entry.kind == LV_KIND_EVENT ? LV_KEY_TRIANGLE : LV_KEY_PATCH,
                         lv_layout_tone(runs->layout, key->entry.color), name, shares);
    if (key->length > 0 && key->length < HAIRLINE)
      lv_figure_legend_mark_minor(legend);
  }
  if (n_sharing == 0)
    return;
  g_autofree char *more = lv_legend_dup_more(n_sharing);
  g_autofree char *shares = dup_shares(&rest, n_runs);
  lv_figure_legend_add(legend, LV_KEY_PATCH, shared_grey, more, shares);
}

static void add_overlay(LvFigureLegend *legend, const LvOverlayKey *key, const LvPrintedRun *runs,
                        size_t n_runs) {
  bool is_shown = false;
  bool is_partial = false;
  for (size_t run = 0; run < n_runs; run++) {
    const LvOverlays *overlays = &runs[run].layout->overlays;
    is_shown |= key->is_shown(overlays);
    is_partial |=
        key->shape == LV_KEY_HATCH && overlays->waits && lv_overlays_caveat(overlays->waits);
  }
  const LvLayout *layout = runs->layout;
  if (is_shown)
    lv_figure_legend_add(legend, key->shape,
                         lv_overlay_key_color(key, layout->inks, layout->paper.is_grey),
                         is_partial ? _("Waiting, where known") : _(key->label), NULL);
}

/* Those of all runs that draw theirs as this shape, or NULL if none does. */
static char *dup_messages(const LvPrintedRun *runs, size_t n_runs, LvKeyShape shape) {
  uint64_t n_messages = 0;
  bool is_used = false;
  bool is_filtered = false;
  bool is_bundled = false;
  for (const LvPrintedRun *run = runs; run < runs + n_runs; run++) {
    if (run->style == LV_ARROWS_NONE || (run->style == LV_ARROWS_RATE) != (shape == LV_KEY_BARS))
      continue;
    is_used = true;
    is_bundled |= run->style == LV_ARROWS_BUNDLES;
    n_messages += run->n_messages;
    is_filtered |= lv_message_filter_is_set(run->layout->view->message_filter);
  }
  return is_used ? lv_message_rate_dup_caption(n_messages, is_filtered, is_bundled) : NULL;
}

static void add_messages(LvFigureLegend *legend, const LvPrintedRun *runs, size_t n_runs) {
  const LvInks *inks = runs->layout->inks;
  bool has_closing = false;
  static const LvKeyShape shapes[] = {LV_KEY_BARS, LV_KEY_ARROW};
  for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
    const LvKeyShape shape = shapes[i];
    g_autofree char *caption = dup_messages(runs, n_runs, shape);
    if (!caption)
      continue;
    const LvColor color = shape == LV_KEY_BARS
                              ? lv_color_mix(inks->background, inks->dim_text, LV_RATE_STRENGTH)
                              : inks->arrow;
    if (has_closing)
      lv_figure_legend_add(legend, shape, color, caption, NULL);
    else
      lv_figure_legend_set_closing(legend, shape, color, caption);
    has_closing = true;
  }
}

void lv_timeline_legend_fill(LvFigureLegend *legend, const LvPrintedRun *runs, size_t n_runs,
                             LvColor shared_grey) {
  for (const LvOverlayKey *key = lv_overlay_keys; key < lv_overlay_keys + LV_N_OVERLAY_KEYS; key++)
    add_overlay(legend, key, runs, n_runs);
  add_names(legend, runs, n_runs, shared_grey);
  add_messages(legend, runs, n_runs);
}
