/* Adds up a run's true figures record by record, sharing no code with the product. Keys follow the
 * columns of loomview-cli. */
#include "planted.h"
#include "sink.h"

/* Starts each tally, and is its key in a hash table. */
typedef struct {
  guint rank, item;
} Key;

typedef struct {
  Key key; /* item: state */
  guint open_calls;
  guint64 calls;
  SimTime inclusive, exclusive, min, max;
  guint64 counts[]; /* exclusive, for each counter */
} StateTally;

typedef struct {
  Key key; /* rank: sender, item: receiver */
  guint64 count, bytes;
} PairTally;

typedef struct {
  Key key; /* item: gauge */
  guint64 samples, min, max, last;
} GaugeTally;

typedef struct {
  StateTally *tally;
  SimTime entered;
} Frame;

typedef struct {
  GArray *stack; /* Frame */
  SimTime last_transition;
  guint64 *last_counts;
} Rank;

typedef struct {
  SimSink parent;
  const SimRun *run;
  SimOutput *output;
  Rank *ranks;
  GHashTable *states, *pairs, *gauges;
  guint64 n_states, n_events, n_messages, n_collectives;
} TruthSink;

typedef void WriteRow(const TruthSink *self, gconstpointer tally);

static guint hash_key(gconstpointer data) {
  const Key *key = data;
  return key->rank * 2654435761U + key->item;
}

static int compare_keys(gconstpointer left, gconstpointer right) {
  const Key *a = left, *b = right;
  return a->rank != b->rank ? (int)a->rank - (int)b->rank : (int)a->item - (int)b->item;
}

static gboolean keys_equal(gconstpointer a, gconstpointer b) {
  return compare_keys(a, b) == 0;
}

static GHashTable *tallies_new(void) {
  return g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
}

static gpointer find_tally(GHashTable *tallies, Key key, gsize size) {
  Key *tally = g_hash_table_lookup(tallies, &key);
  if (!tally) {
    tally = g_malloc0(size);
    *tally = key;
    g_hash_table_add(tallies, tally);
  }
  return tally;
}

static StateTally *find_state_tally(const TruthSink *self, GHashTable *tallies, Key key) {
  return find_tally(tallies, key, sizeof(StateTally) + self->run->counters->len * sizeof(guint64));
}

static void add_calls(StateTally *tally, guint64 calls, SimTime min, SimTime max) {
  tally->min = tally->calls ? MIN(tally->min, min) : min;
  tally->max = MAX(tally->max, max);
  tally->calls += calls;
}

/* Gives what has passed since the rank's last transition to its innermost state. */
static Rank *charge_innermost(TruthSink *self, const SimTransition *transition) {
  Rank *rank = &self->ranks[transition->rank];
  guint n_counters = self->run->counters->len;
  if (rank->stack->len > 0) {
    StateTally *tally = g_array_index(rank->stack, Frame, rank->stack->len - 1).tally;
    tally->exclusive += transition->time - rank->last_transition;
    for (guint i = 0; i < n_counters; i++)
      tally->counts[i] += transition->counters[i] - rank->last_counts[i];
  }
  rank->last_transition = transition->time;
  for (guint i = 0; i < n_counters; i++)
    rank->last_counts[i] = transition->counters[i];
  return rank;
}

static void on_enter(SimSink *sink, const SimTransition *transition) {
  TruthSink *self = (TruthSink *)sink;
  Rank *rank = charge_innermost(self, transition);
  Frame frame = {find_state_tally(self, self->states, (Key){transition->rank, transition->state}),
                 transition->time};
  frame.tally->open_calls++;
  g_array_append_val(rank->stack, frame);
  self->n_states++;
}

static void on_leave(SimSink *sink, const SimTransition *transition) {
  GArray *stack = charge_innermost((TruthSink *)sink, transition)->stack;
  Frame frame = g_array_index(stack, Frame, stack->len - 1);
  g_array_set_size(stack, stack->len - 1);
  SimTime duration = transition->time - frame.entered;
  add_calls(frame.tally, 1, duration, duration);
  /* A recursive call's time is already part of the outermost call. */
  if (--frame.tally->open_calls == 0)
    frame.tally->inclusive += duration;
}

static void on_send(SimSink *sink, const SimMessage *message) {
  Key key = {message->sender, message->receiver};
  PairTally *pair = find_tally(((TruthSink *)sink)->pairs, key, sizeof *pair);
  pair->count++;
  pair->bytes += message->bytes;
}

static void on_receive(SimSink *sink, const SimMessage *message) {
  ((TruthSink *)sink)->n_messages++;
}

static void on_end_collective(SimSink *sink, SimTime time, guint rank, const SimCollective *call) {
  ((TruthSink *)sink)->n_collectives += rank == call->root;
}

static void on_sample(SimSink *sink, SimTime time, guint rank, guint gauge, guint64 value) {
  GaugeTally *tally = find_tally(((TruthSink *)sink)->gauges, (Key){rank, gauge}, sizeof *tally);
  tally->min = tally->samples ? MIN(tally->min, value) : value;
  tally->max = MAX(tally->max, value);
  tally->last = value;
  tally->samples++;
}

static void on_event(SimSink *sink, SimTime time, guint rank, guint marker) {
  ((TruthSink *)sink)->n_events++;
}

static GHashTable *sum_over_ranks(const TruthSink *self) {
  GHashTable *totals = tallies_new();
  GHashTableIter iter;
  gpointer entry;
  for (g_hash_table_iter_init(&iter, self->states); g_hash_table_iter_next(&iter, &entry, NULL);) {
    const StateTally *tally = entry;
    StateTally *total = find_state_tally(self, totals, (Key){0, tally->key.item});
    add_calls(total, tally->calls, tally->min, tally->max);
    total->inclusive += tally->inclusive;
    total->exclusive += tally->exclusive;
    for (guint i = 0; i < self->run->counters->len; i++)
      total->counts[i] += tally->counts[i];
  }
  return totals;
}

static void write_state(const TruthSink *self, gconstpointer row) {
  const StateTally *tally = row;
  SimOutput *output = self->output;
  sim_output_printf(output, "\"state\": \"%s\"",
                    sim_run_get_state(self->run, tally->key.item)->name);
  sim_output_integer(output, ", \"calls\": ", tally->calls);
  sim_output_seconds(output, ", \"inclusive\": ", tally->inclusive);
  sim_output_seconds(output, ", \"exclusive\": ", tally->exclusive);
  sim_output_seconds(output, ", \"min\": ", tally->min);
  sim_output_seconds(output, ", \"max\": ", tally->max);
  sim_output_text(output, ", \"counters\": {");
  for (guint i = 0; i < self->run->counters->len; i++)
    sim_output_printf(output, "%s\"%s\": %" G_GUINT64_FORMAT, i ? ", " : "",
                      (const char *)self->run->counters->pdata[i], tally->counts[i]);
  sim_output_text(output, "}");
}

static void write_container_state(const TruthSink *self, gconstpointer row) {
  sim_output_container(self->output, "container", ((const Key *)row)->rank);
  write_state(self, row);
}

static void write_pair(const TruthSink *self, gconstpointer row) {
  const PairTally *pair = row;
  sim_output_container(self->output, "sender", pair->key.rank);
  sim_output_container(self->output, "receiver", pair->key.item);
  sim_output_integer(self->output, "\"count\": ", pair->count);
  sim_output_integer(self->output, ", \"bytes\": ", pair->bytes);
}

static void write_gauge(const TruthSink *self, gconstpointer row) {
  const GaugeTally *tally = row;
  sim_output_container(self->output, "container", tally->key.rank);
  sim_output_printf(self->output, "\"gauge\": \"%s\"",
                    (const char *)self->run->gauges->pdata[tally->key.item]);
  sim_output_integer(self->output, ", \"samples\": ", tally->samples);
  sim_output_integer(self->output, ", \"min\": ", tally->min);
  sim_output_integer(self->output, ", \"max\": ", tally->max);
  sim_output_integer(self->output, ", \"last\": ", tally->last);
}

static void write_table(const TruthSink *self, const char *name, GHashTable *tallies,
                        WriteRow *write_row) {
  g_autoptr(GList) rows = g_list_sort(g_hash_table_get_keys(tallies), compare_keys);
  sim_output_printf(self->output, ",\n\"%s\": [", name);
  for (const GList *row = rows; row; row = row->next) {
    sim_output_text(self->output, "\n  {");
    write_row(self, row->data);
    sim_output_text(self->output, row->next ? "}," : "}\n");
  }
  sim_output_text(self->output, "]");
}

static void write_counter_totals(const TruthSink *self) {
  sim_output_text(self->output, ",\n\"counters\": {");
  for (guint i = 0; i < self->run->counters->len; i++) {
    guint64 total = 0;
    for (guint rank = 0; rank < self->run->n_ranks; rank++)
      total += self->ranks[rank].last_counts[i];
    sim_output_printf(self->output, "%s\"%s\": %" G_GUINT64_FORMAT, i ? ", " : "",
                      (const char *)self->run->counters->pdata[i], total);
  }
  sim_output_text(self->output, "}");
}

static gboolean finish(SimSink *sink, SimTime end, GError **error) {
  g_autofree TruthSink *self = (TruthSink *)sink;
  g_autoptr(GHashTable) totals = sum_over_ranks(self);
  SimOutput *output = self->output;
  sim_output_seconds(output, "{\n\"duration\": ", end);
  sim_output_integer(output,
                     ",\n\"containers\": ", self->run->n_ranks + sim_run_count_nodes(self->run));
  sim_output_integer(output, ",\n\"states\": ", self->n_states);
  sim_output_integer(output, ",\n\"events\": ", self->n_events);
  sim_output_integer(output, ",\n\"messages\": ", self->n_messages);
  sim_output_integer(output, ",\n\"collectives\": ", self->n_collectives);
  write_counter_totals(self);
  write_table(self, "by_state", totals, write_state);
  write_table(self, "by_container", self->states, write_container_state);
  write_table(self, "pairs", self->pairs, write_pair);
  write_table(self, "gauges", self->gauges, write_gauge);
  sim_planted_write(self->run->planted, output);
  sim_output_text(output, "\n}\n");

  for (guint rank = 0; rank < self->run->n_ranks; rank++) {
    g_array_unref(self->ranks[rank].stack);
    g_free(self->ranks[rank].last_counts);
  }
  g_free(self->ranks);
  g_hash_table_unref(self->states);
  g_hash_table_unref(self->pairs);
  g_hash_table_unref(self->gauges);
  return sim_output_close(output, error);
}

SimSink *sim_truth_sink_new(const SimRun *run, const char *path, GError **error) {
  SimOutput *output = sim_output_open(path, error);
  if (!output)
    return NULL;
  TruthSink *self = g_new0(TruthSink, 1);
  self->parent = (SimSink){.enter = on_enter,
                           .leave = on_leave,
                           .send = on_send,
                           .receive = on_receive,
                           .end_collective = on_end_collective,
                           .sample = on_sample,
                           .event = on_event,
                           .finish = finish};
  self->run = run;
  self->output = output;
  self->states = tallies_new();
  self->pairs = tallies_new();
  self->gauges = tallies_new();
  self->ranks = g_new0(Rank, run->n_ranks);
  for (guint rank = 0; rank < run->n_ranks; rank++) {
    self->ranks[rank].stack = g_array_new(FALSE, FALSE, sizeof(Frame));
    self->ranks[rank].last_counts = g_new0(guint64, run->counters->len);
  }
  return &self->parent;
}
