#include "ui/timeline/overview-strip.h"

#include <math.h>

#include "render/overview.h"
#include "ui/errand.h"
#include "ui/timeline/pointer.h"

/* Logical pixels. */
#define GRIP 6.0
#define MIN_BODY 10.0 /* a thinner range is taken hold of as if it were this wide */

#define WHEEL_SHARE 0.1
#define PAGE_SHARE 0.9

typedef enum {
  PART_OUTSIDE,
  PART_BODY,
  PART_FROM,
  PART_TO,
} Part;

struct _LvOverviewStrip {
  GtkDrawingArea parent_instance;
  LvCanvas *canvas;
  LvErrand *errand;
  LvLayout *requested; /* what `shares` are of, or will be */
  cairo_surface_t *shares;
  GtkGesture *drag;
  Part part; /* that the drag holds */
  bool has_moved;
  LvTime first_from; /* the range when it began */
  LvTime first_to;
};

G_DEFINE_FINAL_TYPE(LvOverviewStrip, lv_overview_strip, GTK_TYPE_DRAWING_AREA)

static void *paint(void *layout, GCancellable *cancellable) {
  return lv_overview_paint(layout, cancellable);
}

static void on_painted(void *owner, void *shares) {
  LvOverviewStrip *self = owner;
  cairo_surface_destroy(self->shares);
  self->shares = cairo_surface_reference(shares);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Only now, so that it never holds up the timeline's own picture. */
static void on_settled(LvOverviewStrip *self) {
  LvLayout *layout = lv_canvas_get_layout(self->canvas);
  if (self->requested && lv_overview_is_same(self->requested, layout))
    return;
  g_clear_pointer(&self->requested, lv_layout_unref);
  self->requested = lv_layout_ref(layout);
  lv_errand_request(self->errand, lv_layout_ref(layout));
}

static void forget_request(LvOverviewStrip *self) {
  g_clear_pointer(&self->requested, lv_layout_unref);
}

void lv_overview_strip_set_canvas(LvOverviewStrip *self, LvCanvas *canvas) {
  self->canvas = canvas;
  g_signal_connect_object(lv_canvas_get_document(canvas), "trace-changed",
                          G_CALLBACK(forget_request), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(canvas, "settled", G_CALLBACK(on_settled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(canvas, "layout-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                          G_CONNECT_SWAPPED);
}

static Part part_at(LvOverviewStrip *self, double x) {
  const LvLayout *layout = lv_canvas_get_layout(self->canvas);
  const LvView *view = lv_layout_view(layout);
  const double from = lv_overview_x_of(layout, view->from);
  const double to = lv_overview_x_of(layout, view->to);
  const double offset = x - (from + to) / 2;
  const double half_body = fmax((to - from) / 2 - GRIP / 2, MIN_BODY / 2);
  if (fabs(offset) <= half_body)
    return lv_view_shows_all(view) ? PART_OUTSIDE : PART_BODY;
  if (fabs(offset) > half_body + GRIP * 1.5)
    return PART_OUTSIDE;
  return offset < 0 ? PART_FROM : PART_TO;
}

static bool is_on_strip(LvOverviewStrip *self, double x) {
  return x >= lv_overview_rect(lv_canvas_get_layout(self->canvas)).x - GRIP;
}

static void show_cursor(LvOverviewStrip *self, double x) {
  static const char *const cursors[] = {[PART_OUTSIDE] = "crosshair",
                                        [PART_BODY] = "grab",
                                        [PART_FROM] = "ew-resize",
                                        [PART_TO] = "ew-resize"};
  lv_pointer_set_cursor(GTK_WIDGET(self), is_on_strip(self, x) ? cursors[part_at(self, x)] : NULL);
}

static void on_drag_begin(LvOverviewStrip *self, double x, double y) {
  const LvView *view = lv_layout_view(lv_canvas_get_layout(self->canvas));
  if (!is_on_strip(self, x)) {
    gtk_gesture_set_state(self->drag, GTK_EVENT_SEQUENCE_DENIED);
    return;
  }
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  self->part = part_at(self, x);
  self->has_moved = false;
  self->first_from = view->from;
  self->first_to = view->to;
  if (self->part == PART_BODY)
    lv_pointer_set_cursor(GTK_WIDGET(self), "grabbing");
}

static void on_drag_update(LvOverviewStrip *self, double dx, double dy) {
  self->has_moved |= fabs(dx) >= (self->part == PART_OUTSIDE ? LV_MIN_DRAG : 1);
  if (!self->has_moved)
    return;
  double x = 0;
  gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(self->drag), &x, NULL);
  const LvLayout *layout = lv_canvas_get_layout(self->canvas);
  const LvTime from = lv_overview_time_at(layout, lv_overview_x_of(layout, self->first_from) + dx);
  const LvTime to = lv_overview_time_at(layout, lv_overview_x_of(layout, self->first_to) + dx);
  g_autoptr(LvView) view = lv_view_copy(lv_layout_view(layout));
  if (self->part == PART_BODY)
    lv_view_move_to(view, from);
  else if (self->part == PART_FROM)
    lv_view_set_range(view, from, self->first_to);
  else if (self->part == PART_TO)
    lv_view_set_range(view, self->first_from, to);
  else
    lv_view_set_range(view, lv_overview_time_at(layout, x), lv_overview_time_at(layout, x + dx));
  lv_document_set_view(lv_canvas_get_document(self->canvas), view);
}

static void on_drag_end(LvOverviewStrip *self, double dx, double dy) {
  double x = 0;
  gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(self->drag), &x, NULL);
  if (!lv_pointer_was_released(self->drag))
    return;
  if (!self->has_moved) {
    const LvLayout *layout = lv_canvas_get_layout(self->canvas);
    g_autoptr(LvView) view = lv_view_copy(lv_layout_view(layout));
    lv_view_move_to(view, lv_overview_time_at(layout, x) - (view->to - view->from) / 2);
    lv_document_set_view(lv_canvas_get_document(self->canvas), view);
  }
  show_cursor(self, x + dx);
}

static gboolean lv_overview_strip_motion(GtkWidget *widget, GdkEventMotion *event) {
  if (!(event->state & GDK_BUTTON1_MASK))
    show_cursor(LV_OVERVIEW_STRIP(widget), event->x);
  return GTK_WIDGET_CLASS(lv_overview_strip_parent_class)->motion_notify_event(widget, event);
}

static gboolean lv_overview_strip_scroll(GtkWidget *widget, GdkEventScroll *event) {
  LvDocument *document = lv_canvas_get_document(LV_OVERVIEW_STRIP(widget)->canvas);
  double dx = 0;
  double dy = 0;
  lv_pointer_get_scroll_steps(event, &dx, &dy);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  if (event->state & GDK_CONTROL_MASK)
    lv_view_zoom(view, pow(LV_WHEEL_ZOOM, -dy), 0.5);
  else
    lv_view_pan(view, (dx + dy) * WHEEL_SHARE);
  lv_document_set_view(document, view);
  return GDK_EVENT_STOP;
}

static gboolean lv_overview_strip_key_press(GtkWidget *widget, GdkEventKey *event) {
  static const struct {
    guint key;
    double share;
  } keys[] = {
      {GDK_KEY_Left, -WHEEL_SHARE},    {GDK_KEY_Right, WHEEL_SHARE}, {GDK_KEY_Page_Up, -PAGE_SHARE},
      {GDK_KEY_Page_Down, PAGE_SHARE}, {GDK_KEY_Home, -INFINITY},    {GDK_KEY_End, INFINITY},
  };
  LvDocument *document = lv_canvas_get_document(LV_OVERVIEW_STRIP(widget)->canvas);
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    if (keys[i].key == event->keyval && !(event->state & gtk_accelerator_get_default_mod_mask())) {
      g_autoptr(LvView) view = lv_document_dup_view(document);
      lv_view_pan(view, keys[i].share);
      lv_document_set_view(document, view);
      return GDK_EVENT_STOP;
    }
  return GDK_EVENT_PROPAGATE;
}

static gboolean lv_overview_strip_draw(GtkWidget *widget, cairo_t *cr) {
  LvOverviewStrip *self = LV_OVERVIEW_STRIP(widget);
  lv_overview_draw(lv_canvas_get_layout(self->canvas), self->shares, cr);
  if (gtk_widget_has_visible_focus(widget))
    gtk_render_focus(gtk_widget_get_style_context(widget), cr, 0, 0,
                     gtk_widget_get_allocated_width(widget), LV_OVERVIEW_HEIGHT);
  return GDK_EVENT_PROPAGATE;
}

static void lv_overview_strip_finalize(GObject *object) {
  LvOverviewStrip *self = LV_OVERVIEW_STRIP(object);
  lv_errand_free(self->errand);
  g_clear_pointer(&self->requested, lv_layout_unref);
  cairo_surface_destroy(self->shares);
  g_object_unref(self->drag);
  G_OBJECT_CLASS(lv_overview_strip_parent_class)->finalize(object);
}

static void lv_overview_strip_class_init(LvOverviewStripClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = lv_overview_strip_finalize;
  widget_class->draw = lv_overview_strip_draw;
  widget_class->motion_notify_event = lv_overview_strip_motion;
  widget_class->scroll_event = lv_overview_strip_scroll;
  widget_class->key_press_event = lv_overview_strip_key_press;
}

static void lv_overview_strip_init(LvOverviewStrip *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  gtk_widget_set_size_request(widget, -1, (int)LV_OVERVIEW_HEIGHT);
  gtk_widget_add_events(widget, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                    GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK |
                                    GDK_SMOOTH_SCROLL_MASK | GDK_TOUCH_MASK);
  self->errand = lv_errand_new(paint, (GDestroyNotify)lv_layout_unref,
                               (GDestroyNotify)cairo_surface_destroy, on_painted, self);
  self->drag = gtk_gesture_drag_new(widget);
  g_signal_connect_swapped(self->drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(self->drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(self->drag, "drag-end", G_CALLBACK(on_drag_end), self);
}
