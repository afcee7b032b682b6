#include "analysis/filter/filter-choice.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/usage.h"

#define DEFAULT_MAX_MEAN "10us"
#define DEFAULT_MIN_CALLS 1000

static bool check_duration(const char *text, GError **error) {
  LvTimeSpec spec;
  if (lv_time_spec_parse(&spec, text, NULL) && !spec.is_share && spec.digits >= 0)
    return true;
  return lv_usage_error(error, _("“%s” is not a duration, such as 10us."), text);
}

static const LvOption exclude = {
    .name = "exclude",
    .summary = N_("Leave out these regions, instead of the tiny and frequent ones"),
    .placeholder = "GLOB",
    .kind = LV_OPTION_TEXT,
    .repeats = true,
};

static const LvOption keep = {
    .name = "keep",
    .summary = N_("Never leave out these regions"),
    .placeholder = "GLOB",
    .kind = LV_OPTION_TEXT,
    .repeats = true,
};

static const LvOption max_mean = {
    .name = "max-mean",
    .summary = N_("The longest mean call of a tiny region (10us)"),
    .placeholder = "TIME",
    .kind = LV_OPTION_TEXT,
    .check = check_duration,
};

static const LvOption min_calls = {
    .name = "min-calls",
    .summary = N_("The fewest calls, in one thread, of a frequent region (1000)"),
    .placeholder = "N",
    .kind = LV_OPTION_COUNT,
    .least = 1,
    .most = INT_MAX,
};

static const LvOption with_callers = {
    .name = "with-callers",
    .summary = N_("Also leave out tiny and frequent regions that lead to communication"),
    .kind = LV_OPTION_FLAG,
};

const LvOption *const lv_filter_options[] = {&exclude,   &keep,         &max_mean,
                                             &min_calls, &with_callers, NULL};

/* Not in ticks, since a mean may be a fraction of one. */
static double longest_mean_seconds(LvOptionValues options) {
  LvTimeSpec spec;
  lv_time_spec_parse(&spec, lv_option_text(&max_mean, options) ?: DEFAULT_MAX_MEAN, NULL);
  const LvTrace in_picoseconds = {.info.ticks_per_second = INT64_C(1000000000000)};
  return lv_trace_seconds(&in_picoseconds, lv_time_spec_resolve(&spec, &in_picoseconds));
}

static uint64_t fewest_calls(LvOptionValues options) {
  return (uint64_t)lv_option_number(&min_calls, options, DEFAULT_MIN_CALLS);
}

static char *dup_rule(LvOptionValues options) {
  g_autofree char *mean = lv_format_seconds(longest_mean_seconds(options));
  g_autofree char *calls = lv_format_count(fewest_calls(options));
  return g_strdup_printf(_("A region is tiny and frequent if its mean call takes at most %s and a "
                           "thread calls it at least %s times."),
                         mean, calls);
}

static void exclude_tiny(LvFilterPlan *plan, LvOptionValues options) {
  const double longest = longest_mean_seconds(options);
  const double ticks_per_second = (double)plan->trace->info.ticks_per_second;
  const uint64_t fewest = fewest_calls(options);
  const bool spares_callers = lv_option_text(&with_callers, options) == NULL;
  bool has_spared = false;
  for (size_t i = 0; i < plan->n_regions; i++) {
    LvFilterRegion *region = &plan->regions[i];
    const bool is_tiny =
        region->most_calls >= fewest && lv_filter_region_mean(region) / ticks_per_second <= longest;
    region->is_excluded = is_tiny && !(spares_callers && region->leads_to_communication);
    has_spared |= is_tiny && !region->is_excluded;
  }
  g_ptr_array_add(plan->notes, dup_rule(options));
  if (has_spared)
    g_ptr_array_add(plan->notes, g_strdup(_("Those that lead to communication stay.")));
}

static bool matches(const LvTrace *trace, LvId name, const char *glob) {
  const char *raw = lv_trace_string(trace, name);
  if (lv_name_matches(raw, glob))
    return true;
  g_autofree char *shown = lv_name_dup_display(raw);
  return !g_str_equal(shown, raw) && lv_name_matches(shown, glob);
}

static void apply_glob(LvFilterPlan *plan, const char *glob, bool excludes) {
  bool has_candidate = false;
  for (size_t i = 0; i < plan->n_regions; i++) {
    if (matches(plan->trace, plan->regions[i].name, glob)) {
      plan->regions[i].is_excluded = excludes;
      has_candidate = true;
    }
  }
  bool has_fixed = false;
  for (guint i = 0; i < plan->fixed->len && !has_fixed; i++)
    has_fixed = matches(plan->trace, g_array_index(plan->fixed, LvId, i), glob);
  if (has_fixed && excludes)
    g_ptr_array_add(plan->notes, g_strdup_printf(_("“%s” matches regions of MPI, OpenMP or another "
                                                   "runtime, which always stay."),
                                                 glob));
  if (!has_fixed && !has_candidate)
    g_ptr_array_add(plan->notes,
                    g_strdup_printf(_("“%s” matches no region that can be left out."), glob));
}

void lv_filter_choose(LvFilterPlan *plan, LvOptionValues options) {
  g_auto(GStrv) excluded = lv_option_dup_texts(&exclude, options);
  g_auto(GStrv) kept = lv_option_dup_texts(&keep, options);
  if (excluded[0] == NULL || lv_option_text(&max_mean, options) != NULL ||
      lv_option_text(&min_calls, options) != NULL || lv_option_text(&with_callers, options) != NULL)
    exclude_tiny(plan, options);
  for (char **glob = excluded; *glob != NULL; glob++)
    apply_glob(plan, *glob, true);
  for (char **glob = kept; *glob != NULL; glob++)
    apply_glob(plan, *glob, false);
}

LvTable *lv_filter_table(const LvFilterPlan *plan) {
  static const LvTableColumn columns[] = {
      {"state", N_("State"), LV_CELL_NAME},
      {"excluded", N_("Left out"), LV_CELL_TERM},
      {"communicates", N_("Communicates"), LV_CELL_TERM},
      {"calls", N_("Calls"), LV_CELL_COUNT},
      {"mean", N_("Mean"), LV_CELL_MEAN},
      {"records", N_("Records"), LV_CELL_COUNT},
      {"share", N_("Share"), LV_CELL_RATIO},
      {"bytes", N_("Bytes"), LV_CELL_BYTES},
  };
  static const LvTerm answers[] = {{"no", N_("No")}, {"yes", N_("Yes")}};
  LvTable *table = lv_table_new(plan->trace, columns, G_N_ELEMENTS(columns));
  for (size_t i = 0; i < plan->n_regions; i++) {
    const LvFilterRegion *region = &plan->regions[i];
    const LvCell cells[] = {
        {.id = region->name},
        {.term = &answers[region->is_excluded]},
        {.term = &answers[region->leads_to_communication]},
        {.count = region->calls},
        {.mean = lv_filter_region_mean(region)},
        {.count = region->records},
        {.ratio = lv_filter_plan_share(plan, region->records)},
        {.count = region->bytes},
    };
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.value = region->value;
    lv_table_add_row(table, cells, origin);
  }
  return table;
}
