#include "analysis/waiting/call-kinds.h"

#include <string.h>

typedef struct {
  LvCallKind kind;
  const char *names; /* in lower case, each between two '|' */
} Rule;

static const Rule MPI_RULES[] = {
    {LV_CALL_SEND, "|send|rsend|"},
    {LV_CALL_SYNCHRONOUS_SEND, "|ssend|"},
    {LV_CALL_BUFFERED_SEND, "|bsend|"},
    {LV_CALL_SENDRECV, "|sendrecv|sendrecv_replace|"},
    {LV_CALL_RECEIVE, "|recv|mrecv|"},
    {LV_CALL_ISEND, "|isend|irsend|"},
    {LV_CALL_SYNCHRONOUS_ISEND, "|issend|"},
    {LV_CALL_BUFFERED_ISEND, "|ibsend|"},
    {LV_CALL_IRECV, "|irecv|imrecv|"},
    {LV_CALL_START, "|start|startall|isendrecv|isendrecv_replace|"},
    {LV_CALL_WAIT, "|wait|"},
    {LV_CALL_WAIT_ALL, "|waitall|"},
    {LV_CALL_WAIT_SOME, "|waitany|waitsome|"},
    {LV_CALL_TEST, "|test|testall|testany|testsome|"},
    {LV_CALL_INIT, "|init|init_thread|"},
    {LV_CALL_FINALIZE, "|finalize|"},
    {LV_CALL_COMMUNICATOR, "|comm_create|comm_dup|comm_dup_with_info|comm_split|comm_split_type|"
                           "cart_create|cart_sub|graph_create|dist_graph_create|"
                           "dist_graph_create_adjacent|intercomm_create|intercomm_merge|"},
    {LV_CALL_BARRIER, "|barrier|"},
    {LV_CALL_ALL_TO_ALL,
     "|allreduce|allgather|allgatherv|alltoall|reduce_scatter|reduce_scatter_block|"},
    {LV_CALL_ONE_TO_ALL, "|bcast|scatter|scatterv|"},
    {LV_CALL_ALL_TO_ONE, "|reduce|gather|gatherv|"},
    {LV_CALL_SCAN, "|scan|exscan|"},
};

/* Paraver's states, for traces that have no calls, and those of EZTrace's Pajé files. */
static const Rule STATE_RULES[] = {
    {LV_CALL_SEND, "|blocking send|sending|"},
    {LV_CALL_SENDRECV, "|send receive|sendrecv|"},
    {LV_CALL_RECEIVE, "|waiting a message|receiving|"},
    {LV_CALL_ISEND, "|immediate send|"},
    {LV_CALL_IRECV, "|immediate receive|"},
    {LV_CALL_WAIT_SOME, "|wait/waitall|"},
    {LV_CALL_TEST, "|test/probe|"},
    {LV_CALL_OTHER_COLLECTIVE, "|group communication|"},
};

static LvCallKind match(const Rule *rules, size_t n_rules, const char *name) {
  g_autofree char *word = g_strconcat("|", name, "|", NULL);
  for (size_t i = 0; i < n_rules; i++)
    if (strstr(rules[i].names, word))
      return rules[i].kind;
  return LV_CALL_NONE;
}

static LvCallKind kind_of_mpi(char *operation, LvCategory category) {
  /* Fortran's bindings end in an underscore, and those for large counts in "_c". */
  if (g_str_has_suffix(operation, "_") || g_str_has_suffix(operation, "_c"))
    *strrchr(operation, '_') = '\0';
  const LvCallKind kind = match(MPI_RULES, G_N_ELEMENTS(MPI_RULES), operation);
  if (kind != LV_CALL_NONE)
    return kind;
  if (category != LV_CATEGORY_MPI_COLLECTIVE || g_str_has_suffix(operation, "_init"))
    return LV_CALL_OTHER_MPI;
  return operation[0] == 'i' ? LV_CALL_NONBLOCKING_COLLECTIVE : LV_CALL_OTHER_COLLECTIVE;
}

LvCallKind lv_call_kind_of(const LvTrace *trace, const LvValue *value) {
  if (value->category < LV_CATEGORY_MPI_POINT_TO_POINT || value->category > LV_CATEGORY_IO)
    return LV_CALL_NONE;
  g_autofree char *name = g_ascii_strdown(lv_trace_string(trace, value->name), -1);
  if (value->category == LV_CATEGORY_OPENMP)
    return strstr(name, "barrier") ? LV_CALL_OMP_BARRIER : LV_CALL_NONE;
  if (g_str_has_prefix(name, "mpi_") || g_str_has_prefix(name, "pmpi_"))
    return kind_of_mpi(strchr(name, '_') + 1, value->category);
  return match(STATE_RULES, G_N_ELEMENTS(STATE_RULES), name);
}
