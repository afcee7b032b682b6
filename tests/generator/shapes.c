#include "shapes.h"

#include <math.h>

#define HALO_BYTES 16384
#define STEPS_PER_REDUCTION 50
#define MAX_DEPTH 200
#define MAX_BURST 2000
#define N_GAUGES 32
#define MAX_TASK_NAMES 1000000
#define RECORDS_PER_TASK_NAME 10
#define TASKS_PER_STEP 16
#define HOLDOUT_TASK_NAMES 300

/* Every shape has these functions. Numbered tasks follow them where a shape defines any. */
enum {
  TIMESTEP,
  SOLVE,
  STENCIL,
  BOUNDARY,
  EXCHANGE_HALO,
  PACK,
  UNPACK,
  REFINE,
  COARSEN,
  POLL,
  FIRST_TASK,
};

static const char *const function_names[FIRST_TASK] = {
    "timestep", "solve",  "stencil", "boundary", "exchange_halo",
    "pack",     "unpack", "refine",  "coarsen",  "poll_queue",
};

enum {
  MARKER_PHASE,
  MARKER_CHECKPOINT,
};

static void define_tasks(Simulation *sim, guint count) {
  for (guint i = 0; i < count; i++) {
    g_autofree char *name = g_strdup_printf("task_%u", i);
    sim_define_function(sim, name);
  }
}

static void define_gauges(Simulation *sim, guint64 n_records) {
  for (guint i = 0; i < N_GAUGES; i++) {
    g_autofree char *name = g_strdup_printf("queue_%u", i);
    sim_define_gauge(sim, name);
  }
}

static void reduce_now_and_then(Simulation *sim, guint64 step) {
  if (step % STEPS_PER_REDUCTION == STEPS_PER_REDUCTION - 1)
    sim_collective(sim, (SimCollective){.kind = SIM_COLLECTIVE_ALLREDUCE, .bytes = 8});
}

static void receive_everywhere(Simulation *sim, guint n_ranks) {
  for (guint rank = 0; rank < n_ranks; rank++)
    sim_receive_all(sim, rank);
}

static void pass_along_ring(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++)
    sim_send(sim, rank, (rank + 1) % n_ranks, 0, HALO_BYTES);
  receive_everywhere(sim, n_ranks);
  reduce_now_and_then(sim, step);
}

/* Nine states and one message a rank, so that a tenth of the records are message halves. */
static void exchange_with(Simulation *sim, guint n_ranks, guint64 step, guint distance) {
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim_enter(sim, rank, TIMESTEP);
    sim_enter(sim, rank, SOLVE);
    sim_call(sim, rank, STENCIL, 2000 * SIM_MICROSECOND);
    sim_call(sim, rank, BOUNDARY, 500 * SIM_MICROSECOND);
    sim_leave(sim, rank, SOLVE);
    sim_enter(sim, rank, EXCHANGE_HALO);
    sim_call(sim, rank, PACK, 100 * SIM_MICROSECOND);
    sim_send(sim, rank, (rank + distance) % n_ranks, 0, HALO_BYTES);
  }
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim_receive_all(sim, rank);
    sim_call(sim, rank, UNPACK, 100 * SIM_MICROSECOND);
    sim_leave(sim, rank, EXCHANGE_HALO);
    sim_leave(sim, rank, TIMESTEP);
  }
  reduce_now_and_then(sim, step);
}

static void step_ring(Simulation *sim, guint n_ranks, guint64 step) {
  exchange_with(sim, n_ranks, step, 1);
}

/* Sends to each of the four neighbours on a square torus in turn. */
static void step_torus(Simulation *sim, guint n_ranks, guint64 step) {
  guint width = (guint)sqrt(n_ranks);
  guint distances[] = {1, width, n_ranks - 1, n_ranks - width};
  exchange_with(sim, n_ranks, step, distances[step % G_N_ELEMENTS(distances)]);
}

/* Two messages with one tag to the right and one to the left, in flight during the stencil. */
static void step_overlap(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim_enter(sim, rank, TIMESTEP);
    sim_call(sim, rank, BOUNDARY, 500 * SIM_MICROSECOND);
    sim_start_send(sim, rank, (rank + 1) % n_ranks, 0, 8);
    sim_start_send(sim, rank, (rank + 1) % n_ranks, 0, HALO_BYTES);
    sim_start_send(sim, rank, (rank + n_ranks - 1) % n_ranks, 1, HALO_BYTES);
  }
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim_post_receives(sim, rank);
    sim_call(sim, rank, STENCIL, 100 * SIM_MICROSECOND);
    sim_wait_all(sim, rank);
    sim_leave(sim, rank, TIMESTEP);
  }
  reduce_now_and_then(sim, step);
}

/* Blocking sends down a line of ranks, and each kind of collective in turn. */
static void step_pipeline(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++)
    sim_call(sim, rank, STENCIL, 1000 * SIM_MICROSECOND);
  for (guint parity = 0; parity < 2; parity++)
    for (guint rank = parity; rank + 1 < n_ranks; rank += 2)
      sim_hand_over(sim, rank, rank + 1, 0, HALO_BYTES);
  for (guint rank = 0; rank < n_ranks; rank++)
    sim_call(sim, rank, BOUNDARY, 200 * SIM_MICROSECOND);
  SimCollective call = {.kind = step % SIM_N_COLLECTIVES, .root = sim_random(sim, n_ranks)};
  call.bytes = call.kind == SIM_COLLECTIVE_BARRIER ? 0 : 8ULL * n_ranks;
  sim_collective(sim, call);
}

/* Two functions that call each other, with work on the way down and up. */
static void descend(Simulation *sim, guint rank, guint depth) {
  for (guint level = 0; level < depth; level++) {
    sim_enter(sim, rank, REFINE + level % 2);
    if (sim_random(sim, 4) == 0)
      sim_call(sim, rank, STENCIL, 20 * SIM_MICROSECOND);
  }
  for (guint level = depth; level-- > 0;) {
    if (sim_random(sim, 8) == 0)
      sim_call(sim, rank, BOUNDARY, 10 * SIM_MICROSECOND);
    sim_leave(sim, rank, REFINE + level % 2);
  }
}

static void step_deep(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++)
    descend(sim, rank, 1 + sim_random(sim, MAX_DEPTH));
  pass_along_ring(sim, n_ranks, step);
}

static void poll_in_burst(Simulation *sim, guint rank, guint max_calls) {
  sim_event(sim, rank, MARKER_PHASE);
  for (guint calls = sim_random(sim, max_calls); calls > 0; calls--)
    sim_call(sim, rank, POLL, sim_random(sim, 16) == 0 ? 0 : 150);
}

/* Calls of nanoseconds, some of no length, between silences longer than 2^32 ns. */
static void step_bursts(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++) {
    poll_in_burst(sim, rank, MAX_BURST);
    sim_call(sim, rank, SOLVE, step % 8 == 1 ? 6 * SIM_SECOND : SIM_SECOND / 20);
  }
  pass_along_ring(sim, n_ranks, step);
}

static void step_all_to_all(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim_call(sim, rank, SOLVE, 200 * SIM_MICROSECOND);
    for (guint distance = 1; distance < n_ranks; distance++)
      sim_send(sim, rank, (rank + distance) % n_ranks, distance, 64 << sim_random(sim, 12));
  }
  receive_everywhere(sim, n_ranks);
  sim_collective(sim, (SimCollective){.kind = SIM_COLLECTIVE_ALLTOALL, .bytes = 4ULL * n_ranks});
}

/* Nothing but messages, to and fro within pairs of ranks. */
static void step_ping_pong(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint side = 0; side < 2; side++) {
    for (guint first = 0; first + 1 < n_ranks; first += 2)
      sim_send(sim, first + side, first + !side, 0, 8 << step % 8);
    receive_everywhere(sim, n_ranks);
  }
}

/* Mostly low, with a rare spike of one sample. */
static void sample_gauge(Simulation *sim, guint rank, guint gauge) {
  gboolean spike = sim_random(sim, 5000) == 0;
  sim_sample(sim, rank, gauge, spike ? 100000 : 100 * gauge + sim_random(sim, 1000));
}

static void step_counters(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++)
    for (guint gauge = 0; gauge < N_GAUGES; gauge++)
      sample_gauge(sim, rank, gauge);
  step_ring(sim, n_ranks, step);
}

static void define_names(Simulation *sim, guint64 n_records) {
  define_tasks(sim, CLAMP(n_records / RECORDS_PER_TASK_NAME, 1, MAX_TASK_NAMES));
}

static void step_names(Simulation *sim, guint n_ranks, guint64 step) {
  guint n_tasks = sim_count_functions(sim) - FIRST_TASK;
  guint64 task = step * n_ranks * TASKS_PER_STEP;
  for (guint rank = 0; rank < n_ranks; rank++)
    for (guint i = 0; i < TASKS_PER_STEP; i++)
      sim_call(sim, rank, FIRST_TASK + task++ % n_tasks, 30 * SIM_MICROSECOND);
  pass_along_ring(sim, n_ranks, step);
}

static void define_holdout(Simulation *sim, guint64 n_records) {
  define_tasks(sim, HOLDOUT_TASK_NAMES);
  define_gauges(sim, n_records);
}

static void do_something(Simulation *sim, guint rank, guint n_ranks) {
  switch (sim_random(sim, 8)) {
  case 0:
    descend(sim, rank, 1 + sim_random(sim, 12));
    break;
  case 1:
    poll_in_burst(sim, rank, 20);
    break;
  case 2:
    sample_gauge(sim, rank, sim_random(sim, 3));
    break;
  case 3:
  case 4: {
    guint receiver = sim_random(sim, n_ranks);
    guint tag = sim_random(sim, 4);
    sim_send(sim, rank, receiver, tag, 1 + sim_random(sim, 1 << 20));
    break;
  }
  default: {
    guint task = sim_random(sim, 1 + sim_random(sim, HOLDOUT_TASK_NAMES));
    sim_call(sim, rank, FIRST_TASK + task, SIM_MICROSECOND << sim_random(sim, 10));
  }
  }
}

static void step_holdout(Simulation *sim, guint n_ranks, guint64 step) {
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim_enter(sim, rank, TIMESTEP);
    for (guint actions = 1 + sim_random(sim, 4 + rank % 13); actions > 0; actions--)
      do_something(sim, rank, n_ranks);
  }
  receive_everywhere(sim, n_ranks);
  if (step % 2 == 0) {
    SimCollective call = {.kind = step / 2 % SIM_N_COLLECTIVES, .root = sim_random(sim, n_ranks)};
    call.bytes = call.kind == SIM_COLLECTIVE_BARRIER ? 0 : 8ULL * n_ranks;
    sim_collective(sim, call);
    sim_event(sim, call.root, MARKER_CHECKPOINT);
  }
  for (guint rank = 0; rank < n_ranks; rank++)
    sim_leave(sim, rank, TIMESTEP);
}

const SimShape sim_shapes[] = {
    {"ring", "a ring exchange; the reference", 64, 0, NULL, step_ring},
    {"many", "many ranks on a torus", 10000, 0, NULL, step_torus},
    {"few", "the ring on few ranks", 2, 0, NULL, step_ring},
    {"overlap", "nonblocking messages to both neighbours", 16, 0, NULL, step_overlap},
    {"pipeline", "sends that block, and every kind of collective", 16, 0, NULL, step_pipeline},
    {"deep", "recursion up to 200 calls deep", 16, 0, NULL, step_deep},
    {"bursts", "bursts of tiny calls between long silences", 16, 0, NULL, step_bursts},
    {"alltoall", "messages between all pairs", 64, 0, NULL, step_all_to_all},
    {"pingpong", "nothing but messages, to and fro", 2, 0, NULL, step_ping_pong},
    {"counters", "the ring with 8 counters and 32 gauges", 16, 8, define_gauges, step_counters},
    {"names", "up to a million distinct states", 16, 0, define_names, step_names},
    {"holdout", "a mixture to report, never to profile on", 100, 0, define_holdout, step_holdout},
    {0},
};

void sim_shape_define(const SimShape *shape, Simulation *sim, guint64 n_records) {
  for (guint i = 0; i < FIRST_TASK; i++)
    sim_define_function(sim, function_names[i]);
  sim_define_marker(sim, "phase");
  sim_define_marker(sim, "checkpoint");
  if (shape->define)
    shape->define(sim, n_records);
}

SimTime sim_shape_run(const SimShape *shape, Simulation *sim, guint64 n_records,
                      const GPtrArray *sinks) {
  guint64 step = 0;
  sim_start(sim, sinks);
  do
    shape->step(sim, sim_get_run(sim)->n_ranks, step++);
  while (sim_end_step(sim) < n_records);
  return sim_stop(sim);
}
