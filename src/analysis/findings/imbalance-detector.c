/* The waiting that work causes: on a few containers, on many, or by its order alone. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/container-names.h"
#include "analysis/findings/detectors.h"
#include "analysis/names.h"
#include "analysis/waiting/sync-interval.h"

/* Culprits are few, each causes a good part of what the first does, and together they cause most.
 */
#define MOST_CULPRITS 4
#define THREADS_PER_CULPRIT 4
#define PART_OF_FIRST 0.25
#define MOST 0.6

/* One state is named if it causes this much of their cost. */
#define PART_OF_STATE 0.85

/* Costs are ticks, summed over all that wait. */
typedef struct {
  LvId containers[MOST_CULPRITS + 1];
  unsigned n_containers; /* 0 where the causes are spread */
  double cost;
  LvId path; /* of the state that causes most of that; LV_NONE if it is no one state */
} Culprits;

/* 0 for a cause that is no work. */
static double cost_of(const LvInquiry *inquiry, const LvDelayCost *cause) {
  return inquiry->account_of[cause->path] == LV_ACCOUNT_WORK ? (double)lv_delay_cost_total(cause)
                                                             : 0;
}

static Culprits find_containers(const LvInquiry *inquiry) {
  const LvTrace *trace = inquiry->trace;
  const uint32_t n_threads = inquiry->times.useful->n_threads;
  g_autofree double *costs = g_new0(double, trace->n_containers);
  for (size_t i = 0; i < inquiry->causes->n_costs; i++)
    costs[inquiry->causes->costs[i].container] += cost_of(inquiry, &inquiry->causes->costs[i]);

  Culprits culprits = {0};
  for (double least = 0; culprits.n_containers <= MOST_CULPRITS;) {
    LvId worst = LV_ROOT;
    for (uint32_t i = 0; i < trace->n_containers; i++)
      if (costs[trace->preorder[i]] > costs[worst])
        worst = trace->preorder[i];
    if (costs[worst] <= least)
      break;
    least = fmax(least, PART_OF_FIRST * costs[worst]);
    culprits.containers[culprits.n_containers++] = worst;
    culprits.cost += costs[worst];
    costs[worst] = 0;
  }
  const double all = inquiry->accounts[LV_ACCOUNT_WORK].caused / inquiry->cost_weight;
  const bool are_few =
      culprits.n_containers <= CLAMP(n_threads / THREADS_PER_CULPRIT, 1, MOST_CULPRITS);
  return are_few && culprits.cost >= MOST * all ? culprits : (Culprits){.cost = all};
}

static bool includes(const Culprits *culprits, LvId container) {
  for (unsigned i = 0; i < culprits->n_containers; i++)
    if (culprits->containers[i] == container)
      return true;
  return culprits->n_containers == 0;
}

/* Narrows the culprits to one state, if that causes most of their cost. */
static void find_state(const LvInquiry *inquiry, Culprits *culprits) {
  g_autofree double *costs = g_new0(double, inquiry->trace->n_strings);
  double most = PART_OF_STATE * culprits->cost;
  culprits->path = LV_NONE;
  for (size_t i = 0; i < inquiry->causes->n_costs; i++) {
    const LvDelayCost *cause = &inquiry->causes->costs[i];
    if (cause->path == LV_EMPTY_PATH || !includes(culprits, cause->container))
      continue;
    const double cost = costs[lv_path_top(inquiry->trace, cause->path)->name] +=
        cost_of(inquiry, cause);
    if (cost > most) {
      culprits->cost = most = cost;
      culprits->path = cause->path;
    }
  }
}

static char *dup_names(const LvTrace *trace, const Culprits *culprits) {
  g_autofree bool *shared = lv_container_names_find_shared(trace);
  g_autoptr(GString) names = g_string_new(NULL);
  for (unsigned i = 0; i < culprits->n_containers; i++)
    lv_container_append_name(g_string_append(names, i > 0 ? ", " : ""), trace, shared,
                             culprits->containers[i]);
  return lv_name_dup_printable(names->str);
}

/* Whether the wait's chain would end at once, in the culprits' state. */
static bool blames_state(const LvTrace *trace, const Culprits *culprits, LvSyncInterval *interval,
                         uint32_t stop) {
  if (culprits->path == LV_NONE)
    return true;
  lv_sync_interval_measure(interval, stop);
  const LvId path = lv_sync_interval_largest_excess(interval, trace).path;
  return !lv_sync_interval_is_indirect(interval) && path != LV_NONE && path != LV_EMPTY_PATH &&
         lv_path_top(trace, path)->name == lv_path_top(trace, culprits->path)->name;
}

static uint32_t find_longest_wait(const LvInquiry *inquiry, const Culprits *culprits) {
  const LvGraph *graph = inquiry->waits->graph;
  g_autoptr(LvWorkMeter) meter = lv_work_meter_new(inquiry->waits);
  g_auto(LvSyncInterval) interval;
  lv_sync_interval_init(&interval, lv_sync_points_get(inquiry->trace, NULL, NULL), meter);
  uint32_t longest = LV_NONE;
  for (uint32_t stop = 0; stop < graph->n_stops; stop++) {
    const LvWait *wait = &inquiry->waits->of_stop[stop];
    if (lv_wait_kind_counts(wait->kind) &&
        (longest == LV_NONE || wait->ticks > inquiry->waits->of_stop[longest].ticks) &&
        includes(culprits, graph->stops[wait->cause].container) &&
        blames_state(inquiry->trace, culprits, &interval, stop))
      longest = stop;
  }
  return longest;
}

static LvFinding *add_cause(LvInquiry *inquiry, const Culprits *culprits, double ticks,
                            const char *saving) {
  g_autofree char *names = dup_names(inquiry->trace, culprits);
  g_autofree char *part = lv_format_ratio(culprits->cost / (double)inquiry->causes->waiting);
  if (culprits->path == LV_NONE)
    return lv_inquiry_add(
        inquiry, LV_FINDING_CAUSE, ticks,
        _("Computing on %s causes %s of all waiting; balancing it would save %s of the run."),
        names, part, saving);
  g_autofree char *state = lv_inquiry_dup_state(inquiry, culprits->path);
  return lv_inquiry_add(
      inquiry, LV_FINDING_CAUSE, ticks,
      _("“%s” on %s causes %s of all waiting; balancing it would save %s of the run."), state,
      names, part, saving);
}

/* Whether the ranks' totals are too even to explain the saving. */
static bool moves(const LvInquiry *inquiry, double ticks) {
  const LvRunTimes *times = &inquiry->times;
  return times->useful->n_threads == times->useful->n_ranks &&
         times->most_useful - times->total_useful / times->useful->n_threads <
             lv_trace_seconds(inquiry->trace, (LvTime)ticks) / 2;
}

static LvFinding *add_spread(LvInquiry *inquiry, const Culprits *culprits, double ticks,
                             const char *saving) {
  const bool is_moving = moves(inquiry, ticks);
  if (culprits->path == LV_NONE)
    return lv_inquiry_add(inquiry, LV_FINDING_IMBALANCE, ticks,
                          is_moving ? _("Computing is uneven, and the slowest rank keeps changing; "
                                        "balancing it would save %s of the run.")
                                    : _("Computing is spread unevenly; balancing it would save %s "
                                        "of the run."),
                          saving);
  g_autofree char *state = lv_inquiry_dup_state(inquiry, culprits->path);
  return lv_inquiry_add(inquiry, LV_FINDING_IMBALANCE, ticks,
                        is_moving ? _("“%s” is uneven, and the slowest rank keeps changing; "
                                      "balancing it would save %s of the run.")
                                  : _("“%s” is spread unevenly; balancing it would save %s of the "
                                      "run."),
                        state, saving);
}

/* Returns the time that it claims. */
static double detect_uneven_work(LvInquiry *inquiry, double available) {
  Culprits culprits = find_containers(inquiry);
  const double threshold = culprits.n_containers > 0 ? LV_NOTABLE_SHARE : LV_LARGE_SHARE;
  if (!lv_inquiry_reaches(inquiry, available, threshold))
    return 0;
  find_state(inquiry, &culprits);
  const LvTrace *trace = inquiry->trace;
  g_autofree char *change = g_strconcat(
      "balance=", culprits.path == LV_NONE ? "useful" : lv_path_name(trace, culprits.path), NULL);
  const double saved = lv_inquiry_replay(inquiry, change);
  if (!lv_inquiry_reaches(inquiry, saved, threshold))
    return 0;

  const double ticks = fmin(saved, available);
  g_autofree char *saving = lv_inquiry_dup_share(inquiry, saved);
  LvFinding *finding =
      (culprits.n_containers > 0 ? add_cause : add_spread)(inquiry, &culprits, ticks, saving);
  if (culprits.n_containers == 1)
    finding->origin.container = culprits.containers[0];
  if (culprits.path != LV_NONE)
    finding->origin.value = trace->paths[culprits.path].value;
  finding->stop = find_longest_wait(inquiry, &culprits);
  lv_finding_set_chart(finding, "whatif", change);
  return ticks;
}

void lv_detect_imbalance(LvInquiry *inquiry) {
  const double caused = inquiry->accounts[LV_ACCOUNT_WORK].caused;
  if (!lv_inquiry_reaches(inquiry, caused, LV_NOTABLE_SHARE))
    return;
  const double claimed = detect_uneven_work(inquiry, caused);
  if (!lv_inquiry_reaches(inquiry, caused - claimed, LV_LARGE_SHARE))
    return;
  g_autofree char *share = lv_inquiry_dup_share(inquiry, caused - claimed);
  const bool follows = claimed > caused - claimed; /* the larger finding is listed first */
  LvFinding *finding =
      lv_inquiry_add(inquiry, LV_FINDING_DEPENDENCIES, caused - claimed,
                     follows ? _("Waiting for the work of others costs another %s of the run.")
                             : _("Waiting for the work of others costs %s of the run."),
                     share);
  lv_finding_set_chart(finding, "causes", NULL);
}
