#include "analysis/profile.h"

#include <glib/gi18n.h>

#include "analysis/namesakes.h"
#include "analysis/radix-sort.h"

#define PREFETCH_DISTANCE 8

enum {
  TYPE,
  STATE,
  CATEGORY,
  CALLS,
  INCLUSIVE,
  EXCLUSIVE,
  SHORTEST,
  MEAN,
  LONGEST,
  PATH,
  CONTAINER,
  IMBALANCE,
  BUSIEST,
  N_COLUMNS,
};

static const LvTableColumn all_columns[N_COLUMNS] = {
    [TYPE] = {"type", N_("Type"), LV_CELL_NAME},
    [STATE] = {"state", N_("State"), LV_CELL_NAME},
    [CATEGORY] = {"category", N_("Category"), LV_CELL_CATEGORY},
    [CALLS] = {"calls", N_("Calls"), LV_CELL_COUNT},
    [INCLUSIVE] = {"inclusive", N_("Inclusive"), LV_CELL_DURATION},
    [EXCLUSIVE] = {"exclusive", N_("Exclusive"), LV_CELL_DURATION},
    [SHORTEST] = {"min", N_("Min"), LV_CELL_DURATION},
    [MEAN] = {"mean", N_("Mean"), LV_CELL_MEAN},
    [LONGEST] = {"max", N_("Max"), LV_CELL_DURATION},
    [PATH] = {"path", N_("Call path"), LV_CELL_CALL_PATH},
    [CONTAINER] = {"container", N_("Container"), LV_CELL_CONTAINER},
    [IMBALANCE] = {"imbalance", N_("Imbalance"), LV_CELL_MEAN},
    [BUSIEST] = {"busiest", N_("Busiest"), LV_CELL_CONTAINER},
};

typedef struct {
  LvTrace *trace;
  LvProfileSubject subject;
  bool per_container;
  const LvProfileSum *sums;
  const uint32_t *n_containers; /* by the name of a state type */
  const LvTickSum *totals;      /* of exclusive time, by the path that stands for a subject */
} Profile;

/* By string: how many of the scope's containers have a state type of that name. */
static uint32_t *count_containers(const LvTrace *trace, const LvScope *scope) {
  uint32_t *counts = g_new0(uint32_t, trace->n_strings);
  g_autofree LvId *last_counted = g_new0(LvId, trace->n_strings); /* 1 + the container */
  for (LvId id = 0; id < trace->n_containers; id++) {
    const LvContainer *container = &trace->containers[id];
    for (uint32_t i = 0; i < container->n_tracks; i++) {
      const LvTrack *track = &trace->tracks[container->first_track + i];
      if (track->kind != LV_KIND_STATE || !lv_scope_has_track(scope, trace, track))
        continue;
      const LvId name = trace->types[track->type].name;
      counts[name] += last_counted[name] != id + 1;
      last_counted[name] = id + 1;
    }
  }
  return counts;
}

/* Ties go by name, since ids may depend on how threads shared the loading. */
static int compare_rows(const void *first, const void *second, void *data) {
  const Profile *profile = data;
  const LvTrace *trace = profile->trace;
  const LvProfileSum *a = &profile->sums[*(const uint32_t *)first];
  const LvProfileSum *b = &profile->sums[*(const uint32_t *)second];
  if (a->exclusive != b->exclusive)
    return LV_COMPARE(b->exclusive, a->exclusive);
  if (a->inclusive != b->inclusive)
    return LV_COMPARE(b->inclusive, a->inclusive);
  if (a->container != b->container)
    return LV_COMPARE(trace->containers[a->container].position,
                      trace->containers[b->container].position);

  if (profile->subject != LV_PROFILE_CATEGORIES)
    return lv_namesakes_compare(trace, a->path, b->path);
  const LvValue *value_a = &trace->values[trace->paths[a->path].value];
  const LvValue *value_b = &trace->values[trace->paths[b->path].value];
  return LV_COMPARE(value_a->category, value_b->category)
             ?: lv_namesakes_compare_strings(trace, trace->types[value_a->type].name,
                                             trace->types[value_b->type].name);
}

static uint64_t key_of_row(const void *row, void *data) {
  return lv_sort_key_of_ticks(((const Profile *)data)->sums[*(const uint32_t *)row].exclusive);
}

static uint32_t *sort_rows(Profile *profile, uint32_t n_rows) {
  uint32_t *order = g_new(uint32_t, n_rows);
  for (uint32_t i = 0; i < n_rows; i++)
    order[i] = i;
  lv_sort_by_key(order, n_rows, sizeof *order, key_of_row, compare_rows, profile);
  return order;
}

static bool has_column(const Profile *profile, unsigned column) {
  switch (column) {
  case STATE:
    return profile->subject != LV_PROFILE_CATEGORIES;
  case PATH:
    return profile->subject == LV_PROFILE_PATHS;
  case CONTAINER:
    return profile->per_container;
  case BUSIEST:
    return !profile->per_container;
  default:
    return true;
  }
}

/* Converting 128 bits is slow, and seldom needed. */
static long double divide(LvTickSum ticks, uint64_t count) {
  return (ticks == (int64_t)ticks ? (long double)(int64_t)ticks : (long double)ticks) / count;
}

/* `places` has each column's index in the table, or N_COLUMNS. */
static void add_row(LvTable *table, const Profile *profile, const unsigned *places,
                    const LvProfileSum *sum) {
  const LvTrace *trace = profile->trace;
  const LvId value_id = trace->paths[sum->path].value;
  const LvValue *value = &trace->values[value_id];
  const LvId type_name = trace->types[value->type].name;
  const uint32_t n_containers = profile->n_containers[type_name];
  const LvTickSum own = profile->per_container ? sum->exclusive : sum->peak;
  LvCell cells[N_COLUMNS + 1];
  cells[places[TYPE]].id = type_name;
  cells[places[STATE]].id = value->name;
  cells[places[CATEGORY]].id = value->category;
  cells[places[CALLS]].count = sum->calls;
  cells[places[INCLUSIVE]].ticks = sum->inclusive;
  cells[places[EXCLUSIVE]].ticks = sum->exclusive;
  cells[places[SHORTEST]].ticks = sum->shortest;
  cells[places[MEAN]].mean = divide(sum->call_time, sum->calls);
  cells[places[LONGEST]].ticks = sum->longest;
  cells[places[PATH]].id = sum->path;
  cells[places[CONTAINER]].id = sum->container;
  cells[places[IMBALANCE]].mean =
      divide(own * n_containers - profile->totals[sum->path], n_containers);
  cells[places[BUSIEST]].id = sum->busiest;
  LvRowOrigin origin = LV_NO_ORIGIN;
  origin.container = sum->container;
  origin.value = profile->subject != LV_PROFILE_CATEGORIES ? value_id : LV_NONE;
  origin.path = profile->subject == LV_PROFILE_PATHS ? sum->path : LV_NONE;
  lv_table_add_row(table, cells, origin);
}

static LvTable *tabulate(const Profile *profile, const uint32_t *order, size_t n_rows) {
  LvTableColumn columns[N_COLUMNS];
  unsigned places[N_COLUMNS];
  unsigned n_columns = 0;
  for (unsigned column = 0; column < N_COLUMNS; column++) {
    places[column] = has_column(profile, column) ? n_columns++ : N_COLUMNS;
    if (places[column] < N_COLUMNS)
      columns[places[column]] = all_columns[column];
  }
  LvTable *table = lv_table_new(profile->trace, columns, n_columns);
  for (size_t i = 0; i < n_rows; i++) {
    const LvProfileSum *coming = &profile->sums[order[MIN(i + PREFETCH_DISTANCE, n_rows - 1)]];
    __builtin_prefetch(coming);
    __builtin_prefetch(&coming->call_time);
    __builtin_prefetch(&coming->busiest);
    add_row(table, profile, places, &profile->sums[order[i]]);
  }
  return table;
}

LvTable *lv_profile_table(const LvRequest *request, LvProfileSubject subject, bool per_container,
                          GError **error) {
  g_autoptr(GArray) sums = lv_profile_sums(request, subject, per_container);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error))
    return NULL;
  g_autofree uint32_t *n_containers = count_containers(request->trace, request->scope);
  g_autofree LvTickSum *totals = g_new0(LvTickSum, request->trace->n_paths);
  const LvProfileSum *all = (const LvProfileSum *)sums->data;
  for (guint i = 0; i < sums->len; i++)
    totals[all[i].path] += all[i].exclusive;
  Profile profile = {request->trace, subject, per_container, all, n_containers, totals};
  g_autofree uint32_t *order = sort_rows(&profile, sums->len);
  return tabulate(&profile, order, sums->len);
}

LvProfileSubject lv_profile_subject(LvProfileGrouping grouping) {
  if (grouping == LV_PROFILE_BY_CATEGORY)
    return LV_PROFILE_CATEGORIES;
  return grouping == LV_PROFILE_BY_PATH ? LV_PROFILE_PATHS : LV_PROFILE_STATES;
}

static LvTable *run(const LvRequest *request, GError **error) {
  const LvProfileGrouping grouping = lv_option_choice(&lv_profile_by, request->options);
  return lv_profile_table(request, lv_profile_subject(grouping),
                          grouping == LV_PROFILE_BY_CONTAINER, error);
}

static const LvTerm groupings[] = {
    [LV_PROFILE_BY_STATE] = {"state", N_("State")},
    [LV_PROFILE_BY_CONTAINER] = {"container", N_("Container")},
    [LV_PROFILE_BY_PATH] = {"path", N_("Call path")},
    [LV_PROFILE_BY_CATEGORY] = {"category", N_("Category")},
    {NULL, NULL},
};

const LvOption lv_profile_by = {
    .name = "by",
    .title = N_("By"),
    .summary = N_("What each row stands for"),
    .choices = groupings,
};

const LvAnalysis lv_profile_analysis = {
    .name = "profile",
    .summary = N_("List the calls and time of each state"),
    .options = (const LvOption *const[]){&lv_profile_by, NULL},
    .run = run,
};
