#include "analysis/counters/counter-advice.h"

#include <glib/gi18n.h>

#include "analysis/counters/counter-join.h"
#include "analysis/counters/counter-lookup.h"

/* With the anchor. Processors have 4 to 8 registers, and some presets take two. */
#define COUNTERS_PER_RUN 4

typedef struct {
  const char *anchor;
  GPtrArray *runs; /* of arrays of names, each with the anchor first */
  GHashTable *planned;
} Plan;

static const char *choose_anchor(const GPtrArray *counters) {
  for (unsigned i = 0; i < LV_ANCHOR_TIME; i++)
    if (lv_counter_names_find(counters, lv_anchor_counters[i]))
      return lv_anchor_counters[i];
  return lv_anchor_counters[LV_ANCHOR_INSTRUCTIONS];
}

static GPtrArray *find_room(Plan *plan, guint n_counters) {
  for (guint i = 0; i < plan->runs->len; i++)
    if (((GPtrArray *)plan->runs->pdata[i])->len + n_counters <= COUNTERS_PER_RUN)
      return plan->runs->pdata[i];
  GPtrArray *run = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  g_ptr_array_add(run, (void *)plan->anchor);
  g_ptr_array_add(plan->runs, run);
  return run;
}

/* What one metric lacks stays in one run, as far as it fits. */
static void plan_metric(Plan *plan, const LvMetric *metric) {
  g_autoptr(GPtrArray) wanted = g_ptr_array_new();
  for (unsigned i = 0; i < metric->n_counters; i++) {
    if (metric->recorded[i])
      continue;
    char *name = lv_counter_dup_papi_name(metric->formula->names->pdata[i]);
    if (g_str_equal(name, plan->anchor) || g_hash_table_contains(plan->planned, name)) {
      g_free(name);
      continue;
    }
    g_hash_table_add(plan->planned, name);
    g_ptr_array_add(wanted, name);
  }
  for (guint i = 0; i < wanted->len;) {
    const guint n_together = MIN(wanted->len - i, COUNTERS_PER_RUN - 1);
    GPtrArray *run = find_room(plan, n_together);
    for (const guint end = i + n_together; i < end; i++)
      g_ptr_array_add(run, wanted->pdata[i]);
  }
}

static void note_settings(LvTable *table, const Plan *plan) {
  for (guint i = 0; i < plan->runs->len; i++) {
    g_autofree char *list = g_strjoinv(",", (char **)((GPtrArray *)plan->runs->pdata[i])->pdata);
    const bool is_plain = !list[strspn(list, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_,:.")];
    g_autofree char *word = is_plain ? g_strdup(list) : g_shell_quote(list);
    lv_table_add_note(table, "Score-P: export SCOREP_METRIC_PAPI=%s", word);
  }
  for (guint i = 0; i < plan->runs->len; i++) {
    g_autofree char *list = g_strjoinv(",", (char **)((GPtrArray *)plan->runs->pdata[i])->pdata);
    g_autofree char *text = g_markup_escape_text(list, -1);
    lv_table_add_note(
        table, "Extrae: <set enabled=\"yes\" domain=\"all\" changeat-time=\"0\">%s</set>", text);
  }
}

void lv_counters_advise(LvTable *table, const GPtrArray *metrics, const GPtrArray *counters,
                        bool is_full) {
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) presets = lv_metrics_list_absent(metrics, counters);
  g_autoptr(GPtrArray) advised = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  g_autoptr(GPtrArray) named = g_ptr_array_new();
  Plan plan = {choose_anchor(counters), runs, planned};
  for (guint i = 0; i < metrics->len + presets->len; i++) {
    const LvMetric *metric =
        i < metrics->len ? metrics->pdata[i] : presets->pdata[i - metrics->len];
    const bool is_advised = is_full || i < metrics->len;
    if (!lv_metric_find_lack(metric))
      continue;
    g_ptr_array_add(is_advised ? advised : named, metric->name);
    if (is_advised)
      plan_metric(&plan, metric);
  }
  if (advised->len > 0) {
    g_autofree char *names = g_strjoinv(", ", (char **)advised->pdata);
    find_room(&plan, 0); /* the anchor may be all that lacks */
    lv_table_add_note(table,
                      _("To get %s, record one more run with each of your tracer’s settings below, "
                        "and merge the runs."),
                      names);
    note_settings(table, &plan);
  } else if (named->len > 0) {
    lv_table_add_note(table,
                      ngettext("More counters would give %u more metric: see “What to record” "
                               "(--advice).",
                               "More counters would give %u more metrics: see “What to record” "
                               "(--advice).",
                               named->len),
                      named->len);
  }
}
