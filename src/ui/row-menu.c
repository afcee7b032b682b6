#include "ui/row-menu.h"

#include "analysis/names.h"
#include "render/stepping.h"
#include "ui/actions/page-actions.h"

/* Logical pixels. Fitted lanes thinner than the first get the second, and scroll. */
#define MIN_FITTED_LANE 11.0
#define SCROLLED_LANE 16.0

#define MAX_TITLE_LENGTH 40

typedef struct {
  LvCanvas *canvas;
  GtkGesture *click;
  GtkWidget *menu; /* the last one shown, or NULL */
  bool has_spot;
  LvRowSpot spot;
  LvPick pick;
  guint forget_source;
  bool has_pointer;
  double pointer_x;
  double pointer_y;
} RowMenu;

static bool is_in_plot(LvRect plot, double y) {
  return y >= plot.y && y < plot.y + plot.height;
}

static void find_place(const RowMenu *self, double *x, double *y) {
  const LvLayout *layout = lv_canvas_get_layout(self->canvas);
  const LvRect plot = lv_layout_plot(layout);
  LvDocument *document = lv_canvas_get_document(self->canvas);
  const LvPick pick = lv_document_get_pick(document);
  *x = plot.x - 1;
  if (pick.kind != LV_PICK_NOTHING && lv_layout_y_of(layout, pick.container, y) &&
      is_in_plot(plot, *y))
    return;
  if (self->has_pointer && lv_layout_container_at(layout, self->pointer_y) != LV_NONE) {
    *x = self->pointer_x;
    *y = self->pointer_y;
    return;
  }
  *y = plot.y + MIN(lv_layout_row_height(layout), SCROLLED_LANE) / 2;
}

LvRowSpot lv_row_menu_find_spot(LvCanvas *canvas) {
  const RowMenu *self = g_object_get_data(G_OBJECT(canvas), "row-menu");
  if (self->has_spot)
    return self->spot;
  double x = 0;
  double y = 0;
  find_place(self, &x, &y);
  return lv_row_spot_at(lv_canvas_get_layout(canvas), x, y);
}

LvPick lv_row_menu_find_pick(LvCanvas *canvas) {
  const RowMenu *self = g_object_get_data(G_OBJECT(canvas), "row-menu");
  const LvPick pick = lv_document_get_pick(lv_canvas_get_document(canvas));
  if (self->has_spot && self->pick.kind == LV_PICK_CALL)
    return self->pick;
  if (pick.kind != LV_PICK_NOTHING || !self->has_pointer)
    return pick;
  return lv_pick_at(lv_canvas_get_layout(canvas), self->pointer_x, self->pointer_y);
}

bool lv_row_menu_is_open(LvCanvas *canvas) {
  const RowMenu *self = g_object_get_data(G_OBJECT(canvas), "row-menu");
  return self->has_spot;
}

void lv_canvas_set_flames(LvCanvas *canvas, LvId container, bool are_shown) {
  LvDocument *document = lv_canvas_get_document(canvas);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  lv_view_set_mark_below(view, lv_document_get_trace(document), container, LV_MARK_FLAME,
                         are_shown);
  if (are_shown) {
    g_autoptr(LvLayout) layout = lv_canvas_new_layout(canvas, view);
    if (lv_layout_lane_height(layout) < MIN_FITTED_LANE)
      view->row_height = SCROLLED_LANE;
  }
  lv_document_set_view(document, view);
}

static void update_actions(const RowMenu *self) {
  lv_page_actions_update(lv_window_of(self->canvas));
}

static gboolean forget_spot(void *data) {
  RowMenu *self = data;
  self->forget_source = 0;
  self->has_spot = false;
  update_actions(self);
  return G_SOURCE_REMOVE;
}

/* The chosen item is activated only after this. */
static void on_closed(RowMenu *self) {
  if (self->forget_source == 0)
    self->forget_source = g_idle_add(forget_spot, self);
}

/* The end of the container's path, as a label without mnemonics. */
static char *dup_title(const RowMenu *self) {
  const LvTrace *trace = lv_document_get_trace(lv_canvas_get_document(self->canvas));
  g_autofree char *path = lv_trace_dup_container_path(trace, self->spot.container);
  g_autofree char *printable = lv_name_dup_printable(path);
  const long excess = MAX(g_utf8_strlen(printable, -1) - MAX_TITLE_LENGTH, 0);
  GString *title = g_string_new(excess > 0 ? "…" : "");
  g_string_append(title, g_utf8_offset_to_pointer(printable, excess));
  g_string_replace(title, "_", "__", 0);
  return g_string_free(title, FALSE);
}

static void make_menu(RowMenu *self) {
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/loomview/Loomview/ui/row-menu.ui");
  GMenu *model = G_MENU(gtk_builder_get_object(builder, "row_menu"));
  if (self->spot.container != LV_NONE) {
    g_autofree char *title = dup_title(self);
    /* An item whose action does not exist is drawn dim, as a heading. */
    g_menu_prepend(model, title, "win.none");
  }
  g_clear_pointer(&self->menu, gtk_widget_destroy);
  self->menu = gtk_menu_new_from_model(G_MENU_MODEL(model));
  gtk_menu_attach_to_widget(GTK_MENU(self->menu), GTK_WIDGET(self->canvas), NULL);
  g_signal_connect_swapped(self->menu, "deactivate", G_CALLBACK(on_closed), self);
}

static void pop_up(RowMenu *self, double x, double y) {
  GtkWidget *widget = GTK_WIDGET(self->canvas);
  g_clear_handle_id(&self->forget_source, g_source_remove);
  self->spot = lv_row_spot_at(lv_canvas_get_layout(self->canvas), x, y);
  self->pick = lv_pick_at(lv_canvas_get_layout(self->canvas), x, y);
  self->has_spot = true;
  update_actions(self);
  make_menu(self);
  gtk_menu_popup_at_rect(GTK_MENU(self->menu), gtk_widget_get_window(widget),
                         &(GdkRectangle){(int)x, (int)y, 1, 1}, GDK_GRAVITY_SOUTH_EAST,
                         GDK_GRAVITY_NORTH_WEST, NULL);
}

static gboolean on_menu_key(RowMenu *self) {
  double x = 0;
  double y = 0;
  find_place(self, &x, &y);
  pop_up(self, x, y);
  gtk_menu_shell_select_first(GTK_MENU_SHELL(self->menu), TRUE);
  return TRUE;
}

static void on_press(RowMenu *self, int n_presses, double x, double y) {
  const guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(self->click));
  const LvLayout *layout = lv_canvas_get_layout(self->canvas);
  const LvId flame = lv_layout_flame_at(layout, x, y);
  if (button == GDK_BUTTON_SECONDARY) {
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    pop_up(self, x, y);
    gtk_event_controller_reset(GTK_EVENT_CONTROLLER(self->click));
  } else if (button == GDK_BUTTON_PRIMARY && flame != LV_NONE) {
    lv_canvas_set_flames(self->canvas, flame,
                         !lv_view_has_mark(lv_layout_view(layout), flame, LV_MARK_FLAME));
  }
}

static gboolean on_event(RowMenu *self, GdkEvent *event) {
  if (event->type == GDK_MOTION_NOTIFY)
    self->has_pointer = gdk_event_get_coords(event, &self->pointer_x, &self->pointer_y);
  else if (event->type == GDK_LEAVE_NOTIFY)
    self->has_pointer = false;
  return GDK_EVENT_PROPAGATE;
}

static void detach(RowMenu *self) {
  g_signal_handlers_disconnect_by_data(self->canvas, self);
  g_clear_pointer(&self->menu, gtk_widget_destroy);
  g_clear_handle_id(&self->forget_source, g_source_remove);
  g_clear_object(&self->click);
}

void lv_row_menu_attach(LvCanvas *canvas) {
  RowMenu *self = g_new0(RowMenu, 1);
  self->canvas = canvas;
  self->click = gtk_gesture_multi_press_new(GTK_WIDGET(canvas));
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(self->click), 0);
  g_object_set_data_full(G_OBJECT(canvas), "row-menu", self, g_free);
  g_signal_connect_swapped(self->click, "pressed", G_CALLBACK(on_press), self);
  g_signal_connect_swapped(canvas, "popup-menu", G_CALLBACK(on_menu_key), self);
  g_signal_connect_swapped(canvas, "event", G_CALLBACK(on_event), self);
  g_signal_connect_swapped(canvas, "destroy", G_CALLBACK(detach), self);
}
