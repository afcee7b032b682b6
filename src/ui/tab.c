#include "ui/tab.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "ui/arrivals.h"
#include "ui/closing.h"
#include "ui/file-watch.h"
#include "ui/lone-file.h"
#include "ui/open-dialogs.h"
#include "ui/overlay-scrollbars.h"
#include "ui/page-saving.h"
#include "ui/progress-card.h"
#include "ui/recent-list.h"
#include "ui/sample.h"
#include "ui/settings.h"
#include "ui/trace-name.h"
#include "ui/view-errand.h"

struct _LvTab {
  GtkOverlay parent_instance;
  GtkBox *content;
  GtkWidget *reload_offer;
  LvProgressCard *progress;
  GtkWidget *label;
  GtkLabel *title;
  GtkWidget *spinner;
  LvTracePage *page;
  GPtrArray *loads; /* an LvRunLoad for each run of the next page; NULL unless it is loading */
  LvPurpose purpose;
  LvErrand *transfer;
  LvDocument *transfer_target;
  GPtrArray *watches;
  char *first_path; /* watched since the first load began */
  char *view_path;
  GHashTable *indexes; /* by a trace's path, the index that the user named, while that fits */
};

G_DEFINE_FINAL_TYPE(LvTab, lv_tab, GTK_TYPE_OVERLAY)

static guint changed_signal;

LvTracePage *lv_tab_get_page(LvTab *self) {
  return self->page;
}

const char *lv_tab_get_title(LvTab *self) {
  return gtk_label_get_text(self->title);
}

GtkWidget *lv_tab_get_label(LvTab *self) {
  return self->label;
}

bool lv_tab_is_loading(LvTab *self) {
  return self->loads != NULL;
}

static guint count_runs(LvTab *self) {
  return self->page ? lv_coupling_count(lv_trace_page_get_coupling(self->page)) : 0;
}

static LvDocument *run_at(LvTab *self, guint place) {
  return lv_coupling_get(lv_trace_page_get_coupling(self->page), place);
}

static void watch_file(LvTab *self, const char *path) {
  if (lv_sample_has_path(path))
    return;
  LvFileWatch *watch = lv_file_watch_new(path);
  g_signal_connect_object(watch, "changed", G_CALLBACK(gtk_widget_show), self->reload_offer,
                          G_CONNECT_SWAPPED);
  g_ptr_array_add(self->watches, watch);
}

static void watch_runs(LvTab *self) {
  g_ptr_array_set_size(self->watches, 0);
  for (guint i = 0; i < count_runs(self); i++)
    if (!lv_document_get_hypothesis(run_at(self, i)))
      watch_file(self, lv_document_get_path(run_at(self, i)));
}

static void name_after_runs(LvTab *self) {
  g_autoptr(GString) titles = g_string_new(NULL);
  g_autoptr(GString) places = g_string_new(NULL);
  for (guint i = 0; i < count_runs(self); i++) {
    g_autofree char *title = lv_document_dup_title(run_at(self, i));
    g_autofree char *place = lv_name_dup_printable(lv_document_get_path(run_at(self, i)));
    g_string_append_printf(titles, "%s%s", i > 0 ? " · " : "", title);
    g_string_append_printf(places, "%s%s", i > 0 ? "\n" : "",
                           lv_document_get_hypothesis(run_at(self, i)) ?: place);
  }
  gtk_label_set_text(self->title, titles->str);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), places->str);
}

static void stop_loading(LvTab *self) {
  g_autoptr(GPtrArray) loads = g_steal_pointer(&self->loads);
  for (guint i = 0; loads && i < loads->len; i++) {
    g_signal_handlers_disconnect_by_data(loads->pdata[i], self);
    if (lv_run_load_get_job(loads->pdata[i]))
      g_signal_handlers_disconnect_by_data(lv_run_load_get_job(loads->pdata[i]), self);
  }
}

static void show_loading(LvTab *self) {
  lv_progress_card_set_loads(self->progress, self->loads);
  gtk_widget_set_visible(self->spinner, self->loads != NULL);
  g_signal_emit(self, changed_signal, 0);
}

void lv_tab_cancel_loading(LvTab *self) {
  stop_loading(self);
  if (self->page)
    show_loading(self);
  else
    gtk_widget_destroy(GTK_WIDGET(self));
}

static void show_page(LvTab *self, GPtrArray *documents) {
  LvTracePage *old = self->page;
  if (old && gtk_widget_get_mapped(GTK_WIDGET(old)))
    lv_window_close_popovers(lv_window_of(self));
  /* The saved view is of other runs. */
  if (count_runs(self) != documents->len)
    g_clear_pointer(&self->view_path, g_free);
  lv_errand_cancel(self->transfer);
  self->page = lv_trace_page_new(documents);
  g_settings_bind(
      lv_settings_get(), "side-pane", lv_trace_page_get_side_pane(self->page), "visible",
      G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_NO_SENSITIVITY);
  gtk_box_pack_start(self->content, GTK_WIDGET(self->page), TRUE, TRUE, 0);
  if (old) {
    lv_trace_page_copy_side_pane(self->page, old);
    gtk_widget_destroy(GTK_WIDGET(old));
  }
  name_after_runs(self);
}

bool lv_tab_can_reload(LvTab *self) {
  for (guint i = 0; i < count_runs(self); i++)
    if (!lv_document_get_hypothesis(run_at(self, i)))
      return true;
  return false;
}

bool lv_tab_has_unsaved_bookmarks(LvTab *self) {
  for (guint i = 0; i < count_runs(self); i++)
    if (lv_document_has_unsaved_bookmarks(run_at(self, i)))
      return true;
  return false;
}

static void set_view_path(LvTab *self, const char *path) {
  char *copy = g_strdup(path);
  g_free(self->view_path);
  self->view_path = copy;
  lv_recent_list_remember(copy);
}

static void on_transferred(void *tab, void *result) {
  const LvViewed *viewed = result;
  lv_run_take_saved_view(LV_TAB(tab)->transfer_target, viewed->view);
  if (viewed->mismatch)
    lv_window_tell_error(tab, viewed->mismatch);
}

const char *lv_tab_get_view_path(LvTab *self) {
  return self->view_path;
}

bool lv_tab_save_view(LvTab *self, const char *path, GError **error) {
  if (!lv_page_save_view(self->page, path, error))
    return false;
  set_view_path(self, path);
  return true;
}

bool lv_tab_apply_view(LvTab *self, const char *path, GError **error) {
  g_autoptr(LvSavedView) saved = lv_saved_view_read(path, error);
  if (!saved)
    return false;
  self->transfer_target = lv_trace_page_get_document(self->page);
  if (saved->has_figure)
    lv_document_set_figure(run_at(self, 0), &saved->figure);
  lv_view_errand_request(self->transfer, saved->view,
                         lv_document_get_recorded_trace(self->transfer_target), NULL, true);
  return true;
}

static void remember_origin(LvTab *self, const GPtrArray *loads) {
  const char *view_path = lv_arrivals_get_view_path(loads);
  if (view_path)
    set_view_path(self, view_path);
  for (guint i = 0; !view_path && i < loads->len; i++) {
    LvLoadJob *job = lv_run_load_get_job(loads->pdata[i]);
    if (job && !lv_run_load_has_failed(loads->pdata[i]))
      lv_recent_list_remember(lv_load_job_get_path(job));
  }
}

static void on_load_ended(LvTab *self) {
  if (!lv_arrivals_have_ended(self->loads))
    return;
  g_autoptr(GPtrArray) loads = g_ptr_array_ref(self->loads);
  g_autoptr(GPtrArray) documents = lv_arrivals_dup_documents(loads, self->purpose);
  g_autofree char *complaints = lv_arrivals_dup_complaints(loads);
  LvWindow *window = lv_window_of(self);
  const char *index_note = lv_arrivals_note_indexes(loads, self->indexes);
  if (complaints || index_note)
    lv_notice_show_error(lv_window_get_notice(window), complaints ?: index_note);
  LvLoadJob *lone = loads->len == 1 ? lv_run_load_get_job(loads->pdata[0]) : NULL;
  if (lone && (complaints || !lv_run_load_has_failed(loads->pdata[0])))
    lv_lone_file_offer_folder(window, GTK_WIDGET(self), lv_load_job_get_path(lone),
                              lv_run_load_has_failed(loads->pdata[0])
                                  ? NULL
                                  : lv_document_get_recorded_trace(documents->pdata[0]));
  if (documents->len == count_runs(self) && !lv_arrivals_have_read_a_file(loads)) {
    lv_tab_cancel_loading(self);
    return;
  }
  stop_loading(self);
  const bool has_other_runs = documents->len != count_runs(self);
  const bool is_first = !self->page && lone;
  show_page(self, documents);
  if (has_other_runs && (!is_first || !g_str_equal(self->first_path, lv_load_job_get_path(lone))))
    watch_runs(self);
  if (self->purpose == LV_TO_SEE_SCALING && documents->len > 1)
    lv_analysis_pane_set_maximized(lv_trace_page_get_analysis_pane(self->page), true);
  remember_origin(self, loads);
  show_loading(self);
}

static void on_ambiguous(LvTab *self, const char *const *traces, LvLoadJob *job) {
  lv_open_dialog_show_choice(lv_window_of(self), lv_load_job_get_path(job), traces);
}

static void on_moved(LvTab *self, const char *path, LvLoadJob *job) {
  lv_open_dialog_ask_for_trace(lv_window_of(self), lv_load_job_get_view_path(job), path);
}

/* Takes `loads`. */
static void wait_for(LvTab *self, GPtrArray *loads, LvPurpose purpose) {
  stop_loading(self);
  lv_errand_cancel(self->transfer);
  self->loads = loads;
  self->purpose = purpose;
  for (guint i = 0; i < loads->len; i++) {
    LvLoadJob *job = lv_run_load_get_job(loads->pdata[i]);
    g_signal_connect_swapped(loads->pdata[i], "ended", G_CALLBACK(on_load_ended), self);
    if (!job)
      continue;
    g_signal_connect_swapped(job, "ambiguous", G_CALLBACK(on_ambiguous), self);
    g_signal_connect_swapped(job, "moved", G_CALLBACK(on_moved), self);
  }
  /* Taking them down is slow, and is better done while the files are read than afterwards. */
  if (self->page && !lv_arrivals_have_ended(loads))
    lv_analysis_pane_drop_hidden_pages(lv_trace_page_get_analysis_pane(self->page));
  show_loading(self);
  on_load_ended(self);
}

GPtrArray *lv_tab_dup_runs(LvTab *self) {
  GPtrArray *loads = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < (self->loads ? self->loads->len : count_runs(self)); i++)
    g_ptr_array_add(loads, self->loads ? g_object_ref(self->loads->pdata[i])
                                       : lv_run_load_new(NULL, run_at(self, i)));
  return loads;
}

void lv_tab_add_runs(LvTab *self, const GPtrArray *loads, LvPurpose purpose) {
  GPtrArray *all = lv_tab_dup_runs(self);
  for (guint i = 0; i < loads->len; i++)
    g_ptr_array_add(all, g_object_ref(loads->pdata[i]));
  wait_for(self, all, purpose);
}

void lv_tab_take_out(LvTab *self, LvDocument *document) {
  g_autoptr(GPtrArray) rest = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < count_runs(self); i++)
    if (run_at(self, i) != document)
      g_ptr_array_add(rest, lv_run_load_new(NULL, run_at(self, i)));
  if (lv_document_has_unsaved_bookmarks(document)) {
    g_autoptr(LvDocument) copy = lv_document_new_copy(document);
    lv_window_add_tab(lv_window_of(self), lv_tab_new_for_document(copy));
  }
  wait_for(self, g_steal_pointer(&rest), LV_TO_GO_ON);
}

void lv_tab_reload(LvTab *self, const char *time_unit) {
  gtk_widget_hide(self->reload_offer);
  lv_notice_dismiss(lv_window_get_notice(lv_window_of(self)));
  /* New watches forget the changes that this load will read. */
  watch_runs(self);
  GPtrArray *loads = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < count_runs(self); i++) {
    LvDocument *run = run_at(self, i);
    g_autoptr(LvLoadJob) job = NULL;
    if (time_unit ? run == lv_trace_page_get_document(self->page)
                  : !lv_document_get_hypothesis(run))
      job = lv_load_job_start_full(lv_document_get_path(run),
                                   time_unit ?: lv_document_get_time_unit(run),
                                   lv_document_get_event_types(run),
                                   g_hash_table_lookup(self->indexes, lv_document_get_path(run)));
    g_ptr_array_add(loads, lv_run_load_new(job, run));
  }
  wait_for(self, loads, LV_TO_VIEW);
}

LvTab *lv_tab_new(LvLoadJob *job) {
  LvTab *self = g_object_new(LV_TYPE_TAB, NULL);
  g_autofree char *title = lv_trace_dup_title(lv_load_job_get_path(job));
  gtk_label_set_text(self->title, title);
  self->first_path = g_strdup(lv_load_job_get_path(job));
  watch_file(self, self->first_path);
  wait_for(self, lv_arrivals_new(job), LV_TO_VIEW);
  return self;
}

LvTab *lv_tab_new_for_document(LvDocument *document) {
  LvTab *self = g_object_new(LV_TYPE_TAB, NULL);
  g_autoptr(GPtrArray) documents = g_ptr_array_new();
  g_ptr_array_add(documents, document);
  show_page(self, documents);
  watch_runs(self);
  show_loading(self);
  return self;
}

static gboolean on_label_pressed(LvTab *self, GdkEventButton *event) {
  if (event->type != GDK_BUTTON_PRESS || event->button != GDK_BUTTON_MIDDLE)
    return GDK_EVENT_PROPAGATE;
  lv_close_tab(self);
  return GDK_EVENT_STOP;
}

static void lv_tab_unrealize(GtkWidget *widget) {
  lv_overlay_scrollbars_unrealize(widget, GTK_WIDGET_CLASS(lv_tab_parent_class)->unrealize);
}

static void lv_tab_destroy(GtkWidget *widget) {
  LvTab *self = LV_TAB(widget);
  stop_loading(self);
  g_clear_pointer(&self->transfer, lv_errand_free);
  g_clear_pointer(&self->watches, g_ptr_array_unref);
  g_clear_pointer(&self->first_path, g_free);
  g_clear_pointer(&self->view_path, g_free);
  g_clear_pointer(&self->indexes, g_hash_table_unref);
  self->page = NULL;
  GTK_WIDGET_CLASS(lv_tab_parent_class)->destroy(widget);
}

static void lv_tab_class_init(LvTabClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->unrealize = lv_tab_unrealize;
  widget_class->destroy = lv_tab_destroy;
  changed_signal =
      g_signal_new("changed", LV_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_type_ensure(LV_TYPE_PROGRESS_CARD);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/loomview/Loomview/ui/tab.ui");
  gtk_widget_class_bind_template_child(widget_class, LvTab, content);
  gtk_widget_class_bind_template_child(widget_class, LvTab, reload_offer);
  gtk_widget_class_bind_template_child(widget_class, LvTab, progress);
  gtk_widget_class_bind_template_child(widget_class, LvTab, label);
  gtk_widget_class_bind_template_child(widget_class, LvTab, title);
  gtk_widget_class_bind_template_child(widget_class, LvTab, spinner);
  gtk_widget_class_bind_template_callback(widget_class, on_label_pressed);
  gtk_widget_class_bind_template_callback(widget_class, lv_close_tab);
  gtk_widget_class_bind_template_callback(widget_class, gtk_widget_hide);
}

static void lv_tab_init(LvTab *self) {
  self->transfer = lv_view_errand_new(on_transferred, self);
  self->watches = g_ptr_array_new_with_free_func(g_object_unref);
  self->indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  gtk_widget_init_template(GTK_WIDGET(self));
}
