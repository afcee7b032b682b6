#include "sources.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "confinement.h"
#include "folder.h"
#include "index-need.h"
#include "model/hash.h"
#include "model/parallel.h"
#include "plugins.h"

/* Each line of the list is one of these, and an escaped name. */
#define FILE_MARK '='
#define GLOB_MARK '*'

#define FILES_PER_JOB 256
#define JOBS_PER_ROUND 64

struct LvSources {
  char *path;
  char *folder; /* real, and ending with a slash */
  bool is_careful;
  bool are_known;
  GMutex lock;
  GString *list;
  GHashTable *lines;
  GPtrArray *files; /* the paths of those that exist */
  LvSourceDigests digests;
  struct timespec last_change;
  uint64_t size;
  GCancellable *alarm;
};

char *lv_path_dup_in_real_folder(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *real = realpath(folder, NULL) ?: g_canonicalize_filename(folder, NULL);
  return g_build_filename(real, name, NULL);
}

static const char *relative_name(const LvSources *sources, const char *path) {
  return g_str_has_prefix(path, sources->folder) ? path + strlen(sources->folder) : path;
}

static char *dup_path(const LvSources *sources, const char *name) {
  return g_path_is_absolute(name) ? g_strdup(name) : g_strconcat(sources->folder, name, NULL);
}

/* A subfolder keeps its own name even if it is a link, which may come to lead elsewhere. */
static char *dup_name(const LvSources *sources, const char *path) {
  g_autofree char *folder = g_path_get_dirname(sources->path);
  g_autofree char *canonical = g_canonicalize_filename(folder, NULL);
  const char *const spellings[] = {folder, canonical};
  for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
    if (g_str_has_prefix(path, spellings[i]) && path[strlen(spellings[i])] == G_DIR_SEPARATOR)
      return g_strdup(path + strlen(spellings[i]) + strspn(path + strlen(spellings[i]), "/"));
  g_autofree char *real = lv_path_dup_in_real_folder(path);
  return g_strdup(relative_name(sources, real));
}

static void add_file(LvSources *sources, const char *path, const struct stat *status,
                     bool may_be_packed) {
  const char *name = relative_name(sources, path);
  const uint64_t size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0;
  LvSourceDigests *digests = &sources->digests;
  digests->names = lv_hash_bytes(name, strlen(name), lv_hash_step(digests->names, size));
  digests->stamps = lv_hash_step(digests->stamps, lv_file_stamp(status));
  g_ptr_array_add(sources->files, g_strdup(path));
  sources->size += may_be_packed && sources->alarm ? lv_index_unpacked_size(path, size) : size;
  const struct timespec last = sources->last_change;
  if (status->st_ctim.tv_sec > last.tv_sec ||
      (status->st_ctim.tv_sec == last.tv_sec && status->st_ctim.tv_nsec > last.tv_nsec))
    sources->last_change = status->st_ctim;
}

static bool matches(const char *glob, const char *path) {
  return lv_file_name_matches(strrchr(glob, G_DIR_SEPARATOR) + 1,
                              strrchr(path, G_DIR_SEPARATOR) + 1);
}

/* Some of a folder's files. An archive may have hundreds of thousands. */
typedef struct {
  const char *trace;
  const char *glob;
  char **paths;
  size_t n_paths;
  struct stat *statuses; /* with a mode of 0 for those that are no source */
} Round;

/* As stat, for a file whose folder is known to be inside. */
static bool examine(const char *trace, const char *path, struct stat *status) {
  return lstat(path, status) == 0 &&
         (!S_ISLNK(status->st_mode) ||
          (!lv_part_lies_outside(trace, path) && stat(path, status) == 0));
}

static void examine_files(size_t job, unsigned worker, void *data) {
  const Round *round = data;
  for (size_t i = job * FILES_PER_JOB; i < MIN((job + 1) * FILES_PER_JOB, round->n_paths); i++)
    if (!matches(round->glob, round->paths[i]) ||
        !examine(round->trace, round->paths[i], &round->statuses[i]))
      round->statuses[i].st_mode = 0;
}

static void add_matches(LvSources *sources, const char *glob) {
  g_autofree char *folder = g_path_get_dirname(glob);
  g_auto(GStrv) paths =
      lv_part_lies_outside(sources->path, folder) ? NULL : lv_folder_list(folder, NULL);
  const size_t n_paths = paths ? g_strv_length(paths) : 0;
  const size_t most = MIN(n_paths, (size_t)JOBS_PER_ROUND * FILES_PER_JOB);
  g_autofree struct stat *statuses = g_new(struct stat, most);
  for (size_t first = 0; first < n_paths; first += most) {
    Round round = {sources->path, glob, paths + first, MIN(most, n_paths - first), statuses};
    lv_parallel_for((round.n_paths + FILES_PER_JOB - 1) / FILES_PER_JOB, examine_files, &round);
    for (size_t i = 0; i < round.n_paths; i++)
      if (statuses[i].st_mode != 0)
        add_file(sources, round.paths[i], &statuses[i], false);
  }
}

static void add_name(LvSources *sources, const char *name, bool is_glob) {
  g_autofree char *escaped = g_strescape(name, NULL);
  char *line = g_strdup_printf("%c%s\n", is_glob ? GLOB_MARK : FILE_MARK, escaped);
  if (!g_hash_table_add(sources->lines, line))
    return;
  g_string_append(sources->list, line);
  g_autofree char *path = dup_path(sources, name);
  struct stat status;
  if (is_glob)
    add_matches(sources, path);
  else if (!lv_part_lies_outside(sources->path, path) && stat(path, &status) == 0)
    add_file(sources, path, &status, true);
  if (sources->is_careful)
    lv_wait_until_after(sources->last_change);
}

LvSources *lv_sources_new(const char *path, bool is_careful) {
  g_autofree char *real = lv_path_dup_in_real_folder(path);
  const char *name = strrchr(real, G_DIR_SEPARATOR) + 1;
  LvSources *sources = g_new(LvSources, 1);
  *sources = (LvSources){.path = g_strdup(path),
                         .folder = g_strndup(real, (size_t)(name - real)),
                         .is_careful = is_careful,
                         .list = g_string_new(NULL),
                         .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .files = g_ptr_array_new_with_free_func(g_free)};
  g_mutex_init(&sources->lock);
  add_name(sources, name, false);
  return sources;
}

/* Only a damaged list has such a line. */
static bool ends_within_an_escape(const char *line) {
  while ((line = strchr(line, '\\')) && line[1] != '\0')
    line += 2;
  return line != NULL;
}

LvSources *lv_sources_new_from_list(const char *path, const char *list) {
  LvSources *sources = lv_sources_new(path, true);
  g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
  for (char **line = lines; *line && **line && !ends_within_an_escape(*line + 1); line++) {
    g_autofree char *name = g_strcompress(*line + 1);
    add_name(sources, name, **line == GLOB_MARK);
  }
  return sources;
}

void lv_sources_free(LvSources *sources) {
  g_free(sources->path);
  g_free(sources->folder);
  g_mutex_clear(&sources->lock);
  g_string_free(sources->list, TRUE);
  g_hash_table_unref(sources->lines);
  g_ptr_array_unref(sources->files);
  g_clear_object(&sources->alarm);
  g_free(sources);
}

static void check_size(const LvSources *sources) {
  if (sources->alarm && lv_index_is_needed(sources->size))
    g_cancellable_cancel(sources->alarm);
}

void lv_sources_add(LvSources *sources, const char *path, bool is_glob) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&sources->lock);
  g_autofree char *name = dup_name(sources, path);
  sources->are_known = true;
  add_name(sources, name, is_glob);
  check_size(sources);
}

void lv_sources_watch_size(LvSources *sources, GCancellable *alarm) {
  sources->alarm = g_object_ref(alarm);
  sources->size = lv_index_unpacked_size(sources->path, sources->size);
  check_size(sources);
}

bool lv_sources_are_known(const LvSources *sources) {
  return sources->are_known;
}

const char *lv_sources_list(const LvSources *sources) {
  return sources->list->str;
}

const GPtrArray *lv_sources_files(const LvSources *sources) {
  return sources->files;
}

LvSourceDigests lv_sources_digests(const LvSources *sources) {
  return sources->digests;
}

bool lv_sources_are_unchanged(const LvSources *sources) {
  g_autoptr(LvSources) now = lv_sources_new_from_list(sources->path, sources->list->str);
  return now->digests.names == sources->digests.names &&
         now->digests.stamps == sources->digests.stamps;
}

bool lv_sources_include(const LvSources *sources, const char *path) {
  g_autofree char *real = lv_path_dup_in_real_folder(path);
  g_autofree char *folder = g_path_get_dirname(real);
  g_auto(GStrv) lines = g_strsplit(sources->list->str, "\n", -1);
  for (char **line = lines; **line; line++) {
    g_autofree char *name = g_strcompress(*line + 1);
    g_autofree char *spelled = dup_path(sources, name);
    g_autofree char *source = lv_path_dup_in_real_folder(spelled);
    g_autofree char *source_folder = g_path_get_dirname(source);
    if (**line == GLOB_MARK ? g_str_equal(folder, source_folder) && matches(source, real)
                            : g_str_equal(source, real))
      return true;
  }
  return false;
}

static bool hash_file(const char *path, const LvWatcher *watcher, uint64_t *hash) {
  const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return false;
  struct stat status;
  bool is_read = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
  if (is_read) {
    g_autoptr(GArray) extents = lv_extents_new((uint64_t)status.st_size);
    is_read = lv_extents_measure(fd, (LvExtent *)extents->data, extents->len, watcher);
    *hash = lv_checksum(extents->data, extents->len * sizeof(LvExtent), *hash);
  }
  close(fd);
  return is_read;
}

uint64_t lv_sources_hash_content(const LvSources *sources, const LvWatcher *watcher) {
  const LvWatcher quiet = {.cancellable = watcher->cancellable};
  uint64_t hash = 0;
  for (guint i = 0; i < sources->files->len; i++)
    if (!hash_file(sources->files->pdata[i], i == 0 ? watcher : &quiet, &hash))
      return 0;
  return hash;
}
