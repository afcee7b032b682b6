#include "ui/analyses/change-form.h"

#include <glib/gi18n.h>

#include "analysis/waiting/what-if.h"
#include "ui/analyses/change-words.h"
#include "ui/analyses/option-field.h"
#include "ui/feedback.h"

/* In the order of the form's list. */
typedef enum {
  SCALE,
  BALANCE,
  REMOVE,
  DROP_MESSAGES,
  IDEAL_NETWORK,
} Kind;

struct _LvChangeForm {
  GtkPopover parent_instance;
  GtkComboBox *kind;
  GtkLabel *explanation;
  GtkContainer *state_row;
  GtkSpinButton *factor;
  GtkSpinButton *size;
  GtkToggleButton *on_selection;
  GtkLabel *place;
  GtkWidget *add;
  LvOption state_option;
  LvOptionField *state;
  LvDocument *document;
  const char *chart;
};

G_DEFINE_FINAL_TYPE(LvChangeForm, lv_change_form, GTK_TYPE_POPOVER)

static const struct {
  const LvOption *option;
  const char *explanation;
} kinds[] = {
    [SCALE] = {&lv_what_if_scale, N_("Its time is multiplied by the factor.")},
    [BALANCE] = {&lv_what_if_balance, N_("Its work is spread evenly.")},
    [REMOVE] = {&lv_what_if_remove, N_("It is left out, with all that it calls.")},
    [DROP_MESSAGES] = {&lv_what_if_drop_messages, N_("Messages up to this size are never sent.")},
    [IDEAL_NETWORK] = {&lv_what_if_ideal_network, N_("Communication takes no time.")},
};

static Kind kind_of(LvChangeForm *self) {
  return (Kind)MAX(gtk_combo_box_get_active(self->kind), 0);
}

static void update(LvChangeForm *self) {
  if (!self->state)
    return;
  const Kind kind = kind_of(self);
  const bool is_of_state = kind <= REMOVE;
  const LvView *view = lv_document_get_view(self->document);
  const bool has_selection = view->selection.containers != NULL;
  if (!has_selection)
    gtk_toggle_button_set_active(self->on_selection, FALSE);
  const LvOptionValues values = lv_view_get_chart_options(view, self->chart);
  g_autofree char *place =
      !gtk_toggle_button_get_active(self->on_selection) ? lv_change_dup_place(values)
      : lv_what_if_has_change(values) ? g_strdup(_("This also holds for the earlier changes."))
                                      : NULL;
  gtk_label_set_text(self->explanation, _(kinds[kind].explanation));
  lv_feedback_say(self->place, place);
  gtk_widget_set_visible(GTK_WIDGET(self->state_row), is_of_state);
  gtk_widget_set_visible(GTK_WIDGET(self->factor), kind == SCALE);
  gtk_widget_set_visible(GTK_WIDGET(self->size), kind == DROP_MESSAGES);
  g_object_set(self->on_selection, "visible", is_of_state, "sensitive", has_selection, NULL);
  gtk_widget_set_sensitive(self->add, !is_of_state || lv_option_field_get_text(self->state));
}

static char *dup_text(LvChangeForm *self) {
  const char *state = lv_option_field_get_text(self->state);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  gtk_spin_button_update(self->factor);
  gtk_spin_button_update(self->size);
  switch (kind_of(self)) {
  case SCALE:
    g_ascii_formatd(digits, sizeof digits, "%g", gtk_spin_button_get_value(self->factor));
    return g_strconcat(state, "=", digits, NULL);
  case DROP_MESSAGES:
    return g_strdup_printf("size<=%d", gtk_spin_button_get_value_as_int(self->size));
  case IDEAL_NETWORK:
    return g_strdup("");
  default:
    return g_strdup(state);
  }
}

/* A new factor for the same state takes the place of the old one, and so does a new size. */
static bool supersedes(Kind kind, const char *text, const char *old) {
  if (kind != SCALE && kind != DROP_MESSAGES)
    return g_str_equal(text, old);
  const char *end = strrchr(text, '=');
  const char *old_end = strrchr(old, '=');
  return old_end && old_end - old == end - text && strncmp(text, old, end - text) == 0;
}

static GStrv dup_with_change(LvChangeForm *self, LvOptionValues values) {
  const LvOption *option = kinds[kind_of(self)].option;
  g_autofree char *text = dup_text(self);
  g_auto(GStrv) old_texts = lv_option_dup_texts(option, values);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (char **old = old_texts; *old; old++)
    if (!supersedes(kind_of(self), text, *old))
      g_strv_builder_add(builder, *old);
  g_strv_builder_add(builder, text);
  g_auto(GStrv) texts = g_strv_builder_end(builder);
  return lv_option_values_replace(values, option->name, (const char *const *)texts);
}

static void restrict_to_selection(LvChangeForm *self, LvView *view) {
  const LvTrace *trace = lv_document_get_trace(self->document);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (trace->containers[id].main_track != LV_NONE &&
        lv_selection_has_container(&view->selection, id))
      g_ptr_array_add(paths, lv_trace_dup_container_path(trace, id));
  }
  g_auto(GStrv) values =
      lv_option_values_replace(lv_view_get_chart_options(view, self->chart), lv_what_if_on.name,
                               (const char *const *)paths->pdata);
  lv_view_set_chart_options(view, self->chart, (LvOptionValues)values);
}

static void add_change(LvChangeForm *self) {
  if (!gtk_widget_get_sensitive(self->add))
    return;
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  g_auto(GStrv) values = dup_with_change(self, lv_view_get_chart_options(view, self->chart));
  lv_view_set_chart_options(view, self->chart, (LvOptionValues)values);
  if (kind_of(self) <= REMOVE && gtk_toggle_button_get_active(self->on_selection))
    restrict_to_selection(self, view);
  gtk_widget_hide(GTK_WIDGET(self));
  lv_document_set_view(self->document, view);
}

GtkWidget *lv_change_form_new(LvDocument *document, const char *chart) {
  LvChangeForm *self = g_object_new(LV_TYPE_CHANGE_FORM, NULL);
  self->document = g_object_ref(document);
  self->chart = chart;
  self->state_option = lv_what_if_balance;
  self->state_option.title = N_("State");
  self->state = lv_option_field_new(&self->state_option, lv_document_get_trace(document), true);
  lv_option_field_set_text(self->state, self->state_option.choices[0].id, NULL);
  gtk_box_set_homogeneous(GTK_BOX(self->state), TRUE);
  gtk_container_add(self->state_row, GTK_WIDGET(self->state));
  g_signal_connect_object(self->state, "edited", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect(self, "show", G_CALLBACK(update), NULL);
  update(self);
  return GTK_WIDGET(self);
}

static void lv_change_form_destroy(GtkWidget *widget) {
  LvChangeForm *self = LV_CHANGE_FORM(widget);
  self->state = NULL;
  g_clear_object(&self->document);
  GTK_WIDGET_CLASS(lv_change_form_parent_class)->destroy(widget);
}

static void lv_change_form_class_init(LvChangeFormClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_change_form_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/change-form.ui");
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, kind);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, explanation);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, state_row);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, factor);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, size);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, on_selection);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, place);
  gtk_widget_class_bind_template_child(widget_class, LvChangeForm, add);
  gtk_widget_class_bind_template_callback(widget_class, update);
  gtk_widget_class_bind_template_callback(widget_class, add_change);
}

static void lv_change_form_init(LvChangeForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
