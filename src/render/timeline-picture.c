#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/counter-scales.h"
#include "render/figure-legend.h"
#include "render/figure.h"
#include "render/frame-private.h"
#include "render/greys.h"
#include "render/legend.h"
#include "render/overlay-legend.h"

/* Logical pixels. */
#define LEGEND_GAP 3.0
#define HAIRLINE 0.5

#define MAX_LEGEND_SHARE 0.28

typedef struct {
  LvPicture picture;
  LvTimeline *timeline;
  LvView *view;
  double screen_height; /* or 0 */
} Picture;

/* The rows and the legend, each of which decides the room of the other. */
typedef struct {
  LvLayout *layout;
  LvFigureLegend *legend; /* or NULL */
  LvColor shared_grey;
} Page;

/* Whether all its time together would make less than a hairline in one row. */
static bool is_invisible(const LvLegendEntry *entry, const LvLayout *layout) {
  return entry->ticks > 0 &&
         (double)entry->ticks * layout->columns_per_tick < HAIRLINE * layout->scale;
}

static void add_entries(const Page *page) {
  g_autoptr(GArray) entries = lv_legend_new(page->layout);
  guint n_sharing = 0;
  double shared = 0;
  for (guint i = 0; i < entries->len; i++) {
    const LvLegendEntry *entry = &g_array_index(entries, LvLegendEntry, i);
    if (page->shared_grey != 0 && entry->color == page->shared_grey) {
      n_sharing++;
      shared += entry->share;
      continue;
    }
    g_autofree char *name = lv_name_dup_display(entry->name);
    g_autofree char *share = entry->share > 0 ? lv_format_ratio(entry->share) : NULL;
    lv_figure_legend_add(page->legend,
                         entry->kind == LV_KIND_EVENT ? LV_KEY_TRIANGLE : LV_KEY_PATCH,
                         lv_layout_tone(page->layout, entry->color), name, share);
    if (is_invisible(entry, page->layout))
      lv_figure_legend_mark_minor(page->legend);
  }
  if (n_sharing == 0)
    return;
  g_autofree char *count = lv_format_count(n_sharing);
  g_autofree char *more = g_strdup_printf(ngettext("%s more", "%s more", n_sharing), count);
  g_autofree char *share = shared > 0 ? lv_format_ratio(shared) : NULL;
  lv_figure_legend_add(page->legend, LV_KEY_PATCH, page->shared_grey, more, share);
}

static void add_overlays(const Page *page) {
  const LvLayout *layout = page->layout;
  for (const LvOverlayKey *key = lv_overlay_keys; key < lv_overlay_keys + LV_N_OVERLAY_KEYS;
       key++) {
    if (!key->is_shown(&layout->overlays))
      continue;
    const bool is_partial =
        key->shape == LV_KEY_HATCH && lv_overlays_caveat(layout->overlays.waits);
    lv_figure_legend_add(page->legend, key->shape,
                         lv_overlay_key_color(key, layout->inks, layout->paper.is_grey),
                         is_partial ? _("Waiting, where known") : _(key->label), NULL);
  }
}

static void add_messages(const Page *page, LvArrowStyle style, uint64_t n_messages) {
  const LvLayout *layout = page->layout;
  const LvInks *inks = layout->inks;
  g_autofree char *caption = lv_message_rate_dup_caption(
      n_messages, lv_message_filter_is_set(layout->view->message_filter),
      style == LV_ARROWS_BUNDLES);
  if (style == LV_ARROWS_RATE)
    lv_figure_legend_set_closing(page->legend, LV_KEY_BARS,
                                 lv_color_mix(inks->background, inks->dim_text, LV_RATE_STRENGTH),
                                 caption);
  else if (style != LV_ARROWS_NONE)
    lv_figure_legend_set_closing(page->legend, LV_KEY_ARROW, inks->arrow, caption);
}

/* The legend and the strip of messages only ever take more room, so this settles. */
static void lay_out(Page *page, const Picture *picture, const LvView *view, const LvSheet *sheet,
                    LvPaper paper) {
  for (double room = 0;;) {
    g_clear_pointer(&page->layout, lv_layout_unref);
    g_clear_pointer(&page->legend, lv_figure_legend_free);
    page->layout = lv_layout_new_for_paper(picture->timeline, view, sheet->width,
                                           sheet->height - room, sheet->scale, &paper);
    if (view->is_bare)
      return;
    uint64_t n_messages = 0;
    const LvArrowStyle style = lv_frame_foresee_messages(page->layout, &n_messages);
    double needed = 0;
    if (sheet->settings->shows_legend) {
      page->legend = lv_figure_legend_new(sheet->width, sheet->height * MAX_LEGEND_SHARE);
      add_overlays(page);
      add_entries(page);
      add_messages(page, style, n_messages);
      needed = lv_figure_legend_arrange(page->legend);
    }
    if (needed <= room && (paper.has_strip || style != LV_ARROWS_RATE))
      return;
    room = fmax(room, needed);
    paper.has_strip |= style == LV_ARROWS_RATE;
  }
}

static LvColor turn_grey(LvView *view, const Picture *picture, const LvSheet *sheet,
                         const LvPaper *paper) {
  g_autoptr(LvLayout) layout = lv_layout_new_for_paper(picture->timeline, view, sheet->width,
                                                       sheet->height, sheet->scale, paper);
  g_autoptr(GArray) entries = lv_legend_new(layout);
  return lv_view_turn_grey(view, entries);
}

static LvRowWindow find_rows_in_sight(const Picture *picture, const LvFigureSettings *settings) {
  if (!(picture->view->row_height > 0) || picture->view->is_bare)
    return (LvRowWindow){0};
  const double height =
      picture->screen_height > 0 ? picture->screen_height : settings->screen_height;
  return lv_layout_find_rows_in_sight(picture->timeline, picture->view, height);
}

static void draw(const LvPicture *base, const LvSheet *sheet, cairo_t *cr) {
  const Picture *picture = (const Picture *)base;
  const LvFigureSettings *settings = sheet->settings;
  const LvPaper paper = {.rows = find_rows_in_sight(picture, settings),
                         .is_vector = sheet->is_vector,
                         .is_grey = settings->palette == LV_FIGURE_PALETTE_GREY,
                         .has_strip_caption = !settings->shows_legend};
  g_autoptr(LvView) view = lv_view_copy(picture->view);
  lv_overlays_prepare(picture->timeline, view, false, NULL, NULL);
  view->shows_messages &= settings->shows_arrows;
  if (settings->palette != LV_FIGURE_PALETTE_VIEW)
    view->colors = LV_COLORS_CATEGORY;
  Page page = {.shared_grey = paper.is_grey ? turn_grey(view, picture, sheet, &paper) : 0};
  lay_out(&page, picture, view, sheet, paper);

  g_autoptr(LvLayout) layout = page.layout;
  g_autoptr(LvFigureLegend) legend = page.legend;
  g_autoptr(LvFrame) frame = lv_frame_paint(layout, NULL);
  lv_timeline_draw(layout, frame, cr);
  const double bottom =
      layout->plot.y + fmin(layout->plot.height, lv_layout_content_height(layout));
  if (legend)
    lv_figure_legend_draw(legend, cr, layout->plot.x,
                          bottom +
                              (lv_layout_has_color_bar(layout) ? LV_COLOR_BAR_ROOM : LEGEND_GAP));
}

static void free_picture(LvPicture *base) {
  Picture *picture = (Picture *)base;
  lv_timeline_unref(picture->timeline);
  lv_view_free(picture->view);
  g_free(picture);
}

LvPicture *lv_timeline_picture_new(LvTimeline *timeline, const LvView *view,
                                   const LvLayout *screen) {
  Picture *picture = g_new(Picture, 1);
  *picture = (Picture){{draw, free_picture}, lv_timeline_ref(timeline), lv_view_copy(view), 0};
  picture->view->theme = LV_THEME_LIGHT;
  picture->screen_height = screen ? screen->height : 0;
  return &picture->picture;
}
