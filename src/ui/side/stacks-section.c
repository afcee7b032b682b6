#include "ui/side/stacks-section.h"

#include "render/stack-depth.h"

#define LV_TYPE_STACKS_SECTION (lv_stacks_section_get_type())
G_DECLARE_FINAL_TYPE(LvStacksSection, lv_stacks_section, LV, STACKS_SECTION, GtkGrid)

struct _LvStacksSection {
  GtkGrid parent_instance;
  GtkToggleButton *cuts;
  GtkSpinButton *depth;
  GtkComboBox *color_by;
  LvDocument *document;
  bool is_following;
};

G_DEFINE_FINAL_TYPE(LvStacksSection, lv_stacks_section, GTK_TYPE_GRID)

static void follow_view(LvStacksSection *self) {
  const LvView *view = lv_document_get_view(self->document);
  self->is_following = true;
  gtk_toggle_button_set_active(self->cuts, view->depth != LV_ALL_DEPTHS);
  if (view->depth != LV_ALL_DEPTHS)
    gtk_spin_button_set_value(self->depth, view->depth);
  gtk_combo_box_set_active(self->color_by, (int)view->color_by);
  self->is_following = false;
}

static void apply(LvStacksSection *self, GtkWidget *control) {
  if (self->is_following)
    return;
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  const bool cuts = control == GTK_WIDGET(self->depth) || gtk_toggle_button_get_active(self->cuts);
  view->depth = cuts ? gtk_spin_button_get_value_as_int(self->depth) : LV_ALL_DEPTHS;
  view->color_by = gtk_combo_box_get_active(self->color_by);
  lv_document_set_view(self->document, view);
}

GtkWidget *lv_stacks_section_new(LvCanvas *canvas) {
  LvDocument *document = lv_canvas_get_document(canvas);
  const uint32_t deepest = lv_trace_find_deepest(lv_document_get_trace(document));
  if (deepest == 0)
    return NULL;
  LvStacksSection *self = g_object_new(LV_TYPE_STACKS_SECTION, NULL);
  self->document = document;
  gtk_spin_button_set_range(self->depth, 1, deepest);
  gtk_widget_set_sensitive(GTK_WIDGET(self->cuts), deepest > 1);
  gtk_widget_set_sensitive(GTK_WIDGET(self->depth), deepest > 1);
  follow_view(self);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(follow_view), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static void lv_stacks_section_destroy(GtkWidget *widget) {
  LvStacksSection *self = LV_STACKS_SECTION(widget);
  if (self->document)
    g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->document), self);
  self->is_following = true;
  GTK_WIDGET_CLASS(lv_stacks_section_parent_class)->destroy(widget);
}

static void lv_stacks_section_class_init(LvStacksSectionClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_stacks_section_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/stacks-section.ui");
  gtk_widget_class_bind_template_child(widget_class, LvStacksSection, cuts);
  gtk_widget_class_bind_template_child(widget_class, LvStacksSection, depth);
  gtk_widget_class_bind_template_child(widget_class, LvStacksSection, color_by);
  gtk_widget_class_bind_template_callback(widget_class, apply);
}

static void lv_stacks_section_init(LvStacksSection *self) {
  self->is_following = true;
  gtk_widget_init_template(GTK_WIDGET(self));
}
