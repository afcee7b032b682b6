#include "paraver-labels.h"

#include "output.h"

#define FIRST_FUNCTION_VALUE 3 /* after End, Unresolved and _NOT_Found */
#define PAPI_PRESETS 42000000

enum {
  IDLE = 0,
  RUNNING = 1,
  WAITING_MESSAGE = 3,
  BLOCKING_SEND = 4,
  SYNCHRONIZATION = 5,
  WAIT = 8,
  IMMEDIATE_SEND = 10,
  IMMEDIATE_RECEIVE = 11,
  GROUP_COMMUNICATION = 13,
  OTHERS = 15,
};

static const struct {
  guint code;
  const char *name, *color;
} thread_states[] = {
    {IDLE, "Idle", "117,195,255"},
    {RUNNING, "Running", "0,0,255"},
    {WAITING_MESSAGE, "Waiting a message", "255,0,0"},
    {BLOCKING_SEND, "Blocking Send", "255,0,174"},
    {SYNCHRONIZATION, "Synchronization", "179,0,0"},
    {WAIT, "Wait/WaitAll", "235,0,0"},
    {IMMEDIATE_SEND, "Immediate Send", "255,0,255"},
    {IMMEDIATE_RECEIVE, "Immediate Receive", "100,100,177"},
    {GROUP_COMMUNICATION, "Group Communication", "255,144,26"},
    {OTHERS, "Others", "192,224,0"},
};

static const SimPrvCall mpi_calls[SIM_STATE_MAIN] = {
    [SIM_COLLECTIVE_BARRIER] = {SIM_PRV_COLLECTIVE, 8, SYNCHRONIZATION},
    [SIM_COLLECTIVE_BCAST] = {SIM_PRV_COLLECTIVE, 7, GROUP_COMMUNICATION},
    [SIM_COLLECTIVE_REDUCE] = {SIM_PRV_COLLECTIVE, 9, GROUP_COMMUNICATION},
    [SIM_COLLECTIVE_ALLREDUCE] = {SIM_PRV_COLLECTIVE, 10, GROUP_COMMUNICATION},
    [SIM_COLLECTIVE_ALLTOALL] = {SIM_PRV_COLLECTIVE, 11, GROUP_COMMUNICATION},
    [SIM_STATE_SEND] = {SIM_PRV_POINT_TO_POINT, 1, BLOCKING_SEND},
    [SIM_STATE_RECV] = {SIM_PRV_POINT_TO_POINT, 2, WAITING_MESSAGE},
    [SIM_STATE_ISEND] = {SIM_PRV_POINT_TO_POINT, 3, IMMEDIATE_SEND},
    [SIM_STATE_IRECV] = {SIM_PRV_POINT_TO_POINT, 4, IMMEDIATE_RECEIVE},
    [SIM_STATE_WAITALL] = {SIM_PRV_POINT_TO_POINT, 6, WAIT},
    [SIM_STATE_INIT] = {SIM_PRV_OTHER_MPI, 31, OTHERS},
    [SIM_STATE_FINALIZE] = {SIM_PRV_OTHER_MPI, 32, OTHERS},
};

/* In the order of the simulation's counters. */
static const struct {
  guint preset;
  const char *description;
} counters[SIM_MAX_COUNTERS] = {
    {59, "Total cycles"},       {50, "Instr completed"}, {53, "Loads"},
    {55, "Branches"},           {0, "L1D cache misses"}, {2, "L2D cache misses"},
    {46, "Cond br mspredictd"}, {8, "L3 cache misses"},
};

SimPrvCall sim_prv_get_call(guint state) {
  if (state < SIM_STATE_MAIN)
    return mpi_calls[state];
  return (SimPrvCall){SIM_PRV_USER_FUNCTION, FIRST_FUNCTION_VALUE + state - SIM_STATE_MAIN,
                      RUNNING};
}

guint sim_prv_get_counter_type(guint counter) {
  return PAPI_PRESETS + counters[counter].preset;
}

static void label_states(SimOutput *output) {
  sim_output_text(output, "DEFAULT_OPTIONS\n\nLEVEL               THREAD\n"
                          "UNITS               NANOSEC\n\n\nSTATES\n");
  for (gsize i = 0; i < G_N_ELEMENTS(thread_states); i++)
    sim_output_printf(output, "%u    %s\n", thread_states[i].code, thread_states[i].name);
  sim_output_text(output, "\n\nSTATES_COLOR\n");
  for (gsize i = 0; i < G_N_ELEMENTS(thread_states); i++)
    sim_output_printf(output, "%u    {%s}\n", thread_states[i].code, thread_states[i].color);
}

static void begin_types(SimOutput *output) {
  sim_output_text(output, "\n\nEVENT_TYPE\n");
}

static void label_type(SimOutput *output, guint type, const char *label) {
  sim_output_printf(output, "0    %u    %s\n", type, label);
}

static void label_calls(SimOutput *output, const SimRun *run, guint type) {
  sim_output_printf(output, "VALUES\n0   %s\n",
                    type == SIM_PRV_USER_FUNCTION ? "End" : "Outside MPI");
  for (guint state = 0; state < run->states->len; state++) {
    SimPrvCall call = sim_prv_get_call(state);
    if (call.type == type)
      sim_output_printf(output, "%u   %s\n", call.value, sim_run_get_state(run, state)->name);
  }
}

static void label_call_type(SimOutput *output, const SimRun *run, guint type, const char *label) {
  begin_types(output);
  label_type(output, type, label);
  label_calls(output, run, type);
}

static void label_callers(SimOutput *output, const SimRun *run) {
  begin_types(output);
  for (guint depth = 1; depth <= run->n_callers; depth++)
    sim_output_printf(output, "0    %u    Caller at level %u\n", SIM_PRV_CALLER + depth, depth);
  label_calls(output, run, SIM_PRV_USER_FUNCTION);
  begin_types(output);
  for (guint depth = 1; depth <= run->n_callers; depth++)
    sim_output_printf(output, "0    %u    Caller line at level %u\n", SIM_PRV_CALLER_LINE + depth,
                      depth);
  sim_output_text(output, "VALUES\n0   End\n");
  for (guint state = SIM_STATE_MAIN; state < run->states->len; state++)
    sim_output_printf(output, "%u   %u (solver.c, solver)\n", sim_prv_get_call(state).value,
                      10 * state);
}

static void label_numbers(SimOutput *output, const SimRun *run) {
  begin_types(output);
  label_type(output, SIM_PRV_BYTES_SENT, "Send Size in MPI Global OP");
  label_type(output, SIM_PRV_BYTES_RECEIVED, "Recv Size in MPI Global OP");
  label_type(output, SIM_PRV_IS_ROOT, "Root in MPI Global OP");
  label_type(output, SIM_PRV_COMMUNICATOR, "Communicator in MPI Global OP");
  if (run->counters->len > 0)
    begin_types(output);
  for (guint i = 0; i < run->counters->len; i++)
    sim_output_printf(output, "7  %u %s [%s]\n", sim_prv_get_counter_type(run->counter_kinds[i]),
                      (const char *)run->counters->pdata[i],
                      counters[run->counter_kinds[i]].description);
  for (guint i = 0; i < run->gauges->len; i++) {
    begin_types(output);
    label_type(output, SIM_PRV_FIRST_GAUGE + i, run->gauges->pdata[i]);
  }
}

static void write_pcf(SimOutput *output, const SimRun *run) {
  label_states(output);
  label_call_type(output, run, SIM_PRV_POINT_TO_POINT, "MPI Point-to-point");
  label_call_type(output, run, SIM_PRV_COLLECTIVE, "MPI Collective Comm");
  label_call_type(output, run, SIM_PRV_OTHER_MPI, "MPI Other");
  label_call_type(output, run, SIM_PRV_USER_FUNCTION, "User function");
  if (run->n_callers > 0)
    label_callers(output, run);
  label_numbers(output, run);
  begin_types(output);
  label_type(output, SIM_PRV_MARKER, SIM_EVENT_TYPE);
  sim_output_text(output, "VALUES\n");
  for (guint i = 0; i < run->markers->len; i++)
    sim_output_printf(output, "%u   %s\n", i + 1, (const char *)run->markers->pdata[i]);
}

static void write_row(SimOutput *output, const SimRun *run) {
  sim_output_printf(output, "LEVEL CPU SIZE %u\n", run->n_ranks);
  for (guint rank = 0; rank < run->n_ranks; rank++)
    sim_output_printf(output, "%u." SIM_NODE_NAME "\n", rank % SIM_RANKS_PER_NODE + 1,
                      sim_node_of(rank));
  sim_output_printf(output, "\nLEVEL NODE SIZE %u\n", sim_run_count_nodes(run));
  for (guint node = 0; node < sim_run_count_nodes(run); node++)
    sim_output_printf(output, SIM_NODE_NAME "\n", node);
  static const char *const levels[] = {"TASK", "THREAD"};
  for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
    sim_output_printf(output, "\nLEVEL %s SIZE %u\n", levels[i], run->n_ranks);
    for (guint rank = 0; rank < run->n_ranks; rank++)
      sim_output_printf(output, SIM_RANK_NAME "\n", rank);
  }
}

static gboolean write_file(const SimRun *run, const char *stem, const char *suffix,
                           void (*write)(SimOutput *, const SimRun *), GError **error) {
  g_autofree char *path = g_strconcat(stem, suffix, NULL);
  SimOutput *output = sim_output_open(path, error);
  if (!output)
    return FALSE;
  write(output, run);
  return sim_output_close(output, error);
}

gboolean sim_prv_write_labels(const SimRun *run, const char *stem, GError **error) {
  return write_file(run, stem, ".pcf", write_pcf, error) &&
         write_file(run, stem, ".row", write_row, error);
}
