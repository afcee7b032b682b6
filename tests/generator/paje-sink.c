/* Writes a run as Pajé. Collectives are states, with a field for any root, and counters are
 * variables. */
#include "output.h"
#include "sink.h"

#define DEFINE_CONTAINER_TYPE "0"
#define DEFINE_STATE_TYPE "1"
#define DEFINE_EVENT_TYPE "2"
#define DEFINE_VARIABLE_TYPE "3"
#define DEFINE_LINK_TYPE "4"
#define DEFINE_VALUE "5"
#define CREATE_CONTAINER "6"
#define DESTROY_CONTAINER "7"
#define SET_VARIABLE "8"
#define PUSH_STATE "12"
#define POP_STATE "13"
#define POP_ROOTED_STATE "14"
#define START_LINK "15"
#define END_LINK "16"
#define NEW_EVENT "17"

typedef struct {
  SimSink parent;
  const SimRun *run;
  SimOutput *output;
  guint *roots; /* by rank: of the collective that it is leaving, counted from 1 */
} PajeSink;

static const struct {
  const char *kind, *id, *fields;
} record_kinds[] = {
    {"DefineContainerType", DEFINE_CONTAINER_TYPE, "Alias Type Name"},
    {"DefineStateType", DEFINE_STATE_TYPE, "Alias Type Name"},
    {"DefineEventType", DEFINE_EVENT_TYPE, "Alias Type Name"},
    {"DefineVariableType", DEFINE_VARIABLE_TYPE, "Alias Type Name Color:color"},
    {"DefineLinkType", DEFINE_LINK_TYPE, "Alias Type StartContainerType EndContainerType Name"},
    {"DefineEntityValue", DEFINE_VALUE, "Alias Type Name Color:color"},
    {"CreateContainer", CREATE_CONTAINER, "Time:date Alias Type Container Name"},
    {"DestroyContainer", DESTROY_CONTAINER, "Time:date Type Name"},
    {"SetVariable", SET_VARIABLE, "Time:date Type Container Value:double"},
    {"PushState", PUSH_STATE, "Time:date Type Container Value"},
    {"PopState", POP_STATE, "Time:date Type Container"},
    {"PopState", POP_ROOTED_STATE, "Time:date Type Container Root:int"},
    {"StartLink", START_LINK, "Time:date Type Container Value StartContainer Key Size:int"},
    {"EndLink", END_LINK, "Time:date Type Container Value EndContainer Key"},
    {"NewEvent", NEW_EVENT, "Time:date Type Container Value"},
};

static const char *const useful_colors[] = {
    "0.27 0.47 0.67", "0.40 0.80 0.93", "0.13 0.53 0.20", "0.27 0.67 0.60",
    "0.20 0.13 0.53", "0.60 0.73 0.87", "0.53 0.73 0.40",
};
static const char *const mpi_colors[] = {
    "0.93 0.40 0.47", "0.93 0.60 0.20", "0.80 0.20 0.07", "0.80 0.73 0.27", "0.67 0.20 0.47",
};

static void define_record_kinds(SimOutput *output) {
  for (gsize i = 0; i < G_N_ELEMENTS(record_kinds); i++) {
    sim_output_printf(output, "%%EventDef Paje%s %s\n", record_kinds[i].kind, record_kinds[i].id);
    g_auto(GStrv) fields = g_strsplit(record_kinds[i].fields, " ", -1);
    for (char **field = fields; *field; field++) {
      g_auto(GStrv) parts = g_strsplit(*field, ":", 2);
      sim_output_printf(output, "%% %s %s\n", parts[0], parts[1] ? parts[1] : "string");
    }
    sim_output_text(output, "%EndEventDef\n");
  }
}

/* `definition` is a record id, `alias` the letter before each index. */
static void define_each(SimOutput *output, const char *definition, char alias, const char *type,
                        const GPtrArray *names) {
  for (guint i = 0; i < names->len; i++)
    sim_output_printf(output, "%s %c%u %s %s \"%s\"\n", definition, alias, i, type,
                      (const char *)names->pdata[i],
                      useful_colors[i % G_N_ELEMENTS(useful_colors)]);
}

static void define_types(SimOutput *output, const SimRun *run) {
  sim_output_text(output, DEFINE_CONTAINER_TYPE " N 0 Node\n");
  sim_output_text(output, DEFINE_CONTAINER_TYPE " R N Rank\n");
  sim_output_text(output, DEFINE_STATE_TYPE " ST R " SIM_STATE_TYPE "\n");
  sim_output_text(output, DEFINE_EVENT_TYPE " E R " SIM_EVENT_TYPE "\n");
  sim_output_text(output, DEFINE_LINK_TYPE " L 0 R R Message\n");
  sim_output_text(output, DEFINE_VALUE " ptp L p2p \"0.2 0.2 0.2\"\n");
  define_each(output, DEFINE_VARIABLE_TYPE, 'C', "R", run->counters);
  define_each(output, DEFINE_VARIABLE_TYPE, 'G', "R", run->gauges);
  define_each(output, DEFINE_VALUE, 'm', "E", run->markers);
  for (guint i = 0; i < run->states->len; i++) {
    const SimState *state = sim_run_get_state(run, i);
    const char *color = state->category == SIM_CATEGORY_USEFUL
                            ? useful_colors[i % G_N_ELEMENTS(useful_colors)]
                            : mpi_colors[i % G_N_ELEMENTS(mpi_colors)];
    sim_output_printf(output, DEFINE_VALUE " st%u ST %s \"%s\"\n", i, state->name, color);
  }
}

static void create_containers(SimOutput *output, const SimRun *run) {
  for (guint node = 0; node < sim_run_count_nodes(run); node++)
    sim_output_printf(output, CREATE_CONTAINER " 0 n%u N 0 " SIM_NODE_NAME "\n", node, node);
  for (guint rank = 0; rank < run->n_ranks; rank++)
    sim_output_printf(output, CREATE_CONTAINER " 0 r%u R n%u " SIM_RANK_NAME "\n", rank,
                      sim_node_of(rank), rank);
}

static void set_variable(SimOutput *output, SimTime time, const char *alias, guint index,
                         guint rank, guint64 value) {
  sim_output_seconds(output, SET_VARIABLE " ", time);
  sim_output_integer(output, alias, index);
  sim_output_integer(output, " r", rank);
  sim_output_integer(output, " ", value);
  sim_output_text(output, "\n");
}

static void write_counters(const PajeSink *self, const SimTransition *transition) {
  for (guint i = 0; i < self->run->counters->len; i++)
    set_variable(self->output, transition->time, " C", i, transition->rank,
                 transition->counters[i]);
}

static void on_enter(SimSink *sink, const SimTransition *transition) {
  PajeSink *self = (PajeSink *)sink;
  write_counters(self, transition);
  sim_output_seconds(self->output, PUSH_STATE " ", transition->time);
  sim_output_integer(self->output, " ST r", transition->rank);
  sim_output_integer(self->output, " st", transition->state);
  sim_output_text(self->output, "\n");
}

static void on_leave(SimSink *sink, const SimTransition *transition) {
  PajeSink *self = (PajeSink *)sink;
  write_counters(self, transition);
  guint *root = &self->roots[transition->rank];
  sim_output_seconds(self->output, *root > 0 ? POP_ROOTED_STATE " " : POP_STATE " ",
                     transition->time);
  sim_output_integer(self->output, " ST r", transition->rank);
  if (*root > 0)
    sim_output_integer(self->output, " ", *root - 1);
  sim_output_text(self->output, "\n");
  *root = 0;
}

static void on_end_collective(SimSink *sink, SimTime time, guint rank, const SimCollective *call) {
  ((PajeSink *)sink)->roots[rank] = sim_collective_has_root(call) ? call->root + 1 : 0;
}

static void on_send(SimSink *sink, const SimMessage *message) {
  SimOutput *output = ((PajeSink *)sink)->output;
  sim_output_seconds(output, START_LINK " ", message->send_started);
  sim_output_integer(output, " L 0 ptp r", message->sender);
  sim_output_integer(output, " k", message->id);
  sim_output_integer(output, " ", message->bytes);
  sim_output_text(output, "\n");
}

static void on_receive(SimSink *sink, const SimMessage *message) {
  SimOutput *output = ((PajeSink *)sink)->output;
  sim_output_seconds(output, END_LINK " ", message->receive_completed);
  sim_output_integer(output, " L 0 ptp r", message->receiver);
  sim_output_integer(output, " k", message->id);
  sim_output_text(output, "\n");
}

static void on_sample(SimSink *sink, SimTime time, guint rank, guint gauge, guint64 value) {
  set_variable(((PajeSink *)sink)->output, time, " G", gauge, rank, value);
}

static void on_event(SimSink *sink, SimTime time, guint rank, guint marker) {
  SimOutput *output = ((PajeSink *)sink)->output;
  sim_output_seconds(output, NEW_EVENT " ", time);
  sim_output_integer(output, " E r", rank);
  sim_output_integer(output, " m", marker);
  sim_output_text(output, "\n");
}

static void destroy_containers(SimOutput *output, SimTime end, const char *type_and_alias,
                               guint count) {
  for (guint i = 0; i < count; i++) {
    sim_output_seconds(output, DESTROY_CONTAINER " ", end);
    sim_output_integer(output, type_and_alias, i);
    sim_output_text(output, "\n");
  }
}

static gboolean finish(SimSink *sink, SimTime end, GError **error) {
  g_autofree PajeSink *self = (PajeSink *)sink;
  g_free(self->roots);
  destroy_containers(self->output, end, " R r", self->run->n_ranks);
  destroy_containers(self->output, end, " N n", sim_run_count_nodes(self->run));
  return sim_output_close(self->output, error);
}

SimSink *sim_paje_sink_new(const SimRun *run, const char *path, GError **error) {
  SimOutput *output = sim_output_open(path, error);
  if (!output)
    return NULL;
  define_record_kinds(output);
  define_types(output, run);
  create_containers(output, run);

  PajeSink *self = g_new(PajeSink, 1);
  self->parent = (SimSink){.enter = on_enter,
                           .leave = on_leave,
                           .send = on_send,
                           .receive = on_receive,
                           .end_collective = on_end_collective,
                           .sample = on_sample,
                           .event = on_event,
                           .finish = finish};
  self->run = run;
  self->roots = g_new0(guint, run->n_ranks);
  self->output = output;
  return &self->parent;
}
