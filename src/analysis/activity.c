#include "analysis/activity.h"

#include <glib/gi18n.h>

#include "analysis/path-ranks.h"
#include "analysis/radix-sort.h"

#define DEFAULT_BINS 20
#define MAX_BINS 100000

/* A row of the table. With many states, looking these up one by one would take most of the time. */
typedef struct {
  LvTickSum ticks;
  LvId value;
  LvId name;
  uint32_t rank; /* of the name */
  LvCategory category;
} Entry;

bool lv_activity_measure(LvActivity *activity, const LvRequest *request, uint32_t default_bins,
                         GError **error) {
  const uint32_t n_bins =
      (uint32_t)lv_option_number(&lv_activity_bins, request->options, default_bins);
  activity->grouping = lv_option_choice(&lv_activity_by, request->options);
  activity->slices = lv_slices_new(request->trace, request->scope, n_bins, activity->grouping);
  activity->sums = lv_slice_sums_new(activity->slices, NULL, 1, request->cancellable, error);
  return activity->sums != NULL;
}

void lv_activity_clear(LvActivity *activity) {
  g_clear_pointer(&activity->slices, lv_slices_free);
  g_clear_pointer(&activity->sums, lv_slice_sums_free);
}

double lv_activity_rows(const LvActivity *activity, uint32_t slice, LvTickSum ticks) {
  return (double)ticks / (double)lv_slices_length(activity->slices, slice);
}

static uint64_t key_of_entry(const void *entry, void *data) {
  return lv_sort_key_of_ticks(((const Entry *)entry)->ticks);
}

static int compare_entries(const void *first, const void *second, void *data) {
  const Entry *a = first;
  const Entry *b = second;
  return LV_COMPARE(b->ticks, a->ticks) ?: LV_COMPARE(a->rank, b->rank) ?: LV_COMPARE(a->category, b->category);
}

static Entry *list_entries(const LvActivity *activity, uint32_t slice, const bool *is_listed,
                           size_t *n_entries) {
  const LvTrace *trace = activity->slices->trace;
  const uint32_t *ranks = lv_name_ranks_get(trace);
  size_t n_times = 0;
  const LvStateTime *times = lv_slice_sums_get(activity->sums, 0, slice, &n_times);
  Entry *entries = g_new(Entry, n_times + 1);
  Entry *end = entries;
  for (const LvStateTime *time = times; time < times + n_times; time++) {
    if (is_listed != NULL && !is_listed[time->state])
      continue;
    const LvId id = lv_slices_value(activity->slices, time->state);
    const LvValue *value = &trace->values[id];
    *end++ = (Entry){time->ticks, id, value->name, ranks[value->name], value->category};
  }
  *n_entries = end - entries;
  lv_sort_by_key(entries, *n_entries, sizeof *entries, key_of_entry, compare_entries, NULL);
  return entries;
}

static void add_row(LvTable *table, const LvActivity *activity, uint32_t slice,
                    const Entry *entry) {
  const LvSlices *slices = activity->slices;
  const bool by_state = activity->grouping == LV_SLICES_BY_STATE;
  const double rows = lv_activity_rows(activity, slice, entry->ticks);
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.value = by_state ? entry->value : LV_NONE;
  origin.from = slices->edges[slice];
  origin.to = slices->edges[slice + 1];
  const LvCell cells[] = {
      {.ticks = origin.from},
      {.ticks = origin.to},
      {.id = by_state ? entry->name : entry->category},
      {.ratio = rows / slices->n_rows},
      {.real = rows},
      {.ticks = entry->ticks},
  };
  lv_table_add_row(table, cells, origin);
}

LvTable *lv_activity_tabulate(const LvActivity *activity, LvTrace *trace, const bool *is_listed) {
  const LvTableColumn columns[] = {
      {"from", N_("From"), LV_CELL_TIME},
      {"to", N_("To"), LV_CELL_TIME},
      activity->grouping == LV_SLICES_BY_STATE
          ? (LvTableColumn){"state", N_("State"), LV_CELL_NAME}
          : (LvTableColumn){"category", N_("Category"), LV_CELL_CATEGORY},
      {"share", N_("Share"), LV_CELL_RATIO},
      {"rows", N_("Rows"), LV_CELL_REAL},
      {"time", N_("Time"), LV_CELL_DURATION},
  };
  LvTable *table = lv_table_new(trace, columns, G_N_ELEMENTS(columns));
  for (uint32_t slice = 0; slice < activity->slices->n_slices; slice++) {
    size_t n_entries = 0;
    g_autofree Entry *entries = list_entries(activity, slice, is_listed, &n_entries);
    for (size_t i = 0; i < n_entries; i++)
      add_row(table, activity, slice, &entries[i]);
  }
  if (table->n_rows == 0)
    lv_table_add_note(table, "%s", _("There are no states in this range."));
  return table;
}

static LvTable *run(const LvRequest *request, GError **error) {
  g_auto(LvActivity) activity = {0};
  if (!lv_activity_measure(&activity, request, DEFAULT_BINS, error))
    return NULL;
  return lv_activity_tabulate(&activity, request->trace, NULL);
}

const LvOption lv_activity_by =
    LV_OPTION_BY([LV_SLICES_BY_STATE] = {"state", N_("State")}, [LV_SLICES_BY_CATEGORY] = {
                                                                    "category", N_("Category")});

const LvOption lv_activity_bins = {
    .name = "bins",
    .title = N_("Bins"),
    .summary = N_("Cut the range into this many equal parts"),
    .placeholder = "N",
    .kind = LV_OPTION_COUNT,
    .least = 1,
    .most = MAX_BINS,
};

const LvAnalysis lv_activity_analysis = {
    .name = "activity",
    .summary = N_("List how many rows are in each state over time"),
    .options = (const LvOption *const[]){&lv_activity_by, &lv_activity_bins, NULL},
    .run = run,
};
