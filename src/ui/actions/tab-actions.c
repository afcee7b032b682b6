#include "ui/actions/tab-actions.h"

#include "ui/closing.h"

/* The place `step` tabs after the current one, going round at either end. */
static int place_after(GtkNotebook *tabs, GVariant *step) {
  const int n_tabs = gtk_notebook_get_n_pages(tabs);
  return (gtk_notebook_get_current_page(tabs) + n_tabs + g_variant_get_int32(step) % n_tabs) %
         n_tabs;
}

static void switch_tab(GSimpleAction *action, GVariant *step, void *window) {
  GtkNotebook *tabs = lv_window_get_tabs(window);
  gtk_notebook_set_current_page(tabs, place_after(tabs, step));
}

static void move_tab(GSimpleAction *action, GVariant *step, void *window) {
  GtkNotebook *tabs = lv_window_get_tabs(window);
  gtk_notebook_reorder_child(tabs, GTK_WIDGET(lv_window_get_tab(window)), place_after(tabs, step));
}

static void detach_tab(GSimpleAction *action, GVariant *parameter, void *window) {
  g_autoptr(LvTab) tab = g_object_ref(lv_window_get_tab(window));
  lv_window_close_popovers(window);
  gtk_notebook_detach_tab(lv_window_get_tabs(window), GTK_WIDGET(tab));
  LvWindow *other = lv_window_new(gtk_window_get_application(window));
  lv_window_add_tab(other, tab);
  gtk_window_present(GTK_WINDOW(other));
}

static void close_tab(GSimpleAction *action, GVariant *parameter, void *window) {
  LvTab *tab = lv_window_get_tab(window);
  if (tab)
    lv_close_tab(tab);
  else
    lv_close_window(window);
}

static void cancel_loading(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_tab_cancel_loading(lv_window_get_tab(window));
}

static void reload(GSimpleAction *action, GVariant *parameter, void *window) {
  lv_tab_reload(lv_window_get_tab(window), NULL);
}

/* The action's state follows once the trace has been read in that unit. */
static void choose_time_unit(GSimpleAction *action, GVariant *unit, void *window) {
  lv_tab_reload(lv_window_get_tab(window), g_variant_get_string(unit, NULL));
}

static void toggle_corrected_times(GSimpleAction *action, GVariant *parameter, void *window) {
  LvDocument *document = lv_trace_page_get_document(lv_window_get_page(window));
  g_autoptr(LvView) view = lv_document_dup_view(document);
  view->has_corrected_clocks = !view->has_corrected_clocks;
  lv_document_set_view(document, view);
}

void lv_tab_actions_add(LvWindow *window) {
  static const GActionEntry entries[] = {
      {.name = "switch-tab", .activate = switch_tab, .parameter_type = "i"},
      {.name = "move-tab", .activate = move_tab, .parameter_type = "i"},
      {.name = "detach-tab", .activate = detach_tab},
      {.name = "close-tab", .activate = close_tab},
      {.name = "cancel-loading", .activate = cancel_loading},
      {.name = "reload", .activate = reload},
      {.name = "time-unit", .activate = choose_time_unit, .parameter_type = "s", .state = "''"},
      {.name = "corrected-times", .activate = toggle_corrected_times, .state = "false"},
  };
  g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
}

static GSimpleAction *find(LvWindow *window, const char *name) {
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), name));
}

void lv_tab_actions_update_times(LvWindow *window) {
  if (gtk_widget_in_destruction(GTK_WIDGET(window)))
    return;
  LvTracePage *page = lv_window_get_page(window);
  LvDocument *document = page ? lv_trace_page_get_document(page) : NULL;
  const bool is_possible = document && lv_document_has_bad_clocks(document);
  const bool is_on = is_possible && lv_document_get_view(document)->has_corrected_clocks;
  g_simple_action_set_enabled(find(window, "corrected-times"), is_possible);
  g_simple_action_set_state(find(window, "corrected-times"), g_variant_new_boolean(is_on));
}

void lv_tab_actions_update(LvWindow *window) {
  const bool has_several = gtk_notebook_get_n_pages(lv_window_get_tabs(window)) > 1;
  LvTab *tab = lv_window_get_tab(window);
  LvTracePage *page = lv_window_get_page(window);
  const char *unit =
      page ? lv_trace_property(lv_document_get_trace(lv_trace_page_get_document(page)), "time-unit")
           : NULL;
  g_simple_action_set_enabled(find(window, "switch-tab"), has_several);
  g_simple_action_set_enabled(find(window, "move-tab"), has_several);
  g_simple_action_set_enabled(find(window, "detach-tab"), has_several);
  g_simple_action_set_enabled(find(window, "cancel-loading"), tab && lv_tab_is_loading(tab));
  g_simple_action_set_enabled(find(window, "reload"), page && lv_tab_can_reload(tab));
  g_simple_action_set_enabled(find(window, "time-unit"),
                              unit &&
                                  !lv_document_get_hypothesis(lv_trace_page_get_document(page)));
  g_simple_action_set_state(find(window, "time-unit"), g_variant_new_string(unit ? unit : ""));
  lv_tab_actions_update_times(window);
}

void lv_tab_actions_set_keys(GtkApplication *application) {
  static const char *const keys[][4] = {
      {"win.switch-tab(1)", "<Control>Page_Down", "<Control>Tab"},
      {"win.switch-tab(-1)", "<Control>Page_Up", "<Control><Shift>Tab"},
      {"win.move-tab(1)", "<Control><Shift>Page_Down"},
      {"win.move-tab(-1)", "<Control><Shift>Page_Up"},
      {"win.close-tab", "<Control>w"},
      {"win.cancel-loading", "Escape"},
      {"win.reload", "<Control>r", "F5"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    gtk_application_set_accels_for_action(application, keys[i][0], &keys[i][1]);
}

bool lv_tab_actions_claim_key(const GdkEventKey *event) {
  return (event->state & GDK_CONTROL_MASK) &&
         (event->keyval == GDK_KEY_Tab || event->keyval == GDK_KEY_ISO_Left_Tab ||
          event->keyval == GDK_KEY_Page_Up || event->keyval == GDK_KEY_Page_Down);
}
