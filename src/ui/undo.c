#include "ui/undo.h"

#include "render/history.h"
#include "ui/page-action.h"

/* How long a step waits for more of its kind. */
#define SAME_MOMENT (30 * G_TIME_SPAN_MILLISECOND)
#define BETWEEN_REPEATS (800 * G_TIME_SPAN_MILLISECOND)
#define FOR_EVER G_MAXINT64

enum {
  BY_PROGRAM,
  BY_POINTER,
  BY_WHEEL,
  BY_KEY,
  BY_TYPING,
};

static LvHistory *history_of(LvTracePage *page) {
  return g_object_get_data(G_OBJECT(page), "history");
}

static bool is_typing(const GdkEvent *event) {
  if (!event) /* entries report their text after a pause */
    return true;
  if (event->type != GDK_KEY_PRESS || event->key.state & GDK_CONTROL_MASK)
    return false;
  return g_unichar_isprint(gdk_keyval_to_unicode(event->key.keyval)) ||
         event->key.keyval == GDK_KEY_BackSpace || event->key.keyval == GDK_KEY_Delete;
}

static LvCause current_cause(LvTracePage *page) {
  g_autoptr(GdkEvent) event = gtk_get_current_event();
  const int64_t now = g_get_monotonic_time();
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(page))));
  if (GTK_IS_EDITABLE(focus) && is_typing(event))
    return (LvCause){BY_TYPING, (uintptr_t)focus, now, FOR_EVER};

  const uintptr_t widget = (uintptr_t)gtk_get_event_widget(event);
  switch (event ? event->type : GDK_NOTHING) {
  case GDK_KEY_PRESS:
    /* Escape abandons a drag, which is then no step. */
    if (event->key.state & GDK_BUTTON1_MASK)
      return (LvCause){BY_POINTER, (uintptr_t)focus, now, FOR_EVER};
    return (LvCause){BY_KEY, event->key.keyval, now, BETWEEN_REPEATS};
  case GDK_SCROLL:
    return (LvCause){BY_WHEEL, event->scroll.state, now, BETWEEN_REPEATS};
  case GDK_TOUCHPAD_PINCH:
    return (LvCause){BY_WHEEL, widget, now, BETWEEN_REPEATS};
  case GDK_BUTTON_PRESS:
  case GDK_MOTION_NOTIFY:
  case GDK_TOUCH_BEGIN:
  case GDK_TOUCH_UPDATE:
    return (LvCause){BY_POINTER, widget, now, FOR_EVER};
  case GDK_BUTTON_RELEASE:
  case GDK_TOUCH_END:
    return (LvCause){BY_POINTER, widget, now, SAME_MOMENT};
  default:
    return (LvCause){BY_PROGRAM, 0, now, SAME_MOMENT};
  }
}

/* What is set before the page shows is where its history begins. */
static void on_view_changed(LvTracePage *page) {
  LvCoupling *coupling = lv_trace_page_get_coupling(page);
  const guint n_runs = lv_coupling_count(coupling);
  g_autofree const LvView **views = g_new(const LvView *, n_runs);
  for (guint i = 0; i < n_runs; i++)
    views[i] = lv_document_get_view(lv_coupling_get(coupling, i));
  if (gtk_widget_get_realized(GTK_WIDGET(page)))
    lv_history_record(history_of(page), views, current_cause(page));
  else
    g_object_set_data_full(G_OBJECT(page), "history", lv_history_new(views, n_runs),
                           (GDestroyNotify)lv_history_free);
}

static void on_press(LvTracePage *page) {
  lv_history_end_step(history_of(page));
}

void lv_undo_attach(LvTracePage *page) {
  on_view_changed(page);
  g_signal_connect_object(lv_trace_page_get_coupling(page), "changed", G_CALLBACK(on_view_changed),
                          page, G_CONNECT_SWAPPED);
  GtkGesture *press = gtk_gesture_multi_press_new(GTK_WIDGET(page));
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(press), 0);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(press), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(press, "pressed", G_CALLBACK(on_press), page);
  g_object_set_data_full(G_OBJECT(page), "history-press", press, g_object_unref);
}

static bool can_undo(LvTracePage *page) {
  return lv_history_can_undo(history_of(page));
}

static bool can_redo(LvTracePage *page) {
  return lv_history_can_redo(history_of(page));
}

static void undo(LvTracePage *page, double unused) {
  lv_coupling_set_views(lv_trace_page_get_coupling(page), lv_history_undo(history_of(page)));
}

static void redo(LvTracePage *page, double unused) {
  lv_coupling_set_views(lv_trace_page_get_coupling(page), lv_history_redo(history_of(page)));
}

const LvPageAction lv_undo_actions[] = {
    {"undo", undo, .keys = {"<Control>z"}, .is_possible = can_undo},
    {"redo", redo, .keys = {"<Control><Shift>z", "<Control>y"}, .is_possible = can_redo},
    {0},
};
