#include "analysis/counters/metrics.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "analysis/counters/counter-lookup.h"
#include "analysis/names.h"
#include "analysis/usage.h"

#define MAX_LISTED 30

/* Of those with one name, the first that the trace has counters for is used. */
static const struct {
  const char *name;
  LvCellKind unit;
  const char *formula;
} PRESETS[] = {
    {"IPC", LV_CELL_REAL, "PAPI_TOT_INS / PAPI_TOT_CYC"},
    {"L1_miss_ratio", LV_CELL_RATIO, "PAPI_L1_DCM / PAPI_L1_DCA"},
    {"L1_miss_ratio", LV_CELL_RATIO, "PAPI_L1_DCM / PAPI_LST_INS"},
    {"L1_miss_ratio", LV_CELL_RATIO, "PAPI_L1_DCM / (PAPI_LD_INS + PAPI_SR_INS)"},
    {"L1_miss_ratio", LV_CELL_RATIO, "PAPI_L1_TCM / PAPI_L1_TCA"},
    {"L2_miss_ratio", LV_CELL_RATIO, "PAPI_L2_DCM / PAPI_L2_DCA"},
    {"L2_miss_ratio", LV_CELL_RATIO, "PAPI_L2_DCM / PAPI_L1_DCM"},
    {"L2_miss_ratio", LV_CELL_RATIO, "PAPI_L2_TCM / PAPI_L2_TCA"},
    {"L2_miss_ratio", LV_CELL_RATIO, "PAPI_L2_TCM / PAPI_L1_TCM"},
    {"L2_global_miss_ratio", LV_CELL_RATIO, "PAPI_L2_DCM / PAPI_L1_DCA"},
    {"L2_global_miss_ratio", LV_CELL_RATIO, "PAPI_L2_DCM / PAPI_LST_INS"},
    {"L2_global_miss_ratio", LV_CELL_RATIO, "PAPI_L2_DCM / (PAPI_LD_INS + PAPI_SR_INS)"},
    {"L3_miss_ratio", LV_CELL_RATIO, "PAPI_L3_TCM / PAPI_L3_TCA"},
    {"L3_miss_ratio", LV_CELL_RATIO, "PAPI_L3_TCM / PAPI_L2_TCM"},
    {"L3_miss_ratio", LV_CELL_RATIO, "PAPI_L3_TCM / PAPI_L2_DCM"},
    {"TLB_miss_ratio", LV_CELL_RATIO, "PAPI_TLB_DM / PAPI_L1_DCA"},
    {"TLB_miss_ratio", LV_CELL_RATIO, "PAPI_TLB_DM / PAPI_LST_INS"},
    {"TLB_miss_ratio", LV_CELL_RATIO, "PAPI_TLB_DM / (PAPI_LD_INS + PAPI_SR_INS)"},
    {"L1_MPKI", LV_CELL_REAL, "1000 * PAPI_L1_DCM / PAPI_TOT_INS"},
    {"L1_MPKI", LV_CELL_REAL, "1000 * PAPI_L1_TCM / PAPI_TOT_INS"},
    {"L2_MPKI", LV_CELL_REAL, "1000 * PAPI_L2_DCM / PAPI_TOT_INS"},
    {"L2_MPKI", LV_CELL_REAL, "1000 * PAPI_L2_TCM / PAPI_TOT_INS"},
    {"L3_MPKI", LV_CELL_REAL, "1000 * PAPI_L3_TCM / PAPI_TOT_INS"},
    {"L3_MPKI", LV_CELL_REAL, "1000 * LLC_MISSES / PAPI_TOT_INS"},
    {"TLB_MPKI", LV_CELL_REAL, "1000 * PAPI_TLB_DM / PAPI_TOT_INS"},
    {"stall_share", LV_CELL_RATIO, "PAPI_RES_STL / PAPI_TOT_CYC"},
    {"stall_share", LV_CELL_RATIO, "RESOURCE_STALLS / PAPI_TOT_CYC"},
    {"branch_miss_ratio", LV_CELL_RATIO, "PAPI_BR_MSP / PAPI_BR_CN"},
    {"branch_miss_ratio", LV_CELL_RATIO, "PAPI_BR_MSP / PAPI_BR_INS"},
    {"FLOP_rate", LV_CELL_REAL, "PAPI_DP_OPS / time"},
    {"FLOP_rate", LV_CELL_REAL, "PAPI_FP_OPS / time"},
    {"FLOP_rate", LV_CELL_REAL, "PAPI_SP_OPS / time"},
    {"memory_traffic", LV_CELL_BANDWIDTH, "PAPI_L3_TCM * 64 / time"},
    {"memory_traffic", LV_CELL_BANDWIDTH, "LLC_MISSES * 64 / time"},
};

void lv_metric_free(LvMetric *metric) {
  g_free(metric->name);
  g_free(metric->text);
  g_clear_pointer(&metric->formula, lv_formula_free);
  g_free(metric);
}

static LvMetric *new_formula(const char *name, const char *text, GError **error) {
  g_autoptr(LvMetric) metric = g_new0(LvMetric, 1);
  metric->name = g_strstrip(g_utf8_make_valid(name, -1));
  metric->text = g_strstrip(g_strdup(text));
  metric->unit = LV_CELL_REAL;
  metric->formula = lv_formula_parse(metric->text, error);
  return metric->formula ? g_steal_pointer(&metric) : NULL;
}

/* NULL without one. A later "=" belongs to a name in quotes. */
static const char *find_equals(const char *text) {
  const char *sign = text + strcspn(text, "=\"'");
  return *sign == '=' ? sign : NULL;
}

static LvMetric *new_definition(const char *text, GError **error) {
  const char *sign = find_equals(text);
  if (!sign || text + strspn(text, " \t") == sign) {
    g_autofree char *shown = lv_name_dup_printable(text);
    lv_usage_error(error,
                   _("“%s” is not a name, “=” and a formula, such as "
                     "“CPI=PAPI_TOT_CYC/PAPI_TOT_INS”."),
                   shown);
    return NULL;
  }
  g_autofree char *name = g_strndup(text, (size_t)(sign - text));
  return new_formula(name, sign + 1, error);
}

static bool is_preset(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++)
    if (g_ascii_strcasecmp(PRESETS[i].name, name) == 0)
      return true;
  return false;
}

bool lv_metric_check_definition(const char *text, GError **error) {
  if (is_preset(text))
    return true;
  g_autoptr(LvMetric) metric = new_definition(text, error);
  return metric != NULL;
}

/* Returns how many it lacks. */
static unsigned bind_counters(LvMetric *metric, const GPtrArray *counters) {
  unsigned n_lacking = 0;
  metric->n_counters = metric->formula->names->len;
  for (unsigned i = 0; i < metric->n_counters; i++) {
    metric->recorded[i] = lv_counter_names_find(counters, metric->formula->names->pdata[i]);
    n_lacking += metric->recorded[i] == NULL;
  }
  return n_lacking;
}

/* With the first of the formulas that lack fewest counters. NULL if there is no such preset. */
static LvMetric *new_preset(const char *name, const GPtrArray *counters) {
  LvMetric *best = NULL;
  unsigned fewest = UINT_MAX;
  for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++) {
    if (g_ascii_strcasecmp(PRESETS[i].name, name) != 0)
      continue;
    g_autoptr(LvMetric) metric = new_formula(PRESETS[i].name, PRESETS[i].formula, NULL);
    metric->unit = PRESETS[i].unit;
    const unsigned n_lacking = bind_counters(metric, counters);
    if (n_lacking >= fewest)
      continue;
    fewest = n_lacking;
    g_clear_pointer(&best, lv_metric_free);
    best = g_steal_pointer(&metric);
  }
  return best;
}

static bool is_first_of_name(size_t preset) {
  return preset == 0 || !g_str_equal(PRESETS[preset].name, PRESETS[preset - 1].name);
}

const char *lv_metric_find_lack(const LvMetric *metric) {
  for (unsigned i = 0; i < metric->n_counters; i++)
    if (!metric->recorded[i])
      return metric->formula->names->pdata[i];
  return NULL;
}

static LvMetric *new_counter(const char *name) {
  LvMetric *metric = g_new(LvMetric, 1);
  *metric = (LvMetric){.name = g_strdup(name),
                       .text = g_strdup(""),
                       .unit = LV_CELL_COUNT,
                       .n_counters = 1,
                       .recorded = {name}};
  return metric;
}

/* Takes `metric`. */
static void add_if_new(GPtrArray *metrics, GHashTable *names, LvMetric *metric, int place) {
  if (g_hash_table_contains(names, metric->name)) {
    lv_metric_free(metric);
    return;
  }
  g_hash_table_add(names, metric->name);
  g_ptr_array_insert(metrics, place, metric);
}

GPtrArray *lv_metrics_list_for(const GPtrArray *counters, const char *const *definitions) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  GPtrArray *metrics = g_ptr_array_new_with_free_func((GDestroyNotify)lv_metric_free);
  for (guint i = definitions ? g_strv_length((char **)definitions) : 0; i > 0; i--) {
    LvMetric *metric =
        new_preset(definitions[i - 1], counters) ?: new_definition(definitions[i - 1], NULL);
    if (!metric)
      continue;
    bind_counters(metric, counters);
    add_if_new(metrics, names, metric, 0);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++) {
    g_autoptr(LvMetric) metric = is_first_of_name(i) ? new_preset(PRESETS[i].name, counters) : NULL;
    if (metric && !lv_metric_find_lack(metric))
      add_if_new(metrics, names, g_steal_pointer(&metric), -1);
  }
  for (guint i = 0; i < counters->len; i++)
    add_if_new(metrics, names, new_counter(counters->pdata[i]), -1);
  return metrics;
}

GPtrArray *lv_metrics_list(const LvTrace *trace, const char *const *definitions) {
  g_autoptr(GPtrArray) counters = g_ptr_array_new();
  lv_counter_names_add(counters, trace);
  return lv_metrics_list_for(counters, definitions);
}

GPtrArray *lv_metrics_list_absent(const GPtrArray *metrics, const GPtrArray *counters) {
  GPtrArray *absent = g_ptr_array_new_with_free_func((GDestroyNotify)lv_metric_free);
  for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++)
    if (is_first_of_name(i) && lv_metrics_find(metrics, PRESETS[i].name) == LV_NONE)
      g_ptr_array_add(absent, new_preset(PRESETS[i].name, counters));
  return absent;
}

guint lv_metrics_find(const GPtrArray *metrics, const char *name) {
  g_autoptr(GPtrArray) counters = g_ptr_array_new();
  for (guint i = 0; i < metrics->len; i++)
    if (!((LvMetric *)metrics->pdata[i])->formula)
      g_ptr_array_add(counters, ((LvMetric *)metrics->pdata[i])->name);
  const char *counter = lv_counter_names_find(counters, name);
  guint found = LV_NONE;
  for (guint i = 0; i < metrics->len; i++) {
    const LvMetric *metric = metrics->pdata[i];
    if (g_str_equal(metric->name, name))
      return i;
    if (found == LV_NONE &&
        (metric->formula ? g_ascii_strcasecmp(metric->name, name) == 0 : metric->name == counter))
      found = i;
  }
  return found;
}

void lv_metrics_refuse(const GPtrArray *metrics, const char *name, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (guint i = 0; i < MIN(metrics->len, MAX_LISTED); i++) {
    g_string_append(known, i > 0 ? ", " : "");
    lv_name_append_printable(known, ((LvMetric *)metrics->pdata[i])->name, "");
  }
  g_autofree char *shown = lv_name_dup_printable(name);
  if (metrics->len == 0)
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("The trace has no counters that count, such as PAPI’s."));
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("“%s” was not measured. The trace has: %s."), shown,
                g_string_append(known, metrics->len > MAX_LISTED ? ", …" : "")->str);
}

static LvMetric *find_ids(LvMetric *metric, const LvTrace *trace) {
  g_autoptr(GArray) ids = lv_counters_list(trace);
  for (unsigned i = 0; i < metric->n_counters; i++)
    metric->counters[i] = lv_counters_find(ids, trace, metric->recorded[i]);
  return metric;
}

LvMetric *lv_metric_new(const LvTrace *trace, const char *text, GError **error) {
  g_autoptr(GPtrArray) counters = g_ptr_array_new();
  lv_counter_names_add(counters, trace);
  g_autoptr(GPtrArray) metrics = lv_metrics_list_for(counters, NULL);
  const guint found = lv_metrics_find(metrics, text);
  if (found != LV_NONE)
    return find_ids(g_ptr_array_steal_index(metrics, found), trace);
  g_autoptr(LvMetric) metric =
      find_equals(text) ? new_definition(text, error) : new_formula(text, text, error);
  if (!metric)
    return NULL;
  if (bind_counters(metric, counters) == 0)
    return find_ids(g_steal_pointer(&metric), trace);
  lv_metrics_refuse(metrics, lv_metric_find_lack(metric), error);
  return NULL;
}

char *lv_metric_dup_equation(const LvMetric *metric) {
  const bool says_more = metric->formula && !g_str_equal(metric->name, metric->text);
  g_autofree char *equation =
      g_strconcat(metric->name, says_more ? " = " : NULL, metric->text, NULL);
  return lv_name_dup_printable(equation);
}
