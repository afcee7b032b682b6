#include "hands.h"

#include <X11/extensions/XTest.h>
#include <gdk/gdkx.h>

#include "chance.h"

#define DRAG_REACH 200

static const KeySym MODIFIERS[] = {NoSymbol,   NoSymbol,     NoSymbol,
                                   XK_Shift_L, XK_Control_L, XK_Alt_L};
static const KeySym KEYS[] = {XK_Escape, XK_Return, XK_Tab,     XK_space,     XK_Left,
                              XK_Right,  XK_Up,     XK_Down,    XK_Home,      XK_End,
                              XK_Delete, XK_Menu,   XK_Page_Up, XK_Page_Down, XK_F2};

static unsigned held_button;

static Display *display(void) {
  return gdk_x11_get_default_xdisplay();
}

static void set_key(KeySym key, bool is_down) {
  if (key != NoSymbol)
    XTestFakeKeyEvent(display(), XKeysymToKeycode(display(), key), is_down, CurrentTime);
}

static void click(unsigned button, int n_times) {
  for (int i = 0; i < 2 * n_times; i++)
    XTestFakeButtonEvent(display(), button, i % 2 == 0, CurrentTime);
}

/* There is no window manager to do it. */
static void bring_forward(GtkWidget *widget) {
  GtkWindow *window = GTK_WINDOW(gtk_widget_get_toplevel(widget));
  if (gtk_window_get_window_type(window) == GTK_WINDOW_TOPLEVEL && !gtk_window_is_active(window))
    gdk_window_focus(gtk_widget_get_window(GTK_WIDGET(window)), GDK_CURRENT_TIME);
}

static void point_into(GtkWidget *widget) {
  GtkWidget *top = gtk_widget_get_toplevel(widget);
  GdkPoint place = {chance_below(gtk_widget_get_allocated_width(widget)),
                    chance_below(gtk_widget_get_allocated_height(widget))};
  gtk_widget_translate_coordinates(widget, top, place.x, place.y, &place.x, &place.y);
  gdk_window_get_root_coords(gtk_widget_get_window(top), place.x, place.y, &place.x, &place.y);
  XTestFakeMotionEvent(display(), -1, place.x, place.y, CurrentTime);
}

void hands_use_pointer(GtkWidget *widget) {
  static const struct {
    const char *name;
    unsigned button;
    int n_clicks;
  } uses[] = {{"hover", 0, 0},  {"click", 1, 1}, {"click", 1, 1},      {"double-click", 1, 2},
              {"middle", 2, 1}, {"right", 3, 1}, {"wheel-up", 4, 3},   {"wheel-down", 5, 3},
              {"drag", 1, 0},   {"drag", 1, 0},  {"middle-drag", 2, 0}};
  const int use = chance_below(G_N_ELEMENTS(uses));
  const KeySym modifier = CHANCE_AMONG(MODIFIERS);
  tell(uses[use].name, G_OBJECT_TYPE_NAME(widget));
  hands_let_go();
  bring_forward(widget);
  point_into(widget);
  set_key(modifier, true);
  click(uses[use].button, uses[use].n_clicks);
  if (uses[use].button != 0 && uses[use].n_clicks == 0) {
    held_button = uses[use].button;
    XTestFakeButtonEvent(display(), held_button, true, CurrentTime);
  }
  set_key(modifier, false);
  XSync(display(), false);
}

void hands_press_key(GtkWindow *window) {
  const KeySym modifier = CHANCE_AMONG(MODIFIERS);
  const KeySym key = CHANCE_AMONG(KEYS);
  tell("key", XKeysymToString(key));
  bring_forward(GTK_WIDGET(window));
  set_key(modifier, true);
  set_key(key, true);
  set_key(key, false);
  set_key(modifier, false);
  XSync(display(), false);
}

void hands_go_on_dragging(void) {
  if (held_button == 0)
    return;
  XTestFakeRelativeMotionEvent(display(), chance_below(DRAG_REACH) - DRAG_REACH / 2,
                               chance_below(DRAG_REACH / 2) - DRAG_REACH / 4, CurrentTime);
  if (chance_one_in(2))
    hands_let_go();
  XSync(display(), false);
}

void hands_let_go(void) {
  if (held_button != 0)
    XTestFakeButtonEvent(display(), held_button, false, CurrentTime);
  held_button = 0;
}
