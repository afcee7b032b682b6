#include "analysis/counters/counter-lookup.h"

#include "model/counter-track.h"

#define PAPI_PREFIX "PAPI_"
#define PRESET_PATTERN                                                                             \
  "^(L[123]|TLB|BR|TOT|FP|SP|DP|LD|SR|LST|RES|REF|VEC|CA|MEM|STL|FUL|INT|FM[AL]|PRF)_[A-Z]{2,3}$"
#define ABSOLUTE_SUFFIX " (absolute)"

static const char *const PREFIXES[] = {PAPI_PREFIX, "perf::", "PERF_COUNT_HW_"};

static const struct {
  const char *other;
  const char *preset;
} SPELLINGS[] = {
    {"INSTRUCTIONS", "TOT_INS"},
    {"INSTRUCTIONS_RETIRED", "TOT_INS"},
    {"CYCLES", "TOT_CYC"},
    {"CPU_CYCLES", "TOT_CYC"},
    {"UNHALTED_CORE_CYCLES", "TOT_CYC"},
    {"REF_CYCLES", "REF_CYC"},
    {"BRANCHES", "BR_INS"},
    {"BRANCH_INSTRUCTIONS", "BR_INS"},
    {"BRANCH_MISSES", "BR_MSP"},
    {"L1_DCACHE_LOAD_MISSES", "L1_LDM"},
};

static bool begins_by_rising(const LvTrace *trace, const LvTrack *track) {
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, track, LV_READING_LEVEL);
  double previous = 0;
  for (uint64_t row = 0; row < MIN(counter.series.n_rows, LV_BLOCK_ROWS); row++) {
    LvNumber sample;
    if (!lv_counter_track_sample(&counter, row, &sample))
      continue;
    const double level = lv_number_to_double(sample, counter.type->number);
    if (level < previous)
      return false;
    previous = level;
  }
  return true;
}

bool lv_counter_counts(const LvTrace *trace, const LvTrack *track) {
  const LvType *type = &trace->types[track->type];
  return track->kind == LV_KIND_COUNTER &&
         (lv_counter_natural_reading(type) == LV_READING_RATE ||
          (g_str_has_prefix(lv_trace_string(trace, type->name), PAPI_PREFIX) &&
           begins_by_rising(trace, track)));
}

static int compare_names(const void *a, const void *b, void *trace) {
  return strcmp(lv_trace_string(trace, *(const LvId *)a), lv_trace_string(trace, *(const LvId *)b));
}

GArray *lv_counters_list(const LvTrace *trace) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autofree bool *is_listed = g_new0(bool, trace->n_types);
  GArray *names = g_array_new(FALSE, FALSE, sizeof(LvId));
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++) {
    if (is_listed[track->type] || !lv_counter_counts(trace, track))
      continue;
    is_listed[track->type] = true;
    const LvId name = trace->types[track->type].name;
    if (g_hash_table_add(seen, GUINT_TO_POINTER(name)))
      g_array_append_val(names, name);
  }
  g_array_sort_with_data(names, compare_names, (void *)trace);
  return names;
}

static char *dup_plain_spelling(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
    if (g_ascii_strncasecmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
      name += strlen(PREFIXES[i]);
  const size_t suffix = g_str_has_suffix(name, ABSOLUTE_SUFFIX) ? strlen(ABSOLUTE_SUFFIX) : 0;
  g_autofree char *plain =
      g_strdelimit(g_ascii_strup(name, (gssize)(strlen(name) - suffix)), "-", '_');
  for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++)
    if (g_str_equal(plain, SPELLINGS[i].other))
      return g_strdup(SPELLINGS[i].preset);
  return g_steal_pointer(&plain);
}

char *lv_counter_dup_papi_name(const char *name) {
  g_autofree char *plain = dup_plain_spelling(name);
  const bool is_preset = g_regex_match_simple(PRESET_PATTERN, plain, 0, 0);
  return is_preset ? g_strconcat(PAPI_PREFIX, plain, NULL) : g_strdup(name);
}

static guint find_name(const GPtrArray *names, const char *name) {
  guint found = LV_NONE;
  if (g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, &found))
    return found;
  g_autofree char *wanted = dup_plain_spelling(name);
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *plain = dup_plain_spelling(names->pdata[i]);
    if (g_str_equal(plain, wanted))
      return i;
  }
  return LV_NONE;
}

const char *lv_counter_names_find(const GPtrArray *names, const char *name) {
  const guint found = find_name(names, name);
  return found != LV_NONE ? names->pdata[found] : NULL;
}

static GPtrArray *spell_out(const GArray *counters, const LvTrace *trace) {
  GPtrArray *names = g_ptr_array_sized_new(counters->len);
  for (guint i = 0; i < counters->len; i++)
    g_ptr_array_add(names, (void *)lv_trace_string(trace, g_array_index(counters, LvId, i)));
  return names;
}

void lv_counter_names_add(GPtrArray *names, const LvTrace *trace) {
  g_autoptr(GArray) counters = lv_counters_list(trace);
  g_autoptr(GPtrArray) own = spell_out(counters, trace);
  g_autoptr(GPtrArray) earlier = g_ptr_array_copy(names, NULL, NULL);
  for (guint i = 0; i < own->len; i++)
    if (find_name(earlier, own->pdata[i]) == LV_NONE)
      g_ptr_array_add(names, own->pdata[i]);
}

LvId lv_counters_find(const GArray *counters, const LvTrace *trace, const char *name) {
  g_autoptr(GPtrArray) names = spell_out(counters, trace);
  const guint found = find_name(names, name);
  return found != LV_NONE ? g_array_index(counters, LvId, found) : LV_NONE;
}

const LvTrack *lv_counter_find_track(const LvTrace *trace, LvId container, LvId counter) {
  const LvContainer *owner = &trace->containers[container];
  for (uint32_t i = 0; i < owner->n_tracks; i++) {
    const LvTrack *track = &trace->tracks[owner->first_track + i];
    if (trace->types[track->type].name == counter && lv_counter_counts(trace, track))
      return track;
  }
  return NULL;
}
