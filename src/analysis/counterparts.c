#include "analysis/counterparts.h"

#include <string.h>

#include "analysis/names.h"
#include "analysis/numbering.h"
#include "analysis/region-key.h"
#include "analysis/useful.h"
#include "model/process.h"

typedef struct {
  const LvTrace *trace;
  uint32_t *numbers[LV_N_MATCHES]; /* by id */
  LvId *ids[LV_N_MATCHES];         /* by number */
} Run;

struct LvCounterparts {
  Run *runs;
  size_t n_runs;
  uint32_t counts[LV_N_MATCHES];
};

static uint32_t count_ids(const LvTrace *trace, LvMatch match) {
  const uint32_t counts[LV_N_MATCHES] = {trace->n_types, trace->n_values, trace->n_values,
                                         trace->n_paths, trace->n_containers};
  return counts[match];
}

/* The state type that is the most telling one of the most containers, or LV_NONE. */
static LvId find_telling_type(const LvTrace *trace) {
  g_autofree uint32_t *votes = g_new0(uint32_t, trace->n_types);
  LvId best = LV_NONE;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId track = trace->containers[trace->preorder[position]].main_track;
    if (track == LV_NONE)
      continue;
    const LvId type = trace->tracks[track].type;
    votes[type]++;
    if (best == LV_NONE || votes[type] > votes[best])
      best = type;
  }
  return best;
}

static bool has_states_named(const LvTrace *trace, const char *name) {
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    if (track->kind == LV_KIND_STATE && g_str_equal(lv_type_name(trace, track->type), name))
      return true;
  }
  return false;
}

static void number_types(const Run *run, const LvTrace *first, LvNumbering *numbering) {
  const LvTrace *trace = run->trace;
  const LvId own = find_telling_type(trace);
  const LvId model = find_telling_type(first);
  const bool is_renamed = own != LV_NONE && model != LV_NONE &&
                          !has_states_named(first, lv_type_name(trace, own)) &&
                          !has_states_named(trace, lv_type_name(first, model));
  for (LvId id = 0; id < trace->n_types; id++) {
    const bool is_telling = is_renamed && trace->types[id].name == trace->types[own].name;
    run->numbers[LV_MATCH_TYPES][id] = lv_numbering_text(
        numbering, is_telling ? lv_type_name(first, model) : lv_type_name(trace, id));
  }
}

static void number_values(const Run *run, LvNumbering *regions, LvNumbering *states) {
  for (LvId id = 0; id < run->trace->n_values; id++) {
    const LvValue *value = &run->trace->values[id];
    g_autofree char *key = lv_region_dup_key(lv_trace_string(run->trace, value->name));
    const uint32_t region = lv_numbering_text(regions, key);
    run->numbers[LV_MATCH_REGIONS][id] = region;
    run->numbers[LV_MATCH_STATES][id] =
        lv_numbering_pair(states, run->numbers[LV_MATCH_TYPES][value->type], region);
  }
}

static bool is_tracer_frame(const LvTrace *trace, const LvPath *path) {
  static const char *const frames[] = {"Working", "Application", NULL};
  return path->depth == 1 &&
         g_strv_contains(frames, lv_trace_string(trace, trace->values[path->value].name));
}

static void number_paths(const Run *run, LvNumbering *numbering) {
  const LvTrace *trace = run->trace;
  uint32_t *numbers = run->numbers[LV_MATCH_PATHS];
  numbers[LV_EMPTY_PATH] = lv_numbering_pair(numbering, LV_NONE, LV_NONE);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    const LvId parent =
        is_tracer_frame(trace, &trace->paths[path->parent]) ? LV_EMPTY_PATH : path->parent;
    numbers[id] =
        lv_numbering_pair(numbering, numbers[parent], run->numbers[LV_MATCH_STATES][path->value]);
  }
}

/* From an attribute, or a name such as “MPI Rank 3”, “rank-3” or “P#3”. Or -1. */
static int64_t find_stated_rank(const LvTrace *trace, LvId container) {
  size_t n_attributes = 0;
  const LvAttribute *attributes =
      lv_trace_attributes(trace, trace->containers[container].attributes, &n_attributes);
  for (size_t i = 0; i < n_attributes; i++) {
    if (g_str_equal(lv_trace_string(trace, attributes[i].name), "rank")) {
      g_autofree char *text = lv_trace_dup_attribute_text(trace, &attributes[i]);
      if (g_ascii_isdigit(*text))
        return g_ascii_strtoll(text, NULL, 10);
    }
  }
  static const char *const stems[] = {"mpi rank", "rank", "p#"};
  const char *name = lv_container_name(trace, container);
  for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
    if (!lv_name_begins_with(name, stems[i]))
      continue;
    const char *digits = name + strlen(stems[i]);
    digits += strspn(digits, " -_");
    if (g_ascii_isdigit(*digits))
      return g_ascii_strtoll(digits, NULL, 10);
  }
  return -1;
}

/* Workers, actors and the like have no rank: their names tell more than their order. */
static int64_t find_rank(const LvUseful *useful, uint32_t index) {
  const LvId container = useful->ranks[index].container;
  const int64_t stated = find_stated_rank(useful->trace, container);
  if (stated >= 0)
    return stated;
  const bool is_process =
      useful->has_mpi ||
      lv_container_has_type(useful->trace, container, (const char *const[]){"Process", NULL});
  return useful->n_ranks == 1 || is_process ? (int64_t)index : -1;
}

/* The number for `key`; its namesakes in one trace get those of the second, the third… */
static uint32_t number_next(LvNumbering *numbering, LvNumbering *own, uint32_t *seen,
                            const char *key) {
  g_autofree char *full = g_strdup_printf("%u %s", seen[lv_numbering_text(own, key)]++, key);
  return lv_numbering_text(numbering, full);
}

static void number_containers(const Run *run, LvNumbering *numbering) {
  const LvTrace *trace = run->trace;
  uint32_t *numbers = run->numbers[LV_MATCH_CONTAINERS];
  memset(numbers, 0xff, trace->n_containers * sizeof *numbers);
  numbers[LV_ROOT] = lv_numbering_text(numbering, "");
  g_auto(LvScope) whole = lv_scope_whole(trace);
  g_autoptr(LvUseful) useful = lv_useful_new(trace, &whole);
  g_autoptr(LvNumbering) own = lv_numbering_new();
  g_autofree uint32_t *seen = g_new0(uint32_t, trace->n_containers);
  g_autoptr(GString) key = g_string_new(NULL);
  for (uint32_t i = 0; i < useful->n_ranks; i++) {
    const LvRank *rank = &useful->ranks[i];
    const int64_t number = find_rank(useful, i);
    for (uint32_t thread = 0; number >= 0 && thread < rank->n_threads; thread++) {
      g_string_printf(key, "rank %" G_GINT64_FORMAT " thread %u", number, thread);
      numbers[useful->threads[rank->first_thread + thread].container] =
          number_next(numbering, own, seen, key->str);
    }
    if (number >= 0 && numbers[rank->container] == LV_NONE) {
      g_string_printf(key, "rank %" G_GINT64_FORMAT, number);
      numbers[rank->container] = number_next(numbering, own, seen, key->str);
    }
  }
  for (uint32_t position = 1; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (numbers[id] != LV_NONE)
      continue;
    g_string_printf(key, "%u/%s", numbers[trace->containers[id].parent],
                    lv_container_name(trace, id));
    numbers[id] = number_next(numbering, own, seen, key->str);
  }
}

static void list_ids(Run *run, LvMatch match, uint32_t n_numbers) {
  LvId *ids = run->ids[match] = g_new(LvId, n_numbers + 1);
  memset(ids, 0xff, (n_numbers + 1) * sizeof *ids);
  for (LvId id = count_ids(run->trace, match); id-- > 0;)
    ids[run->numbers[match][id]] = id;
}

LvCounterparts *lv_counterparts_new(const LvTrace *const *traces, size_t n_traces) {
  LvCounterparts *counterparts = g_new(LvCounterparts, 1);
  *counterparts = (LvCounterparts){.runs = g_new0(Run, n_traces), .n_runs = n_traces};
  LvNumbering *numberings[LV_N_MATCHES];
  for (LvMatch match = 0; match < LV_N_MATCHES; match++)
    numberings[match] = lv_numbering_new();
  for (size_t i = 0; i < n_traces; i++) {
    Run *run = &counterparts->runs[i];
    run->trace = traces[i];
    for (LvMatch match = 0; match < LV_N_MATCHES; match++)
      run->numbers[match] = g_new(uint32_t, count_ids(run->trace, match) + 1);
    number_types(run, traces[0], numberings[LV_MATCH_TYPES]);
    number_values(run, numberings[LV_MATCH_REGIONS], numberings[LV_MATCH_STATES]);
    number_paths(run, numberings[LV_MATCH_PATHS]);
    number_containers(run, numberings[LV_MATCH_CONTAINERS]);
  }
  for (LvMatch match = 0; match < LV_N_MATCHES; match++) {
    counterparts->counts[match] = lv_numbering_count(numberings[match]);
    lv_numbering_free(numberings[match]);
    for (size_t i = 0; i < n_traces; i++)
      list_ids(&counterparts->runs[i], match, counterparts->counts[match]);
  }
  return counterparts;
}

void lv_counterparts_free(LvCounterparts *counterparts) {
  for (size_t i = 0; i < counterparts->n_runs; i++) {
    for (LvMatch match = 0; match < LV_N_MATCHES; match++) {
      g_free(counterparts->runs[i].numbers[match]);
      g_free(counterparts->runs[i].ids[match]);
    }
  }
  g_free(counterparts->runs);
  g_free(counterparts);
}

uint32_t lv_counterparts_count(const LvCounterparts *counterparts, LvMatch match) {
  return counterparts->counts[match];
}

uint32_t lv_counterparts_number(const LvCounterparts *counterparts, LvMatch match, size_t run,
                                LvId id) {
  return counterparts->runs[run].numbers[match][id];
}

LvId lv_counterparts_find(const LvCounterparts *counterparts, LvMatch match, size_t run,
                          uint32_t number) {
  return counterparts->runs[run].ids[match][number];
}
