#include "ui/side/counter-sections.h"

#include <glib/gi18n.h>

#include "render/counter-choice.h"
#include "render/gauge.h"
#include "ui/side/counter-metric-chooser.h"
#include "ui/side/display-section.h"
#include "ui/side/type-list.h"

static bool has_graph(LvDocument *document, LvId type) {
  return lv_timeline_graphs(lv_document_get_timeline(document), lv_document_get_view(document),
                            type);
}

/* Asking for a graph ends the heat map, which has none. */
static void set_graph(LvView *view, const LvTrace *trace, LvId type, bool is_on) {
  lv_view_set_type_mark(view, trace, type, LV_TYPE_GRAPHED, is_on);
  lv_view_set_type_mark(view, trace, type, LV_TYPE_LEFT_OUT, !is_on);
  lv_view_color_by_counter(view, LV_NONE);
}

static bool has_heat_map(LvDocument *document, LvId type) {
  const LvView *view = lv_document_get_view(document);
  return !view->heat_metric && view->heat_map == lv_document_get_trace(document)->types[type].name;
}

static void set_heat_map(LvView *view, const LvTrace *trace, LvId type, bool is_on) {
  lv_view_color_by_counter(view, is_on ? trace->types[type].name : LV_NONE);
}

static bool is_rate(LvDocument *document, LvId type) {
  return lv_view_reading(lv_document_get_view(document), lv_document_get_trace(document), type) ==
         LV_READING_RATE;
}

static void set_rate(LvView *view, const LvTrace *trace, LvId type, bool is_on) {
  const bool counts = lv_counter_natural_reading(&trace->types[type]) == LV_READING_RATE;
  lv_view_set_type_mark(view, trace, type, LV_TYPE_OTHER_READING, is_on != counts);
}

static bool shows_events(LvDocument *document, LvId type) {
  return !lv_view_type_has_mark(lv_document_get_view(document), type, LV_TYPE_LEFT_OUT);
}

static void set_events(LvView *view, const LvTrace *trace, LvId type, bool is_on) {
  lv_view_set_type_mark(view, trace, type, LV_TYPE_LEFT_OUT, !is_on);
}

static GtkWidget *new_section(LvCanvas *canvas, LvKind kind, const char *title,
                              const LvTypeColumn *columns) {
  GtkWidget *list = lv_type_list_new(lv_canvas_get_document(canvas), kind, title, columns);
  if (!list)
    return NULL;
  GtkWidget *section = lv_display_section_new(title);
  gtk_container_add(GTK_CONTAINER(section), list);
  gtk_widget_show_all(section);
  return section;
}

GtkWidget *lv_counters_section_new(LvCanvas *canvas) {
  static const LvTypeColumn columns[] = {
      {N_("Graph"), has_graph, set_graph},
      {N_("Heat"), has_heat_map, set_heat_map},
      {N_("Rate"), is_rate, set_rate},
      {0},
  };
  GtkWidget *section = new_section(canvas, LV_KIND_COUNTER, _("Counters"), columns);
  GtkWidget *chooser = section ? lv_metric_chooser_new(lv_canvas_get_document(canvas)) : NULL;
  if (chooser) {
    gtk_container_add(GTK_CONTAINER(section), chooser);
    gtk_widget_show_all(chooser);
  }
  return section;
}

GtkWidget *lv_events_section_new(LvCanvas *canvas) {
  static const LvTypeColumn columns[] = {{N_("Shown"), shows_events, set_events}, {0}};
  return new_section(canvas, LV_KIND_EVENT, _("Events"), columns);
}
