#include "analysis/waiting/balance.h"

#include "model/headway.h"
#include "model/scratch.h"

typedef enum {
  BORDER_NONE,
  BORDER_BARRIER,
  BORDER_FORK,
  BORDER_JOIN,
} Border;

typedef struct {
  LvBalance *balance;
  const LvHypothesis *hypothesis;
  const LvChange *change;
  uint32_t *n_visits; /* by container; 0 for those that take no part */
  GCancellable *cancellable;
} Job;

/* LV_NONE for what a worker does outside its team: serial work cannot be handed to it. */
static uint32_t find_unit(const LvBalance *balance, LvId container, LvCoveredTime *covered,
                          LvBalancePlace *place) {
  if (balance->unit == LV_BALANCE_VISITS)
    return covered->n_visits > balance->n_opening_visits ? covered->n_visits - 1 : 0;
  const LvGraph *graph = balance->graph;
  const uint32_t end = graph->first_stop[container + 1];
  uint32_t stop = graph->first_stop[container] + place->n_stops;
  for (; stop < end && graph->spans[stop].end <= covered->from; stop++) {
    const Border border = balance->borders[stop];
    place->phase += border != BORDER_NONE;
    place->is_in_team = border == BORDER_FORK || (place->is_in_team && border != BORDER_JOIN);
    place->n_stops++;
  }
  /* A fork is a point, which the work runs through. */
  for (; stop < end && graph->spans[stop].end < covered->to; stop++) {
    if (balance->borders[stop] != BORDER_NONE)
      lv_covered_time_cut(covered, graph->spans[stop].end);
  }
  return !balance->has_forks || place->is_in_team ||
                 lv_useful_find_thread(balance->useful, container)->is_master
             ? place->phase
             : LV_NONE;
}

static void measure_container(size_t container, unsigned worker G_GNUC_UNUSED, void *data) {
  const Job *job = data;
  const LvBalance *balance = job->balance;
  LvCoveredTime covered;
  if (g_cancellable_is_cancelled(job->cancellable) ||
      !lv_covered_time_init(&covered, job->hypothesis, job->change, (LvId)container) ||
      lv_covered_time_is_over(&covered))
    return;
  LvTime *amounts = &balance->amounts[balance->first_amount[container]];
  const LvGraph *graph = balance->graph;
  const uint32_t first = graph->first_stop[container];
  const bool begins_thread =
      !job->change->is_a_state &&
      (first == graph->first_stop[container + 1] || covered.from < graph->spans[first].begin);
  balance->delays[container] = begins_thread ? covered.from - graph->trace->info.start : LV_UNKNOWN;
  LvBalancePlace place = {0};
  for (; !lv_covered_time_is_over(&covered); lv_covered_time_next(&covered)) {
    const uint32_t unit = find_unit(balance, (LvId)container, &covered, &place);
    if (unit != LV_NONE)
      amounts[unit] += covered.to - covered.from;
  }
  job->n_visits[container] = covered.n_visits;
}

/* Each container gets room for the most visits that its tracks could hold. */
static void measure_visits(Job *job) {
  const LvTrace *trace = job->hypothesis->trace;
  LvBalance *balance = job->balance;
  uint64_t n_amounts = 0;
  for (LvId id = 0; id < trace->n_containers; id++) {
    const LvContainer *container = &trace->containers[id];
    uint64_t most = 0;
    for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++)
      most = MAX(most, trace->tracks[i].kind == LV_KIND_STATE ? trace->tracks[i].series.n_rows : 0);
    balance->first_amount[id] = n_amounts;
    n_amounts += most;
  }
  balance->amounts = lv_scratch_new(LvTime, n_amounts);
  lv_phase_for(job->cancellable, 0.05, trace->n_containers, measure_container, job);
}

/* The container's first from `stop` on, or LV_NONE. */
static uint32_t find_tied_stop(const LvGraph *graph, LvId id, uint32_t stop) {
  for (; stop < graph->first_stop[id + 1]; stop++) {
    if (graph->stops[stop].first_tie < graph->stops[stop + 1].first_tie)
      return stop;
  }
  return LV_NONE;
}

static uint32_t count_visits_before_first_tie(const Job *job, LvId id) {
  const LvGraph *graph = job->balance->graph;
  const uint32_t stop = find_tied_stop(graph, id, graph->first_stop[id]);
  if (stop == LV_NONE)
    return job->n_visits[id];
  uint32_t count = 0;
  LvCoveredTime covered;
  lv_covered_time_init(&covered, job->hypothesis, job->change, id);
  for (; covered.to <= graph->spans[stop].begin; lv_covered_time_next(&covered))
    count = covered.n_visits;
  return count;
}

/* A late launch is made up for by all the work before the threads first meet, however many bursts
 * the tracer or local calls cut that into. */
static void join_opening_visits(const Job *job, uint32_t n_visits) {
  LvBalance *balance = job->balance;
  const uint32_t n_containers = job->hypothesis->trace->n_containers;
  for (LvId id = 0; id < n_containers && n_visits > 1; id++) {
    if (job->n_visits[id] > 0)
      n_visits = MIN(n_visits, count_visits_before_first_tie(job, id));
  }
  balance->n_opening_visits = n_visits;
  for (LvId id = 0; id < n_containers; id++) {
    LvTime *amounts = &balance->amounts[balance->first_amount[id]];
    for (uint32_t visit = 1; visit < n_visits && job->n_visits[id] > 0; visit++) {
      amounts[0] += amounts[visit];
      amounts[visit] = 0;
    }
  }
}

static bool is_of_all(const Job *job, const LvMeeting *meeting) {
  const LvGraph *graph = job->balance->graph;
  if (meeting->kind != LV_MEETING_BARRIER && meeting->kind != LV_MEETING_ALL_TO_ALL &&
      meeting->kind != LV_MEETING_OMP_BARRIER)
    return false;
  uint32_t n_present = 0;
  for (uint32_t i = 0; i < meeting->n_members; i++)
    n_present +=
        job->n_visits[graph->stops[graph->members[meeting->first_member + i].stop].container] > 0;
  return n_present == job->balance->n_threads;
}

/* Both mark the stops that end phases, and return how many phases there are. */
static uint32_t divide_at_collectives(const Job *job) {
  const LvGraph *graph = job->balance->graph;
  uint32_t n_phases = 1;
  for (const LvMeeting *meeting = graph->meetings; meeting < graph->meetings + graph->n_meetings;
       meeting++) {
    if (!is_of_all(job, meeting))
      continue;
    n_phases++;
    for (uint32_t i = 0; i < meeting->n_members; i++)
      job->balance->borders[graph->members[meeting->first_member + i].stop] = BORDER_BARRIER;
  }
  return n_phases;
}

static Border border_of(LvMeetingKind kind) {
  if (kind == LV_MEETING_FORK)
    return BORDER_FORK;
  return kind == LV_MEETING_JOIN ? BORDER_JOIN : BORDER_BARRIER;
}

static bool is_of_team(const LvGraph *graph, LvTie tie) {
  return tie.role == LV_TIE_MEETS && graph->meetings[tie.index].kind >= LV_MEETING_OMP_BARRIER;
}

/* Serial parts then have phases of their own, in which only masters share. It takes that all
 * threads pass equally many forks, barriers and joins; or else it marks none. */
static uint32_t divide_at_teams(const Job *job) {
  const LvGraph *graph = job->balance->graph;
  uint32_t agreed = LV_NONE;
  bool has_forks = false;
  for (LvId id = 0; id < graph->trace->n_containers; id++) {
    if (job->n_visits[id] == 0)
      continue;
    uint32_t n_phases = 1;
    uint32_t last_meeting = LV_NONE;
    for (uint32_t stop = graph->first_stop[id]; stop < graph->first_stop[id + 1]; stop++) {
      for (uint32_t i = graph->stops[stop].first_tie; i < graph->stops[stop + 1].first_tie; i++) {
        if (!is_of_team(graph, graph->ties[i]) || graph->ties[i].index == last_meeting)
          continue;
        last_meeting = graph->ties[i].index;
        const LvMeetingKind kind = graph->meetings[last_meeting].kind;
        n_phases += job->balance->borders[stop] == BORDER_NONE;
        job->balance->borders[stop] = border_of(kind);
        has_forks |= kind == LV_MEETING_FORK;
      }
    }
    if (n_phases == 1 || (agreed != LV_NONE && n_phases != agreed)) {
      memset(job->balance->borders, BORDER_NONE, graph->first_stop[id + 1]);
      return 1;
    }
    agreed = n_phases;
  }
  job->balance->has_forks = has_forks;
  return agreed;
}

/* Returns how many phases there are. */
static uint32_t measure_phases(Job *job) {
  const LvTrace *trace = job->hypothesis->trace;
  LvBalance *balance = job->balance;
  balance->borders = lv_scratch_new(uint8_t, balance->graph->n_stops);
  uint32_t n_phases = divide_at_teams(job);
  if (n_phases == 1)
    n_phases = divide_at_collectives(job);
  balance->unit = n_phases > 1 ? LV_BALANCE_PHASES : LV_BALANCE_TOTALS;
  uint64_t n_amounts = 0;
  for (LvId id = 0; id < trace->n_containers; id++) {
    balance->first_amount[id] = n_amounts;
    n_amounts += job->n_visits[id] > 0 ? n_phases : 0;
  }
  lv_scratch_free(balance->amounts);
  balance->amounts = lv_scratch_new(LvTime, n_amounts);
  lv_phase_for(job->cancellable, 0.05, trace->n_containers, measure_container, job);
  return n_phases;
}

/* What has no length cannot be stretched, so it takes no share, and the total stays. */
static void take_means(const Job *job, uint32_t n_units) {
  const LvTrace *trace = job->hypothesis->trace;
  LvBalance *balance = job->balance;
  lv_autoscratch uint32_t *n_sharing = lv_scratch_new(uint32_t, n_units);
  balance->means = lv_scratch_new(double, n_units);
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    const LvTime *amounts = &balance->amounts[balance->first_amount[id]];
    for (uint32_t unit = 0; unit < n_units && job->n_visits[id] > 0; unit++) {
      balance->means[unit] += (double)amounts[unit];
      n_sharing[unit] += amounts[unit] > 0;
    }
  }
  for (uint32_t unit = 0; unit < n_units; unit++)
    balance->means[unit] /= MAX(n_sharing[unit], 1);
}

static LvTime amount_of(const Job *job, LvId id, uint32_t unit) {
  return job->n_visits[id] > 0 ? job->balance->amounts[job->balance->first_amount[id] + unit] : 0;
}

static LvTime delay_of(const LvBalance *balance, LvId id, uint32_t unit) {
  if (unit == 0)
    return balance->delays[id];
  return balance->lags != NULL ? balance->lags[balance->first_amount[id] + unit] : 0;
}

/* Threads that begin one after another should end together. Equal shares would have all wait for
 * the last to begin. */
static void allow_for_delays(const Job *job, uint32_t unit) {
  LvBalance *balance = job->balance;
  /* One that comes after the others have ended takes no share, which lowers their end again. */
  double end = G_MAXDOUBLE;
  for (uint32_t n_before = 0;;) {
    double total = 0;
    uint32_t n_sharing = 0;
    for (LvId id = 0; id < job->hypothesis->trace->n_containers; id++) {
      const LvTime amount = amount_of(job, id, unit);
      total += (double)amount;
      if (amount > 0 && (double)delay_of(balance, id, unit) <= end) {
        total += (double)delay_of(balance, id, unit);
        n_sharing++;
      }
    }
    if (n_sharing == n_before || n_sharing == 0)
      return;
    balance->means[unit] = end = MIN(end, total / n_sharing);
    n_before = n_sharing;
  }
}

static void allow_for_launches(const Job *job) {
  const uint32_t n_containers = job->hypothesis->trace->n_containers;
  LvTime *delays = job->balance->delays;
  for (LvId id = 0; id < n_containers; id++) {
    if (amount_of(job, id, 0) > 0 && delays[id] == LV_UNKNOWN) {
      memset(delays, 0, n_containers * sizeof *delays);
      return;
    }
  }
  allow_for_delays(job, 0);
}

/* What the replay keeps of a thread's time from the fork to the team's first barrier: its waking
 * up, and the runtime's calls. Only the former counts if it communicates first. */
static LvTime measure_lag(const Job *job, LvId id, uint32_t start, uint32_t phase) {
  const LvGraph *graph = job->balance->graph;
  LvTime fork = graph->spans[start].end;
  for (uint32_t i = graph->stops[start].first_tie; i < graph->stops[start + 1].first_tie; i++) {
    const LvTie tie = graph->ties[i];
    if (is_of_team(graph, tie) && graph->meetings[tie.index].kind == LV_MEETING_FORK)
      fork = MIN(fork, graph->spans[graph->meetings[tie.index].root].end);
  }
  const uint32_t next = find_tied_stop(graph, id, start + 1);
  if (next == LV_NONE || job->balance->borders[next] != BORDER_BARRIER)
    return graph->spans[start].end - fork;
  return MAX(graph->spans[next].begin - fork - amount_of(job, id, phase), 0);
}

static void allow_for_forks(const Job *job, uint32_t n_phases) {
  LvBalance *balance = job->balance;
  const LvGraph *graph = balance->graph;
  balance->lags = lv_scratch_new(LvTime, (uint64_t)balance->n_threads * n_phases);
  for (LvId id = 0; id < graph->trace->n_containers; id++) {
    if (job->n_visits[id] == 0)
      continue;
    uint32_t phase = 0;
    for (uint32_t stop = graph->first_stop[id]; stop < graph->first_stop[id + 1]; stop++) {
      phase += balance->borders[stop] != BORDER_NONE;
      if (balance->borders[stop] == BORDER_FORK)
        balance->lags[balance->first_amount[id] + phase] = measure_lag(job, id, stop, phase);
    }
  }
  for (uint32_t phase = 1; phase < n_phases; phase++)
    allow_for_delays(job, phase);
}

LvBalance *lv_balance_new(const LvHypothesis *hypothesis, const LvChange *change,
                          const LvGraph *graph, GCancellable *cancellable) {
  const uint32_t n_containers = hypothesis->trace->n_containers;
  LvBalance *balance = g_new(LvBalance, 1);
  *balance = (LvBalance){.graph = graph,
                         .useful = hypothesis->useful,
                         .first_amount = g_new(uint64_t, n_containers),
                         .delays = g_new0(LvTime, n_containers)};
  g_autofree uint32_t *n_visits = g_new0(uint32_t, n_containers);
  Job job = {balance, hypothesis, change, n_visits, cancellable};
  measure_visits(&job);
  uint32_t fewest = UINT32_MAX;
  uint32_t most = 0;
  for (LvId id = 0; id < n_containers; id++) {
    balance->n_threads += n_visits[id] > 0;
    fewest = n_visits[id] > 0 ? MIN(fewest, n_visits[id]) : fewest;
    most = MAX(most, n_visits[id]);
  }
  if (fewest == most && !change->is_a_state)
    join_opening_visits(&job, most);
  const uint32_t n_units = fewest < most ? measure_phases(&job) : most;
  take_means(&job, n_units);
  if (g_cancellable_is_cancelled(cancellable))
    return balance;
  allow_for_launches(&job);
  if (balance->has_forks && !change->is_a_state)
    allow_for_forks(&job, n_units);
  return balance;
}

void lv_balance_free(LvBalance *balance) {
  g_free(balance->first_amount);
  g_free(balance->delays);
  lv_scratch_free(balance->amounts);
  lv_scratch_free(balance->means);
  lv_scratch_free(balance->lags);
  lv_scratch_free(balance->borders);
  g_free(balance);
}

double lv_balance_factor(const LvBalance *balance, LvId container, LvCoveredTime *covered,
                         LvBalancePlace *place) {
  const uint32_t unit = find_unit(balance, container, covered, place);
  if (unit == LV_NONE)
    return 1;
  const double share = balance->means[unit] - (double)delay_of(balance, container, unit);
  return MAX(share, 0) / (double)balance->amounts[balance->first_amount[container] + unit];
}
