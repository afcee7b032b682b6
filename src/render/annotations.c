#include "render/annotations.h"

#include <math.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "render/layout-private.h"
#include "render/ruler.h"
#include "render/selecting.h"
#include "render/text.h"

/* Logical pixels. */
#define TAG_TOP 2.0
#define TAG_HEIGHT 16.0
#define TAG_PADDING 5.0
#define TAG_GAP 4.0
#define MIN_NAME_WIDTH 20.0
#define MAX_NAME_WIDTH 160.0
#define BARE_FLAG_WIDTH 6.0
#define BAR_TOP (LV_RULER_HEIGHT - 6)
#define BAR_HEIGHT 3.0

#define SELECTION_ALPHA 0.2

typedef struct {
  double left;
  double width;
  char *text;
  LvColor color;
} Tag;

static void clear_tag(void *data) {
  g_free(((Tag *)data)->text);
}

static bool is_in_sight(const LvView *view, LvTime from, LvTime to) {
  return from <= view->to && to >= view->from;
}

/* The pixel of the plot that is nearest to `time`. */
static double pixel_of(const LvLayout *layout, LvTime time) {
  const double x = floor(lv_layout_x_of(layout, time) * layout->scale) / layout->scale;
  return CLAMP(x, layout->plot.x, layout->plot.x + layout->plot.width - 1);
}

static bool shows_selection(const LvView *view) {
  return !lv_selection_is_empty(&view->selection) &&
         is_in_sight(view, view->selection.from, view->selection.to);
}

static Tag place_length(const LvLayout *layout, PangoLayout *text) {
  const LvSelection *selection = &layout->view->selection;
  char *length = lv_format_duration(layout->trace, selection->to - selection->from);
  const double width = ceil(lv_text_set(text, length, -1)) + 2 * TAG_PADDING;
  const double middle = (pixel_of(layout, selection->from) + pixel_of(layout, selection->to)) / 2;
  const double left = fmin(round(middle - width / 2), layout->plot.x + layout->plot.width - width);
  return (Tag){fmax(left, layout->plot.x), width, length, layout->inks->accent};
}

/* A flag flies to the right of its pole, or to the left where only that has room. */
static Tag place_flag(const LvLayout *layout, PangoLayout *text, const LvBookmark *bookmark,
                      double free_from, double free_to) {
  const double pole = pixel_of(layout, bookmark->from);
  const double least = MIN_NAME_WIDTH + 2 * TAG_PADDING;
  const bool flies_left = free_to - pole < least;
  const double room = flies_left ? pole - free_from : free_to - pole;
  if (room < least)
    return (Tag){pole, BARE_FLAG_WIDTH, NULL, layout->inks->bookmark};
  char *name = lv_name_dup_printable(bookmark->name);
  const double width =
      ceil(lv_text_set(text, name, fmin(room - 2 * TAG_PADDING, MAX_NAME_WIDTH))) + 2 * TAG_PADDING;
  return (Tag){flies_left ? pole + 1 - width : pole, width, name, layout->inks->bookmark};
}

GArray *lv_annotations_place_tags(const LvLayout *layout) {
  const LvView *view = layout->view;
  GArray *tags = g_array_new(FALSE, FALSE, sizeof(Tag));
  g_array_set_clear_func(tags, clear_tag);
  const uint32_t n_bookmarks = lv_bookmarks_count(view->bookmarks);
  if (n_bookmarks == 0 && !shows_selection(view))
    return tags;

  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  const Tag length = shows_selection(view) ? place_length(layout, text) : (Tag){0};
  double taken = layout->plot.x;
  for (uint32_t i = 0; i < n_bookmarks; i++) {
    const LvBookmark *bookmark = lv_bookmarks_get(view->bookmarks, i);
    if (!is_in_sight(view, bookmark->from, bookmark->to))
      continue;
    const double pole = pixel_of(layout, bookmark->from);
    const LvTime next =
        i + 1 < n_bookmarks ? lv_bookmarks_get(view->bookmarks, i + 1)->from : view->to;
    double free_to = pixel_of(layout, next) - TAG_GAP;
    if (length.text && pole < length.left + length.width)
      free_to = fmin(free_to, length.left - TAG_GAP);
    if (length.text && pole > length.left)
      taken = fmax(taken, length.left + length.width + TAG_GAP);
    const Tag flag = place_flag(layout, text, bookmark, taken, free_to);
    taken = flag.left + flag.width + TAG_GAP;
    g_array_append_val(tags, flag);
  }
  if (length.text)
    g_array_append_val(tags, length);
  return tags;
}

bool lv_annotations_cover(const GArray *tags, double left, double right) {
  for (guint i = 0; i < tags->len; i++) {
    const Tag *tag = &g_array_index(tags, Tag, i);
    if (left < tag->left + tag->width + TAG_GAP && right > tag->left - TAG_GAP)
      return true;
  }
  return false;
}

static double rows_bottom(const LvLayout *layout) {
  return layout->plot.y + lv_layout_rows_height(layout);
}

/* A bar along the ruler, and a line down from each end that is in sight. */
static void draw_range(const LvLayout *layout, cairo_t *cr, LvTime from, LvTime to, LvColor color) {
  const double left = pixel_of(layout, from);
  const bool has_ruler = !layout->view->compared.hides_ruler;
  const double top = has_ruler ? TAG_TOP + TAG_HEIGHT : 0;
  const LvTime ends[] = {from, to};
  for (size_t i = 0; i < (from == to ? 1 : 2); i++) {
    if (!is_in_sight(layout->view, ends[i], ends[i]))
      continue;
    /* The halo keeps the line visible on states of its own colour. */
    const double x = pixel_of(layout, ends[i]);
    lv_color_fill(cr, (LvRect){x - 1, layout->plot.y, 3, rows_bottom(layout) - layout->plot.y},
                  layout->inks->background, 0.6);
    lv_color_fill(cr, (LvRect){x, top, 1, rows_bottom(layout) - top}, color, 1);
  }
  if (!has_ruler)
    return;
  lv_color_fill(cr, (LvRect){left, BAR_TOP, pixel_of(layout, to) - left, BAR_HEIGHT}, color, 1);
}

/* One rectangle for each run of selected rows; runs less than a pixel apart are one. */
static void trace_selected_rows(const LvLayout *layout, cairo_t *cr) {
  const double left = pixel_of(layout, layout->view->selection.from);
  const double width = pixel_of(layout, layout->view->selection.to) - left;
  double top = 0;
  double bottom = 0;
  uint32_t last = LV_NONE;
  for (uint32_t row = lv_layout_first_row(layout); row < layout->end_row;
       row = lv_layout_next_row(layout, row)) {
    const LvRect rect = lv_layout_row_rect(layout, row);
    const double ceiling = layout->plot.y + lv_layout_row_ceiling(layout, row) / layout->scale;
    if (!lv_selecting_has_row(layout, row) || rect.y + rect.height <= ceiling)
      continue;
    if (last != LV_NONE && last + 1 < row && rect.y > bottom + 1) {
      cairo_rectangle(cr, left + 0.5, top + 0.5, width, bottom - top - 1);
      last = LV_NONE;
    }
    if (last == LV_NONE)
      top = floor(fmax(rect.y, ceiling));
    bottom = ceil(rect.y + rect.height);
    last = row;
  }
  if (last != LV_NONE)
    cairo_rectangle(cr, left + 0.5, top + 0.5, width, bottom - top - 1);
}

static void draw_selection(const LvLayout *layout, cairo_t *cr) {
  const LvRect *plot = &layout->plot;
  draw_range(layout, cr, layout->view->selection.from, layout->view->selection.to,
             layout->inks->accent);
  cairo_save(cr);
  cairo_rectangle(cr, plot->x, plot->y - 1, plot->width, plot->height + 2);
  cairo_clip(cr);
  trace_selected_rows(layout, cr);
  lv_color_set_source(cr, LV_RGB(0xffffff), SELECTION_ALPHA);
  cairo_fill_preserve(cr);
  lv_color_set_source(cr, layout->inks->accent, SELECTION_ALPHA);
  cairo_fill_preserve(cr);
  lv_color_set_source(cr, layout->inks->accent, 1);
  cairo_set_line_width(cr, 3);
  cairo_stroke(cr);
  cairo_restore(cr);
}

void lv_annotations_draw(const LvLayout *layout, const GArray *tags, cairo_t *cr) {
  const LvView *view = layout->view;
  if (tags->len == 0)
    return;
  for (uint32_t i = 0; i < lv_bookmarks_count(view->bookmarks); i++) {
    const LvBookmark *bookmark = lv_bookmarks_get(view->bookmarks, i);
    if (is_in_sight(view, bookmark->from, bookmark->to))
      draw_range(layout, cr, bookmark->from, bookmark->to, layout->inks->bookmark);
  }
  if (shows_selection(view))
    draw_selection(layout, cr);
  if (view->compared.hides_ruler)
    return;

  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  for (guint i = 0; i < tags->len; i++) {
    const Tag *tag = &g_array_index(tags, Tag, i);
    lv_color_fill(cr, (LvRect){tag->left, TAG_TOP, tag->width, TAG_HEIGHT}, tag->color, 1);
    if (!tag->text)
      continue;
    lv_text_set(text, tag->text, tag->width - 2 * TAG_PADDING + 1);
    lv_color_set_source(cr, lv_color_ink_on(tag->color), 1);
    lv_text_draw(text, cr, tag->left + TAG_PADDING, TAG_TOP + TAG_HEIGHT / 2);
  }
}
