#include "analysis/profile.h"

#include <glib/gi18n.h>

#include "analysis/namesakes.h"
#include "analysis/radix-sort.h"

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
  LvProfileSum *sums;
  uint32_t *order;        /* the sum of each row */
  uint32_t *n_containers; /* by state type */
  LvTickSum *totals; /* per container: of exclusive time, by the path that stands for a subject */
  uint8_t columns[N_COLUMNS]; /* what each of the table's is */
} Profile;

/* By type: how many of the scope's containers have a state type of its name. */
static uint32_t *count_containers(const LvTrace *trace, const LvScope *scope) {
  g_autofree uint32_t *counts = g_new0(uint32_t, trace->n_strings);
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
  uint32_t *by_type = g_new(uint32_t, trace->n_types);
  for (LvId type = 0; type < trace->n_types; type++)
    by_type[type] = counts[trace->types[type].name];
  return by_type;
}

static const LvValue *value_of(const Profile *profile, const LvProfileSum *sum) {
  return lv_path_top(profile->trace, sum->path);
}

/* A sum leads to a path, that to a value, and that to a name, each anywhere in the memory. Taking
 * each step for all rows before the next lets their waits overlap. */
static void fetch_rows(const void *items, size_t n_rows, const void *data) {
  const Profile *profile = data;
  const uint32_t *rows = items;
  for (size_t i = 0; i < n_rows; i++) {
    __builtin_prefetch(&profile->sums[rows[i]]);
    __builtin_prefetch(&profile->sums[rows[i]].inclusive);
  }
  for (size_t i = 0; i < n_rows; i++)
    __builtin_prefetch(&profile->trace->paths[profile->sums[rows[i]].path]);
  for (size_t i = 0; i < n_rows; i++)
    __builtin_prefetch(value_of(profile, &profile->sums[rows[i]]));
  for (size_t i = 0; i < n_rows; i++)
    __builtin_prefetch(
        lv_trace_string(profile->trace, value_of(profile, &profile->sums[rows[i]])->name));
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
  if (profile->per_container && a->container != b->container)
    return LV_COMPARE(trace->containers[a->container].position,
                      trace->containers[b->container].position);

  if (profile->subject != LV_PROFILE_CATEGORIES)
    return lv_namesakes_compare(trace, a->path, b->path);
  const LvValue *value_a = value_of(profile, a);
  const LvValue *value_b = value_of(profile, b);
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
  lv_sort_by_key_full(order, n_rows, sizeof *order, key_of_row, compare_rows, fetch_rows, profile);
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

static long double imbalance_of(const Profile *profile, const LvProfileSum *sum) {
  const uint32_t n_containers = profile->n_containers[value_of(profile, sum)->type];
  return divide(profile->per_container ? sum->exclusive * n_containers - profile->totals[sum->path]
                                       : sum->peak * n_containers - sum->exclusive,
                n_containers);
}

static inline void compute_cell(const Profile *profile, const LvProfileSum *sum, unsigned column,
                                LvCell *cell) {
  switch (column) {
  case TYPE:
    cell->id = profile->trace->types[value_of(profile, sum)->type].name;
    break;
  case STATE:
    cell->id = value_of(profile, sum)->name;
    break;
  case CATEGORY:
    cell->id = value_of(profile, sum)->category;
    break;
  case CALLS:
    cell->count = sum->calls;
    break;
  case INCLUSIVE:
    cell->ticks = sum->inclusive;
    break;
  case EXCLUSIVE:
    cell->ticks = sum->exclusive;
    break;
  case SHORTEST:
    cell->ticks = sum->shortest;
    break;
  case MEAN:
    cell->mean = divide(sum->call_time, sum->calls);
    break;
  case LONGEST:
    cell->ticks = sum->longest;
    break;
  case PATH:
    cell->id = sum->path;
    break;
  case IMBALANCE:
    cell->mean = imbalance_of(profile, sum);
    break;
  default:
    cell->id = sum->container;
  }
}

static void compute_cells(const void *data, unsigned column, size_t first, size_t n_rows,
                          LvCell *cells) {
  const Profile *profile = data;
  if (column == 0)
    fetch_rows(profile->order + first, n_rows, data);
  for (size_t i = 0; i < n_rows; i++)
    compute_cell(profile, &profile->sums[profile->order[first + i]], profile->columns[column],
                 &cells[i]);
}

static LvRowOrigin compute_origin(const void *data, size_t row) {
  const Profile *profile = data;
  const LvProfileSum *sum = &profile->sums[profile->order[row]];
  LvRowOrigin origin = LV_NO_ORIGIN;
  if (profile->per_container)
    origin.container = sum->container;
  if (profile->subject != LV_PROFILE_CATEGORIES)
    origin.value = profile->trace->paths[sum->path].value;
  if (profile->subject == LV_PROFILE_PATHS)
    origin.path = sum->path;
  return origin;
}

static void free_profile(void *data) {
  Profile *profile = data;
  lv_scratch_free(profile->sums);
  lv_scratch_free(profile->totals);
  g_free(profile->order);
  g_free(profile->n_containers);
  g_free(profile);
}

/* With a million rows, copying the sums into cells would cost as much as finding them. */
static LvTable *tabulate(Profile *profile, size_t n_rows) {
  static const LvTableSource source = {compute_cells, compute_origin, free_profile};
  LvTableColumn columns[N_COLUMNS];
  unsigned n_columns = 0;
  for (unsigned column = 0; column < N_COLUMNS; column++) {
    if (has_column(profile, column)) {
      profile->columns[n_columns] = (uint8_t)column;
      columns[n_columns++] = all_columns[column];
    }
  }
  return lv_table_new_computed(profile->trace, columns, n_columns, n_rows, &source, profile);
}

LvTable *lv_profile_table(const LvRequest *request, LvProfileSubject subject, bool per_container,
                          GError **error) {
  LvScratchList sums = lv_profile_sums(request, subject, per_container);
  if (g_cancellable_set_error_if_cancelled(request->cancellable, error)) {
    lv_scratch_list_clear(&sums);
    return NULL;
  }
  Profile *profile = g_new(Profile, 1);
  *profile = (Profile){request->trace, subject, per_container, sums.items,
                       .n_containers = count_containers(request->trace, request->scope)};
  if (per_container) {
    profile->totals = lv_scratch_new(LvTickSum, request->trace->n_paths);
    for (size_t i = 0; i < sums.n_items; i++)
      profile->totals[profile->sums[i].path] += profile->sums[i].exclusive;
  }
  profile->order = sort_rows(profile, (uint32_t)sums.n_items);
  return tabulate(profile, sums.n_items);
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

const LvOption lv_profile_by =
    LV_OPTION_BY([LV_PROFILE_BY_STATE] = {"state", N_("State")},
                 [LV_PROFILE_BY_CONTAINER] = {"container", N_("Container")},
                 [LV_PROFILE_BY_PATH] = {"path", N_("Call path")},
                 [LV_PROFILE_BY_CATEGORY] = {"category", N_("Category")});

const LvAnalysis lv_profile_analysis = {
    .name = "profile",
    .summary = N_("List the calls and time of each state"),
    .options = (const LvOption *const[]){&lv_profile_by, NULL},
    .run = run,
};
