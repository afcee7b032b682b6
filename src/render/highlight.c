#include "render/highlight.h"

#include <math.h>

#include "render/arrows.h"
#include "render/stepping.h"

/* Logical pixels. */
#define HEAD_LENGTH 8.0
#define HOVER_WIDTH 1.5
#define PICK_WIDTH 2.0
#define HALO_WIDTH 2.0
#define LEAST_OUTLINE 4.0
#define LEAST_STRIKING 12.0
#define SIGHT_GAP 14.0

void lv_highlight_stroke(const LvLayout *layout, cairo_t *cr, LvColor color, double width) {
  lv_color_set_source(cr, layout->inks->background, 0.75);
  cairo_set_line_width(cr, width + HALO_WIDTH);
  cairo_stroke_preserve(cr);
  lv_color_set_source(cr, color, 1);
  cairo_set_line_width(cr, width);
  cairo_stroke(cr);
}

/* Lines from the plot's edges lead the eye to a pick that is too small to strike it. */
static void draw_sights(const LvLayout *layout, cairo_t *cr, double x, double y) {
  const LvRect plot = layout->plot;
  x = floor(x) + 0.5;
  y = floor(y) + 0.5;
  if (x < plot.x || x > plot.x + plot.width + 1 || y < plot.y || y > plot.y + plot.height)
    return;
  cairo_move_to(cr, plot.x - SIGHT_GAP, y);
  cairo_line_to(cr, x - SIGHT_GAP, y);
  cairo_move_to(cr, x, plot.y - SIGHT_GAP);
  cairo_line_to(cr, x, y - SIGHT_GAP);
  lv_color_set_source(cr, layout->inks->text, 0.7);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

static void outline(LvPick pick, const LvLayout *layout, cairo_t *cr, double width) {
  LvRect row;
  if (pick.kind == LV_PICK_NOTHING || pick.kind == LV_PICK_LINK ||
      !lv_pick_find_lane(layout, pick, &row))
    return;
  LvTime from = 0;
  LvTime to = 0;
  lv_pick_span(layout->trace, pick, &from, &to);
  const double beyond = 2 * LEAST_OUTLINE;
  const double left =
      round(CLAMP(lv_layout_x_of(layout, from), row.x - beyond, row.x + row.width + beyond));
  const double right =
      round(CLAMP(lv_layout_x_of(layout, to), row.x - beyond, row.x + row.width + beyond));
  const double wider = fmax(LEAST_OUTLINE - (right - left), 0);
  const double taller = fmax(LEAST_OUTLINE - row.height, 0);
  cairo_rectangle(cr, left - wider / 2, row.y - taller / 2, right - left + wider,
                  row.height + taller);
  lv_highlight_stroke(layout, cr, layout->inks->text, width);
  if (width == PICK_WIDTH && right - left < LEAST_STRIKING && row.height < 2 * LEAST_STRIKING)
    draw_sights(layout, cr, (left + right) / 2, row.y + row.height / 2);
}

void lv_highlight_trace_arrow(cairo_t *cr, double x0, double y0, double x1, double y1) {
  const double length = hypot(x1 - x0, y1 - y0);
  const double head = fmin(HEAD_LENGTH, length / 2 + 1);
  cairo_save(cr);
  cairo_translate(cr, x1, y1);
  cairo_rotate(cr, atan2(y1 - y0, x1 - x0));
  cairo_move_to(cr, -length, 0);
  cairo_line_to(cr, 0, 0);
  cairo_move_to(cr, -head, -0.4 * head);
  cairo_line_to(cr, 0, 0);
  cairo_line_to(cr, -head, 0.4 * head);
  cairo_restore(cr);
}

static void draw_link(const LvLink *link, const LvLayout *layout, cairo_t *cr, double width) {
  const double margin = 2 * HEAD_LENGTH * layout->scale;
  LvSegment segment;
  if (!lv_link_segment(layout, link, &segment) ||
      !lv_segment_clip_to_plot(&segment, layout, margin))
    return;
  const LvRect plot = layout->plot;
  lv_highlight_trace_arrow(cr, plot.x + segment.x0 / layout->scale,
                           plot.y + segment.y0 / layout->scale, plot.x + segment.x1 / layout->scale,
                           plot.y + segment.y1 / layout->scale);
  const bool is_backward = link->receive.done.time < link->send.begun.time;
  lv_highlight_stroke(layout, cr, is_backward ? layout->inks->warning : layout->inks->arrow, width);
}

static void draw(LvPick pick, const GArray *links, const LvLayout *layout, cairo_t *cr,
                 double width) {
  cairo_save(cr);
  lv_layout_clip(layout, cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  outline(pick, layout, cr, width);
  for (guint i = 0; links && i < links->len; i++)
    draw_link(&g_array_index(links, LvLink, i), layout, cr, width);
  cairo_restore(cr);
}

void lv_hit_draw(const LvHit *hit, const LvLayout *layout, cairo_t *cr) {
  draw(hit->kind == LV_HIT_CALL ? hit->pick : (LvPick){0}, hit->links, layout, cr, HOVER_WIDTH);
}

void lv_pick_draw(LvPick pick, const GArray *links, const LvLayout *layout, cairo_t *cr) {
  draw(pick, links, layout, cr, PICK_WIDTH);
}
