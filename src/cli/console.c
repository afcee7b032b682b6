#include "cli/console.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "analysis/names.h"
#include "analysis/units.h"

void lv_console_init(void) {
  static char buffer[64 * 1024];
  if (!isatty(STDOUT_FILENO))
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  /* A closed pipe or a limit on file size then fails the write, with the usual exit status. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

/* Not g_printerr, which turns all but ASCII into question marks in the C locale of batch jobs. */
static void say(const char *subject, const char *message) {
  g_autofree char *line = g_strconcat(subject, ": ", message, NULL);
  g_autofree char *printable = lv_name_dup_printable(line);
  fprintf(stderr, "%s\n", printable);
}

void lv_console_warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  say(LV_PROGRAM, message);
}

bool lv_console_flush(void) {
  if (fflush(stdout) == 0 && !ferror(stdout))
    return true;
  const int reason = errno;
  if (reason != EPIPE)
    lv_console_warn(_("Could not write the output: %s."), g_strerror(reason));
  return false;
}

char *lv_problem_dup_place(const LvTrace *trace, const LvProblem *problem) {
  const char *file = lv_trace_string(trace, problem->file);
  return problem->line == 0 ? g_strdup(file) : g_strdup_printf("%s:%" PRIu64, file, problem->line);
}

void lv_console_report_problems(const LvTrace *trace) {
  for (uint32_t i = 0; i < trace->n_problems; i++) {
    const LvProblem *problem = &trace->problems[i];
    g_autoptr(GString) message = g_string_new(lv_trace_string(trace, problem->message));
    if (problem->count > 1) {
      g_autofree char *count = lv_format_count(problem->count);
      g_string_append_printf(
          message, ngettext(" (%s case in all)", " (%s cases in all)", problem->count), count);
    }
    g_autofree char *place = lv_problem_dup_place(trace, problem);
    say(*place != '\0' ? place : trace->file_text, message->str);
  }
}

void lv_console_report_notes(const GPtrArray *notes) {
  for (guint i = 0; i < notes->len; i++)
    lv_console_warn("%s", (const char *)notes->pdata[i]);
}
