#include "ui/load-job.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/socket.h>

#include "model/trace.h"
#include "readers/plugins.h"
#include "ui/loader-protocol.h"

struct _LvLoadJob {
  GObject parent_instance;
  char *path;
  char *time_unit;
  GStrv event_types;
  char *view_path;
  LvSavedView *saved;
  LvLoadJob *first; /* or NULL; it then owns `saved` */
  double progress;
  char *index_path;
  char *index_note;
  GSocketConnection *store_socket;
  GSubprocess *child;
  GDataInputStream *reports;
  GStrvBuilder *candidates;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(LvLoadJob, lv_load_job, G_TYPE_OBJECT)

enum {
  PROGRESS,
  LOADED,
  AMBIGUOUS,
  MOVED,
  FAILED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static void fail(LvLoadJob *self, const char *reason) {
  g_autofree char *name = g_filename_display_basename(self->path);
  g_autofree char *message = g_strdup_printf(_("“%s” could not be opened: %s"), name, reason);
  g_signal_emit(self, signals[FAILED], 0, message);
}

static char *describe_end(GSubprocess *child) {
  if (!g_subprocess_get_if_signaled(child))
    return g_strdup_printf(_("the reader stopped early, with status %d."),
                           g_subprocess_get_exit_status(child));
  int number = g_subprocess_get_term_sig(child);
  if (number == SIGKILL)
    return g_strdup(_("the reader was killed, perhaps for lack of memory."));
  return g_strdup_printf(_("the reader crashed (%s)."), g_strsignal(number));
}

static void on_child_ended_early(GObject *child, GAsyncResult *result, void *data) {
  g_autoptr(LvLoadJob) self = data;
  if (!g_subprocess_wait_finish(G_SUBPROCESS(child), result, NULL))
    return;
  g_autofree char *reason = describe_end(self->child);
  fail(self, reason);
}

static void map_trace(LvLoadJob *self) {
  g_autoptr(GError) error = NULL;
  const int fd = g_unix_connection_receive_fd(G_UNIX_CONNECTION(self->store_socket), NULL, &error);
  LvStore *store = fd < 0 ? NULL : lv_store_open(fd, &error);
  if (fd >= 0)
    close(fd);
  g_autoptr(LvTrace) trace = store ? lv_trace_open(store, self->path, &error) : NULL;
  if (trace)
    g_signal_emit(self, signals[LOADED], 0, trace);
  else
    fail(self, error->message);
}

/* Returns whether more reports follow. */
static bool handle_report(LvLoadJob *self, LvReport kind, const char *text) {
  switch (kind) {
  case LV_REPORT_PROGRESS:
    self->progress = g_ascii_strtod(text, NULL) / LV_PROGRESS_STEPS;
    g_signal_emit(self, signals[PROGRESS], 0, self->progress);
    return true;
  case LV_REPORT_CANDIDATE:
    g_strv_builder_add(self->candidates, text);
    return true;
  case LV_REPORT_NOTE:
    g_free(self->index_note);
    self->index_note = g_utf8_make_valid(text, -1);
    return true;
  case LV_REPORT_TIME_UNIT:
    g_free(self->time_unit);
    self->time_unit = g_strdup(text);
    return true;
  case LV_REPORT_EVENT_TYPES:
    g_strfreev(self->event_types);
    self->event_types = g_strsplit(text, ",", -1);
    return true;
  case LV_REPORT_LOADED:
    g_free(self->path);
    self->path = g_strdup(text);
    map_trace(self);
    return false;
  case LV_REPORT_AMBIGUOUS: {
    g_auto(GStrv) traces = g_strv_builder_end(self->candidates);
    g_signal_emit(self, signals[AMBIGUOUS], 0, traces);
    return false;
  }
  case LV_REPORT_FAILED: {
    g_autofree char *message = g_utf8_make_valid(text, -1);
    g_signal_emit(self, signals[FAILED], 0, message);
    return false;
  }
  }
  return true;
}

static void read_report(LvLoadJob *self);

static void on_report(GObject *stream, GAsyncResult *result, void *data) {
  g_autoptr(LvLoadJob) self = data;
  g_autofree char *line = g_data_input_stream_read_line_finish(self->reports, result, NULL, NULL);
  if (g_cancellable_is_cancelled(self->cancellable))
    return;
  if (!line || !*line) {
    g_subprocess_wait_async(self->child, self->cancellable, on_child_ended_early,
                            g_object_ref(self));
    return;
  }
  g_autofree char *text = g_strcompress(line + 1);
  if (handle_report(self, (LvReport)line[0], text))
    read_report(self);
}

static void read_report(LvLoadJob *self) {
  g_data_input_stream_read_line_async(self->reports, G_PRIORITY_DEFAULT, self->cancellable,
                                      on_report, g_object_ref(self));
}

static GStrv default_event_types;

void lv_load_job_set_event_types(const char *const *choices) {
  g_strfreev(default_event_types);
  default_event_types = g_strdupv((char **)choices);
}

static bool spawn(LvLoadJob *self, GError **error) {
  int socket_ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socket_ends) < 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
    return false;
  }
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_subprocess_launcher_take_fd(launcher, socket_ends[1], LV_LOADER_STORE_FD);
  self->store_socket = lv_loader_connect(socket_ends[0], error);
  if (!self->store_socket)
    return false;

  int pipe_ends[2];
  if (!g_unix_open_pipe(pipe_ends, FD_CLOEXEC, error))
    return false;
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(pipe_ends[0], TRUE);
  self->reports = g_data_input_stream_new(stream);
  g_subprocess_launcher_take_fd(launcher, pipe_ends[1], LV_LOADER_REPORT_FD);

  g_autofree char *folder = lv_plugins_dup_library_folder();
  g_autofree char *program = g_build_filename(folder, "loomview-loader", NULL);
  g_autofree char *event_types = self->event_types ? g_strjoinv(",", self->event_types) : NULL;
  self->child = g_subprocess_launcher_spawn(
      launcher, error, program, self->path, bindtextdomain(GETTEXT_PACKAGE, NULL),
      self->time_unit ? self->time_unit : "", self->index_path ? self->index_path : "", event_types,
      NULL);
  return self->child != NULL;
}

static void on_spawn_failed(GObject *job, GAsyncResult *result, void *data) {
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (!g_cancellable_is_cancelled(LV_LOAD_JOB(job)->cancellable))
    fail(LV_LOAD_JOB(job), error->message);
}

LvLoadJob *lv_load_job_start(const char *path) {
  return lv_load_job_start_full(path, NULL, (const char *const *)default_event_types, NULL);
}

/* Not canonicalised: "link/.." must keep the meaning that it has for the kernel. */
static char *dup_absolute(const char *path) {
  g_autofree char *here = g_get_current_dir();
  return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

static void start(LvLoadJob *self, const char *time_unit, const char *const *event_types) {
  self->time_unit = g_strdup(time_unit);
  self->event_types = event_types && *event_types ? g_strdupv((char **)event_types) : NULL;
  GError *error = NULL;
  if (spawn(self, &error))
    read_report(self);
  else
    g_task_report_error(self, on_spawn_failed, NULL, NULL, error);
}

static void on_view_unusable(GObject *job, GAsyncResult *result, void *data) {
  LvLoadJob *self = LV_LOAD_JOB(job);
  g_autoptr(GError) error = NULL;
  g_task_propagate_boolean(G_TASK(result), &error);
  if (!g_cancellable_is_cancelled(self->cancellable))
    g_signal_emit(self, signals[error ? FAILED : MOVED], 0, error ? error->message : self->path);
}

static void start_saved(LvLoadJob *self, const char *view_path, const char *trace_path) {
  self->view_path = dup_absolute(view_path);
  GError *error = NULL;
  const LvSavedView *saved = self->saved = lv_saved_view_read(view_path, &error);
  self->path = dup_absolute(!saved ? view_path : trace_path ? trace_path : saved->trace_path);
  if (!saved) {
    g_task_report_error(self, on_view_unusable, NULL, NULL, error);
  } else if (trace_path || lv_saved_view_finds_trace(saved)) {
    start(self, saved->time_unit, (const char *const *)saved->event_types);
  } else {
    g_autoptr(GTask) task = g_task_new(self, NULL, on_view_unusable, NULL);
    g_task_return_boolean(task, TRUE);
  }
}

LvLoadJob *lv_load_job_start_full(const char *path, const char *time_unit,
                                  const char *const *event_types, const char *index_path) {
  LvLoadJob *self = g_object_new(LV_TYPE_LOAD_JOB, NULL);
  self->index_path = index_path ? dup_absolute(index_path) : NULL;
  if (lv_is_saved_view(path)) {
    start_saved(self, path, NULL);
  } else {
    self->path = dup_absolute(path);
    start(self, time_unit, event_types);
  }
  return self;
}

LvLoadJob *lv_load_job_start_saved(const char *view_path, const char *trace_path) {
  LvLoadJob *self = g_object_new(LV_TYPE_LOAD_JOB, NULL);
  start_saved(self, view_path, trace_path);
  return self;
}

LvLoadJob *lv_load_job_start_other(LvLoadJob *first, guint other) {
  if (!first->saved || !first->child || other >= first->saved->others->len)
    return NULL;
  LvLoadJob *self = g_object_new(LV_TYPE_LOAD_JOB, NULL);
  self->first = g_object_ref(first);
  self->view_path = g_strdup(first->view_path);
  const LvSavedView *saved = self->saved = first->saved->others->pdata[other];
  /* The user may have said where that has moved to. */
  const bool is_of_first = g_str_equal(saved->trace_path, first->saved->trace_path);
  self->path = dup_absolute(is_of_first ? first->path : saved->trace_path);
  start(self, saved->time_unit, (const char *const *)saved->event_types);
  return self;
}

const char *lv_load_job_get_view_path(LvLoadJob *self) {
  return self->view_path;
}

const LvSavedView *lv_load_job_get_saved_view(LvLoadJob *self) {
  return self->saved;
}

const char *lv_load_job_get_path(LvLoadJob *self) {
  return self->path;
}

const char *lv_load_job_get_time_unit(LvLoadJob *self) {
  return self->time_unit;
}

const char *const *lv_load_job_get_event_types(LvLoadJob *self) {
  return (const char *const *)self->event_types;
}

const char *lv_load_job_get_index_path(LvLoadJob *self) {
  return self->index_path;
}

const char *lv_load_job_get_index_note(LvLoadJob *self) {
  return self->index_note;
}

double lv_load_job_get_progress(LvLoadJob *self) {
  return self->progress;
}

void lv_load_job_cancel(LvLoadJob *self) {
  g_cancellable_cancel(self->cancellable);
  if (self->child)
    g_subprocess_force_exit(self->child);
}

static void lv_load_job_finalize(GObject *object) {
  LvLoadJob *self = LV_LOAD_JOB(object);
  g_clear_object(&self->store_socket);
  g_clear_object(&self->child);
  g_clear_object(&self->reports);
  g_object_unref(self->cancellable);
  g_strv_builder_unref(self->candidates);
  g_free(self->path);
  g_free(self->time_unit);
  g_strfreev(self->event_types);
  g_free(self->view_path);
  g_free(self->index_path);
  g_free(self->index_note);
  if (!self->first)
    g_clear_pointer(&self->saved, lv_saved_view_free);
  g_clear_object(&self->first);
  G_OBJECT_CLASS(lv_load_job_parent_class)->finalize(object);
}

static guint add_signal(const char *name, GType argument) {
  return g_signal_new(name, LV_TYPE_LOAD_JOB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      1, argument);
}

static void lv_load_job_class_init(LvLoadJobClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_load_job_finalize;
  signals[PROGRESS] = add_signal("progress", G_TYPE_DOUBLE);
  signals[LOADED] = add_signal("loaded", G_TYPE_POINTER);
  signals[AMBIGUOUS] = add_signal("ambiguous", G_TYPE_STRV);
  signals[MOVED] = add_signal("moved", G_TYPE_STRING);
  signals[FAILED] = add_signal("failed", G_TYPE_STRING);
}

static void lv_load_job_init(LvLoadJob *self) {
  self->candidates = g_strv_builder_new();
  self->cancellable = g_cancellable_new();
}
