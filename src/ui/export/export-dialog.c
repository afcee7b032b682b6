#include "ui/export/export-dialog.h"

#include <glib/gi18n.h>

#include "render/charts/chart.h"
#include "render/figures/figure-command.h"
#include "render/saving/saved-view.h"
#include "ui/closing.h"
#include "ui/export/figure-form.h"
#include "ui/export/figure-output.h"
#include "ui/export/figure-preview.h"
#include "ui/export/output.h"
#include "ui/feedback.h"

/* Pixels of the figure to one on screen: sharp on a slide or a dense display. */
#define SCREEN_SCALE 2

struct _LvExportDialog {
  GtkDialog parent_instance;
  LvFigureForm *form;
  LvFigurePreview *preview;
  GtkLabel *problem;
  GtkWidget *export_button;
  GtkWidget *copy_button;
  GtkStack *footer;
  GtkWidget *command_row;
  GtkWidget *save_row;
  GtkEntry *command;
  GtkFileChooserNative *chooser;
  LvDocument *document;
  LvTab *tab;
  LvFigureSubject *subject; /* as it was when the dialog opened */
};

G_DEFINE_FINAL_TYPE(LvExportDialog, lv_export_dialog, GTK_TYPE_DIALOG)

static LvWindow *window_of(LvExportDialog *self) {
  return LV_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
}

static LvCanvas *canvas_of(LvWindow *window) {
  return lv_trace_page_get_canvas(lv_window_get_page(window));
}

/* It keeps the settings of a comparison's figure. */
static LvDocument *first_of(LvDocument *document) {
  return lv_coupling_of(document) ? lv_coupling_get(lv_coupling_of(document), 0) : document;
}

/* Or NULL. */
static const LvChartKind *open_chart_of(LvWindow *window) {
  return lv_chart_kind_find(lv_document_get_view(lv_canvas_get_document(canvas_of(window)))->chart);
}

static LvCanvas *canvas_of_chart(LvWindow *window) {
  LvRunStack *runs = lv_trace_page_get_runs(lv_window_get_page(window));
  LvCoupling *coupling = lv_trace_page_get_coupling(lv_window_get_page(window));
  return lv_coupling_shares_chart(coupling, open_chart_of(window))
             ? lv_run_stack_get_parts(runs, 0)->canvas
             : canvas_of(window);
}

static GtkWidget *timelines_of(LvWindow *window) {
  LvTracePage *page = lv_window_get_page(window);
  return lv_trace_page_is_comparison(page) ? GTK_WIDGET(lv_trace_page_get_runs(page))
                                           : GTK_WIDGET(canvas_of(window));
}

static LvFigureSettings settings_of(LvCanvas *canvas, const LvChartKind *chart) {
  const LvFigureSettings *kept = lv_document_get_figure(first_of(lv_canvas_get_document(canvas)));
  LvFigureSettings settings = kept ? *kept : lv_figure_settings_of_preset(LV_FIGURE_ONE_COLUMN);
  settings.screen_height = lv_layout_height(lv_canvas_get_layout(canvas));
  settings.chart = chart;
  return settings;
}

static LvFigureSettings as_large_as(LvFigureSettings settings, GtkWidget *area) {
  lv_figure_settings_apply_preset(&settings, LV_FIGURE_SCREEN);
  settings.width = SCREEN_SCALE * gtk_widget_get_allocated_width(area);
  settings.height = SCREEN_SCALE * gtk_widget_get_allocated_height(area);
  settings.dpi *= SCREEN_SCALE;
  return settings;
}

static char *dup_figure_name(LvExportDialog *self) {
  const LvFigureSettings *settings = lv_figure_form_get_settings(self->form);
  g_autofree char *ending =
      g_strconcat(settings->chart ? "-" : "", settings->chart ? settings->chart->name : "", ".",
                  lv_figure_format_names[settings->format], NULL);
  return lv_output_dup_name(self->document, ending);
}

/* Why there is no figure, or NULL if there is one. */
static void show_failure(LvExportDialog *self, const char *message) {
  lv_feedback_say(self->problem, message);
  gtk_widget_set_sensitive(GTK_WIDGET(self->preview), !message);
  gtk_widget_set_sensitive(GTK_WIDGET(self->footer), !message);
  gtk_widget_set_sensitive(self->export_button, !message);
  gtk_widget_set_sensitive(self->copy_button, !message);
}

/* NULL offers to save the view. */
static void show_command(LvExportDialog *self, const char *command) {
  gtk_entry_set_text(self->command, command ? command : "");
  gtk_stack_set_visible_child(self->footer, command ? self->command_row : self->save_row);
}

static char *dup_command(LvExportDialog *self) {
  g_autofree char *output = dup_figure_name(self);
  return lv_figure_subject_dup_command(self->subject, lv_figure_form_get_settings(self->form),
                                       output);
}

static void follow_form(LvExportDialog *self) {
  const LvFigureSettings *settings = lv_figure_form_get_settings(self->form);
  g_autoptr(GError) error = NULL;
  const bool is_valid = lv_figure_settings_check(settings, &error);
  show_failure(self, is_valid ? NULL : error->message);
  if (!is_valid)
    return;
  lv_document_set_figure(first_of(self->document), settings);
  lv_figure_preview_show(self->preview, self->subject, settings);
  gtk_widget_set_visible(GTK_WIDGET(self->footer),
                         lv_figure_subject_is_of_files(self->subject, settings));
  g_autofree char *command = dup_command(self);
  show_command(self, command);
}

/* Returns whether the settings are fit for a figure. */
static bool commit_form(LvExportDialog *self) {
  lv_figure_form_commit(self->form);
  return gtk_widget_get_sensitive(self->export_button);
}

static void copy_figure(LvExportDialog *self) {
  if (!commit_form(self))
    return;
  lv_figure_output_to_clipboard(window_of(self), self->subject,
                                lv_figure_form_get_settings(self->form));
  gtk_widget_destroy(GTK_WIDGET(self));
}

static void copy_command(LvExportDialog *self) {
  if (!commit_form(self))
    return;
  gtk_clipboard_set_text(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD),
                         gtk_entry_get_text(self->command), -1);
  /* This shows what was copied. */
  gtk_widget_grab_focus(GTK_WIDGET(self->command));
  gtk_editable_select_region(GTK_EDITABLE(self->command), 0, -1);
}

static void on_figure_file_chosen(LvExportDialog *self, int response) {
  g_autofree char *path = lv_output_dup_chosen_path(self->chooser, response);
  if (!path)
    return;
  LvFigureSettings settings = *lv_figure_form_get_settings(self->form);
  if (lv_output_accepts_path(window_of(self), self->document, path,
                             lv_figure_format_of_path(path, &settings.format)))
    lv_figure_output_to_file(window_of(self), self->subject, &settings, path);
  gtk_widget_destroy(GTK_WIDGET(self));
}

static void on_view_file_chosen(LvExportDialog *self, int response) {
  g_autofree char *path = lv_output_dup_chosen_path(self->chooser, response);
  if (!path || !lv_tab_get_page(self->tab))
    return;
  /* A chart may have stayed with a range that the timeline has left. */
  const LvFigureSettings *settings = lv_figure_form_get_settings(self->form);
  if (settings->chart)
    lv_document_set_view(self->document, lv_figure_subject_get_view(self->subject, settings));
  g_autoptr(GError) error = NULL;
  if (lv_tab_save_view(self->tab, path, &error)) {
    g_autofree char *output = dup_figure_name(self);
    g_autofree char *command = lv_figure_dup_saved_command(path, output);
    show_command(self, command);
    gtk_widget_grab_focus(GTK_WIDGET(self->command));
  }
  lv_feedback_say(self->problem, error ? error->message : NULL);
}

static void choose_file(LvExportDialog *self, const char *title, const char *name,
                        void (*on_response)(LvExportDialog *self, int response)) {
  g_clear_object(&self->chooser);
  self->chooser = lv_output_new_chooser(GTK_WINDOW(self), title, name);
  g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_response), self,
                          G_CONNECT_SWAPPED);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void choose_figure_file(LvExportDialog *self) {
  g_autofree char *name = dup_figure_name(self);
  if (commit_form(self))
    choose_file(self, _("Export Picture"), name, on_figure_file_chosen);
}

static void choose_view_file(LvExportDialog *self) {
  g_autofree char *name = lv_output_dup_name(self->document, LV_SAVED_VIEW_SUFFIX);
  if (commit_form(self))
    choose_file(self, _("Save View"), name, on_view_file_chosen);
}

/* This and copy_as_on_screen take `subject`. */
static void show(LvWindow *window, LvCanvas *canvas, LvFigureSubject *subject,
                 const LvChartKind *chart, GtkWidget *area) {
  LvExportDialog *self =
      g_object_new(LV_TYPE_EXPORT_DIALOG, "use-header-bar", TRUE, "transient-for", window, NULL);
  self->document = g_object_ref(lv_canvas_get_document(canvas));
  self->tab = g_object_ref(lv_window_get_tab(window));
  self->subject = subject;
  const LvFigureSettings settings = settings_of(canvas, chart);
  const LvFigureSettings as_on_screen = as_large_as(settings, area);
  lv_figure_form_fill(self->form, &settings, &as_on_screen);
  follow_form(self);
  gtk_widget_grab_default(self->export_button);
  /* GtkDialog strips this class from the buttons of a template. */
  gtk_style_context_add_class(gtk_widget_get_style_context(self->export_button),
                              GTK_STYLE_CLASS_SUGGESTED_ACTION);
  gtk_widget_grab_focus(self->export_button);
  gtk_window_present(GTK_WINDOW(self));
}

static void copy_as_on_screen(LvWindow *window, LvFigureSubject *subject, const LvChartKind *chart,
                              GtkWidget *area) {
  const LvFigureSettings settings = as_large_as(settings_of(canvas_of(window), chart), area);
  lv_figure_output_to_clipboard(window, subject, &settings);
  lv_figure_subject_unref(subject);
}

static LvFigureSubject *new_plain_subject(LvCanvas *canvas) {
  return lv_figure_subject_new(canvas, lv_document_get_view(lv_canvas_get_document(canvas)), NULL);
}

void lv_export_dialog_show(LvWindow *window) {
  LvCanvas *canvas = canvas_of(window);
  const LvFigureSettings *last = lv_document_get_figure(first_of(lv_canvas_get_document(canvas)));
  const LvChartKind *chart = last && last->chart == open_chart_of(window) ? last->chart : NULL;
  show(window, canvas, new_plain_subject(canvas), chart, timelines_of(window));
}

void lv_export_to_clipboard(LvWindow *window) {
  LvCanvas *canvas = canvas_of(window);
  copy_as_on_screen(window, new_plain_subject(canvas), NULL, timelines_of(window));
}

void lv_export_dialog_show_chart(LvWindow *window, GtkWidget *area, const LvView *view,
                                 GPtrArray *others) {
  show(window, canvas_of_chart(window),
       lv_figure_subject_new(canvas_of_chart(window), view, others), open_chart_of(window), area);
}

void lv_export_chart_to_clipboard(LvWindow *window, GtkWidget *area, const LvView *view,
                                  GPtrArray *others) {
  copy_as_on_screen(window, lv_figure_subject_new(canvas_of_chart(window), view, others),
                    open_chart_of(window), area);
}

static void lv_export_dialog_destroy(GtkWidget *widget) {
  LvExportDialog *self = LV_EXPORT_DIALOG(widget);
  if (self->chooser)
    gtk_native_dialog_hide(GTK_NATIVE_DIALOG(self->chooser));
  g_clear_object(&self->chooser);
  GTK_WIDGET_CLASS(lv_export_dialog_parent_class)->destroy(widget);
  g_clear_object(&self->document);
  g_clear_object(&self->tab);
  g_clear_pointer(&self->subject, lv_figure_subject_unref);
}

static void lv_export_dialog_class_init(LvExportDialogClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_export_dialog_destroy;
  g_type_ensure(LV_TYPE_FIGURE_FORM);
  g_type_ensure(LV_TYPE_FIGURE_PREVIEW);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/export-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, form);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, preview);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, problem);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, export_button);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, copy_button);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, footer);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, command_row);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, save_row);
  gtk_widget_class_bind_template_child(widget_class, LvExportDialog, command);
  gtk_widget_class_bind_template_callback(widget_class, lv_close_window);
  gtk_widget_class_bind_template_callback(widget_class, follow_form);
  gtk_widget_class_bind_template_callback(widget_class, show_failure);
  gtk_widget_class_bind_template_callback(widget_class, copy_figure);
  gtk_widget_class_bind_template_callback(widget_class, copy_command);
  gtk_widget_class_bind_template_callback(widget_class, choose_figure_file);
  gtk_widget_class_bind_template_callback(widget_class, choose_view_file);
}

static void lv_export_dialog_init(LvExportDialog *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
