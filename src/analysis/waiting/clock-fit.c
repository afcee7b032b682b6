/* A message that its receiver waited for took about the latency, and the members of a barrier leave
 * it together: such a channel is tight, and measures the difference of two clocks. Any other only
 * bounds it. The differences are then reconciled over all processes: first drift, then offset. */
#include "analysis/waiting/clock-fit.h"

#include <math.h>

#include "analysis/waiting/leaders.h"
#include "analysis/waiting/potentials.h"
#include "analysis/waiting/quantile.h"

#define N_ROUNDS 6
#define ENOUGH_SAMPLES 4
#define LOOSE_WEIGHT 1e-6    /* against a tight channel with the same scatter */
#define MAX_DRIFT 0.02       /* between two clocks; anything steeper is the program's doing */
#define MAX_LOOSE_DRIFT 1e-3 /* a receiver that falls behind looks like drift */
#define MIN_COVERAGE 0.2     /* the share of the run that tells a drift */
#define CLEARLY 4            /* the factor by which one figure outweighs another */

/* What one channel says. Delays are in ticks, and places in ticks from a process's middle. */
typedef struct {
  const LvClockChannel *channel;
  bool is_tight;
  bool is_shared;   /* its receiver mostly waited for several messages at once */
  bool is_violated; /* as recorded, in this direction or the other */
  double wait;      /* the upper quartile */
  double slope;     /* of the delay over time; NaN where unknown */
  double length;    /* of the time that its samples cover */
  double scatter;
  double delay; /* once the drifts are removed */
  double least;
  double doubt; /* how far it has been found off the others */
} Witness;

typedef struct {
  const LvProcesses *processes;
  Witness *witnesses;
  LvRise *rises;
  size_t count;
  double deepest;
  double latency;
  double noise; /* the usual scatter */
  double *slopes;
  double *shifts;
} Fit;

typedef struct {
  double places[LV_N_CLOCK_WINDOWS];
  double delays[LV_N_CLOCK_WINDOWS];
  size_t count;
} Points;

/* With the drifts removed, as far as they are known yet. */
static Points list_points(const Fit *fit, const Witness *witness, bool only_waited) {
  const LvClockChannel *channel = witness->channel;
  Points points = {.count = 0};
  for (size_t i = 0; i < LV_N_CLOCK_WINDOWS; i++) {
    const LvClockSample *sample = &channel->samples[i];
    if (!sample->is_taken || (only_waited && !channel->is_meeting && sample->wait == 0))
      continue;
    const double from = (double)(sample->sent - lv_process_middle(fit->processes, channel->from));
    const double to = (double)(sample->received - lv_process_middle(fit->processes, channel->to));
    points.places[points.count] = to;
    points.delays[points.count++] = (double)(sample->received - sample->sent) +
                                    fit->slopes[channel->to] * to -
                                    fit->slopes[channel->from] * from;
  }
  return points;
}

/* The median slope between points that lie half of them apart or more. */
static double find_slope(const Points *points) {
  double slopes[LV_N_CLOCK_WINDOWS * LV_N_CLOCK_WINDOWS];
  size_t count = 0;
  for (size_t i = 0; i < points->count; i++) {
    for (size_t j = i + MAX(points->count / 2, 1); j < points->count; j++)
      slopes[count++] =
          (points->delays[j] - points->delays[i]) / MAX(points->places[j] - points->places[i], 1);
  }
  return count > 0 ? lv_quantile(slopes, count, 0.5) : 0;
}

static double find_scatter(const Points *points, double slope) {
  double rests[LV_N_CLOCK_WINDOWS];
  for (size_t i = 0; i < points->count; i++)
    rests[i] = points->delays[i] - slope * points->places[i];
  return lv_quantile(rests, points->count, 0.75) - lv_quantile(rests, points->count, 0.25);
}

/* A delay far beyond any violation is no clock's error, but a slow network or a late receiver. */
static bool is_plausible(const Fit *fit, double delay) {
  return delay < CLEARLY * fit->deepest;
}

static void hear(const Fit *fit, Witness *witness) {
  const LvClockChannel *channel = witness->channel;
  double waits[LV_N_CLOCK_WINDOWS];
  size_t n_taken = 0;
  size_t n_shared = 0;
  double least = INFINITY;
  for (size_t i = 0; i < LV_N_CLOCK_WINDOWS; i++) {
    const LvClockSample *sample = &channel->samples[i];
    if (!sample->is_taken)
      continue;
    waits[n_taken++] = (double)sample->wait;
    n_shared += sample->is_shared;
    least = MIN(least, (double)(sample->received - sample->sent));
  }
  witness->wait = lv_quantile(waits, n_taken, 0.75);
  witness->is_shared = 2 * n_shared > n_taken;
  witness->is_violated = least < 0 && !channel->is_meeting;
  witness->is_tight = channel->is_meeting || (witness->wait > 0 && is_plausible(fit, least));

  const Points points = list_points(fit, witness, witness->is_tight);
  const LvSpan extent = fit->processes->extents[channel->to];
  const double slope = find_slope(&points);
  witness->length = points.places[points.count - 1] - points.places[0];
  const bool tells_slope = witness->length > MIN_COVERAGE * (double)(extent.end - extent.begin) &&
                           fabs(slope) < (witness->is_tight ? MAX_DRIFT : MAX_LOOSE_DRIFT);
  witness->slope = tells_slope ? slope : NAN;
  witness->scatter =
      points.count >= ENOUGH_SAMPLES ? find_scatter(&points, tells_slope ? slope : 0) : NAN;
}

static Witness *reverse_of(const Fit *fit, const Witness *witness) {
  return witness->channel->reverse != LV_NONE ? &fit->witnesses[witness->channel->reverse] : NULL;
}

/* A channel with too few samples to tell its own scatter counts as clearly worse than usual. */
static void settle_noise(Fit *fit) {
  g_autofree double *scatters = g_new(double, fit->count);
  size_t count = 0;
  for (size_t i = 0; i < fit->count; i++) {
    if (fit->witnesses[i].is_tight && !isnan(fit->witnesses[i].scatter))
      scatters[count++] = fit->witnesses[i].scatter;
  }
  fit->noise = 1 + (count > 0 ? lv_quantile(scatters, count, 0.25) : 0);
  for (Witness *witness = fit->witnesses; witness < fit->witnesses + fit->count; witness++) {
    const double guess = CLEARLY * fit->noise + (witness->channel->is_meeting ? witness->wait : 0);
    witness->scatter = fit->noise + (isnan(witness->scatter) ? guess : witness->scatter);
    witness->scatter *= witness->is_shared ? CLEARLY : 1;
    const Witness *reverse = reverse_of(fit, witness);
    witness->is_violated |= reverse != NULL && reverse->is_violated;
  }
}

static double weight_of(const Fit *fit, const Witness *witness) {
  const double spread = witness->scatter + witness->doubt;
  return witness->is_tight ? 1 / (spread * spread)
                           : LOOSE_WEIGHT / pow(fit->noise + fit->deepest, 2);
}

static void solve_slopes(Fit *fit) {
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < fit->count; i++) {
      const Witness *witness = &fit->witnesses[i];
      const bool tells = !isnan(witness->slope) && (witness->is_tight || witness->is_violated);
      Witness heard = *witness;
      heard.is_tight &= tells;
      LvRise *rise = &fit->rises[i];
      *rise =
          (LvRise){witness->channel->from, witness->channel->to, tells ? -witness->slope : 0, 0};
      if (round > 0)
        heard.doubt =
            fabs(fit->slopes[rise->to] - fit->slopes[rise->from] - rise->rise) * witness->length;
      rise->weight = weight_of(fit, &heard) * (tells ? pow(witness->length, 2) : 1);
    }
    lv_potentials_solve(fit->rises, fit->count, fit->slopes, fit->processes->count);
  }
  for (uint32_t i = 0; i < fit->processes->count; i++)
    fit->slopes[i] = CLAMP(fit->slopes[i], -CLEARLY * MAX_DRIFT, CLEARLY * MAX_DRIFT);
}

static void measure_delays(Fit *fit) {
  for (Witness *witness = fit->witnesses; witness < fit->witnesses + fit->count; witness++) {
    const bool is_meeting = witness->channel->is_meeting;
    Points points = list_points(fit, witness, witness->is_tight);
    witness->delay = lv_quantile(points.delays, points.count, is_meeting ? 0.5 : 0.2);
    points = list_points(fit, witness, false);
    witness->least = lv_quantile(points.delays, points.count, 0.1);
  }
}

/* Without round trips, the latency is what messages take between clocks that meetings align. */
static double find_one_way_latency(const Fit *fit) {
  const uint32_t n_processes = fit->processes->count;
  g_autofree uint32_t *leaders = lv_leaders_new(n_processes);
  const Witness *end = fit->witnesses + fit->count;
  g_autofree LvRise *rises = g_new(LvRise, fit->count);
  size_t n_rises = 0;
  for (const Witness *witness = fit->witnesses; witness < end; witness++) {
    const LvClockChannel *channel = witness->channel;
    if (!channel->is_meeting)
      continue;
    rises[n_rises++] =
        (LvRise){channel->from, channel->to, -witness->delay, weight_of(fit, witness)};
    lv_leaders_join(leaders, channel->from, channel->to);
  }
  if (n_rises == 0)
    return fit->noise;
  lv_potentials_solve(rises, n_rises, fit->shifts, n_processes);
  g_autofree double *delays = g_new(double, fit->count);
  size_t count = 0;
  for (const Witness *witness = fit->witnesses; witness < end; witness++) {
    const LvClockChannel *channel = witness->channel;
    if (!channel->is_meeting && witness->is_tight &&
        lv_leaders_find(leaders, channel->from) == lv_leaders_find(leaders, channel->to))
      delays[count++] = witness->delay + fit->shifts[channel->to] - fit->shifts[channel->from];
  }
  return count > 0 ? lv_quantile(delays, count, 0.5) : fit->noise;
}

/* Half of a short round trip. Where a round trip is long, the side that waited less did not wait
 * for the message at all. */
static void settle_latency(Fit *fit) {
  g_autofree double *trips = g_new(double, fit->count);
  size_t count = 0;
  for (Witness *witness = fit->witnesses; witness < fit->witnesses + fit->count; witness++) {
    const Witness *reverse = reverse_of(fit, witness);
    if (reverse == NULL || !witness->is_tight)
      continue;
    const double trip = witness->delay + reverse->delay;
    if (reverse->wait > CLEARLY * witness->wait && trip > CLEARLY * witness->wait)
      witness->is_tight = false;
    else if (reverse->is_tight && trip < MIN(witness->wait, reverse->wait))
      trips[count++] = trip;
  }
  const double half = count > 0 ? lv_quantile(trips, count, 0.25) / 2 : find_one_way_latency(fit);
  fit->latency = MAX(half, 0);
}

/* Clocks that lie within their bounds on both sides have no reason to move. */
static double wanted_shift(const Fit *fit, const Witness *witness) {
  if (witness->channel->is_meeting)
    return -witness->delay;
  if (witness->is_tight)
    return fit->latency - witness->delay;
  const bool is_open = witness->channel->reverse == LV_NONE && is_plausible(fit, witness->least);
  return witness->is_violated || is_open ? fit->latency - witness->least : 0;
}

/* A bound that is broken becomes tight, and a tight channel that is left slack loses weight. */
static void reconsider(const Fit *fit, Witness *witness) {
  const double shift = fit->shifts[witness->channel->to] - fit->shifts[witness->channel->from];
  if (!witness->is_tight && witness->least + shift < 0) {
    witness->is_tight = true;
    witness->delay = witness->least;
    return;
  }
  const double excess = shift - wanted_shift(fit, witness);
  witness->doubt = witness->channel->is_meeting ? fabs(excess) : MAX(excess, 0);
}

static void solve_shifts(Fit *fit) {
  for (int round = 0; round < N_ROUNDS; round++) {
    for (size_t i = 0; i < fit->count; i++) {
      Witness *witness = &fit->witnesses[i];
      if (round > 0)
        reconsider(fit, witness);
      fit->rises[i].rise = wanted_shift(fit, witness);
      fit->rises[i].weight = weight_of(fit, witness);
    }
    lv_potentials_solve(fit->rises, fit->count, fit->shifts, fit->processes->count);
  }
}

LvClockLine *lv_clock_lines_fit(const GArray *channels, const LvProcesses *processes,
                                LvTime deepest) {
  LvClockLine *lines = g_new0(LvClockLine, processes->count);
  if (channels->len == 0)
    return lines;
  g_autofree Witness *witnesses = g_new0(Witness, channels->len);
  g_autofree LvRise *rises = g_new0(LvRise, channels->len);
  g_autofree double *slopes = g_new0(double, processes->count);
  g_autofree double *shifts = g_new0(double, processes->count);
  Fit fit = {processes, witnesses, rises, channels->len, (double)deepest, 0, 0, slopes, shifts};
  for (size_t i = 0; i < fit.count; i++) {
    const LvClockChannel *channel = &g_array_index(channels, LvClockChannel, i);
    witnesses[i].channel = channel;
    hear(&fit, &witnesses[i]);
    lines[channel->from].is_estimated = lines[channel->to].is_estimated = true;
  }
  settle_noise(&fit);
  solve_slopes(&fit);
  measure_delays(&fit);
  settle_latency(&fit);
  solve_shifts(&fit);
  for (uint32_t i = 0; i < processes->count; i++) {
    lines[i].shift = shifts[i];
    lines[i].slope = slopes[i];
  }
  return lines;
}
