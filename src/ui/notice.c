#include "ui/notice.h"

#include "analysis/names.h"

#define NEWS_SECONDS 5

struct _LvNotice {
  GtkBox parent_instance;
  GtkWidget *error_icon;
  GtkLabel *label;
  guint timeout;
};

G_DEFINE_FINAL_TYPE(LvNotice, lv_notice, GTK_TYPE_BOX)

void lv_notice_dismiss(LvNotice *self) {
  g_clear_handle_id(&self->timeout, g_source_remove);
  gtk_widget_hide(GTK_WIDGET(self));
}

static void show(LvNotice *self, const char *text, bool is_error) {
  lv_notice_dismiss(self);
  g_autofree char *printable = lv_name_dup_printable(text);
  gtk_label_set_text(self->label, printable);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self)), printable);
  gtk_widget_set_visible(self->error_icon, is_error);
  gtk_widget_show(GTK_WIDGET(self));
}

void lv_notice_show_error(LvNotice *self, const char *text) {
  show(self, text, true);
}

void lv_notice_show_news(LvNotice *self, const char *text) {
  show(self, text, false);
  self->timeout = g_timeout_add_once(NEWS_SECONDS * 1000, (GSourceOnceFunc)lv_notice_dismiss, self);
}

static void lv_notice_destroy(GtkWidget *widget) {
  g_clear_handle_id(&LV_NOTICE(widget)->timeout, g_source_remove);
  GTK_WIDGET_CLASS(lv_notice_parent_class)->destroy(widget);
}

static void lv_notice_class_init(LvNoticeClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_notice_destroy;
  gtk_widget_class_set_template_from_resource(widget_class, "/org/loomview/Loomview/ui/notice.ui");
  gtk_widget_class_bind_template_child(widget_class, LvNotice, error_icon);
  gtk_widget_class_bind_template_child(widget_class, LvNotice, label);
  gtk_widget_class_bind_template_callback(widget_class, lv_notice_dismiss);
}

static void lv_notice_init(LvNotice *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  atk_object_set_role(gtk_widget_get_accessible(GTK_WIDGET(self)), ATK_ROLE_ALERT);
}
