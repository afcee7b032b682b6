#include "render/row-plan.h"

#include <fnmatch.h>

typedef struct {
  const LvTrace *trace;
  const LvSurvey *survey;
  const LvView *view;
  LvRowPlan plan;
} Planner;

static void add_own(const Planner *planner, LvId id, LvRowKind kind, LvId track) {
  const LvOwnRow row = {kind, track};
  g_array_append_val(planner->plan.own_rows, row);
  planner->plan.containers[id].n_own++;
}

static void plan_states(const Planner *planner, LvId id) {
  const LvTrace *trace = planner->trace;
  const LvContainer *container = &trace->containers[id];
  const LvId first = lv_row_choice_first_track(&planner->view->rows, trace, id);
  if (first == LV_NONE)
    return;
  planner->plan.containers[id].has_states = true;
  add_own(planner, id, LV_ROW_STATES, first);
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++)
    if (i != first && lv_row_choice_shows_track(&planner->view->rows, trace, i))
      add_own(planner, id, LV_ROW_STATES, i);
}

static void plan_counters(const Planner *planner, LvId id, bool lacks_states) {
  const LvContainer *container = &planner->trace->containers[id];
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    const LvTrack *track = &planner->trace->tracks[i];
    if (track->kind == LV_KIND_COUNTER &&
        !lv_view_type_has_mark(planner->view, track->type, LV_TYPE_LEFT_OUT) &&
        (lv_view_type_has_mark(planner->view, track->type, LV_TYPE_GRAPHED) ||
         (lacks_states && lv_survey_favours(planner->survey, planner->trace, i))))
      add_own(planner, id, LV_ROW_COUNTER, i);
  }
}

/* A container with states but not this counter keeps an empty row, so that the lack shows. */
static void plan_heat_row(const Planner *planner, LvId id) {
  const LvTrace *trace = planner->trace;
  const LvContainer *container = &trace->containers[id];
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    if (trace->tracks[i].kind == LV_KIND_COUNTER &&
        trace->types[trace->tracks[i].type].name == planner->view->heat_map) {
      add_own(planner, id, LV_ROW_COUNTER, i);
      return;
    }
  }
  if (container->main_track != LV_NONE)
    add_own(planner, id, LV_ROW_EMPTY, LV_NONE);
}

static bool has_events(const Planner *planner, LvId id) {
  const LvContainer *container = &planner->trace->containers[id];
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++)
    if (lv_view_shows_events(planner->view, &planner->trace->tracks[i]))
      return true;
  return false;
}

/* States come first; without them, counters; without those, events or the ends of links. */
static void plan_own_rows(const Planner *planner, LvId id) {
  const LvView *view = planner->view;
  const LvContainerPlan *plan = &planner->plan.containers[id];
  const bool is_leaf = planner->trace->containers[id].n_descendants == 0;
  if (view->heat_map != LV_NONE) {
    plan_heat_row(planner, id);
    return;
  }
  plan_states(planner, id);
  if (view->is_bare)
    return;
  /* Choosing one state type leaves only its rows; adding a second must not take any away. */
  const size_t n_types = lv_row_choice_count_types(&view->rows);
  const bool lacks_states = n_types != 1 && planner->trace->containers[id].main_track == LV_NONE;
  plan_counters(planner, id, lacks_states);
  if (lacks_states) {
    if (plan->n_own == 0 && has_events(planner, id))
      add_own(planner, id, LV_ROW_EVENTS, LV_NONE);
    if (plan->n_own == 0 && is_leaf && planner->survey->is_link_end[id])
      add_own(planner, id, LV_ROW_EMPTY, LV_NONE);
  }
  if (plan->n_own == 0 && is_leaf && id != LV_ROOT && view->rows.shows_empty)
    add_own(planner, id, LV_ROW_EMPTY, LV_NONE);
}

static bool passes_filter(const char *name, const char *filter, bool is_glob) {
  return strcasestr(name, filter) ||
         (is_glob && fnmatch(filter, name, FNM_NOESCAPE | FNM_CASEFOLD) == 0);
}

/* A pin outlasts the filter, so that a row can be compared with those that it finds. */
static void choose_containers(const LvTrace *trace, const LvView *view, LvContainerPlan *plans) {
  const char *filter = view->rows.filter;
  const bool is_glob = filter && strpbrk(filter, "*?[");
  g_autofree bool *passes = g_new(bool, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++) {
    const LvContainer *container = &trace->containers[id];
    LvContainerPlan *plan = &plans[id];
    passes[id] = !filter || (id != LV_ROOT && passes[container->parent]) ||
                 passes_filter(lv_trace_string(trace, container->name), filter, is_glob);
    plan->is_pinned = id != LV_ROOT && (plans[container->parent].is_pinned ||
                                        lv_view_has_mark(view, id, LV_MARK_PINNED));
    plan->is_left_out =
        !(passes[id] || plan->is_pinned) || lv_view_has_mark(view, id, LV_MARK_HIDDEN);
  }
}

bool *lv_row_plan_dup_kept(const LvTrace *trace, const LvView *view) {
  g_autofree LvContainerPlan *plans = g_new0(LvContainerPlan, trace->n_containers);
  choose_containers(trace, view, plans);
  bool *is_kept = g_new(bool, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++)
    is_kept[id] = !plans[id].is_left_out;
  return is_kept;
}

LvRowPlan lv_row_plan_make(const LvTrace *trace, const LvSurvey *survey, const LvView *view) {
  const Planner planner = {
      trace,
      survey,
      view,
      {g_new0(LvContainerPlan, trace->n_containers), g_array_new(FALSE, FALSE, sizeof(LvOwnRow))}};
  choose_containers(trace, view, planner.plan.containers);
  for (LvId id = trace->n_containers; id-- > 0;) {
    LvContainerPlan *plan = &planner.plan.containers[id];
    plan->first_own = planner.plan.own_rows->len;
    if (!plan->is_left_out)
      plan_own_rows(&planner, id);
    plan->n_rows += plan->n_own;
    plan->is_folded = plan->n_rows > 1 && lv_view_has_mark(view, id, LV_MARK_FOLDED);
    if (id == LV_ROOT || plan->n_rows == 0)
      continue;
    LvContainerPlan *parent = &planner.plan.containers[trace->containers[id].parent];
    if (parent->is_pinned == plan->is_pinned) {
      parent->n_rows += plan->is_folded ? 1 : plan->n_rows;
      parent->n_shown_children++;
      parent->has_states |= plan->has_states;
    }
  }
  return planner.plan;
}

void lv_row_plan_clear(LvRowPlan *plan) {
  g_free(plan->containers);
  g_array_unref(plan->own_rows);
}
