#include "ui/analyses/chart-area.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ui/errand.h"
#include "ui/timeline/pointer.h"

/* All that decides a picture, and then the picture. */
typedef struct {
  LvChart *chart;
  LvPalette *palette;
  LvTheme theme;
  int width;
  int height;
  int scale;
  cairo_surface_t *surface;
  LvSpots *spots;
} Painting;

struct _LvChartArea {
  GtkDrawingArea parent_instance;
  LvErrand *errand;
  Painting wanted;
  Painting *shown;
  bool is_stale; /* `wanted` has not been asked for */
  bool is_busy;
  GtkGesture *drag;
  GtkGesture *clicks;
  bool is_dragging; /* from `first` */
  bool has_spot;    /* `last` is under the pointer, or ends the drag */
  bool was_opened;  /* by the press that is still held */
  LvSpot first;
  LvSpot last;
};

G_DEFINE_FINAL_TYPE(LvChartArea, lv_chart_area, GTK_TYPE_DRAWING_AREA)

static void clear_painting(void *data) {
  Painting *painting = data;
  g_clear_pointer(&painting->chart, lv_chart_unref);
  g_clear_pointer(&painting->palette, lv_palette_unref);
  g_clear_pointer(&painting->surface, cairo_surface_destroy);
  g_clear_pointer(&painting->spots, lv_spots_free);
}

static void release_painting(void *painting) {
  g_atomic_rc_box_release_full(painting, clear_painting);
}

static void *paint(void *data, GCancellable *cancellable) {
  Painting *painting = data;
  const int scale = painting->scale;
  painting->spots = lv_spots_new();
  painting->surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, painting->width * scale,
                                                 painting->height * scale);
  cairo_surface_set_device_scale(painting->surface, scale, scale);
  const LvChartSheet sheet = {.width = painting->width,
                              .height = painting->height,
                              .scale = scale,
                              .shows_legend = true,
                              .theme = painting->theme,
                              .inks = lv_theme_inks(painting->theme),
                              .palette = painting->palette,
                              .spots = painting->spots};
  cairo_t *cr = cairo_create(painting->surface);
  lv_chart_draw(painting->chart, &sheet, cr);
  cairo_destroy(cr);
  return g_atomic_rc_box_acquire(painting);
}

static void set_busy(LvChartArea *self, bool is_busy) {
  self->is_busy = is_busy;
  g_signal_emit_by_name(self, "busy-changed");
}

bool lv_chart_area_is_busy(LvChartArea *self) {
  return self->is_busy;
}

/* Takes `painting`, which may be NULL. New colours leave the spots where they were. */
static void show_painting(LvChartArea *self, Painting *painting) {
  const Painting *old = self->shown;
  if (!old || !painting || old->chart != painting->chart || old->width != painting->width ||
      old->height != painting->height)
    self->has_spot = self->is_dragging = false;
  g_clear_pointer(&self->shown, release_painting);
  self->shown = painting;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  set_busy(self, false);
}

static void on_painted(void *self, void *painting) {
  show_painting(self, g_atomic_rc_box_acquire(painting));
}

static void repaint_if_stale(LvChartArea *self) {
  Painting *wanted = &self->wanted;
  if (!self->is_stale || !wanted->chart || !wanted->palette || wanted->width <= 1 ||
      !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  self->is_stale = false;
  wanted->scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
  lv_chart_ref(wanted->chart);
  lv_palette_ref(wanted->palette);
  lv_errand_request(self->errand, g_atomic_rc_box_dup(sizeof *wanted, wanted));
  set_busy(self, true);
}

static void repaint(LvChartArea *self) {
  self->is_stale = true;
  repaint_if_stale(self);
}

void lv_chart_area_set_chart(LvChartArea *self, LvChart *chart) {
  if (chart == self->wanted.chart)
    return;
  g_clear_pointer(&self->wanted.chart, lv_chart_unref);
  self->wanted.chart = chart ? lv_chart_ref(chart) : NULL;
  if (!chart || !gtk_widget_get_mapped(GTK_WIDGET(self))) {
    lv_errand_cancel(self->errand);
    show_painting(self, NULL);
  }
  repaint(self);
}

void lv_chart_area_await(LvChartArea *self, int64_t deadline) {
  lv_errand_await(self->errand, deadline);
}

void lv_chart_area_set_colors(LvChartArea *self, LvPalette *palette, LvTheme theme) {
  if (palette == self->wanted.palette)
    return;
  g_clear_pointer(&self->wanted.palette, lv_palette_unref);
  self->wanted.palette = lv_palette_ref(palette);
  self->wanted.theme = theme;
  repaint(self);
}

static bool find_spot(LvChartArea *self, double x, double y, LvSpot *spot) {
  return self->shown && lv_spots_find(self->shown->spots, x, y, spot);
}

static void point_at(LvChartArea *self, double x, double y) {
  LvSpot spot = {0};
  const bool has_spot = find_spot(self, x, y, &spot);
  if (self->is_dragging && (!has_spot || spot.plot != self->first.plot))
    return;
  if (has_spot != self->has_spot || spot.plot != self->last.plot || spot.item != self->last.item ||
      spot.part != self->last.part)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->has_spot = has_spot;
  self->last = spot;
  lv_pointer_set_cursor(GTK_WIDGET(self), has_spot ? "pointer" : NULL);
}

static void on_drag_begin(LvChartArea *self, double x, double y) {
  self->is_dragging = false;
  point_at(self, x, y);
  self->is_dragging = self->has_spot;
  self->first = self->last;
}

static void on_drag_update(LvChartArea *self, double dx, double dy) {
  double x = 0;
  double y = 0;
  gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(self->drag), &x, &y);
  if (hypot(dx, dy) < LV_MIN_DRAG)
    point_at(self, x, y);
  else
    point_at(self, x + dx, y + dy);
}

static void on_drag_end(LvChartArea *self) {
  const bool is_chosen =
      self->is_dragging && !self->was_opened && lv_pointer_was_released(self->drag);
  self->is_dragging = self->was_opened = false;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  if (!is_chosen)
    return;
  g_auto(LvChartHit) hit = lv_chart_explain(self->shown->chart, self->first, self->last);
  g_signal_emit_by_name(self, "chosen", &hit);
}

static void on_pressed(LvChartArea *self, int n_presses, double x, double y) {
  LvSpot spot;
  self->was_opened = n_presses > 1;
  if (n_presses != 2 || !find_spot(self, x, y, &spot))
    return;
  g_auto(LvChartHit) hit = lv_chart_explain(self->shown->chart, spot, spot);
  self->was_opened = hit.option != NULL;
  if (hit.option)
    g_signal_emit_by_name(self, "opened", &hit);
}

static gboolean lv_chart_area_motion(GtkWidget *widget, GdkEventMotion *event) {
  if (!(event->state & GDK_BUTTON1_MASK))
    point_at(LV_CHART_AREA(widget), event->x, event->y);
  return GTK_WIDGET_CLASS(lv_chart_area_parent_class)->motion_notify_event(widget, event);
}

static gboolean lv_chart_area_leave(GtkWidget *widget, GdkEventCrossing *event) {
  point_at(LV_CHART_AREA(widget), -1, -1);
  return GDK_EVENT_PROPAGATE;
}

static gboolean lv_chart_area_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_key,
                                            GtkTooltip *tooltip) {
  LvChartArea *self = LV_CHART_AREA(widget);
  LvSpot spot;
  if (by_key || !find_spot(self, x, y, &spot))
    return FALSE;
  g_auto(LvChartHit) hit = lv_chart_explain(self->shown->chart, spot, spot);
  if (!hit.text || *hit.text == '\0')
    return FALSE;
  const size_t length = strcspn(hit.text, "\n");
  g_autofree char *heading = g_strndup(hit.text, length);
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>%s", heading, hit.text + length);
  gtk_tooltip_set_markup(tooltip, markup);
  return TRUE;
}

/* In two inks, so that it shows on any colour. */
static void draw_outline(LvChartArea *self, const LvInks *inks, cairo_t *cr) {
  const LvRect a = self->is_dragging ? self->first.area : self->last.area;
  const LvRect b = self->last.area;
  const double left = round(fmin(a.x, b.x));
  const double top = round(fmin(a.y, b.y));
  const double width = fmax(round(fmax(a.x + a.width, b.x + b.width)) - left, 1);
  const double height = fmax(round(fmax(a.y + a.height, b.y + b.height)) - top, 1);
  cairo_rectangle(cr, left - 0.5, top - 0.5, width + 1, height + 1);
  lv_color_set_source(cr, inks->accent, self->is_dragging ? 0.2 : 0);
  cairo_fill_preserve(cr);
  cairo_set_line_width(cr, 3);
  lv_color_set_source(cr, inks->background, 0.6);
  cairo_stroke_preserve(cr);
  cairo_set_line_width(cr, 1);
  lv_color_set_source(cr, inks->text, 1);
  cairo_stroke(cr);
}

static gboolean lv_chart_area_draw(GtkWidget *widget, cairo_t *cr) {
  LvChartArea *self = LV_CHART_AREA(widget);
  const LvInks *inks = lv_theme_inks(self->wanted.theme);
  lv_color_set_source(cr, inks->background, 1);
  cairo_paint(cr);
  if (!self->shown)
    return GDK_EVENT_PROPAGATE;
  cairo_set_source_surface(cr, self->shown->surface, 0, 0);
  cairo_paint(cr);
  if (self->has_spot)
    draw_outline(self, inks, cr);
  return GDK_EVENT_PROPAGATE;
}

static void lv_chart_area_size_allocate(GtkWidget *widget, GtkAllocation *area) {
  LvChartArea *self = LV_CHART_AREA(widget);
  GTK_WIDGET_CLASS(lv_chart_area_parent_class)->size_allocate(widget, area);
  if (area->width == self->wanted.width && area->height == self->wanted.height)
    return;
  self->wanted.width = area->width;
  self->wanted.height = area->height;
  repaint(self);
}

static void lv_chart_area_destroy(GtkWidget *widget) {
  LvChartArea *self = LV_CHART_AREA(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->shown, release_painting);
  clear_painting(&self->wanted);
  self->is_dragging = false;
  g_clear_object(&self->drag);
  g_clear_object(&self->clicks);
  GTK_WIDGET_CLASS(lv_chart_area_parent_class)->destroy(widget);
}

static void lv_chart_area_class_init(LvChartAreaClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_chart_area_destroy;
  widget_class->draw = lv_chart_area_draw;
  widget_class->size_allocate = lv_chart_area_size_allocate;
  widget_class->motion_notify_event = lv_chart_area_motion;
  widget_class->leave_notify_event = lv_chart_area_leave;
  widget_class->query_tooltip = lv_chart_area_query_tooltip;
  g_signal_new("chosen", LV_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_POINTER);
  g_signal_new("opened", LV_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_POINTER);
  g_signal_new("busy-changed", LV_TYPE_CHART_AREA, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void lv_chart_area_init(LvChartArea *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  self->errand = lv_errand_new(paint, release_painting, release_painting, on_painted, self);
  atk_object_set_name(gtk_widget_get_accessible(widget), _("Chart"));
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_add_events(widget, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                    GDK_POINTER_MOTION_MASK | GDK_LEAVE_NOTIFY_MASK |
                                    GDK_TOUCH_MASK);
  g_signal_connect_after(self, "map", G_CALLBACK(repaint_if_stale), NULL);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(repaint), NULL);
  self->drag = gtk_gesture_drag_new(widget);
  g_signal_connect_swapped(self->drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(self->drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(self->drag, "drag-end", G_CALLBACK(on_drag_end), self);
  self->clicks = gtk_gesture_multi_press_new(widget);
  g_signal_connect_swapped(self->clicks, "pressed", G_CALLBACK(on_pressed), self);
}
