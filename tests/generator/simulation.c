#include "simulation.h"

#include "planted.h"

#define PROBE_COST 60 /* ns between a rank's consecutive records */
#define MPI_CALL_COST 400
#define INIT_COST (200 * SIM_MICROSECOND)
#define NODE_LATENCY 600
#define NETWORK_LATENCY 2500
#define BYTES_PER_NANOSECOND 4
#define CALLS_PER_INTERRUPT 1000
#define INTERRUPT_COST (40 * SIM_MICROSECOND)
#define FIRST_FUNCTION (SIM_STATE_MAIN + 1)

static const struct {
  const char *name;
  SimCategory category;
} builtin_states[FIRST_FUNCTION] = {
    [SIM_COLLECTIVE_BARRIER] = {"MPI_Barrier", SIM_CATEGORY_COLLECTIVE},
    [SIM_COLLECTIVE_BCAST] = {"MPI_Bcast", SIM_CATEGORY_COLLECTIVE},
    [SIM_COLLECTIVE_REDUCE] = {"MPI_Reduce", SIM_CATEGORY_COLLECTIVE},
    [SIM_COLLECTIVE_ALLREDUCE] = {"MPI_Allreduce", SIM_CATEGORY_COLLECTIVE},
    [SIM_COLLECTIVE_ALLTOALL] = {"MPI_Alltoall", SIM_CATEGORY_COLLECTIVE},
    [SIM_STATE_SEND] = {"MPI_Send", SIM_CATEGORY_POINT_TO_POINT},
    [SIM_STATE_RECV] = {"MPI_Recv", SIM_CATEGORY_POINT_TO_POINT},
    [SIM_STATE_ISEND] = {"MPI_Isend", SIM_CATEGORY_POINT_TO_POINT},
    [SIM_STATE_IRECV] = {"MPI_Irecv", SIM_CATEGORY_POINT_TO_POINT},
    [SIM_STATE_WAITALL] = {"MPI_Waitall", SIM_CATEGORY_POINT_TO_POINT},
    [SIM_STATE_INIT] = {"MPI_Init", SIM_CATEGORY_OTHER_MPI},
    [SIM_STATE_FINALIZE] = {"MPI_Finalize", SIM_CATEGORY_OTHER_MPI},
    [SIM_STATE_MAIN] = {"main", SIM_CATEGORY_USEFUL},
};

static const char *const counter_names[SIM_MAX_COUNTERS] = {
    "PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_LD_INS", "PAPI_BR_INS",
    "PAPI_L1_DCM",  "PAPI_L2_DCM",  "PAPI_BR_MSP", "PAPI_L3_TCM",
};

typedef struct {
  SimTime now, worked;
  GPtrArray *inbox;   /* SimMessage */
  GArray *open_sends; /* guint64: ids of messages */
} Rank;

struct Simulation {
  SimSettings settings;
  SimRun run;
  SimRecorder *recorder;
  Rank *ranks;
  guint64 random_state, n_messages;
};

static void define_state(Simulation *sim, const char *name, SimCategory category) {
  SimState state = {g_strdup(name), category};
  g_array_append_val(sim->run.states, state);
}

void sim_define_function(Simulation *sim, const char *name) {
  define_state(sim, name, SIM_CATEGORY_USEFUL);
}

guint sim_count_functions(const Simulation *sim) {
  return sim->run.states->len - FIRST_FUNCTION;
}

void sim_define_gauge(Simulation *sim, const char *name) {
  g_ptr_array_add(sim->run.gauges, g_strdup(name));
}

void sim_define_marker(Simulation *sim, const char *name) {
  g_ptr_array_add(sim->run.markers, g_strdup(name));
}

gboolean sim_counter_sets_add(SimCounterSets *sets, const char *names) {
  g_auto(GStrv) list = g_strsplit(names, ",", 0);
  guint members = 0;
  for (char **name = list; *name; name++) {
    guint kind = 0;
    while (kind < SIM_MAX_COUNTERS && !g_str_equal(counter_names[kind], *name))
      kind++;
    members |= 1U << kind;
  }
  if (members == 0 || members >> SIM_MAX_COUNTERS || sets->n_sets == SIM_MAX_SETS)
    return FALSE;
  sets->members[sets->n_sets++] = members;
  return TRUE;
}

static void define_counters(SimRun *run, const SimSettings *settings) {
  run->sets = settings->sets;
  guint chosen = 0;
  for (guint i = 0; i < run->sets.n_sets; i++)
    chosen |= run->sets.members[i];
  for (guint kind = 0; kind < SIM_MAX_COUNTERS; kind++) {
    if (chosen ? !(chosen >> kind & 1) : kind >= settings->n_counters)
      continue;
    run->counter_kinds[run->counters->len] = kind;
    g_ptr_array_add(run->counters, g_strdup(counter_names[kind]));
  }
}

Simulation *sim_new(const SimSettings *settings) {
  Simulation *sim = g_new0(Simulation, 1);
  sim->settings = *settings;
  sim->random_state = settings->seed;
  sim->run = (SimRun){.n_ranks = settings->n_ranks,
                      .n_callers = settings->n_callers,
                      .states = g_array_new(FALSE, FALSE, sizeof(SimState)),
                      .counters = g_ptr_array_new_with_free_func(g_free),
                      .gauges = g_ptr_array_new_with_free_func(g_free),
                      .markers = g_ptr_array_new_with_free_func(g_free),
                      .planted = sim_planted_new(settings->n_ranks)};
  for (guint i = 0; i < FIRST_FUNCTION; i++)
    define_state(sim, builtin_states[i].name, builtin_states[i].category);
  define_counters(&sim->run, settings);
  sim->ranks = g_new0(Rank, settings->n_ranks);
  for (guint rank = 0; rank < settings->n_ranks; rank++) {
    sim->ranks[rank].inbox = g_ptr_array_new();
    sim->ranks[rank].open_sends = g_array_new(FALSE, FALSE, sizeof(guint64));
  }
  return sim;
}

void sim_free(Simulation *sim) {
  for (guint rank = 0; rank < sim->run.n_ranks; rank++) {
    g_ptr_array_unref(sim->ranks[rank].inbox);
    g_array_unref(sim->ranks[rank].open_sends);
  }
  for (guint i = 0; i < sim->run.states->len; i++)
    g_free(sim_run_get_state(&sim->run, i)->name);
  g_array_unref(sim->run.states);
  g_ptr_array_unref(sim->run.counters);
  g_ptr_array_unref(sim->run.gauges);
  g_ptr_array_unref(sim->run.markers);
  sim_planted_free(sim->run.planted);
  g_free(sim->ranks);
  g_free(sim);
}

const SimRun *sim_get_run(const Simulation *sim) {
  return &sim->run;
}

/* A linear congruential generator, whose upper half is good enough for jitter. */
guint sim_random(Simulation *sim, guint limit) {
  sim->random_state = sim->random_state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (guint)(((sim->random_state >> 32) * limit) >> 32);
}

/* Within an eighth of `duration`, and most often close to it. */
static SimTime jitter(Simulation *sim, SimTime duration) {
  SimTime spread = sim_random(sim, 1024);
  spread -= sim_random(sim, 1024);
  return duration + duration * spread / 8192;
}

static void record(Simulation *sim, guint rank, SimRecord record) {
  record.time = sim->ranks[rank].now;
  sim_recorder_add(sim->recorder, rank, record);
}

static void enter(Simulation *sim, guint rank, guint state) {
  Rank *self = &sim->ranks[rank];
  self->now += jitter(sim, PROBE_COST);
  record(sim, rank, (SimRecord){.kind = SIM_RECORD_ENTER, .item = state, .worked = self->worked});
}

static void leave(Simulation *sim, guint rank, guint state) {
  Rank *self = &sim->ranks[rank];
  record(sim, rank, (SimRecord){.kind = SIM_RECORD_LEAVE, .item = state, .worked = self->worked});
  self->now += jitter(sim, PROBE_COST);
}

void sim_enter(Simulation *sim, guint rank, guint function) {
  enter(sim, rank, FIRST_FUNCTION + function);
}

void sim_leave(Simulation *sim, guint rank, guint function) {
  leave(sim, rank, FIRST_FUNCTION + function);
}

void sim_call(Simulation *sim, guint rank, guint function, SimTime duration) {
  sim_enter(sim, rank, function);
  if ((int)rank == sim->settings.slow_rank) {
    SimTime slowed = (SimTime)((double)duration * sim->settings.slow_factor);
    sim_planted_delay(sim->run.planted, rank,
                      sim_run_get_state(&sim->run, FIRST_FUNCTION + function)->name,
                      slowed - duration);
    duration = slowed;
  }
  duration = jitter(sim, duration);
  sim->ranks[rank].worked += duration;
  if (sim_random(sim, CALLS_PER_INTERRUPT) == 0)
    duration += jitter(sim, INTERRUPT_COST);
  sim->ranks[rank].now += duration;
  sim_leave(sim, rank, function);
}

static SimTime transfer_time(Simulation *sim, SimTime latency, guint64 bytes) {
  return jitter(sim, latency + (SimTime)(bytes / BYTES_PER_NANOSECOND));
}

static SimMessage *begin_send(Simulation *sim, guint state, guint sender, guint receiver, guint tag,
                              guint64 bytes) {
  Rank *self = &sim->ranks[sender];
  SimMessage *message = g_new(SimMessage, 1);
  enter(sim, sender, state);
  *message = (SimMessage){.id = sim->n_messages++,
                          .sender = sender,
                          .receiver = receiver,
                          .tag = tag,
                          .bytes = bytes,
                          .nonblocking = state == SIM_STATE_ISEND,
                          .send_started = self->now};
  record(sim, sender, (SimRecord){.kind = SIM_RECORD_SEND, .message = message});
  return message;
}

static void end_send(Simulation *sim, guint state, SimMessage *message) {
  Rank *self = &sim->ranks[message->sender];
  self->now += jitter(sim, MPI_CALL_COST);
  message->send_completed = self->now;
  leave(sim, message->sender, state);
}

static void send(Simulation *sim, guint state, guint sender, guint receiver, guint tag,
                 guint64 bytes) {
  SimMessage *message = begin_send(sim, state, sender, receiver, tag, bytes);
  end_send(sim, state, message);
  g_ptr_array_add(sim->ranks[receiver].inbox, message);
}

void sim_send(Simulation *sim, guint sender, guint receiver, guint tag, guint64 bytes) {
  send(sim, SIM_STATE_SEND, sender, receiver, tag, bytes);
}

void sim_start_send(Simulation *sim, guint sender, guint receiver, guint tag, guint64 bytes) {
  g_array_append_val(sim->ranks[sender].open_sends, sim->n_messages);
  send(sim, SIM_STATE_ISEND, sender, receiver, tag, bytes);
}

static SimTime arrival_time(Simulation *sim, const SimMessage *message) {
  gboolean local = sim_node_of(message->receiver) == sim_node_of(message->sender);
  return message->send_completed +
         transfer_time(sim, local ? NODE_LATENCY : NETWORK_LATENCY, message->bytes);
}

static void complete_receive(Simulation *sim, SimMessage *message, SimTime arrival) {
  Rank *self = &sim->ranks[message->receiver];
  self->now = MAX(self->now, arrival) + jitter(sim, MPI_CALL_COST);
  message->receive_completed = self->now;
  sim_planted_receive(sim->run.planted, message->receiver, message->send_started);
  record(sim, message->receiver, (SimRecord){.kind = SIM_RECORD_RECEIVE, .message = message});
}

static void begin_receive(Simulation *sim, SimMessage *message) {
  enter(sim, message->receiver, SIM_STATE_RECV);
  message->receive_posted = sim->ranks[message->receiver].now;
}

static void end_receive(Simulation *sim, SimMessage *message, SimTime arrival) {
  complete_receive(sim, message, arrival);
  sim_planted_wait(sim->run.planted, message->receiver, SIM_WAIT_LATE_SENDER,
                   message->receive_posted, message->send_started);
  leave(sim, message->receiver, SIM_STATE_RECV);
}

static void receive(Simulation *sim, SimMessage *message) {
  SimTime arrival = arrival_time(sim, message);
  begin_receive(sim, message);
  end_receive(sim, message, arrival);
}

void sim_hand_over(Simulation *sim, guint sender, guint receiver, guint tag, guint64 bytes) {
  SimMessage *message = begin_send(sim, SIM_STATE_SEND, sender, receiver, tag, bytes);
  begin_receive(sim, message);
  sim_planted_wait(sim->run.planted, sender, SIM_WAIT_LATE_RECEIVER, message->send_started,
                   message->receive_posted);
  sim->ranks[sender].now = MAX(message->send_started, message->receive_posted);
  end_send(sim, SIM_STATE_SEND, message);
  end_receive(sim, message, arrival_time(sim, message));
}

void sim_receive_all(Simulation *sim, guint rank) {
  GPtrArray *inbox = sim->ranks[rank].inbox;
  for (guint i = 0; i < inbox->len; i++)
    receive(sim, inbox->pdata[i]);
  g_ptr_array_set_size(inbox, 0);
}

void sim_post_receives(Simulation *sim, guint rank) {
  Rank *self = &sim->ranks[rank];
  for (guint i = 0; i < self->inbox->len; i++) {
    SimMessage *message = self->inbox->pdata[i];
    enter(sim, rank, SIM_STATE_IRECV);
    self->now += jitter(sim, MPI_CALL_COST);
    message->receive_posted = self->now;
    record(sim, rank, (SimRecord){.kind = SIM_RECORD_POST_RECEIVE, .value = message->id});
    leave(sim, rank, SIM_STATE_IRECV);
  }
}

void sim_wait_all(Simulation *sim, guint rank) {
  Rank *self = &sim->ranks[rank];
  enter(sim, rank, SIM_STATE_WAITALL);
  SimTime entered = self->now, last_sent = 0;
  for (guint i = 0; i < self->open_sends->len; i++)
    record(sim, rank,
           (SimRecord){.kind = SIM_RECORD_COMPLETE_SEND,
                       .value = g_array_index(self->open_sends, guint64, i)});
  /* Last posted first, so that pairing in the order of completion gives wrong messages. */
  for (guint i = self->inbox->len; i-- > 0;) {
    SimMessage *message = self->inbox->pdata[i];
    last_sent = MAX(last_sent, message->send_started);
    complete_receive(sim, message, arrival_time(sim, message));
  }
  sim_planted_wait(sim->run.planted, rank, SIM_WAIT_LATE_SENDER, entered, last_sent);
  leave(sim, rank, SIM_STATE_WAITALL);
  g_array_set_size(self->open_sends, 0);
  g_ptr_array_set_size(self->inbox, 0);
}

static SimTime latest_clock(const Simulation *sim) {
  SimTime latest = 0;
  for (guint rank = 0; rank < sim->run.n_ranks; rank++)
    latest = MAX(latest, sim->ranks[rank].now);
  return latest;
}

/* All ranks have just entered. Each waits for those whose data it needs. */
static void plant_collective_waits(Simulation *sim, SimCollective call, SimTime last_entry) {
  static const SimWaitKind kinds[SIM_N_COLLECTIVES] = {
      [SIM_COLLECTIVE_BARRIER] = SIM_WAIT_BARRIER,
      [SIM_COLLECTIVE_BCAST] = SIM_WAIT_LATE_BROADCAST,
      [SIM_COLLECTIVE_REDUCE] = SIM_WAIT_EARLY_REDUCE,
      [SIM_COLLECTIVE_ALLREDUCE] = SIM_WAIT_NXN,
      [SIM_COLLECTIVE_ALLTOALL] = SIM_WAIT_NXN,
  };
  SimTime ready = call.kind == SIM_COLLECTIVE_BCAST ? sim->ranks[call.root].now : last_entry;
  for (guint rank = 0; rank < sim->run.n_ranks; rank++)
    if (call.kind != SIM_COLLECTIVE_REDUCE || rank == call.root)
      sim_planted_wait(sim->run.planted, rank, kinds[call.kind], sim->ranks[rank].now, ready);
}

void sim_collective(Simulation *sim, SimCollective call) {
  guint n_ranks = sim->run.n_ranks;
  for (guint rank = 0; rank < n_ranks; rank++) {
    enter(sim, rank, call.kind);
    record(sim, rank, (SimRecord){.kind = SIM_RECORD_BEGIN_COLLECTIVE, .collective = call});
  }
  SimTime last_entry = latest_clock(sim);
  plant_collective_waits(sim, call, last_entry);
  SimTime tree_depth = g_bit_storage(n_ranks);
  for (guint rank = 0; rank < n_ranks; rank++) {
    sim->ranks[rank].now =
        last_entry + tree_depth * transfer_time(sim, NETWORK_LATENCY, call.bytes);
    record(sim, rank, (SimRecord){.kind = SIM_RECORD_END_COLLECTIVE, .collective = call});
    leave(sim, rank, call.kind);
  }
}

void sim_sample(Simulation *sim, guint rank, guint gauge, guint64 value) {
  record(sim, rank, (SimRecord){.kind = SIM_RECORD_SAMPLE, .item = gauge, .value = value});
  sim->ranks[rank].now += jitter(sim, PROBE_COST);
}

void sim_event(Simulation *sim, guint rank, guint marker) {
  record(sim, rank, (SimRecord){.kind = SIM_RECORD_EVENT, .item = marker});
  sim->ranks[rank].now += jitter(sim, PROBE_COST);
}

static void call_runtime(Simulation *sim, guint rank, guint state, SimTime duration) {
  enter(sim, rank, state);
  sim->ranks[rank].now += jitter(sim, duration);
  leave(sim, rank, state);
}

void sim_start(Simulation *sim, const GPtrArray *sinks) {
  sim->recorder = sim_recorder_new(&sim->run, sinks);
  for (guint rank = 0; rank < sim->run.n_ranks; rank++) {
    /* At time 0 exactly, so that the run starts there in a format without container lifetimes. */
    record(sim, rank, (SimRecord){.kind = SIM_RECORD_ENTER, .item = SIM_STATE_MAIN});
    call_runtime(sim, rank, SIM_STATE_INIT, INIT_COST);
  }
}

guint64 sim_end_step(Simulation *sim) {
  SimTime earliest = G_MAXINT64;
  for (guint rank = 0; rank < sim->run.n_ranks; rank++)
    earliest = MIN(earliest, sim->ranks[rank].now);
  sim_planted_settle(sim->run.planted, earliest);
  sim_recorder_flush(sim->recorder);
  return sim_recorder_count(sim->recorder);
}

SimTime sim_stop(Simulation *sim) {
  SimTime end = 0;
  for (guint rank = 0; rank < sim->run.n_ranks; rank++) {
    call_runtime(sim, rank, SIM_STATE_FINALIZE, INIT_COST / 4);
    end = MAX(end, sim->ranks[rank].now);
    leave(sim, rank, SIM_STATE_MAIN);
  }
  g_clear_pointer(&sim->recorder, sim_recorder_finish);
  return end;
}
