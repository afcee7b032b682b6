#include "ui/coupling.h"

#include "analysis/counters/counter-lookup.h"
#include "readers/load.h"
#include "render/charts/counters-chart.h"
#include "render/layout.h"

struct _LvCoupling {
  GObject parent_instance;
  GPtrArray *documents;
  GPtrArray *seen; /* each one's LvView, as it was when they last agreed */
  bool is_setting;
  bool has_other_trace; /* one of them shows other times than when they were joined */
};

G_DEFINE_FINAL_TYPE(LvCoupling, lv_coupling, G_TYPE_OBJECT)

static guint changed_signal;

LvCoupling *lv_coupling_of(LvDocument *document) {
  return g_object_get_data(G_OBJECT(document), "coupling");
}

guint lv_coupling_count(LvCoupling *self) {
  return self->documents->len;
}

LvDocument *lv_coupling_get(LvCoupling *self, guint run) {
  return self->documents->pdata[run];
}

guint lv_coupling_place_of(LvCoupling *self, LvDocument *document) {
  guint place = 0;
  g_ptr_array_find(self->documents, document, &place);
  return place;
}

LvRunSet *lv_run_set_new(LvCoupling *coupling, const LvView *first) {
  const guint n_runs = lv_coupling_count(coupling);
  LvRunSet *set = g_new(LvRunSet, 1);
  *set = (LvRunSet){n_runs,
                    g_new(LvComparedRun, n_runs),
                    g_new(LvTrace *, n_runs),
                    g_new0(char *, n_runs + 1),
                    g_new0(char *, n_runs + 1),
                    g_new(GStrv, n_runs)};
  for (guint i = 0; i < n_runs; i++) {
    LvDocument *document = lv_coupling_get(coupling, i);
    set->recorded[i] = lv_trace_ref(lv_document_get_recorded_trace(document));
    set->names[i] = lv_document_dup_title(document);
    set->paths[i] = g_strdup(lv_document_get_path(document));
    set->reader_options[i] = lv_reader_options_new(lv_document_get_time_unit(document),
                                                   lv_document_get_event_types(document));
    set->runs[i] = (LvComparedRun){
        lv_timeline_ref(lv_document_get_timeline(document)),
        lv_view_copy(i == 0 && first ? first : lv_document_get_view(document)), set->names[i]};
  }
  if (first && n_runs > 1)
    lv_comparison_place(set->runs, n_runs, 0);
  return set;
}

void lv_run_set_free(LvRunSet *set) {
  for (guint i = 0; i < set->n_runs; i++) {
    lv_view_free(set->runs[i].view);
    lv_timeline_unref(set->runs[i].timeline);
    lv_trace_unref(set->recorded[i]);
    g_strfreev(set->reader_options[i]);
  }
  g_free(set->runs);
  g_free(set->recorded);
  g_free(set->reader_options);
  g_strfreev(set->names);
  g_strfreev(set->paths);
  g_free(set);
}

static bool have_further_counters(const LvRunSet *set) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  lv_counter_names_add(names, set->recorded[0]);
  const guint n_first = names->len;
  for (guint i = 1; i < set->n_runs; i++)
    lv_counter_names_add(names, set->recorded[i]);
  return names->len > n_first;
}

bool lv_run_set_shares_chart(const LvRunSet *set, const LvChartKind *kind) {
  return set->n_runs > 1 && kind->takes_others &&
         (kind != &lv_counters_chart || have_further_counters(set));
}

bool lv_coupling_shares_chart(LvCoupling *self, const LvChartKind *kind) {
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  return lv_run_set_shares_chart(set, kind);
}

static void set_view(LvCoupling *self, guint run, const LvView *view) {
  self->is_setting = true;
  lv_document_set_view(lv_coupling_get(self, run), view);
  self->is_setting = false;
}

static void take_views(LvCoupling *self, const LvRunSet *set) {
  for (guint i = 0; i < set->n_runs; i++)
    set_view(self, i, set->runs[i].view);
}

static void join_if_needed(LvCoupling *self) {
  if (!self->has_other_trace)
    return;
  self->has_other_trace = false;
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  lv_comparison_join(set->runs, set->n_runs);
  take_views(self, set);
}

static void finish_change(LvCoupling *self) {
  join_if_needed(self);
  g_ptr_array_set_size(self->seen, 0);
  for (guint i = 0; i < lv_coupling_count(self); i++)
    g_ptr_array_add(self->seen, lv_document_dup_view(lv_coupling_get(self, i)));
  g_signal_emit(self, changed_signal, 0);
}

static bool has_only_moved(const LvView *before, const LvView *after) {
  g_autoptr(LvView) moved = lv_view_copy(before);
  moved->from = after->from;
  moved->to = after->to;
  moved->scroll = after->scroll;
  return lv_view_equal(moved, after);
}

static void follow(LvCoupling *self, guint leader) {
  join_if_needed(self);
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  const LvView *before = self->seen->pdata[leader];
  const LvView *after = set->runs[leader].view;
  if (!has_only_moved(before, after)) {
    lv_comparison_share_looks(set->runs, set->n_runs, leader);
    for (guint i = 0; i < set->n_runs; i++)
      if (i != leader)
        lv_view_copy_charts(set->runs[i].view, after);
  }
  if (before->from != after->from || before->to != after->to)
    lv_comparison_follow(set->runs, set->n_runs, leader);
  take_views(self, set);
}

static void on_view_changed(LvCoupling *self, LvDocument *document) {
  if (self->is_setting)
    return;
  if (lv_coupling_count(self) > 1)
    follow(self, lv_coupling_place_of(self, document));
  finish_change(self);
}

static void on_trace_changed(LvCoupling *self) {
  self->has_other_trace = lv_coupling_count(self) > 1;
}

LvCoupling *lv_coupling_new(GPtrArray *documents) {
  LvCoupling *self = g_object_new(LV_TYPE_COUPLING, NULL);
  for (guint i = 0; i < documents->len; i++) {
    LvDocument *document = documents->pdata[i];
    g_ptr_array_add(self->documents, g_object_ref(document));
    self->has_other_trace |= i > 0 || lv_document_get_view(document)->compared.is_set;
    g_autoptr(LvView) view = lv_document_dup_view(document);
    if (i > 0)
      lv_view_copy_charts(view, lv_document_get_view(documents->pdata[0]));
    lv_document_set_view(document, view);
    g_object_set_data(G_OBJECT(document), "coupling", self);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "trace-changed", G_CALLBACK(on_trace_changed), self,
                            G_CONNECT_SWAPPED);
  }
  finish_change(self);
  return self;
}

void lv_coupling_set_views(LvCoupling *self, const LvView *const *views) {
  g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)lv_view_free);
  for (guint i = 0; i < lv_coupling_count(self); i++)
    g_ptr_array_add(copies, lv_view_copy(views[i]));
  for (guint i = 0; i < copies->len; i++)
    set_view(self, i, copies->pdata[i]);
  finish_change(self);
}

void lv_coupling_replace_view(LvCoupling *self, LvDocument *document, const LvView *view) {
  const guint leader = lv_coupling_place_of(self, document);
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  lv_view_free(set->runs[leader].view);
  set->runs[leader].view = lv_view_copy(view);
  for (guint i = 0; i < set->n_runs; i++)
    if (i != leader)
      lv_view_copy_charts(set->runs[i].view, view);
  const LvComparedRun first = set->runs[0];
  set->runs[0] = set->runs[leader];
  set->runs[leader] = first;
  lv_comparison_join(set->runs, set->n_runs);
  set->runs[leader] = set->runs[0];
  set->runs[0] = first;
  take_views(self, set);
  finish_change(self);
}

void lv_coupling_align_starts(LvCoupling *self) {
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  lv_comparison_align_starts(set->runs, set->n_runs);
  take_views(self, set);
  finish_change(self);
}

void lv_coupling_set_origins(LvCoupling *self, const LvTime *origins) {
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  lv_comparison_set_origins(set->runs, set->n_runs, origins);
  take_views(self, set);
  finish_change(self);
}

void lv_coupling_shift(LvCoupling *self, LvDocument *document, LvTime ticks) {
  g_autoptr(LvRunSet) set = lv_run_set_new(self, NULL);
  lv_comparison_shift(set->runs, set->n_runs, lv_coupling_place_of(self, document), ticks);
  take_views(self, set);
  finish_change(self);
}

double lv_coupling_measure_labels(LvCoupling *self, double width) {
  double widest = 0;
  for (guint i = 0; i < lv_coupling_count(self); i++) {
    LvDocument *document = lv_coupling_get(self, i);
    const double own = lv_layout_measure_labels(lv_document_get_timeline(document),
                                                lv_document_get_view(document), width);
    widest = MAX(widest, own);
  }
  return widest;
}

static void lv_coupling_finalize(GObject *object) {
  LvCoupling *self = LV_COUPLING(object);
  for (guint i = 0; i < lv_coupling_count(self); i++)
    g_object_set_data(G_OBJECT(lv_coupling_get(self, i)), "coupling", NULL);
  g_ptr_array_unref(self->seen);
  g_ptr_array_unref(self->documents);
  G_OBJECT_CLASS(lv_coupling_parent_class)->finalize(object);
}

static void lv_coupling_class_init(LvCouplingClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_coupling_finalize;
  changed_signal = g_signal_new("changed", LV_TYPE_COUPLING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void lv_coupling_init(LvCoupling *self) {
  self->documents = g_ptr_array_new_with_free_func(g_object_unref);
  self->seen = g_ptr_array_new_with_free_func((GDestroyNotify)lv_view_free);
}
