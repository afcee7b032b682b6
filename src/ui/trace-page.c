#include "ui/trace-page.h"

#include "ui/undo.h"

/* More runs than this scroll, and each then has at least that height. */
#define MOST_RUNS_FITTED 4
#define LEAST_RUN_HEIGHT 110

struct _LvTracePage {
  GtkBox parent_instance;
  LvCoupling *coupling;
  LvRunStack *runs;
  LvAnalysisPane *analyses;
  /* Each of these has a child for each run, and shows one. */
  GtkContainer *find_bars;
  GtkContainer *side_panes;
  GtkContainer *status_lines;
  const LvRunParts *shown;
};

G_DEFINE_FINAL_TYPE(LvTracePage, lv_trace_page, GTK_TYPE_BOX)

static guint run_activated_signal;

static GtkContainer *new_column(void) {
  return g_object_new(GTK_TYPE_BOX, "visible", TRUE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
}

static void show_parts(const LvRunParts *parts, bool is_shown) {
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(parts->find_bar)), is_shown);
  if (!is_shown)
    return;
  gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(parts->side_pane)), parts->side_pane);
  gtk_stack_set_visible_child(GTK_STACK(gtk_widget_get_parent(parts->status_line)),
                              parts->status_line);
}

static void on_run_activated(LvTracePage *self) {
  const LvRunParts *old = self->shown;
  const bool was_finding = gtk_container_get_focus_child(self->find_bars) != NULL;
  self->shown = lv_run_stack_get_parts(self->runs, lv_run_stack_get_active(self->runs));
  gtk_stack_set_visible_child_name(self->shown->side_pages,
                                   gtk_stack_get_visible_child_name(old->side_pages));
  show_parts(old, false);
  show_parts(self->shown, true);
  lv_analysis_pane_set_active(self->analyses, self->shown->canvas);
  if (was_finding)
    lv_find_bar_open(self->shown->find_bar);
  g_signal_emit(self, run_activated_signal, 0);
}

static void open_details(LvTracePage *self, LvDocument *document) {
  if (lv_document_get_pick(document).kind != LV_PICK_NOTHING)
    lv_trace_page_show_side_page(self, "details");
}

static void place_parts(LvTracePage *self, const LvRunParts *parts) {
  GtkContainer *holder = new_column();
  gtk_container_add(holder, GTK_WIDGET(parts->find_bar));
  gtk_container_add(self->find_bars, GTK_WIDGET(holder));
  gtk_container_add(self->side_panes, parts->side_pane);
  gtk_container_add(self->status_lines, parts->status_line);
  show_parts(parts, parts == self->shown);
  if (parts != self->shown)
    g_object_bind_property(self->shown->find_bar, "visible", parts->find_bar, "visible",
                           G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  g_signal_connect_object(lv_canvas_get_document(parts->canvas), "pick-changed",
                          G_CALLBACK(open_details), self, G_CONNECT_SWAPPED);
}

static GtkWidget *new_timeline_area(LvTracePage *self) {
  const int n_runs = (int)lv_coupling_count(self->coupling);
  GtkWidget *runs = GTK_WIDGET(self->runs);
  if (n_runs > MOST_RUNS_FITTED) {
    gtk_widget_set_size_request(runs, -1, n_runs * LEAST_RUN_HEIGHT);
    runs = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "visible", TRUE, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "overlay-scrolling", FALSE, "child", runs, NULL);
  }
  GtkPaned *area = g_object_new(GTK_TYPE_PANED, "visible", TRUE, "vexpand", TRUE, NULL);
  gtk_paned_pack1(area, runs, TRUE, FALSE);
  gtk_paned_pack2(area, GTK_WIDGET(self->side_panes), FALSE, FALSE);
  return GTK_WIDGET(area);
}

LvTracePage *lv_trace_page_new(GPtrArray *documents) {
  LvTracePage *self = g_object_new(LV_TYPE_TRACE_PAGE, "visible", TRUE, "orientation",
                                   GTK_ORIENTATION_VERTICAL, NULL);
  self->coupling = lv_coupling_new(documents);
  self->runs = lv_run_stack_new(self->coupling);
  self->shown = lv_run_stack_get_parts(self->runs, 0);
  lv_undo_attach(self);
  for (guint i = 0; i < documents->len; i++)
    place_parts(self, lv_run_stack_get_parts(self->runs, i));
  self->analyses = lv_analysis_pane_new(new_timeline_area(self), self->shown->canvas);
  lv_find_bar_take_escape_from(self->shown->find_bar, GTK_WIDGET(self->analyses));
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(self->find_bars));
  if (!lv_trace_page_is_comparison(self))
    gtk_container_add(GTK_CONTAINER(self), self->shown->problems_bar);
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(self->analyses));
  gtk_container_add(GTK_CONTAINER(self), GTK_WIDGET(self->status_lines));
  g_signal_connect_swapped(self->runs, "activated", G_CALLBACK(on_run_activated), self);
  return self;
}

LvCoupling *lv_trace_page_get_coupling(LvTracePage *self) {
  return self->coupling;
}

LvRunStack *lv_trace_page_get_runs(LvTracePage *self) {
  return self->runs;
}

bool lv_trace_page_is_comparison(LvTracePage *self) {
  return lv_coupling_count(self->coupling) > 1;
}

LvDocument *lv_trace_page_get_document(LvTracePage *self) {
  return lv_canvas_get_document(self->shown->canvas);
}

LvCanvas *lv_trace_page_get_canvas(LvTracePage *self) {
  return self->shown->canvas;
}

LvFindBar *lv_trace_page_get_find_bar(LvTracePage *self) {
  return self->shown->find_bar;
}

LvAnalysisPane *lv_trace_page_get_analysis_pane(LvTracePage *self) {
  return self->analyses;
}

GtkWidget *lv_trace_page_get_side_pane(LvTracePage *self) {
  return GTK_WIDGET(self->side_panes);
}

void lv_trace_page_show_side_page(LvTracePage *self, const char *name) {
  gtk_widget_show(GTK_WIDGET(self->side_panes));
  gtk_stack_set_visible_child_name(self->shown->side_pages, name);
}

void lv_trace_page_copy_side_pane(LvTracePage *self, LvTracePage *other) {
  gtk_stack_set_visible_child_name(self->shown->side_pages,
                                   gtk_stack_get_visible_child_name(other->shown->side_pages));
  gtk_widget_set_visible(GTK_WIDGET(self->side_panes),
                         gtk_widget_get_visible(GTK_WIDGET(other->side_panes)));
}

GtkWidget *lv_trace_page_get_problems_bar(LvTracePage *self) {
  return self->shown->problems_bar;
}

static void lv_trace_page_finalize(GObject *object) {
  g_object_unref(LV_TRACE_PAGE(object)->coupling);
  G_OBJECT_CLASS(lv_trace_page_parent_class)->finalize(object);
}

static void lv_trace_page_class_init(LvTracePageClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_trace_page_finalize;
  run_activated_signal = g_signal_new("run-activated", LV_TYPE_TRACE_PAGE, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void lv_trace_page_init(LvTracePage *self) {
  self->find_bars = new_column();
  self->side_panes = g_object_new(GTK_TYPE_STACK, "visible", TRUE, "hexpand", FALSE, NULL);
  self->status_lines = g_object_new(GTK_TYPE_STACK, "visible", TRUE, NULL);
}
