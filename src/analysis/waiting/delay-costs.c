#include "analysis/waiting/delay-costs.h"

#include <math.h>

#include "analysis/namesakes.h"
#include "analysis/numbering.h"
#include "analysis/path-ranks.h"
#include "analysis/radix-sort.h"
#include "analysis/waiting/sync-interval.h"
#include "analysis/waiting/wait-order.h"
#include "model/headway.h"
#include "model/memo.h"
#include "model/scratch.h"

/* The intervals of a batch of parcels are measured on all cores, while one of them passes on the
 * costs of the batch before. */
#define PARCEL_WAITS 512
#define PARCELS_PER_WORKER 16
#define PREFETCH_DISTANCE 4

/* A sum that has fallen to this share of its peak is what rounding left of 0. */
#define ROUNDING 1e-13

/* All that is needed to pass on one wait's cost. */
typedef struct {
  uint32_t stop;
  LvId container;
  LvId late;           /* the container waited for */
  uint32_t first_stop; /* of the interval there */
  uint32_t end_stop;
  uint32_t n_excesses;
  LvTime ticks;
  LvTime in_scope; /* of `ticks` */
  double delay;
  double waiting;
  double first_share; /* of the wait of `first_stop`, that lies in the interval */
} Blame;

typedef struct {
  _Alignas(64) Blame blames[PARCEL_WAITS];
  size_t n_blames;
  LvExcess *excesses; /* of all its blames, in their order */
  size_t room;
} Parcel;

/* Every tick that a thread waited at the stop `passed` caused `factor` ticks of later waiting. */
typedef struct {
  uint32_t passed;
  double factor;
  double peak;
} Thread;

typedef struct {
  LvId container;
  LvId path;
  double short_term;
  double long_term;
} Account;

typedef struct {
  const LvWaitStates *waits;
  const LvScope *scope;
  LvSyncInterval *intervals; /* by worker */
  const uint32_t *order;
  size_t n_left; /* the waits before this place in `order` are still to be measured */
  size_t n_parcels;
  Parcel *measuring;
  Parcel *measured;

  _Alignas(64) Thread *threads;
  double *steps;          /* by stop: how its thread's factor changes there, going backwards */
  LvNumbering *numbers;   /* of the accounts, by container and path */
  LvScratchList accounts; /* of Account */
  Account rest;
  LvTickSum waiting;
} Ledger;

static LvTime waiting_in_scope(const Ledger *ledger, uint32_t stop) {
  const LvScope *scope = ledger->scope;
  return lv_scope_has_container(scope, ledger->waits->graph->stops[stop].container)
             ? lv_waiting_within(ledger->waits, stop, scope->from, scope->to)
             : 0;
}

static Blame describe(const Ledger *ledger, uint32_t stop, const LvSyncInterval *interval) {
  const LvWaitStates *waits = ledger->waits;
  const LvInterval *late = &interval->late;
  const LvTime first = lv_waiting_within(waits, late->first_stop, late->from, late->to);
  return (Blame){
      .stop = stop,
      .container = waits->graph->stops[stop].container,
      .late = late->container,
      .first_stop = late->first_stop,
      .end_stop = late->end_stop,
      .n_excesses = interval->n_excesses,
      .ticks = waits->of_stop[stop].ticks,
      .in_scope = waiting_in_scope(ledger, stop),
      .delay = (double)interval->delay,
      .waiting = (double)interval->waiting,
      .first_share = first > 0 ? (double)first / (double)waits->of_stop[late->first_stop].ticks : 0,
  };
}

static void measure_parcel(const Ledger *ledger, size_t index, LvSyncInterval *interval) {
  Parcel *parcel = &ledger->measuring[index];
  const size_t end = ledger->n_left - MIN(ledger->n_left, index * PARCEL_WAITS);
  parcel->n_blames = MIN(end, PARCEL_WAITS);
  size_t n_excesses = 0;
  for (size_t i = 0; i < parcel->n_blames; i++) {
    const uint32_t stop = ledger->order[end - 1 - i];
    if (i + PREFETCH_DISTANCE < parcel->n_blames)
      lv_sync_interval_prefetch(interval, ledger->order[end - 1 - i - PREFETCH_DISTANCE]);
    lv_sync_interval_measure(interval, stop);
    parcel->blames[i] = describe(ledger, stop, interval);
    if (n_excesses + interval->n_excesses >= parcel->room) {
      parcel->room = 2 * (n_excesses + interval->n_excesses) + 1;
      parcel->excesses = g_renew(LvExcess, parcel->excesses, parcel->room);
    }
    for (uint32_t k = 0; k < interval->n_excesses; k++)
      parcel->excesses[n_excesses++] = interval->excesses[k];
  }
}

static Account *find_account(Ledger *ledger, LvId container, LvId path) {
  const uint32_t number = lv_numbering_pair(ledger->numbers, container, path);
  if (number == ledger->accounts.n_items)
    *lv_scratch_list_add(&ledger->accounts, Account, 1) = (Account){container, path, 0, 0};
  return (Account *)ledger->accounts.items + number;
}

/* The later waiting that a wait went on to cause. */
static double collect(Ledger *ledger, const Blame *blame) {
  Thread *thread = &ledger->threads[blame->container];
  while (thread->passed > blame->stop) {
    thread->factor += ledger->steps[--thread->passed];
    thread->peak = MAX(thread->peak, thread->factor);
  }
  if (thread->factor <= thread->peak * ROUNDING)
    thread->factor = thread->peak = 0;
  return thread->factor * (double)blame->ticks;
}

/* Gives `factor` to all waits in the interval, however many they are. */
static void hand_back(Ledger *ledger, const Blame *blame, double factor) {
  if (ledger->threads[blame->late].passed < blame->end_stop) { /* a cycle was cut here */
    ledger->rest.long_term += factor * blame->waiting;
    return;
  }
  ledger->steps[blame->end_stop - 1] += factor;
  ledger->steps[blame->first_stop] -= factor * (1 - blame->first_share);
  if (blame->first_share > 0 && blame->first_stop > ledger->waits->graph->first_stop[blame->late])
    ledger->steps[blame->first_stop - 1] -= factor * blame->first_share;
}

static void settle(Ledger *ledger, const Blame *blame, const LvExcess *excesses) {
  const double caused = collect(ledger, blame);
  const double lateness = blame->delay + blame->waiting;
  ledger->waiting += blame->in_scope;
  if (lateness == 0) {
    ledger->rest.short_term += (double)blame->in_scope;
    ledger->rest.long_term += caused;
    return;
  }
  const double ticks = (double)blame->ticks;
  const double direct = (double)blame->in_scope / MAX(lateness, ticks);
  const double indirect = caused / lateness;
  if (direct + indirect == 0)
    return;
  ledger->rest.short_term += direct * MAX(0, ticks - lateness);
  for (uint32_t i = 0; i < blame->n_excesses; i++)
    lv_numbering_prefetch(ledger->numbers, blame->late, excesses[i].path);
  for (uint32_t i = 0; i < blame->n_excesses; i++) {
    Account *account = find_account(ledger, blame->late, excesses[i].path);
    account->short_term += direct * (double)excesses[i].ticks;
    account->long_term += indirect * (double)excesses[i].ticks;
  }
  if (blame->waiting > 0)
    hand_back(ledger, blame, direct + indirect);
}

static void settle_batch(Ledger *ledger) {
  for (Parcel *parcel = ledger->measured; parcel < ledger->measured + ledger->n_parcels; parcel++) {
    size_t first = 0;
    for (size_t i = 0; i < parcel->n_blames; first += parcel->blames[i++].n_excesses)
      settle(ledger, &parcel->blames[i], parcel->excesses + first);
  }
}

static void work(size_t item, unsigned worker, void *data) {
  Ledger *ledger = data;
  if (item == 0)
    settle_batch(ledger);
  else
    measure_parcel(ledger, item - 1, &ledger->intervals[worker]);
}

static void settle_all(Ledger *ledger, const LvSyncPoints *points, GCancellable *cancellable) {
  const unsigned n_workers = lv_parallel_n_workers();
  g_autoptr(LvWorkMeter) meter = lv_work_meter_new(ledger->waits);
  ledger->intervals = g_aligned_alloc(n_workers, sizeof(LvSyncInterval), _Alignof(LvSyncInterval));
  for (unsigned i = 0; i < n_workers; i++)
    lv_sync_interval_init(&ledger->intervals[i], points, meter);
  const size_t n_parcels = (size_t)n_workers * PARCELS_PER_WORKER;
  Parcel *parcels = g_aligned_alloc0(2 * n_parcels, sizeof(Parcel), _Alignof(Parcel));
  ledger->n_parcels = n_parcels;
  ledger->measuring = parcels;
  ledger->measured = parcels + n_parcels;

  lv_phase_begin(cancellable, 0.95, ledger->n_left);
  while (ledger->n_left > 0 && lv_phase_advance(cancellable, n_parcels * PARCEL_WAITS)) {
    lv_parallel_for(n_parcels + 1, work, ledger);
    ledger->n_left -= MIN(ledger->n_left, n_parcels * PARCEL_WAITS);
    Parcel *settled = ledger->measured;
    ledger->measured = ledger->measuring;
    ledger->measuring = settled;
  }
  settle_batch(ledger);

  for (size_t i = 0; i < 2 * n_parcels; i++)
    g_free(parcels[i].excesses);
  g_aligned_free(parcels);
  for (unsigned i = 0; i < n_workers; i++)
    lv_sync_interval_clear(&ledger->intervals[i]);
  g_aligned_free(ledger->intervals);
}

static int compare_costs(const void *first, const void *second, void *trace) {
  const LvDelayCost *a = first;
  const LvDelayCost *b = second;
  const LvContainer *containers = ((const LvTrace *)trace)->containers;
  return LV_COMPARE(lv_delay_cost_total(b), lv_delay_cost_total(a))
             ?: LV_COMPARE(containers[a->container].position, containers[b->container].position)
                    ?: lv_namesakes_compare(trace, a->path, b->path);
}

static uint64_t key_of_cost(const void *cost, void *trace) {
  return lv_sort_key_of_ticks(lv_delay_cost_total(cost));
}

void lv_delay_costs_sort(GArray *costs, LvTrace *trace) {
  lv_sort_by_key(costs->data, costs->len, sizeof(LvDelayCost), key_of_cost, compare_costs, trace);
}

/* Turns a series of amounts into whole ticks whose sum stays nearest to theirs. */
typedef struct {
  long double scale;
  long double sum;
  LvTickSum given;
} Rounder;

static LvTickSum round_next(Rounder *rounder, double amount) {
  rounder->sum += amount * rounder->scale;
  const LvTickSum ticks = lv_round_ticks(rounder->sum) - rounder->given;
  rounder->given += ticks;
  return ticks;
}

/* By container and names, so that the rounding does not depend on how the trace was loaded. */
static LvSortEntry *order_accounts(const LvScratchList *accounts, const LvTrace *trace) {
  const Account *all = accounts->items;
  const uint32_t *ranks = lv_path_ranks_get(trace);
  LvSortEntry *order = lv_scratch_new(LvSortEntry, accounts->n_items);
  for (size_t i = 0; i < accounts->n_items; i++)
    order[i] =
        (LvSortEntry){(uint64_t)trace->containers[all[i].container].position * trace->n_paths +
                          ranks[all[i].path],
                      i};
  lv_radix_sort(order, accounts->n_items);
  return order;
}

static int compare_totals(const void *a, const void *b, void *data) {
  return LV_COMPARE(lv_delay_cost_total(b), lv_delay_cost_total(a));
}

static LvDelayCosts *close_accounts(const Ledger *ledger, const LvTrace *trace) {
  const size_t n_accounts = ledger->accounts.n_items;
  lv_autoscratch LvSortEntry *order = order_accounts(&ledger->accounts, trace);
  const Account *all = ledger->accounts.items;
  long double sum = (long double)ledger->rest.short_term + ledger->rest.long_term;
  for (size_t i = 0; i < n_accounts; i++)
    sum += (long double)all[order[i].index].short_term + all[order[i].index].long_term;

  Rounder rounder = {.scale = sum > 0 ? (long double)ledger->waiting / sum : 0};
  LvDelayCost *costs = lv_scratch_new(LvDelayCost, n_accounts);
  size_t n_costs = 0;
  for (size_t i = 0; i < n_accounts; i++) {
    const Account *account = &all[order[i].index];
    __builtin_prefetch(&all[order[MIN(i + PREFETCH_DISTANCE, n_accounts - 1)].index]);
    LvDelayCost cost = {.container = account->container, .path = account->path};
    cost.short_term = round_next(&rounder, account->short_term);
    cost.long_term = round_next(&rounder, account->long_term);
    if (lv_delay_cost_total(&cost) > 0)
      costs[n_costs++] = cost;
  }
  lv_sort_by_key(costs, n_costs, sizeof *costs, key_of_cost, compare_totals, NULL);
  LvDelayCosts *result = g_new(LvDelayCosts, 1);
  *result = (LvDelayCosts){.costs = costs,
                           .n_costs = n_costs,
                           .unattributed = ledger->waiting - rounder.given,
                           .waiting = ledger->waiting};
  result->unattributed_long_term = round_next(&rounder, ledger->rest.long_term);
  return result;
}

LvDelayCosts *lv_delay_costs_new(LvTrace *trace, const LvScope *scope, GCancellable *cancellable,
                                 GError **error) {
  const LvWaitStates *waits = lv_wait_states_get(trace, cancellable, error);
  const LvSyncPoints *points = waits ? lv_sync_points_get(trace, cancellable, error) : NULL;
  if (!points)
    return NULL;
  g_autofree Thread *threads = g_new0(Thread, trace->n_containers);
  for (LvId container = 0; container < trace->n_containers; container++)
    threads[container].passed = waits->graph->first_stop[container + 1];
  lv_autoscratch double *steps = lv_scratch_new(double, waits->graph->n_stops);
  Ledger ledger = {.waits = waits,
                   .scope = scope,
                   .threads = threads,
                   .steps = steps,
                   .numbers = lv_numbering_new()};
  lv_autoscratch uint32_t *order = lv_wait_order_new(waits, cancellable, &ledger.n_left);
  ledger.order = order;
  while (ledger.n_left > 0 && waiting_in_scope(&ledger, order[ledger.n_left - 1]) == 0)
    ledger.n_left--;
  settle_all(&ledger, points, cancellable);
  lv_numbering_free(ledger.numbers);
  LvDelayCosts *costs = g_cancellable_set_error_if_cancelled(cancellable, error)
                            ? NULL
                            : close_accounts(&ledger, trace);
  lv_scratch_list_clear(&ledger.accounts);
  return costs;
}

void lv_delay_costs_free(LvDelayCosts *costs) {
  lv_scratch_free(costs->costs);
  g_free(costs);
}

static void *make_whole(LvTrace *trace, GCancellable *cancellable, GError **error) {
  g_auto(LvScope) whole = lv_scope_whole(trace);
  return lv_delay_costs_new(trace, &whole, cancellable, error);
}

const LvDelayCosts *lv_delay_costs_get(LvTrace *trace, GCancellable *cancellable, GError **error) {
  static const LvMemo memo = {make_whole, (GDestroyNotify)lv_delay_costs_free};
  return lv_memo_get(&memo, trace, cancellable, error);
}
