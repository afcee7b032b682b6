#include "ui/go-to-popover.h"

#include "render/saving/destination.h"
#include "ui/feedback.h"

static void show_error(GtkEntry *entry, const char *message) {
  lv_feedback_say(g_object_get_data(G_OBJECT(entry), "error"), message);
  lv_feedback_mark_wrong(entry, message != NULL);
  atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(entry)), message ?: "");
}

static void on_changed(GtkEntry *entry) {
  show_error(entry, NULL);
}

static void on_activate(GtkEntry *entry, GtkPopover *popover) {
  LvDocument *document = lv_canvas_get_document(LV_CANVAS(gtk_popover_get_relative_to(popover)));
  g_autoptr(GError) error = NULL;
  LvTime from = 0;
  LvTime to = 0;
  if (!lv_destination_parse(lv_document_get_trace(document), gtk_entry_get_text(entry), &from, &to,
                            &error)) {
    show_error(entry, error->message);
    return;
  }
  g_autoptr(LvView) view = lv_document_dup_view(document);
  if (from < to)
    lv_view_set_range(view, from, to);
  else
    lv_destination_show(view, from, to);
  lv_document_set_view(document, view);
  gtk_widget_hide(GTK_WIDGET(popover));
}

/* The canvas keeps it, with what was last typed. */
static GtkPopover *get_popover(LvCanvas *canvas) {
  GtkPopover *popover = g_object_get_data(G_OBJECT(canvas), "go-to-popover");
  if (popover)
    return popover;
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/go-to-popover.ui");
  popover = GTK_POPOVER(gtk_builder_get_object(builder, "popover"));
  GObject *entry = gtk_builder_get_object(builder, "entry");
  g_object_set_data(entry, "error", gtk_builder_get_object(builder, "error"));
  g_signal_connect(entry, "changed", G_CALLBACK(on_changed), NULL);
  g_signal_connect(entry, "activate", G_CALLBACK(on_activate), popover);
  g_signal_connect_data(popover, "show", G_CALLBACK(gtk_widget_grab_focus), entry, NULL,
                        G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_popover_set_relative_to(popover, GTK_WIDGET(canvas));
  g_object_set_data(G_OBJECT(canvas), "go-to-popover", popover);
  return popover;
}

void lv_go_to_popover_show(LvCanvas *canvas) {
  GtkPopover *popover = get_popover(canvas);
  const LvRect plot = lv_layout_plot(lv_canvas_get_layout(canvas));
  gtk_popover_set_pointing_to(popover,
                              &(GdkRectangle){(int)plot.x, 0, (int)plot.width, (int)plot.y});
  gtk_widget_show(GTK_WIDGET(popover));
}
