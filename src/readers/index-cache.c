#include "index-cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache-bound.h"
#include "folder.h"
#include "index-need.h"
#include "model/basics.h"

#define INDEX_ENDING ".index"
#define SEAL_ENDING ".seal"
#define SECONDS_TO_KEEP_SEALS ((int64_t)90 * 24 * 3600)

typedef struct {
  char *path;
  uint64_t size;
  int64_t last_use; /* nanoseconds */
} Entry;

char *lv_index_cache_dup_folder(void) {
  return g_build_filename(g_get_user_cache_dir(), "loomview", "indexes", NULL);
}

static char *dup_path(const char *key, const char *ending) {
  g_autofree char *folder = lv_index_cache_dup_folder();
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
  return g_strdup_printf("%s/%.32s%s", folder, digest, ending);
}

char *lv_index_cache_dup_path(const char *key) {
  return dup_path(key, INDEX_ENDING);
}

bool lv_index_cache_prepare(void) {
  g_autofree char *folder = lv_index_cache_dup_folder();
  struct stat status;
  if (g_mkdir_with_parents(folder, 0700) != 0 || stat(folder, &status) != 0)
    return false;
  if (status.st_uid != geteuid()) {
    errno = EACCES;
    return false;
  }
  return (status.st_mode & 077) == 0 || chmod(folder, status.st_mode & 0700) == 0;
}

LvSeal lv_index_cache_read_seal(const char *index_path) {
  g_autofree char *path = dup_path(index_path, SEAL_ENDING);
  g_autofree char *bytes = NULL;
  gsize size = 0;
  LvSeal seal = {0};
  if (g_file_get_contents(path, &bytes, &size, NULL) && size == sizeof seal)
    memcpy(&seal, bytes, size);
  return seal;
}

void lv_index_cache_write_seal(const char *index_path, LvSeal seal) {
  g_autofree char *path = dup_path(index_path, SEAL_ENDING);
  /* In place, so that a reader never finds it empty. */
  const int fd =
      lv_index_cache_prepare() ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600) : -1;
  if (fd < 0)
    return;
  if (write(fd, &seal, sizeof seal) != sizeof seal || ftruncate(fd, sizeof seal) != 0)
    unlink(path);
  close(fd);
}

static GStrv list_files(void) {
  g_autofree char *folder = lv_index_cache_dup_folder();
  return lv_folder_list(folder, NULL) ?: g_new0(char *, 1);
}

static int compare_latest_first(const void *a, const void *b) {
  return LV_COMPARE(((const Entry *)b)->last_use, ((const Entry *)a)->last_use);
}

/* The entries borrow from `paths`. */
static GArray *find_indexes(GStrv paths) {
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (char **path = paths; *path; path++) {
    struct stat index;
    struct stat seal;
    if (!g_str_has_suffix(*path, INDEX_ENDING) || lstat(*path, &index) != 0)
      continue;
    g_autofree char *seal_path = dup_path(*path, SEAL_ENDING);
    const struct timespec used = stat(seal_path, &seal) == 0 ? seal.st_mtim : index.st_mtim;
    const Entry entry = {*path, (uint64_t)index.st_size, used.tv_sec * 1000000000 + used.tv_nsec};
    g_array_append_val(entries, entry);
  }
  g_array_sort(entries, compare_latest_first);
  return entries;
}

uint64_t lv_index_cache_size(void) {
  g_auto(GStrv) paths = list_files();
  g_autoptr(GArray) entries = find_indexes(paths);
  uint64_t size = 0;
  for (guint i = 0; i < entries->len; i++)
    size += g_array_index(entries, Entry, i).size;
  return size;
}

bool lv_index_cache_clear(GError **error) {
  g_auto(GStrv) paths = list_files();
  int cause = 0;
  for (char **path = paths; *path; path++)
    if (unlink(*path) != 0 && errno != ENOENT && errno != EISDIR)
      cause = errno;
  if (cause != 0)
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause),
                _("The indexes cannot be removed: %s."), g_strerror(cause));
  return cause == 0;
}

uint64_t lv_index_cache_bound(uint64_t bound) {
  return bound
             ?: lv_getenv_bytes("LOOMVIEW_CACHE_BYTES",
                                lv_cache_bound_read() ?: LV_INDEX_CACHE_DEFAULT_BOUND);
}

void lv_index_cache_trim(uint64_t bound) {
  bound = lv_index_cache_bound(bound);
  g_auto(GStrv) paths = list_files();
  g_autoptr(GArray) entries = find_indexes(paths);
  uint64_t size = 0;
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    size += entry->size;
    g_autofree char *seal_path = dup_path(entry->path, SEAL_ENDING);
    if (size > bound && unlink(entry->path) == 0)
      unlink(seal_path);
  }
  /* Those of indexes outside the cache would otherwise stay for ever. */
  const int64_t oldest = g_get_real_time() / G_TIME_SPAN_SECOND - SECONDS_TO_KEEP_SEALS;
  struct stat status;
  for (char **path = paths; *path; path++)
    if (g_str_has_suffix(*path, SEAL_ENDING) && stat(*path, &status) == 0 &&
        status.st_mtime < oldest)
      unlink(*path);
}
