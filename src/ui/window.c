#include "ui/window.h"

#include "config.h"
#include "readers/load.h"
#include "ui/open-dialogs.h"
#include "ui/page-actions.h"
#include "ui/progress-card.h"
#include "ui/recent-list.h"
#include "ui/sample.h"
#include "ui/window-actions.h"

#define PREFERRED_WIDTH 1600
#define PREFERRED_HEIGHT 960

struct _LvWindow {
  GtkApplicationWindow parent_instance;
  GtkHeaderBar *header;
  GtkPopover *recent_popover;
  GtkWidget *menu_button;
  GtkWidget *zoom_buttons;
  GtkContainer *content; /* holds the welcome page, a trace's page, or at first nothing */
  LvProgressCard *progress;
  LvNotice *notice;
  GtkWidget *drop_hint;
  LvTracePage *page;
  LvLoadJob *job;
};

G_DEFINE_FINAL_TYPE(LvWindow, lv_window, GTK_TYPE_APPLICATION_WINDOW)

LvTracePage *lv_window_get_page(LvWindow *self) {
  return self->page;
}

LvNotice *lv_window_get_notice(LvWindow *self) {
  return self->notice;
}

/* What only some runs need is built on first use, to keep it out of the start. */
static void add_part(GtkContainer *parent, const char *resource) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(resource);
  gtk_container_add(parent, GTK_WIDGET(gtk_builder_get_object(builder, "part")));
}

static void fill_recent_popover(LvWindow *self) {
  if (!gtk_bin_get_child(GTK_BIN(self->recent_popover)))
    add_part(GTK_CONTAINER(self->recent_popover), "/org/loomview/Loomview/ui/recent-menu.ui");
}

static void welcome_if_empty(LvWindow *self) {
  if (!gtk_bin_get_child(GTK_BIN(self->content)))
    add_part(self->content, "/org/loomview/Loomview/ui/welcome-page.ui");
}

static void show_document(LvWindow *self, LvDocument *document) {
  LvTracePage *page = lv_trace_page_new(document);
  if (self->page)
    gtk_widget_set_visible(lv_trace_page_get_side_pane(page),
                           gtk_widget_get_visible(lv_trace_page_get_side_pane(self->page)));
  GtkWidget *old = gtk_bin_get_child(GTK_BIN(self->content));
  if (old)
    gtk_widget_destroy(old);
  self->page = page;
  gtk_container_add(self->content, GTK_WIDGET(page));
  gtk_widget_grab_focus(GTK_WIDGET(lv_trace_page_get_canvas(page)));

  g_autofree char *title = lv_document_dup_title(document);
  g_autofree char *summary = lv_document_dup_summary(document);
  gtk_window_set_title(GTK_WINDOW(self), title);
  gtk_header_bar_set_subtitle(self->header, summary);
  gtk_widget_show(self->zoom_buttons);
  lv_page_actions_update(self);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(lv_page_actions_update), self,
                          G_CONNECT_SWAPPED);
}

static void set_job(LvWindow *self, LvLoadJob *job) {
  if (self->job)
    lv_load_job_cancel(self->job);
  g_set_object(&self->job, job);
  lv_progress_card_set_job(self->progress, job);
  GAction *cancel = g_action_map_lookup_action(G_ACTION_MAP(self), "cancel-loading");
  g_simple_action_set_enabled(G_SIMPLE_ACTION(cancel), job != NULL);
}

void lv_window_cancel_loading(LvWindow *self) {
  set_job(self, NULL);
  welcome_if_empty(self);
}

static gboolean remember(void *path) {
  lv_recent_list_remember(path);
  return G_SOURCE_REMOVE;
}

static void on_loaded(LvWindow *self, LvTrace *trace) {
  g_autoptr(LvDocument) document = lv_document_new(lv_load_job_get_path(self->job), trace);
  set_job(self, NULL);
  show_document(self, document);
  /* The desktop's list may be long, so it is read after the first picture is drawn. */
  const char *path = lv_document_get_path(document);
  if (!lv_sample_has_path(path))
    g_idle_add_full(G_PRIORITY_LOW, remember, g_strdup(path), g_free);
}

static void on_ambiguous(LvWindow *self, const char *const *traces) {
  lv_open_dialog_show_choice(self, lv_load_job_get_path(self->job), traces);
  lv_window_cancel_loading(self);
}

static void on_failed(LvWindow *self, const char *message) {
  lv_notice_show_error(self->notice, message);
  lv_window_cancel_loading(self);
}

static void wait_for(LvWindow *self, LvLoadJob *job) {
  set_job(self, job);
  lv_notice_dismiss(self->notice);
  g_signal_connect_object(job, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(job, "ambiguous", G_CALLBACK(on_ambiguous), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(job, "failed", G_CALLBACK(on_failed), self, G_CONNECT_SWAPPED);
}

void lv_window_open(LvWindow *self, const char *const *paths) {
  gtk_widget_hide(GTK_WIDGET(self->recent_popover));
  GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
  g_auto(GStrv) traces = lv_distinct_traces(paths);
  for (char **path = traces; *path; path++) {
    g_autoptr(LvLoadJob) job = lv_load_job_start(*path);
    if (path == traces)
      wait_for(self, job);
    else
      gtk_window_present(GTK_WINDOW(lv_window_new(application, job)));
  }
}

static void fit_to_monitor(GtkWindow *window) {
  GdkMonitor *monitor = gdk_display_get_monitor(gtk_widget_get_display(GTK_WIDGET(window)), 0);
  GdkRectangle room = {.width = PREFERRED_WIDTH, .height = PREFERRED_HEIGHT};
  if (monitor)
    gdk_monitor_get_workarea(monitor, &room);
  gtk_window_set_default_size(window, MIN(PREFERRED_WIDTH, room.width * 19 / 20),
                              MIN(PREFERRED_HEIGHT, room.height * 17 / 20));
}

LvWindow *lv_window_new(GtkApplication *application, LvLoadJob *job) {
  LvWindow *self = g_object_new(LV_TYPE_WINDOW, "application", application, NULL);
  fit_to_monitor(GTK_WINDOW(self));
  if (job)
    wait_for(self, job);
  else
    lv_window_cancel_loading(self);
  return self;
}

/* The focused widget comes before the accelerators, which include plain letters. */
static gboolean lv_window_key_press_event(GtkWidget *widget, GdkEventKey *event) {
  return gtk_window_propagate_key_event(GTK_WINDOW(widget), event) ||
         GTK_WIDGET_CLASS(lv_window_parent_class)->key_press_event(widget, event);
}

/* The welcome page has a drop zone of its own. */
static void update_drop_hint(LvWindow *self) {
  bool is_dragged_over = gtk_widget_get_state_flags(GTK_WIDGET(self)) & GTK_STATE_FLAG_DROP_ACTIVE;
  if (self->page)
    gtk_widget_set_visible(self->drop_hint, is_dragged_over);
}

static void lv_window_destroy(GtkWidget *widget) {
  LvWindow *self = LV_WINDOW(widget);
  if (self->job)
    lv_load_job_cancel(self->job);
  g_clear_object(&self->job);
  self->page = NULL;
  GTK_WIDGET_CLASS(lv_window_parent_class)->destroy(widget);
}

static void lv_window_class_init(LvWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_window_destroy;
  widget_class->key_press_event = lv_window_key_press_event;
  g_type_ensure(LV_TYPE_NOTICE);
  g_type_ensure(LV_TYPE_PROGRESS_CARD);
  g_type_ensure(LV_TYPE_RECENT_LIST);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/loomview/Loomview/ui/window.ui");
  gtk_widget_class_bind_template_child(widget_class, LvWindow, header);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, recent_popover);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, menu_button);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, zoom_buttons);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, content);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, progress);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, notice);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, drop_hint);
  gtk_widget_class_bind_template_callback(widget_class, update_drop_hint);
  gtk_widget_class_bind_template_callback(widget_class, fill_recent_popover);
}

static void lv_window_init(LvWindow *self) {
  lv_window_actions_add(self);
  lv_page_actions_add(self);
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_window_set_icon_name(GTK_WINDOW(self), LV_APP_ID);
  g_autoptr(GPropertyAction) menu = g_property_action_new("main-menu", self->menu_button, "active");
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(menu));
}
