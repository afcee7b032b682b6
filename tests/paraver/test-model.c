/* What the Paraver reader records for the analyses, which no command prints as it is. */
#include <glib/gstdio.h>

#include "model/counter-track.h"
#include "model/links.h"
#include "model/records.h"
#include "model/state-track.h"
#include "readers/load.h"

static LvTrace *load(const char *path) {
  g_autoptr(GError) error = NULL;
  LvTrace *trace = lv_load_trace(path, NULL, &error);
  g_assert_no_error(error);
  return trace;
}

static LvTrace *load_shared(const char *name) {
  g_autofree char *path =
      g_build_filename(g_getenv("LOOMVIEW_SHARED") ?: "", "traces/paraver", name, NULL);
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return load(path);
  g_test_skip("the real traces are not here");
  return NULL;
}

static LvTrace *load_records(const char *records) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, "run.prv", NULL);
  g_autofree char *text = g_strconcat("#Paraver (date):100_ns:0:1:2(3:0,1:0)\n", records, NULL);
  g_assert_true(g_file_set_contents(path, text, -1, NULL));
  LvTrace *trace = load(path);
  g_unlink(path);
  g_rmdir(folder);
  return trace;
}

static const char *name_of(const LvTrace *trace, LvId container) {
  return container == LV_NONE ? "-" : lv_trace_string(trace, trace->containers[container].name);
}

static const LvTrack *find_track(const LvTrace *trace, const char *container, const char *type) {
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++)
    if (g_str_equal(name_of(trace, track->container), container) &&
        g_str_equal(lv_trace_string(trace, trace->types[track->type].name), type))
      return track;
  g_assert_not_reached();
}

/* The step in force at a moment. */
static int64_t step_at(const LvTrace *trace, const LvTrack *track, LvMoment moment,
                       unsigned column) {
  const LvSeries steps = lv_track_series(trace, track);
  const uint64_t row = lv_series_seek(&steps, 0, moment.time) + moment.tie;
  return row > 0 ? lv_series_get(&steps, row - 1, column) : 0;
}

static const char *state_at(const LvTrace *trace, const LvTrack *track, LvMoment moment) {
  const LvId path = lv_code_path(step_at(trace, track, moment, LV_STATE_CODE));
  return path == LV_EMPTY_PATH
             ? "-"
             : lv_trace_string(trace, trace->values[trace->paths[path].value].name);
}

static const char *call_at(const LvTrace *trace, LvId container, LvMoment moment) {
  return state_at(trace, &trace->tracks[trace->containers[container].main_track], moment);
}

static uint64_t count_while_running(const LvTrace *trace, const char *name) {
  uint64_t sum = 0;
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++) {
    if (!g_str_equal(lv_trace_string(trace, trace->types[track->type].name), name))
      continue;
    const LvTrack *states = find_track(trace, name_of(trace, track->container), "State");
    LvCounterTrack counter;
    lv_counter_track_init(&counter, trace, track, LV_READING_RATE);
    for (uint64_t row = 1; row < counter.series.n_rows; row++) {
      const LvMoment end = {lv_series_get(&counter.series, row, LV_COUNTER_TIME), 0};
      LvNumber sample;
      if (end.time > lv_series_get(&counter.series, row - 1, LV_COUNTER_TIME) &&
          lv_counter_track_sample(&counter, row, &sample) &&
          g_str_equal(state_at(trace, states, end), "Running"))
        sum += sample.natural;
    }
  }
  return sum;
}

/* POP's model factors of these runs. */
static void test_published_counters(void) {
  static const struct {
    const char *name;
    uint64_t instructions;
    uint64_t cycles;
  } runs[] = {{"epoch_1proc.prv.gz", 84790848422, 45294421893},
              {"epoch_2proc.prv.gz", 87640358419, 46855679955},
              {"epoch_4proc.prv.gz", 88518412143, 47406198069},
              {"epoch_16proc.prv.gz", 93158874793, 60494538119}};
  for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
    g_autoptr(LvTrace) trace = load_shared(runs[i].name);
    if (!trace)
      return;
    g_assert_cmpuint(count_while_running(trace, "PAPI_TOT_INS"), ==, runs[i].instructions);
    g_assert_cmpuint(count_while_running(trace, "PAPI_TOT_CYC"), ==, runs[i].cycles);
  }
}

static void assert_all_calls(const LvTrace *trace, LvLinkClass link_class, uint64_t n_links,
                             const char *pattern) {
  LvLinks links;
  lv_links_init(&links, trace, link_class);
  g_assert_cmpuint(links.series.n_rows, ==, n_links);
  for (uint64_t row = 0; row < n_links; row++) {
    const LvLink link = lv_links_get(&links, row);
    g_autofree char *calls =
        g_strjoin(" ", call_at(trace, link.send.container, link.send.begun),
                  call_at(trace, link.send.container, link.send.done),
                  call_at(trace, link.receive.container, link.receive.begun),
                  call_at(trace, link.receive.container, link.receive.done), NULL);
    if (!g_regex_match_simple(pattern, calls, G_REGEX_ANCHORED, 0))
      g_assert_cmpstr(calls, ==, pattern);
  }
}

static void test_real_link_ends(void) {
  g_autoptr(LvTrace) hybrid = load_shared("extrae5_hybrid.prv");
  if (!hybrid)
    return;
  assert_all_calls(hybrid, LV_LINK_MESSAGE, 20, "MPI_Isend MPI_Isend MPI_Irecv MPI_Waitall");
  assert_all_calls(hybrid, LV_LINK_RELATION, 60, "(OpenMP create task ){2}(solve._omp_fn.1 ?){2}");
  g_autoptr(LvTrace) epoch = load_shared("epoch_4proc.prv.gz");
  assert_all_calls(epoch, LV_LINK_MESSAGE, 2556, "(MPI_Send(recv)? ){2}(MPI_(Sendr|R)ecv ?){2}");
}

static void test_link_ends_among_touching_calls(void) {
  g_autoptr(LvTrace) trace =
      load_records("2:0:1:1:1:5:50000001:4\n"
                   "2:0:1:1:1:10:50000001:0:50000001:3:50000001:0:50000001:5\n"
                   "3:0:1:1:1:10:10:0:1:2:1:20:40:8:1\n"
                   "2:0:1:2:1:15:50000001:4\n"
                   "2:0:1:2:1:20:50000001:0:50000001:6\n"
                   "2:0:1:2:1:40:50000001:0:50000001:1\n");
  assert_all_calls(trace, LV_LINK_MESSAGE, 1, "MPI_Isend MPI_Isend MPI_Irecv MPI_Waitall");
}

static void assert_collectives(const LvTrace *trace, const char *container, const char *type,
                               const char *expected) {
  const LvSeries series = lv_track_series(trace, find_track(trace, container, type));
  g_autoptr(GString) text = g_string_new(NULL);
  for (uint64_t row = 0; row < series.n_rows; row++) {
    const LvCollective part = lv_collective_get(&series, row);
    g_string_append_printf(text, "%s #%u of %u, root %s, %d/%d;",
                           call_at(trace, part.caller, part.done), part.instance,
                           trace->groups[part.group].n_members, name_of(trace, part.root),
                           (int)part.sent, (int)part.received);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void test_collectives(void) {
  g_autoptr(LvTrace) trace = load_records("c:1:9:2:1:2\n"
                                          "2:0:1:1:2:10:50000002:7:50100001:64:50100002:0\n"
                                          "2:0:1:2:1:10:50100004:9:50000002:7:50100002:64\n"
                                          "2:0:1:1:2:10:50100003:1:50100004:9\n"
                                          "2:0:1:1:2:20:50000002:0:50000002:8:50100004:9\n"
                                          "2:0:1:2:1:30:50100002:0:50000002:0\n");
  assert_collectives(trace, "rank 0", "Collective",
                     "MPI_Bcast #0 of 2, root rank 0, 64/0;MPI_Barrier #1 of 2, root -, -1/-1;");
  assert_collectives(trace, "rank 1", "Collective", "MPI_Bcast #0 of 2, root -, -1/64;");
}

static void test_teams_of_changing_size(void) {
  g_autoptr(LvTrace) trace =
      load_records("2:0:1:1:1:10:60000001:3:60000018:1\n"
                   "2:0:1:1:2:11:60000018:1\n"
                   "2:0:1:1:2:19:60000018:0\n"
                   "2:0:1:1:1:20:60000018:0:60000001:0:60000001:3:60000018:2\n"
                   "2:0:1:1:2:21:60000018:2\n"
                   "2:0:1:1:3:21:60000018:2\n");
  assert_collectives(trace, "thread 0.1", "Team",
                     "Function 1 #0 of 2, root thread 0.0, -1/-1;"
                     "Function 2 #0 of 3, root thread 0.0, -1/-1;");
}

static void test_io(void) {
  g_autoptr(LvTrace) trace = load_shared("extrae5_hybrid.prv");
  if (!trace)
    return;
  const LvSeries series = lv_track_series(trace, find_track(trace, "thread 0.0", "I/O"));
  g_autoptr(GString) text = g_string_new(NULL);
  for (uint64_t row = 0; row < series.n_rows; row++) {
    const LvIoOperation io = lv_io_operation_get(&series, row);
    g_string_append_printf(text, "%s(%s)%d ", lv_trace_string(trace, trace->values[io.value].name),
                           lv_trace_string(trace, io.file), (int)io.bytes);
  }
  g_assert_cmpstr(text->str, ==,
                  "MPI_File_open()-1 MPI_File_write_at()4096 MPI_File_close()-1 open(rank0.dat)-1 "
                  "write(rank0.dat)3000 read(rank0.dat)1000 close(rank0.dat)-1 ");
}

static void assert_attributes(const LvTrace *trace, const char *container, LvTime time,
                              const char *expected) {
  const LvId list = (LvId)step_at(trace, find_track(trace, container, "Region"),
                                  (LvMoment){time, 1}, LV_STATE_ATTRIBUTES);
  size_t n_attributes = 0;
  const LvAttribute *attributes = lv_trace_attributes(trace, list, &n_attributes);
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < n_attributes; i++) {
    g_autofree char *value = lv_trace_dup_attribute_text(trace, &attributes[i]);
    g_string_append_printf(text, "%s=%s;", lv_trace_string(trace, attributes[i].name), value);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void test_attributes(void) {
  g_autoptr(LvTrace) split = load_records("2:0:1:1:1:10:50000001:1\n2:0:1:1:1:10:70000002:5\n");
  assert_attributes(split, "thread 0.0", 10, "caller 2=5;");
  g_autoptr(LvTrace) hybrid = load_shared("extrae5_hybrid.prv");
  if (hybrid)
    assert_attributes(hybrid, "thread 0.0", 131635996, "file=hybrid.c;line=9;");
}

static void test_one_reading_on_several_lines(void) {
  g_autoptr(LvTrace) trace =
      load_records("2:0:1:1:1:0:42000050:0:42000059:0\n"
                   "2:0:1:1:1:10:42000050:7\n"
                   "2:0:1:1:1:10:42000059:18446744073709551615:42000050:2\n");
  g_assert_cmpuint(trace->info.n_samples, ==, 5);
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, find_track(trace, "thread 0.0", "PAPI_TOT_CYC"),
                        LV_READING_RATE);
  LvNumber sample;
  g_assert_true(lv_counter_track_sample(&counter, 1, &sample));
  g_assert_cmpuint(sample.natural, ==, UINT64_MAX);
  g_assert_false(lv_counter_track_sample(&counter, 2, &sample));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/paraver/published-counters", test_published_counters);
  g_test_add_func("/paraver/one-reading-on-several-lines", test_one_reading_on_several_lines);
  g_test_add_func("/paraver/real-link-ends", test_real_link_ends);
  g_test_add_func("/paraver/link-ends-among-touching-calls", test_link_ends_among_touching_calls);
  g_test_add_func("/paraver/collectives", test_collectives);
  g_test_add_func("/paraver/teams-of-changing-size", test_teams_of_changing_size);
  g_test_add_func("/paraver/io", test_io);
  g_test_add_func("/paraver/attributes", test_attributes);
  return g_test_run();
}
