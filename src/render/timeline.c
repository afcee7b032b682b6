#include "render/timeline-private.h"

#include <glib/gi18n-lib.h>

#include "analysis/names.h"
#include "render/annotations.h"
#include "render/chain-view.h"
#include "render/frame-private.h"
#include "render/name-colors.h"
#include "render/ruler.h"
#include "render/text.h"

#define CAPTION_GAP 8.0

struct LvTimeline {
  LvTrace *trace;
  LvSurvey survey;
  LvMessageSieve sieve;
  LvOverlayShelf *shelf;

  GMutex lock; /* for all below */
  LvView *rows_view;
  LvRows *rows;
  LvTreeWidths widths;
  bool has_widths;
  LvView *palette_view;
  LvPalette *palette;
  GBytes *name_colors;
  cairo_surface_t *spare_image;
};

LvTimeline *lv_timeline_new(LvTrace *trace) {
  LvTimeline *timeline = g_atomic_rc_box_new0(LvTimeline);
  timeline->trace = lv_trace_ref(trace);
  lv_survey_init(&timeline->survey, trace);
  lv_message_sieve_init(&timeline->sieve);
  timeline->shelf = lv_overlay_shelf_new();
  g_mutex_init(&timeline->lock);
  return timeline;
}

LvTimeline *lv_timeline_ref(LvTimeline *timeline) {
  return g_atomic_rc_box_acquire(timeline);
}

static void clear_timeline(void *data) {
  LvTimeline *timeline = data;
  lv_view_free(timeline->rows_view);
  lv_view_free(timeline->palette_view);
  g_clear_pointer(&timeline->rows, lv_rows_unref);
  g_clear_pointer(&timeline->palette, lv_palette_unref);
  g_bytes_unref(timeline->name_colors);
  cairo_surface_destroy(timeline->spare_image);
  g_mutex_clear(&timeline->lock);
  lv_overlay_shelf_free(timeline->shelf);
  lv_message_sieve_clear(&timeline->sieve);
  lv_survey_clear(&timeline->survey);
  lv_trace_unref(timeline->trace);
}

void lv_timeline_unref(LvTimeline *timeline) {
  g_atomic_rc_box_release_full(timeline, clear_timeline);
}

LvTrace *lv_timeline_trace(const LvTimeline *timeline) {
  return timeline->trace;
}

const LvSurvey *lv_timeline_survey(const LvTimeline *timeline) {
  return &timeline->survey;
}

const char *lv_timeline_type_label(const LvTimeline *timeline, LvId type) {
  return timeline->survey.type_labels[type];
}

bool lv_timeline_graphs(const LvTimeline *timeline, const LvView *view, LvId type) {
  return view->heat_map == LV_NONE && !lv_view_type_has_mark(view, type, LV_TYPE_LEFT_OUT) &&
         (lv_view_type_has_mark(view, type, LV_TYPE_GRAPHED) || timeline->survey.is_graphed[type]);
}

LvMessageSieve *lv_timeline_sieve(LvTimeline *timeline) {
  return &timeline->sieve;
}

LvOverlayShelf *lv_timeline_overlay_shelf(LvTimeline *timeline) {
  return timeline->shelf;
}

LvRows *lv_timeline_ref_rows(LvTimeline *timeline, const LvView *view, LvTreeWidths *widths) {
  g_mutex_lock(&timeline->lock);
  if (!timeline->rows || !lv_view_same_rows(view, timeline->rows_view)) {
    g_clear_pointer(&timeline->rows, lv_rows_unref);
    lv_view_free(timeline->rows_view);
    timeline->rows_view = lv_view_copy(view);
    timeline->rows = lv_rows_new(timeline->trace, &timeline->survey, view);
    timeline->has_widths = view->is_bare;
  }
  if (widths && !timeline->has_widths) {
    timeline->widths = lv_tree_measure(timeline->rows, timeline->trace, true);
    timeline->has_widths = true;
  }
  if (widths)
    *widths = timeline->widths;
  LvRows *rows = lv_rows_ref(timeline->rows);
  g_mutex_unlock(&timeline->lock);
  return rows;
}

LvPalette *lv_timeline_ref_palette(LvTimeline *timeline, const LvView *view) {
  g_mutex_lock(&timeline->lock);
  if (!timeline->palette || !lv_view_same_colors(view, timeline->palette_view)) {
    if (!timeline->palette || !lv_name_colors_are_same(view, timeline->palette_view)) {
      g_bytes_unref(timeline->name_colors);
      timeline->name_colors = lv_name_colors_new(timeline->trace, view);
    }
    g_clear_pointer(&timeline->palette, lv_palette_unref);
    lv_view_free(timeline->palette_view);
    timeline->palette_view = lv_view_copy(view);
    timeline->palette = lv_palette_new_with_colors(timeline->trace, view, timeline->name_colors);
  }
  LvPalette *palette = lv_palette_ref(timeline->palette);
  g_mutex_unlock(&timeline->lock);
  return palette;
}

/* Labels are left unmeasured, since each thread would have to load the fonts for itself. */
void lv_timeline_prepare(LvTimeline *timeline, const LvView *view) {
  lv_rows_unref(lv_timeline_ref_rows(timeline, view, NULL));
  lv_palette_unref(lv_timeline_ref_palette(timeline, view));
}

static cairo_surface_t *swap_spare_image(LvTimeline *timeline, cairo_surface_t *image) {
  g_mutex_lock(&timeline->lock);
  cairo_surface_t *spare = timeline->spare_image;
  timeline->spare_image = image;
  g_mutex_unlock(&timeline->lock);
  return spare;
}

cairo_surface_t *lv_timeline_take_image(LvTimeline *timeline, int width, int height) {
  cairo_surface_t *image = swap_spare_image(timeline, NULL);
  if (image && cairo_image_surface_get_width(image) == width &&
      cairo_image_surface_get_height(image) == height)
    return image;
  cairo_surface_destroy(image);
  return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
}

void lv_timeline_return_image(LvTimeline *timeline, cairo_surface_t *image) {
  /* This drops any copy that a display has kept of it. */
  cairo_surface_flush(image);
  if (cairo_surface_get_reference_count(image) == 1)
    image = swap_spare_image(timeline, image);
  cairo_surface_destroy(image);
}

static char *dup_caption(const LvLayout *layout) {
  const LvSortOrder *order = layout->view->rows.order;
  if (order && order->ticks) {
    g_autofree char *measure = lv_sort_key_dup_label(&order->key, layout->trace);
    /* Translators: what the rows are sorted by, as in "Time in MPI_Recv". */
    return g_strdup_printf(_("Time in %s"), measure);
  }
  g_autofree char *path = lv_trace_dup_container_path(layout->trace, layout->rows->trunk);
  return lv_name_dup_printable(path);
}

/* The corner names the time that the rows are sorted by, or else the container that holds all. */
static void draw_caption(const LvLayout *layout, cairo_t *cr) {
  g_autofree char *label = dup_caption(layout);
  g_autoptr(PangoLayout) text = lv_text_new(LV_SMALL_TEXT_SIZE);
  lv_text_set(text, label, MAX(layout->plot.x - layout->tree.lefts[0] - CAPTION_GAP, 0));
  /* On paper, no tooltip could complete a shortened path. */
  if (layout->is_paper && !layout->view->rows.order && pango_layout_is_ellipsized(text))
    return;
  lv_color_set_source(cr, layout->inks->dim_text, 1);
  lv_text_draw(text, cr, layout->tree.lefts[0], 10);
}

static void draw_absence(const LvLayout *layout, cairo_t *cr) {
  const LvRect *plot = &layout->plot;
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  const double width =
      lv_text_set(text,
                  layout->rows->hides_containers ? _("All rows are hidden or filtered out")
                                                 : _("No states, counters or events to show"),
                  plot->width);
  lv_color_set_source(cr, layout->inks->dim_text, 1);
  lv_text_draw(text, cr, plot->x + (plot->width - width) / 2, plot->y + plot->height / 2);
}

/* An exact frame covers the plot, which need not be filled twice. */
static void draw_background(const LvLayout *layout, const LvFrame *frame, cairo_t *cr) {
  cairo_save(cr);
  cairo_rectangle(cr, 0, 0, layout->width, layout->height);
  if (frame && frame->layout == layout)
    cairo_rectangle(cr, layout->plot.x + 1, layout->plot.y + 1, MAX(layout->plot.width - 2, 0),
                    MAX(layout->plot.height - 2, 0));
  cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
  lv_color_set_source(cr, layout->inks->background, 1);
  cairo_fill(cr);
  cairo_restore(cr);
}

void lv_timeline_draw(const LvLayout *layout, const LvFrame *frame, cairo_t *cr) {
  /* Without a ruler, a thin first row's label reaches up beside the run's heading. */
  const double overhang = layout->view->compared.hides_ruler ? LV_TEXT_SIZE / 2 : 0;
  cairo_save(cr);
  cairo_rectangle(cr, 0, -overhang, layout->width, layout->height + overhang);
  cairo_clip(cr);
  if (!layout->is_paper)
    draw_background(layout, frame, cr);
  if (frame)
    lv_frame_draw(frame, layout, cr);
  lv_overlays_draw(layout, cr);
  if (!layout->view->is_bare) {
    g_autoptr(GArray) tags = lv_annotations_place_tags(layout);
    if (!layout->view->compared.hides_ruler) {
      lv_ruler_draw(layout, tags, cr);
      draw_caption(layout, cr);
    }
    lv_annotations_draw(layout, tags, cr);
    lv_tree_draw(layout, cr);
    if (layout->rows->n_rows == 0)
      draw_absence(layout, cr);
  }
  cairo_restore(cr);
}
