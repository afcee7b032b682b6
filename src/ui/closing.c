#include "ui/closing.h"

#include <glib/gi18n.h>

#include "ui/page-saving.h"
#include "ui/view-files.h"

/* Closes a tab that has been asked about, and goes on. */
typedef void (*Proceed)(LvTab *tab);

static GtkWindow *window_of(LvTab *tab) {
  return GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(tab)));
}

static void on_answer(GtkWidget *dialog, int response, LvTab *tab) {
  const Proceed proceed = (Proceed)g_object_get_data(G_OBJECT(dialog), "proceed");
  gtk_widget_destroy(dialog);
  if (response == GTK_RESPONSE_YES)
    lv_view_files_save(tab, proceed);
  else if (response == GTK_RESPONSE_NO)
    proceed(tab);
}

static void ask(LvTab *tab, Proceed proceed) {
  GtkWindow *window = window_of(tab);
  GtkNotebook *tabs = lv_window_get_tabs(LV_WINDOW(window));
  gtk_notebook_set_current_page(tabs, gtk_notebook_page_num(tabs, GTK_WIDGET(tab)));
  const bool can_save = lv_page_can_save_view(lv_tab_get_page(tab), NULL);
  GtkWidget *dialog =
      gtk_message_dialog_new(window, GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT,
                             GTK_MESSAGE_QUESTION, GTK_BUTTONS_NONE,
                             can_save ? _("Save the bookmarks of “%s” in a view?")
                                      : _("Close “%s” and lose its bookmarks?"),
                             lv_tab_get_title(tab));
  gtk_dialog_add_buttons(GTK_DIALOG(dialog), _("Close _without Saving"), GTK_RESPONSE_NO,
                         _("_Cancel"), GTK_RESPONSE_CANCEL, NULL);
  if (can_save)
    gtk_dialog_add_button(GTK_DIALOG(dialog), _("_Save"), GTK_RESPONSE_YES);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog),
                                  can_save ? GTK_RESPONSE_YES : GTK_RESPONSE_CANCEL);
  g_object_set_data(G_OBJECT(dialog), "proceed", (void *)proceed);
  g_signal_connect_object(dialog, "response", G_CALLBACK(on_answer), tab, 0);
  gtk_window_present(GTK_WINDOW(dialog));
}

/* Returns whether there was a tab to ask about. */
static bool ask_about_first(LvWindow *window, Proceed proceed) {
  GtkNotebook *tabs = lv_window_get_tabs(window);
  for (int place = 0; place < gtk_notebook_get_n_pages(tabs); place++) {
    LvTab *tab = LV_TAB(gtk_notebook_get_nth_page(tabs, place));
    if (lv_tab_has_unsaved_bookmarks(tab)) {
      ask(tab, proceed);
      return true;
    }
  }
  return false;
}

static void destroy_tab(LvTab *tab) {
  lv_window_close_popovers(LV_WINDOW(window_of(tab)));
  gtk_widget_destroy(GTK_WIDGET(tab));
}

void lv_close_tab(LvTab *tab) {
  if (lv_tab_has_unsaved_bookmarks(tab))
    ask(tab, destroy_tab);
  else
    destroy_tab(tab);
}

static gboolean send_delete_event(void *window) {
  if (gtk_widget_get_realized(window)) {
    GdkEvent *event = gdk_event_new(GDK_DELETE);
    event->any.window = g_object_ref(gtk_widget_get_window(window));
    gtk_main_do_event(event);
    gdk_event_free(event);
  }
  return G_SOURCE_REMOVE;
}

void lv_close_window(GtkWindow *window) {
  g_idle_add_full(G_PRIORITY_DEFAULT, send_delete_event, g_object_ref(window), g_object_unref);
}

static void go_on_with_window(LvTab *tab) {
  GtkWindow *window = window_of(tab);
  destroy_tab(tab);
  lv_close_window(window);
}

bool lv_close_window_must_wait(LvWindow *window) {
  return ask_about_first(window, go_on_with_window);
}

static void go_on_with_application(LvTab *tab) {
  GtkApplication *application = gtk_window_get_application(window_of(tab));
  destroy_tab(tab);
  lv_close_application(application);
}

void lv_close_application(GtkApplication *application) {
  GList *windows = gtk_application_get_windows(application);
  for (GList *item = windows; item; item = item->next)
    if (LV_IS_WINDOW(item->data) && ask_about_first(item->data, go_on_with_application))
      return;
  for (GList *item = windows; item; item = item->next)
    lv_close_window(item->data);
}
