/* Writes a run as Paraver, with the records that Extrae would write. A rank is a task of one
 * thread, on a CPU of its own. */
#include "output.h"
#include "paraver-labels.h"
#include "sink.h"

#define TRACE_SUFFIX ".prv"
#define WORLD 1
#define ACTIVE_SET 41999999
#define READINGS_PER_SET 37

typedef struct {
  GArray *stack; /* guint: states */
  guint64 n_readings;
  guint64 last_counts[SIM_MAX_COUNTERS];
} Rank;

/* Every record starts by ending the line before it, so that pairs can join the last event line. */
typedef struct {
  SimSink parent;
  const SimRun *run;
  SimOutput *output;
  Rank *ranks;
  gboolean in_event_line;
  guint line_rank;
  SimTime line_time;
} ParaverSink;

/* Of a fixed width, since it is written again once the end is known. */
static void write_duration(SimOutput *output, SimTime end) {
  sim_output_printf(output, "#Paraver (01/01/2024 at 12:00):%019" G_GINT64_FORMAT "_ns", end);
}

static void write_header(SimOutput *output, const SimRun *run) {
  write_duration(output, 0);
  sim_output_integer(output, ":", sim_run_count_nodes(run));
  for (guint first = 0; first < run->n_ranks; first += SIM_RANKS_PER_NODE)
    sim_output_integer(output, first ? "," : "(", MIN(SIM_RANKS_PER_NODE, run->n_ranks - first));
  sim_output_integer(output, "):1:", run->n_ranks);
  for (guint rank = 0; rank < run->n_ranks; rank++)
    sim_output_integer(output, rank ? ",1:" : "(1:", sim_node_of(rank) + 1);
  sim_output_printf(output, "),1\nc:1:%u:%u", WORLD, run->n_ranks);
  for (guint rank = 0; rank < run->n_ranks; rank++)
    sim_output_integer(output, ":", rank + 1);
}

static void write_thread_and_time(SimOutput *output, const char *prefix, guint rank, SimTime time) {
  sim_output_integer(output, prefix, rank + 1);
  sim_output_integer(output, ":1:", rank + 1);
  sim_output_integer(output, ":1:", time);
}

static void write_pair(SimOutput *output, guint64 first, guint64 second) {
  sim_output_integer(output, ":", first);
  sim_output_integer(output, ":", second);
}

static void begin_event_line(ParaverSink *self, guint rank, SimTime time) {
  write_thread_and_time(self->output, "\n2:", rank, time);
  self->in_event_line = TRUE;
  self->line_rank = rank;
  self->line_time = time;
}

static void continue_event_line(ParaverSink *self, guint rank, SimTime time) {
  if (!self->in_event_line || self->line_rank != rank || self->line_time != time)
    begin_event_line(self, rank, time);
}

static void write_counters(ParaverSink *self, Rank *rank, const guint64 *counts) {
  const SimRun *run = self->run;
  const guint n_sets = run->sets.n_sets;
  const guint64 turn = rank->n_readings++ / READINGS_PER_SET;
  const guint members = n_sets > 1 ? run->sets.members[turn % n_sets] : G_MAXUINT;
  for (guint i = 0; i < run->counters->len; i++) {
    if (members >> run->counter_kinds[i] & 1)
      write_pair(self->output, sim_prv_get_counter_type(run->counter_kinds[i]),
                 counts[i] - rank->last_counts[i]);
    rank->last_counts[i] = counts[i];
  }
  if (n_sets > 1 && rank->n_readings % READINGS_PER_SET == 0)
    write_pair(self->output, ACTIVE_SET, (turn + 1) % n_sets + 1);
}

/* The stack is already as the transition leaves it. */
static void write_transition(ParaverSink *self, const SimTransition *transition, guint value) {
  Rank *rank = &self->ranks[transition->rank];
  if (rank->stack->len > 0 && transition->until > transition->time) {
    guint innermost = g_array_index(rank->stack, guint, rank->stack->len - 1);
    write_thread_and_time(self->output, "\n1:", transition->rank, transition->time);
    write_pair(self->output, transition->until, sim_prv_get_call(innermost).thread_state);
  }
  begin_event_line(self, transition->rank, transition->time);
  write_pair(self->output, sim_prv_get_call(transition->state).type, value);
  write_counters(self, rank, transition->counters);
}

static void write_callers(ParaverSink *self, const GArray *stack) {
  for (guint depth = 1; depth <= self->run->n_callers && depth < stack->len; depth++) {
    guint caller = sim_prv_get_call(g_array_index(stack, guint, stack->len - 1 - depth)).value;
    write_pair(self->output, SIM_PRV_CALLER + depth, caller);
    write_pair(self->output, SIM_PRV_CALLER_LINE + depth, caller);
  }
}

static void on_enter(SimSink *sink, const SimTransition *transition) {
  ParaverSink *self = (ParaverSink *)sink;
  GArray *stack = self->ranks[transition->rank].stack;
  g_array_append_vals(stack, &transition->state, 1);
  write_transition(self, transition, sim_prv_get_call(transition->state).value);
  if (transition->state < SIM_STATE_MAIN)
    write_callers(self, stack);
}

static void on_leave(SimSink *sink, const SimTransition *transition) {
  ParaverSink *self = (ParaverSink *)sink;
  GArray *stack = self->ranks[transition->rank].stack;
  g_array_set_size(stack, stack->len - 1);
  write_transition(self, transition, 0);
}

static void on_send(SimSink *sink, const SimMessage *message) {
  ParaverSink *self = (ParaverSink *)sink;
  self->in_event_line = FALSE;
  write_thread_and_time(self->output, "\n3:", message->sender, message->send_started);
  sim_output_integer(self->output, ":", message->send_completed);
  write_thread_and_time(self->output, ":", message->receiver, message->receive_posted);
  sim_output_integer(self->output, ":", message->receive_completed);
  write_pair(self->output, message->bytes, message->tag);
}

/* The send's record holds both ends. */
static void on_receive(SimSink *sink, const SimMessage *message) {
}

static void on_begin_collective(SimSink *sink, SimTime time, guint rank,
                                const SimCollective *call) {
  ParaverSink *self = (ParaverSink *)sink;
  continue_event_line(self, rank, time);
  write_pair(self->output, SIM_PRV_BYTES_SENT, sim_collective_sent(call, rank));
  write_pair(self->output, SIM_PRV_BYTES_RECEIVED, sim_collective_received(call, rank));
  write_pair(self->output, SIM_PRV_COMMUNICATOR, WORLD);
  if (sim_collective_has_root(call) && rank == call->root)
    write_pair(self->output, SIM_PRV_IS_ROOT, 1);
}

static void on_sample(SimSink *sink, SimTime time, guint rank, guint gauge, guint64 value) {
  ParaverSink *self = (ParaverSink *)sink;
  continue_event_line(self, rank, time);
  write_pair(self->output, SIM_PRV_FIRST_GAUGE + gauge, value);
}

static void on_event(SimSink *sink, SimTime time, guint rank, guint marker) {
  ParaverSink *self = (ParaverSink *)sink;
  continue_event_line(self, rank, time);
  write_pair(self->output, SIM_PRV_MARKER, marker + 1);
}

static gboolean finish(SimSink *sink, SimTime end, GError **error) {
  g_autofree ParaverSink *self = (ParaverSink *)sink;
  sim_output_text(self->output, "\n");
  if (sim_output_rewind(self->output))
    write_duration(self->output, end);
  for (guint rank = 0; rank < self->run->n_ranks; rank++)
    g_array_unref(self->ranks[rank].stack);
  g_free(self->ranks);
  return sim_output_close(self->output, error);
}

SimSink *sim_paraver_sink_new(const SimRun *run, const char *path, GError **error) {
  gsize suffix_length = g_str_has_suffix(path, TRACE_SUFFIX) ? strlen(TRACE_SUFFIX) : 0;
  g_autofree char *stem = g_strndup(path, strlen(path) - suffix_length);
  SimOutput *output = sim_prv_write_labels(run, stem, error) ? sim_output_open(path, error) : NULL;
  if (!output)
    return NULL;
  write_header(output, run);

  ParaverSink *self = g_new(ParaverSink, 1);
  *self = (ParaverSink){.run = run, .output = output, .ranks = g_new0(Rank, run->n_ranks)};
  self->parent = (SimSink){.enter = on_enter,
                           .leave = on_leave,
                           .send = on_send,
                           .receive = on_receive,
                           .begin_collective = on_begin_collective,
                           .sample = on_sample,
                           .event = on_event,
                           .finish = finish};
  for (guint rank = 0; rank < run->n_ranks; rank++)
    self->ranks[rank].stack = g_array_new(FALSE, FALSE, sizeof(guint));
  return &self->parent;
}
