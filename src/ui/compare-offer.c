#include "ui/compare-offer.h"

struct _LvCompareOffer {
  GtkBox parent_instance;
  GPtrArray *tabs;
};

G_DEFINE_FINAL_TYPE(LvCompareOffer, lv_compare_offer, GTK_TYPE_BOX)

static void gather(LvCompareOffer *self, LvPurpose purpose) {
  g_autoptr(GPtrArray) tabs = g_ptr_array_ref(self->tabs);
  g_autoptr(GPtrArray) loads = g_ptr_array_new_with_free_func(g_object_unref);
  gtk_widget_destroy(GTK_WIDGET(self));
  for (guint i = 1; i < tabs->len; i++) {
    g_ptr_array_extend_and_steal(loads, lv_tab_dup_runs(tabs->pdata[i]));
    gtk_widget_destroy(tabs->pdata[i]);
  }
  GtkNotebook *notebook = GTK_NOTEBOOK(gtk_widget_get_parent(tabs->pdata[0]));
  gtk_notebook_set_current_page(notebook, gtk_notebook_page_num(notebook, tabs->pdata[0]));
  lv_tab_add_runs(tabs->pdata[0], loads, purpose);
}

static void compare(LvCompareOffer *self) {
  gather(self, LV_TO_COMPARE);
}

static void show_scaling(LvCompareOffer *self) {
  gather(self, LV_TO_SEE_SCALING);
}

/* It has closed, or gone to another window. */
static void forget(LvCompareOffer *self, GtkWidget *old_parent, LvTab *tab) {
  g_signal_handlers_disconnect_by_data(tab, self);
  g_ptr_array_remove(self->tabs, tab);
  if (self->tabs->len < 2)
    gtk_widget_destroy(GTK_WIDGET(self));
}

GtkWidget *lv_compare_offer_new(const GPtrArray *tabs) {
  LvCompareOffer *self = g_object_new(LV_TYPE_COMPARE_OFFER, NULL);
  for (guint i = 0; i < tabs->len; i++) {
    g_ptr_array_add(self->tabs, tabs->pdata[i]);
    g_signal_connect_swapped(tabs->pdata[i], "parent-set", G_CALLBACK(forget), self);
  }
  return GTK_WIDGET(self);
}

static void lv_compare_offer_destroy(GtkWidget *widget) {
  LvCompareOffer *self = LV_COMPARE_OFFER(widget);
  for (guint i = 0; self->tabs && i < self->tabs->len; i++)
    g_signal_handlers_disconnect_by_data(self->tabs->pdata[i], self);
  g_clear_pointer(&self->tabs, g_ptr_array_unref);
  GTK_WIDGET_CLASS(lv_compare_offer_parent_class)->destroy(widget);
}

static void lv_compare_offer_class_init(LvCompareOfferClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_compare_offer_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/compare-offer.ui");
  gtk_widget_class_bind_template_callback(widget_class, compare);
  gtk_widget_class_bind_template_callback(widget_class, show_scaling);
  gtk_widget_class_bind_template_callback(widget_class, gtk_widget_destroy);
}

static void lv_compare_offer_init(LvCompareOffer *self) {
  self->tabs = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
