#include "ui/export/analysis-export.h"

#include <glib/gi18n.h>

#include "ui/analyses/filter-dialog.h"
#include "ui/export/export-dialog.h"
#include "ui/export/table-export.h"

static LvChartFollower *follower_of(void *actions) {
  return g_object_get_data(actions, "follower");
}

static GtkWidget *area_of(void *actions) {
  return g_object_get_data(actions, "area");
}

static LvWindow *window_of(void *actions) {
  return lv_window_of(area_of(actions));
}

static void export_figure(GSimpleAction *action, GVariant *unused, void *actions) {
  LvChartFollower *follower = follower_of(actions);
  lv_export_dialog_show_chart(window_of(actions), area_of(actions),
                              lv_chart_follower_get_view(follower),
                              lv_chart_follower_get_others(follower));
}

static void copy_figure(GSimpleAction *action, GVariant *unused, void *actions) {
  LvChartFollower *follower = follower_of(actions);
  lv_export_chart_to_clipboard(window_of(actions), area_of(actions),
                               lv_chart_follower_get_view(follower),
                               lv_chart_follower_get_others(follower));
}

static void export_table(GSimpleAction *action, GVariant *name, void *actions) {
  const char *text = g_variant_get_string(name, NULL);
  LvTableFormat format = LV_TABLE_CSV;
  if (!g_str_equal(text, "csv"))
    format = g_str_equal(text, "json") ? LV_TABLE_JSON : LV_TABLE_LATEX;
  lv_table_export(window_of(actions), lv_chart_follower_get_job(follower_of(actions))->chart,
                  format);
}

static const GActionEntry entries[] = {
    {.name = "figure", .activate = export_figure},
    {.name = "copy", .activate = copy_figure},
    {.name = "table", .activate = export_table, .parameter_type = "s"},
};

static void update(GActionMap *actions) {
  const LvChartJob *job = lv_chart_follower_get_job(follower_of(actions));
  for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(actions, entries[i].name)), job && job->chart);
}

void lv_analysis_export_attach(GtkWidget *page, LvChartFollower *follower, GtkWidget *area) {
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_object_set_data(G_OBJECT(actions), "follower", follower);
  g_object_set_data(G_OBJECT(actions), "area", area);
  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), actions);
  update(G_ACTION_MAP(actions));
  g_signal_connect_object(follower, "computed", G_CALLBACK(update), actions, G_CONNECT_SWAPPED);
  gtk_widget_insert_action_group(page, "export", G_ACTION_GROUP(actions));
}

static void export_filter(LvTableView *view) {
  LvWindow *window = lv_window_of(view);
  LvDocument *document = lv_trace_page_get_document(lv_window_get_page(window));
  const LvTable *table = lv_table_view_get_table(view);
  lv_filter_dialog_show(window, table ? table->trace : lv_document_get_trace(document),
                        lv_table_view_dup_selected_states(view));
}

void lv_analysis_export_offer_filter(GtkWidget *page, GMenu *menu, LvTableView *table) {
  g_autoptr(GSimpleAction) action = g_simple_action_new("filter", NULL);
  g_signal_connect_object(action, "activate", G_CALLBACK(export_filter), table, G_CONNECT_SWAPPED);
  g_action_map_add_action(G_ACTION_MAP(gtk_widget_get_action_group(page, "export")),
                          G_ACTION(action));
  g_autoptr(GMenu) section = g_menu_new();
  g_menu_append(section, _("Score-P _Filter…"), "export.filter");
  g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
}
