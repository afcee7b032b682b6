#include "ui/tab.h"

#include <glib/gi18n.h>

#include "analysis/waiting/clocks.h"
#include "readers/load.h"
#include "render/view-transfer.h"
#include "ui/closing.h"
#include "ui/errand.h"
#include "ui/file-watch.h"
#include "ui/lone-file.h"
#include "ui/open-dialogs.h"
#include "ui/progress-card.h"
#include "ui/recent-list.h"
#include "ui/sample.h"
#include "ui/settings.h"
#include "ui/trace-name.h"

struct _LvTab {
  GtkOverlay parent_instance;
  GtkBox *content;
  GtkWidget *reload_offer;
  LvProgressCard *progress;
  GtkWidget *label;
  GtkLabel *title;
  GtkWidget *spinner;
  LvTracePage *page;
  LvLoadJob *job;
  LvErrand *transfer;
  LvFileWatch *watch;
  char *path;
  char *time_unit; /* the one the user chose for the page, or NULL */
  GStrv event_types;
  char *view_path;
  LvBookmarks *saved_bookmarks;
};

G_DEFINE_FINAL_TYPE(LvTab, lv_tab, GTK_TYPE_OVERLAY)

static guint changed_signal;

LvTracePage *lv_tab_get_page(LvTab *self) {
  return self->page;
}

GStrv lv_tab_dup_reader_options(LvTab *self) {
  return lv_reader_options_new(self->time_unit, (const char *const *)self->event_types);
}

const char *lv_tab_get_title(LvTab *self) {
  return gtk_label_get_text(self->title);
}

GtkWidget *lv_tab_get_label(LvTab *self) {
  return self->label;
}

bool lv_tab_is_loading(LvTab *self) {
  return self->job != NULL;
}

static LvWindow *window_of(LvTab *self) {
  return LV_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(self)));
}

static void watch_file(LvTab *self) {
  g_clear_object(&self->watch);
  if (lv_sample_has_path(self->path))
    return;
  self->watch = lv_file_watch_new(self->path);
  g_signal_connect_object(self->watch, "changed", G_CALLBACK(gtk_widget_show), self->reload_offer,
                          G_CONNECT_SWAPPED);
}

static void set_path(LvTab *self, const char *path) {
  if (g_strcmp0(self->path, path) == 0)
    return;
  g_free(self->path);
  self->path = g_strdup(path);
  g_autofree char *title = lv_trace_dup_title(path);
  g_autofree char *place = g_filename_display_name(path);
  gtk_label_set_text(self->title, title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), place);
  watch_file(self);
}

static void set_job(LvTab *self, LvLoadJob *job) {
  if (self->job)
    lv_load_job_cancel(self->job);
  lv_errand_cancel(self->transfer);
  g_set_object(&self->job, job);
  lv_progress_card_set_job(self->progress, job);
  gtk_widget_set_visible(self->spinner, job != NULL);
  g_signal_emit(self, changed_signal, 0);
}

void lv_tab_cancel_loading(LvTab *self) {
  if (self->page)
    set_job(self, NULL);
  else
    gtk_widget_destroy(GTK_WIDGET(self));
}

static void show_page(LvTab *self, LvDocument *document) {
  LvTracePage *old = self->page;
  self->page = lv_trace_page_new(document);
  g_settings_bind(
      lv_settings_get(), "side-pane", lv_trace_page_get_side_pane(self->page), "visible",
      G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_NO_SENSITIVITY);
  gtk_box_pack_start(self->content, GTK_WIDGET(self->page), TRUE, TRUE, 0);
  if (old) {
    lv_document_set_figure(document, lv_document_get_figure(lv_trace_page_get_document(old)));
    lv_trace_page_copy_side_pane(self->page, old);
    gtk_widget_destroy(GTK_WIDGET(old));
  }
}

static gboolean remember(void *path) {
  lv_recent_list_remember(path);
  return G_SOURCE_REMOVE;
}

/* The desktop's list may be long, so it is read after the next picture is drawn. */
static void remember_later(const char *path) {
  if (!lv_sample_has_path(path))
    g_idle_add_full(G_PRIORITY_LOW, remember, g_strdup(path), g_free);
}

static LvDocument *document_of(LvTab *self) {
  return lv_trace_page_get_document(self->page);
}

bool lv_tab_is_prediction(LvTab *self) {
  return self->page && lv_document_get_hypothesis(document_of(self));
}

bool lv_tab_has_unsaved_bookmarks(LvTab *self) {
  const LvBookmarks *now = self->page ? lv_document_get_view(document_of(self))->bookmarks : NULL;
  return now && now != self->saved_bookmarks && !lv_tab_is_prediction(self);
}

static void take_bookmarks_as_saved(LvTab *self) {
  lv_bookmarks_unref(self->saved_bookmarks);
  self->saved_bookmarks = lv_bookmarks_ref(lv_document_get_view(document_of(self))->bookmarks);
}

static void set_view_path(LvTab *self, const char *path) {
  char *copy = g_strdup(path);
  g_free(self->view_path);
  self->view_path = copy;
  remember_later(copy);
}

static void finish_loading(LvTab *self, LvTrace *trace, const LvView *view) {
  const bool has_unsaved_bookmarks = lv_tab_has_unsaved_bookmarks(self);
  const LvSavedView *saved = lv_load_job_get_saved_view(self->job);
  set_path(self, lv_load_job_get_path(self->job));
  g_free(self->time_unit);
  self->time_unit = g_strdup(lv_load_job_get_time_unit(self->job));
  g_autoptr(LvDocument) document = lv_document_new(self->path, trace, view);
  show_page(self, document);
  if (!has_unsaved_bookmarks)
    take_bookmarks_as_saved(self);
  if (saved && saved->has_figure)
    lv_document_set_figure(document_of(self), &saved->figure);
  if (saved)
    set_view_path(self, lv_load_job_get_view_path(self->job));
  else
    remember_later(self->path);
  set_job(self, NULL);
  lv_lone_file_offer_folder(window_of(self), GTK_WIDGET(self), self->path, trace);
}

typedef struct {
  LvNamedView *named;
  LvTrace *trace;
  bool tells_mismatch;
} Transfer;

typedef struct {
  LvTrace *trace;
  LvView *view;
  char *mismatch;
} Viewed;

static void free_viewed(void *data) {
  Viewed *viewed = data;
  lv_trace_unref(viewed->trace);
  lv_view_free(viewed->view);
  g_free(viewed->mismatch);
  g_free(viewed);
}

static void free_transfer(void *data) {
  Transfer *transfer = data;
  lv_named_view_unref(transfer->named);
  lv_trace_unref(transfer->trace);
  g_free(transfer);
}

static void *transfer_view(void *input, GCancellable *cancellable) {
  const Transfer *transfer = input;
  Viewed *viewed = g_new0(Viewed, 1);
  viewed->trace = lv_trace_ref(transfer->trace);
  viewed->view = lv_named_view_apply(transfer->named, transfer->trace,
                                     transfer->tells_mismatch ? &viewed->mismatch : NULL);
  const LvClocks *clocks =
      viewed->view->has_corrected_clocks ? lv_clocks_get(transfer->trace, cancellable, NULL) : NULL;
  if (clocks && clocks->corrected) {
    lv_view_free(viewed->view);
    viewed->view = lv_named_view_apply(transfer->named, clocks->corrected, NULL);
  }
  viewed->view->is_bare = false; /* only figures are */
  return viewed;
}

static void request_transfer(LvTab *self, LvNamedView *named, LvTrace *trace, bool tells_mismatch) {
  const Transfer transfer = {lv_named_view_ref(named), lv_trace_ref(trace), tells_mismatch};
  lv_errand_request(self->transfer, g_memdup2(&transfer, sizeof transfer));
}

/* Undo would not bring back the bookmarks, and the theme is the window's. */
static void take_over_view(LvDocument *document, LvView *view) {
  const LvView *old = lv_document_get_view(document);
  view->theme = old->theme;
  for (uint32_t i = 0; i < lv_bookmarks_count(old->bookmarks); i++) {
    const LvBookmark *kept = lv_bookmarks_get(old->bookmarks, i);
    lv_bookmarks_put(&view->bookmarks, kept->from, kept->to, kept->name);
  }
  lv_document_set_view(document, view);
}

static void on_transferred(void *tab, void *result) {
  LvTab *self = tab;
  const Viewed *viewed = result;
  if (self->job) {
    finish_loading(self, viewed->trace, viewed->view);
  } else {
    const bool has_unsaved_bookmarks = lv_tab_has_unsaved_bookmarks(self);
    take_over_view(document_of(self), viewed->view);
    if (!has_unsaved_bookmarks)
      take_bookmarks_as_saved(self);
  }
  if (viewed->mismatch)
    lv_notice_show_error(lv_window_get_notice(window_of(self)), viewed->mismatch);
}

const char *lv_tab_get_view_path(LvTab *self) {
  return self->view_path;
}

bool lv_tab_can_save_view(LvTab *self, GError **error) {
  if (lv_tab_is_prediction(self))
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("A predicted run has no file, so its view cannot be saved. Save the view "
                          "of the measured run, which keeps the changes."));
  return !lv_tab_is_prediction(self);
}

bool lv_tab_save_view(LvTab *self, const char *path, GError **error) {
  if (!lv_tab_can_save_view(self, error))
    return false;
  LvDocument *document = document_of(self);
  g_autoptr(LvSavedView) saved =
      lv_saved_view_new(lv_document_get_trace(document), self->path, self->time_unit,
                        (const char *const *)self->event_types, lv_document_get_view(document),
                        lv_document_get_figure(document));
  const LvLayout *screen = lv_canvas_get_layout(lv_trace_page_get_canvas(self->page));
  if (screen)
    saved->figure.screen_height = lv_layout_height(screen);
  if (!lv_saved_view_write(saved, path, error))
    return false;
  take_bookmarks_as_saved(self);
  set_view_path(self, path);
  return true;
}

bool lv_tab_apply_view(LvTab *self, const char *path, GError **error) {
  g_autoptr(LvSavedView) saved = lv_saved_view_read(path, error);
  if (!saved)
    return false;
  if (saved->has_figure)
    lv_document_set_figure(document_of(self), &saved->figure);
  request_transfer(self, saved->view, lv_document_get_recorded_trace(document_of(self)), true);
  return true;
}

static void on_loaded(LvTab *self, LvTrace *trace) {
  const LvSavedView *saved = lv_load_job_get_saved_view(self->job);
  if (saved) {
    request_transfer(self, saved->view, trace, true);
    return;
  }
  if (self->page) {
    LvDocument *old = document_of(self);
    g_autoptr(LvNamedView) named =
        lv_named_view_new_from(lv_document_get_view(old), lv_document_get_trace(old));
    request_transfer(self, named, trace, false);
    return;
  }
  g_autoptr(LvView) view = lv_view_new(trace);
  if (lv_settings_has_choice("colors", "palette"))
    view->colors = LV_COLORS_CATEGORY;
  finish_loading(self, trace, view);
}

static void on_ambiguous(LvTab *self, const char *const *traces) {
  lv_open_dialog_show_choice(window_of(self), self->path, traces);
  lv_tab_cancel_loading(self);
}

static void on_moved(LvTab *self, const char *path) {
  lv_open_dialog_ask_for_trace(window_of(self), lv_load_job_get_view_path(self->job), path);
  lv_tab_cancel_loading(self);
}

static void on_failed(LvTab *self, const char *message) {
  lv_notice_show_error(lv_window_get_notice(window_of(self)), message);
  lv_lone_file_offer_folder(window_of(self), GTK_WIDGET(self), self->path, NULL);
  lv_tab_cancel_loading(self);
}

static void wait_for(LvTab *self, LvLoadJob *job) {
  set_job(self, job);
  g_signal_connect_object(job, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(job, "ambiguous", G_CALLBACK(on_ambiguous), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(job, "moved", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(job, "failed", G_CALLBACK(on_failed), self, G_CONNECT_SWAPPED);
}

void lv_tab_reload(LvTab *self, const char *time_unit) {
  gtk_widget_hide(self->reload_offer);
  lv_notice_dismiss(lv_window_get_notice(window_of(self)));
  /* A new watch forgets the changes that this load will read. */
  watch_file(self);
  g_autoptr(LvLoadJob) job = lv_load_job_start_full(
      self->path, time_unit ? time_unit : self->time_unit, (const char *const *)self->event_types);
  wait_for(self, job);
}

LvTab *lv_tab_new(LvLoadJob *job) {
  LvTab *self = g_object_new(LV_TYPE_TAB, NULL);
  set_path(self, lv_load_job_get_path(job));
  self->event_types = g_strdupv((char **)lv_load_job_get_event_types(job));
  wait_for(self, job);
  return self;
}

LvTab *lv_tab_new_prediction(LvDocument *document) {
  LvTab *self = g_object_new(LV_TYPE_TAB, NULL);
  g_autofree char *title = lv_document_dup_title(document);
  gtk_label_set_text(self->title, title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->title), lv_document_get_hypothesis(document));
  show_page(self, document);
  set_job(self, NULL);
  return self;
}

static gboolean on_label_pressed(LvTab *self, GdkEventButton *event) {
  if (event->type != GDK_BUTTON_PRESS || event->button != GDK_BUTTON_MIDDLE)
    return GDK_EVENT_PROPAGATE;
  lv_close_tab(self);
  return GDK_EVENT_STOP;
}

static void lv_tab_destroy(GtkWidget *widget) {
  LvTab *self = LV_TAB(widget);
  if (self->job)
    lv_load_job_cancel(self->job);
  g_clear_object(&self->job);
  g_clear_pointer(&self->transfer, lv_errand_free);
  g_clear_object(&self->watch);
  g_clear_pointer(&self->path, g_free);
  g_clear_pointer(&self->time_unit, g_free);
  g_clear_pointer(&self->event_types, g_strfreev);
  g_clear_pointer(&self->view_path, g_free);
  g_clear_pointer(&self->saved_bookmarks, lv_bookmarks_unref);
  self->page = NULL;
  GTK_WIDGET_CLASS(lv_tab_parent_class)->destroy(widget);
}

static void lv_tab_class_init(LvTabClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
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
  self->transfer = lv_errand_new(transfer_view, free_transfer, free_viewed, on_transferred, self);
  gtk_widget_init_template(GTK_WIDGET(self));
}
