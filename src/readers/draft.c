#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "folder.h"

#define TEMPORARY_PREFIX ".loomview-draft-"
#define FLUSH_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
/* The file's end is still being filled. */
#define FLUSH_LAG ((off_t)16 << 20)

struct LvDraft {
  int fd;
  char *temporary; /* NULL where the file system has unnamed files */
  GThread *flusher;
  GAsyncQueue *stop;
};

/* Has the disk work while the file is written, so that little is left to wait for in the end. */
static void *flush_behind(void *data) {
  const LvDraft *draft = data;
  off_t flushed = 0;
  struct stat status;
  while (!g_async_queue_timeout_pop(draft->stop, FLUSH_INTERVAL)) {
    if (fstat(draft->fd, &status) != 0 || status.st_size - FLUSH_LAG <= flushed)
      continue;
    sync_file_range(draft->fd, flushed, status.st_size - FLUSH_LAG - flushed,
                    SYNC_FILE_RANGE_WRITE);
    flushed = status.st_size - FLUSH_LAG;
  }
  return NULL;
}

/* A living writer holds a lock on its file. */
static void remove_abandoned(const char *folder) {
  g_auto(GStrv) paths = lv_folder_list(folder, NULL);
  for (char **path = paths; path && *path; path++) {
    g_autofree char *name = g_path_get_basename(*path);
    const int fd = g_str_has_prefix(name, TEMPORARY_PREFIX)
                       ? open(*path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
                       : -1;
    if (fd < 0)
      continue;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
      unlink(*path);
    close(fd);
  }
}

LvDraft *lv_draft_new(const char *folder) {
  g_autofree char *temporary = NULL;
  int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (fd < 0) {
    remove_abandoned(folder);
    temporary = g_build_filename(folder, TEMPORARY_PREFIX "XXXXXX", NULL);
    fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
      return NULL;
    flock(fd, LOCK_EX | LOCK_NB);
  }
  LvDraft *draft = g_new(LvDraft, 1);
  *draft = (LvDraft){fd, g_steal_pointer(&temporary), NULL, g_async_queue_new()};
  draft->flusher = g_thread_try_new("flusher", flush_behind, draft, NULL);
  return draft;
}

void lv_draft_free(LvDraft *draft) {
  g_async_queue_push(draft->stop, draft);
  if (draft->flusher)
    g_thread_join(draft->flusher);
  g_async_queue_unref(draft->stop);
  if (draft->temporary)
    unlink(draft->temporary);
  g_free(draft->temporary);
  close(draft->fd);
  g_free(draft);
}

int lv_draft_fd(const LvDraft *draft) {
  return draft->fd;
}

static char *dup_own_path(const LvDraft *draft) {
  return g_strdup_printf("/proc/self/fd/%d", draft->fd);
}

int lv_draft_open_to_read(const LvDraft *draft) {
  g_autofree char *self = dup_own_path(draft);
  return open(self, O_RDONLY | O_CLOEXEC);
}

bool lv_draft_publish(LvDraft *draft, const char *path) {
  if (fdatasync(draft->fd) != 0)
    return false;
  if (draft->temporary) {
    if (rename(draft->temporary, path) != 0)
      return false;
    g_clear_pointer(&draft->temporary, g_free);
    return true;
  }
  /* A link cannot replace a file, and a temporary name could be left behind. If the name is taken
   * again in between, another instance has just published the same. */
  g_autofree char *self = dup_own_path(draft);
  return (unlink(path) == 0 || errno == ENOENT) &&
         (linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 || errno == EEXIST);
}
