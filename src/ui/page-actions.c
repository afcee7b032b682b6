#include "ui/page-actions.h"

#include "ui/export-dialog.h"

#define ZOOM_STEP 1.5
#define ROW_STEP 1.25
#define PAN_STEP 0.1
#define PAGE_STEP 0.9

typedef struct {
  const char *name;
  void (*run)(LvTracePage *page, double amount);
  double amount;
  const char *keys[6];
  bool (*is_on)(LvTracePage *page);       /* for a toggle, which `run` flips */
  bool (*is_possible)(LvTracePage *page); /* optional */
} Action;

static const LvView *view_of(LvTracePage *page) {
  return lv_document_get_view(lv_trace_page_get_document(page));
}

static void set_view(LvTracePage *page, const LvView *view) {
  lv_document_set_view(lv_trace_page_get_document(page), view);
}

static void zoom_time(LvTracePage *page, double factor) {
  lv_canvas_zoom_time(lv_trace_page_get_canvas(page), factor);
}

static void zoom_rows(LvTracePage *page, double factor) {
  lv_canvas_zoom_rows(lv_trace_page_get_canvas(page), factor);
}

static void show_all(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  lv_view_show_all(view);
  view->row_height = LV_FIT_ROWS;
  view->scroll = 0;
  set_view(page, view);
}

static void pan(LvTracePage *page, double share) {
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  lv_view_pan(view, share);
  set_view(page, view);
}

static void pan_to_edge(LvTracePage *page, double direction) {
  const LvTraceInfo *run = &lv_document_get_trace(lv_trace_page_get_document(page))->info;
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  LvTime length = view->to - view->from;
  LvTime from = direction < 0 ? run->start : run->end - length;
  lv_view_set_range(view, from, from + length);
  set_view(page, view);
}

static void scroll(LvTracePage *page, double share) {
  LvCanvas *canvas = lv_trace_page_get_canvas(page);
  lv_canvas_move(canvas, 0, share * lv_layout_plot(lv_canvas_get_layout(canvas)).height);
}

static void fold_all(LvTracePage *page, double unused) {
  const LvTrace *trace = lv_document_get_trace(lv_trace_page_get_document(page));
  g_autofree bool *is_parent = g_new0(bool, trace->n_containers);
  for (LvId container = LV_ROOT + 1; container < trace->n_containers; container++)
    is_parent[container] = trace->containers[container].n_descendants > 0;
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  lv_view_set_marks(view, LV_MARK_FOLDED, is_parent);
  set_view(page, view);
}

static void unfold_all(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  lv_view_set_marks(view, LV_MARK_FOLDED, NULL);
  set_view(page, view);
}

static bool shows_messages(LvTracePage *page) {
  return view_of(page)->shows_messages;
}

static void toggle_messages(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  view->shows_messages = !view->shows_messages;
  set_view(page, view);
}

static bool colors_by_category(LvTracePage *page) {
  return view_of(page)->colors == LV_COLORS_CATEGORY;
}

static void toggle_colors(LvTracePage *page, double unused) {
  g_autoptr(LvView) view = lv_view_copy(view_of(page));
  view->colors = colors_by_category(page) ? LV_COLORS_DECLARED : LV_COLORS_CATEGORY;
  set_view(page, view);
}

static bool shows_side_pane(LvTracePage *page) {
  return gtk_widget_get_visible(lv_trace_page_get_side_pane(page));
}

static void toggle_side_pane(LvTracePage *page, double unused) {
  gtk_widget_set_visible(lv_trace_page_get_side_pane(page), !shows_side_pane(page));
}

static bool has_problems(LvTracePage *page) {
  return lv_document_get_trace(lv_trace_page_get_document(page))->n_problems > 0;
}

static bool shows_problems(LvTracePage *page) {
  return gtk_widget_get_visible(lv_trace_page_get_problems_bar(page));
}

static void toggle_problems(LvTracePage *page, double unused) {
  gtk_widget_set_visible(lv_trace_page_get_problems_bar(page), !shows_problems(page));
}

static void export_picture(LvTracePage *page, double unused) {
  lv_export_dialog_show(LV_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(page))));
}

static const Action actions[] = {
    {"zoom-in", zoom_time, ZOOM_STEP, .keys = {"plus", "w", "equal", "KP_Add", "<Control>plus"}},
    {"zoom-out", zoom_time, 1 / ZOOM_STEP, .keys = {"minus", "s", "KP_Subtract", "<Control>minus"}},
    {"show-all", show_all, .keys = {"<Control>0", "<Control>KP_0"}},
    {"pan-earlier", pan, .amount = -PAN_STEP, .keys = {"a"}},
    {"pan-later", pan, .amount = PAN_STEP, .keys = {"d"}},
    {"go-to-start", pan_to_edge, .amount = -1},
    {"go-to-end", pan_to_edge, .amount = 1},
    {"taller-rows", zoom_rows, .amount = ROW_STEP, .keys = {"<Shift>w"}},
    {"shorter-rows", zoom_rows, .amount = 1 / ROW_STEP, .keys = {"<Shift>s"}},
    {"scroll-up", scroll, .amount = -PAN_STEP},
    {"scroll-down", scroll, .amount = PAN_STEP},
    {"page-up", scroll, .amount = -PAGE_STEP},
    {"page-down", scroll, .amount = PAGE_STEP},
    {"fold-all", .run = fold_all},
    {"unfold-all", .run = unfold_all},
    {"messages", toggle_messages, .is_on = shows_messages},
    {"category-colors", toggle_colors, .is_on = colors_by_category},
    {"side-pane", toggle_side_pane, .keys = {"F9"}, .is_on = shows_side_pane},
    {"problems", toggle_problems, .is_on = shows_problems, .is_possible = has_problems},
    {"export", export_picture, .keys = {"<Control>e"}},
};

static void on_activate(GAction *activated, GVariant *parameter, LvWindow *window) {
  const Action *action = g_object_get_data(G_OBJECT(activated), "definition");
  action->run(lv_window_get_page(window), action->amount);
  if (action->is_on)
    lv_page_actions_update(window);
}

void lv_page_actions_add(LvWindow *window) {
  for (const Action *action = actions; action < actions + G_N_ELEMENTS(actions); action++) {
    g_autoptr(GSimpleAction) added =
        action->is_on ? g_simple_action_new_stateful(action->name, NULL, g_variant_new_boolean(0))
                      : g_simple_action_new(action->name, NULL);
    g_simple_action_set_enabled(added, FALSE);
    g_object_set_data(G_OBJECT(added), "definition", (void *)action);
    g_signal_connect(added, "activate", G_CALLBACK(on_activate), window);
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(added));
  }
}

void lv_page_actions_update(LvWindow *window) {
  LvTracePage *page = lv_window_get_page(window);
  for (const Action *action = actions; action < actions + G_N_ELEMENTS(actions); action++) {
    GSimpleAction *added =
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), action->name));
    g_simple_action_set_enabled(added, page && (!action->is_possible || action->is_possible(page)));
    if (action->is_on)
      g_simple_action_set_state(added, g_variant_new_boolean(page && action->is_on(page)));
  }
}

void lv_page_actions_set_keys(GtkApplication *application) {
  for (const Action *action = actions; action < actions + G_N_ELEMENTS(actions); action++) {
    g_autofree char *name = g_strconcat("win.", action->name, NULL);
    gtk_application_set_accels_for_action(application, name, action->keys);
  }
}
