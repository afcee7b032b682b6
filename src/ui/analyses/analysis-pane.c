#include "ui/analyses/analysis-pane.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ui/analyses/analysis-page.h"
#include "ui/coupling.h"
#include "ui/settings.h"

#define FOLDED (-1)

/* An opening page leaves each compared run this height, but they take no more than that share. */
#define RUN_HEIGHT 125
#define MOST_FOR_RUNS 0.61

struct _LvAnalysisPane {
  GtkBox parent_instance;
  GtkPaned *split;
  GtkStack *pages;
  GtkContainer *tabs;
  GtkWidget *timeline;
  LvCanvas *canvas;
  LvCanvas *active;
  GPtrArray *others;
  int open; /* a place in lv_chart_kinds, or FOLDED */
  int last_open;
  bool is_placed;    /* the handle stands where the settings say */
  int window_height; /* at that moment */
  bool is_allocating;
};

G_DEFINE_FINAL_TYPE(LvAnalysisPane, lv_analysis_pane, GTK_TYPE_BOX)

static int count_kinds(void) {
  int n_kinds = 0;
  while (lv_chart_kinds[n_kinds])
    n_kinds++;
  return n_kinds;
}

static void open_page(LvAnalysisPane *self, int place) {
  LvDocument *document = lv_canvas_get_document(self->canvas);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  view->chart = place == FOLDED || !lv_chart_kinds[place] ? "" : lv_chart_kinds[place]->name;
  lv_document_set_view(document, view);
}

static void on_tab_toggled(LvAnalysisPane *self, GtkToggleButton *tab) {
  const int place = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(tab), "place"));
  const bool is_active = gtk_toggle_button_get_active(tab);
  if (is_active != (place == self->open))
    open_page(self, is_active ? place : FOLDED);
}

static void show_tab(GtkWidget *tab, void *data) {
  const LvAnalysisPane *self = data;
  const int place = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(tab), "place"));
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(tab), place == self->open);
}

/* Where the tabs lack room, the longest titles are shortened. */
static void add_tab(LvAnalysisPane *self, int place) {
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", _(lv_chart_kinds[place]->title),
                   "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *tab = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "visible", TRUE, "child", label,
                                "focus-on-click", FALSE, NULL);
  g_object_set_data(G_OBJECT(tab), "place", GINT_TO_POINTER(place));
  g_signal_connect_swapped(tab, "toggled", G_CALLBACK(on_tab_toggled), self);
  gtk_container_add(self->tabs, tab);
}

static LvCoupling *coupling_of(LvAnalysisPane *self) {
  return lv_coupling_of(lv_canvas_get_document(self->canvas));
}

static void show_page(LvAnalysisPane *self, const LvChartKind *kind) {
  LvCanvas *canvas =
      lv_coupling_shares_chart(coupling_of(self), kind) ? self->canvas : self->active;
  g_autofree char *name = g_strdup_printf(
      "%s %u", kind->name, lv_coupling_place_of(coupling_of(self), lv_canvas_get_document(canvas)));
  if (!gtk_stack_get_child_by_name(self->pages, name)) {
    LvAnalysisPage *page = lv_analysis_page_new(canvas, kind);
    lv_analysis_page_set_others(page, self->others);
    gtk_stack_add_named(self->pages, GTK_WIDGET(page), name);
  }
  gtk_stack_set_visible_child_name(self->pages, name);
}

void lv_analysis_pane_set_active(LvAnalysisPane *self, LvCanvas *canvas) {
  self->active = canvas;
  if (self->open != FOLDED)
    show_page(self, lv_chart_kinds[self->open]);
}

static void follow_view(LvAnalysisPane *self) {
  const LvView *view = lv_document_get_view(lv_canvas_get_document(self->canvas));
  int place = count_kinds() - 1;
  while (place != FOLDED && !g_str_equal(lv_chart_kinds[place]->name, view->chart))
    place--;
  if (place == self->open)
    return;
  const bool had_focus = gtk_container_get_focus_child(GTK_CONTAINER(self->pages)) != NULL;
  self->open = place;
  if (place == FOLDED) {
    gtk_widget_show(self->timeline);
    self->is_placed = false;
  } else {
    self->last_open = place;
    show_page(self, lv_chart_kinds[place]);
  }
  gtk_widget_set_visible(GTK_WIDGET(self->pages), place != FOLDED);
  gtk_container_foreach(self->tabs, show_tab, self);
  if (had_focus && place == FOLDED)
    gtk_widget_grab_focus(GTK_WIDGET(self->active));
}

LvAnalysisPane *lv_analysis_pane_new(GtkWidget *timeline, LvCanvas *canvas) {
  LvAnalysisPane *self = g_object_new(LV_TYPE_ANALYSIS_PANE, NULL);
  self->timeline = timeline;
  self->canvas = self->active = canvas;
  gtk_paned_pack1(self->split, timeline, TRUE, FALSE);
  gtk_paned_pack2(self->split, GTK_WIDGET(self->pages), FALSE, FALSE);
  for (int place = 0; lv_chart_kinds[place]; place++)
    add_tab(self, place);
  follow_view(self);
  g_signal_connect_object(lv_canvas_get_document(canvas), "view-changed", G_CALLBACK(follow_view),
                          self, G_CONNECT_SWAPPED);
  return self;
}

bool lv_analysis_pane_is_open(LvAnalysisPane *self) {
  return self->open != FOLDED;
}

void lv_analysis_pane_set_open(LvAnalysisPane *self, bool is_open) {
  open_page(self, is_open ? self->last_open : FOLDED);
}

void lv_analysis_pane_turn(LvAnalysisPane *self, int steps) {
  const int n_kinds = MAX(count_kinds(), 1);
  open_page(self,
            self->open == FOLDED ? self->last_open : (self->open + steps + n_kinds) % n_kinds);
}

bool lv_analysis_pane_is_maximized(LvAnalysisPane *self) {
  return !gtk_widget_get_visible(self->timeline);
}

void lv_analysis_pane_set_maximized(LvAnalysisPane *self, bool is_maximized) {
  if (is_maximized)
    lv_analysis_pane_set_open(self, true);
  self->is_placed = false;
  gtk_widget_set_visible(self->timeline, !is_maximized || self->open == FOLDED);
}

static void drop_if_hidden(GtkWidget *page, void *pages) {
  if (page != gtk_stack_get_visible_child(pages))
    gtk_widget_destroy(page);
}

void lv_analysis_pane_drop_hidden_pages(LvAnalysisPane *self) {
  gtk_container_foreach(GTK_CONTAINER(self->pages), drop_if_hidden, self->pages);
}

static void offer_others(GtkWidget *page, void *others) {
  lv_analysis_page_set_others(LV_ANALYSIS_PAGE(page), others);
}

void lv_analysis_pane_set_traces(LvAnalysisPane *self, const GPtrArray *traces) {
  if (lv_coupling_count(coupling_of(self)) > 1)
    return;
  g_ptr_array_unref(self->others);
  self->others = g_ptr_array_new_with_free_func((GDestroyNotify)lv_trace_unref);
  for (guint i = 0; i < traces->len; i++)
    if (traces->pdata[i] != lv_document_get_recorded_trace(lv_canvas_get_document(self->canvas)))
      g_ptr_array_add(self->others, lv_trace_ref(traces->pdata[i]));
  gtk_container_foreach(GTK_CONTAINER(self->pages), offer_others, self->others);
}

static bool is_split(LvAnalysisPane *self) {
  return self->open != FOLDED && !lv_analysis_pane_is_maximized(self);
}

/* Outside an allocation, only the user moves the handle. */
static void on_handle_moved(LvAnalysisPane *self) {
  if (self->is_allocating || !self->is_placed || !is_split(self))
    return;
  const double height = gtk_widget_get_allocated_height(GTK_WIDGET(self));
  g_settings_set_double(lv_settings_get(), "analysis-height",
                        CLAMP(1 - gtk_paned_get_position(self->split) / height, 0, 1));
}

/* A bar that appears above takes its room from the timeline, so that a page stays where it is. */
static void lv_analysis_pane_size_allocate(GtkWidget *widget, GtkAllocation *area) {
  LvAnalysisPane *self = LV_ANALYSIS_PANE(widget);
  self->is_allocating = true;
  const int window_height = gtk_widget_get_allocated_height(gtk_widget_get_toplevel(widget));
  if (is_split(self) && (!self->is_placed || window_height != self->window_height)) {
    const double share = g_settings_get_double(lv_settings_get(), "analysis-height");
    const guint n_runs = lv_coupling_count(coupling_of(self));
    const double for_runs = n_runs > 1 ? MIN(n_runs * RUN_HEIGHT, area->height * MOST_FOR_RUNS) : 0;
    gtk_paned_set_position(self->split, (int)lround(MAX(area->height * (1 - share), for_runs)));
    self->is_placed = true;
    self->window_height = window_height;
  }
  GTK_WIDGET_CLASS(lv_analysis_pane_parent_class)->size_allocate(widget, area);
  self->is_allocating = false;
}

static void lv_analysis_pane_finalize(GObject *object) {
  g_ptr_array_unref(LV_ANALYSIS_PANE(object)->others);
  G_OBJECT_CLASS(lv_analysis_pane_parent_class)->finalize(object);
}

static void lv_analysis_pane_class_init(LvAnalysisPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = lv_analysis_pane_finalize;
  widget_class->size_allocate = lv_analysis_pane_size_allocate;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/analysis-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPane, split);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPane, pages);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPane, tabs);
  gtk_widget_class_bind_template_callback(widget_class, on_handle_moved);
}

static void lv_analysis_pane_init(LvAnalysisPane *self) {
  self->open = FOLDED;
  self->others = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}
