#include "ui/run-pane.h"

#include <glib/gi18n.h>

#include "render/color.h"
#include "ui/analyses/findings-pane.h"
#include "ui/problems-bar.h"
#include "ui/row-menu.h"
#include "ui/side/counter-sections.h"
#include "ui/side/details-pane.h"
#include "ui/side/display-section.h"
#include "ui/side/legend-pane.h"
#include "ui/side/marks-pane.h"
#include "ui/side/messages-section.h"
#include "ui/side/rows-section.h"
#include "ui/side/stacks-section.h"
#include "ui/side/waits-section.h"
#include "ui/timeline/canvas-input.h"
#include "ui/timeline/overview-strip.h"
#include "ui/timeline/scrollbars.h"
#include "ui/times-label.h"

struct _LvRunPane {
  GtkGrid parent_instance;
  LvRunParts parts;
  LvProblemsBar *problems_bar;
  LvCanvas *canvas;
  LvOverviewStrip *overview;
  LvMarksPane *marks;
  GtkLabel *selection;
  GtkRange *row_bar;
  GtkWidget *side_pane;
  GtkStack *side_pages;
  GtkContainer *side_switcher;
  LvFindingsPane *findings;
  GtkLabel *n_findings;
  LvLegendPane *legend;
  LvDetailsPane *details;
  GtkContainer *display_sections;
  GtkContainer *status_line;
  GtkLabel *range;
  GtkButton *time_unit;
};

G_DEFINE_FINAL_TYPE(LvRunPane, lv_run_pane, GTK_TYPE_GRID)

static void show_selection(LvRunPane *self) {
  LvDocument *document = lv_canvas_get_document(self->canvas);
  const LvSelection *selection = &lv_document_get_view(document)->selection;
  gtk_widget_set_visible(GTK_WIDGET(self->selection), !lv_selection_is_empty(selection));
  if (lv_selection_is_empty(selection))
    return;
  g_autofree char *text = lv_selection_dup_text(selection, lv_document_get_trace(document));
  gtk_label_set_text(self->selection, text);
}

static void show_range(LvRunPane *self) {
  g_autofree char *text = lv_canvas_dup_range_text(self->canvas);
  gtk_label_set_text(self->range, text);
  show_selection(self);
}

static void show_time_unit(LvRunPane *self, const LvTrace *trace) {
  static const char *const sentences[][2] = {
      {"s", N_("Times read as seconds")},
      {"ms", N_("Times read as milliseconds")},
      {"us", N_("Times read as microseconds")},
      {"ns", N_("Times read as nanoseconds")},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
    if (g_strcmp0(lv_trace_property(trace, "time-unit"), sentences[i][0]) == 0) {
      gtk_button_set_label(self->time_unit, _(sentences[i][1]));
      gtk_widget_show(GTK_WIDGET(self->time_unit));
    }
}

/* The scrollbars lie on the timeline's own background, which is not the theme's. */
static gboolean draw_backdrop(LvRunPane *self, cairo_t *cr) {
  const LvView *view = lv_document_get_view(lv_canvas_get_document(self->canvas));
  cairo_save(cr);
  lv_color_set_source(cr, lv_theme_inks(view->theme)->background, 1);
  cairo_paint(cr);
  cairo_restore(cr);
  return GDK_EVENT_PROPAGATE;
}

/* Built when first shown, to keep it out of the start. A section is NULL where the trace has
 * nothing for it. */
static void fill_display_page(LvRunPane *self) {
  static GtkWidget *(*const new_sections[])(LvCanvas * canvas) = {
      lv_rows_section_new,
      lv_stacks_section_new,
      lv_waits_section_new,
      lv_counters_section_new,
      lv_events_section_new,
      lv_messages_section_new,
      NULL,
  };
  g_signal_handlers_disconnect_by_func(self->display_sections, fill_display_page, self);
  for (size_t i = 0; new_sections[i]; i++) {
    GtkWidget *section = new_sections[i](self->canvas);
    if (section)
      gtk_container_add(self->display_sections, section);
  }
  lv_display_sections_ignore_wheel(GTK_WIDGET(self->display_sections));
}

/* The count floats over the tab, so that nothing moves when it comes. */
static void count_findings(LvRunPane *self) {
  const unsigned count = lv_findings_pane_count(self->findings);
  g_autofree char *text = g_strdup_printf("%u", count);
  gtk_label_set_text(self->n_findings, text);
  gtk_widget_set_visible(GTK_WIDGET(self->n_findings), count > 0);
}

static void widen(GtkWidget *tab, void *unused) {
  gtk_widget_set_hexpand(tab, TRUE);
}

LvRunPane *lv_run_pane_new(LvDocument *document) {
  LvRunPane *self = g_object_new(LV_TYPE_RUN_PANE, NULL);
  lv_canvas_set_document(self->canvas, document);
  lv_canvas_input_attach(self->canvas);
  lv_row_menu_attach(self->canvas);
  lv_scrollbars_attach(self->canvas, self->row_bar);
  lv_overview_strip_set_canvas(self->overview, self->canvas);
  lv_marks_pane_set_document(self->marks, document);
  lv_findings_pane_set_canvas(self->findings, self->canvas);
  lv_legend_pane_set_canvas(self->legend, self->canvas);
  lv_details_pane_set_canvas(self->details, self->canvas);
  self->parts = (LvRunParts){.canvas = self->canvas,
                             .overview = GTK_WIDGET(self->overview),
                             .find_bar = lv_find_bar_new(self->canvas),
                             .problems_bar = GTK_WIDGET(self->problems_bar),
                             .side_pane = self->side_pane,
                             .status_line = GTK_WIDGET(self->status_line),
                             .side_pages = self->side_pages};
  lv_problems_bar_set_trace(self->problems_bar, lv_document_get_trace(document));
  show_time_unit(self, lv_document_get_trace(document));
  gtk_container_add(self->status_line, lv_times_label_new(document));
  show_range(self);
  g_signal_connect_object(document, "view-changed", G_CALLBACK(show_range), self,
                          G_CONNECT_SWAPPED);
  return self;
}

const LvRunParts *lv_run_pane_get_parts(LvRunPane *self) {
  return &self->parts;
}

static void lv_run_pane_class_init(LvRunPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  g_type_ensure(LV_TYPE_CANVAS);
  g_type_ensure(LV_TYPE_DETAILS_PANE);
  g_type_ensure(LV_TYPE_FINDINGS_PANE);
  g_type_ensure(LV_TYPE_LEGEND_PANE);
  g_type_ensure(LV_TYPE_MARKS_PANE);
  g_type_ensure(LV_TYPE_OVERVIEW_STRIP);
  g_type_ensure(LV_TYPE_PROBLEMS_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/run-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, problems_bar);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, canvas);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, overview);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, marks);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, selection);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, row_bar);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, side_pane);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, side_pages);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, side_switcher);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, findings);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, n_findings);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, legend);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, details);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, display_sections);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, status_line);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, range);
  gtk_widget_class_bind_template_child(widget_class, LvRunPane, time_unit);
  gtk_widget_class_bind_template_callback(widget_class, count_findings);
  gtk_widget_class_bind_template_callback(widget_class, draw_backdrop);
  gtk_widget_class_bind_template_callback(widget_class, fill_display_page);
}

static void lv_run_pane_init(LvRunPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_container_foreach(self->side_switcher, widen, NULL);
  gtk_stack_set_visible_child_name(self->side_pages, "legend");
}
