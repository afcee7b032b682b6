#include "ui/actions/page-actions.h"

#include "ui/page-action.h"

static const LvPageAction *const TABLES[] = {
    lv_time_actions,    lv_row_actions,        lv_row_menu_actions,  lv_stack_actions,
    lv_find_actions,    lv_display_actions,    lv_selection_actions, lv_undo_actions,
    lv_counter_actions, lv_message_actions,    lv_pick_actions,      lv_analysis_actions,
    lv_wait_actions,    lv_comparison_actions,
};

/* Ends with NULL. */
static const LvPageAction *const *all_actions(void) {
  static GPtrArray *all;
  if (!all) {
    all = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++)
      for (const LvPageAction *action = TABLES[i]; action->name; action++)
        g_ptr_array_add(all, (void *)action);
  }
  return (const LvPageAction *const *)all->pdata;
}

static void on_activate(GAction *activated, GVariant *parameter, LvWindow *window) {
  const LvPageAction *action = g_object_get_data(G_OBJECT(activated), "definition");
  action->run(lv_window_get_page(window), action->amount);
  if (action->is_on)
    lv_page_actions_update(window);
}

void lv_page_actions_add(LvWindow *window) {
  for (const LvPageAction *const *each = all_actions(); *each; each++) {
    const LvPageAction *action = *each;
    g_autoptr(GSimpleAction) added =
        action->is_on ? g_simple_action_new_stateful(action->name, NULL, g_variant_new_boolean(0))
                      : g_simple_action_new(action->name, NULL);
    g_simple_action_set_enabled(added, FALSE);
    g_object_set_data(G_OBJECT(added), "definition", (void *)action);
    g_signal_connect(added, "activate", G_CALLBACK(on_activate), window);
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(added));
  }
}

void lv_page_actions_update(LvWindow *window) {
  if (gtk_widget_in_destruction(GTK_WIDGET(window)))
    return;
  LvTracePage *page = lv_window_get_page(window);
  for (const LvPageAction *const *each = all_actions(); *each; each++) {
    const LvPageAction *action = *each;
    GSimpleAction *added =
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), action->name));
    g_simple_action_set_enabled(added, page && (!action->is_possible || action->is_possible(page)));
    if (action->is_on)
      g_simple_action_set_state(added, g_variant_new_boolean(page && action->is_on(page)));
  }
}

void lv_page_actions_set_keys(GtkApplication *application) {
  for (const LvPageAction *const *each = all_actions(); *each; each++) {
    const LvPageAction *action = *each;
    g_autofree char *name = g_strconcat("win.", action->name, NULL);
    gtk_application_set_accels_for_action(application, name, action->keys);
  }
}
