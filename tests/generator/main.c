/* loomview-generate: simulates an MPI run, and writes its trace and its true figures. */
#include "shapes.h"

#include <stdlib.h>

#define EXIT_USAGE 2
#define MAX_RANKS 1000000
#define MAX_RECORDS 1e12
#define MAX_CALLERS 100
#define MAX_SLOW_FACTOR 1000
#define SHAPE_DEFAULT (-1)

static const struct {
  const char *name;
  SimSinkNew *sink_new;
} formats[] = {
    {"paje", sim_paje_sink_new},
#ifdef HAVE_OTF2
    {"otf2", sim_otf2_sink_new},
#endif
    {"paraver", sim_paraver_sink_new},
};

typedef struct {
  const SimShape *shape;
  SimSinkNew *sink_new;
  SimSettings settings;
  guint64 n_records;
  char *trace_path, *truth_path;
} Request;

static const SimShape *find_shape(const char *name) {
  for (const SimShape *shape = sim_shapes; shape->name; shape++)
    if (g_str_equal(shape->name, name))
      return shape;
  return NULL;
}

static SimSinkNew *find_format(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_str_equal(formats[i].name, name))
      return formats[i].sink_new;
  return NULL;
}

static char *describe_choices(void) {
  GString *text = g_string_new("Shapes:\n");
  for (const SimShape *shape = sim_shapes; shape->name; shape++)
    g_string_append_printf(text, "  %-9s %5u ranks  %s\n", shape->name, shape->default_ranks,
                           shape->summary);
  g_string_append(text, "\nFormats:\n");
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    g_string_append_printf(text, "  %s\n", formats[i].name);
  return g_string_free(text, FALSE);
}

static gboolean refuse(GError **error, const char *reason) {
  g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, reason);
  return FALSE;
}

static gboolean check_request(const Request *request, GError **error) {
  const SimSettings *settings = &request->settings;
  if (!request->sink_new)
    return refuse(error, "Unknown format; --help lists them");
  if (!request->trace_path && !request->truth_path)
    return refuse(error, "Give --output, --truth or both");
  if (settings->n_ranks < 1 || settings->n_ranks > MAX_RANKS)
    return refuse(error, "--ranks must be from 1 to " G_STRINGIFY(MAX_RANKS));
  if (settings->n_counters > SIM_MAX_COUNTERS)
    return refuse(error, "--counters must be from 0 to " G_STRINGIFY(SIM_MAX_COUNTERS));
  if (settings->sets.n_sets > 1 && request->sink_new != sim_paraver_sink_new)
    return refuse(error, "Only Paraver has sets of counters that rotate");
  if (settings->n_callers > MAX_CALLERS)
    return refuse(error, "--callers must be from 0 to " G_STRINGIFY(MAX_CALLERS));
  if (settings->slow_rank >= (int)settings->n_ranks)
    return refuse(error, "--slow-rank must be one of the ranks");
  if (!(settings->slow_factor > 0 && settings->slow_factor <= MAX_SLOW_FACTOR))
    return refuse(error, "--slow-factor must be above 0, up to " G_STRINGIFY(MAX_SLOW_FACTOR));
  return TRUE;
}

static gboolean parse_request(Request *request, int argc, char **argv, GError **error) {
  g_autofree char *shape = NULL, *format = NULL, *choices = describe_choices();
  int n_ranks = SHAPE_DEFAULT, n_counters = SHAPE_DEFAULT, n_callers = 0, slow_rank = -1;
  double n_records = 1e5, slow_factor = 2;
  gint64 seed = 1;
  g_auto(GStrv) sets = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->trace_path, "Write the trace", "FILE"},
      {"truth", 0, 0, G_OPTION_ARG_FILENAME, &request->truth_path, "Write its figures", "JSON"},
      {"format", 0, 0, G_OPTION_ARG_STRING, &format, "The trace's format (paje)", "NAME"},
      {"shape", 0, 0, G_OPTION_ARG_STRING, &shape, "The program to simulate (ring)", "NAME"},
      {"ranks", 0, 0, G_OPTION_ARG_INT, &n_ranks, "Ranks (the shape's own number)", "N"},
      {"records", 0, 0, G_OPTION_ARG_DOUBLE, &n_records, "At least so many records (1e5)", "N"},
      {"counters", 0, 0, G_OPTION_ARG_INT, &n_counters, "Counters read at each call", "N"},
      {"counter-set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &sets,
       "Just these of the 8 counters; Paraver: repeat it for sets that rotate", "NAME,NAME"},
      {"callers", 0, 0, G_OPTION_ARG_INT, &n_callers, "Paraver: callers at each MPI call (0)", "N"},
      {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Equal seeds give equal runs (1)", "N"},
      {"slow-rank", 0, 0, G_OPTION_ARG_INT, &slow_rank, "A rank that works longer", "RANK"},
      {"slow-factor", 0, 0, G_OPTION_ARG_DOUBLE, &slow_factor, "How many times as long (2)", "F"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new("- simulate and trace an MPI run");
  g_option_context_add_main_entries(context, entries, NULL);
  g_option_context_set_description(context, choices);
  if (!g_option_context_parse(context, &argc, &argv, error))
    return FALSE;
  if (argc > 1)
    return refuse(error, "Only options are taken; name the trace with --output");
  if (!(n_records >= 1 && n_records <= MAX_RECORDS))
    return refuse(error, "--records must be from 1 to " G_STRINGIFY(MAX_RECORDS));
  request->shape = find_shape(shape ? shape : "ring");
  if (!request->shape)
    return refuse(error, "Unknown shape; --help lists them");

  request->sink_new = find_format(format ? format : "paje");
  request->n_records = (guint64)n_records;
  request->settings = (SimSettings){
      .n_ranks = n_ranks == SHAPE_DEFAULT ? request->shape->default_ranks : (guint)n_ranks,
      .n_counters =
          n_counters == SHAPE_DEFAULT ? request->shape->default_counters : (guint)n_counters,
      .n_callers = (guint)n_callers,
      .seed = seed,
      .slow_rank = slow_rank,
      .slow_factor = slow_factor,
  };
  for (char **set = sets; set && *set; set++)
    if (!sim_counter_sets_add(&request->settings.sets, *set))
      return refuse(error, "--counter-set names an unknown counter, or is given too often");
  return check_request(request, error);
}

static gboolean add_sink(GPtrArray *sinks, SimSinkNew *sink_new, const SimRun *run,
                         const char *path, GError **error) {
  if (!path)
    return TRUE;
  SimSink *sink = sink_new(run, path, error);
  if (sink)
    g_ptr_array_add(sinks, sink);
  return sink != NULL;
}

static gboolean generate(const Request *request, GError **error) {
  g_autoptr(Simulation) sim = sim_new(&request->settings);
  g_autoptr(GPtrArray) sinks = g_ptr_array_new();
  sim_shape_define(request->shape, sim, request->n_records);

  const SimRun *run = sim_get_run(sim);
  gboolean ok = add_sink(sinks, request->sink_new, run, request->trace_path, error) &&
                add_sink(sinks, sim_truth_sink_new, run, request->truth_path, error);
  SimTime end = ok ? sim_shape_run(request->shape, sim, request->n_records, sinks) : 0;
  for (guint i = 0; i < sinks->len; i++) {
    SimSink *sink = sinks->pdata[i];
    ok &= sink->finish(sink, end, ok ? error : NULL);
  }
  return ok;
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  Request request = {0};
  int status = EXIT_SUCCESS;
  if (!parse_request(&request, argc, argv, &error))
    status = EXIT_USAGE;
  else if (!generate(&request, &error))
    status = EXIT_FAILURE;
  if (error)
    g_printerr("loomview-generate: %s\n", error->message);
  g_free(request.trace_path);
  g_free(request.truth_path);
  return status;
}
