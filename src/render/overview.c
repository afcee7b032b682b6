#include "render/overview.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/units.h"
#include "render/state-painter.h"
#include "render/text.h"

/* Logical pixels. */
#define MARGIN 6.0
#define HANDLE_WIDTH 5.0
#define HANDLE_HEIGHT 14.0

/* The work can be cancelled between them. */
#define N_BANDS 8
#define VEIL_ALPHA 0.55

LvRect lv_overview_rect(const LvLayout *layout) {
  return (LvRect){layout->plot.x, MARGIN, layout->plot.width, LV_OVERVIEW_HEIGHT - 2 * MARGIN};
}

static double extent_length(const LvLayout *layout) {
  return (double)(lv_view_extent_end(layout->view) - lv_view_extent_start(layout->view));
}

double lv_overview_x_of(const LvLayout *layout, LvTime time) {
  return layout->plot.x + (double)(time - lv_view_extent_start(layout->view)) /
                              extent_length(layout) * layout->plot.width;
}

LvTime lv_overview_time_at(const LvLayout *layout, double x) {
  const double share = (x - layout->plot.x) / layout->plot.width;
  if (share >= 1)
    return lv_view_extent_end(layout->view);
  return lv_view_extent_start(layout->view) + (LvTime)(fmax(share, 0) * extent_length(layout));
}

bool lv_overview_is_same(const LvLayout *a, const LvLayout *b) {
  return a->n_columns == b->n_columns && a->scale == b->scale &&
         a->view->compared.start == b->view->compared.start &&
         a->view->compared.end == b->view->compared.end && lv_view_same_rows(a->view, b->view) &&
         lv_view_same_colors(a->view, b->view);
}

/* Each once, however many rows show it. */
static GArray *list_state_tracks(const LvLayout *layout) {
  const LvRows *rows = layout->rows;
  GArray *tracks = g_array_new(FALSE, FALSE, sizeof(LvId));
  g_autofree bool *is_listed = g_new0(bool, layout->trace->n_tracks);
  for (const LvRow *row = rows->rows; row < rows->rows + rows->n_rows; row++)
    for (uint32_t i = 0; i < row->n_tracks; i++) {
      const LvId track = rows->tracks[row->first_track + i];
      if (layout->trace->tracks[track].kind == LV_KIND_STATE && !is_listed[track])
        g_array_append_val(tracks, track);
      is_listed[track] = true;
    }
  /* A heat map has no rows of states, but the phases still help to find one's way. */
  for (LvId id = 0; layout->view->heat_map != LV_NONE && id < layout->trace->n_containers; id++)
    if (layout->trace->containers[id].main_track != LV_NONE && rows->anchors[id] >= 0)
      g_array_append_val(tracks, layout->trace->containers[id].main_track);
  return tracks;
}

static void paint_band(const LvLayout *folded, cairo_surface_t *image, const LvCells *all,
                       uint32_t first, uint32_t end) {
  const int height = cairo_image_surface_get_height(image);
  const LvCells cells = {all->origin, all->shift, all->edges + first, end - first};
  LvBand band;
  lv_band_init(&band, image, first, cells.n_cells, height, folded->inks->lane);
  g_autoptr(LvStatePainter) painter =
      lv_state_painter_new(folded, &band, &cells, folded->inks->lane);
  if (folded->rows->n_tracks > 0)
    lv_state_painter_paint(painter, folded->rows->rows, 0, height);
  lv_band_finish(&band);
}

cairo_surface_t *lv_overview_paint(const LvLayout *layout, GCancellable *cancellable) {
  /* The painter gets a layout of one row that holds all tracks, and borrows all else. */
  g_autoptr(GArray) tracks = list_state_tracks(layout);
  LvRow row = {.kind = LV_ROW_STATES, .n_tracks = tracks->len, .is_folded = true};
  LvRows rows = {
      .rows = &row, .n_rows = 1, .tracks = (LvId *)tracks->data, .n_tracks = tracks->len};
  LvLayout folded = *layout;
  folded.rows = &rows;

  const uint32_t width = layout->n_columns;
  g_autofree int64_t *edges = g_new(int64_t, width + 1);
  const LvCells cells = lv_cells_divide(lv_view_extent_start(layout->view),
                                        lv_view_extent_end(layout->view), width, edges);
  cairo_surface_t *image = cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, (int)width, (int)(lv_overview_rect(layout).height * layout->scale));
  const uint32_t n_bands = MIN(N_BANDS, width);
  for (uint32_t i = 0; i < n_bands; i++) {
    if (g_cancellable_is_cancelled(cancellable) || cairo_surface_status(image)) {
      cairo_surface_destroy(image);
      return NULL;
    }
    paint_band(&folded, image, &cells, width * i / n_bands, width * (i + 1) / n_bands);
  }
  cairo_surface_mark_dirty(image);
  return image;
}

static void draw_shares(cairo_surface_t *shares, LvRect strip, cairo_t *cr) {
  const int width = cairo_image_surface_get_width(shares);
  const int height = cairo_image_surface_get_height(shares);
  cairo_save(cr);
  cairo_translate(cr, strip.x, strip.y);
  cairo_scale(cr, strip.width / width, strip.height / height);
  cairo_set_source_surface(cr, shares, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_rectangle(cr, 0, 0, width, height);
  cairo_fill(cr);
  cairo_restore(cr);
}

static void draw_caption(const LvLayout *layout, cairo_t *cr) {
  const double left = layout->tree.lefts[0];
  const double room = fmax(layout->plot.x - left - MARGIN, 0);
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  const LvTraceInfo *run = &layout->trace->info;
  g_autofree char *length = lv_format_duration(
      layout->trace, run->end > run->start ? layout->view->end - layout->view->start : 0);
  lv_color_set_source(cr, layout->inks->dim_text, 1);
  lv_text_set(text, _("Whole run"), room);
  lv_text_draw(text, cr, left, LV_OVERVIEW_HEIGHT / 2 - 7);
  lv_text_set(text, length, room);
  lv_text_draw(text, cr, left, LV_OVERVIEW_HEIGHT / 2 + 7);
}

/* The part of the strip that a range covers: whole pixels, and at least one. */
static LvRect rect_of(const LvLayout *layout, LvTime from, LvTime to) {
  LvRect rect = lv_overview_rect(layout);
  rect.x = round(lv_overview_x_of(layout, from));
  rect.width = fmax(round(lv_overview_x_of(layout, to)) - rect.x, 1);
  return rect;
}

static void draw_visible_range(const LvLayout *layout, cairo_t *cr) {
  const LvInks *inks = layout->inks;
  const LvRect strip = lv_overview_rect(layout);
  const LvRect range = rect_of(layout, layout->view->from, layout->view->to);
  const double right = range.x + range.width;
  lv_color_fill(cr, (LvRect){strip.x, strip.y, range.x - strip.x, strip.height}, inks->background,
                VEIL_ALPHA);
  lv_color_fill(cr, (LvRect){right, strip.y, strip.x + strip.width - right, strip.height},
                inks->background, VEIL_ALPHA);
  const LvColor ink = lv_view_shows_all(layout->view) ? inks->rule : inks->text;
  lv_color_set_source(cr, ink, 1);
  cairo_set_line_width(cr, 1);
  cairo_rectangle(cr, range.x - 0.5, range.y - 0.5, range.width + 1, range.height + 1);
  cairo_stroke(cr);
  const double top = range.y + (range.height - HANDLE_HEIGHT) / 2;
  lv_color_fill(cr, (LvRect){range.x - HANDLE_WIDTH + 1, top, HANDLE_WIDTH - 1, HANDLE_HEIGHT}, ink,
                1);
  lv_color_fill(cr, (LvRect){right, top, HANDLE_WIDTH - 1, HANDLE_HEIGHT}, ink, 1);
}

/* In the margins, where they hide no state. */
static void draw_annotations(const LvLayout *layout, cairo_t *cr) {
  const LvView *view = layout->view;
  for (uint32_t i = 0; i < lv_bookmarks_count(view->bookmarks); i++) {
    const LvBookmark *bookmark = lv_bookmarks_get(view->bookmarks, i);
    const LvRect rect = rect_of(layout, bookmark->from, bookmark->to);
    lv_color_fill(cr, (LvRect){rect.x - 1, 1, rect.width + 2, MARGIN - 2}, layout->inks->bookmark,
                  1);
  }
  if (!lv_selection_is_empty(&view->selection)) {
    const LvRect rect = rect_of(layout, view->selection.from, view->selection.to);
    lv_color_fill(cr, (LvRect){rect.x - 1, rect.y + rect.height + 2, rect.width + 2, MARGIN - 3},
                  layout->inks->accent, 1);
  }
}

void lv_overview_draw(const LvLayout *layout, cairo_surface_t *shares, cairo_t *cr) {
  lv_color_fill(cr, (LvRect){0, 0, layout->width, LV_OVERVIEW_HEIGHT}, layout->inks->background, 1);
  if (shares)
    draw_shares(shares, lv_overview_rect(layout), cr);
  else
    lv_color_fill(cr, lv_overview_rect(layout), layout->inks->lane, 1);
  draw_caption(layout, cr);
  draw_visible_range(layout, cr);
  draw_annotations(layout, cr);
}
