#include "ui/analyses/filter-dialog.h"

#include <glib/gi18n.h>

#include "analysis/filter/filter-choice.h"
#include "analysis/filter/filter-file.h"
#include "analysis/names.h"
#include "ui/errand.h"
#include "ui/export/output.h"

#define MOST_LISTED 1000
#define ENDING ".filter"

enum {
  REGION,
  IS_TICKED,
  NAME,
  CALLS,
  MEAN,
  SHARE,
  COMMUNICATES,
  N_COLUMNS
};

struct _LvFilterDialog {
  GtkDialog parent_instance;
  GtkListStore *rows;
  GtkTreeView *list;
  GtkLabel *saving;
  GtkLabel *notes;
  LvDocument *document;
  LvErrand *errand;
  LvFilterPlan *plan; /* NULL until the worker is done */
  GtkFileChooserNative *chooser;
};

G_DEFINE_FINAL_TYPE(LvFilterDialog, lv_filter_dialog, GTK_TYPE_DIALOG)

/* Planning, on a worker */

typedef struct {
  LvTrace *trace;
  GArray *names;
} Question;

static void question_free(void *data) {
  Question *question = data;
  lv_trace_unref(question->trace);
  g_array_unref(question->names);
  g_free(question);
}

static void *make_plan(void *data, GCancellable *cancellable) {
  const Question *question = data;
  LvFilterPlan *plan = lv_filter_plan_new(question->trace, cancellable);
  if (!plan)
    return NULL;
  g_autofree bool *is_named = g_new0(bool, question->trace->n_strings);
  for (guint i = 0; i < question->names->len; i++)
    is_named[g_array_index(question->names, LvId, i)] = true;
  for (size_t i = 0; i < plan->n_regions; i++)
    plan->regions[i].is_excluded = is_named[plan->regions[i].name];
  if (lv_filter_plan_saving(plan).n_regions == 0)
    lv_filter_choose(plan, NULL);
  return plan;
}

/* The list */

static void show_saving(LvFilterDialog *self) {
  g_autofree char *summary = lv_filter_plan_dup_summary(self->plan);
  gtk_label_set_text(self->saving, summary);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(self), GTK_RESPONSE_ACCEPT,
                                    lv_filter_plan_saving(self->plan).n_regions > 0);
}

static void list_region(LvFilterDialog *self, size_t index) {
  const LvTrace *trace = self->plan->trace;
  const LvFilterRegion *region = &self->plan->regions[index];
  g_autofree char *name = lv_name_dup_display(lv_trace_string(trace, region->name));
  g_autofree char *calls = lv_format_count(region->calls);
  g_autofree char *mean =
      lv_format_seconds(lv_filter_region_mean(region) / (double)trace->info.ticks_per_second);
  g_autofree char *share = lv_format_ratio(lv_filter_plan_share(self->plan, region->records));
  gtk_list_store_insert_with_values(self->rows, NULL, -1, REGION, (guint)index, IS_TICKED,
                                    region->is_excluded, NAME, name, CALLS, calls, MEAN, mean,
                                    SHARE, share, COMMUNICATES,
                                    region->leads_to_communication ? _("Yes") : _("No"), -1);
}

static void show_notes(LvFilterDialog *self) {
  g_autoptr(GString) text = g_string_new(_("MPI, OpenMP and other runtimes always stay."));
  for (guint i = 0; i < self->plan->notes->len; i++)
    g_string_append_printf(text, " %s", (const char *)self->plan->notes->pdata[i]);
  if (self->plan->n_regions > MOST_LISTED) {
    g_autofree char *listed = lv_format_count(MOST_LISTED);
    g_autofree char *all = lv_format_count(self->plan->n_regions);
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("The list shows %s of %s regions."), listed, all);
  }
  gtk_label_set_text(self->notes, text->str);
}

/* The ticked regions come first. */
static void on_planned(void *owner, void *plan) {
  LvFilterDialog *self = owner;
  self->plan = lv_filter_plan_ref(plan);
  size_t n_listed = 0;
  for (int is_ticked = 1; is_ticked >= 0; is_ticked--) {
    for (size_t i = 0; i < self->plan->n_regions && n_listed < MOST_LISTED; i++) {
      if (self->plan->regions[i].is_excluded == is_ticked) {
        list_region(self, i);
        n_listed++;
      }
    }
  }
  gtk_tree_view_set_model(self->list, GTK_TREE_MODEL(self->rows));
  gtk_tree_view_set_search_column(self->list, NAME);
  show_notes(self);
  show_saving(self);
}

static void on_toggled(LvFilterDialog *self, const char *path) {
  GtkTreeIter iter;
  guint index = 0;
  gtk_tree_model_get_iter_from_string(GTK_TREE_MODEL(self->rows), &iter, path);
  gtk_tree_model_get(GTK_TREE_MODEL(self->rows), &iter, REGION, &index, -1);
  LvFilterRegion *region = &self->plan->regions[index];
  region->is_excluded = !region->is_excluded;
  gtk_list_store_set(self->rows, &iter, IS_TICKED, region->is_excluded, -1);
  show_saving(self);
}

static void add_text_column(GtkTreeView *list, const char *title, int id) {
  const float alignment = id == NAME || id == COMMUNICATES ? 0 : 1;
  GtkCellRenderer *cell = gtk_cell_renderer_text_new();
  g_object_set(cell, "xalign", alignment, "xpad", 6, "ellipsize",
               id == NAME ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE, NULL);
  GtkTreeViewColumn *column =
      gtk_tree_view_column_new_with_attributes(title, cell, "text", id, NULL);
  gtk_tree_view_column_set_alignment(column, alignment);
  gtk_tree_view_column_set_expand(column, id == NAME);
  gtk_tree_view_append_column(list, column);
}

/* Saving */

typedef struct {
  LvFilterPlan *plan;
  char *path;
} Export;

static void export_free(void *data) {
  Export *export = data;
  lv_filter_plan_free(export->plan);
  g_free(export->path);
  g_free(export);
}

static bool write_file(void *data, GError **error) {
  const Export *export = data;
  g_autofree char *text = lv_filter_file_dup_text(export->plan);
  return g_file_set_contents(export->path, text, -1, error);
}

/* The dialog closes, so nothing changes the plan while it is written. */
static void on_file_chosen(LvFilterDialog *self, int response) {
  static const LvOutputSteps steps = {.make = write_file, .free = export_free};
  LvWindow *window = LV_WINDOW(gtk_window_get_transient_for(GTK_WINDOW(self)));
  g_autofree char *path = lv_output_dup_chosen_path(self->chooser, response);
  g_clear_object(&self->chooser);
  if (!path ||
      !lv_output_accepts_path(window, self->document, path,
                              g_str_has_suffix(path, ENDING) || g_str_has_suffix(path, ".filt")))
    return;
  Export *export = g_new(Export, 1);
  *export = (Export){lv_filter_plan_ref(self->plan), g_strdup(path)};
  lv_output_start(window, &steps, export, path);
  gtk_widget_destroy(GTK_WIDGET(self));
}

static void lv_filter_dialog_response(GtkDialog *dialog, int response) {
  LvFilterDialog *self = LV_FILTER_DIALOG(dialog);
  if (response != GTK_RESPONSE_ACCEPT) {
    gtk_widget_destroy(GTK_WIDGET(self));
  } else if (!self->chooser) {
    g_autofree char *name = lv_output_dup_name(self->document, ENDING);
    self->chooser = lv_output_new_chooser(GTK_WINDOW(self), _("Save Filter"), name);
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_file_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
  }
}

/* The dialog */

void lv_filter_dialog_show(LvWindow *window, LvTrace *trace, GArray *names) {
  LvFilterDialog *self =
      g_object_new(LV_TYPE_FILTER_DIALOG, "use-header-bar", TRUE, "transient-for", window, NULL);
  self->document = g_object_ref(lv_trace_page_get_document(lv_window_get_page(window)));
  gtk_dialog_add_buttons(GTK_DIALOG(self), _("_Cancel"), GTK_RESPONSE_CANCEL, _("_Save…"),
                         GTK_RESPONSE_ACCEPT, NULL);
  gtk_dialog_set_default_response(GTK_DIALOG(self), GTK_RESPONSE_ACCEPT);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(self), GTK_RESPONSE_ACCEPT, FALSE);
  Question *question = g_new(Question, 1);
  *question = (Question){lv_trace_ref(trace), names};
  lv_errand_request(self->errand, question);
  gtk_widget_grab_focus(GTK_WIDGET(self->list));
  gtk_window_present(GTK_WINDOW(self));
}

static void lv_filter_dialog_destroy(GtkWidget *widget) {
  LvFilterDialog *self = LV_FILTER_DIALOG(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_pointer(&self->plan, lv_filter_plan_free);
  if (self->chooser)
    gtk_native_dialog_destroy(GTK_NATIVE_DIALOG(self->chooser));
  g_clear_object(&self->chooser);
  g_clear_object(&self->rows);
  g_clear_object(&self->document);
  GTK_WIDGET_CLASS(lv_filter_dialog_parent_class)->destroy(widget);
}

static void lv_filter_dialog_class_init(LvFilterDialogClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_filter_dialog_destroy;
  GTK_DIALOG_CLASS(class)->response = lv_filter_dialog_response;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/filter-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, LvFilterDialog, list);
  gtk_widget_class_bind_template_child(widget_class, LvFilterDialog, saving);
  gtk_widget_class_bind_template_child(widget_class, LvFilterDialog, notes);
}

static void lv_filter_dialog_init(LvFilterDialog *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->errand = lv_errand_new(make_plan, question_free, (GDestroyNotify)lv_filter_plan_free,
                               on_planned, self);
  self->rows = gtk_list_store_new(N_COLUMNS, G_TYPE_UINT, G_TYPE_BOOLEAN, G_TYPE_STRING,
                                  G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING);
  GtkCellRenderer *tick = gtk_cell_renderer_toggle_new();
  g_signal_connect_swapped(tick, "toggled", G_CALLBACK(on_toggled), self);
  gtk_tree_view_insert_column_with_attributes(self->list, -1, _("Left out"), tick, "active",
                                              IS_TICKED, NULL);
  add_text_column(self->list, _("State"), NAME);
  add_text_column(self->list, _("Calls"), CALLS);
  add_text_column(self->list, _("Mean"), MEAN);
  add_text_column(self->list, _("Records"), SHARE);
  add_text_column(self->list, _("Communicates"), COMMUNICATES);
}
