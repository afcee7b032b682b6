#include "ui/file-watch.h"

#include <stdlib.h>

/* Longer than the 800 ms by which GFileMonitor spaces its reports of a file that keeps changing. */
#define QUIET_MS 1000

struct _LvFileWatch {
  GObject parent_instance;
  GFile *file;
  GFileMonitor *monitor;
  guint timeout;
};

G_DEFINE_FINAL_TYPE(LvFileWatch, lv_file_watch, G_TYPE_OBJECT)

static guint changed_signal;

static void on_quiet(void *data) {
  LvFileWatch *self = data;
  self->timeout = 0;
  if (g_file_test(g_file_peek_path(self->file), G_FILE_TEST_IS_REGULAR))
    g_signal_emit(self, changed_signal, 0);
}

static void on_event(LvFileWatch *self, GFile *file, GFile *other, GFileMonitorEvent event) {
  if (event != G_FILE_MONITOR_EVENT_CHANGED && event != G_FILE_MONITOR_EVENT_CREATED)
    return;
  g_clear_handle_id(&self->timeout, g_source_remove);
  self->timeout = g_timeout_add_once(QUIET_MS, on_quiet, self);
}

LvFileWatch *lv_file_watch_new(const char *path) {
  LvFileWatch *self = g_object_new(LV_TYPE_FILE_WATCH, NULL);
  g_autofree char *target = realpath(path, NULL);
  self->file = g_file_new_for_path(target ? target : path);
  self->monitor = g_file_monitor_file(self->file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor)
    g_signal_connect_object(self->monitor, "changed", G_CALLBACK(on_event), self,
                            G_CONNECT_SWAPPED);
  return self;
}

static void lv_file_watch_finalize(GObject *object) {
  LvFileWatch *self = LV_FILE_WATCH(object);
  g_clear_handle_id(&self->timeout, g_source_remove);
  g_clear_object(&self->monitor);
  g_object_unref(self->file);
  G_OBJECT_CLASS(lv_file_watch_parent_class)->finalize(object);
}

static void lv_file_watch_class_init(LvFileWatchClass *class) {
  G_OBJECT_CLASS(class)->finalize = lv_file_watch_finalize;
  changed_signal = g_signal_new("changed", LV_TYPE_FILE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void lv_file_watch_init(LvFileWatch *self) {
}
