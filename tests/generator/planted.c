#include "planted.h"

typedef struct {
  SimTime sent, length;
} LateMessage;

typedef struct {
  guint64 counts[SIM_N_WAIT_KINDS];
  SimTime times[SIM_N_WAIT_KINDS];
  SimTime wrong_order;
  GArray *late_messages; /* LateMessage, oldest first: those still in the right order */
} Rank;

struct SimPlanted {
  guint n_ranks, slow_rank;
  Rank *ranks;
  GHashTable *delays; /* a state's name → SimTime */
};

SimPlanted *sim_planted_new(guint n_ranks) {
  SimPlanted *planted = g_new(SimPlanted, 1);
  *planted = (SimPlanted){.n_ranks = n_ranks,
                          .ranks = g_new0(Rank, n_ranks),
                          .delays = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
  for (guint rank = 0; rank < n_ranks; rank++)
    planted->ranks[rank].late_messages = g_array_new(FALSE, FALSE, sizeof(LateMessage));
  return planted;
}

void sim_planted_free(SimPlanted *planted) {
  for (guint rank = 0; rank < planted->n_ranks; rank++)
    g_array_unref(planted->ranks[rank].late_messages);
  g_hash_table_unref(planted->delays);
  g_free(planted->ranks);
  g_free(planted);
}

void sim_planted_wait(SimPlanted *planted, guint rank, SimWaitKind kind, SimTime from,
                      SimTime until) {
  Rank *self = &planted->ranks[rank];
  if (until <= from)
    return;
  self->counts[kind]++;
  self->times[kind] += until - from;
  if (kind == SIM_WAIT_LATE_SENDER)
    g_array_append_vals(self->late_messages, &(LateMessage){until, until - from}, 1);
}

void sim_planted_receive(SimPlanted *planted, guint rank, SimTime sent) {
  Rank *self = &planted->ranks[rank];
  GArray *late = self->late_messages;
  while (late->len > 0 && g_array_index(late, LateMessage, late->len - 1).sent > sent) {
    self->wrong_order += g_array_index(late, LateMessage, late->len - 1).length;
    g_array_set_size(late, late->len - 1);
  }
}

void sim_planted_settle(SimPlanted *planted, SimTime time) {
  for (guint rank = 0; rank < planted->n_ranks; rank++) {
    GArray *late = planted->ranks[rank].late_messages;
    guint n_settled = 0;
    while (n_settled < late->len && g_array_index(late, LateMessage, n_settled).sent <= time)
      n_settled++;
    g_array_remove_range(late, 0, n_settled);
  }
}

void sim_planted_delay(SimPlanted *planted, guint rank, const char *state, SimTime extra) {
  SimTime *sum = g_hash_table_lookup(planted->delays, state);
  if (!sum) {
    sum = g_new0(SimTime, 1);
    g_hash_table_insert(planted->delays, (char *)state, sum);
  }
  *sum += extra;
  planted->slow_rank = rank;
}

static void write_waits(const SimPlanted *planted, SimOutput *output) {
  static const char *const names[SIM_N_WAIT_KINDS] = {
      "late_sender", "late_receiver", "wait_barrier", "wait_nxn", "late_broadcast", "early_reduce",
  };
  const char *separator = "";
  sim_output_text(output, ",\n\"waits\": [");
  for (guint rank = 0; rank < planted->n_ranks; rank++) {
    const Rank *self = &planted->ranks[rank];
    for (guint kind = 0; kind < SIM_N_WAIT_KINDS; kind++) {
      if (self->counts[kind] == 0)
        continue;
      sim_output_printf(output, "%s\n  {", separator);
      sim_output_container(output, "container", rank);
      sim_output_printf(output, "\"kind\": \"%s\"", names[kind]);
      sim_output_integer(output, ", \"count\": ", self->counts[kind]);
      sim_output_seconds(output, ", \"time\": ", self->times[kind]);
      if (kind == SIM_WAIT_LATE_SENDER)
        sim_output_seconds(output, ", \"wrong_order\": ", self->wrong_order);
      sim_output_text(output, "}");
      separator = ",";
    }
  }
  sim_output_text(output, "\n]");
}

/* The state in which the slow rank lost most time. */
static void write_cause(const SimPlanted *planted, SimOutput *output) {
  g_autoptr(GList) states =
      g_list_sort(g_hash_table_get_keys(planted->delays), (GCompareFunc)strcmp);
  const char *worst = NULL;
  SimTime most = 0;
  for (const GList *state = states; state; state = state->next) {
    const SimTime *extra = g_hash_table_lookup(planted->delays, state->data);
    if (*extra > most) {
      most = *extra;
      worst = state->data;
    }
  }
  sim_output_text(output, worst ? ",\n\"cause\": {" : ",\n\"cause\": null");
  if (!worst)
    return;
  sim_output_container(output, "container", planted->slow_rank);
  sim_output_printf(output, "\"state\": \"%s\"", worst);
  sim_output_seconds(output, ", \"extra\": ", most);
  sim_output_text(output, "}");
}

void sim_planted_write(const SimPlanted *planted, SimOutput *output) {
  write_waits(planted, output);
  write_cause(planted, output);
}
