#include "ui/analyses/option-bar.h"

#include <glib/gi18n.h>

#include "ui/analyses/option-field.h"

#define LABEL_SPACING 6

typedef struct {
  LvOptionBar *bar;
  const LvOption *option;
  GtkContainer *box;
  GPtrArray *fields; /* it only grows, since a field may be emitting a signal */
} Control;

struct _LvOptionBar {
  GtkBox parent_instance;
  LvTrace *trace;
  GPtrArray *controls;
};

G_DEFINE_FINAL_TYPE(LvOptionBar, lv_option_bar, GTK_TYPE_BOX)

static void free_control(void *data) {
  Control *control = data;
  g_ptr_array_unref(control->fields);
  g_free(control);
}

static void on_edited(Control *control) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; i < control->fields->len; i++) {
    const char *text = lv_option_field_get_text(control->fields->pdata[i]);
    g_autoptr(GError) error = NULL;
    if (text && !lv_option_check(control->option, text, &error)) {
      /* The message begins with the command line's flag, which means nothing here. */
      g_autoptr(GString) reason = g_string_new(error->message);
      g_autofree char *flag = g_strconcat("--", control->option->name, NULL);
      g_string_replace(reason, flag, _(control->option->title), 1);
      g_signal_emit_by_name(control->bar, "refused", reason->str);
      return;
    }
    if (text)
      g_strv_builder_add(builder, text);
  }
  g_auto(GStrv) texts = g_strv_builder_end(builder);
  g_signal_emit_by_name(control->bar, "edited", control->option->name, texts);
}

static void add_field(Control *control) {
  LvOptionField *field =
      lv_option_field_new(control->option, control->bar->trace, control->fields->len > 0);
  g_signal_connect_swapped(field, "edited", G_CALLBACK(on_edited), control);
  gtk_container_add(control->box, GTK_WIDGET(field));
  g_ptr_array_add(control->fields, field);
}

static void add_control(LvOptionBar *self, const LvOption *option) {
  Control *control = g_new(Control, 1);
  *control = (Control){self, option,
                       g_object_new(GTK_TYPE_BOX, "visible", TRUE, "spacing", LABEL_SPACING,
                                    "tooltip-text", _(option->summary), NULL),
                       g_ptr_array_new()};
  if (option->kind != LV_OPTION_FLAG) {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", _(option->title), NULL);
    gtk_style_context_add_class(gtk_widget_get_style_context(label), "dim-label");
    gtk_container_add(control->box, label);
  }
  add_field(control);
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(control->box));
  g_ptr_array_add(self->controls, control);
}

void lv_option_bar_set_options(LvOptionBar *self, LvOptionList options, LvTrace *trace) {
  self->trace = lv_trace_ref(trace);
  for (; options && *options; options++)
    if ((*options)->title)
      add_control(self, *options);
}

static void show_repeated(Control *control, LvOptionValues values) {
  g_auto(GStrv) texts = lv_option_dup_texts(control->option, values);
  const guint n_texts = g_strv_length(texts);
  while (control->fields->len <= n_texts)
    add_field(control);
  for (guint i = 0; i < control->fields->len; i++) {
    lv_option_field_set_text(control->fields->pdata[i], i < n_texts ? texts[i] : NULL, NULL);
    gtk_widget_set_visible(control->fields->pdata[i], i <= n_texts);
  }
}

void lv_option_bar_show_values(LvOptionBar *self, LvOptionValues values, const LvChart *chart) {
  const LvOptionValues fallbacks = chart ? (LvOptionValues)chart->options : NULL;
  for (guint i = 0; i < self->controls->len; i++) {
    Control *control = self->controls->pdata[i];
    const LvOption *option = control->option;
    gtk_widget_set_visible(GTK_WIDGET(control->box),
                           !chart || !lv_option_find(chart->idle, option->name));
    if (option->kind == LV_OPTION_NAME && chart && chart->names)
      lv_option_field_offer(control->fields->pdata[0], (const char *const *)chart->names);
    if (option->repeats)
      show_repeated(control, values);
    else
      lv_option_field_set_text(control->fields->pdata[0], lv_option_text(option, values),
                               lv_option_text(option, fallbacks));
  }
}

static void lv_option_bar_finalize(GObject *object) {
  LvOptionBar *self = LV_OPTION_BAR(object);
  g_ptr_array_unref(self->controls);
  g_clear_pointer(&self->trace, lv_trace_unref);
  G_OBJECT_CLASS(lv_option_bar_parent_class)->finalize(object);
}

static void lv_option_bar_class_init(LvOptionBarClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_option_bar_finalize;
  g_signal_new("edited", LV_TYPE_OPTION_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
               G_TYPE_STRING, G_TYPE_POINTER);
  g_signal_new("refused", LV_TYPE_OPTION_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               1, G_TYPE_STRING);
}

static void lv_option_bar_init(LvOptionBar *self) {
  self->controls = g_ptr_array_new_with_free_func(free_control);
}
