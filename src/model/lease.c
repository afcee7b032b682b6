#include "lease.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "last-words.h"
#include "scratch-room.h"

/* Unlike the usual SIGIO, it does no harm where nobody waits for it. */
#define WAKE_UP SIGURG

struct LvLease {
  int fd;
  void *base;
  uint64_t size;
  LvLastWords *last_words;
  bool has_keeper;
  pthread_t keeper;
  atomic_bool is_ending;
};

static bool move_to_copy(const LvLease *lease) {
  const uint64_t size = lease->size;
  void *copy = lv_scratch_check_room(size, NULL) ? lv_scratch_map_file(NULL, size) : NULL;
  if (!copy)
    return false;
  memcpy(copy, lease->base, size);
  if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, lease->base) != MAP_FAILED)
    return true;
  munmap(copy, size);
  return false;
}

static void *keep(void *data) {
  LvLease *lease = data;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, WAKE_UP);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  fcntl(lease->fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, gettid()});
  while (!lease->is_ending && fcntl(lease->fd, F_GETLEASE) == F_RDLCK)
    sigwaitinfo(&signals, NULL);
  if (!lease->is_ending && move_to_copy(lease))
    g_clear_pointer(&lease->last_words, lv_last_words_free);
  fcntl(lease->fd, F_SETLEASE, F_UNLCK);
  return NULL;
}

static char *dup_complaint(int fd) {
  g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
  g_autofree char *path = g_file_read_link(link, NULL);
  g_autofree char *name = g_filename_display_name(path ?: link);
  return g_strdup_printf(_("The index “%s” was changed while it was in use."), name);
}

LvLease *lv_lease_new(int fd, void *base, uint64_t size) {
  struct stat status;
  if (fstat(fd, &status) != 0 || status.st_nlink == 0)
    return NULL;
  g_autofree char *complaint = dup_complaint(fd);
  const int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
  if (own < 0)
    return NULL;
  LvLease *lease = g_new(LvLease, 1);
  *lease = (LvLease){own, base, size, .last_words = lv_last_words_new_for_file(complaint, own)};
  lease->has_keeper = fcntl(own, F_SETSIG, WAKE_UP) == 0 && fcntl(own, F_SETLEASE, F_RDLCK) == 0 &&
                      pthread_create(&lease->keeper, NULL, keep, lease) == 0;
  if (!lease->has_keeper)
    fcntl(own, F_SETLEASE, F_UNLCK);
  return lease;
}

void lv_lease_free(LvLease *lease) {
  lease->is_ending = true;
  if (lease->has_keeper) {
    pthread_kill(lease->keeper, WAKE_UP);
    pthread_join(lease->keeper, NULL);
  }
  g_clear_pointer(&lease->last_words, lv_last_words_free);
  close(lease->fd);
  g_free(lease);
}
