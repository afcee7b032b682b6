#include "ui/run-header.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/units.h"
#include "ui/tab.h"
#include "ui/timeline/pointer.h"

struct _LvRunHeader {
  GtkEventBox parent_instance;
  GtkWidget *line;
  GtkLabel *letter;
  GtkLabel *name;
  GtkLabel *summary;
  GtkLabel *shift;
  GtkContainer *tools;
  GtkWidget *problems;
  GtkWidget *take_out;
  LvDocument *document;
};

G_DEFINE_FINAL_TYPE(LvRunHeader, lv_run_header, GTK_TYPE_EVENT_BOX)

void lv_run_header_set_active(LvRunHeader *self, bool is_active) {
  if (is_active)
    gtk_widget_set_state_flags(self->line, GTK_STATE_FLAG_CHECKED, FALSE);
  else
    gtk_widget_unset_state_flags(self->line, GTK_STATE_FLAG_CHECKED);
}

/* The same text again would still cost a new layout of the window. */
static void show_text(GtkLabel *label, const char *text) {
  if (!g_str_equal(gtk_label_get_text(label), text))
    gtk_label_set_text(label, text);
}

static void follow_document(LvRunHeader *self) {
  const LvTrace *trace = lv_document_get_trace(self->document);
  const LvTime shift = trace->info.start - lv_document_get_view(self->document)->compared.origin;
  g_autofree char *summary = lv_document_dup_summary(self->document);
  g_autofree char *length = lv_format_duration(trace, ABS(shift));
  /* Translators: %s is a duration, by which a run has been moved along the time axis. */
  g_autofree char *moved = shift < 0 ? g_strdup_printf(_("Moved %s earlier"), length)
                                     : g_strdup_printf(_("Moved %s later"), length);
  show_text(self->summary, summary);
  show_text(self->shift, shift != 0 ? moved : "");
}

static void take_out(LvRunHeader *self) {
  lv_tab_take_out(LV_TAB(gtk_widget_get_ancestor(GTK_WIDGET(self), LV_TYPE_TAB)), self->document);
}

static void show_cursor(GtkWidget *widget) {
  lv_pointer_set_cursor(widget, "ew-resize");
}

LvRunHeader *lv_run_header_new(const LvRunParts *parts, GtkWidget *tool) {
  LvRunHeader *self = g_object_new(LV_TYPE_RUN_HEADER, NULL);
  self->document = lv_canvas_get_document(parts->canvas);
  g_autofree char *title = lv_document_dup_title(self->document);
  g_autofree char *place = lv_name_dup_printable(lv_document_get_path(self->document));
  g_autofree char *way_out = g_strdup_printf(_("Take Out “%s”"), title);
  /* The Compare page calls two runs so. */
  LvCoupling *coupling = lv_coupling_of(self->document);
  gtk_label_set_text(self->letter, lv_coupling_place_of(coupling, self->document) == 0 ? "A" : "B");
  gtk_widget_set_visible(GTK_WIDGET(self->letter), lv_coupling_count(coupling) == 2);
  gtk_label_set_text(self->name, title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->name),
                              lv_document_get_hypothesis(self->document) ?: place);
  gtk_widget_set_tooltip_text(self->take_out, way_out);
  atk_object_set_name(gtk_widget_get_accessible(self->take_out), way_out);
  gtk_widget_set_visible(self->problems,
                         lv_document_get_recorded_trace(self->document)->n_problems > 0);
  g_object_bind_property(parts->problems_bar, "visible", self->problems, "active",
                         G_BINDING_BIDIRECTIONAL);
  if (tool)
    gtk_container_add_with_properties(self->tools, tool, "position", 0, NULL);
  follow_document(self);
  g_signal_connect_object(self->document, "view-changed", G_CALLBACK(follow_document), self,
                          G_CONNECT_SWAPPED);
  return self;
}

static void lv_run_header_class_init(LvRunHeaderClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/run-header.ui");
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, line);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, letter);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, name);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, summary);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, shift);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, tools);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, problems);
  gtk_widget_class_bind_template_child(widget_class, LvRunHeader, take_out);
  gtk_widget_class_bind_template_callback(widget_class, take_out);
  gtk_widget_class_bind_template_callback(widget_class, show_cursor);
}

static void lv_run_header_init(LvRunHeader *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
