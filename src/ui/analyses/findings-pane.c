#include "ui/analyses/findings-pane.h"

#include <glib/gi18n.h>

#include "analysis/findings/findings.h"
#include "analysis/names.h"
#include "analysis/waiting/graph.h"
#include "model/work.h"
#include "render/origin-view.h"
#include "ui/errand.h"
#include "ui/timeline/overlay-keeper.h"
#include "ui/work-bar.h"

struct _LvFindingsPane {
  GtkBox parent_instance;
  GtkWidget *busy;
  LvWorkBar *work;
  GtkListBox *list;
  GtkContainer *notes;

  LvCanvas *canvas;
  LvErrand *errand;
  LvFindings *findings; /* a row's index is its finding's */
};

G_DEFINE_FINAL_TYPE(LvFindingsPane, lv_findings_pane, GTK_TYPE_BOX)

typedef struct {
  LvFindings *findings; /* or else `error` */
  GError *error;
} Outcome;

static void show_evidence(LvFindingsPane *self, GtkListBoxRow *row) {
  const LvFinding *finding =
      &g_array_index(self->findings->list, LvFinding, gtk_list_box_row_get_index(row));
  LvDocument *document = lv_canvas_get_document(self->canvas);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  const LvTrace *trace = finding->kind == LV_FINDING_CLOCKS
                             ? lv_document_use_recorded_times(document, view)
                             : lv_document_use_corrected_times(document, view);
  lv_view_show_all(view);
  lv_selection_clear(&view->selection);
  lv_view_show_origin(view, trace, finding->stop == LV_NONE ? finding->origin : LV_NO_ORIGIN);
  view->chart = finding->chart;
  if (finding->options)
    lv_view_set_chart_options(view, finding->chart, (LvOptionValues)finding->options);
  view->shows_waits = finding->stop != LV_NONE || finding->kind == LV_FINDING_DEPENDENCIES;
  view->shows_messages |= finding->kind == LV_FINDING_CLOCKS;
  lv_document_set_view(document, view);
  if (finding->stop != LV_NONE)
    lv_canvas_explain_stop(self->canvas, finding->stop);
}

static void add_card(LvFindingsPane *self, const LvFinding *finding) {
  const LvTrace *trace = lv_document_get_trace(lv_canvas_get_document(self->canvas));
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/finding-card.ui");
  g_autofree char *time = lv_format_duration(trace, finding->ticks);
  g_autofree char *summary = lv_name_dup_wrappable(finding->summary);
  g_autofree char *stake = g_strdup_printf(_("%s at stake"), time);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "kind")),
                     _(lv_finding_terms[finding->kind].label));
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "summary")), summary);
  gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, "stake")), stake);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(gtk_builder_get_object(builder, "share")),
                                (double)finding->ticks / (double)self->findings->duration);
  GtkWidget *row = GTK_WIDGET(gtk_builder_get_object(builder, "row"));
  atk_object_set_name(gtk_widget_get_accessible(row), finding->summary);
  gtk_container_add(GTK_CONTAINER(self->list), row);
}

static void add_note(LvFindingsPane *self, const char *text, bool is_verdict) {
  g_autofree char *brief = lv_name_dup_wrappable(text);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", brief, "wrap", TRUE,
                                  "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL);
  gtk_style_context_add_class(gtk_widget_get_style_context(label), is_verdict ? "heading" : "note");
  gtk_container_add(self->notes, label);
}

static void show_outcome(void *owner, void *result) {
  LvFindingsPane *self = owner;
  Outcome *outcome = result;
  if (!outcome->findings) {
    gtk_label_set_text(GTK_LABEL(self->busy), outcome->error->message);
    lv_work_bar_offer(self->work);
    return;
  }
  gtk_widget_hide(self->busy);
  lv_work_bar_end(self->work);
  const LvFindings *findings = self->findings = g_steal_pointer(&outcome->findings);
  for (guint i = 0; i < findings->list->len; i++)
    add_card(self, &g_array_index(findings->list, LvFinding, i));
  gtk_widget_set_visible(GTK_WIDGET(self->list), findings->list->len > 0);
  for (guint i = 0; i < findings->notes->len; i++)
    add_note(self, findings->notes->pdata[i], i == 0 && findings->list->len == 0);
  g_signal_emit_by_name(self, "found");
}

static void *find(void *trace, GCancellable *cancellable, GError **error) {
  return lv_findings_new(trace, cancellable, error);
}

static void *look(void *trace, GCancellable *cancellable) {
  Outcome *outcome = g_new0(Outcome, 1);
  outcome->findings =
      lv_work_run(find, trace, (GDestroyNotify)lv_findings_free, cancellable, &outcome->error);
  return outcome;
}

static void free_outcome(void *data) {
  Outcome *outcome = data;
  g_clear_pointer(&outcome->findings, lv_findings_free);
  g_clear_error(&outcome->error);
  g_free(outcome);
}

static LvTrace *trace_of(LvFindingsPane *self) {
  return lv_document_get_recorded_trace(lv_canvas_get_document(self->canvas));
}

static void start(LvFindingsPane *self) {
  gtk_label_set_text(GTK_LABEL(self->busy), _("Looking for what stands out…"));
  lv_errand_request(self->errand, lv_trace_ref(trace_of(self)));
  lv_work_bar_begin(self->work, lv_errand_get_headway(self->errand));
}

static void cancel(LvFindingsPane *self) {
  lv_errand_cancel(self->errand);
  gtk_label_set_text(GTK_LABEL(self->busy), _("In a trace this large, looking for what stands out "
                                              "takes a while and may need room on the disk."));
  lv_work_bar_offer(self->work);
}

static void on_settled(LvFindingsPane *self, LvCanvas *canvas) {
  g_signal_handlers_disconnect_by_func(canvas, on_settled, self);
  if (!self->errand)
    return;
  if (lv_graph_is_costly(trace_of(self)))
    cancel(self);
  else
    start(self);
}

void lv_findings_pane_set_canvas(LvFindingsPane *self, LvCanvas *canvas) {
  self->canvas = canvas;
  g_signal_connect_object(canvas, "settled", G_CALLBACK(on_settled), self, G_CONNECT_SWAPPED);
}

unsigned lv_findings_pane_count(LvFindingsPane *self) {
  return self->findings ? self->findings->list->len : 0;
}

static void lv_findings_pane_destroy(GtkWidget *widget) {
  LvFindingsPane *self = LV_FINDINGS_PANE(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->findings, lv_findings_free);
  GTK_WIDGET_CLASS(lv_findings_pane_parent_class)->destroy(widget);
}

static void lv_findings_pane_class_init(LvFindingsPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_findings_pane_destroy;
  g_signal_new("found", LV_TYPE_FINDINGS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
               0);
  g_type_ensure(LV_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/findings-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvFindingsPane, busy);
  gtk_widget_class_bind_template_child(widget_class, LvFindingsPane, work);
  gtk_widget_class_bind_template_child(widget_class, LvFindingsPane, list);
  gtk_widget_class_bind_template_child(widget_class, LvFindingsPane, notes);
  gtk_widget_class_bind_template_callback(widget_class, show_evidence);
  gtk_widget_class_bind_template_callback(widget_class, start);
  gtk_widget_class_bind_template_callback(widget_class, cancel);
}

static void lv_findings_pane_init(LvFindingsPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->errand =
      lv_errand_new(look, (GDestroyNotify)lv_trace_unref, free_outcome, show_outcome, self);
  lv_errand_lower_priority(self->errand);
}
