#include "ui/side/counter-metric-chooser.h"

#include <glib/gi18n.h>

#include "analysis/counters/counter-lookup.h"
#include "analysis/counters/counters.h"
#include "analysis/names.h"
#include "render/charts/counters-chart.h"
#include "render/counter-choice.h"
#include "ui/feedback.h"

/* Its combo box owns it. */
typedef struct {
  LvDocument *document;
  GtkComboBoxText *combo;
  GtkEntry *entry;
  GtkLabel *problem;
  const char *shown; /* the view's metric that the entry was last given */
  GStrv definitions; /* the user's, as they are listed */
  bool is_following;
} Chooser;

static void free_chooser(void *data) {
  Chooser *self = data;
  g_object_unref(self->document);
  g_strfreev(self->definitions);
  g_free(self);
}

static Chooser *chooser_of(void *combo) {
  return g_object_get_data(combo, "chooser");
}

static void apply(Chooser *self) {
  g_autofree char *text = g_strstrip(g_strdup(gtk_entry_get_text(self->entry)));
  g_autoptr(LvView) view = lv_document_dup_view(self->document);
  g_autoptr(GError) error = NULL;
  if (*text == '\0' || g_str_equal(text, _("States")))
    lv_view_color_by_counter(view, LV_NONE);
  else
    lv_view_color_by_metric(view, lv_document_get_trace(self->document), text, &error);
  lv_document_set_view(self->document, view);
  lv_feedback_say(self->problem, error ? error->message : NULL);
}

/* Typing counts only with Enter. */
static void on_changed(GtkComboBox *combo, Chooser *self) {
  if (!self->is_following && gtk_combo_box_get_active(combo) >= 0)
    apply(self);
}

/* The formulas of the Counters page are offered too. */
static void list_metrics(Chooser *self, const LvView *view) {
  g_auto(GStrv) definitions = lv_option_dup_texts(
      &lv_counters_metric, lv_view_get_chart_options(view, lv_counters_chart.name));
  if (self->definitions &&
      g_strv_equal((const char *const *)definitions, (const char *const *)self->definitions))
    return;
  gtk_combo_box_text_remove_all(self->combo);
  gtk_combo_box_text_append_text(self->combo, _("States"));
  for (char **definition = definitions; *definition; definition++) {
    g_autofree char *text = lv_name_dup_printable(*definition);
    gtk_combo_box_text_append_text(self->combo, text);
  }
  g_autoptr(GPtrArray) metrics = lv_metrics_list(lv_document_get_trace(self->document), NULL);
  for (guint i = 0; i < metrics->len; i++) {
    const LvMetric *metric = metrics->pdata[i];
    if (metric->formula)
      gtk_combo_box_text_append_text(self->combo, metric->name);
  }
  g_strfreev(self->definitions);
  self->definitions = g_steal_pointer(&definitions);
}

static void follow_view(GtkComboBox *combo) {
  Chooser *self = chooser_of(combo);
  const LvView *view = lv_document_get_view(self->document);
  const LvTrace *trace = lv_document_get_trace(self->document);
  const char *shown = view->heat_metric;
  if (!shown)
    shown = view->heat_map != LV_NONE ? lv_trace_string(trace, view->heat_map) : _("States");
  self->is_following = true;
  list_metrics(self, view);
  if (shown != self->shown) {
    g_autofree char *text = lv_name_dup_printable(shown);
    gtk_entry_set_text(self->entry, text);
    lv_feedback_say(self->problem, NULL);
  }
  self->shown = shown;
  self->is_following = false;
}

static void set_up_entry(Chooser *self, const char *title) {
  gtk_entry_set_width_chars(self->entry, 8);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self->combo)), title);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self->entry)), title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->entry),
                              _("Choose a metric, or type a formula and press Enter"));
  g_signal_connect(self->combo, "changed", G_CALLBACK(on_changed), self);
  g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(apply), self);
}

GtkWidget *lv_metric_chooser_new(LvDocument *document) {
  g_autoptr(GArray) counters = lv_counters_list(lv_document_get_trace(document));
  if (counters->len == 0)
    return NULL;
  const char *title = _("Colour by metric");
  GtkWidget *combo = gtk_combo_box_text_new_with_entry();
  Chooser *self = g_new(Chooser, 1);
  *self = (Chooser){
      .document = g_object_ref(document),
      .combo = GTK_COMBO_BOX_TEXT(combo),
      .entry = GTK_ENTRY(gtk_bin_get_child(GTK_BIN(combo))),
      .problem = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                              "max-width-chars", 1, "xalign", 0.0, "no-show-all", TRUE, NULL),
  };
  g_object_set_data_full(G_OBJECT(combo), "chooser", self, free_chooser);
  gtk_style_context_add_class(gtk_widget_get_style_context(GTK_WIDGET(self->problem)),
                              "error-text");
  set_up_entry(self, title);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(follow_view), combo,
                          G_CONNECT_SWAPPED);
  follow_view(GTK_COMBO_BOX(combo));

  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
  gtk_container_add(GTK_CONTAINER(box),
                    g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, NULL));
  gtk_container_add(GTK_CONTAINER(box), combo);
  gtk_container_add(GTK_CONTAINER(box), GTK_WIDGET(self->problem));
  return box;
}
