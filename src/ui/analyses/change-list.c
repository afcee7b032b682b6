#include "ui/analyses/change-list.h"

#include <glib/gi18n.h>

#include "analysis/waiting/what-if.h"
#include "ui/analyses/change-form.h"
#include "ui/analyses/change-words.h"

#define SPACING 6
#define MOST_CHARACTERS 36

struct _LvChangeList {
  GtkBox parent_instance;
  GtkWidget *add;
  GtkContainer *chips;
  LvDocument *document;
  const char *chart;
  GStrv shown;
};

G_DEFINE_FINAL_TYPE(LvChangeList, lv_change_list, GTK_TYPE_BOX)

/* The chip without a value stands for the containers, which also go with the last change. */
static void remove_change(LvChangeList *self, GObject *chip) {
  const char *removed = g_object_get_data(chip, "value");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (char **value = self->shown; *value; value++)
    if (g_strcmp0(*value, removed) != 0)
      g_strv_builder_add(builder, *value);
  g_auto(GStrv) rest = g_strv_builder_end(builder);
  g_auto(GStrv) everywhere =
      lv_option_values_replace((LvOptionValues)rest, lv_what_if_on.name, NULL);
  const bool keeps_place = removed && lv_what_if_has_change((LvOptionValues)rest);
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  lv_view_set_chart_options(view, self->chart, (LvOptionValues)(keeps_place ? rest : everywhere));
  gtk_widget_grab_focus(self->add);
  lv_document_set_view(self->document, view);
}

static void add_chip(LvChangeList *self, const char *words, const char *value) {
  GtkWidget *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, SPACING);
  gtk_container_add(GTK_CONTAINER(content),
                    g_object_new(GTK_TYPE_LABEL, "label", words, "ellipsize",
                                 PANGO_ELLIPSIZE_MIDDLE, "width-chars",
                                 (int)MIN(g_utf8_strlen(words, -1), MOST_CHARACTERS / 2),
                                 "max-width-chars", MOST_CHARACTERS, NULL));
  gtk_container_add(GTK_CONTAINER(content),
                    gtk_image_new_from_icon_name("window-close-symbolic", GTK_ICON_SIZE_MENU));
  g_autofree char *purpose = g_strdup_printf(_("Take back “%s”"), words);
  GtkWidget *chip = g_object_new(GTK_TYPE_BUTTON, "child", content, "tooltip-text", purpose,
                                 "valign", GTK_ALIGN_CENTER, NULL);
  atk_object_set_name(gtk_widget_get_accessible(chip), purpose);
  g_object_set_data_full(G_OBJECT(chip), "value", g_strdup(value), g_free);
  g_signal_connect_swapped(chip, "clicked", G_CALLBACK(remove_change), self);
  gtk_widget_show_all(chip);
  gtk_container_add(self->chips, chip);
}

static void follow_view(LvChangeList *self) {
  if (!self->document)
    return;
  const LvOptionValues values =
      lv_view_get_chart_options(lv_document_get_view(self->document), self->chart);
  if (self->shown && g_strv_equal((LvOptionValues)self->shown, values))
    return;
  g_strfreev(self->shown);
  self->shown = g_strdupv((char **)values);
  gtk_container_foreach(self->chips, (GtkCallback)(GCallback)gtk_widget_destroy, NULL);
  for (char **value = self->shown; *value; value++) {
    g_autofree char *words = lv_change_dup_words(*value);
    if (words)
      add_chip(self, words, *value);
  }
  g_autofree char *place = lv_change_dup_place(values);
  if (place)
    add_chip(self, place, NULL);
}

GtkWidget *lv_change_list_new(LvDocument *document, const char *chart) {
  LvChangeList *self = g_object_new(LV_TYPE_CHANGE_LIST, "spacing", 2 * SPACING, NULL);
  self->document = g_object_ref(document);
  self->chart = chart;
  self->add = g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Add a Change"), "image",
                           gtk_image_new_from_icon_name("list-add-symbolic", GTK_ICON_SIZE_MENU),
                           "always-show-image", TRUE, "valign", GTK_ALIGN_CENTER, "direction",
                           GTK_ARROW_UP, "popover", lv_change_form_new(document, chart), NULL);
  self->chips = g_object_new(GTK_TYPE_BOX, "spacing", SPACING, NULL);
  gtk_container_add(GTK_CONTAINER(self), self->add);
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(self->chips));
  gtk_widget_show_all(GTK_WIDGET(self));
  g_signal_connect_object(document, "view-changed", G_CALLBACK(follow_view), self,
                          G_CONNECT_SWAPPED);
  follow_view(self);
  return GTK_WIDGET(self);
}

static void lv_change_list_destroy(GtkWidget *widget) {
  LvChangeList *self = LV_CHANGE_LIST(widget);
  g_clear_object(&self->document);
  g_clear_pointer(&self->shown, g_strfreev);
  GTK_WIDGET_CLASS(lv_change_list_parent_class)->destroy(widget);
}

static void lv_change_list_class_init(LvChangeListClass *class) {
  GTK_WIDGET_CLASS(class)->destroy = lv_change_list_destroy;
}

static void lv_change_list_init(LvChangeList *self) {
}
