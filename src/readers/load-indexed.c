/* Chooses where a trace comes from and goes to: an index that exists, a new one, or memory. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "index.h"
#include "model/work.h"
#include "reading.h"

typedef struct {
  LvLoadOptions options;
  int memory_fd; /* -1 for private memory */
  LvReading reading;
  LvIndex index;

  /* The result is one of these. */
  LvStore *store;
  int index_fd;
} Loading;

static void clear_loading(Loading *loading) {
  lv_reading_clear(&loading->reading);
  lv_index_clear(&loading->index);
  g_clear_pointer(&loading->store, lv_store_free);
  if (loading->index_fd >= 0)
    close(loading->index_fd);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loading, clear_loading)

static bool fail_for_memory(GError **error) {
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, _("There is no memory for the trace: %s."),
              g_strerror(errno));
  return false;
}

static bool read_into_memory(Loading *loading, const LvLoadOptions *options, LvSources *sources,
                             GError **error) {
  const int fd = loading->memory_fd;
  g_autoptr(LvStore) store = fd < 0 ? lv_store_new(error) : lv_store_new_in_file(fd, error);
  if (!store)
    return false;
  if (!lv_reading_run(&loading->reading, store, options, sources, error)) {
    if (fd >= 0 && ftruncate(fd, 0) != 0)
      lv_store_clear(store);
    return false;
  }
  errno = lv_store_file_error(store);
  if (errno != 0)
    return fail_for_memory(error);
  loading->store = g_steal_pointer(&store);
  return true;
}

/* Only the reader knows a trace's other files, so a trace may prove large after reading has begun.
 * That fails without an error. */
static bool read_if_small(Loading *loading, GError **error) {
  g_autoptr(GCancellable) stop = g_cancellable_new();
  g_autoptr(LvSources) sources = lv_sources_new(loading->reading.file, false);
  lv_sources_watch_size(sources, stop);
  if (g_cancellable_is_cancelled(stop))
    return false;
  GCancellable *callers = loading->options.cancellable;
  const gulong handler = lv_cancel_with(callers, stop);
  LvLoadOptions options = loading->options;
  options.cancellable = stop;
  g_autoptr(GError) failure = NULL;
  const bool is_read = read_into_memory(loading, &options, sources, &failure);
  g_cancellable_disconnect(callers, handler);
  if (!is_read && (!g_cancellable_is_cancelled(stop) || g_cancellable_is_cancelled(callers)))
    g_propagate_error(error, g_steal_pointer(&failure));
  return is_read;
}

static void add_note(const Loading *loading, const char *sentence) {
  char **note = loading->options.index_note;
  if (!note)
    return;
  g_autofree char *earlier = *note;
  *note = earlier ? g_strjoin(" ", earlier, sentence, NULL) : g_strdup(sentence);
}

static bool go_on_without_index(const Loading *loading, const GError *why, GError **error) {
  if (g_cancellable_set_error_if_cancelled(loading->options.cancellable, error))
    return false;
  if (loading->options.needs_index || g_error_matches(why, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
    g_propagate_error(error, g_error_copy(why));
    return false;
  }
  add_note(loading, why->message);
  return true;
}

static bool read_into_index(Loading *loading, GError **error) {
  g_autoptr(GError) why = NULL;
  g_autoptr(LvDraft) draft = lv_index_begin(&loading->index, &why);
  g_autoptr(LvSources) sources = lv_sources_new(loading->reading.file, draft != NULL);
  if (!draft)
    return go_on_without_index(loading, why, error) &&
           read_into_memory(loading, &loading->options, sources, error);

  g_autoptr(LvStore) store = lv_store_new_in_file(lv_draft_fd(draft), error);
  if (!store || !lv_reading_run(&loading->reading, store, &loading->options, sources, error))
    return false;
  if (!lv_index_keep(&loading->index, draft, store, sources, &why) &&
      !go_on_without_index(loading, why, error))
    return false;
  if (lv_store_file_error(store) == 0) {
    loading->index_fd = lv_draft_open_to_read(draft);
    return loading->index_fd >= 0 || fail_for_memory(error);
  }
  /* The disk was full, and the store went on in private memory. */
  const int fd = loading->memory_fd;
  const uint64_t size = lv_store_size(store) + sizeof(uint64_t);
  if (fd >= 0 &&
      !(lv_file_reserve(fd, 0, size) && lv_file_write_at(fd, lv_store_base(store), size, 0)))
    return fail_for_memory(error);
  loading->store = g_steal_pointer(&store);
  return true;
}

static void turn_to_cache(Loading *loading) {
  g_autofree char *name = g_filename_display_name(loading->options.index_path);
  g_autofree char *sentence =
      g_strdup_printf(_("“%s” is not a valid index of this trace, and is not used."), name);
  add_note(loading, sentence);
  loading->options.index_path = NULL;
  lv_index_clear(&loading->index);
  lv_index_init(&loading->index, loading->reading.file, loading->reading.reader, &loading->options,
                NULL);
}

static bool find_or_read(Loading *loading, GError **error) {
  loading->index_fd = lv_index_open(&loading->index);
  if (loading->index_fd < 0 && loading->options.index_path && loading->options.only_reads_index) {
    turn_to_cache(loading);
    loading->index_fd = lv_index_open(&loading->index);
  }
  if (loading->index_fd >= 0)
    return true;
  if (!loading->options.index_path && !loading->options.needs_index) {
    g_autoptr(GError) failure = NULL;
    if (read_if_small(loading, &failure))
      return true;
    if (failure) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return false;
    }
  }
  return read_into_index(loading, error);
}

static bool load(Loading *loading, int memory_fd, const char *path, const LvLoadOptions *options,
                 GError **error) {
  *loading = (Loading){
      .options = options ? *options : (LvLoadOptions){0}, .memory_fd = memory_fd, .index_fd = -1};
  const LvReading *reading = &loading->reading;
  if (!lv_reading_init(&loading->reading, path, error) ||
      !lv_index_init(&loading->index, reading->file, reading->reader, &loading->options, error) ||
      !find_or_read(loading, error))
    return false;
  if (loading->options.file_read)
    *loading->options.file_read = g_strdup(reading->file);
  return true;
}

LvTrace *lv_load_trace(const char *path, const LvLoadOptions *options, GError **error) {
  g_auto(Loading) loading;
  if (!load(&loading, -1, path, options, error))
    return NULL;
  LvStore *store = g_steal_pointer(&loading.store) ?: lv_store_open(loading.index_fd, error);
  return store ? lv_trace_open(store, loading.reading.file, error) : NULL;
}

int lv_load_into_file(int memory_fd, const char *path, const LvLoadOptions *options,
                      GError **error) {
  g_auto(Loading) loading;
  if (!load(&loading, memory_fd, path, options, error))
    return -1;
  const int fd = fcntl(loading.store ? memory_fd : loading.index_fd, F_DUPFD_CLOEXEC, 0);
  if (fd < 0)
    fail_for_memory(error);
  return fd;
}
