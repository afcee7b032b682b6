/* A GTK module that uses the window at random, without waiting for any work to end, and prints each
 * step as "KIND<tab>WHAT". LOOMVIEW_WALK_SEED and LOOMVIEW_WALK_STEPS say which walk and how long.
 * It opens and saves files in the working folder alone.
 *
 * Near the end it closes all windows and waits until every trace has been let go of, which finds
 * leaks that are still reachable. Then it walks a little more, and quits in the middle of that. */
#include <stdlib.h>

#include "../widgets.h"
#include "chance.h"
#include "gtk-leaks.h"
#include "hands.h"
#include "moves.h"

#define LAST_STEPS 25
#define PATIENCE (30 * G_TIME_SPAN_SECOND)
#define CHOOSER_PATIENCE G_TIME_SPAN_SECOND

/* Mostly none, so that work is under way; sometimes long enough for a tooltip. */
static const guint PAUSES_MS[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 5, 5, 10, 10, 20, 100};

static struct {
  int n_steps_left;
  int64_t closing_since; /* 0 unless all windows are being closed */
  GtkWidget *chooser;    /* that has been given a file; weak */
  int64_t chooser_since;
  bool has_answered; /* it looks at the file before it closes */
} walk;

static GApplication *application(void) {
  return g_application_get_default();
}

static char *dup_some_file(void) {
  g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
  g_autoptr(GList) names = NULL;
  for (const char *name = NULL; (name = g_dir_read_name(folder));)
    names = g_list_insert_sorted(names, (char *)g_intern_string(name), (GCompareFunc)strcmp);
  return g_canonicalize_filename(g_list_nth_data(names, chance_below(g_list_length(names))), NULL);
}

static void open_some_file(GtkWidget *window) {
  g_autofree char *path = dup_some_file();
  tell("open", path);
  g_action_group_activate_action(G_ACTION_GROUP(window), "open-path",
                                 g_variant_new_bytestring(path));
}

static void give_file(GtkFileChooser *chooser) {
  if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE) {
    g_autofree char *here = g_get_current_dir();
    g_autofree char *suggested = gtk_file_chooser_get_current_name(chooser);
    g_autofree char *name = g_strdup_printf("%d-%s", walk.n_steps_left, suggested);
    gtk_file_chooser_set_current_folder(chooser, here);
    gtk_file_chooser_set_current_name(chooser, g_strdelimit(name, "/", '-'));
    return;
  }
  g_autofree char *path = dup_some_file();
  GSList *filters = gtk_file_chooser_list_filters(chooser);
  if (filters)
    gtk_file_chooser_set_filter(chooser, g_slist_last(filters)->data);
  g_slist_free(filters);
  gtk_file_chooser_set_filename(chooser, path);
}

/* It is never clicked or typed into, since it can reach and change any file. Returns false while it
 * is looking for the file that it was given. */
static bool answer_chooser(GtkWidget *dialog) {
  if (g_set_weak_pointer(&walk.chooser, dialog)) {
    walk.chooser_since = g_get_monotonic_time();
    walk.has_answered = false;
    give_file(GTK_FILE_CHOOSER(dialog));
    return false;
  }
  g_autofree char *here = g_get_current_dir();
  g_autofree char *path = gtk_file_chooser_get_filename(GTK_FILE_CHOOSER(dialog));
  const bool is_here = !walk.has_answered && path && g_str_has_prefix(path, here);
  if (!is_here && g_get_monotonic_time() < walk.chooser_since + CHOOSER_PATIENCE)
    return false;
  const bool accepts = is_here && !chance_one_in(5);
  tell(accepts ? "choose" : "cancel", accepts ? path : gtk_window_get_title(GTK_WINDOW(dialog)));
  walk.has_answered = true;
  gtk_dialog_response(GTK_DIALOG(dialog), accepts ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
  return true;
}

/* Those that a user can reach: the modal one, or else all. */
static GPtrArray *list_windows(void) {
  GPtrArray *windows = g_ptr_array_new();
  GtkWidget *grab = gtk_grab_get_current();
  if (grab && GTK_IS_WINDOW(grab) && gtk_window_get_modal(GTK_WINDOW(grab))) {
    g_ptr_array_add(windows, grab);
    return windows;
  }
  g_autoptr(GList) all = gtk_window_list_toplevels();
  for (GList *window = all; window; window = window->next)
    if (gtk_widget_get_mapped(window->data) &&
        gtk_window_get_window_type(window->data) == GTK_WINDOW_TOPLEVEL)
      g_ptr_array_add(windows, window->data);
  return windows;
}

static GPtrArray *list_pictures(GtkWidget *window) {
  GPtrArray *widgets = widgets_list(window, true);
  for (guint i = widgets->len; i-- > 0;)
    if (!GTK_IS_DRAWING_AREA(widgets->pdata[i]) && !GTK_IS_TREE_VIEW(widgets->pdata[i]))
      g_ptr_array_remove_index(widgets, i);
  return widgets;
}

/* As a window manager does. */
static void close_from_outside(GtkWidget *window) {
  GdkEvent *event = gdk_event_new(GDK_DELETE);
  event->any.window = g_object_ref(gtk_widget_get_window(window));
  gdk_event_put(event);
  gdk_event_free(event);
}

static void dismiss(GtkWidget *widget) {
  tell("dismiss", G_OBJECT_TYPE_NAME(widget));
  if (GTK_IS_MENU_SHELL(widget))
    gtk_menu_shell_cancel(GTK_MENU_SHELL(widget));
  else if (GTK_IS_POPOVER(widget))
    gtk_popover_popdown(GTK_POPOVER(widget));
  else
    close_from_outside(widget);
}

static void resize(GtkWidget *window) {
  tell("resize", "");
  gtk_window_resize(GTK_WINDOW(window), 1280 - 200 * chance_below(5), 720 - 100 * chance_below(5));
}

static void open_menu(GtkWidget *window) {
  tell("menu", "");
  g_action_group_activate_action(G_ACTION_GROUP(window), "main-menu", NULL);
}

static void use_window(GtkWidget *window) {
  const bool is_main = GTK_IS_APPLICATION_WINDOW(window);
  g_autoptr(GPtrArray) pictures = list_pictures(window);
  const int luck = chance_below(100);
  if (is_main && walk.n_steps_left % LAST_STEPS == 1 && walk.n_steps_left < 2 * LAST_STEPS)
    open_menu(window); /* to be there when all windows close */
  else if (is_main && (luck < 2 || (pictures->len == 0 && luck < 25)))
    open_some_file(window);
  else if (!is_main && luck < 15)
    dismiss(window);
  else if (luck < 3)
    resize(window);
  else if (is_main && luck < 40)
    moves_activate_action(window);
  else if (luck >= 90)
    hands_press_key(GTK_WINDOW(window));
  else if (luck >= 72 && pictures->len > 0)
    hands_use_pointer(pictures->pdata[chance_below(pictures->len)]);
  else
    moves_operate_control(window);
}

/* Returns whether that was a step, and not a wait. */
static bool take_step(void) {
  g_autoptr(GPtrArray) windows = list_windows();
  GtkWidget *grab = gtk_grab_get_current();
  if (windows->len == 0) {
    tell("start", "");
    g_application_activate(application());
    return true;
  }
  for (guint i = 0; i < windows->len; i++) {
    if (GTK_IS_FILE_CHOOSER(windows->pdata[i]))
      return answer_chooser(windows->pdata[i]);
    if (GTK_IS_ABOUT_DIALOG(windows->pdata[i])) { /* its links would start a browser */
      dismiss(windows->pdata[i]);
      return true;
    }
  }
  hands_go_on_dragging();
  if ((GTK_IS_POPOVER(grab) || GTK_IS_MENU(grab)) && (GTK_IS_MENU(grab) || !chance_one_in(5))) {
    if (chance_one_in(5) || !moves_operate_control(grab))
      dismiss(grab);
    return true;
  }
  /* The newest comes first, and gets most of the attention. */
  use_window(windows->pdata[chance_one_in(5) ? chance_below(windows->len) : 0]);
  return true;
}

/* Returns whether all have gone. Bookmarks are not saved. */
static bool close_windows(void) {
  hands_let_go();
  g_autoptr(GPtrArray) windows = list_windows();
  GtkWidget *grab = gtk_grab_get_current();
  if (GTK_IS_MESSAGE_DIALOG(grab))
    gtk_dialog_response(GTK_DIALOG(grab), GTK_RESPONSE_NO);
  else if (GTK_IS_MENU(grab) || (GTK_IS_WINDOW(grab) && gtk_window_get_modal(GTK_WINDOW(grab))))
    dismiss(grab);
  else
    g_action_group_activate_action(G_ACTION_GROUP(application()), "quit", NULL);
  return windows->len == 0;
}

static bool holds_a_trace(void) {
  g_autofree char *mappings = NULL;
  g_file_get_contents("/proc/self/maps", &mappings, NULL, NULL);
  return strstr(mappings, "loomview-trace") || strstr(mappings, "/loomview/indexes/");
}

static bool has_closed(bool must_let_go) {
  if (walk.closing_since == 0) {
    tell("close-all", "");
    walk.closing_since = g_get_monotonic_time();
  }
  const bool are_gone = close_windows();
  if (are_gone && !(must_let_go && holds_a_trace())) {
    walk.closing_since = 0;
    return true;
  }
  if (g_get_monotonic_time() > walk.closing_since + PATIENCE) {
    g_printerr(are_gone ? "a trace outlives all windows\n" : "a window does not close\n");
    exit(EXIT_FAILURE);
  }
  return false;
}

static gboolean go_on(void *unused) {
  const bool is_closing = walk.n_steps_left == LAST_STEPS || walk.n_steps_left == 0;
  const bool has_stepped = is_closing ? has_closed(walk.n_steps_left > 0) : take_step();
  walk.n_steps_left -= has_stepped;
  if (walk.n_steps_left < 0) {
    moves_tell_missed();
    tell("end", "");
    g_application_release(application());
  } else {
    /* After input and drawing, but not after every idle job. */
    g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, has_stepped ? CHANCE_AMONG(PAUSES_MS) : 5, go_on,
                       NULL, NULL);
  }
  return G_SOURCE_REMOVE;
}

static void begin(void *unused) {
  g_application_hold(application());
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", chance_one_in(2), NULL);
  go_on(NULL);
}

static int number_from(const char *variable) {
  return (int)g_ascii_strtoll(g_getenv(variable) ?: "", NULL, 10);
}

G_MODULE_EXPORT void gtk_module_init(int *argc, char ***argv);

void gtk_module_init(int *argc, char ***argv) {
  chance_seed(number_from("LOOMVIEW_WALK_SEED"));
  walk.n_steps_left = number_from("LOOMVIEW_WALK_STEPS") + LAST_STEPS;
  gtk_leaks_avoid();
  g_idle_add_once(begin, NULL);
}
