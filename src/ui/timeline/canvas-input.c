#include "ui/timeline/canvas-input.h"

#include <math.h>

#include "ui/timeline/pointer.h"
#include "ui/timeline/selection-drag.h"
#include "ui/timeline/shift-drag.h"

#define WHEEL_PIXELS 60.0

typedef struct {
  LvCanvas *canvas;
  GtkGesture *band;
  GtkGesture *grab;
  GtkGesture *click;
  GtkGesture *pinch;
  LvTime band_start; /* a time, so that it holds if the view moves during the drag */
  double grab_x;     /* how far the grab has moved the view */
  double grab_y;
  double pinch_scale; /* how far the pinch has zoomed it */
  LvSelectionDrag *selection;
} Input;

static LvTime time_in_plot(Input *input, double x) {
  const LvLayout *layout = lv_canvas_get_layout(input->canvas);
  LvRect plot = lv_layout_plot(layout);
  return lv_layout_time_at(layout, CLAMP(x, plot.x, plot.x + plot.width));
}

static LvTime band_end(Input *input, double dx) {
  double x = 0;
  gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(input->band), &x, NULL);
  return fabs(dx) < LV_MIN_DRAG ? input->band_start : time_in_plot(input, x + dx);
}

static void show_cursor(Input *input, double x, double y, GdkModifierType keys) {
  const LvLayout *layout = lv_canvas_get_layout(input->canvas);
  const char *name = lv_selection_drag_cursor_at(input->canvas, x, y, keys);
  if (!name && lv_layout_fold_at(layout, x, y) != LV_NONE)
    name = "pointer";
  if (lv_shift_drag_starts_at(input->canvas, x, y, keys))
    name = "ew-resize";
  lv_pointer_set_cursor(GTK_WIDGET(input->canvas), name);
}

static void on_band_begin(Input *input, double x, double y) {
  GdkModifierType keys = 0;
  gtk_get_current_event_state(&keys);
  if (x < lv_layout_plot(lv_canvas_get_layout(input->canvas)).x ||
      lv_selection_drag_cursor_at(input->canvas, x, y, keys) ||
      lv_shift_drag_starts_at(input->canvas, x, y, keys))
    gtk_gesture_set_state(input->band, GTK_EVENT_SEQUENCE_DENIED);
  input->band_start = time_in_plot(input, x);
}

static void on_band_update(Input *input, double dx, double dy) {
  lv_canvas_set_band(input->canvas, input->band_start, band_end(input, dx));
  if (fabs(dx) >= LV_MIN_DRAG)
    lv_pointer_set_cursor(GTK_WIDGET(input->canvas), "zoom-in");
}

static void on_band_end(Input *input, double dx, double dy) {
  lv_canvas_set_band(input->canvas, 0, 0);
  if (!lv_pointer_was_released(input->band))
    return;
  lv_pointer_set_cursor(GTK_WIDGET(input->canvas), NULL);
  LvTime end = band_end(input, dx);
  if (end == input->band_start)
    return;
  LvDocument *document = lv_canvas_get_document(input->canvas);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  lv_view_set_range(view, input->band_start, end);
  lv_document_set_view(document, view);
}

static void on_grab_begin(Input *input) {
  input->grab_x = input->grab_y = 0;
  lv_pointer_set_cursor(GTK_WIDGET(input->canvas), "grabbing");
}

static void on_grab_update(Input *input, double dx, double dy) {
  const LvView *view = lv_document_get_view(lv_canvas_get_document(input->canvas));
  LvTime before = view->from;
  lv_canvas_move(input->canvas, input->grab_x - dx, input->grab_y - dy);
  /* Where a tick is many pixels wide, the view moves in steps: keep what it has not taken. */
  const LvLayout *layout = lv_canvas_get_layout(input->canvas);
  input->grab_x += lv_layout_x_of(layout, before) - lv_layout_plot(layout).x;
  input->grab_y = dy;
}

static void on_grab_end(Input *input) {
  lv_pointer_set_cursor(GTK_WIDGET(input->canvas), NULL);
}

static void on_click(Input *input, int n_presses, double x, double y) {
  gtk_widget_grab_focus(GTK_WIDGET(input->canvas));
  LvId container = lv_layout_fold_at(lv_canvas_get_layout(input->canvas), x, y);
  if (container == LV_NONE)
    return;
  LvDocument *document = lv_canvas_get_document(input->canvas);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  lv_view_set_mark(view, container, LV_MARK_FOLDED,
                   !lv_view_has_mark(view, container, LV_MARK_FOLDED));
  lv_document_set_view(document, view);
}

static void on_pinch_begin(Input *input) {
  input->pinch_scale = 1;
  gtk_gesture_set_state(input->pinch, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void on_pinch(Input *input, double scale) {
  double x = 0;
  double y = 0;
  if (scale <= 0 || !gtk_gesture_get_bounding_box_center(input->pinch, &x, &y))
    return;
  lv_canvas_set_pointer(input->canvas, x, y);
  lv_canvas_zoom_time(input->canvas, scale / input->pinch_scale);
  input->pinch_scale = scale;
}

static gboolean on_scroll(Input *input, GdkEventScroll *event) {
  double dx = 0;
  double dy = 0;
  lv_pointer_get_scroll_steps(event, &dx, &dy);
  lv_canvas_set_pointer(input->canvas, event->x, event->y);
  switch (event->state & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) {
  case GDK_CONTROL_MASK | GDK_SHIFT_MASK:
    lv_canvas_zoom_rows(input->canvas, pow(LV_WHEEL_ZOOM, -dy));
    break;
  case GDK_CONTROL_MASK:
    lv_canvas_zoom_time(input->canvas, pow(LV_WHEEL_ZOOM, -dy));
    break;
  case GDK_SHIFT_MASK:
    lv_canvas_move(input->canvas, (dx + dy) * WHEEL_PIXELS, 0);
    break;
  default:
    lv_canvas_move(input->canvas, dx * WHEEL_PIXELS, dy * WHEEL_PIXELS);
  }
  return GDK_EVENT_STOP;
}

static gboolean on_motion(Input *input, GdkEventMotion *event) {
  if (gtk_gesture_is_active(input->grab)) {
    lv_canvas_unset_pointer(input->canvas);
    return GDK_EVENT_PROPAGATE;
  }
  lv_canvas_set_pointer(input->canvas, event->x, event->y);
  if (!(event->state & GDK_BUTTON1_MASK))
    show_cursor(input, event->x, event->y, event->state);
  return GDK_EVENT_PROPAGATE;
}

static gboolean on_leave(Input *input) {
  lv_canvas_unset_pointer(input->canvas);
  return GDK_EVENT_PROPAGATE;
}

/* Shift changes what a drag will do, also while the pointer rests. */
static gboolean on_shift(Input *input, GdkEventKey *event) {
  if ((event->keyval != GDK_KEY_Shift_L && event->keyval != GDK_KEY_Shift_R) ||
      event->state & GDK_BUTTON1_MASK)
    return GDK_EVENT_PROPAGATE;
  GdkWindow *window = gtk_widget_get_window(GTK_WIDGET(input->canvas));
  GdkSeat *seat = gdk_display_get_default_seat(gdk_window_get_display(window));
  double x = 0;
  double y = 0;
  gdk_window_get_device_position_double(window, gdk_seat_get_pointer(seat), &x, &y, NULL);
  show_cursor(input, x, y, event->type == GDK_KEY_PRESS ? GDK_SHIFT_MASK : 0);
  return GDK_EVENT_PROPAGATE;
}

/* These keys are not accelerators, since other widgets need them to move the focus. */
static gboolean on_key(Input *input, GdkEventKey *event) {
  static const struct {
    guint key;
    const char *action;
  } keys[] = {
      {GDK_KEY_Left, "pan-earlier"}, {GDK_KEY_Right, "pan-later"}, {GDK_KEY_Up, "scroll-up"},
      {GDK_KEY_Down, "scroll-down"}, {GDK_KEY_Page_Up, "page-up"}, {GDK_KEY_Page_Down, "page-down"},
      {GDK_KEY_Home, "go-to-start"}, {GDK_KEY_End, "go-to-end"},
  };
  if (event->keyval == GDK_KEY_Escape && lv_selection_drag_abandon(input->selection))
    return GDK_EVENT_STOP;
  if (event->state & gtk_accelerator_get_default_mod_mask())
    return GDK_EVENT_PROPAGATE;
  if (event->keyval == GDK_KEY_Escape && gtk_gesture_is_active(input->band)) {
    gtk_event_controller_reset(GTK_EVENT_CONTROLLER(input->band));
    return GDK_EVENT_STOP;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    if (keys[i].key == event->keyval) {
      GActionGroup *actions = gtk_widget_get_action_group(GTK_WIDGET(input->canvas), "win");
      g_action_group_activate_action(actions, keys[i].action, NULL);
      return GDK_EVENT_STOP;
    }
  return GDK_EVENT_PROPAGATE;
}

static void detach(Input *input) {
  g_signal_handlers_disconnect_by_data(input->canvas, input);
  g_object_unref(input->band);
  g_object_unref(input->grab);
  g_object_unref(input->click);
  g_object_unref(input->pinch);
  lv_selection_drag_free(input->selection);
  g_free(input);
}

void lv_canvas_input_attach(LvCanvas *canvas) {
  GtkWidget *widget = GTK_WIDGET(canvas);
  gtk_widget_add_events(widget, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                    GDK_POINTER_MOTION_MASK | GDK_LEAVE_NOTIFY_MASK |
                                    GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK | GDK_TOUCH_MASK |
                                    GDK_TOUCHPAD_GESTURE_MASK);
  Input *input = g_new0(Input, 1);
  input->canvas = canvas;
  input->selection = lv_selection_drag_new(canvas);
  input->band = gtk_gesture_drag_new(widget);
  input->grab = gtk_gesture_drag_new(widget);
  input->click = gtk_gesture_multi_press_new(widget);
  input->pinch = gtk_gesture_zoom_new(widget);
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(input->grab), GDK_BUTTON_MIDDLE);

  g_signal_connect_swapped(input->band, "drag-begin", G_CALLBACK(on_band_begin), input);
  g_signal_connect_swapped(input->band, "drag-update", G_CALLBACK(on_band_update), input);
  g_signal_connect_swapped(input->band, "drag-end", G_CALLBACK(on_band_end), input);
  g_signal_connect_swapped(input->grab, "drag-begin", G_CALLBACK(on_grab_begin), input);
  g_signal_connect_swapped(input->grab, "drag-update", G_CALLBACK(on_grab_update), input);
  g_signal_connect_swapped(input->grab, "drag-end", G_CALLBACK(on_grab_end), input);
  g_signal_connect_swapped(input->click, "pressed", G_CALLBACK(on_click), input);
  g_signal_connect_swapped(input->pinch, "begin", G_CALLBACK(on_pinch_begin), input);
  g_signal_connect_swapped(input->pinch, "scale-changed", G_CALLBACK(on_pinch), input);
  g_signal_connect_swapped(canvas, "scroll-event", G_CALLBACK(on_scroll), input);
  g_signal_connect_swapped(canvas, "motion-notify-event", G_CALLBACK(on_motion), input);
  g_signal_connect_swapped(canvas, "leave-notify-event", G_CALLBACK(on_leave), input);
  g_signal_connect_swapped(canvas, "key-press-event", G_CALLBACK(on_shift), input);
  g_signal_connect_swapped(canvas, "key-release-event", G_CALLBACK(on_shift), input);
  g_signal_connect_swapped(canvas, "key-press-event", G_CALLBACK(on_key), input);
  g_signal_connect_swapped(canvas, "destroy", G_CALLBACK(detach), input);
}
