#include <glib/gi18n.h>

#include "analysis/analysis.h"
#include "analysis/language.h"
#include "analysis/names.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "config.h"
#include "model/last-words.h"

#define EXIT_USAGE 2

typedef struct {
  const char *name;
  const char *summary;
  bool (*run)(LvInvocation *invocation, GError **error);
} Command;

static const Command own_commands[] = {
    {"info", N_("Show a trace's format, length, counts and problems"), lv_info_command},
    {"dump", N_("Write every record as a row, as pj_dump does"), lv_dump_command},
    {"render", N_("Draw the timeline or a chart as PDF, SVG or PNG"), lv_load_render_command},
    {"filter", N_("Write a Score-P filter that makes the next trace smaller"), lv_filter_command},
    {"index", N_("Build the index of a large trace ahead of time"), lv_index_command},
};

/* The analyses follow the program's own commands. The one after the last has no name. */
static Command command_at(size_t index) {
  if (index < G_N_ELEMENTS(own_commands))
    return own_commands[index];
  const LvAnalysis *analysis = lv_analyses[index - G_N_ELEMENTS(own_commands)];
  return analysis != NULL ? (Command){analysis->name, analysis->summary, lv_analysis_command}
                          : (Command){0};
}

static Command find_command(const char *name) {
  size_t index = 0;
  while (command_at(index).name != NULL && !g_str_equal(command_at(index).name, name))
    index++;
  return command_at(index);
}

static void print_help(FILE *out) {
  fprintf(out, _("Usage:\n  %s COMMAND TRACE [OPTION…]\n\nCommands:\n"), LV_PROGRAM);
  for (size_t i = 0; command_at(i).name != NULL; i++)
    fprintf(out, "  %-14s %s\n", command_at(i).name, _(command_at(i).summary));
  fprintf(out,
          _("\nOptions:\n  -h, --help Show this help\n  --version  Show the version\n\n"
            "“%s COMMAND --help” lists a command's options.\n"),
          LV_PROGRAM);
}

static int finish(void) {
  return lv_console_flush() ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_command(Command command, char **arguments) {
  g_auto(LvInvocation)
      invocation = {.command = command.name, .summary = command.summary, .arguments = arguments};
  g_autoptr(GError) error = NULL;
  if (command.run(&invocation, &error) ||
      g_error_matches(error, G_IO_ERROR, G_IO_ERROR_FAILED_HANDLED))
    return finish();
  lv_console_warn("%s", error->message);
  if (error->domain != G_OPTION_ERROR)
    return EXIT_FAILURE;
  fprintf(stderr, _("Try “%s %s --help”.\n"), LV_PROGRAM, command.name);
  return EXIT_USAGE;
}

int main(int argc, char **argv) {
  lv_language_init();
  lv_console_init();
  lv_last_words_init(LV_PROGRAM, lv_name_dup_printable);
  if (argc < 2) {
    print_help(stderr);
    return EXIT_USAGE;
  }
  if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h")) {
    print_help(stdout);
    return finish();
  }
  if (g_str_equal(argv[1], "--version")) {
    puts(LV_PROGRAM " " LV_VERSION);
    return finish();
  }

  const Command command = find_command(argv[1]);
  if (command.name != NULL)
    return run_command(command, argv + 1);
  lv_console_warn(_("“%s” is not a command."), argv[1]);
  print_help(stderr);
  return EXIT_USAGE;
}
