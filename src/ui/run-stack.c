#include "ui/run-stack.h"

#include <glib/gi18n.h>

#include "ui/align-popover.h"
#include "ui/run-header.h"
#include "ui/timeline/shift-drag.h"

/* A pointer that only crosses a run, on its way to a pane, does not make it active. */
#define REST_MS 200
#define MOST_WITH_OVERVIEWS 2

struct _LvRunStack {
  GtkBox parent_instance;
  LvCoupling *coupling;
  GPtrArray *panes;
  GPtrArray *headers;
  GtkWidget *align_button;
  guint active;
  guint pointed_at;
  guint rest_timer;
};

G_DEFINE_FINAL_TYPE(LvRunStack, lv_run_stack, GTK_TYPE_BOX)

static guint activated_signal;

const LvRunParts *lv_run_stack_get_parts(LvRunStack *self, guint run) {
  return lv_run_pane_get_parts(self->panes->pdata[run]);
}

guint lv_run_stack_get_active(LvRunStack *self) {
  return self->active;
}

void lv_run_stack_offer_alignment(LvRunStack *self) {
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->align_button), TRUE);
}

static void activate(LvRunStack *self, guint run) {
  g_clear_handle_id(&self->rest_timer, g_source_remove);
  if (run == self->active)
    return;
  lv_run_header_set_active(self->headers->pdata[self->active], false);
  lv_run_header_set_active(self->headers->pdata[run], true);
  const bool had_focus =
      gtk_widget_is_focus(GTK_WIDGET(lv_run_stack_get_parts(self, self->active)->canvas));
  self->active = run;
  if (had_focus)
    gtk_widget_grab_focus(GTK_WIDGET(lv_run_stack_get_parts(self, run)->canvas));
  g_signal_emit(self, activated_signal, 0);
}

static void on_rested(void *stack) {
  LvRunStack *self = stack;
  self->rest_timer = 0;
  activate(self, self->pointed_at);
}

/* Before the timeline handles it, so that what the event does is done to the active run. */
static gboolean on_event(LvRunStack *self, GdkEvent *event, GtkWidget *widget) {
  const guint run = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(widget), "run"));
  if (gtk_widget_in_destruction(GTK_WIDGET(self)))
    return GDK_EVENT_PROPAGATE;
  switch (event->type) {
  case GDK_MOTION_NOTIFY:
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    self->pointed_at = run;
    if (run != self->active)
      self->rest_timer = g_timeout_add_once(REST_MS, on_rested, self);
    break;
  case GDK_LEAVE_NOTIFY:
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    break;
  case GDK_KEY_PRESS:
    if (self->rest_timer)
      activate(self, self->pointed_at);
    break;
  case GDK_FOCUS_CHANGE:
    if (event->focus_change.in)
      activate(self, run);
    break;
  case GDK_BUTTON_PRESS:
  case GDK_SCROLL:
  case GDK_TOUCH_BEGIN:
  case GDK_TOUCHPAD_PINCH:
    activate(self, run);
    break;
  default:
    break;
  }
  return GDK_EVENT_PROPAGATE;
}

static void watch(LvRunStack *self, GtkWidget *widget, guint run) {
  g_object_set_data(G_OBJECT(widget), "run", GUINT_TO_POINTER(run));
  g_signal_connect_object(widget, "event", G_CALLBACK(on_event), self, G_CONNECT_SWAPPED);
}

/* An open page leaves no room for them. */
static void show_overviews(LvRunStack *self) {
  const bool has_room = self->panes->len <= MOST_WITH_OVERVIEWS &&
                        *lv_document_get_view(lv_coupling_get(self->coupling, 0))->chart == '\0';
  for (guint i = 0; i < self->panes->len; i++)
    gtk_widget_set_visible(lv_run_stack_get_parts(self, i)->overview, has_room);
}

static GtkWidget *new_align_button(LvRunStack *self) {
  self->align_button =
      g_object_new(GTK_TYPE_MENU_BUTTON, "visible", TRUE, "label", _("Align"), "relief",
                   GTK_RELIEF_NONE, "focus-on-click", FALSE, "always-show-image", TRUE, "image",
                   gtk_image_new_from_icon_name("pan-down-symbolic", GTK_ICON_SIZE_MENU),
                   "image-position", GTK_POS_RIGHT, NULL);
  gtk_menu_button_set_popover(GTK_MENU_BUTTON(self->align_button),
                              lv_align_popover_new(self->coupling));
  return self->align_button;
}

static void add_compared_run(LvRunStack *self, guint run) {
  const LvRunParts *parts = lv_run_stack_get_parts(self, run);
  LvRunHeader *header = lv_run_header_new(parts, run == 0 ? new_align_button(self) : NULL);
  g_ptr_array_add(self->headers, header);
  lv_run_header_set_active(header, run == self->active);
  lv_shift_drag_attach(GTK_WIDGET(header), parts->canvas);
  lv_shift_drag_attach(GTK_WIDGET(parts->canvas), parts->canvas);
  watch(self, GTK_WIDGET(parts->canvas), run);
  watch(self, parts->overview, run);
  gtk_widget_hide(parts->problems_bar);
  GtkContainer *box =
      g_object_new(GTK_TYPE_BOX, "visible", TRUE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_container_add(box, GTK_WIDGET(header));
  gtk_container_add(box, parts->problems_bar);
  gtk_container_add(box, self->panes->pdata[run]);
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(box));
}

LvRunStack *lv_run_stack_new(LvCoupling *coupling) {
  LvRunStack *self = g_object_new(LV_TYPE_RUN_STACK, "visible", TRUE, "orientation",
                                  GTK_ORIENTATION_VERTICAL, "homogeneous", TRUE, NULL);
  self->coupling = g_object_ref(coupling);
  for (guint i = 0; i < lv_coupling_count(coupling); i++)
    g_ptr_array_add(self->panes, lv_run_pane_new(lv_coupling_get(coupling, i)));
  if (self->panes->len == 1) {
    gtk_container_add(GTK_CONTAINER(self), self->panes->pdata[0]);
    return self;
  }
  for (guint i = 0; i < self->panes->len; i++)
    add_compared_run(self, i);
  show_overviews(self);
  g_signal_connect_object(coupling, "changed", G_CALLBACK(show_overviews), self, G_CONNECT_SWAPPED);
  return self;
}

/* All are painted at once, so that together they take no longer than a frame. */
static gboolean lv_run_stack_draw(GtkWidget *widget, cairo_t *cr) {
  LvRunStack *self = LV_RUN_STACK(widget);
  for (guint i = 0; i < self->headers->len; i++)
    lv_canvas_start_painting(lv_run_stack_get_parts(self, i)->canvas);
  return GTK_WIDGET_CLASS(lv_run_stack_parent_class)->draw(widget, cr);
}

static void lv_run_stack_destroy(GtkWidget *widget) {
  LvRunStack *self = LV_RUN_STACK(widget);
  g_clear_handle_id(&self->rest_timer, g_source_remove);
  g_signal_handlers_disconnect_by_data(self->coupling, self);
  GTK_WIDGET_CLASS(lv_run_stack_parent_class)->destroy(widget);
}

static void lv_run_stack_finalize(GObject *object) {
  LvRunStack *self = LV_RUN_STACK(object);
  g_ptr_array_unref(self->panes);
  g_ptr_array_unref(self->headers);
  g_object_unref(self->coupling);
  G_OBJECT_CLASS(lv_run_stack_parent_class)->finalize(object);
}

static void lv_run_stack_class_init(LvRunStackClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_run_stack_finalize;
  GTK_WIDGET_CLASS(class)->destroy = lv_run_stack_destroy;
  GTK_WIDGET_CLASS(class)->draw = lv_run_stack_draw;
  activated_signal = g_signal_new("activated", LV_TYPE_RUN_STACK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void lv_run_stack_init(LvRunStack *self) {
  self->panes = g_ptr_array_new();
  self->headers = g_ptr_array_new();
}
