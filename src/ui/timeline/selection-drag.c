#include "ui/timeline/selection-drag.h"

#include <math.h>

#include "render/selecting.h"
#include "ui/timeline/pointer.h"

struct LvSelectionDrag {
  LvCanvas *canvas;
  GtkGesture *gesture;
  LvSelectionEdge edge; /* LV_EDGE_NONE for a new selection */
  bool has_moved;
  LvSelection before;
  /* What stays in place, in terms that hold if the view moves during the drag. */
  LvTime fixed_time;
  uint32_t fixed_row; /* LV_NONE for all rows */
};

const char *lv_selection_drag_cursor_at(LvCanvas *canvas, double x, double y,
                                        GdkModifierType keys) {
  const LvLayout *layout = lv_canvas_get_layout(canvas);
  const LvSelectionEdge edge = lv_selecting_edge_at(layout, x, y);
  if (keys & GDK_SHIFT_MASK)
    return x >= lv_layout_plot(layout).x ? "cell" : NULL;
  if (edge == LV_EDGE_NONE)
    return NULL;
  return edge == LV_EDGE_FROM || edge == LV_EDGE_TO ? "ew-resize" : "ns-resize";
}

static GdkModifierType held_keys(void) {
  GdkModifierType keys = 0;
  gtk_get_current_event_state(&keys);
  return keys;
}

static LvTime time_at(const LvLayout *layout, double x, double y) {
  const LvRect plot = lv_layout_plot(layout);
  x = CLAMP(x, plot.x, plot.x + plot.width);
  return held_keys() & GDK_CONTROL_MASK ? lv_layout_time_at(layout, x)
                                        : lv_selecting_snap(layout, x, y);
}

static void on_begin(LvSelectionDrag *drag, double x, double y) {
  drag->has_moved = false;
  if (!lv_selection_drag_cursor_at(drag->canvas, x, y, held_keys())) {
    gtk_gesture_set_state(drag->gesture, GTK_EVENT_SEQUENCE_DENIED);
    return;
  }
  const LvLayout *layout = lv_canvas_get_layout(drag->canvas);
  lv_selection_clear(&drag->before);
  drag->before = lv_selection_copy(&lv_layout_view(layout)->selection);
  drag->edge = held_keys() & GDK_SHIFT_MASK ? LV_EDGE_NONE : lv_selecting_edge_at(layout, x, y);
  if (drag->edge == LV_EDGE_NONE) {
    drag->fixed_time = time_at(layout, x, y);
    drag->fixed_row = y < lv_layout_plot(layout).y ? LV_NONE : lv_selecting_row_near(layout, y);
    return;
  }
  uint32_t first = 0;
  uint32_t last = 0;
  lv_selecting_find_rows(layout, &first, &last);
  drag->fixed_time = drag->edge == LV_EDGE_FROM ? drag->before.to : drag->before.from;
  drag->fixed_row = drag->edge == LV_EDGE_TOP ? last : first;
}

static LvView *dup_view_as_before(const LvSelectionDrag *drag) {
  LvView *view = lv_document_dup_view(lv_canvas_get_document(drag->canvas));
  lv_selection_clear(&view->selection);
  view->selection = lv_selection_copy(&drag->before);
  return view;
}

static void on_update(LvSelectionDrag *drag, double dx, double dy) {
  drag->has_moved |= hypot(dx, dy) >= LV_MIN_DRAG;
  if (!drag->has_moved)
    return;
  double x = 0;
  double y = 0;
  gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(drag->gesture), &x, &y);
  LvDocument *document = lv_canvas_get_document(drag->canvas);
  const LvLayout *layout = lv_canvas_get_layout(drag->canvas);
  g_autoptr(LvView) view = dup_view_as_before(drag);
  if (drag->edge != LV_EDGE_TOP && drag->edge != LV_EDGE_BOTTOM)
    lv_selection_set_range(&view->selection, lv_document_get_trace(document), drag->fixed_time,
                           time_at(layout, x + dx, y + dy));
  if (drag->edge != LV_EDGE_FROM && drag->edge != LV_EDGE_TO)
    lv_selecting_set_rows(&view->selection, layout, drag->fixed_row,
                          lv_selecting_row_near(layout, y + dy));
  lv_document_set_view(document, view);
}

bool lv_selection_drag_abandon(LvSelectionDrag *drag) {
  if (!gtk_gesture_is_active(drag->gesture) || !drag->has_moved)
    return false;
  gtk_event_controller_reset(GTK_EVENT_CONTROLLER(drag->gesture));
  g_autoptr(LvView) view = dup_view_as_before(drag);
  lv_document_set_view(lv_canvas_get_document(drag->canvas), view);
  return true;
}

LvSelectionDrag *lv_selection_drag_new(LvCanvas *canvas) {
  LvSelectionDrag *drag = g_new0(LvSelectionDrag, 1);
  drag->canvas = canvas;
  drag->gesture = gtk_gesture_drag_new(GTK_WIDGET(canvas));
  g_signal_connect_swapped(drag->gesture, "drag-begin", G_CALLBACK(on_begin), drag);
  g_signal_connect_swapped(drag->gesture, "drag-update", G_CALLBACK(on_update), drag);
  return drag;
}

void lv_selection_drag_free(LvSelectionDrag *drag) {
  g_object_unref(drag->gesture);
  lv_selection_clear(&drag->before);
  g_free(drag);
}
