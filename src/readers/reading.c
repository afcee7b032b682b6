/* Running a reader. Which one, and on which file, is settled in load.c. */
#include "reading.h"

#include <glib/gi18n-lib.h>

#include "model/builder-private.h"
#include "model/work.h"
#include "text-source.h"

static bool check_builder(LvBuilder *builder, const LvReader *reader, const char *path,
                          GError **error) {
  const char *fault = lv_builder_check(builder);
  if (fault) {
    g_autofree char *name = g_filename_display_name(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                _("“%s” cannot be opened, owing to a fault in the %s reader: %s."), name,
                reader->title, fault);
  }
  return fault == NULL;
}

/* The reader sees a passed limit as a cancel. */
static bool run_reader(const LvReader *reader, const LvLoad *load, GCancellable *callers,
                       GError **error) {
  const gulong handler = lv_cancel_with(callers, load->cancellable);
  g_autoptr(GError) failure = NULL;
  const bool is_read = reader->load(load, &failure);
  g_cancellable_disconnect(callers, handler);
  if (!lv_guard_check(load->builder->guard, load->path, error))
    return false;
  if (failure)
    g_propagate_error(error, g_steal_pointer(&failure));
  return is_read && !g_cancellable_set_error_if_cancelled(callers, error);
}

bool lv_reading_run(const LvReading *reading, LvStore *store, const LvLoadOptions *options,
                    LvSources *sources, GError **error) {
  g_autoptr(LvBuilder) builder = lv_builder_new(store);
  LvSuspectText suspect_in_parts = {0};
  const LvLoad load = {.path = reading->file,
                       .head = reading->head->str,
                       .head_length = reading->head->len,
                       .builder = builder,
                       .cancellable = builder->guard->stop,
                       .options = options->options,
                       .progress = options->progress,
                       .progress_data = options->progress_data,
                       .sources = sources,
                       .suspect_in_parts = &suspect_in_parts};
  if (!run_reader(reading->reader, &load, options->cancellable, error) ||
      !check_builder(builder, reading->reader, load.path, error))
    return false;
  if (builder->info.format == LV_EMPTY_STRING)
    lv_builder_set_format(builder, reading->reader->name);
  builder->info.sources = lv_builder_string(builder, lv_sources_list(sources), -1);
  builder->file = load.path;
  lv_builder_finish(builder);
  return lv_guard_check(builder->guard, load.path, error);
}
