#include "index.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "index-cache.h"
#include "model/trace-private.h"

static uint64_t digest_recipe(const char *file, const LvReader *reader,
                              const char *const *options) {
  g_autofree char *name = g_path_get_basename(file);
  g_autofree char *chosen = options ? g_strjoinv("\n", (char **)options) : g_strdup("");
  g_autofree char *recipe = g_strjoin("/", LV_VERSION, reader->name, name, chosen, NULL);
  return lv_checksum(recipe, strlen(recipe), 0);
}

/* The empty message translates to the heading of the catalogue in use. */
static uint64_t digest_language(void) {
  const char *heading = g_dgettext(GETTEXT_PACKAGE, "");
  return *heading ? lv_checksum(heading, strlen(heading), 0) : 0;
}

static bool refuse_file(const LvIndex *index, GError **error) {
  g_autofree char *name = g_filename_display_name(index->options->index_path);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS,
              _("“%s” is not an index, and is left as it is. Choose another name for the index."),
              name);
  return false;
}

bool lv_index_init(LvIndex *index, const char *file, const LvReader *reader,
                   const LvLoadOptions *options, GError **error) {
  *index = (LvIndex){.file = file,
                     .reader = reader,
                     .options = options,
                     .recipe = digest_recipe(file, reader, options->options),
                     .language = digest_language()};
  if (options->index_path) {
    index->path =
        realpath(options->index_path, NULL) ?: lv_path_dup_in_real_folder(options->index_path);
    return options->only_reads_index || lv_index_file_may_replace(index->path) ||
           refuse_file(index, error);
  }
  g_autofree char *real = lv_path_dup_in_real_folder(file);
  g_autofree char *key = g_strdup_printf("%s/%" PRIx64, real, index->recipe);
  g_autofree char *worded_key = g_strdup_printf("%s/%" PRIx64, key, index->language);
  index->path = lv_index_cache_dup_path(key);
  index->worded_path = index->language ? lv_index_cache_dup_path(worded_key) : NULL;
  return true;
}

void lv_index_clear(LvIndex *index) {
  g_free(index->path);
  g_free(index->worded_path);
}

static LvWatcher watcher_of(const LvIndex *index) {
  const LvLoadOptions *options = index->options;
  return (LvWatcher){options->cancellable, options->progress, options->progress_data};
}

/* A chosen file may come from a machine with no translations; English is better than no index. */
static bool suits_language(const LvIndex *index, const LvIndexFile *found) {
  return !found->has_problems || found->origin.language == index->language ||
         (index->options->index_path && found->origin.language == 0);
}

static bool has_same_sources(const LvIndex *index, const LvIndexOrigin *origin,
                             const LvSources *sources, uint64_t sealed_stamps) {
  const LvSourceDigests now = lv_sources_digests(sources);
  if (now.names != origin->digests.names)
    return false;
  if (now.stamps == origin->digests.stamps || now.stamps == sealed_stamps)
    return true;
  const LvWatcher watcher = watcher_of(index);
  return origin->content != 0 && lv_sources_hash_content(sources, &watcher) == origin->content &&
         lv_sources_are_unchanged(sources);
}

static bool can_trust(const LvIndex *index, const char *path, int fd) {
  struct stat status;
  g_autoptr(LvIndexFile) found = fstat(fd, &status) == 0 ? lv_index_file_read(fd) : NULL;
  if (!found || !suits_language(index, found))
    return false;
  const LvLoadOptions *options = index->options;
  const bool adopts_options = options->index_path && options->index_options && !options->options;
  if (found->origin.recipe != (adopts_options ? digest_recipe(index->file, index->reader,
                                                              (const char *const *)found->options)
                                              : index->recipe))
    return false;
  g_autoptr(LvSources) sources = lv_sources_new_from_list(index->file, found->source_list);
  const LvSeal old = lv_index_cache_read_seal(path);
  const LvSeal seal = {status.st_dev, lv_file_stamp(&status), lv_sources_digests(sources).stamps};
  const bool is_sealed = old.device == seal.device && old.index_stamp == seal.index_stamp;
  if (!has_same_sources(index, &found->origin, sources, is_sealed ? old.source_stamps : 0))
    return false;
  if (!is_sealed) {
    const LvWatcher watcher = watcher_of(index);
    lv_wait_until_after(status.st_ctim);
    if (!lv_index_file_verify(found, fd, &watcher))
      return false;
  }
  lv_index_cache_write_seal(path, seal);
  if (adopts_options)
    *options->index_options = g_steal_pointer(&found->options);
  return true;
}

static int open_trusted(const LvIndex *index, const char *path) {
  const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0 || can_trust(index, path, fd))
    return fd;
  close(fd);
  return -1;
}

int lv_index_open(const LvIndex *index) {
  const int fd = index->worded_path ? open_trusted(index, index->worded_path) : -1;
  return fd >= 0 ? fd : open_trusted(index, index->path);
}

static bool fail_to_write(const LvIndex *index, int cause, GError **error) {
  g_autofree char *folder = g_path_get_dirname(index->path);
  g_autofree char *name = g_filename_display_name(folder);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("No index can be written in “%s”: %s."), name,
              g_strerror(cause));
  return false;
}

LvDraft *lv_index_begin(const LvIndex *index, GError **error) {
  g_autofree char *folder = g_path_get_dirname(index->path);
  LvDraft *draft =
      index->options->index_path || lv_index_cache_prepare() ? lv_draft_new(folder) : NULL;
  if (!draft)
    fail_to_write(index, errno, error);
  return draft;
}

static bool decline(const char *sentence, GError **error) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, sentence);
  return false;
}

static bool complete(const LvIndex *index, int fd, const LvStore *store, const LvSources *sources,
                     uint64_t language, GError **error) {
  const LvWatcher watcher = {.cancellable = index->options->cancellable};
  const uint64_t size = lv_store_size(store);
  sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
  /* Only a chosen file can travel with its trace. */
  const LvIndexOrigin origin = {
      index->recipe, language, lv_sources_digests(sources),
      index->options->index_path ? lv_sources_hash_content(sources, &watcher) : 0};
  if (!lv_sources_are_unchanged(sources))
    return decline(_("No index is kept, since the trace changed while it was read."), error);
  g_autoptr(GArray) extents = lv_extents_new(size);
  if (!lv_extents_measure(fd, (LvExtent *)extents->data, extents->len, &watcher))
    return fail_to_write(index, EIO, error);
  return lv_index_file_finish(fd, size, extents, &origin, lv_sources_list(sources),
                              index->options->options) ||
         fail_to_write(index, errno, error);
}

bool lv_index_keep(const LvIndex *index, LvDraft *draft, const LvStore *store,
                   const LvSources *sources, GError **error) {
  const bool is_chosen = index->options->index_path != NULL;
  const bool has_problems = lv_trace_view(lv_store_base(store)).n_problems > 0;
  const char *path = has_problems && index->worded_path ? index->worded_path : index->path;
  const int fd = lv_draft_fd(draft);
  if (lv_store_file_error(store) != 0)
    return fail_to_write(index, lv_store_file_error(store), error);
  if (!lv_sources_are_known(sources))
    return decline(_("No index is kept, since the reader does not name the files that it reads."),
                   error);
  if (!complete(index, fd, store, sources, has_problems ? index->language : 0, error))
    return false;
  if (is_chosen && (lv_sources_include(sources, path) || !lv_index_file_may_replace(path)))
    return refuse_file(index, error);
  if (!is_chosen &&
      (uint64_t)lseek(fd, 0, SEEK_END) > lv_index_cache_bound(index->options->cache_bound))
    return decline(_("No index is kept, since it is larger than the cache may be."), error);
  struct stat status;
  if (!lv_draft_publish(draft, path) || fstat(fd, &status) != 0)
    return fail_to_write(index, errno, error);
  lv_wait_until_after(status.st_ctim);
  lv_index_cache_write_seal(
      path, (LvSeal){status.st_dev, lv_file_stamp(&status), lv_sources_digests(sources).stamps});
  if (!is_chosen)
    lv_index_cache_trim(index->options->cache_bound);
  return true;
}
