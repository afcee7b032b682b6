/* A GTK module that plays a script in the real window and times it. Each line of the file that
 * LOOMVIEW_REPLAY names is "PHASE<tab>VERB<tab>ARGUMENT":
 *   frame ACTION   activates it as a frame starts, and waits for the exact picture of each run
 *   do ACTION      activates it
 *   start ACTION   activates it, and goes on at once
 *   dismiss        closes the dialogs and the popover that are open
 *   press NAME     activates the control with that accessible name
 *   type TEXT      replaces the text of the focused entry
 *   page ACTION    activates it, and waits for the analysis pane's table and chart
 *   each NAMES     activates every enabled action of the window that has not had its turn, but for
 *                  those named and those with a parameter; a switch is also put back
 *   left NAMES     lists the actions that have not had their turn, but for those named
 *   hurry          as the first line: starts without waiting for the work that follows opening
 * Do, dismiss, press, type, page and each then wait until the program is idle. It prints
 * "PHASE<tab>KIND<tab>MILLISECONDS", where KIND is exact, stretched (a stretched picture came
 * first), page, left, hold (the longest time that the main loop was kept from polling during a
 * step), work (the same in processor time), drawn (until the step's last exact picture) or cost
 * (the processor time of all threads in the step). For each and left, PHASE is the action.
 */
#include <stdio.h>
#include <time.h>

#include "../gui/widgets.h"

#define REST_MS 300
#define SHORT_REST_MS 40
#define HURRY_MS 100
#define IDLE_CPU_SHARE 0.05

static struct {
  GStrv lines;
  size_t n_played;
  GStrv step;
  GtkWidget *window;
  GHashTable *inexact; /* the canvases whose exact picture is still due */
  int64_t polled_us;
  int64_t longest_hold_us;
  int64_t polled_work_us;
  int64_t longest_work_us;
  int64_t step_started_us;
  int64_t drawn_us;
  clock_t cpu_at_step;
  GHashTable *tried; /* the actions that have had their turn */
  bool must_switch_back;
  int64_t frame_started_us; /* 0 between frames */
  GtkWidget *page;          /* of the analysis pane; it has a description once it is complete */
  int64_t page_started_us;  /* 0 unless it is awaited */
  bool is_exact;
  bool was_stretched;
  clock_t cpu_at_last_look;
} replay;

G_GNUC_NORETURN static void fail(const char *what) {
  g_printerr("the window has no %s\n", what);
  _exit(EXIT_FAILURE);
}

static int64_t work_us(void) {
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000;
}

static int poll_and_time(GPollFD *fds, guint n_fds, int timeout) {
  if (replay.polled_us) {
    replay.longest_hold_us = MAX(replay.longest_hold_us, g_get_monotonic_time() - replay.polled_us);
    replay.longest_work_us = MAX(replay.longest_work_us, work_us() - replay.polled_work_us);
  }
  const int n_ready = g_poll(fds, n_fds, timeout);
  replay.polled_us = g_get_monotonic_time();
  replay.polled_work_us = work_us();
  return n_ready;
}

static void report(const char *kind, int64_t microseconds) {
  g_print("%s\t%s\t%" G_GINT64_FORMAT "e-3\n", replay.step ? replay.step[0] : "opening", kind,
          microseconds);
}

static bool is_control_named(GtkWidget *widget, const char *name) {
  return gtk_widget_get_can_focus(widget) && g_str_equal(widget_spoken_name(widget), name);
}

static GtkWidget *find(bool (*matches)(GtkWidget *, const char *), const char *name) {
  g_autoptr(GPtrArray) widgets = widgets_list(replay.window, true);
  for (guint i = 0; i < widgets->len; i++)
    if (matches(widgets->pdata[i], name))
      return widgets->pdata[i];
  fail(name);
}

static void activate(const char *detailed_name) {
  g_autofree char *name = NULL;
  g_autoptr(GVariant) target = NULL;
  if (!g_action_parse_detailed_name(detailed_name, &name, &target, NULL) ||
      !g_action_group_has_action(G_ACTION_GROUP(replay.window), name))
    fail(detailed_name);
  g_action_group_activate_action(G_ACTION_GROUP(replay.window), name, target);
}

static void press(const char *name) {
  GtkWidget *control = find(is_control_named, name);
  gtk_widget_grab_focus(control);
  if (GTK_IS_BUTTON(control))
    gtk_button_clicked(GTK_BUTTON(control));
}

static void type(const char *text) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(replay.window));
  if (!GTK_IS_ENTRY(focus))
    fail("focused entry");
  gtk_entry_set_text(GTK_ENTRY(focus), text);
}

static void dismiss(void) {
  GtkWidget *grab = gtk_grab_get_current();
  if (GTK_IS_POPOVER(grab))
    gtk_widget_hide(grab);
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (GList *window = windows; window; window = window->next)
    if (window->data != replay.window && gtk_widget_get_visible(window->data))
      gtk_window_close(window->data);
}

static void play_next(void);

static gboolean start_frame(GtkWidget *window, GdkFrameClock *clock, void *data) {
  replay.frame_started_us = g_get_monotonic_time();
  replay.was_stretched = false;
  activate(replay.step[2]);
  if (replay.is_exact) { /* nothing moved, so there is no frame to time */
    replay.frame_started_us = 0;
    g_idle_add_once((GSourceOnceFunc)play_next, NULL);
  }
  return G_SOURCE_REMOVE;
}

static bool is_page_complete(void) {
  if (!replay.page || !gtk_widget_get_mapped(replay.page))
    return false;
  const char *description = atk_object_get_description(gtk_widget_get_accessible(replay.page));
  return description && *description;
}

static void ask_for_frame(void) {
  if (is_page_complete())
    gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(replay.window),
                                  GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
}

static void start_page(const char *action) {
  const int64_t now = g_get_monotonic_time();
  activate(action);
  if (!is_page_complete()) /* or else nothing moved */
    replay.page_started_us = now;
}

static void after_paint(void) {
  if (replay.page_started_us && !(replay.page && gtk_widget_get_mapped(replay.page))) {
    replay.page = find(widget_is_of_type, "LvAnalysisPage");
    g_signal_connect(gtk_widget_get_accessible(replay.page), "notify::accessible-description",
                     ask_for_frame, NULL);
  }
  if (replay.page_started_us && is_page_complete()) {
    gdk_display_sync(gdk_display_get_default());
    report("page", g_get_monotonic_time() - replay.page_started_us);
    replay.page_started_us = 0;
  }
  if (!replay.frame_started_us)
    return;
  if (!replay.is_exact) {
    replay.was_stretched = true;
    return;
  }
  gdk_display_sync(gdk_display_get_default());
  report(replay.was_stretched ? "stretched" : "exact",
         g_get_monotonic_time() - replay.frame_started_us);
  replay.frame_started_us = 0;
  play_next();
}

static gboolean go_on_if_idle(void *rest_ms) {
  const clock_t used = clock() - replay.cpu_at_last_look;
  replay.cpu_at_last_look += used;
  const bool is_loading =
      g_action_group_get_action_enabled(G_ACTION_GROUP(replay.window), "cancel-loading");
  if (is_loading ||
      (double)used > IDLE_CPU_SHARE * GPOINTER_TO_INT(rest_ms) * CLOCKS_PER_SEC / 1000 ||
      !replay.is_exact || replay.page_started_us)
    return G_SOURCE_CONTINUE;
  play_next();
  return G_SOURCE_REMOVE;
}

static void rest(int ms) {
  g_timeout_add(ms, go_on_if_idle, GINT_TO_POINTER(ms));
}

/* Gives the next action its turn, and names the phase after it. False if there is none. */
static bool take_turn(bool must_be_possible) {
  GActionGroup *actions = G_ACTION_GROUP(replay.window);
  g_auto(GStrv) spared = g_strsplit(replay.step[2], " ", -1);
  g_auto(GStrv) names = g_action_group_list_actions(actions);
  const char *next = NULL;
  for (char **name = names; *name; name++) {
    const bool is_possible = g_action_group_get_action_enabled(actions, *name) &&
                             !g_action_group_get_action_parameter_type(actions, *name);
    if ((is_possible || !must_be_possible) && !g_hash_table_contains(replay.tried, *name) &&
        !g_strv_contains((const char *const *)spared, *name) && (!next || strcmp(*name, next) < 0))
      next = *name;
  }
  if (!next)
    return false;
  g_hash_table_add(replay.tried, g_strdup(next));
  g_free(replay.step[0]);
  replay.step[0] = g_strdup(next);
  return true;
}

static bool play_another_action(void) {
  if (!replay.must_switch_back && !take_turn(true))
    return false;
  replay.must_switch_back =
      !replay.must_switch_back &&
      g_action_group_get_action_state_type(G_ACTION_GROUP(replay.window), replay.step[0]);
  activate(replay.step[0]);
  rest(SHORT_REST_MS);
  return true;
}

static void end_step(void) {
  report("hold", replay.longest_hold_us);
  report("work", replay.longest_work_us);
  report("drawn", replay.step ? MAX(replay.drawn_us - replay.step_started_us, 0) : 0);
  report("cost", (clock() - replay.cpu_at_step) * G_USEC_PER_SEC / CLOCKS_PER_SEC);
  replay.longest_hold_us = replay.longest_work_us = 0;
  replay.step_started_us = g_get_monotonic_time();
  replay.cpu_at_step = clock();
}

static void play_next(void) {
  end_step();
  if (replay.step && g_str_equal(replay.step[1], "each") && play_another_action())
    return;
  const char *line = replay.lines[replay.n_played++];
  if (!line || !*line)
    _exit(EXIT_SUCCESS);
  g_strfreev(replay.step);
  replay.step = g_strsplit(line, "\t", 3);
  const char *verb = replay.step[1];
  if (g_str_equal(verb, "frame")) {
    gtk_widget_add_tick_callback(replay.window, start_frame, NULL, NULL);
    return;
  }
  if (g_str_equal(verb, "each") || g_str_equal(verb, "left") || g_str_equal(verb, "hurry")) {
    while (g_str_equal(verb, "left") && take_turn(false))
      report("left", 0);
    g_idle_add_once((GSourceOnceFunc)play_next, NULL);
    return;
  }
  if (g_str_equal(verb, "start")) {
    activate(replay.step[2]);
    g_idle_add_once((GSourceOnceFunc)play_next, NULL);
    return;
  }
  if (g_str_equal(verb, "dismiss"))
    dismiss();
  else if (g_str_equal(verb, "page"))
    start_page(replay.step[2]);
  else if (g_str_equal(verb, "type"))
    type(replay.step[2]);
  else
    (g_str_equal(verb, "do") ? activate : press)(replay.step[2]);
  rest(REST_MS);
}

static void on_layout_changed(GtkWidget *canvas) {
  g_hash_table_add(replay.inexact, canvas);
  replay.is_exact = false;
}

static void on_drawn_exactly(GtkWidget *canvas) {
  g_hash_table_remove(replay.inexact, canvas);
  replay.is_exact = g_hash_table_size(replay.inexact) == 0;
  replay.drawn_us = g_get_monotonic_time();
}

static gboolean on_first_picture(GSignalInvocationHint *hint, guint n_values, const GValue *values,
                                 void *data) {
  replay.window = gtk_widget_get_toplevel(g_value_get_object(values));
  g_signal_connect(gtk_widget_get_frame_clock(replay.window), "after-paint", after_paint, NULL);
  if (replay.lines[0] && strstr(replay.lines[0], "\thurry\t"))
    g_timeout_add_once(HURRY_MS, (GSourceOnceFunc)play_next, NULL);
  else
    rest(REST_MS);
  return FALSE;
}

/* The canvas's type exists only once a trace has loaded, and it is realized before it draws. */
static gboolean on_realized(GSignalInvocationHint *hint, guint n_values, const GValue *values,
                            void *data) {
  GtkWidget *widget = g_value_get_object(values);
  if (!widget_is_of_type(widget, "LvCanvas"))
    return TRUE;
  if (!replay.inexact) {
    replay.inexact = g_hash_table_new(NULL, NULL);
    g_signal_add_emission_hook(g_signal_lookup("drawn-exactly", G_OBJECT_TYPE(widget)), 0,
                               on_first_picture, NULL, NULL);
  }
  on_layout_changed(widget);
  g_signal_connect(widget, "layout-changed", G_CALLBACK(on_layout_changed), NULL);
  g_signal_connect(widget, "drawn-exactly", G_CALLBACK(on_drawn_exactly), NULL);
  g_signal_connect(widget, "unmap", G_CALLBACK(on_drawn_exactly), NULL); /* none is due then */
  return TRUE;
}

G_MODULE_EXPORT void gtk_module_init(int *argc, char ***argv);

void gtk_module_init(int *argc, char ***argv) {
  g_autofree char *script = NULL;
  if (!g_file_get_contents(g_getenv("LOOMVIEW_REPLAY"), &script, NULL, NULL))
    fail("script");
  replay.lines = g_strsplit(script, "\n", -1);
  replay.tried = g_hash_table_new(g_str_hash, g_str_equal);
  g_main_context_set_poll_func(NULL, poll_and_time);
  g_type_class_ref(GTK_TYPE_WIDGET);
  g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, on_realized, NULL,
                             NULL);
}
