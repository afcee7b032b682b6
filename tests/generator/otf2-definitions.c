#include "otf2-definitions.h"

enum {
  GROUP_LOCATIONS,
  GROUP_WORLD
};

typedef struct {
  OTF2_GlobalDefWriter *writer;
  const SimRun *run;
  OTF2_StringRef n_strings, empty;
} Definer;

static const OTF2_RegionRole collective_roles[SIM_N_COLLECTIVES] = {
    [SIM_COLLECTIVE_BARRIER] = OTF2_REGION_ROLE_BARRIER,
    [SIM_COLLECTIVE_BCAST] = OTF2_REGION_ROLE_COLL_ONE2ALL,
    [SIM_COLLECTIVE_REDUCE] = OTF2_REGION_ROLE_COLL_ALL2ONE,
    [SIM_COLLECTIVE_ALLREDUCE] = OTF2_REGION_ROLE_COLL_ALL2ALL,
    [SIM_COLLECTIVE_ALLTOALL] = OTF2_REGION_ROLE_COLL_ALL2ALL,
};

static OTF2_StringRef define_string(Definer *self, const char *text) {
  OTF2_GlobalDefWriter_WriteString(self->writer, self->n_strings, text);
  return self->n_strings++;
}

static void define_system(Definer *self, const guint64 *n_events) {
  const OTF2_SystemTreeNodeRef machine = 0, first_node = 1;
  OTF2_StringRef machine_name = define_string(self, "machine");
  OTF2_StringRef node_class = define_string(self, "node");
  OTF2_StringRef thread_name = define_string(self, "Master thread");
  OTF2_GlobalDefWriter_WriteSystemTreeNode(self->writer, machine, machine_name, machine_name,
                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  for (guint node = 0; node < sim_run_count_nodes(self->run); node++) {
    g_autofree char *name = g_strdup_printf(SIM_NODE_NAME, node);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(self->writer, first_node + node,
                                             define_string(self, name), node_class, machine);
  }
  for (guint rank = 0; rank < self->run->n_ranks; rank++) {
    g_autofree char *name = g_strdup_printf(SIM_RANK_NAME, rank);
    OTF2_GlobalDefWriter_WriteLocationGroup(
        self->writer, rank, define_string(self, name), OTF2_LOCATION_GROUP_TYPE_PROCESS,
        first_node + sim_node_of(rank), OTF2_UNDEFINED_LOCATION_GROUP);
  }
  for (guint rank = 0; rank < self->run->n_ranks; rank++)
    OTF2_GlobalDefWriter_WriteLocation(self->writer, rank, thread_name,
                                       OTF2_LOCATION_TYPE_CPU_THREAD, n_events[rank], rank);
}

static void define_regions(Definer *self) {
  for (guint i = 0; i < self->run->states->len; i++) {
    const SimState *state = sim_run_get_state(self->run, i);
    OTF2_StringRef name = define_string(self, state->name);
    OTF2_RegionRole role = OTF2_REGION_ROLE_FUNCTION;
    if (i < SIM_N_COLLECTIVES)
      role = collective_roles[i];
    else if (state->category == SIM_CATEGORY_POINT_TO_POINT && i != SIM_STATE_WAITALL)
      role = OTF2_REGION_ROLE_POINT2POINT;
    OTF2_Paradigm paradigm =
        state->category == SIM_CATEGORY_USEFUL ? OTF2_PARADIGM_COMPILER : OTF2_PARADIGM_MPI;
    OTF2_GlobalDefWriter_WriteRegion(self->writer, i, name, name, self->empty, role, paradigm,
                                     OTF2_REGION_FLAG_NONE, OTF2_UNDEFINED_STRING, 0, 0);
  }
}

static void define_world(Definer *self) {
  guint n_ranks = self->run->n_ranks;
  g_autofree guint64 *members = g_new(guint64, n_ranks);
  for (guint rank = 0; rank < n_ranks; rank++)
    members[rank] = rank;
  OTF2_GlobalDefWriter_WriteGroup(self->writer, GROUP_LOCATIONS, self->empty,
                                  OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                  OTF2_GROUP_FLAG_NONE, n_ranks, members);
  OTF2_GlobalDefWriter_WriteGroup(self->writer, GROUP_WORLD, self->empty,
                                  OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                  OTF2_GROUP_FLAG_NONE, n_ranks, members);
  OTF2_GlobalDefWriter_WriteComm(self->writer, SIM_OTF2_WORLD,
                                 define_string(self, "MPI_COMM_WORLD"), GROUP_WORLD,
                                 OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}

static void define_member(Definer *self, OTF2_MetricMemberRef member, const char *name,
                          OTF2_MetricType type, OTF2_MetricMode mode) {
  OTF2_GlobalDefWriter_WriteMetricMember(self->writer, member, define_string(self, name),
                                         self->empty, type, mode, OTF2_TYPE_UINT64,
                                         OTF2_BASE_DECIMAL, 0, self->empty);
}

static void define_metrics(Definer *self) {
  const GPtrArray *gauges = self->run->gauges, *counters = self->run->counters;
  for (OTF2_MetricMemberRef i = 0; i < gauges->len; i++) {
    define_member(self, i, gauges->pdata[i], OTF2_METRIC_TYPE_USER, OTF2_METRIC_ABSOLUTE_POINT);
    OTF2_GlobalDefWriter_WriteMetricClass(self->writer, i, 1, &i, OTF2_METRIC_ASYNCHRONOUS,
                                          OTF2_RECORDER_KIND_CPU);
  }
  OTF2_MetricMemberRef members[SIM_MAX_COUNTERS];
  for (guint i = 0; i < counters->len; i++) {
    members[i] = gauges->len + i;
    define_member(self, members[i], counters->pdata[i], OTF2_METRIC_TYPE_PAPI,
                  OTF2_METRIC_ACCUMULATED_START);
  }
  if (counters->len > 0)
    OTF2_GlobalDefWriter_WriteMetricClass(self->writer, sim_otf2_counter_class(self->run),
                                          counters->len, members, OTF2_METRIC_SYNCHRONOUS_STRICT,
                                          OTF2_RECORDER_KIND_CPU);
}

void sim_otf2_write_definitions(OTF2_GlobalDefWriter *writer, const SimRun *run, SimTime end,
                                const guint64 *n_events) {
  Definer self = {.writer = writer, .run = run};
  OTF2_GlobalDefWriter_WriteClockProperties(writer, SIM_SECOND, SIM_OTF2_EPOCH, end,
                                            OTF2_UNDEFINED_TIMESTAMP);
  for (guint i = 0; i < run->markers->len; i++)
    define_string(&self, run->markers->pdata[i]);
  self.empty = define_string(&self, "");
  OTF2_GlobalDefWriter_WriteParameter(writer, SIM_OTF2_MARKER_PARAMETER,
                                      define_string(&self, SIM_EVENT_TYPE),
                                      OTF2_PARAMETER_TYPE_STRING);
  define_system(&self, n_events);
  define_regions(&self);
  define_world(&self);
  define_metrics(&self);
}
