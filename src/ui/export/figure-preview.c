#include "ui/export/figure-preview.h"

#include <math.h>

#include "ui/errand.h"

#define MARGIN 18

typedef struct {
  LvFigureSubject *subject;
  LvFigureSettings settings;
  GdkRectangle area; /* device pixels */
} Request;

typedef struct {
  cairo_surface_t *image; /* NULL with an error */
  GError *error;
} Result;

struct _LvFigurePreview {
  GtkDrawingArea parent_instance;
  LvErrand *errand;
  LvFigureSubject *subject;
  LvFigureSettings settings;
  cairo_surface_t *image;
};

G_DEFINE_FINAL_TYPE(LvFigurePreview, lv_figure_preview, GTK_TYPE_DRAWING_AREA)

static guint failed_signal;

static void request_free(void *request) {
  lv_figure_subject_unref(((Request *)request)->subject);
  g_free(request);
}

static void result_free(void *data) {
  Result *result = data;
  cairo_surface_destroy(result->image);
  g_clear_error(&result->error);
  g_free(result);
}

/* The largest area of these proportions, in the middle. In device pixels. */
static GdkRectangle fit(GtkWidget *widget, double width, double height) {
  const int scale = gtk_widget_get_scale_factor(widget);
  const int room_x = scale * gtk_widget_get_allocated_width(widget);
  const int room_y = scale * gtk_widget_get_allocated_height(widget);
  const double zoom =
      MIN((room_x - 2 * MARGIN * scale) / width, (room_y - 2 * MARGIN * scale) / height);
  const int fitted_x = MAX(1, (int)round(width * zoom));
  const int fitted_y = MAX(1, (int)round(height * zoom));
  return (GdkRectangle){(room_x - fitted_x) / 2, (room_y - fitted_y) / 2, fitted_x, fitted_y};
}

static void *paint(void *input, GCancellable *cancellable) {
  const Request *request = input;
  Result *result = g_new0(Result, 1);
  g_autoptr(LvPicture) picture = lv_figure_subject_new_picture(request->subject, &request->settings,
                                                               cancellable, &result->error);
  if (!picture)
    return result;
  result->image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, request->area.width, request->area.height);
  cairo_t *cr = cairo_create(result->image);
  cairo_set_source_rgb(cr, 1, 1, 1);
  cairo_paint(cr);
  lv_figure_draw_preview(picture, &request->settings, cr, request->area.width);
  cairo_destroy(cr);
  return result;
}

static void describe(LvFigurePreview *self, const char *text) {
  atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(self)), text);
}

static void on_painted(void *owner, void *data) {
  LvFigurePreview *self = owner;
  const Result *result = data;
  cairo_surface_destroy(self->image);
  self->image = cairo_surface_reference(result->image);
  gtk_widget_queue_draw(owner);
  if (result->error) {
    g_signal_emit(self, failed_signal, 0, result->error->message);
    return;
  }
  const LvFigureSettings *settings = &self->settings;
  g_autofree char *size = g_strdup_printf("%g × %g %s", settings->width, settings->height,
                                          settings->is_mm ? "mm" : "px");
  describe(self, size);
}

static void repaint(LvFigurePreview *self) {
  if (!self->subject || gtk_widget_get_allocated_width(GTK_WIDGET(self)) <= 2 * MARGIN)
    return;
  const LvFigureSettings *settings = &self->settings;
  const Request request = {lv_figure_subject_ref(self->subject), *settings,
                           fit(GTK_WIDGET(self), settings->width, settings->height)};
  lv_errand_request(self->errand, g_memdup2(&request, sizeof request));
}

void lv_figure_preview_show(LvFigurePreview *self, LvFigureSubject *subject,
                            const LvFigureSettings *settings) {
  lv_figure_subject_ref(subject);
  g_clear_pointer(&self->subject, lv_figure_subject_unref);
  self->subject = subject;
  self->settings = *settings;
  describe(self, "");
  repaint(self);
}

static gboolean lv_figure_preview_draw(GtkWidget *widget, cairo_t *cr) {
  LvFigurePreview *self = LV_FIGURE_PREVIEW(widget);
  GtkStyleContext *style = gtk_widget_get_style_context(widget);
  gtk_render_background(style, cr, 0, 0, gtk_widget_get_allocated_width(widget),
                        gtk_widget_get_allocated_height(widget));
  if (!self->image)
    return GDK_EVENT_PROPAGATE;
  const double width = cairo_image_surface_get_width(self->image);
  const double height = cairo_image_surface_get_height(self->image);
  const GdkRectangle area = fit(widget, width, height);
  const double scale = gtk_widget_get_scale_factor(widget);
  gtk_style_context_save(style);
  gtk_style_context_add_class(style, "sheet");
  gtk_render_background(style, cr, area.x / scale, area.y / scale, area.width / scale,
                        area.height / scale);
  gtk_style_context_restore(style);
  cairo_translate(cr, area.x / scale, area.y / scale);
  cairo_scale(cr, area.width / width / scale, area.height / height / scale);
  cairo_set_source_surface(cr, self->image, 0, 0);
  cairo_paint_with_alpha(cr, gtk_widget_is_sensitive(widget) ? 1 : 0.3);
  return GDK_EVENT_PROPAGATE;
}

static void lv_figure_preview_size_allocate(GtkWidget *widget, GtkAllocation *allocation) {
  const bool is_resized = allocation->width != gtk_widget_get_allocated_width(widget) ||
                          allocation->height != gtk_widget_get_allocated_height(widget);
  GTK_WIDGET_CLASS(lv_figure_preview_parent_class)->size_allocate(widget, allocation);
  if (is_resized)
    repaint(LV_FIGURE_PREVIEW(widget));
}

static void lv_figure_preview_destroy(GtkWidget *widget) {
  LvFigurePreview *self = LV_FIGURE_PREVIEW(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->subject, lv_figure_subject_unref);
  g_clear_pointer(&self->image, cairo_surface_destroy);
  GTK_WIDGET_CLASS(lv_figure_preview_parent_class)->destroy(widget);
}

static void lv_figure_preview_class_init(LvFigurePreviewClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->draw = lv_figure_preview_draw;
  widget_class->size_allocate = lv_figure_preview_size_allocate;
  widget_class->destroy = lv_figure_preview_destroy;
  failed_signal = g_signal_new("failed", LV_TYPE_FIGURE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_set_css_name(widget_class, "figurepreview");
}

static void lv_figure_preview_init(LvFigurePreview *self) {
  self->errand = lv_errand_new(paint, request_free, result_free, on_painted, self);
}
