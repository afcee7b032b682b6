#include "ui/timeline/canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/units.h"
#include "render/highlight.h"
#include "render/origin-view.h"
#include "render/selecting.h"
#include "render/stepping.h"
#include "ui/coupling.h"
#include "ui/timeline/hit-card.h"
#include "ui/timeline/overlay-keeper.h"
#include "ui/timeline/painter.h"

#define SETTLE_MS 60
/* What is gone to is widened to this share of the range, if it has less than the first. */
#define LEAST_VISIBLE_SHARE 0.004
#define WIDENED_SHARE 0.1
#define MAX_ROW_HEIGHT 200.0

struct _LvCanvas {
  GtkDrawingArea parent_instance;
  LvDocument *document;
  LvLayout *layout; /* NULL until someone asks for it */
  LvCoupling *coupling;
  double label_width; /* of the layout; compared runs share it, so that their axes line up */
  LvPainter *painter;
  bool is_exact; /* the picture on screen is the layout's own */
  guint settle_source;
  char *settled_range; /* for screen readers, as is the announcement */
  char *announcement;
  bool has_pointer;
  double pointer_x;
  double pointer_y;
  LvTime band_from;
  LvTime band_to;
  int width;
  int height;
};

G_DEFINE_FINAL_TYPE(LvCanvas, lv_canvas, GTK_TYPE_DRAWING_AREA)

enum {
  LAYOUT_CHANGED,
  DRAWN_EXACTLY,
  SETTLED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

LvDocument *lv_canvas_get_document(LvCanvas *self) {
  return self->document;
}

LvLayout *lv_canvas_get_layout(LvCanvas *self) {
  if (self->layout)
    return self->layout;
  self->label_width = lv_coupling_measure_labels(self->coupling, self->width);
  self->layout = lv_layout_new_with_labels(
      lv_document_get_timeline(self->document), lv_document_get_view(self->document), self->width,
      self->height, gtk_widget_get_scale_factor(GTK_WIDGET(self)), self->label_width);
  return self->layout;
}

LvLayout *lv_canvas_new_layout(LvCanvas *self, const LvView *view) {
  return lv_layout_new(lv_document_get_timeline(self->document), view, self->width, self->height,
                       gtk_widget_get_scale_factor(GTK_WIDGET(self)));
}

void lv_canvas_start_painting(LvCanvas *self) {
  lv_painter_start(self->painter, lv_canvas_get_layout(self));
}

bool lv_canvas_give_way(LvCanvas *self, guint ms) {
  return lv_painter_give_way(self->painter, ms);
}

char *lv_canvas_dup_range_text(LvCanvas *self) {
  const LvTrace *trace = lv_document_get_trace(self->document);
  const LvView *view = lv_document_get_view(self->document);
  return lv_format_range(trace, view->from, view->to);
}

static void update_description(LvCanvas *self) {
  g_autofree char *text = g_strjoin(". ", self->settled_range, self->announcement, NULL);
  atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(self)), text);
}

void lv_canvas_set_announcement(LvCanvas *self, const char *text) {
  g_free(self->announcement);
  self->announcement = g_strdup(text);
  update_description(self);
}

static gboolean settle(void *data) {
  LvCanvas *self = data;
  self->settle_source = 0;
  g_free(self->settled_range);
  self->settled_range = lv_canvas_dup_range_text(self);
  update_description(self);
  g_signal_emit(self, signals[SETTLED], 0);
  return G_SOURCE_REMOVE;
}

void lv_canvas_renew_layout(LvCanvas *self) {
  g_clear_pointer(&self->layout, lv_layout_unref);
  g_clear_handle_id(&self->settle_source, g_source_remove);
  self->is_exact = false;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit(self, signals[LAYOUT_CHANGED], 0);
}

/* Themes do not say whether they are dark, but their text colour does. */
static void follow_theme(LvCanvas *self) {
  GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
  GdkRGBA text;
  gtk_style_context_get_color(style, gtk_style_context_get_state(style), &text);
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  view->theme = text.red + text.green + text.blue > 1.5 ? LV_THEME_DARK : LV_THEME_LIGHT;
  lv_document_set_view(self->document, view);
}

static void follow_labels(LvCanvas *self) {
  if (self->layout && self->label_width != lv_coupling_measure_labels(self->coupling, self->width))
    lv_canvas_renew_layout(self);
}

void lv_canvas_set_document(LvCanvas *self, LvDocument *document) {
  g_return_if_fail(self->document == NULL);
  self->document = g_object_ref(document);
  self->coupling = g_object_ref(lv_coupling_of(document));
  if (lv_coupling_count(self->coupling) > 1)
    g_signal_connect_object(self->coupling, "changed", G_CALLBACK(follow_labels), self,
                            G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(lv_canvas_renew_layout), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(lv_canvas_renew_layout), NULL);
  g_signal_connect(self, "style-updated", G_CALLBACK(follow_theme), NULL);
  g_signal_connect(self, "realize", G_CALLBACK(follow_theme), NULL);
  lv_overlay_keeper_attach(self);
  /* Rows, colours and fonts are made now, or they would all add to the first frame. */
  lv_canvas_get_layout(self);
}

void lv_canvas_set_pointer(LvCanvas *self, double x, double y) {
  self->has_pointer = true;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void lv_canvas_unset_pointer(LvCanvas *self) {
  self->has_pointer = false;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

LvTime lv_canvas_get_pointer_time(LvCanvas *self) {
  const LvLayout *layout = lv_canvas_get_layout(self);
  const LvView *view = lv_layout_view(layout);
  if (!self->has_pointer)
    return view->from + (view->to - view->from) / 2;
  const LvTime time = lv_selecting_snap(layout, self->pointer_x, self->pointer_y);
  return CLAMP(time, view->from, view->to);
}

void lv_canvas_set_band(LvCanvas *self, LvTime from, LvTime to) {
  self->band_from = MIN(from, to);
  self->band_to = MAX(from, to);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void lv_canvas_zoom_time(LvCanvas *self, double factor) {
  LvRect plot = lv_layout_plot(lv_canvas_get_layout(self));
  double anchor = self->has_pointer ? (self->pointer_x - plot.x) / MAX(plot.width, 1) : 0.5;
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  lv_view_zoom(view, factor, CLAMP(anchor, 0, 1));
  lv_document_set_view(self->document, view);
}

void lv_canvas_zoom_rows(LvCanvas *self, double factor) {
  const LvLayout *layout = lv_canvas_get_layout(self);
  LvRect plot = lv_layout_plot(layout);
  double height = lv_layout_row_height(layout);
  if (height <= 0)
    return;
  factor = MIN(factor, MAX(MAX_ROW_HEIGHT / height, 1));
  double anchor = self->has_pointer ? CLAMP(self->pointer_y - plot.y, 0, plot.height) : 0;
  bool would_fit = factor < 1 && lv_layout_content_height(layout) * factor <= plot.height;
  g_autoptr(LvView) view = lv_view_copy(lv_layout_view(layout));
  view->row_height = would_fit ? LV_FIT_ROWS : height * factor;
  view->scroll = would_fit ? 0 : MAX((view->scroll + anchor) * factor - anchor, 0);
  lv_document_set_view(self->document, view);
}

void lv_canvas_move(LvCanvas *self, double dx, double dy) {
  const LvLayout *layout = lv_canvas_get_layout(self);
  LvRect plot = lv_layout_plot(layout);
  g_autoptr(LvView) view = lv_view_copy(lv_layout_view(layout));
  if (dx != 0)
    lv_view_pan(view, dx / MAX(plot.width, 1));
  double max_scroll = MAX(lv_layout_content_height(layout) - plot.height, 0);
  view->scroll = CLAMP(view->scroll + dy, 0, max_scroll);
  lv_document_set_view(self->document, view);
}

static void reveal_span(LvView *view, LvTime from, LvTime to) {
  double length = (double)(view->to - view->from);
  const bool is_too_thin = from < to && (double)(to - from) < length * LEAST_VISIBLE_SHARE;
  if (!is_too_thin && from < view->to && to > view->from)
    return;
  if (is_too_thin)
    length = (double)(to - from) / WIDENED_SHARE;
  const LvTime ticks = (LvTime)length;
  const LvTime first = from - MAX((ticks - (to - from)) / 2, ticks / 10);
  lv_view_set_range(view, first, first + ticks);
}

void lv_canvas_go_to(LvCanvas *self, LvPick pick) {
  const LvLayout *layout = lv_canvas_get_layout(self);
  g_autoptr(LvView) view = lv_view_copy(lv_layout_view(layout));
  view->scroll = lv_origin_scroll_into_sight(
      layout, (LvRowOrigin){.container = pick.container, .peer = LV_NONE});
  LvTime from = 0;
  LvTime to = 0;
  lv_pick_span(lv_document_get_trace(self->document), pick, &from, &to);
  if (pick.kind != LV_PICK_CONTAINER)
    reveal_span(view, from, to);
  lv_document_set_view(self->document, view);
  lv_document_set_pick(self->document, pick);
}

void lv_canvas_pick_at(LvCanvas *self, double x, double y) {
  LvLayout *layout = lv_canvas_get_layout(self);
  g_autoptr(LvHit) hit = lv_painter_has_painted(self->painter, layout)
                             ? lv_hit_test(lv_painter_get_frame(self->painter), x, y)
                             : NULL;
  const LvPick pick = hit ? hit->pick : lv_pick_at(layout, x, y);
  if (pick.kind != LV_PICK_NOTHING)
    lv_document_set_pick(self->document, pick);
}

/* A stretched frame would name what is no longer under the pointer. */
static LvHit *hit_test(LvCanvas *self, double x, double y) {
  if (!self->has_pointer || self->band_from != self->band_to ||
      !lv_painter_has_painted(self->painter, self->layout))
    return NULL;
  return lv_hit_test(lv_painter_get_frame(self->painter), x, y);
}

static void draw_band_label(LvCanvas *self, cairo_t *cr, double middle, LvRect plot) {
  const int padding = 6;
  g_autofree char *length =
      lv_format_duration(lv_document_get_trace(self->document), self->band_to - self->band_from);
  g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(GTK_WIDGET(self), length);
  int width = 0;
  int height = 0;
  pango_layout_get_pixel_size(text, &width, &height);
  double x = round(MIN(middle - width / 2.0, plot.x + plot.width - width - padding));
  double y = plot.y + 2 * padding;

  GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
  gtk_style_context_save(style);
  gtk_style_context_add_class(style, "band-label");
  gtk_render_background(style, cr, x - padding, y - padding / 2.0, width + 2 * padding,
                        height + padding);
  gtk_render_layout(style, cr, x, y, text);
  gtk_style_context_restore(style);
}

static void draw_band(LvCanvas *self, cairo_t *cr) {
  LvRect plot = lv_layout_plot(self->layout);
  double left = round(MAX(lv_layout_x_of(self->layout, self->band_from), plot.x));
  double right = round(MIN(lv_layout_x_of(self->layout, self->band_to), plot.x + plot.width));
  GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
  gtk_style_context_save(style);
  gtk_style_context_add_class(style, "band");
  gtk_render_background(style, cr, left, 0, right - left, self->height);
  gtk_render_frame(style, cr, left, 0, right - left, self->height);
  gtk_style_context_restore(style);
  draw_band_label(self, cr, (left + right) / 2, plot);
}

static gboolean lv_canvas_draw(GtkWidget *widget, cairo_t *cr) {
  LvCanvas *self = LV_CANVAS(widget);
  LvLayout *layout = lv_canvas_get_layout(self);
  lv_painter_request(self->painter, layout);
  cairo_save(cr);
  lv_timeline_draw(layout, lv_painter_get_frame(self->painter), cr);
  g_autoptr(LvHit) hit = hit_test(self, self->pointer_x, self->pointer_y);
  if (hit)
    lv_hit_draw(hit, layout, cr);
  cairo_restore(cr);
  if (self->band_from != self->band_to)
    draw_band(self, cr);

  if (!self->is_exact && lv_painter_has_painted(self->painter, layout)) {
    self->is_exact = true;
    self->settle_source = g_timeout_add(SETTLE_MS, settle, self);
    g_signal_emit(self, signals[DRAWN_EXACTLY], 0);
  }
  return GDK_EVENT_PROPAGATE;
}

static gboolean lv_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                        GtkTooltip *tooltip) {
  g_autoptr(LvHit) hit = by_keyboard ? NULL : hit_test(LV_CANVAS(widget), x, y);
  if (!hit)
    return FALSE;
  if (hit->kind == LV_HIT_CALL)
    lv_canvas_want_waits(LV_CANVAS(widget));
  gtk_tooltip_set_custom(tooltip, lv_hit_card_new(hit, gtk_widget_get_scale_factor(widget)));
  return TRUE;
}

static void lv_canvas_size_allocate(GtkWidget *widget, GtkAllocation *allocation) {
  LvCanvas *self = LV_CANVAS(widget);
  GTK_WIDGET_CLASS(lv_canvas_parent_class)->size_allocate(widget, allocation);
  if (allocation->width == self->width && allocation->height == self->height)
    return;
  self->width = allocation->width;
  self->height = allocation->height;
  lv_canvas_renew_layout(self);
}

static void lv_canvas_destroy(GtkWidget *widget) {
  LvCanvas *self = LV_CANVAS(widget);
  lv_painter_stop(self->painter);
  g_clear_handle_id(&self->settle_source, g_source_remove);
  GTK_WIDGET_CLASS(lv_canvas_parent_class)->destroy(widget);
}

static void lv_canvas_finalize(GObject *object) {
  LvCanvas *self = LV_CANVAS(object);
  g_clear_pointer(&self->layout, lv_layout_unref);
  g_clear_object(&self->painter);
  g_free(self->settled_range);
  g_free(self->announcement);
  g_clear_object(&self->coupling);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(lv_canvas_parent_class)->finalize(object);
}

static guint add_signal(const char *name) {
  return g_signal_new(name, LV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void lv_canvas_class_init(LvCanvasClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = lv_canvas_finalize;
  widget_class->destroy = lv_canvas_destroy;
  widget_class->draw = lv_canvas_draw;
  widget_class->query_tooltip = lv_canvas_query_tooltip;
  widget_class->size_allocate = lv_canvas_size_allocate;
  gtk_widget_class_set_css_name(widget_class, "timeline");
  signals[LAYOUT_CHANGED] = add_signal("layout-changed");
  signals[DRAWN_EXACTLY] = add_signal("drawn-exactly");
  signals[SETTLED] = add_signal("settled");
}

static void lv_canvas_init(LvCanvas *self) {
  self->width = self->height = 1;
  self->painter = lv_painter_new();
  g_signal_connect_object(self->painter, "painted", G_CALLBACK(gtk_widget_queue_draw), self,
                          G_CONNECT_SWAPPED);
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}
