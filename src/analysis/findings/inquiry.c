#include "analysis/findings/inquiry.h"

#include <math.h>

#include "analysis/names.h"
#include "analysis/waiting/what-if.h"

/* Less waiting than this share of the run is not worth tracing to its causes. */
#define LEAST_WAITING 0.01

static bool is_one_of(const char *name, const char *const *globs) {
  g_autofree char *folded = g_ascii_strdown(name, -1);
  for (; *globs; globs++)
    if (lv_name_matches(folded, *globs))
      return true;
  return false;
}

static LvAccountKind account_of_state(const LvTrace *trace, const LvValue *value) {
  static const char *const startup[] = {"*mpi_init", "*mpi_init_thread", "*mpi_finalize", NULL};
  static const char *const untraced[] = {"* off", "* disabled", "not created", "dead", NULL};
  const char *name = lv_trace_string(trace, value->name);
  switch (value->category) {
  case LV_CATEGORY_USEFUL:
    return LV_ACCOUNT_WORK;
  case LV_CATEGORY_MPI_POINT_TO_POINT:
  case LV_CATEGORY_MPI_COLLECTIVE:
  case LV_CATEGORY_MPI_OTHER:
    return is_one_of(name, startup) ? LV_ACCOUNT_STARTUP : LV_ACCOUNT_MPI;
  case LV_CATEGORY_IO:
    return LV_ACCOUNT_IO;
  case LV_CATEGORY_OVERHEAD:
    return is_one_of(name, untraced) ? LV_ACCOUNT_OTHER : LV_ACCOUNT_OVERHEAD;
  case LV_CATEGORY_IDLE:
    return is_one_of(name, untraced) ? LV_ACCOUNT_OTHER : LV_ACCOUNT_IDLE;
  case LV_CATEGORY_ACCELERATOR:
  case LV_CATEGORY_RUNTIME:
    return LV_ACCOUNT_RUNTIME;
  default:
    return LV_ACCOUNT_OTHER;
  }
}

static void assign_paths(LvInquiry *inquiry) {
  const LvTrace *trace = inquiry->trace;
  uint8_t *account_of = inquiry->account_of = g_new0(uint8_t, trace->n_paths);
  inquiry->is_in_region = g_new0(bool, trace->n_paths);
  for (LvId path = LV_EMPTY_PATH + 1; path < trace->n_paths; path++) {
    const LvId parent = trace->paths[path].parent;
    const LvValue *value = lv_path_top(trace, path);
    const LvAccountKind around = account_of[parent];
    const LvAccountKind own = account_of_state(trace, value);
    const bool is_in_call = around != LV_ACCOUNT_WORK && around < LV_ACCOUNT_IDLE;
    const bool is_part = around == LV_ACCOUNT_OVERHEAD ||
                         (around == LV_ACCOUNT_STARTUP && own == LV_ACCOUNT_MPI) ||
                         (is_in_call && own == LV_ACCOUNT_WORK);
    account_of[path] = is_part ? around : own;
    inquiry->is_in_region[path] = inquiry->times.regions.by_rank &&
                                  (inquiry->is_in_region[parent] ||
                                   lv_name_is_parallel_region(lv_trace_string(trace, value->name)));
  }
}

static bool is_serial(const LvInquiry *inquiry, const LvThread *thread, LvId path) {
  return thread->is_master && !inquiry->is_in_region[path];
}

/* The share of all threads that time in this path holds up. */
static double weigh(const LvInquiry *inquiry, const LvThread *thread, LvId path) {
  const LvUseful *useful = inquiry->times.useful;
  const bool holds_team =
      is_serial(inquiry, thread, path) &&
      (inquiry->times.regions.by_rank || inquiry->account_of[path] == LV_ACCOUNT_STARTUP);
  return (holds_team ? useful->ranks[thread->rank].n_threads : 1.0) / useful->n_threads;
}

/* Where a thread has a track of states beside its calls, only that tells when it is idle. */
static void add_track(LvInquiry *inquiry, const LvThread *thread, const LvTrack *track,
                      LvStateTotals *scratch, double *of_path) {
  size_t n_totals = 0;
  const LvPathTotal *totals =
      lv_state_totals_measure(scratch, track, inquiry->whole.from, inquiry->whole.to, &n_totals);
  for (const LvPathTotal *total = totals; total < totals + n_totals; total++) {
    const LvAccountKind account = inquiry->account_of[total->path];
    if (account == LV_ACCOUNT_WORK && track == thread->calls &&
        is_serial(inquiry, thread, total->path))
      of_path[total->path] += (double)total->exclusive * weigh(inquiry, thread, total->path);
    if (account == LV_ACCOUNT_WORK ||
        track != (account == LV_ACCOUNT_IDLE ? thread->track : thread->calls))
      continue;
    const double own = (double)total->exclusive / inquiry->times.useful->n_threads;
    const double held_up = (double)total->exclusive * weigh(inquiry, thread, total->path);
    of_path[total->path] += held_up;
    if (account == LV_ACCOUNT_IO)
      inquiry->idle_in_io += held_up - own;
    else if (account < LV_ACCOUNT_IDLE && !is_serial(inquiry, thread, total->path))
      inquiry->claimed_in_regions += own;
  }
}

static void take_out_waits(LvInquiry *inquiry, const LvThread *thread, double *of_path) {
  const LvGraph *graph = inquiry->waits->graph;
  const uint32_t *first = &graph->first_stop[thread->container];
  for (uint32_t stop = first[0]; stop < first[1]; stop++) {
    const LvWait *wait = &inquiry->waits->of_stop[stop];
    if (!lv_wait_kind_counts(wait->kind))
      continue;
    const LvId path = graph->stops[stop].path;
    const double ticks = (double)wait->ticks * weigh(inquiry, thread, path);
    inquiry->waiting += ticks;
    of_path[path] -= ticks;
    if (wait->kind == LV_WAIT_OMP_BARRIER)
      inquiry->claimed_in_regions += ticks;
  }
}

static void add_states(LvInquiry *inquiry) {
  const LvUseful *useful = inquiry->times.useful;
  g_autoptr(LvStateTotals) scratch = lv_state_totals_new(inquiry->trace);
  g_autofree double *of_path = g_new0(double, inquiry->trace->n_paths);
  for (uint32_t i = 0; i < useful->n_threads; i++) {
    const LvThread *thread = &useful->threads[i];
    if (g_cancellable_is_cancelled(inquiry->cancellable))
      return;
    add_track(inquiry, thread, thread->track, scratch, of_path);
    if (thread->calls != thread->track)
      add_track(inquiry, thread, thread->calls, scratch, of_path);
    take_out_waits(inquiry, thread, of_path);
  }
  for (LvId path = LV_EMPTY_PATH + 1; path < inquiry->trace->n_paths; path++) {
    LvAccount *account = &inquiry->accounts[inquiry->account_of[path]];
    account->own += of_path[path];
    if (of_path[path] > (account->path == LV_NONE ? 0 : of_path[account->path]))
      account->path = path;
  }
}

static bool add_causes(LvInquiry *inquiry, GError **error) {
  inquiry->causes = lv_delay_costs_get(inquiry->trace, inquiry->cancellable, error);
  if (!inquiry->causes)
    return false;
  inquiry->cost_weight = inquiry->waiting / (double)MAX(inquiry->causes->waiting, 1);
  for (size_t i = 0; i < inquiry->causes->n_costs; i++) {
    const LvDelayCost *cause = &inquiry->causes->costs[i];
    inquiry->accounts[inquiry->account_of[cause->path]].caused +=
        (double)lv_delay_cost_total(cause) * inquiry->cost_weight;
  }
  return true;
}

bool lv_inquiry_measure(LvInquiry *inquiry, GError **error) {
  for (LvAccountKind kind = 0; kind < LV_N_ACCOUNTS; kind++)
    inquiry->accounts[kind].path = LV_NONE;
  lv_run_times_measure(&inquiry->times, lv_useful_new(inquiry->trace, &inquiry->whole),
                       &inquiry->whole, LV_RUN_THREAD_PARTS, inquiry->cancellable);
  if (!lv_run_times_exist(&inquiry->times))
    return true;
  inquiry->waits = lv_wait_states_get(inquiry->trace, inquiry->cancellable, error);
  if (!inquiry->waits)
    return false;
  assign_paths(inquiry);
  add_states(inquiry);
  return !lv_inquiry_reaches(inquiry, inquiry->waiting, LEAST_WAITING) ||
         add_causes(inquiry, error);
}

void lv_inquiry_clear(LvInquiry *inquiry) {
  lv_run_times_clear(&inquiry->times);
  lv_scope_clear(&inquiry->whole);
  g_clear_pointer(&inquiry->is_in_region, g_free);
  g_clear_pointer(&inquiry->account_of, g_free);
  g_clear_pointer(&inquiry->findings, lv_findings_free);
}

double lv_inquiry_replay(const LvInquiry *inquiry, const char *change) {
  LvTime predicted = 0;
  if (!lv_what_if_predict(inquiry->trace, (const char *const[]){change, NULL}, &predicted,
                          inquiry->cancellable, NULL))
    return 0;
  return (double)MAX(inquiry->duration - predicted, 0);
}

char *lv_inquiry_dup_share(const LvInquiry *inquiry, double ticks) {
  return lv_format_ratio(ticks / (double)inquiry->duration);
}

char *lv_inquiry_dup_state(const LvInquiry *inquiry, LvId path) {
  const LvTrace *trace = inquiry->trace;
  return lv_name_dup_display(lv_path_name(trace, path));
}

LvFinding *lv_inquiry_add(LvInquiry *inquiry, LvFindingKind kind, double ticks, const char *format,
                          ...) {
  va_list arguments;
  va_start(arguments, format);
  const LvFinding finding = {.kind = kind,
                             .ticks = llround(ticks),
                             .summary = g_strdup_vprintf(format, arguments),
                             .origin = LV_NO_ORIGIN,
                             .chart = "",
                             .stop = LV_NONE};
  va_end(arguments);
  GArray *list = g_array_append_val(inquiry->findings->list, finding);
  return &g_array_index(list, LvFinding, list->len - 1);
}

void lv_finding_set_chart(LvFinding *finding, const char *chart, const char *option) {
  finding->chart = chart;
  finding->options = g_strdupv((char *[]){(char *)option, NULL});
}
