#include "render/chain-view.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/describing/describe-private.h"
#include "render/highlight.h"
#include "render/saving/destination.h"
#include "render/stepping.h"
#include "render/text.h"

#define VEIL 0.72

/* Of more steps in the range, only evenly spaced ones are drawn. */
#define MAX_DRAWN_STEPS 400

/* Logical pixels. */
#define HEAD_LENGTH 8.0
#define ARROW_WIDTH 1.8
#define WORK_WIDTH 2.5
#define LEAST_OUTLINE 4.0
#define NOTE_PADDING 5.0
#define NOTE_MARGIN 6.0

static uint32_t stop_at(const LvWaitChain *chain, guint step) {
  return g_array_index(chain->stops, uint32_t, step);
}

static LvStretch waiting_of(const LvWaitStates *waits, uint32_t stop) {
  const LvTime begin = waits->graph->spans[stop].begin;
  return (LvStretch){waits->graph->stops[stop].container, begin,
                     begin + waits->of_stop[stop].ticks};
}

/* The view */

LvStretch lv_chain_stretch_at(const LvWaitStates *waits, const LvWaitChain *chain, guint step) {
  return step < chain->stops->len ? waiting_of(waits, stop_at(chain, step)) : chain->work;
}

void lv_view_explain(LvView *view, const LvWaitStates *waits, const LvWaitChain *chain) {
  const LvStop *first = &waits->graph->stops[stop_at(chain, 0)];
  view->explained = (LvCallSpot){first->container, first->begin_row};
  view->has_corrected_clocks = true;
  LvSpan all = waits->graph->spans[stop_at(chain, 0)];
  for (guint step = 0; step <= chain->stops->len; step++) {
    const LvStretch stretch = lv_chain_stretch_at(waits, chain, step);
    all = (LvSpan){MIN(all.begin, stretch.from), MAX(all.end, stretch.to)};
    if (lv_view_has_mark(view, stretch.container, LV_MARK_HIDDEN))
      lv_view_set_mark(view, stretch.container, LV_MARK_HIDDEN, false);
  }
  lv_destination_show(view, all.begin, all.end);
}

void lv_view_reveal_chain(LvView *view, const LvLayout *layout, const LvWaitStates *waits,
                          const LvWaitChain *chain) {
  double top = INFINITY;
  double bottom = -INFINITY;
  for (guint step = 0; step <= chain->stops->len; step++) {
    double y = 0;
    if (!lv_layout_y_of(layout, lv_chain_stretch_at(waits, chain, step).container, &y))
      continue;
    top = fmin(top, y - layout->plot.y - lv_layout_row_height(layout) / 2);
    bottom = fmax(bottom, y - layout->plot.y + lv_layout_row_height(layout) / 2);
  }
  if (view->row_height == LV_FIT_ROWS || (top >= 0 && bottom <= layout->plot.height))
    return;
  const double factor = fmin(0.9 * layout->plot.height / (bottom - top), 1);
  const bool would_fit = lv_layout_content_height(layout) * factor <= layout->plot.height;
  const double middle = (layout->view->scroll + (top + bottom) / 2) * factor;
  view->row_height = would_fit ? LV_FIT_ROWS : view->row_height * factor;
  view->scroll = would_fit ? 0 : fmax(middle - layout->plot.height / 2, 0);
}

char *lv_chain_dup_conclusion(const LvWaitStates *waits, const LvWaitChain *chain) {
  const LvTrace *trace = waits->graph->trace;
  const LvId waiter = waits->graph->stops[stop_at(chain, chain->stops->len - 1)].container;
  g_autofree char *late = lv_dup_short_container(trace, chain->work.container);
  g_autofree char *early = lv_dup_short_container(trace, waiter);
  if (chain->path == LV_NONE)
    /* Translators: two containers. */
    return g_strdup_printf(_("%s came late, but no work took longer there than on %s."), late,
                           early);
  g_autofree char *work =
      chain->path == LV_EMPTY_PATH
          ? g_strdup(_("Work outside any call"))
          : lv_dup_name(trace, trace->values[trace->paths[chain->path].value].name);
  g_autofree char *excess = lv_format_duration(trace, chain->excess);
  /* Translators: a function, a container, a duration and another container. */
  return g_strdup_printf(_("%s on %s took %s longer than on %s."), work, late, excess, early);
}

/* The picture */

/* In its container's row, cut off a little beyond the plot. It has no height if out of sight. */
static LvRect place(const LvLayout *layout, LvStretch stretch) {
  const LvId track = layout->trace->containers[stretch.container].main_track;
  const LvPick row = {track == LV_NONE ? LV_PICK_CONTAINER : LV_PICK_RECORD, stretch.container,
                      .track = track};
  LvRect rect = {0};
  if (!lv_pick_find_lane(layout, row, &rect))
    return (LvRect){0};
  const double least = layout->plot.x - 2 * LEAST_OUTLINE;
  const double most = layout->plot.x + layout->plot.width + 2 * LEAST_OUTLINE;
  rect.x = CLAMP(lv_layout_x_of(layout, stretch.from), least, most);
  rect.width = CLAMP(lv_layout_x_of(layout, stretch.to), least, most) - rect.x;
  return rect;
}

/* Of guint. */
static GArray *choose_steps(const LvLayout *layout) {
  const LvOverlays *overlays = &layout->overlays;
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(guint));
  LvTime later = INT64_MIN;
  for (guint step = 0; step < overlays->chain->stops->len; step++) {
    const LvStretch wait = lv_chain_stretch_at(overlays->waits, overlays->chain, step);
    if (wait.from < layout->view->to && MAX(wait.to, later) > layout->view->from)
      g_array_append_val(steps, step);
    later = wait.to;
  }
  const guint n_all = steps->len;
  if (n_all <= MAX_DRAWN_STEPS)
    return steps;
  for (guint i = 0; i < MAX_DRAWN_STEPS; i++)
    g_array_index(steps, guint, i) =
        g_array_index(steps, guint, (uint64_t)i * (n_all - 1) / (MAX_DRAWN_STEPS - 1));
  return g_array_set_size(steps, MAX_DRAWN_STEPS);
}

static int compare_rects(const void *a, const void *b) {
  const LvRect *first = a;
  const LvRect *second = b;
  return first->y != second->y ? (first->y > second->y) - (first->y < second->y)
                               : (first->x > second->x) - (first->x < second->x);
}

/* Holes that overlap would fill each other. */
static void draw_veil(const LvLayout *layout, GArray *holes, cairo_t *cr) {
  g_array_sort(holes, compare_rects);
  cairo_rectangle(cr, layout->plot.x, layout->plot.y, layout->plot.width, layout->plot.height);
  for (guint i = 0; i < holes->len;) {
    LvRect hole = g_array_index(holes, LvRect, i);
    for (; i < holes->len; i++) {
      const LvRect *next = &g_array_index(holes, LvRect, i);
      if (next->y != hole.y || next->x > hole.x + hole.width)
        break;
      hole.width = fmax(hole.width, next->x + next->width - hole.x);
    }
    cairo_rectangle(cr, hole.x, hole.y, hole.width, hole.height);
  }
  cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
  lv_color_set_source(cr, layout->inks->background, VEIL);
  cairo_fill(cr);
  cairo_set_fill_rule(cr, CAIRO_FILL_RULE_WINDING);
}

static double x_within_reach(const LvLayout *layout, LvTime time) {
  return CLAMP(lv_layout_x_of(layout, time), -HEAD_LENGTH, layout->width + HEAD_LENGTH);
}

/* From the call that it waited for to the end of the wait, and on along its row to the call that
 * the next one waited for. */
static void trace_step(const LvLayout *layout, guint step, cairo_t *cr) {
  const LvWaitStates *waits = layout->overlays.waits;
  const uint32_t stop = stop_at(layout->overlays.chain, step);
  const uint32_t cause = waits->of_stop[stop].cause;
  const LvStretch wait = waiting_of(waits, stop);
  double from = 0;
  double to = 0;
  if (!lv_layout_y_of(layout, wait.container, &to))
    return;
  to = CLAMP(to, -HEAD_LENGTH, layout->height + HEAD_LENGTH);
  const double x = x_within_reach(layout, wait.to);
  if (step > 0) {
    const uint32_t held_up = waits->of_stop[stop_at(layout->overlays.chain, step - 1)].cause;
    cairo_move_to(cr, x, to);
    cairo_line_to(cr, x_within_reach(layout, waits->graph->spans[held_up].begin), to);
  }
  if (!lv_layout_y_of(layout, waits->graph->stops[cause].container, &from))
    return;
  from = CLAMP(from, -HEAD_LENGTH, layout->height + HEAD_LENGTH);
  lv_highlight_trace_arrow(cr, x_within_reach(layout, waits->graph->spans[cause].begin), from, x,
                           to);
}

static void draw_chain(const LvLayout *layout, cairo_t *cr) {
  const LvOverlays *overlays = &layout->overlays;
  g_autoptr(GArray) steps = choose_steps(layout);
  g_autoptr(GArray) holes = g_array_new(FALSE, FALSE, sizeof(LvRect));
  for (guint i = 0; i < steps->len; i++) {
    const uint32_t stop = stop_at(overlays->chain, g_array_index(steps, guint, i));
    const LvRect rect = place(layout, waiting_of(overlays->waits, stop));
    g_array_append_val(holes, rect);
  }
  const LvRect work = place(layout, overlays->chain->work);
  g_array_append_val(holes, work);
  draw_veil(layout, holes, cr);

  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  if (work.height > 0) {
    const double wider = fmax(LEAST_OUTLINE - work.width, 0);
    const double taller = fmax(LEAST_OUTLINE - work.height, 0);
    cairo_rectangle(cr, work.x - wider / 2, work.y - taller / 2, work.width + wider,
                    work.height + taller);
    lv_highlight_stroke(layout, cr, layout->inks->warning, WORK_WIDTH);
  }
  for (guint i = 0; i < steps->len; i++)
    trace_step(layout, g_array_index(steps, guint, i), cr);
  lv_highlight_stroke(layout, cr, layout->inks->text, ARROW_WIDTH);
}

/* In a left corner of the plot, since a chain runs from its work to the right. */
static void draw_note(const LvLayout *layout, const char *sentence, bool is_low, cairo_t *cr) {
  const LvRect plot = layout->plot;
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  pango_layout_set_text(text, sentence, -1);
  pango_layout_set_ellipsize(text, PANGO_ELLIPSIZE_NONE);
  pango_layout_set_width(
      text, pango_units_from_double(fmax(plot.width - 2 * (NOTE_MARGIN + NOTE_PADDING), 1)));
  int width = 0;
  int height = 0;
  pango_layout_get_pixel_size(text, &width, &height);
  const double bottom = plot.y + lv_layout_rows_height(layout);
  const double x = round(plot.x + NOTE_MARGIN) + 0.5;
  const double y =
      round(is_low ? bottom - NOTE_MARGIN - height - NOTE_PADDING : plot.y + NOTE_MARGIN) + 0.5;
  cairo_rectangle(cr, x, y, width + 2 * NOTE_PADDING, height + NOTE_PADDING);
  lv_color_set_source(cr, layout->inks->background, 0.95);
  cairo_fill_preserve(cr);
  lv_color_set_source(cr, layout->inks->rule, 1);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
  lv_color_set_source(cr, layout->inks->text, 1);
  cairo_move_to(cr, x + NOTE_PADDING - 0.5, y + NOTE_PADDING / 2);
  pango_cairo_show_layout(cr, text);
}

void lv_overlays_draw(const LvLayout *layout, cairo_t *cr) {
  const LvOverlays *overlays = &layout->overlays;
  if (!lv_view_has_overlays(layout->view))
    return;
  cairo_save(cr);
  lv_layout_clip(layout, cr);
  g_autofree char *sentence = NULL;
  bool is_low = false;
  if (overlays->chain) {
    draw_chain(layout, cr);
    sentence = lv_chain_dup_conclusion(overlays->waits, overlays->chain);
    is_low = place(layout, overlays->chain->work).y + 1 <
             layout->plot.y + lv_layout_rows_height(layout) / 2;
  } else if (layout->awaits_overlays) {
    sentence = g_strdup(_("Analysing the waits…"));
  } else if (!lv_overlays_has_waits(overlays->waits)) {
    sentence = g_strdup(lv_overlays_caveat(overlays->waits));
  }
  if (sentence && !layout->view->is_bare)
    draw_note(layout, sentence, is_low, cr);
  cairo_restore(cr);
}
