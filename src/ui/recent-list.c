#include "ui/recent-list.h"

#include "ui/sample.h"
#include "ui/trace-row.h"

/* File dialogs record whatever is chosen in them; the group marks what did open as a trace. */
#define RECENT_GROUP "loomview"
#define MAX_ROWS 5

struct _LvRecentList {
  GtkListBox parent_instance;
};

G_DEFINE_FINAL_TYPE(LvRecentList, lv_recent_list, GTK_TYPE_LIST_BOX)

static gboolean add_recent_file(void *path) {
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  /* GTK takes the list of groups for a string, and drops it if its first byte is zero. That is the
   * low byte of the name's address, which is therefore made odd. */
  _Alignas(2) char padded_group[] = " " RECENT_GROUP;
  GtkRecentData data = {
      .mime_type = (char *)"application/octet-stream",
      .app_name = (char *)"Loomview",
      .app_exec = (char *)"loomview %f",
      .groups = (char *[]){padded_group + 1, NULL},
  };
  /* GTK does not make the folder of its list, which a new account lacks. */
  if (g_mkdir_with_parents(g_get_user_data_dir(), 0700) == 0)
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
  return G_SOURCE_REMOVE;
}

/* The desktop's list may be long, so it is read after the next picture is drawn. */
void lv_recent_list_remember(const char *path) {
  if (!lv_sample_has_path(path))
    g_idle_add_full(G_PRIORITY_LOW, add_recent_file, g_strdup(path), g_free);
}

static int compare_newest_first(const void *a, const void *b) {
  time_t first = gtk_recent_info_get_modified((GtkRecentInfo *)a);
  time_t second = gtk_recent_info_get_modified((GtkRecentInfo *)b);
  return (first < second) - (first > second);
}

static void refill(LvRecentList *self) {
  gtk_container_foreach(GTK_CONTAINER(self), (GtkCallback)(GCallback)gtk_widget_destroy, NULL);
  GList *items = gtk_recent_manager_get_items(gtk_recent_manager_get_default());
  items = g_list_sort(items, compare_newest_first);
  unsigned n_rows = 0;
  for (GList *item = items; item && n_rows < MAX_ROWS; item = item->next) {
    if (!gtk_recent_info_has_group(item->data, RECENT_GROUP) || !gtk_recent_info_exists(item->data))
      continue;
    g_autofree char *path = g_filename_from_uri(gtk_recent_info_get_uri(item->data), NULL, NULL);
    gtk_container_add(GTK_CONTAINER(self), lv_trace_row_new(path));
    n_rows++;
  }
  g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
  gtk_widget_set_visible(GTK_WIDGET(self), n_rows > 0);
}

static void lv_recent_list_class_init(LvRecentListClass *class) {
}

static void lv_recent_list_init(LvRecentList *self) {
  gtk_list_box_set_selection_mode(GTK_LIST_BOX(self), GTK_SELECTION_NONE);
  g_signal_connect_object(gtk_recent_manager_get_default(), "changed", G_CALLBACK(refill), self,
                          G_CONNECT_SWAPPED);
  refill(self);
}
