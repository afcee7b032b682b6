#include "render/chart-options.h"

static const char *const none[] = {NULL};

LvChartOptions *lv_chart_options_ref(LvChartOptions *options) {
  return options ? g_hash_table_ref(options) : NULL;
}

void lv_chart_options_unref(LvChartOptions *options) {
  if (options)
    g_hash_table_unref(options);
}

static gboolean differs_in(void *chart, void *values, void *other) {
  return !g_strv_equal(values, lv_chart_options_get(other, chart));
}

static bool is_within(LvChartOptions *options, LvChartOptions *other) {
  return !options || !g_hash_table_find(options, differs_in, other);
}

bool lv_chart_options_equal(LvChartOptions *a, LvChartOptions *b) {
  return a == b || (is_within(a, b) && is_within(b, a));
}

LvOptionValues lv_chart_options_get(LvChartOptions *options, const char *chart) {
  LvOptionValues values = options ? g_hash_table_lookup(options, chart) : NULL;
  return values ? values : none;
}

static void insert_copy(void *chart, void *values, void *options) {
  g_hash_table_insert(options, g_strdup(chart), g_strdupv(values));
}

void lv_chart_options_put(LvChartOptions **options, const char *chart, LvOptionValues values) {
  GHashTable *changed =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
  if (*options)
    g_hash_table_foreach(*options, insert_copy, changed);
  insert_copy((void *)chart, (void *)(values ? values : none), changed);
  lv_chart_options_unref(*options);
  *options = changed;
}
