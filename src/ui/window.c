#include "ui/window.h"

#include <glib/gi18n.h>

#include "config.h"
#include "readers/load.h"
#include "ui/actions/page-actions.h"
#include "ui/actions/tab-actions.h"
#include "ui/actions/window-actions.h"
#include "ui/closing.h"
#include "ui/compare-offer.h"
#include "ui/recent-list.h"
#include "ui/view-files.h"
#include "ui/window-size.h"

struct _LvWindow {
  GtkApplicationWindow parent_instance;
  GtkHeaderBar *header;
  GtkPopover *recent_popover;
  GtkWidget *menu_button;
  GtkWidget *zoom_buttons;
  GtkContainer *content;
  GtkNotebook *tabs;
  GtkWidget *welcome; /* NULL while there are tabs */
  GtkWidget *offer;   /* to compare; weak */
  LvNotice *notice;
  GtkWidget *drop_hint;
  LvTracePage *page; /* the one that the title and the actions follow; weak */
  bool is_closing;
};

G_DEFINE_FINAL_TYPE(LvWindow, lv_window, GTK_TYPE_APPLICATION_WINDOW)

GtkNotebook *lv_window_get_tabs(LvWindow *self) {
  return self->tabs;
}

LvTab *lv_window_get_tab(LvWindow *self) {
  const int place = gtk_notebook_get_current_page(self->tabs);
  return place < 0 ? NULL : LV_TAB(gtk_notebook_get_nth_page(self->tabs, place));
}

LvTracePage *lv_window_get_page(LvWindow *self) {
  return self->page;
}

void lv_window_tell_error(GtkWidget *widget, const char *text) {
  GtkWidget *top = gtk_widget_get_toplevel(widget);
  if (LV_IS_WINDOW(top))
    lv_notice_show_error(LV_WINDOW(top)->notice, text);
}

LvNotice *lv_window_get_notice(LvWindow *self) {
  return self->notice;
}

static void collect_popover(GtkWidget *child, void *popovers) {
  if (GTK_IS_POPOVER(child))
    g_ptr_array_add(popovers, g_object_ref(child));
}

void lv_window_close_popovers(LvWindow *self) {
  if (self->is_closing)
    return;
  g_autoptr(GPtrArray) popovers = g_ptr_array_new_with_free_func(g_object_unref);
  gtk_container_forall(GTK_CONTAINER(self), collect_popover, popovers);
  for (guint i = 0; i < popovers->len; i++)
    gtk_widget_hide(popovers->pdata[i]);
}

/* What only some runs need is built on first use, to keep it out of the start. */
static GtkWidget *add_part(GtkContainer *parent, const char *resource) {
  g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(resource);
  GtkWidget *part = GTK_WIDGET(gtk_builder_get_object(builder, "part"));
  gtk_container_add(parent, part);
  return part;
}

static void fill_recent_popover(LvWindow *self) {
  if (!gtk_bin_get_child(GTK_BIN(self->recent_popover)))
    add_part(GTK_CONTAINER(self->recent_popover), "/org/loomview/Loomview/ui/recent-menu.ui");
}

static void show_tabs_or_welcome(LvWindow *self) {
  const int n_tabs = gtk_notebook_get_n_pages(self->tabs);
  gtk_notebook_set_show_tabs(self->tabs, n_tabs > 1);
  gtk_widget_set_visible(GTK_WIDGET(self->tabs), n_tabs > 0);
  if (n_tabs > 0) {
    g_clear_pointer(&self->welcome, gtk_widget_destroy);
  } else if (!self->welcome) {
    self->welcome = add_part(self->content, "/org/loomview/Loomview/ui/welcome-page.ui");
    gtk_widget_set_vexpand(self->welcome, TRUE);
  }
}

static void show_summary(LvWindow *self) {
  if (self->is_closing)
    return;
  const guint n_runs = self->page ? lv_coupling_count(lv_trace_page_get_coupling(self->page)) : 0;
  g_autofree char *summary = NULL;
  if (n_runs == 1)
    summary = lv_document_dup_summary(lv_trace_page_get_document(self->page));
  else if (n_runs > 1)
    summary = g_strdup_printf(ngettext("%u run compared", "%u runs compared", n_runs), n_runs);
  gtk_header_bar_set_subtitle(self->header, summary);
}

static void follow_run(LvWindow *self, LvDocument *document) {
  g_signal_handlers_disconnect_by_data(document, self);
  g_signal_connect_object(document, "trace-changed", G_CALLBACK(show_summary), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(document, "pick-changed", G_CALLBACK(lv_page_actions_update), self,
                          G_CONNECT_SWAPPED);
}

static void follow_page(LvWindow *self, LvTracePage *page) {
  if (!g_set_weak_pointer(&self->page, page) || !page)
    return;
  if (!gtk_widget_is_focus(GTK_WIDGET(self->tabs)) ||
      !gtk_widget_has_visible_focus(GTK_WIDGET(self->tabs)))
    gtk_widget_grab_focus(GTK_WIDGET(lv_trace_page_get_canvas(page)));
  LvCoupling *coupling = lv_trace_page_get_coupling(page);
  g_signal_handlers_disconnect_by_data(page, self);
  g_signal_handlers_disconnect_by_data(coupling, self);
  g_signal_connect_object(page, "run-activated", G_CALLBACK(lv_page_actions_update), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(page, "run-activated", G_CALLBACK(lv_tab_actions_update), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(coupling, "changed", G_CALLBACK(lv_page_actions_update), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(coupling, "changed", G_CALLBACK(lv_tab_actions_update_times), self,
                          G_CONNECT_SWAPPED);
  for (guint i = 0; i < lv_coupling_count(coupling); i++)
    follow_run(self, lv_coupling_get(coupling, i));
}

static void share_traces(LvWindow *self) {
  g_autoptr(GPtrArray) pages = g_ptr_array_new();
  g_autoptr(GPtrArray) traces = g_ptr_array_new();
  for (int i = 0; i < gtk_notebook_get_n_pages(self->tabs); i++) {
    LvTracePage *page = lv_tab_get_page(LV_TAB(gtk_notebook_get_nth_page(self->tabs, i)));
    if (!page)
      continue;
    g_ptr_array_add(pages, page);
    LvCoupling *coupling = lv_trace_page_get_coupling(page);
    for (guint run = 0; run < lv_coupling_count(coupling); run++) {
      LvTrace *trace = lv_document_get_recorded_trace(lv_coupling_get(coupling, run));
      if (!g_ptr_array_find(traces, trace, NULL))
        g_ptr_array_add(traces, trace);
    }
  }
  for (guint i = 0; i < pages->len; i++)
    lv_analysis_pane_set_traces(lv_trace_page_get_analysis_pane(pages->pdata[i]), traces);
}

static void follow_tabs(LvWindow *self) {
  if (self->is_closing)
    return;
  show_tabs_or_welcome(self);
  LvTab *tab = lv_window_get_tab(self);
  LvTracePage *page = tab ? lv_tab_get_page(tab) : NULL;
  follow_page(self, page);
  share_traces(self);
  gtk_window_set_title(GTK_WINDOW(self), page ? lv_tab_get_title(tab) : g_get_application_name());
  show_summary(self);
  gtk_widget_set_visible(self->zoom_buttons, page != NULL);
  lv_tab_actions_update(self);
  lv_view_files_update_actions(self);
  lv_page_actions_update(self);
}

/* Tabs also come and go by being dragged between windows. */
static void on_tab_added(LvWindow *self, GtkWidget *tab) {
  gtk_container_child_set(GTK_CONTAINER(self->tabs), tab, "reorderable", TRUE, "detachable", TRUE,
                          "tab-expand", TRUE, NULL);
  g_signal_connect_object(tab, "changed", G_CALLBACK(follow_tabs), self, G_CONNECT_SWAPPED);
  follow_tabs(self);
}

/* While the bar is shown, GTK's accessible looks for the label of a tab that has gone, and warns.
 */
static void hide_tab_bar(GtkNotebook *tabs) {
  gtk_notebook_set_show_tabs(tabs, FALSE);
}

static void on_tab_removed(LvWindow *self, GtkWidget *tab) {
  g_signal_handlers_disconnect_by_data(tab, self);
  follow_tabs(self);
}

static GtkNotebook *on_tab_dragged_out(LvWindow *self) {
  LvWindow *other = lv_window_new(gtk_window_get_application(GTK_WINDOW(self)));
  gtk_window_present(GTK_WINDOW(other));
  return other->tabs;
}

int lv_window_add_tab(LvWindow *self, LvTab *tab) {
  return gtk_notebook_append_page(self->tabs, GTK_WIDGET(tab), lv_tab_get_label(tab));
}

static void offer_to_compare(LvWindow *self, const GPtrArray *tabs) {
  if (self->offer)
    gtk_widget_destroy(self->offer);
  g_set_weak_pointer(&self->offer, lv_compare_offer_new(tabs));
  gtk_container_add_with_properties(self->content, self->offer, "position", 0, NULL);
}

void lv_window_open_jobs(LvWindow *self, const GPtrArray *jobs, bool compares) {
  g_autoptr(GPtrArray) tabs = g_ptr_array_new();
  for (guint i = 0; i < jobs->len; i++) {
    if (compares && i > 0) {
      g_autoptr(GPtrArray) loads = lv_arrivals_new(jobs->pdata[i]);
      lv_tab_add_runs(tabs->pdata[0], loads, LV_TO_COMPARE);
      continue;
    }
    g_ptr_array_add(tabs, lv_tab_new(jobs->pdata[i]));
    const int place = lv_window_add_tab(self, tabs->pdata[i]);
    if (i == 0)
      gtk_notebook_set_current_page(self->tabs, place);
  }
  if (tabs->len > 1)
    offer_to_compare(self, tabs);
}

void lv_window_open(LvWindow *self, const char *const *paths) {
  lv_window_close_popovers(self);
  lv_notice_dismiss(self->notice);
  g_auto(GStrv) traces = lv_distinct_traces(paths);
  g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_object_unref);
  for (char **path = traces; *path; path++)
    g_ptr_array_add(jobs, lv_load_job_start(*path));
  lv_window_open_jobs(self, jobs, false);
}

LvWindow *lv_window_new(GtkApplication *application) {
  LvWindow *self = g_object_new(LV_TYPE_WINDOW, "application", application, NULL);
  lv_window_size_keep(GTK_WINDOW(self));
  return self;
}

static void lv_window_show(GtkWidget *widget) {
  follow_tabs(LV_WINDOW(widget));
  GTK_WIDGET_CLASS(lv_window_parent_class)->show(widget);
}

/* The focused widget comes before the accelerators, which include plain letters. */
static gboolean lv_window_key_press_event(GtkWidget *widget, GdkEventKey *event) {
  if (lv_tab_actions_claim_key(event) && gtk_window_activate_key(GTK_WINDOW(widget), event))
    return GDK_EVENT_STOP;
  return gtk_window_propagate_key_event(GTK_WINDOW(widget), event) ||
         GTK_WIDGET_CLASS(lv_window_parent_class)->key_press_event(widget, event);
}

/* The welcome page has a drop zone of its own. */
static void update_drop_hint(LvWindow *self) {
  bool is_dragged_over = gtk_widget_get_state_flags(GTK_WIDGET(self)) & GTK_STATE_FLAG_DROP_ACTIVE;
  if (self->drop_hint && !self->is_closing)
    gtk_widget_set_visible(self->drop_hint, is_dragged_over && !self->welcome);
}

static gboolean lv_window_delete_event(GtkWidget *widget, GdkEventAny *event) {
  return lv_close_window_must_wait(LV_WINDOW(widget));
}

/* The focus may move while the window is taken apart, and GTK would then keep the address of a
 * widget that it frees. */
static void lv_window_set_focus(GtkWindow *window, GtkWidget *focus) {
  GTK_WINDOW_CLASS(lv_window_parent_class)
      ->set_focus(window, LV_WINDOW(window)->is_closing ? NULL : focus);
}

static void lv_window_destroy(GtkWidget *widget) {
  LvWindow *self = LV_WINDOW(widget);
  self->is_closing = true;
  gtk_window_set_focus(GTK_WINDOW(self), NULL);
  g_clear_weak_pointer(&self->page);
  g_clear_weak_pointer(&self->offer);
  GTK_WIDGET_CLASS(lv_window_parent_class)->destroy(widget);
}

static void lv_window_class_init(LvWindowClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_window_destroy;
  widget_class->delete_event = lv_window_delete_event;
  GTK_WINDOW_CLASS(class)->set_focus = lv_window_set_focus;
  widget_class->show = lv_window_show;
  widget_class->key_press_event = lv_window_key_press_event;
  g_type_ensure(LV_TYPE_NOTICE);
  g_type_ensure(LV_TYPE_RECENT_LIST);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/loomview/Loomview/ui/window.ui");
  gtk_widget_class_bind_template_child(widget_class, LvWindow, header);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, recent_popover);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, menu_button);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, zoom_buttons);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, content);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, tabs);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, notice);
  gtk_widget_class_bind_template_child(widget_class, LvWindow, drop_hint);
  gtk_widget_class_bind_template_callback(widget_class, update_drop_hint);
  gtk_widget_class_bind_template_callback(widget_class, fill_recent_popover);
  gtk_widget_class_bind_template_callback(widget_class, follow_tabs);
  gtk_widget_class_bind_template_callback(widget_class, lv_window_close_popovers);
  gtk_widget_class_bind_template_callback(widget_class, on_tab_added);
  gtk_widget_class_bind_template_callback(widget_class, on_tab_removed);
  gtk_widget_class_bind_template_callback(widget_class, on_tab_dragged_out);
}

static void lv_window_init(LvWindow *self) {
  lv_window_actions_add(self);
  lv_tab_actions_add(self);
  lv_view_files_add_actions(self);
  lv_page_actions_add(self);
  gtk_widget_init_template(GTK_WIDGET(self));
  /* In this order, so that the handler runs before the accessible's own. */
  g_signal_connect(self->tabs, "page-removed", G_CALLBACK(hide_tab_bar), NULL);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self->tabs)), _("Traces"));
  gtk_window_set_icon_name(GTK_WINDOW(self), LV_APP_ID);
  /* An analysis may have found bad clocks in the meantime. */
  g_signal_connect_swapped(self->menu_button, "toggled", G_CALLBACK(lv_tab_actions_update_times),
                           self);
  g_autoptr(GPropertyAction) menu = g_property_action_new("main-menu", self->menu_button, "active");
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(menu));
}
