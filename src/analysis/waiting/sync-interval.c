#include "analysis/waiting/sync-interval.h"

#include "analysis/namesakes.h"
#include "model/headway.h"
#include "model/memo.h"
#include "model/scratch.h"

#define NO_MOMENT INT64_MIN
#define MEETINGS_AT_ONCE 64

/* One thread's part in a meeting that brought its members into step. */
typedef struct {
  LvTime moment;
  uint32_t meeting;
  uint32_t stop;
} Visit;

/* What lies before a stop. Each is an index plus 1, or 0 for none. */
typedef struct {
  uint32_t visit; /* its thread's latest */
  uint32_t wait;  /* the latest between its thread and that of its cause, on either of them */
} Past;

struct LvSyncPoints {
  const LvWaitStates *waits;
  Past *pasts;   /* by stop */
  Visit *visits; /* a thread's start at the index of its first stop */
};

/* The waits that each stop causes, but for those in a visit. Each is a stop plus 1, or 0. */
typedef struct {
  uint32_t first;
  uint32_t next; /* with the same cause as this stop's wait */
} Caused;

/* The latest wait between two threads. It may be left over from another `container`. */
typedef struct {
  LvId container;
  uint32_t stop; /* on `container` */
  uint32_t wait; /* as in Past */
} Latest;

typedef struct {
  LvSyncPoints *points;
  const LvGraph *graph;
  LvTime *moments; /* by meeting */
  Caused *caused;
  Latest **latest; /* for each worker, by the other thread */
} Survey;

/* Making a communicator and the like record no waits, so what they hide counts as their time. */
static LvTime find_moment(const LvGraph *graph, const LvMeeting *meeting) {
  if (meeting->kind == LV_MEETING_FORK)
    return meeting->root != LV_NONE ? graph->spans[meeting->root].begin : NO_MOMENT;
  if (meeting->kind == LV_MEETING_OTHER || meeting->kind == LV_MEETING_JOIN)
    return NO_MOMENT;
  LvSpan shared = {INT64_MIN, INT64_MAX};
  for (uint32_t i = 0; i < meeting->n_members; i++) {
    const LvSpan *span = &graph->spans[graph->members[meeting->first_member + i].stop];
    shared = (LvSpan){MAX(shared.begin, span->begin), MIN(shared.end, span->end)};
  }
  return shared.begin <= shared.end || meeting->kind == LV_MEETING_INIT ? shared.end : NO_MOMENT;
}

static void find_moments(size_t first, size_t end, unsigned worker, void *data) {
  const Survey *survey = data;
  for (size_t i = first; i < end; i++)
    survey->moments[i] = find_moment(survey->graph, &survey->graph->meetings[i]);
}

static uint32_t find_visited(const Survey *survey, uint32_t stop) {
  const LvGraph *graph = survey->graph;
  for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++)
    if (graph->ties[i].role == LV_TIE_MEETS && survey->moments[graph->ties[i].index] != NO_MOMENT)
      return graph->ties[i].index;
  return LV_NONE;
}

static void list_visits(size_t container, unsigned worker, void *data) {
  const Survey *survey = data;
  const LvSyncPoints *points = survey->points;
  const uint32_t first = survey->graph->first_stop[container];
  const uint32_t end = survey->graph->first_stop[container + 1];
  uint32_t end_visit = first;
  for (uint32_t stop = first; stop < end; stop++) {
    points->pasts[stop].visit = end_visit > first ? end_visit : 0;
    const uint32_t meeting = find_visited(survey, stop);
    const LvWait *wait = &points->waits->of_stop[stop];
    if (meeting != LV_NONE)
      points->visits[end_visit++] = (Visit){survey->moments[meeting], meeting, stop};
    else if (lv_wait_kind_counts(wait->kind))
      survey->caused[stop].next =
          __atomic_exchange_n(&survey->caused[wait->cause].first, stop + 1, __ATOMIC_RELAXED);
  }
}

/* The two stops of a wait: the one on `container`, and the other. */
static void split_wait(const LvWaitStates *waits, uint32_t wait, LvId container, uint32_t *own,
                       uint32_t *other) {
  const uint32_t *first_stop = waits->graph->first_stop;
  const bool is_own = wait >= first_stop[container] && wait < first_stop[container + 1];
  *own = is_own ? wait : waits->of_stop[wait].cause;
  *other = is_own ? waits->of_stop[wait].cause : wait;
}

static void link_waits(size_t item, unsigned worker, void *data) {
  const Survey *survey = data;
  const LvGraph *graph = survey->graph;
  const LvId container = (LvId)item;
  Latest *latest = survey->latest[worker];
  const uint32_t end = graph->first_stop[container + 1];
  for (uint32_t stop = graph->first_stop[container]; stop < end; stop++) {
    for (uint32_t wait = survey->caused[stop].first; wait > 0;
         wait = survey->caused[wait - 1].next) {
      Latest *entry = &latest[graph->stops[wait - 1].container];
      if (entry->stop != stop || entry->wait < wait)
        *entry = (Latest){container, stop, wait};
    }
    const LvWait *wait = &survey->points->waits->of_stop[stop];
    if (wait->kind == LV_WAIT_NONE)
      continue;
    Latest *entry = &latest[graph->stops[wait->cause].container];
    Past *pasts = survey->points->pasts;
    const uint32_t before = entry->container == container ? entry->wait : 0;
    /* The pieces of a barrier that tasks split wait for one cause, and share its opening. */
    const bool is_piece =
        before > 0 && survey->points->waits->of_stop[before - 1].cause == wait->cause;
    pasts[stop].wait = is_piece ? pasts[before - 1].wait : before;
    if (lv_wait_kind_counts(wait->kind) && find_visited(survey, stop) == LV_NONE)
      *entry = (Latest){container, stop, stop + 1};
  }
}

static void free_points(void *data) {
  LvSyncPoints *points = data;
  lv_scratch_free(points->pasts);
  lv_scratch_free(points->visits);
  g_free(points);
}

static void *make_points(LvTrace *trace, GCancellable *cancellable, GError **error) {
  const LvWaitStates *waits = lv_wait_states_get(trace, cancellable, error);
  if (!waits)
    return NULL;
  const LvGraph *graph = waits->graph;
  LvSyncPoints *points = g_new(LvSyncPoints, 1);
  *points = (LvSyncPoints){waits, lv_scratch_new(Past, graph->n_stops),
                           lv_scratch_new(Visit, graph->n_stops)};
  lv_autoscratch LvTime *moments = lv_scratch_new(LvTime, graph->n_meetings);
  lv_autoscratch Caused *caused = lv_scratch_new(Caused, graph->n_stops);
  g_autoptr(GPtrArray) latest = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < lv_parallel_n_workers(); i++)
    g_ptr_array_add(latest, g_new0(Latest, trace->n_containers));
  Survey survey = {points, graph, moments, caused, (Latest **)latest->pdata};
  lv_phase_for_ranges(cancellable, 0.01, graph->n_meetings, MEETINGS_AT_ONCE, find_moments,
                      &survey);
  lv_phase_for(cancellable, 0.08, trace->n_containers, list_visits, &survey);
  lv_phase_for(cancellable, 0.12, trace->n_containers, link_waits, &survey);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    g_clear_pointer(&points, free_points);
  return points;
}

const LvSyncPoints *lv_sync_points_get(LvTrace *trace, GCancellable *cancellable, GError **error) {
  static const LvMemo memo = {make_points, free_points};
  return lv_memo_get(&memo, trace, cancellable, error);
}

/* `visit` is an index plus 1. It becomes 0 if it lies before the side's first stop. */
static uint32_t check_visit(const LvSyncPoints *points, const LvInterval *side, uint32_t visit) {
  return visit > points->waits->graph->first_stop[side->container] &&
                 points->visits[visit - 1].stop >= side->first_stop
             ? visit
             : 0;
}

/* Moves both sides' first stops up to the latest meeting that they share, if there is one. */
static const Visit *open_at_visit(const LvSyncPoints *points, LvInterval *early, LvInterval *late) {
  const Visit *visits = points->visits;
  uint32_t a = check_visit(points, early, points->pasts[early->end_stop].visit);
  uint32_t b = check_visit(points, late, points->pasts[late->end_stop].visit);
  while (a > 0 && b > 0) {
    const Visit *own = &visits[a - 1];
    if (visits[b - 1].moment > own->moment) {
      b = check_visit(points, late, b - 1);
      continue;
    }
    for (uint32_t tied = b; tied > 0 && visits[tied - 1].moment == own->moment;
         tied = check_visit(points, late, tied - 1)) {
      if (visits[tied - 1].meeting == own->meeting) {
        early->first_stop = own->stop;
        late->first_stop = visits[tied - 1].stop;
        return own;
      }
    }
    a = check_visit(points, early, a - 1);
  }
  return NULL;
}

/* Up to the beginning of `stop`, from the first of its thread. */
static LvInterval lead_up_to(const LvGraph *graph, uint32_t stop) {
  const LvId container = graph->stops[stop].container;
  return (LvInterval){container, graph->first_stop[container], stop, 0, graph->spans[stop].begin};
}

static void find_sides(const LvSyncPoints *points, uint32_t stop, LvInterval *early,
                       LvInterval *late) {
  const LvGraph *graph = points->waits->graph;
  const LvSpan *spans = graph->spans;
  *early = lead_up_to(graph, stop);
  *late = lead_up_to(graph, points->waits->of_stop[stop].cause);
  const uint32_t wait = points->pasts[stop].wait;
  if (wait > 0)
    split_wait(points->waits, wait - 1, early->container, &early->first_stop, &late->first_stop);
  const Visit *visit = open_at_visit(points, early, late);
  if (!visit && wait == 0) {
    early->from = lv_active_span(graph->trace, early->container).begin;
    late->from = lv_active_span(graph->trace, late->container).begin;
    return;
  }
  const LvSpan *own = &spans[early->first_stop];
  const LvSpan *other = &spans[late->first_stop];
  const LvTime moment = MIN(visit ? visit->moment : MIN(own->end, other->end), early->to);
  /* A thread that is slow to start after a fork is late by that time too. */
  const bool is_fork = visit && graph->stops[early->first_stop].is_point;
  early->from = is_fork ? moment : MAX(moment, own->begin);
  late->from = is_fork ? moment : MAX(moment, other->begin);
  /* Only clocks that disagree put the opening after the cause. */
  late->first_stop = MIN(late->first_stop, late->end_stop);
  late->from = MIN(late->from, late->to);
}

void lv_sync_interval_measure(LvSyncInterval *interval, uint32_t stop) {
  LvInterval early;
  LvInterval late;
  find_sides(interval->points, stop, &early, &late);
  /* The waiters of a collective mostly share this side. */
  if (late.end_stop != interval->late.end_stop || late.from != interval->late.from ||
      late.first_stop != interval->late.first_stop)
    lv_work_meter_measure(interval->meter, &late, &interval->late_work);
  lv_work_meter_measure(interval->meter, &early, &interval->early_work);

  const LvWorkProfile *work = &interval->late_work;
  interval->late = late;
  interval->waiting = work->waiting;
  interval->delay = 0;
  interval->n_excesses = 0;
  for (uint32_t i = 0; i < work->n_paths; i++) {
    const LvId path = work->paths[i];
    const LvTime excess = work->ticks[path] - interval->early_work.ticks[path];
    interval->excesses[interval->n_excesses] = (LvExcess){path, excess};
    interval->n_excesses += excess > 0;
    interval->delay += MAX(excess, 0);
  }
}

LvExcess lv_sync_interval_largest_excess(const LvSyncInterval *interval, const LvTrace *trace) {
  LvExcess largest = {LV_NONE, 0};
  for (uint32_t i = 0; i < interval->n_excesses; i++) {
    const LvExcess *excess = &interval->excesses[i];
    if (excess->ticks > largest.ticks ||
        (excess->ticks == largest.ticks &&
         lv_namesakes_compare(trace, excess->path, largest.path) < 0))
      largest = *excess;
  }
  return largest;
}

void lv_sync_interval_prefetch(const LvSyncInterval *interval, uint32_t stop) {
  const LvWaitStates *waits = interval->points->waits;
  const uint32_t cause = waits->of_stop[stop].cause;
  const uint32_t before = cause - MIN(cause, 3); /* most intervals are short */
  __builtin_prefetch(&interval->points->pasts[cause]);
  __builtin_prefetch(&waits->graph->stops[cause]);
  __builtin_prefetch(&waits->graph->stops[before]);
  __builtin_prefetch(&waits->graph->spans[cause]);
  __builtin_prefetch(&waits->graph->spans[before]);
  __builtin_prefetch(&waits->of_stop[cause]);
  __builtin_prefetch(&waits->of_stop[before]);
}

void lv_sync_interval_init(LvSyncInterval *interval, const LvSyncPoints *points,
                           LvWorkMeter *meter) {
  const LvTrace *trace = points->waits->graph->trace;
  *interval = (LvSyncInterval){.late.end_stop = LV_NONE,
                               .excesses = g_new(LvExcess, trace->n_paths),
                               .points = points,
                               .meter = meter};
  lv_work_profile_init(&interval->late_work, trace);
  lv_work_profile_init(&interval->early_work, trace);
}

void lv_sync_interval_clear(LvSyncInterval *interval) {
  g_clear_pointer(&interval->excesses, g_free);
  lv_work_profile_clear(&interval->late_work);
  lv_work_profile_clear(&interval->early_work);
}
