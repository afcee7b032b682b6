/* One run of a command: its arguments, and the trace and scope that they name. An error in
 * G_OPTION_ERROR is wrong usage; any other means that the work could not be done. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/tables/table-writers.h"
#include "analysis/usage.h"

/* The common options that a command takes, besides --time-unit, --clocks and --index. */
typedef enum {
  LV_TAKES_SCOPE = 1 << 0,
  LV_TAKES_FORMAT = 1 << 1,
  LV_TAKES_OTHERS = 1 << 2, /* further traces after the first */
} LvTakes;

typedef struct {
  const char *command;
  const char *summary;
  char **arguments; /* the command's name and what follows it */

  /* After lv_invocation_parse. */
  char *path;
  GStrv other_paths; /* the further operands, then any that an option put here; or NULL */
  LvTableFormat format;
  char *from_text; /* NULL where the option is absent */
  char *to_text;
  LvClockChoice clocks;

  /* The command may set it before lv_invocation_open: the default is the corrected times. */
  bool corrects_clocks;

  /* After lv_invocation_open. */
  LvTrace *trace;    /* with the times that were chosen */
  LvTrace *recorded; /* as it was read */
  LvScope scope;
  LvRun *others; /* one for each of `other_paths` */
  size_t n_others;

  /*< private >*/
  LvTimeSpec from;
  LvTimeSpec to;
  GStrv globs;
  char *type;
  char *index_path;
  bool needs_index;
  char *time_unit;
  GStrv event_types;
  char *format_name;
  char *clocks_name;
} LvInvocation;

/* Declares an option that takes text. GLib would recode a string, and refuse all but ASCII in the
 * C locale; as a file name it keeps the bytes. */
#define LV_TEXT_OPTION(name, target, summary, placeholder)                                         \
  { name, 0, 0, G_OPTION_ARG_FILENAME, target, summary, placeholder }

/* `entries` are the command's own options, or NULL. For --help it prints that and fails with
 * G_IO_ERROR_FAILED_HANDLED. */
bool lv_invocation_parse(LvInvocation *invocation, LvTakes takes, const GOptionEntry *entries,
                         GError **error);

/* Has it open `path` instead of its argument, with these reader options where it was given none. */
void lv_invocation_redirect(LvInvocation *invocation, const char *path, const char *time_unit,
                            const char *const *event_types);

/* Loads the traces side by side, reports their problems, and sets the times and scope of each. */
bool lv_invocation_open(LvInvocation *invocation, GError **error);

/* In place of lv_invocation_open: sees to it that the trace has a valid index. */
bool lv_invocation_index(LvInvocation *invocation, GError **error);

/* About the open traces, in their scopes. */
LvRequest lv_invocation_request(const LvInvocation *invocation, LvOptionValues options);

void lv_invocation_clear(LvInvocation *invocation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvInvocation, lv_invocation_clear)
