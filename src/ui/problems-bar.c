#include "ui/problems-bar.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#include "analysis/names.h"
#include "analysis/units.h"

struct _LvProblemsBar {
  GtkBox parent_instance;
  GtkLabel *total;
  GtkLabel *first;
  GtkWidget *correction;
  GtkGrid *table;
};

G_DEFINE_FINAL_TYPE(LvProblemsBar, lv_problems_bar, GTK_TYPE_BOX)

enum {
  COLUMN_COUNT,
  COLUMN_KIND,
  COLUMN_PLACE,
  COLUMN_MESSAGE
};

static char *dup_place(const LvTrace *trace, const LvProblem *problem) {
  if (problem->file == LV_EMPTY_STRING)
    return g_strdup("");
  g_autofree char *name = g_path_get_basename(lv_trace_string(trace, problem->file));
  return problem->line ? g_strdup_printf("%s:%" PRIu64, name, problem->line)
                       : g_steal_pointer(&name);
}

static GtkLabel *add_cell(LvProblemsBar *self, int column, int row, const char *text) {
  g_autofree char *printable = lv_name_dup_wrappable(text);
  GtkLabel *label = g_object_new(GTK_TYPE_LABEL, "label", printable, "xalign", 0.0, "yalign", 0.0,
                                 "selectable", TRUE, "can-focus", FALSE, "visible", TRUE, NULL);
  gtk_grid_attach(self->table, GTK_WIDGET(label), column, row, 1, 1);
  return label;
}

static void add_row(LvProblemsBar *self, int row, const LvTrace *trace, const LvProblem *problem) {
  g_autofree char *count = lv_format_count(problem->count);
  g_autofree char *place = dup_place(trace, problem);
  gtk_label_set_xalign(add_cell(self, COLUMN_COUNT, row, count), 1);
  add_cell(self, COLUMN_KIND, row, lv_trace_string(trace, problem->kind));
  g_object_set(add_cell(self, COLUMN_PLACE, row, place), "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
               "width-chars", (int)MIN(g_utf8_strlen(place, -1), 24), "max-width-chars", 36, NULL);
  g_object_set(add_cell(self, COLUMN_MESSAGE, row, lv_trace_string(trace, problem->message)),
               "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, "width-chars", 60,
               NULL);
}

/* A cut explains the other problems, and means that the run's end is missing. */
static const LvProblem *find_gravest(const LvTrace *trace) {
  static const char *const cuts[] = {"file_cut_short", "incomplete_last_line", "cut_event_file",
                                     NULL};
  for (uint32_t i = 0; i < trace->n_problems; i++)
    if (g_strv_contains(cuts, lv_trace_string(trace, trace->problems[i].kind)))
      return &trace->problems[i];
  return &trace->problems[0];
}

void lv_problems_bar_set_trace(LvProblemsBar *self, const LvTrace *trace) {
  if (trace->n_problems == 0)
    return;
  uint64_t total = 0;
  for (uint32_t i = 0; i < trace->n_problems; i++) {
    add_row(self, (int)i + 1, trace, &trace->problems[i]);
    total += trace->problems[i].count;
  }
  g_autofree char *count = lv_format_count(total);
  g_autofree char *heading = g_strdup_printf(
      ngettext("%s problem in this trace", "%s problems in this trace", total), count);
  g_autofree char *first =
      lv_name_dup_printable(lv_trace_string(trace, find_gravest(trace)->message));
  gtk_label_set_text(self->total, heading);
  gtk_label_set_text(self->first, first);
  gtk_widget_set_visible(self->correction, trace->info.links[LV_LINK_MESSAGE].n_backward > 0);
  gtk_widget_show(GTK_WIDGET(self));
}

static void lv_problems_bar_class_init(LvProblemsBarClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/problems-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, LvProblemsBar, total);
  gtk_widget_class_bind_template_child(widget_class, LvProblemsBar, first);
  gtk_widget_class_bind_template_child(widget_class, LvProblemsBar, correction);
  gtk_widget_class_bind_template_child(widget_class, LvProblemsBar, table);
}

static void lv_problems_bar_init(LvProblemsBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
