/* loomview-loader: reads one trace into an index or shared memory, or finds its index, for the
 * window to map. As a process of its own, it can be stopped at once, and a reader that crashes
 * leaves the window standing. */
#include <errno.h>
#include <libintl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "readers/load.h"
#include "ui/loader-protocol.h"

static void report(LvReport kind, const char *text) {
  g_autofree char *escaped = g_strescape(text, NULL);
  dprintf(LV_LOADER_REPORT_FD, "%c%s\n", kind, escaped);
}

static void report_progress(double fraction, void *data) {
  int *reported = data;
  int steps = (int)(fraction * LV_PROGRESS_STEPS);
  if (steps > *reported) {
    *reported = steps;
    dprintf(LV_LOADER_REPORT_FD, "%c%d\n", LV_REPORT_PROGRESS, steps);
  }
}

/* Returns false if the window has already gone, which leaves the pipe without a reader. */
static bool tie_life_to_window(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  struct pollfd pipe_end = {.fd = LV_LOADER_REPORT_FD};
  return poll(&pipe_end, 1, 0) == 0;
}

static bool report_if_ambiguous(const char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_DIR))
    return false;
  g_auto(GStrv) traces = lv_find_traces(path, NULL);
  if (!traces || g_strv_length(traces) < 2)
    return false;
  for (char **trace = traces; *trace; trace++)
    report(LV_REPORT_CANDIDATE, *trace);
  report(LV_REPORT_AMBIGUOUS, "");
  return true;
}

static bool load_and_send(const char *path, const LvLoadOptions *options, GError **error) {
  const int memory = memfd_create("loomview-trace", MFD_CLOEXEC);
  if (memory < 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
    return false;
  }
  const int store = lv_load_into_file(memory, path, options, error);
  g_autoptr(GSocketConnection) window =
      store < 0 ? NULL : lv_loader_connect(LV_LOADER_STORE_FD, error);
  return window && g_unix_connection_send_fd(G_UNIX_CONNECTION(window), store, NULL, error);
}

int main(int argc, char **argv) {
  if (argc < 5) {
    g_printerr("loomview-loader is started by loomview, not by hand.\n");
    return EXIT_FAILURE;
  }
  if (!tie_life_to_window())
    return EXIT_FAILURE;
  /* The translations lie relative to the window's program, not to this one. */
  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, argv[2]);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
  if (report_if_ambiguous(argv[1]))
    return EXIT_SUCCESS;

  int reported = 0;
  g_autofree char *file = NULL;
  g_autofree char *note = NULL;
  g_auto(GStrv) index_options = NULL;
  g_auto(GStrv) reader_options = lv_reader_options_new(
      *argv[3] ? argv[3] : NULL, argv[5] ? (const char *const *)argv + 5 : NULL);
  LvLoadOptions options = {.options = (const char *const *)reader_options,
                           .progress = report_progress,
                           .progress_data = &reported,
                           .file_read = &file,
                           .index_path = *argv[4] ? argv[4] : NULL,
                           .only_reads_index = true,
                           .index_note = &note,
                           .index_options = &index_options};
  g_autoptr(GError) error = NULL;
  if (!load_and_send(argv[1], &options, &error)) {
    report(LV_REPORT_FAILED, error->message);
    return EXIT_FAILURE;
  }
  if (note)
    report(LV_REPORT_NOTE, note);
  if (g_environ_getenv(index_options, "time-unit"))
    report(LV_REPORT_TIME_UNIT, g_environ_getenv(index_options, "time-unit"));
  if (g_environ_getenv(index_options, "event-type"))
    report(LV_REPORT_EVENT_TYPES, g_environ_getenv(index_options, "event-type"));
  report(LV_REPORT_LOADED, file);
  return EXIT_SUCCESS;
}
