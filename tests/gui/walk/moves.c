#include "moves.h"

#include "../widgets.h"
#include "chance.h"
#include "hands.h"

static const char *const TEXTS[] = {
    "",
    "0",
    "1",
    "2",
    "0.5",
    "-3",
    "50%",
    "10ms",
    "1e308",
    "nan",
    "MPI",
    "MPI_*",
    "*",
    "rank-1",
    "compute",
    "1-3,7",
    "[",
    "a/(b",
    "1ms..2ms",
    "<b>&é\\",
    "99999999999999999999",
    "PAPI_TOT_INS / PAPI_TOT_CYC",
};

typedef struct {
  char *name;
  void *subject; /* an action group or a widget */
} Move;

static GHashTable *counts; /* by a move's name, how often it was made */
static GHashTable *missed; /* names of actions */

static void clear_move(void *move) {
  g_free(((Move *)move)->name);
}

static GArray *new_moves(void) {
  counts = counts ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  missed = missed ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GArray *moves = g_array_new(FALSE, FALSE, sizeof(Move));
  g_array_set_clear_func(moves, clear_move);
  return moves;
}

static int count_of(const char *name) {
  return GPOINTER_TO_INT(g_hash_table_lookup(counts, name));
}

static int weight_of(const Move *move) {
  const int n_made = count_of(move->name);
  return 1 + 10000 / (1 + 8 * n_made * n_made);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const Move *)a)->name, ((const Move *)b)->name);
}

static const Move *choose(GArray *moves) {
  g_array_sort(moves, compare_names);
  gint64 total = 0;
  for (guint i = 0; i < moves->len; i++)
    total += weight_of(&g_array_index(moves, Move, i));
  const Move *move = (const Move *)moves->data;
  for (int rest = chance_below(total); rest >= weight_of(move); move++)
    rest -= weight_of(move);
  g_hash_table_insert(counts, g_strdup(move->name), GINT_TO_POINTER(count_of(move->name) + 1));
  return move;
}

static void add_action(GArray *moves, GActionGroup *group, const char *prefixed, GVariant *target) {
  const char *name = strchr(prefixed, '.') + 1;
  if (!group || !g_action_group_has_action(group, name) ||
      (g_action_group_get_action_parameter_type(group, name) != NULL) != (target != NULL))
    return;
  const Move move = {g_action_print_detailed_name(prefixed, target), group};
  if (count_of(move.name) == 0)
    g_hash_table_add(missed, g_strdup(move.name));
  if (g_action_group_get_action_enabled(group, name))
    g_array_append_val(moves, move);
  else
    g_free(move.name);
}

static void add_groups(GArray *moves, GtkWidget *widget, GHashTable *seen) {
  g_autofree const char **prefixes = gtk_widget_list_action_prefixes(widget);
  for (const char **prefix = prefixes; *prefix; prefix++) {
    GActionGroup *group = gtk_widget_get_action_group(widget, *prefix);
    if (!group || !g_hash_table_add(seen, group))
      continue;
    g_auto(GStrv) names = g_action_group_list_actions(group);
    for (char **name = names; *name; name++) {
      g_autofree char *prefixed = g_strconcat(*prefix, ".", *name, NULL);
      add_action(moves, group, prefixed, NULL);
    }
  }
}

/* Menus and buttons, also those out of sight, know which parameters an action takes. */
static void add_target(GArray *moves, GtkActionable *actionable, GHashTable *seen) {
  const char *name = gtk_actionable_get_action_name(actionable);
  GVariant *target = gtk_actionable_get_action_target_value(actionable);
  if (!name || !target || g_variant_is_of_type(target, G_VARIANT_TYPE_BYTESTRING)) /* a file */
    return;
  g_autofree char *prefix = g_strndup(name, strcspn(name, "."));
  GActionGroup *group = gtk_widget_get_action_group(GTK_WIDGET(actionable), prefix);
  if (g_hash_table_contains(seen, group))
    add_action(moves, group, name, target);
}

bool moves_activate_action(GtkWidget *window) {
  g_autoptr(GArray) moves = new_moves();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) widgets = widgets_list(window, false);
  for (guint i = 0; i < widgets->len; i++)
    if (gtk_widget_get_mapped(widgets->pdata[i]))
      add_groups(moves, widgets->pdata[i], seen);
  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_ACTIONABLE(widgets->pdata[i]))
      add_target(moves, widgets->pdata[i], seen);
  if (moves->len == 0)
    return false;
  const Move *move = choose(moves);
  g_hash_table_remove(missed, move->name);
  tell("action", move->name);
  g_autofree char *name = NULL;
  g_autoptr(GVariant) target = NULL;
  g_autoptr(GObject) group = g_object_ref(move->subject);
  g_action_parse_detailed_name(strchr(move->name, '.') + 1, &name, &target, NULL);
  g_action_group_activate_action(G_ACTION_GROUP(group), name, target);
  return true;
}

static void type_into(GtkEntry *entry) {
  const char *text = CHANCE_AMONG(TEXTS);
  tell("type", text);
  gtk_widget_grab_focus(GTK_WIDGET(entry));
  gtk_entry_set_text(entry, text);
  if (chance_one_in(2) && gtk_widget_get_mapped(GTK_WIDGET(entry)))
    gtk_widget_activate(GTK_WIDGET(entry));
}

static void slide(GtkAdjustment *adjustment) {
  const double lower = gtk_adjustment_get_lower(adjustment);
  const double reach = gtk_adjustment_get_upper(adjustment) - lower;
  gtk_adjustment_set_value(adjustment, lower + reach * chance_below(5) / 4);
}

static void choose_row(GtkComboBox *box) {
  const int n_rows = gtk_tree_model_iter_n_children(gtk_combo_box_get_model(box), NULL);
  if (n_rows > 0)
    gtk_combo_box_set_active(box, chance_below(n_rows));
}

static void operate(GtkWidget *widget) {
  /* A combo box's own button needs a real event. */
  if (GTK_IS_BUTTON(widget) && !gtk_widget_get_ancestor(widget, GTK_TYPE_COMBO_BOX))
    gtk_button_clicked(GTK_BUTTON(widget));
  else if (GTK_IS_ENTRY(widget))
    type_into(GTK_ENTRY(widget));
  else if (GTK_IS_RANGE(widget))
    slide(gtk_range_get_adjustment(GTK_RANGE(widget)));
  else if (GTK_IS_COMBO_BOX(widget))
    choose_row(GTK_COMBO_BOX(widget));
  else if (GTK_IS_NOTEBOOK(widget))
    gtk_notebook_set_current_page(GTK_NOTEBOOK(widget),
                                  chance_below(gtk_notebook_get_n_pages(GTK_NOTEBOOK(widget))));
  else if (GTK_IS_MENU_ITEM(widget) && !gtk_menu_item_get_submenu(GTK_MENU_ITEM(widget)))
    gtk_menu_shell_activate_item(GTK_MENU_SHELL(gtk_widget_get_parent(widget)), widget, TRUE);
  else if (GTK_IS_LIST_BOX_ROW(widget) || GTK_IS_SWITCH(widget) || GTK_IS_EXPANDER(widget))
    gtk_widget_activate(widget);
  else
    hands_use_pointer(widget);
}

static bool is_control(GtkWidget *widget) {
  return gtk_widget_is_sensitive(widget) && !GTK_IS_SEPARATOR_MENU_ITEM(widget) &&
         (gtk_widget_get_can_focus(widget) || GTK_IS_COMBO_BOX(widget) || GTK_IS_RANGE(widget) ||
          GTK_IS_MENU_ITEM(widget) || GTK_IS_DRAWING_AREA(widget));
}

bool moves_operate_control(GtkWidget *root) {
  g_autoptr(GArray) moves = new_moves();
  g_autoptr(GPtrArray) widgets = widgets_list(root, true);
  for (guint i = 0; i < widgets->len; i++) {
    GtkWidget *widget = widgets->pdata[i];
    if (!is_control(widget))
      continue;
    const Move move = {
        g_strconcat(G_OBJECT_TYPE_NAME(widget), " ", widget_spoken_name(widget), NULL), widget};
    g_array_append_val(moves, move);
  }
  if (moves->len == 0)
    return false;
  const Move *move = choose(moves);
  tell("control", move->name);
  g_autoptr(GtkWidget) widget = g_object_ref(move->subject);
  operate(widget);
  return true;
}

void moves_tell_missed(void) {
  g_autoptr(GList) names = g_hash_table_get_keys(missed);
  for (GList *name = names; name; name = name->next)
    tell("missed", name->data);
}
