#include "analysis/weights.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "analysis/useful.h"
#include "model/counter-track.h"
#include "model/parallel.h"

#define CONTAINERS_PER_JOB 16

typedef enum {
  STATES_USEFUL,
  STATES_WAITING,
  STATES_ALL,
  STATES_NAMED,
} States;

static const LvTerm state_sets[] = {
    [STATES_USEFUL] = {"useful", N_("Useful work")},
    [STATES_WAITING] = {"waiting", N_("All but useful work")},
    [STATES_ALL] = {"all", N_("All states")},
    {NULL, NULL},
};

typedef struct {
  const LvRequest *request;
  LvWeights *weights;
  const LvId *containers;
  uint32_t n_containers;
  States states;
  LvUseful *useful;
  LvId *value_of_path; /* the innermost chosen state on it, or LV_NONE */
  bool *is_chosen_type;
  LvStateTotals **scratch; /* for each worker */
} Scales;

static bool match_any(const char *name, GStrv globs, bool *is_used) {
  bool matches = false;
  for (size_t i = 0; globs[i] != NULL; i++)
    if (lv_name_matches(name, globs[i]))
      matches = is_used[i] = true;
  return matches;
}

static const char *find_unused(GStrv globs, const bool *is_used) {
  size_t i = 0;
  while (globs[i] != NULL && is_used[i])
    i++;
  return globs[i];
}

static States find_state_set(const char *text) {
  States states = STATES_USEFUL;
  while (states < STATES_NAMED && !g_str_equal(state_sets[states].id, text))
    states++;
  return states;
}

static bool choose_named_states(Scales *scales, GStrv globs, GError **error) {
  const LvTrace *trace = scales->request->trace;
  g_autofree bool *is_used = g_new0(bool, g_strv_length(globs));
  g_autofree bool *is_chosen = g_new0(bool, trace->n_values);
  for (LvId id = 0; id < trace->n_values; id++)
    is_chosen[id] = trace->types[trace->values[id].type].kind == LV_KIND_STATE &&
                    match_any(lv_trace_string(trace, trace->values[id].name), globs, is_used);
  scales->value_of_path = g_new(LvId, trace->n_paths);
  scales->value_of_path[LV_EMPTY_PATH] = LV_NONE;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    scales->value_of_path[id] =
        is_chosen[path->value] ? path->value : scales->value_of_path[path->parent];
  }
  const char *unused = find_unused(globs, is_used);
  if (unused != NULL)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("No state matches “%s”."), unused);
  return unused == NULL;
}

static bool choose_variables(Scales *scales, GStrv globs, GError **error) {
  const LvTrace *trace = scales->request->trace;
  g_autofree bool *is_used = g_new0(bool, g_strv_length(globs));
  scales->is_chosen_type = g_new0(bool, trace->n_types);
  for (LvId id = 0; id < trace->n_types; id++)
    scales->is_chosen_type[id] = trace->types[id].kind == LV_KIND_COUNTER &&
                                 match_any(lv_type_name(trace, id), globs, is_used);
  const char *unused = find_unused(globs, is_used);
  if (unused != NULL)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("No variable matches “%s”."), unused);
  return unused == NULL;
}

/* The one that changes most often: on a platform a load, and no capacity. Or NULL. */
static const char *find_liveliest_variable(const LvRequest *request) {
  const LvTrace *trace = request->trace;
  g_autofree uint64_t *n_samples = g_new0(uint64_t, trace->n_strings);
  const char *best = NULL;
  uint64_t most = 0;
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++) {
    if (track->kind != LV_KIND_COUNTER || !lv_scope_has_container(request->scope, track->container))
      continue;
    const LvId name = trace->types[track->type].name;
    n_samples[name] += track->series.n_rows;
    if (best == NULL || n_samples[name] > most ||
        (n_samples[name] == most && strcmp(lv_trace_string(trace, name), best) < 0)) {
      best = lv_trace_string(trace, name);
      most = n_samples[name];
    }
  }
  return best;
}

static bool has_states(const LvRequest *request) {
  for (LvId id = 0; id < request->trace->n_containers; id++)
    if (request->trace->containers[id].main_track != LV_NONE &&
        lv_scope_has_container(request->scope, id))
      return true;
  return false;
}

static bool choose(Scales *scales, GError **error) {
  const LvRequest *request = scales->request;
  g_auto(GStrv) variables = lv_option_dup_texts(&lv_weights_variable, request->options);
  if (variables[0] != NULL && *variables[0] != '\0')
    return choose_variables(scales, variables, error);

  g_auto(GStrv) states = lv_option_dup_texts(&lv_weights_state, request->options);
  if (states[0] != NULL)
    scales->states = states[1] == NULL ? find_state_set(states[0]) : STATES_NAMED;
  if (scales->states == STATES_NAMED)
    return choose_named_states(scales, states, error);
  const char *liveliest = has_states(request) ? NULL : find_liveliest_variable(request);
  if (liveliest != NULL)
    return choose_variables(scales, (char *[]){(char *)liveliest, NULL}, error);
  if (scales->states != STATES_ALL)
    scales->useful = lv_useful_new(request->trace, request->scope);
  if (states[0] == NULL && scales->useful->n_threads == 0)
    scales->states = STATES_ALL;
  return true;
}

static void add(GArray *found, LvId name, LvId value, double amount) {
  if (amount > 0)
    g_array_append_vals(found, &(LvWeight){name, value, amount}, 1);
}

/* `thread` is given for the sets of states that depend on what is useful. */
static void weigh_states(const Scales *scales, const LvTrack *track, const LvThread *thread,
                         LvStateTotals *scratch, GArray *found) {
  const LvTrace *trace = scales->request->trace;
  const LvScope *scope = scales->request->scope;
  const bool wants_useful = scales->states == STATES_USEFUL;
  size_t n = 0;
  const LvPathTotal *totals = lv_state_totals_measure(scratch, track, scope->from, scope->to, &n);
  LvTime in_states = 0;
  for (const LvPathTotal *total = totals; total < totals + n; total++) {
    const LvId value = scales->value_of_path != NULL ? scales->value_of_path[total->path]
                                                     : trace->paths[total->path].value;
    if (value != LV_NONE && (thread == NULL || thread->is_useful[total->path] == wants_useful)) {
      add(found, trace->values[value].name, value, (double)total->exclusive);
      in_states += total->exclusive;
    }
  }
  if (thread != NULL && wants_useful && thread->is_useful[LV_EMPTY_PATH])
    add(found, LV_EMPTY_STRING, LV_NONE,
        (double)(lv_useful_time(scales->useful, thread, scratch, scope->from, scope->to) -
                 in_states));
}

static void weigh_variable(const Scales *scales, const LvTrack *track, GArray *found) {
  const LvRequest *request = scales->request;
  const LvType *type = &request->trace->types[track->type];
  LvCounterTrack counter;
  lv_counter_track_init(&counter, request->trace, track, lv_counter_natural_reading(type));
  const double integral =
      lv_counter_track_range(&counter, request->scope->from, request->scope->to).integral;
  if (integral > 0 && integral <= G_MAXDOUBLE)
    add(found, type->name, LV_NONE, integral);
  else if (integral != 0)
    __atomic_store_n(&scales->weights->has_negatives, true, __ATOMIC_RELAXED);
}

/* Returns whether the container has anything to weigh. */
static bool weigh_container(const Scales *scales, LvId id, LvStateTotals *scratch, GArray *found) {
  const LvTrace *trace = scales->request->trace;
  const LvScope *scope = scales->request->scope;
  if (scales->is_chosen_type == NULL && scales->states < STATES_ALL) {
    const LvThread *thread = lv_useful_find_thread(scales->useful, id);
    if (thread != NULL)
      weigh_states(scales, thread->track, thread, scratch, found);
    return thread != NULL;
  }
  const LvContainer *container = &trace->containers[id];
  /* All states of two types would count the time twice. */
  const bool takes_main_only =
      scales->states == STATES_ALL && container->main_track != LV_NONE &&
      lv_scope_has_track(scope, trace, &trace->tracks[container->main_track]);
  bool is_measured = false;
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    const LvTrack *track = &trace->tracks[i];
    if (scales->is_chosen_type != NULL) {
      if (!scales->is_chosen_type[track->type] || !lv_scope_has_container(scope, id))
        continue;
      weigh_variable(scales, track, found);
    } else {
      if (track->kind != LV_KIND_STATE || !lv_scope_has_track(scope, trace, track) ||
          (takes_main_only && i != container->main_track))
        continue;
      weigh_states(scales, track, NULL, scratch, found);
    }
    is_measured = true;
  }
  return is_measured;
}

static void weigh_containers(size_t job, unsigned worker, void *data) {
  const Scales *scales = data;
  const LvTrace *trace = scales->request->trace;
  if (g_cancellable_is_cancelled(scales->request->cancellable))
    return;
  if (scales->scratch[worker] == NULL)
    scales->scratch[worker] = lv_state_totals_new(trace);
  const LvId *ids = scales->containers + job * CONTAINERS_PER_JOB;
  const size_t n = MIN(CONTAINERS_PER_JOB, scales->n_containers - job * CONTAINERS_PER_JOB);
  GArray *found = g_array_sized_new(FALSE, FALSE, sizeof(LvWeight), CONTAINERS_PER_JOB);
  LvWeightList *lists = scales->weights->lists;
  for (size_t i = 0; i < n; i++) {
    const guint first = found->len;
    lists[ids[i]].is_measured = weigh_container(scales, ids[i], scales->scratch[worker], found);
    lists[ids[i]].n = found->len - first;
  }
  LvWeight *next = (LvWeight *)g_array_free(found, FALSE);
  scales->weights->storage->pdata[job] = next;
  for (size_t i = 0; i < n; i++) {
    lists[ids[i]].weights = next;
    next += lists[ids[i]].n;
  }
}

bool lv_weights_measure(LvWeights *weights, const LvRequest *request, uint32_t position, uint32_t n,
                        GError **error) {
  g_autofree LvStateTotals **scratch = g_new0(LvStateTotals *, lv_parallel_n_workers());
  Scales scales = {request, weights, request->trace->preorder + position, n, .scratch = scratch};
  const uint32_t n_jobs = (n + CONTAINERS_PER_JOB - 1) / CONTAINERS_PER_JOB;
  *weights = (LvWeights){.lists = g_new0(LvWeightList, request->trace->n_containers),
                         .storage = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_set_size(weights->storage, (int)n_jobs);
  const bool is_chosen = choose(&scales, error);
  if (is_chosen)
    lv_parallel_for(n_jobs, weigh_containers, &scales);
  weights->is_of_variables = scales.is_chosen_type != NULL;
  for (unsigned i = 0; i < lv_parallel_n_workers(); i++)
    g_clear_pointer(&scratch[i], lv_state_totals_free);
  g_clear_pointer(&scales.useful, lv_useful_free);
  g_free(scales.value_of_path);
  g_free(scales.is_chosen_type);
  return is_chosen && !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}

void lv_weights_clear(LvWeights *weights) {
  g_clear_pointer(&weights->lists, g_free);
  g_clear_pointer(&weights->storage, g_ptr_array_unref);
}

const LvOption lv_weights_state = {
    .name = "state",
    .title = N_("States"),
    .summary = N_("The states whose time gives the size"),
    .placeholder = "NAME",
    .kind = LV_OPTION_STATE,
    .repeats = true,
    .choices = state_sets,
};

const LvOption lv_weights_variable = {
    .name = "variable",
    .title = N_("Variable"),
    .summary = N_("The variables whose means give the size, in place of states"),
    .placeholder = "NAME",
    .kind = LV_OPTION_TEXT,
    .repeats = true,
};
