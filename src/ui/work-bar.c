#include "ui/work-bar.h"

#include <glib/gi18n.h>

#define UPDATE_MS 100
/* For quicker work it would only flicker. */
#define QUIET_TIME (700 * G_TIME_SPAN_MILLISECOND)
#define SPACING 8

struct _LvWorkBar {
  GtkBox parent_instance;
  GtkWidget *bar;
  GtkButton *button;
  LvHeadway *headway; /* NULL unless work is under way */
  int64_t due;
  guint timer;
};

G_DEFINE_FINAL_TYPE(LvWorkBar, lv_work_bar, GTK_TYPE_BOX)

static void show(LvWorkBar *self) {
  gtk_widget_set_visible(self->bar, self->headway != NULL);
  gtk_button_set_label(self->button, self->headway ? _("_Cancel") : _("_Start"));
  gtk_widget_show(GTK_WIDGET(self));
}

static gboolean update(void *data) {
  LvWorkBar *self = data;
  /* Work that waits for another's tells nothing. */
  const double fraction = lv_headway_fraction(self->headway);
  if (fraction > 0)
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->bar), fraction);
  else
    gtk_progress_bar_pulse(GTK_PROGRESS_BAR(self->bar));
  if (!gtk_widget_get_visible(GTK_WIDGET(self)) && g_get_monotonic_time() >= self->due)
    show(self);
  return G_SOURCE_CONTINUE;
}

static void stop_following(LvWorkBar *self) {
  g_clear_handle_id(&self->timer, g_source_remove);
  g_clear_pointer(&self->headway, lv_headway_unref);
}

void lv_work_bar_begin(LvWorkBar *self, LvHeadway *headway) {
  if (headway == self->headway)
    return;
  stop_following(self);
  self->headway = lv_headway_ref(headway);
  self->due = g_get_monotonic_time() + QUIET_TIME;
  self->timer = g_timeout_add(UPDATE_MS, update, self);
  update(self);
  if (gtk_widget_get_visible(GTK_WIDGET(self)))
    show(self);
}

void lv_work_bar_offer(LvWorkBar *self) {
  stop_following(self);
  show(self);
}

void lv_work_bar_end(LvWorkBar *self) {
  stop_following(self);
  gtk_widget_hide(GTK_WIDGET(self));
}

static void on_clicked(LvWorkBar *self) {
  const bool cancels = self->headway != NULL;
  g_signal_emit_by_name(self, cancels ? "cancelled" : "started");
  if (!cancels)
    return;
  if (g_signal_has_handler_pending(self, g_signal_lookup("started", LV_TYPE_WORK_BAR), 0, FALSE))
    lv_work_bar_offer(self);
  else
    lv_work_bar_end(self);
}

static void lv_work_bar_dispose(GObject *object) {
  stop_following(LV_WORK_BAR(object));
  G_OBJECT_CLASS(lv_work_bar_parent_class)->dispose(object);
}

static void lv_work_bar_class_init(LvWorkBarClass *class) {
  G_OBJECT_CLASS(class)->dispose = lv_work_bar_dispose;
  g_signal_new("cancelled", LV_TYPE_WORK_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               0);
  g_signal_new("started", LV_TYPE_WORK_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void lv_work_bar_init(LvWorkBar *self) {
  g_object_set(self, "spacing", SPACING, "no-show-all", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  self->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
  atk_object_set_name(gtk_widget_get_accessible(self->bar), _("Computing"));
  self->button = g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "use-underline", TRUE,
                              "focus-on-click", FALSE, NULL);
  g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(on_clicked), self);
  gtk_container_add(GTK_CONTAINER(self), self->bar);
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(self->button));
}
