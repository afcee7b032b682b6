#include "ui/timeline/shift-drag.h"

#include <math.h>

#include "ui/coupling.h"
#include "ui/timeline/pointer.h"
#include "ui/timeline/selection-drag.h"

typedef struct {
  LvCanvas *canvas;
  GtkGesture *gesture;
  bool has_moved;
  LvTime ticks; /* by which this drag has moved the run */
} Drag;

bool lv_shift_drag_starts_at(LvCanvas *canvas, double x, double y, GdkModifierType keys) {
  const LvLayout *layout = lv_canvas_get_layout(canvas);
  const LvRect plot = lv_layout_plot(layout);
  return lv_layout_view(layout)->compared.is_set && x >= plot.x && y < plot.y &&
         !lv_selection_drag_cursor_at(canvas, x, y, keys);
}

static void on_begin(Drag *drag, double x, double y) {
  GtkWidget *canvas = GTK_WIDGET(drag->canvas);
  GdkModifierType keys = 0;
  gtk_get_current_event_state(&keys);
  drag->has_moved = false;
  drag->ticks = 0;
  if (gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(drag->gesture)) == canvas &&
      !lv_shift_drag_starts_at(drag->canvas, x, y, keys))
    gtk_gesture_set_state(drag->gesture, GTK_EVENT_SEQUENCE_DENIED);
  else
    gtk_widget_grab_focus(canvas);
}

static void on_update(Drag *drag, double dx, double dy) {
  drag->has_moved |= fabs(dx) >= LV_MIN_DRAG;
  if (!drag->has_moved)
    return;
  const LvLayout *layout = lv_canvas_get_layout(drag->canvas);
  const LvView *view = lv_layout_view(layout);
  const LvTime ticks =
      llround(dx / MAX(lv_layout_plot(layout).width, 1) * (double)(view->to - view->from));
  LvDocument *document = lv_canvas_get_document(drag->canvas);
  lv_coupling_shift(lv_coupling_of(document), document, ticks - drag->ticks);
  drag->ticks = ticks;
}

static void detach(Drag *drag, GtkWidget *handle) {
  g_signal_handlers_disconnect_by_data(handle, drag);
  g_object_unref(drag->gesture);
  g_free(drag);
}

void lv_shift_drag_attach(GtkWidget *handle, LvCanvas *canvas) {
  Drag *drag = g_new0(Drag, 1);
  drag->canvas = canvas;
  drag->gesture = gtk_gesture_drag_new(handle);
  g_signal_connect_swapped(drag->gesture, "drag-begin", G_CALLBACK(on_begin), drag);
  g_signal_connect_swapped(drag->gesture, "drag-update", G_CALLBACK(on_update), drag);
  g_signal_connect_swapped(handle, "destroy", G_CALLBACK(detach), drag);
}
