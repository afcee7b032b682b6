#include "ui/shortcuts-window.h"

#include <glib/gi18n.h>
#include <stdbool.h>

/* GTK's measure of a column's height. */
#define LINES_TO_A_COLUMN 13

/* One with only a title begins a group. */
typedef struct {
  const char *title;
  const char *action; /* its accelerators are shown */
  const char *keys;   /* that a widget handles itself */
  const char *gesture;
} Entry;

static const Entry entries[] = {
    {.title = N_("Time")},
    {N_("Zoom in"), .action = "win.zoom-in"},
    {N_("Zoom out"), .action = "win.zoom-out"},
    {N_("Show everything"), .action = "win.show-all"},
    {N_("Pan earlier"), .action = "win.pan-earlier", .keys = "Left"},
    {N_("Pan later"), .action = "win.pan-later", .keys = "Right"},
    {N_("Go to the start or end"), .keys = "Home End"},
    {N_("Go to a time"), .action = "win.go-to-time"},
    {N_("Undo"), .action = "win.undo"},
    {N_("Redo"), .action = "win.redo"},

    {.title = N_("Selection and Bookmarks")},
    {N_("Select the visible range"), .action = "win.select-visible"},
    {N_("Select the inspected item"), .action = "win.select-pick"},
    {N_("Extend the selection to it"), .action = "win.extend-selection"},
    {N_("Fit the selection or item"), .action = "win.fit-selection"},
    {N_("Clear both"), .action = "win.clear-selection"},
    {N_("Add a bookmark"), .action = "win.add-bookmark"},
    {N_("Rename a listed bookmark"), .keys = "F2"},
    {N_("Delete a listed bookmark"), .keys = "Delete"},

    {.title = N_("Rows")},
    {N_("Taller"), .action = "win.taller-rows"},
    {N_("Shorter"), .action = "win.shorter-rows"},
    {N_("Scroll"), .keys = "Up Down"},
    {N_("Scroll by a page"), .keys = "Page_Up Page_Down"},
    {N_("Menu of a row"), .keys = "Menu <Shift>F10"},
    {N_("Fold a level"), .action = "win.fold-level"},
    {N_("Unfold a level"), .action = "win.unfold-level"},
    {N_("Fold or unfold the row’s group"), .action = "win.fold-row"},
    {N_("Pin or unpin the row"), .action = "win.pin-row"},
    {N_("Unpin all"), .action = "win.unpin-all"},
    {N_("Hide the row"), .action = "win.hide-row"},
    {N_("Show hidden rows"), .action = "win.show-hidden"},

    {.title = N_("Call Stacks")},
    {N_("Flame chart of the row"), .action = "win.flame-row"},
    {N_("Flame charts of all rows"), .action = "win.flames"},

    {.title = N_("Inspecting")},
    {N_("Previous state"), .action = "win.previous-state"},
    {N_("Next state"), .action = "win.next-state"},
    {N_("Row above"), .action = "win.pick-above"},
    {N_("Row below"), .action = "win.pick-below"},
    {N_("Back along a message"), .action = "win.go-to-sender"},
    {N_("Forward along a message"), .action = "win.go-to-receiver"},
    {N_("Why Is This Waiting?"), .action = "win.explain-wait"},
    {N_("Mark waiting"), .action = "win.mark-waits"},
    {N_("Critical path"), .action = "win.critical-path"},

    {.title = N_("Find")},
    {N_("Find"), .action = "win.find"},
    {N_("Next match"), .action = "win.find-next", .keys = "Return"},
    {N_("Previous match"), .action = "win.find-previous", .keys = "<Shift>Return"},
    {N_("Longest match"), .keys = "<Control>Return"},

    {.title = N_("Mouse")},
    {N_("Inspect"), .gesture = N_("Point or click")},
    {N_("Actions on a row"), .gesture = N_("Right click")},
    {N_("Zoom"), .gesture = N_("Drag, Ctrl+wheel or pinch")},
    {N_("Pan"), .gesture = N_("Shift+wheel or middle drag")},
    {N_("Select and measure"), .gesture = N_("Shift+drag; Ctrl stops snapping")},
    {N_("Change the rows’ height"), .gesture = N_("Ctrl+Shift+wheel")},

    {.title = N_("General")},
    {N_("Open a trace"), .action = "win.open"},
    {N_("Open a folder"), .action = "win.open-folder"},
    {N_("Reload"), .action = "win.reload"},
    {N_("Stop loading"), .action = "win.cancel-loading"},
    {N_("Save the view"), .action = "win.save-view"},
    {N_("Save the view as"), .action = "win.save-view-as"},
    {N_("Export a picture"), .action = "win.export"},
    {N_("Copy the picture"), .action = "win.copy-picture"},
    {N_("Side pane"), .action = "win.side-pane"},
    {N_("Main menu"), .action = "win.main-menu"},
    {N_("Keyboard shortcuts"), .action = "win.shortcuts"},
    {N_("Preferences"), .action = "app.preferences"},
    {N_("Quit"), .action = "app.quit"},

    {.title = N_("Analyses")},
    {N_("Analysis pane"), .action = "win.analysis-pane"},
    {N_("Maximise it"), .action = "win.maximize-analysis"},
    {N_("Next analysis"), .action = "win.next-analysis"},
    {N_("Previous analysis"), .action = "win.previous-analysis"},
    {N_("Copy a table’s selected rows"), .keys = "<Control>c"},

    {.title = N_("Comparing Runs")},
    {N_("Compare with another run"), .action = "win.compare-with"},
    {N_("Align the runs"), .action = "win.align"},
    {N_("Align at the start"), .action = "win.align-starts"},
    {N_("Move the run earlier"), .action = "win.shift-earlier"},
    {N_("Move the run later"), .action = "win.shift-later"},
    {N_("A little earlier"), .action = "win.nudge-earlier"},
    {N_("A little later"), .action = "win.nudge-later"},

    {.title = N_("Tabs and Windows")},
    {N_("Next tab"), .action = "win.switch-tab(1)"},
    {N_("Previous tab"), .action = "win.switch-tab(-1)"},
    {N_("Move the tab right"), .action = "win.move-tab(1)"},
    {N_("Move the tab left"), .action = "win.move-tab(-1)"},
    {N_("Close the tab"), .action = "win.close-tab"},
    {N_("New window"), .action = "win.new-window"},
    {N_("Close the window"), .action = "win.close"},
};

/* The keypad's twins go without saying. */
static char *dup_keys(GtkApplication *application, const Entry *entry) {
  GString *keys = g_string_new(NULL);
  g_auto(GStrv) accelerators =
      entry->action ? gtk_application_get_accels_for_action(application, entry->action) : NULL;
  for (char **each = accelerators; each && *each; each++)
    if (!strstr(*each, "KP_"))
      g_string_append_printf(keys, "%s ", *each);
  g_string_append(keys, entry->keys ? entry->keys : "");
  return g_strstrip(g_string_free(keys, FALSE));
}

static GtkWidget *new_shortcut(GtkApplication *application, const Entry *entry) {
  g_autofree char *keys = dup_keys(application, entry);
  if (entry->action && keys[0] == '\0')
    g_warning("The action %s has no key", entry->action);
  GtkWidget *shortcut =
      g_object_new(GTK_TYPE_SHORTCUTS_SHORTCUT, "visible", TRUE, "title", _(entry->title), NULL);
  if (entry->gesture)
    g_object_set(shortcut, "shortcut-type", GTK_SHORTCUT_GESTURE, "subtitle", _(entry->gesture),
                 NULL);
  else
    g_object_set(shortcut, "accelerator", keys, NULL);
  return shortcut;
}

static bool is_listed(const char *action) {
  for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
    if (g_strcmp0(entries[i].action, action) == 0)
      return true;
  return false;
}

static void warn_of_unlisted(GtkApplication *application) {
  g_auto(GStrv) actions = gtk_application_list_action_descriptions(application);
  for (char **action = actions; *action; action++)
    if (!is_listed(*action))
      g_warning("The list of shortcuts lacks %s", *action);
}

static GtkWindow *new_window(GtkApplication *application) {
  warn_of_unlisted(application);
  GtkContainer *section = g_object_new(GTK_TYPE_SHORTCUTS_SECTION, "visible", TRUE, "section-name",
                                       "shortcuts", "max-height", LINES_TO_A_COLUMN, NULL);
  GtkContainer *group = NULL;
  for (const Entry *entry = entries; entry < entries + G_N_ELEMENTS(entries); entry++) {
    if (entry->action || entry->keys || entry->gesture) {
      gtk_container_add(group, new_shortcut(application, entry));
      continue;
    }
    group = g_object_new(GTK_TYPE_SHORTCUTS_GROUP, "visible", TRUE, "title", _(entry->title), NULL);
    gtk_container_add(section, GTK_WIDGET(group));
  }
  GtkWindow *window = g_object_new(GTK_TYPE_SHORTCUTS_WINDOW, "modal", TRUE, "title",
                                   _("Keyboard Shortcuts"), NULL);
  gtk_container_add(GTK_CONTAINER(window), GTK_WIDGET(section));
  g_signal_connect(window, "delete-event", G_CALLBACK(gtk_widget_hide_on_delete), NULL);
  return window;
}

/* It is never destroyed: with accessibility on, GTK 3 would then use a part that is gone. */
void lv_shortcuts_window_show(GtkWindow *parent) {
  static GtkWindow *window;
  if (!window)
    window = new_window(gtk_window_get_application(parent));
  gtk_window_set_transient_for(window, parent);
  gtk_window_present(window);
}
