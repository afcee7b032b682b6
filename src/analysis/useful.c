#include "analysis/useful.h"

#include <string.h>

#include "analysis/names.h"
#include "model/process.h"

/* Each has a flag for every call path. */
typedef enum {
  RULE_STATES,
  RULE_GAPS,    /* and the gaps */
  RULE_WORKER,  /* but for the state that spans an OpenMP worker's whole life */
  RULE_RUNNING, /* Paraver's states, whose category tells all */
  N_RULES,
} Rule;

/* What the states of one type hold. */
typedef struct {
  bool has_mpi;
  bool has_waste;    /* some are not useful */
  bool has_own_work; /* an outermost one is the program's own */
} Contents;

typedef struct {
  LvUseful *useful;
  const LvTrace *trace;
  const LvScope *scope;
  bool is_paraver;
  bool has_lifelong_state;
  Contents *contents; /* by type */
  bool *is_in_region; /* by path */
  LvStateTotals *scratch;
} Survey;

bool lv_name_is_parallel_region(const char *name) {
  return lv_name_begins_with(name, "!$omp parallel") ||
         lv_name_begins_with(name, "openmp parallel");
}

bool lv_name_is_team_work(const char *name) {
  return lv_name_is_parallel_region(name) || lv_name_begins_with(name, "!$omp implicit_task") ||
         lv_name_begins_with(name, "openmp implicit task");
}

static bool *flags_of(const LvUseful *useful, Rule rule) {
  return useful->path_flags + (size_t)rule * useful->trace->n_paths;
}

static bool is_mpi_call(LvCategory category, const char *name) {
  if (category == LV_CATEGORY_IO)
    return lv_name_begins_with(name, "mpi_") || lv_name_begins_with(name, "pmpi_");
  return category == LV_CATEGORY_MPI_POINT_TO_POINT || category == LV_CATEGORY_MPI_COLLECTIVE ||
         category == LV_CATEGORY_MPI_OTHER;
}

/* A SimGrid actor or task has states such as “send” and “receive”, of which just one is work. */
static bool is_own_work(const LvTrace *trace, const LvValue *value, const char *name) {
  static const char *const types[] = {"ACTOR_STATE", "MSG_PROCESS_STATE", "process-state",
                                      "task-state", NULL};
  return value->category == LV_CATEGORY_USEFUL &&
         (!g_strv_contains(types, lv_type_name(trace, value->type)) ||
          lv_name_begins_with(name, "execut"));
}

/* The top state decides, since a task may run within a barrier. But nothing within MPI is useful,
 * and I/O is as useful as its caller. */
static void judge_paths(Survey *survey) {
  const LvTrace *trace = survey->trace;
  LvUseful *useful = survey->useful;
  bool *is_useful = flags_of(useful, RULE_STATES);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    const LvValue *value = &trace->values[path->value];
    const char *name = lv_trace_string(trace, value->name);
    const bool is_work = is_own_work(trace, value, name);
    const bool is_own_io =
        value->category == LV_CATEGORY_IO && (path->depth == 1 || is_useful[path->parent]);
    /* EZTrace has each thread “Working” from its start to its end. */
    const bool is_lifelong = path->depth == 1 && g_str_equal(name, "Working");
    useful->is_in_mpi[id] = useful->is_in_mpi[path->parent] || is_mpi_call(value->category, name);
    survey->is_in_region[id] = survey->is_in_region[path->parent] || lv_name_is_team_work(name);
    survey->has_lifelong_state |= is_lifelong;
    is_useful[id] = !useful->is_in_mpi[id] && (is_work || is_own_io);
    flags_of(useful, RULE_GAPS)[id] = is_useful[id];
    flags_of(useful, RULE_WORKER)[id] = is_useful[id] && !is_lifelong;
    flags_of(useful, RULE_RUNNING)[id] = is_work;

    Contents *contents = &survey->contents[value->type];
    contents->has_mpi |= useful->is_in_mpi[id];
    contents->has_waste |= !is_useful[id];
    contents->has_own_work |= path->depth == 1 && is_work && !survey->is_in_region[id];
  }
  flags_of(useful, RULE_GAPS)[LV_EMPTY_PATH] = true;
}

static bool is_stream(const Survey *survey, LvId container) {
  const char *name = lv_container_name(survey->trace, container);
  return lv_container_has_type(survey->trace, container, (const char *const[]){"Stream", NULL}) ||
         (survey->is_paraver &&
          (lv_name_begins_with(name, "cuda") || lv_name_begins_with(name, "gpu") ||
           lv_name_begins_with(name, "opencl")));
}

/* SimGrid's platform, StarPU's bookkeeping and Java's locks. */
static bool is_platform(const LvTrace *trace, LvId container) {
  static const char *const types[] = {"Host",
                                      "Link",
                                      "Router",
                                      "Memory Node",
                                      "Memory Manager",
                                      "User Thread",
                                      "Scheduler State",
                                      "Monitor",
                                      NULL};
  return lv_container_has_type(trace, container, types);
}

static bool is_paraver_state(const Survey *survey, const LvTrack *track) {
  return survey->is_paraver && g_str_equal(lv_type_name(survey->trace, track->type), "State");
}

/* A track that can tell work from waiting comes before one that cannot. Or NULL. */
static const LvTrack *choose_track(const Survey *survey, LvId id) {
  const LvTrace *trace = survey->trace;
  const LvContainer *container = &trace->containers[id];
  const LvTrack *best = NULL;
  int best_merit = -1;
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    const LvTrack *track = &trace->tracks[i];
    const LvId wanted = survey->scope->type_name;
    if (track->kind != LV_KIND_STATE ||
        (wanted != LV_NONE && trace->types[track->type].name != wanted))
      continue;
    const Contents *contents = &survey->contents[track->type];
    const int merit = 8 * is_paraver_state(survey, track) + 4 * contents->has_mpi +
                      2 * contents->has_waste + (i == container->main_track);
    if (merit > best_merit) {
      best = track;
      best_merit = merit;
    }
  }
  return best;
}

static bool visits(Survey *survey, const LvTrack *track, const bool *paths) {
  const LvTrace *trace = survey->trace;
  if (survey->scratch == NULL)
    survey->scratch = lv_state_totals_new(trace);
  size_t n_totals = 0;
  const LvPathTotal *totals = lv_state_totals_measure(survey->scratch, track, trace->info.start,
                                                      trace->info.end, &n_totals);
  for (size_t i = 0; i < n_totals; i++) {
    if (paths[totals[i].path])
      return true;
  }
  return false;
}

static bool calls_mpi(Survey *survey, const LvContainer *top) {
  const LvTrace *trace = survey->trace;
  for (uint32_t i = 0; i <= top->n_descendants; i++) {
    const LvId track = trace->containers[trace->preorder[top->position + i]].main_track;
    if (track != LV_NONE && visits(survey, &trace->tracks[track], survey->useful->is_in_mpi))
      return true;
  }
  return false;
}

/* Extrae reads a node's counters in an application of its own, beside the MPI program. */
static bool is_bystander(Survey *survey, LvId container) {
  const LvTrace *trace = survey->trace;
  return survey->is_paraver &&
         lv_container_has_type(trace, container, (const char *const[]){"Application", NULL}) &&
         !calls_mpi(survey, &trace->containers[container]) &&
         calls_mpi(survey, &trace->containers[LV_ROOT]);
}

/* For each container, its track if it is a thread. One with threads below it only sums them up. */
static const LvTrack **find_threads(Survey *survey) {
  const LvTrace *trace = survey->trace;
  const LvTrack **tracks = g_new0(const LvTrack *, trace->n_containers);
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (is_bystander(survey, id))
      position += trace->containers[id].n_descendants;
    else if (trace->containers[id].main_track == LV_NONE || is_platform(trace, id))
      continue;
    else if (is_stream(survey, id))
      survey->useful->has_streams |= lv_scope_has_container(survey->scope, id);
    else
      tracks[id] = choose_track(survey, id);
  }
  g_autofree bool *holds_threads = g_new0(bool, trace->n_containers);
  for (LvId id = trace->n_containers - 1; id > LV_ROOT; id--)
    holds_threads[trace->containers[id].parent] |= holds_threads[id] || tracks[id] != NULL;
  for (LvId id = 0; id < trace->n_containers; id++) {
    if (holds_threads[id])
      tracks[id] = NULL;
  }
  return tracks;
}

static Rule choose_rule(Survey *survey, const LvThread *thread) {
  const Contents *contents = &survey->contents[thread->track->type];
  if (is_paraver_state(survey, thread->track))
    return RULE_RUNNING;
  if (thread->is_master)
    return contents->has_mpi && !contents->has_own_work ? RULE_GAPS : RULE_STATES;
  return survey->has_lifelong_state && visits(survey, thread->track, survey->is_in_region)
             ? RULE_WORKER
             : RULE_STATES;
}

static void add_thread(Survey *survey, LvId rank, const LvTrack *track, bool is_master) {
  const LvTrace *trace = survey->trace;
  LvUseful *useful = survey->useful;
  if (useful->n_ranks == 0 || useful->ranks[useful->n_ranks - 1].container != rank)
    useful->ranks[useful->n_ranks++] = (LvRank){rank, useful->n_threads, 0};
  useful->ranks[useful->n_ranks - 1].n_threads++;

  LvThread *thread = &useful->threads[useful->n_threads++];
  *thread = (LvThread){track->container, useful->n_ranks - 1, is_master, track, track, NULL};
  if (is_paraver_state(survey, track))
    thread->calls = &trace->tracks[trace->containers[track->container].main_track];
  thread->is_useful = flags_of(useful, choose_rule(survey, thread));
  useful->thread_of[track->container] = useful->n_threads;
  useful->counts_gaps |= thread->is_useful[LV_EMPTY_PATH];
  useful->tells_waiting |=
      is_paraver_state(survey, track) || survey->contents[track->type].has_waste;
  useful->has_mpi |= survey->contents[thread->calls->type].has_mpi;
}

LvUseful *lv_useful_new(const LvTrace *trace, const LvScope *scope) {
  LvUseful *useful = g_new(LvUseful, 1);
  *useful = (LvUseful){.trace = trace,
                       .threads = g_new(LvThread, trace->n_containers),
                       .ranks = g_new(LvRank, trace->n_containers),
                       .is_in_mpi = g_new0(bool, trace->n_paths),
                       .path_flags = g_malloc0_n(N_RULES, trace->n_paths * sizeof(bool)),
                       .thread_of = g_new0(uint32_t, trace->n_containers)};
  g_autofree Contents *contents = g_new0(Contents, trace->n_types);
  g_autofree bool *is_in_region = g_new0(bool, trace->n_paths);
  Survey survey = {.useful = useful,
                   .trace = trace,
                   .scope = scope,
                   .is_paraver = g_str_equal(lv_trace_string(trace, trace->info.format), "paraver"),
                   .contents = contents,
                   .is_in_region = is_in_region};
  judge_paths(&survey);
  g_autofree const LvTrack **tracks = find_threads(&survey);
  LvId last_rank = LV_NONE;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId container = trace->preorder[position];
    if (tracks[container] == NULL)
      continue;
    const LvId rank = lv_container_process(trace, container);
    if (lv_scope_has_container(scope, container))
      add_thread(&survey, rank, tracks[container], rank != last_rank);
    last_rank = rank;
  }
  g_clear_pointer(&survey.scratch, lv_state_totals_free);
  return useful;
}

void lv_useful_free(LvUseful *useful) {
  g_free(useful->threads);
  g_free(useful->ranks);
  g_free(useful->is_in_mpi);
  g_free(useful->path_flags);
  g_free(useful->thread_of);
  g_free(useful);
}

const LvThread *lv_useful_find_thread(const LvUseful *useful, LvId container) {
  const uint32_t number = useful->thread_of[container];
  return number > 0 ? &useful->threads[number - 1] : NULL;
}

static LvTime span_within(const LvTrace *trace, const LvTrack *track, LvTime from, LvTime to) {
  const LvSeries series = lv_track_series(trace, track);
  const LvTime first = lv_series_get(&series, 0, LV_STATE_TIME);
  const LvTime last = lv_series_get(&series, series.n_rows - 1, LV_STATE_TIME);
  return MAX(0, MIN(last, to) - MAX(first, from));
}

static LvTime time_flagged(const LvTrack *track, const bool *flags, bool wanted,
                           LvStateTotals *scratch, LvTime from, LvTime to) {
  size_t n_totals = 0;
  const LvPathTotal *totals = lv_state_totals_measure(scratch, track, from, to, &n_totals);
  LvTime sum = 0;
  for (size_t i = 0; i < n_totals; i++)
    sum += flags[totals[i].path] == wanted ? totals[i].exclusive : 0;
  return sum;
}

LvTime lv_useful_time(const LvUseful *useful, const LvThread *thread, LvStateTotals *scratch,
                      LvTime from, LvTime to) {
  if (!thread->is_useful[LV_EMPTY_PATH])
    return time_flagged(thread->track, thread->is_useful, true, scratch, from, to);
  return span_within(useful->trace, thread->track, from, to) -
         time_flagged(thread->track, thread->is_useful, false, scratch, from, to);
}

LvTime lv_useful_time_outside_mpi(const LvUseful *useful, const LvThread *thread,
                                  LvStateTotals *scratch, LvTime from, LvTime to) {
  if (!useful->has_mpi)
    return MAX(0, to - from);
  return span_within(useful->trace, thread->calls, from, to) -
         time_flagged(thread->calls, useful->is_in_mpi, true, scratch, from, to);
}
