#include "ui/analyses/analysis-page.h"

#include <glib/gi18n.h>

#include "render/charts/call-tree-chart.h"
#include "render/charts/compare-chart.h"
#include "render/charts/profile-chart.h"
#include "render/charts/waits-chart.h"
#include "render/charts/what-if-chart.h"
#include "render/origin-view.h"
#include "render/timeline-palette.h"
#include "ui/analyses/change-list.h"
#include "ui/analyses/chart-area.h"
#include "ui/analyses/chart-follower.h"
#include "ui/analyses/option-bar.h"
#include "ui/analyses/prediction-button.h"
#include "ui/analyses/table-view.h"
#include "ui/export/analysis-export.h"
#include "ui/feedback.h"
#include "ui/work-bar.h"

/* Quicker work shows no spinner, which would only flicker. */
#define SPINNER_DELAY_MS 300

/* Caption, table and chart come in one frame if they can. What misses it waits for a refresh. */
#define PATIENCE (8 * G_TIME_SPAN_MILLISECOND)

/* Of the width: the most that the table takes by itself, and if that shows all its columns. */
#define TABLE_SHARE 0.5
#define WHOLE_TABLE_SHARE 0.65

struct _LvAnalysisPage {
  GtkBox parent_instance;
  GtkContainer *tools;
  LvOptionBar *options;
  GtkToggleButton *with_others;
  GtkWidget *reset;
  GtkSpinner *spinner;
  LvWorkBar *work;
  GtkToggleButton *shows_table;
  GtkToggleButton *shows_chart;
  GtkLabel *error;
  GtkPaned *split;
  LvTableView *table;
  LvChartArea *chart;
  GtkLabel *caption;
  GtkWidget *follow;
  GtkWidget *notes_button;
  GtkLabel *notes_line;
  GtkLabel *notes;
  GMenu *export_menu;

  LvCanvas *canvas;
  const LvChartKind *kind;
  LvChartFollower *follower;
  GPtrArray *others;
  GStrv shown_options;
  LvView *before_click; /* which a double click goes back to */
  guint spinner_timer;
  int fitted_split; /* any other position is the user's */
  int widest_table;
};

G_DEFINE_FINAL_TYPE(LvAnalysisPage, lv_analysis_page, GTK_TYPE_BOX)

static LvDocument *document_of(LvAnalysisPage *self) {
  return lv_canvas_get_document(self->canvas);
}

static LvOptionValues values_of(LvAnalysisPage *self) {
  return lv_view_get_chart_options(lv_document_get_view(document_of(self)), self->kind->name);
}

static LvChart *chart_of(LvAnalysisPage *self) {
  const LvChartJob *job = lv_chart_follower_get_job(self->follower);
  return job ? job->chart : NULL;
}

/* What has been computed */

static gboolean start_spinner(void *data) {
  LvAnalysisPage *self = data;
  self->spinner_timer = 0;
  gtk_spinner_start(self->spinner);
  return G_SOURCE_REMOVE;
}

static void show_activity(LvAnalysisPage *self) {
  if (!self->follower)
    return;
  const bool is_busy = lv_chart_follower_is_busy(self->follower) ||
                       lv_table_view_is_busy(self->table) || lv_chart_area_is_busy(self->chart);
  gtk_widget_set_visible(self->follow, lv_chart_follower_is_held(self->follower));
  atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(self)),
                             is_busy ? "" : gtk_label_get_text(self->caption));
  if (is_busy && !self->spinner_timer)
    self->spinner_timer = g_timeout_add(SPINNER_DELAY_MS, start_spinner, self);
  if (is_busy)
    return;
  g_clear_handle_id(&self->spinner_timer, g_source_remove);
  gtk_spinner_stop(self->spinner);
}

static void on_busy_changed(LvAnalysisPage *self) {
  const LvChartJob *job = lv_chart_follower_get_job(self->follower);
  const bool is_busy = lv_chart_follower_is_busy(self->follower);
  if (!is_busy && job && lv_chart_job_lacked_room(job))
    lv_work_bar_offer(self->work);
  else if (!is_busy)
    lv_work_bar_end(self->work);
  show_activity(self);
}

static void show_error(LvAnalysisPage *self, const char *text) {
  lv_feedback_say(self->error, text);
}

static void show_notes(LvAnalysisPage *self, const LvTable *table) {
  const guint n_notes = table ? table->notes->len : 0;
  gtk_widget_set_child_visible(self->notes_button, n_notes > 0);
  g_autoptr(GString) line = g_string_new(NULL);
  g_autoptr(GString) paragraphs = g_string_new(NULL);
  for (guint i = 0; i < n_notes; i++) {
    const char *note = table->notes->pdata[i];
    g_string_append_printf(line, "%s%s", i > 0 ? "  " : "", note);
    g_string_append_printf(paragraphs, "%s%s", i > 0 ? "\n\n" : "", note);
  }
  gtk_label_set_text(self->notes_line, line->str);
  gtk_label_set_text(self->notes, paragraphs->str);
}

static void show_options(LvAnalysisPage *self) {
  const LvChart *chart = chart_of(self);
  g_strfreev(self->shown_options);
  self->shown_options = g_strdupv((char **)values_of(self));
  lv_option_bar_show_values(self->options, values_of(self), chart);
  gtk_widget_set_visible(self->reset, *values_of(self) != NULL);
}

static void on_computed(LvAnalysisPage *self) {
  const LvChartJob *job = lv_chart_follower_get_job(self->follower);
  LvTable *table = job->chart ? job->chart->table : NULL;
  g_autofree char *caption = lv_chart_job_dup_caption(job);
  gtk_label_set_text(self->caption, caption);
  show_error(self, job->error ? job->error->message : NULL);
  show_notes(self, table);
  show_options(self);
  lv_table_view_set_table(self->table, table);
  lv_chart_area_set_chart(self->chart, job->chart);
  const int64_t deadline = g_get_monotonic_time() + PATIENCE;
  lv_table_view_await(self->table, deadline);
  lv_chart_area_await(self->chart, deadline);
}

static void on_view_changed(LvAnalysisPage *self) {
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  const LvView *view = lv_document_get_view(document_of(self));
  LvPalette *palette = lv_timeline_ref_palette(lv_document_get_timeline(document_of(self)), view);
  lv_table_view_set_colors(self->table, palette, view->theme);
  lv_chart_area_set_colors(self->chart, palette, view->theme);
  lv_palette_unref(palette);
  if (!g_strv_equal((LvOptionValues)self->shown_options, values_of(self)))
    show_options(self);
}

/* Options */

static void set_values(LvAnalysisPage *self, LvOptionValues values) {
  g_autoptr(LvView) view = lv_document_dup_view(document_of(self));
  lv_view_set_chart_options(view, self->kind->name, values);
  lv_document_set_view(document_of(self), view);
}

static void set_option(LvAnalysisPage *self, const char *name, const char *const *texts) {
  const LvChartJob *job = lv_chart_follower_get_job(self->follower);
  show_error(self, job && job->error ? job->error->message : NULL);
  g_auto(GStrv) values = lv_option_values_replace(values_of(self), name, texts);
  set_values(self, (LvOptionValues)values);
}

static void reset_options(LvAnalysisPage *self) {
  set_values(self, NULL);
}

static void offer_others(LvAnalysisPage *self) {
  const bool has_others = self->kind->takes_others && self->others && self->others->len > 0;
  gtk_widget_set_visible(GTK_WIDGET(self->with_others), has_others);
  const bool is_wanted = has_others && gtk_toggle_button_get_active(self->with_others);
  lv_chart_follower_set_others(self->follower, is_wanted ? self->others : NULL);
}

void lv_analysis_page_set_others(LvAnalysisPage *self, GPtrArray *others) {
  g_clear_pointer(&self->others, g_ptr_array_unref);
  self->others = g_ptr_array_ref(others);
  offer_others(self);
}

/* The way to the timeline */

/* A time is the right place only among those that the chart was made from. */
static LvTrace *use_times_of_chart(LvAnalysisPage *self, LvView *view, LvRowOrigin origin) {
  LvDocument *document = document_of(self);
  const LvChart *chart = chart_of(self);
  if (!chart || origin.from == origin.to || chart->table->trace == lv_document_get_trace(document))
    return lv_document_get_trace(document);
  return chart->table->trace == lv_document_get_recorded_trace(document)
             ? lv_document_use_recorded_times(document, view)
             : lv_document_use_corrected_times(document, view);
}

static void lead_to(LvAnalysisPage *self, LvRowOrigin origin) {
  LvDocument *document = document_of(self);
  g_autoptr(LvView) view = lv_document_dup_view(document);
  g_clear_pointer(&self->before_click, lv_view_free);
  self->before_click = lv_view_copy(view);
  lv_view_show_origin(view, use_times_of_chart(self, view, origin), origin);
  g_autoptr(LvLayout) layout = lv_canvas_new_layout(self->canvas, view);
  view->scroll = lv_origin_scroll_into_sight(layout, origin);
  lv_chart_follower_lead(self->follower, view);
  if (self->kind == &lv_waits_chart && chart_of(self))
    lv_document_set_pick(document, lv_waits_chart_pick(chart_of(self), origin));
}

static void on_row_chosen(LvAnalysisPage *self, guint row) {
  lead_to(self, lv_table_origin(lv_table_view_get_table(self->table), row));
}

static void set_option_of(LvAnalysisPage *self, const LvChartHit *hit) {
  g_auto(GStrv) name_and_text = g_strsplit(hit->option, "=", 2);
  set_option(self, name_and_text[0], (const char *const *)name_and_text + 1);
}

static bool leads_nowhere(LvRowOrigin origin) {
  return origin.container == LV_NONE && origin.value == LV_NONE && origin.path == LV_NONE &&
         origin.peer == LV_NONE && origin.from == origin.to && origin.shortest == origin.longest;
}

/* A spot that only sets an option, such as a chart's own tab, needs no second click. */
static void on_spot_chosen(LvAnalysisPage *self, const LvChartHit *hit) {
  g_clear_pointer(&self->before_click, lv_view_free);
  if (hit->option && leads_nowhere(hit->origin))
    set_option_of(self, hit);
  else
    lead_to(self, hit->origin);
}

static void on_spot_opened(LvAnalysisPage *self, const LvChartHit *hit) {
  g_autoptr(LvView) before = g_steal_pointer(&self->before_click);
  if (!before)
    return;
  lv_chart_follower_lead(self->follower, before);
  set_option_of(self, hit);
}

static void follow_again(LvAnalysisPage *self) {
  lv_chart_follower_release(self->follower);
}

/* Layout */

/* One of the two always shows. */
static void on_part_toggled(LvAnalysisPage *self, GtkToggleButton *toggled) {
  if (!gtk_toggle_button_get_active(toggled))
    gtk_toggle_button_set_active(
        toggled == self->shows_table ? self->shows_chart : self->shows_table, TRUE);
}

static void on_split_allocated(LvAnalysisPage *self, const GtkAllocation *split) {
  GtkWidget *chart = GTK_WIDGET(self->chart);
  if (self->follower)
    lv_chart_follower_set_size(self->follower,
                               gtk_widget_get_visible(chart) ? gtk_widget_get_allocated_width(chart)
                                                             : split->width,
                               split->height);
}

/* It ends with a column, since a number that is cut reads as another. */
static int width_for_table(LvAnalysisPage *self, int width) {
  const int most = (int)(width * TABLE_SHARE);
  if (self->widest_table == 0)
    return most;
  if (self->widest_table <= width * WHOLE_TABLE_SHARE)
    return self->widest_table;
  const int whole = lv_table_view_get_whole_width(self->table, most);
  return whole > most / 2 ? whole : most;
}

static void fit_split(LvAnalysisPage *self, int width) {
  if (self->fitted_split != 0 && self->fitted_split != gtk_paned_get_position(self->split))
    return;
  self->fitted_split = width_for_table(self, width);
  gtk_paned_set_position(self->split, self->fitted_split);
}

/* The table counts as wide as it ever was, so that the chart does not sway with the range. */
static void on_table_activity(LvAnalysisPage *self) {
  if (lv_table_view_get_table(self->table)) {
    self->widest_table =
        MAX(self->widest_table, lv_table_view_get_whole_width(self->table, G_MAXINT));
    fit_split(self, gtk_widget_get_allocated_width(GTK_WIDGET(self)));
  }
  show_activity(self);
}

static void lv_analysis_page_size_allocate(GtkWidget *widget, GtkAllocation *area) {
  fit_split(LV_ANALYSIS_PAGE(widget), area->width);
  GTK_WIDGET_CLASS(lv_analysis_page_parent_class)->size_allocate(widget, area);
}

static void follow_while_mapped(LvAnalysisPage *self) {
  on_view_changed(self);
  if (self->follower)
    lv_chart_follower_set_active(self->follower, gtk_widget_get_mapped(GTK_WIDGET(self)));
}

static void offer_comparison(LvAnalysisPage *self) {
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "valign", GTK_ALIGN_CENTER, "label",
                   _("Compare With…"), "action-name", "win.compare-with", NULL);
  gtk_container_add_with_properties(self->tools, button, "position", 0, NULL);
}

/* A hypothesis is a list of changes, which a field for each option would not make plain. */
static void add_controls(LvAnalysisPage *self) {
  LvDocument *document = document_of(self);
  if (self->kind != &lv_what_if_chart) {
    lv_option_bar_set_options(self->options, self->kind->options, lv_document_get_trace(document));
    return;
  }
  gtk_container_add(GTK_CONTAINER(self->options), lv_change_list_new(document, self->kind->name));
  gtk_container_add_with_properties(self->tools, lv_prediction_button_new(document, self->follower),
                                    "position", 1, NULL);
}

LvAnalysisPage *lv_analysis_page_new(LvCanvas *canvas, const LvChartKind *kind) {
  LvAnalysisPage *self = g_object_new(LV_TYPE_ANALYSIS_PAGE, NULL);
  self->canvas = canvas;
  self->kind = kind;
  self->follower = lv_chart_follower_new(canvas, kind);
  atk_object_set_name(gtk_widget_get_accessible(GTK_WIDGET(self)), _(kind->title));
  add_controls(self);
  if (kind == &lv_compare_chart && lv_coupling_count(lv_coupling_of(document_of(self))) == 1)
    offer_comparison(self);
  show_options(self);
  show_notes(self, NULL);
  lv_analysis_export_attach(GTK_WIDGET(self), self->follower, GTK_WIDGET(self->chart));
  if (kind == &lv_profile_chart || kind == &lv_calltree_chart)
    lv_analysis_export_offer_filter(GTK_WIDGET(self), self->export_menu, self->table);
  g_signal_connect_swapped(self->follower, "computed", G_CALLBACK(on_computed), self);
  g_signal_connect_swapped(self->follower, "busy-changed", G_CALLBACK(on_busy_changed), self);
  g_signal_connect_swapped(self->follower, "began", G_CALLBACK(lv_work_bar_begin), self->work);
  g_signal_connect_object(self->work, "cancelled", G_CALLBACK(lv_chart_follower_cancel),
                          self->follower, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->work, "started", G_CALLBACK(lv_chart_follower_start),
                          self->follower, G_CONNECT_SWAPPED);
  g_signal_connect_object(document_of(self), "view-changed", G_CALLBACK(on_view_changed), self,
                          G_CONNECT_SWAPPED);
  return self;
}

static void lv_analysis_page_destroy(GtkWidget *widget) {
  LvAnalysisPage *self = LV_ANALYSIS_PAGE(widget);
  g_clear_object(&self->follower);
  g_clear_handle_id(&self->spinner_timer, g_source_remove);
  g_clear_pointer(&self->others, g_ptr_array_unref);
  g_clear_pointer(&self->shown_options, g_strfreev);
  g_clear_pointer(&self->before_click, lv_view_free);
  GTK_WIDGET_CLASS(lv_analysis_page_parent_class)->destroy(widget);
}

static void lv_analysis_page_class_init(LvAnalysisPageClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_analysis_page_destroy;
  widget_class->size_allocate = lv_analysis_page_size_allocate;
  g_type_ensure(LV_TYPE_CHART_AREA);
  g_type_ensure(LV_TYPE_OPTION_BAR);
  g_type_ensure(LV_TYPE_TABLE_VIEW);
  g_type_ensure(LV_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/analysis-page.ui");
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, tools);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, options);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, with_others);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, reset);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, spinner);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, work);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, shows_table);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, shows_chart);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, error);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, split);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, table);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, chart);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, caption);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, follow);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, notes_button);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, notes_line);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, notes);
  gtk_widget_class_bind_template_child(widget_class, LvAnalysisPage, export_menu);
  gtk_widget_class_bind_template_callback(widget_class, set_option);
  gtk_widget_class_bind_template_callback(widget_class, show_error);
  gtk_widget_class_bind_template_callback(widget_class, reset_options);
  gtk_widget_class_bind_template_callback(widget_class, offer_others);
  gtk_widget_class_bind_template_callback(widget_class, on_row_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_spot_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_spot_opened);
  gtk_widget_class_bind_template_callback(widget_class, show_activity);
  gtk_widget_class_bind_template_callback(widget_class, on_table_activity);
  gtk_widget_class_bind_template_callback(widget_class, follow_again);
  gtk_widget_class_bind_template_callback(widget_class, on_part_toggled);
  gtk_widget_class_bind_template_callback(widget_class, on_split_allocated);
  gtk_widget_class_bind_template_callback(widget_class, follow_while_mapped);
}

static void lv_analysis_page_init(LvAnalysisPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
