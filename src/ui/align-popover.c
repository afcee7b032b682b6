#include "ui/align-popover.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "ui/analyses/option-field.h"
#include "ui/errand.h"
#include "ui/feedback.h"

struct _LvAlignPopover {
  GtkPopover parent_instance;
  GtkContainer *region_box;
  GtkSpinButton *nth;
  GtkWidget *at_call;
  GtkSpinner *spinner;
  GtkLabel *error;
  LvOptionField *region; /* NULL until it first shows */
  LvCoupling *coupling;
  LvErrand *errand;
};

G_DEFINE_FINAL_TYPE(LvAlignPopover, lv_align_popover, GTK_TYPE_POPOVER)

typedef struct {
  LvRunSet *set;
  char *region;
  uint64_t nth;
} Search;

typedef struct {
  LvTime *origins;
  char *failure; /* or NULL */
} Found;

static void free_search(void *data) {
  Search *search = data;
  lv_run_set_free(search->set);
  g_free(search->region);
  g_free(search);
}

static void free_found(void *data) {
  Found *found = data;
  g_free(found->origins);
  g_free(found->failure);
  g_free(found);
}

static void *find_origins(void *input, GCancellable *cancellable) {
  const Search *search = input;
  Found *found = g_new0(Found, 1);
  found->origins = g_new0(LvTime, search->set->n_runs);
  for (guint i = 0; i < search->set->n_runs && !found->failure; i++) {
    g_autoptr(GError) error = NULL;
    if (!lv_comparison_find_call(lv_timeline_trace(search->set->runs[i].timeline), search->region,
                                 search->nth, &found->origins[i], cancellable, &error))
      found->failure = g_strdup_printf(_("%s: %s"), search->set->names[i], error->message);
  }
  return found;
}

static void on_found(void *owner, void *result) {
  LvAlignPopover *self = owner;
  const Found *found = result;
  gtk_spinner_stop(self->spinner);
  g_autofree char *failure = found->failure ? lv_name_dup_printable(found->failure) : NULL;
  lv_feedback_say(self->error, failure);
  if (found->failure)
    return;
  lv_coupling_set_origins(self->coupling, found->origins);
  gtk_popover_popdown(GTK_POPOVER(self));
}

static void align_at_call(LvAlignPopover *self) {
  const char *region = lv_option_field_get_text(self->region);
  if (!region)
    return;
  gtk_spin_button_update(self->nth);
  const Search search = {lv_run_set_new(self->coupling, NULL), g_strdup(region),
                         (uint64_t)gtk_spin_button_get_value(self->nth)};
  gtk_spinner_start(self->spinner);
  lv_errand_request(self->errand, g_memdup2(&search, sizeof search));
}

static void start_afresh(LvAlignPopover *self) {
  lv_errand_cancel(self->errand);
  gtk_spinner_stop(self->spinner);
  lv_feedback_say(self->error, NULL);
  gtk_widget_set_sensitive(self->at_call, lv_option_field_get_text(self->region) != NULL);
}

static void align_at_start(LvAlignPopover *self) {
  start_afresh(self);
  lv_coupling_align_starts(self->coupling);
  gtk_popover_popdown(GTK_POPOVER(self));
}

static void lv_align_popover_show(GtkWidget *widget) {
  static const LvOption region = {.name = "region", .title = N_("Region"), .kind = LV_OPTION_STATE};
  LvAlignPopover *self = LV_ALIGN_POPOVER(widget);
  if (!self->region) {
    self->region = lv_option_field_new(
        &region, lv_document_get_recorded_trace(lv_coupling_get(self->coupling, 0)), true);
    lv_option_field_set_text(self->region, NULL, NULL);
    gtk_box_set_homogeneous(GTK_BOX(self->region), TRUE);
    gtk_container_add(self->region_box, GTK_WIDGET(self->region));
    g_signal_connect_swapped(self->region, "edited", G_CALLBACK(start_afresh), self);
  }
  start_afresh(self);
  GTK_WIDGET_CLASS(lv_align_popover_parent_class)->show(widget);
}

GtkWidget *lv_align_popover_new(LvCoupling *coupling) {
  LvAlignPopover *self = g_object_new(LV_TYPE_ALIGN_POPOVER, NULL);
  self->coupling = g_object_ref(coupling);
  return GTK_WIDGET(self);
}

static void lv_align_popover_destroy(GtkWidget *widget) {
  LvAlignPopover *self = LV_ALIGN_POPOVER(widget);
  g_clear_pointer(&self->errand, lv_errand_free);
  g_clear_object(&self->coupling);
  GTK_WIDGET_CLASS(lv_align_popover_parent_class)->destroy(widget);
}

static void lv_align_popover_class_init(LvAlignPopoverClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->show = lv_align_popover_show;
  widget_class->destroy = lv_align_popover_destroy;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/align-popover.ui");
  gtk_widget_class_bind_template_child(widget_class, LvAlignPopover, region_box);
  gtk_widget_class_bind_template_child(widget_class, LvAlignPopover, nth);
  gtk_widget_class_bind_template_child(widget_class, LvAlignPopover, at_call);
  gtk_widget_class_bind_template_child(widget_class, LvAlignPopover, spinner);
  gtk_widget_class_bind_template_child(widget_class, LvAlignPopover, error);
  gtk_widget_class_bind_template_callback(widget_class, align_at_start);
  gtk_widget_class_bind_template_callback(widget_class, align_at_call);
}

static void lv_align_popover_init(LvAlignPopover *self) {
  self->errand = lv_errand_new(find_origins, free_search, free_found, on_found, self);
  gtk_widget_init_template(GTK_WIDGET(self));
}
