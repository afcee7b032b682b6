#include "ui/analyses/option-field.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "ui/side/id-button.h"

#define SLIDER_WIDTH 160
#define STATE_WIDTH 160
#define ENTRY_CHARACTERS 20
#define NAME_CHARACTERS 18
#define MOST_NAMES 1000
#define MOST_SORTED_STATES 20000

struct _LvOptionField {
  GtkBox parent_instance;
  const LvOption *option;
  LvTrace *trace;
  bool is_further;
  GtkWidget *editor;
  char *text;
  bool is_showing;   /* the editor's signals are then not the user's doing */
  GStrv names;       /* those that the combo box lists */
  GPtrArray *states; /* the texts that the list offers after its first line */
};

G_DEFINE_FINAL_TYPE(LvOptionField, lv_option_field, GTK_TYPE_BOX)

static void edit(LvOptionField *self, const char *text) {
  if (self->is_showing || g_strcmp0(text, self->text) == 0)
    return;
  g_free(self->text);
  self->text = g_strdup(text);
  g_signal_emit_by_name(self, "edited");
}

static void on_choice(LvOptionField *self, GtkComboBox *combo) {
  edit(self, gtk_combo_box_get_active(combo) > 0 ? gtk_combo_box_get_active_id(combo) : NULL);
}

static GtkWidget *new_choice(LvOptionField *self) {
  GtkWidget *combo = gtk_combo_box_text_new();
  for (const LvTerm *choice = self->option->choices; choice->id; choice++)
    gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(combo), choice->id, _(choice->label));
  g_signal_connect_swapped(combo, "changed", G_CALLBACK(on_choice), self);
  return combo;
}

static void on_flag(LvOptionField *self, GtkToggleButton *check) {
  edit(self, gtk_toggle_button_get_active(check) ? "" : NULL);
}

static GtkWidget *new_flag(LvOptionField *self) {
  GtkWidget *check = gtk_check_button_new_with_label(_(self->option->title));
  g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_flag), self);
  return check;
}

static void on_number(LvOptionField *self, GtkAdjustment *adjustment) {
  const double number = gtk_adjustment_get_value(adjustment);
  const bool is_count = self->option->kind == LV_OPTION_COUNT;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(digits, sizeof digits, is_count ? "%.0f" : "%.3g", number);
  edit(self, is_count && number < self->option->least ? NULL : digits);
}

/* One less than the least stands for no value. */
static gboolean write_count(LvOptionField *self, GtkSpinButton *spin) {
  if (gtk_spin_button_get_value(spin) >= self->option->least)
    return FALSE;
  gtk_entry_set_text(GTK_ENTRY(spin), "");
  return TRUE;
}

static int read_count(LvOptionField *self, double *number, GtkEntry *spin) {
  *number = self->option->least - 1;
  return gtk_entry_get_text_length(spin) == 0;
}

static GtkWidget *new_count(LvOptionField *self) {
  GtkWidget *spin = gtk_spin_button_new_with_range(self->option->least - 1, self->option->most, 1);
  /* Translators: short for "automatic", in a narrow field for a number. */
  g_object_set(spin, "placeholder-text", _("Auto"), "width-chars", 4, "max-width-chars", 4, NULL);
  g_signal_connect_swapped(spin, "output", G_CALLBACK(write_count), self);
  g_signal_connect_swapped(spin, "input", G_CALLBACK(read_count), self);
  g_signal_connect_object(gtk_spin_button_get_adjustment(GTK_SPIN_BUTTON(spin)), "value-changed",
                          G_CALLBACK(on_number), self, G_CONNECT_SWAPPED);
  return spin;
}

static GtkWidget *new_share(LvOptionField *self) {
  GtkWidget *slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, 0.01);
  g_object_set(slider, "draw-value", FALSE, "round-digits", 2, "width-request", SLIDER_WIDTH, NULL);
  g_signal_connect_object(gtk_range_get_adjustment(GTK_RANGE(slider)), "value-changed",
                          G_CALLBACK(on_number), self, G_CONNECT_SWAPPED);
  return slider;
}

static int compare_names(const void *a, const void *b) {
  return g_ascii_strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static GPtrArray *list_states(const LvOption *option, const LvTrace *trace) {
  GPtrArray *names = g_ptr_array_new();
  g_autofree bool *is_listed = g_new0(bool, trace->n_strings);
  for (const LvValue *value = trace->values; value < trace->values + trace->n_values; value++)
    if (trace->types[value->type].kind == LV_KIND_STATE && !is_listed[value->name]) {
      is_listed[value->name] = true;
      g_ptr_array_add(names, (char *)lv_trace_string(trace, value->name));
    }
  if (names->len <= MOST_SORTED_STATES)
    g_ptr_array_sort(names, compare_names);
  for (int i = 0; option->choices && option->choices[i].id; i++)
    g_ptr_array_insert(names, i, (char *)option->choices[i].id);
  return names;
}

static char *dup_state_label(const LvOptionField *self, const char *text) {
  if (!text)
    return g_strdup(self->is_further ? _("None") : _("Automatic"));
  for (const LvTerm *choice = self->option->choices; choice && choice->id; choice++)
    if (g_str_equal(choice->id, text))
      return g_strdup(_(choice->label));
  return lv_name_dup_display(text);
}

static const char *state_at(const LvOptionField *self, LvId line) {
  return line == 0 ? NULL : self->states->pdata[line - 1];
}

static char *dup_line_label(const void *self, LvId line) {
  return dup_state_label(self, state_at(self, line));
}

static void on_state(LvOptionField *self, guint line) {
  edit(self, state_at(self, line));
}

static GtkWidget *new_state(LvOptionField *self) {
  self->states = list_states(self->option, self->trace);
  GtkWidget *button =
      GTK_WIDGET(lv_id_button_new_for_list(self->states->len + 1, dup_line_label, self));
  gtk_widget_set_size_request(button, STATE_WIDTH, -1);
  g_signal_connect_swapped(button, "chosen", G_CALLBACK(on_state), self);
  return button;
}

static gboolean on_text(LvOptionField *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_entry_get_text(GTK_ENTRY(self->editor))));
  edit(self, *text ? text : NULL);
  return GDK_EVENT_PROPAGATE;
}

static GtkWidget *new_text(LvOptionField *self) {
  const char *placeholder = self->option->placeholder;
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", ENTRY_CHARACTERS,
                                  "placeholder-text", placeholder ? _(placeholder) : NULL, NULL);
  g_signal_connect_swapped(entry, "activate", G_CALLBACK(on_text), self);
  g_signal_connect_swapped(entry, "focus-out-event", G_CALLBACK(on_text), self);
  return entry;
}

static void on_name(LvOptionField *self, GtkComboBox *combo) {
  edit(self, gtk_combo_box_get_active_id(combo));
}

static GtkWidget *new_name(LvOptionField *self) {
  GtkWidget *combo = gtk_combo_box_text_new();
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(combo));
  g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", NAME_CHARACTERS,
               NULL);
  /* A wrap width makes the list drop down, rather than leave a hole above its first line. */
  g_object_set(combo, "popup-fixed-width", FALSE, "wrap-width", 1, NULL);
  g_signal_connect_swapped(combo, "changed", G_CALLBACK(on_name), self);
  return combo;
}

void lv_option_field_offer(LvOptionField *self, const char *const *names) {
  if (self->names && g_strv_equal((const char *const *)self->names, names))
    return;
  g_strfreev(self->names);
  self->names = g_strdupv((char **)names);
  self->is_showing = true;
  gtk_combo_box_text_remove_all(GTK_COMBO_BOX_TEXT(self->editor));
  for (size_t i = 0; i < MOST_NAMES && names[i]; i++) {
    g_autofree char *label = lv_name_dup_printable(names[i]);
    gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(self->editor), names[i], label);
  }
  self->is_showing = false;
}

LvOptionField *lv_option_field_new(const LvOption *option, LvTrace *trace, bool is_further) {
  static GtkWidget *(*const new_editor[])(LvOptionField * self) = {
      [LV_OPTION_CHOICE] = new_choice, [LV_OPTION_FLAG] = new_flag,   [LV_OPTION_COUNT] = new_count,
      [LV_OPTION_SHARE] = new_share,   [LV_OPTION_STATE] = new_state, [LV_OPTION_TEXT] = new_text,
      [LV_OPTION_NAME] = new_name,
  };
  LvOptionField *self =
      g_object_new(LV_TYPE_OPTION_FIELD, "valign", GTK_ALIGN_CENTER, "hexpand", FALSE, NULL);
  self->option = option;
  self->trace = lv_trace_ref(trace);
  self->is_further = is_further;
  self->editor = new_editor[option->kind](self);
  atk_object_set_name(gtk_widget_get_accessible(self->editor), _(option->title));
  gtk_container_add(GTK_CONTAINER(self), self->editor);
  gtk_widget_show_all(GTK_WIDGET(self));
  return self;
}

const char *lv_option_field_get_text(LvOptionField *self) {
  return self->text;
}

static void show_text(LvOptionField *self, const char *text) {
  const LvOption *option = self->option;
  GtkWidget *editor = self->editor;
  g_autofree char *label = NULL;
  switch (option->kind) {
  case LV_OPTION_CHOICE:
    gtk_combo_box_set_active_id(GTK_COMBO_BOX(editor), text ? text : option->choices[0].id);
    break;
  case LV_OPTION_FLAG:
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(editor), text != NULL);
    break;
  case LV_OPTION_COUNT:
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(editor),
                              text ? g_ascii_strtod(text, NULL) : option->least - 1);
    break;
  case LV_OPTION_SHARE:
    gtk_range_set_value(GTK_RANGE(editor), text ? g_ascii_strtod(text, NULL) : 0.5);
    break;
  case LV_OPTION_STATE:
    label = dup_state_label(self, text);
    lv_id_button_show_text(LV_ID_BUTTON(editor), label);
    break;
  case LV_OPTION_NAME:
    gtk_combo_box_set_active_id(GTK_COMBO_BOX(editor), text);
    break;
  case LV_OPTION_TEXT:
    gtk_entry_set_text(GTK_ENTRY(editor), text ? text : "");
    break;
  }
}

void lv_option_field_set_text(LvOptionField *self, const char *text, const char *fallback) {
  const LvOptionKind kind = self->option->kind;
  /* What the user is typing stays. */
  if (kind == LV_OPTION_TEXT && g_strcmp0(text, self->text) == 0)
    return;
  char *copy = g_strdup(text);
  g_free(self->text);
  self->text = copy;
  self->is_showing = true;
  show_text(self, copy || kind == LV_OPTION_TEXT || kind == LV_OPTION_FLAG ? copy : fallback);
  self->is_showing = false;
}

static void lv_option_field_destroy(GtkWidget *widget) {
  LV_OPTION_FIELD(widget)->is_showing = true;
  GTK_WIDGET_CLASS(lv_option_field_parent_class)->destroy(widget);
}

static void lv_option_field_finalize(GObject *object) {
  LvOptionField *self = LV_OPTION_FIELD(object);
  g_clear_pointer(&self->states, g_ptr_array_unref);
  lv_trace_unref(self->trace);
  g_strfreev(self->names);
  g_free(self->text);
  G_OBJECT_CLASS(lv_option_field_parent_class)->finalize(object);
}

static void lv_option_field_class_init(LvOptionFieldClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_option_field_finalize;
  GTK_WIDGET_CLASS(class)->destroy = lv_option_field_destroy;
  g_signal_new("edited", LV_TYPE_OPTION_FIELD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               0);
}

static void lv_option_field_init(LvOptionField *self) {
}
