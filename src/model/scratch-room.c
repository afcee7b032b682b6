#include "scratch-room.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "work.h"

/* The rest is for all else in the process, and for the pages of mapped files. */
#define SHARE_DIVISOR 3
/* Once the disk is full, this part of the limit is still kept from working data. */
#define RESERVE_DIVISOR 4

static atomic_uint_least64_t n_claimed;
static atomic_bool allows_overdraft;

/* The number after `label`; UINT64_MAX if there is none. */
static uint64_t read_number(const char *path, const char *label) {
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
  if (!found)
    return UINT64_MAX;
  char *end = NULL;
  const uint64_t number = g_ascii_strtoull(found + strlen(label), &end, 10);
  return end > found + strlen(label) ? number : UINT64_MAX;
}

/* A batch system limits the job, which is some way above the process's own group. */
static uint64_t least_limit_above(char *group, const char *root, const char *file) {
  uint64_t least = UINT64_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    g_autofree char *path = g_build_filename(root, group, file, NULL);
    const uint64_t limit = read_number(path, "");
    least = MIN(least, limit);
  }
  return least;
}

static uint64_t control_group_limit(void) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL))
    return UINT64_MAX;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  uint64_t limit = UINT64_MAX;
  for (char **line = lines; *line && limit == UINT64_MAX; line++) {
    char *group = strchr(*line, '/');
    if (group && g_str_has_prefix(*line, "0::"))
      limit = least_limit_above(group, "/sys/fs/cgroup", "memory.max");
    else if (group && strstr(*line, ":memory:"))
      limit = least_limit_above(group, "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
  }
  return limit;
}

uint64_t lv_memory_limit(void) {
  static atomic_uint_least64_t known;
  if (known == 0) {
    struct rlimit data = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &data);
    const uint64_t free_kib = read_number("/proc/meminfo", "MemAvailable:");
    const uint64_t of_machine = MIN(free_kib, UINT64_MAX >> 10) << 10;
    const uint64_t of_group = control_group_limit();
    known = MIN(data.rlim_cur, MIN(of_machine, of_group));
  }
  return known;
}

uint64_t lv_scratch_private_room(void) {
  const uint64_t share = lv_memory_limit() / SHARE_DIVISOR;
  const uint64_t claimed = n_claimed;
  return share - MIN(share, claimed);
}

bool lv_scratch_claim(uint64_t size, bool insists) {
  const uint64_t before = atomic_fetch_add(&n_claimed, size);
  if (insists || before + size <= lv_memory_limit() / SHARE_DIVISOR)
    return true;
  lv_scratch_release(size);
  return false;
}

void lv_scratch_release(uint64_t size) {
  n_claimed -= size;
}

/* The last is for a cache folder that cannot be written. /tmp is often memory itself. */
static int open_file(char **folder) {
  g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "loomview", NULL);
  g_mkdir_with_parents(cache, 0700);
  const char *const folders[] = {cache, g_getenv("TMPDIR") ?: "/var/tmp"};
  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
    int fd = open(folders[i], O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    g_autofree char *name = g_build_filename(folders[i], "loomview-scratch-XXXXXX", NULL);
    if (fd < 0 && (fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600)) >= 0)
      unlink(name);
    if (fd >= 0) {
      *folder = g_strdup(folders[i]);
      return fd;
    }
  }
  *folder = g_steal_pointer(&cache);
  return -1;
}

/* Beyond its limit on files, the process would get a signal. */
static uint64_t room_in(int fd) {
  struct statvfs disk;
  struct rlimit file = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &file);
  return fstatvfs(fd, &disk) == 0 ? MIN((uint64_t)disk.f_bavail * disk.f_frsize, file.rlim_cur) : 0;
}

static uint64_t disk_room(char **folder) {
  const int fd = open_file(folder);
  if (fd < 0)
    return 0;
  const uint64_t room = room_in(fd);
  close(fd);
  return room;
}

static GError *new_complaint(uint64_t size, const char *folder) {
  g_autofree char *amount = g_format_size(size);
  g_autofree char *name = g_filename_display_name(folder);
  return g_error_new(G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                     _("There is no room for %s of working data, in memory or in %s."), amount,
                     name);
}

static bool spares_reserve(uint64_t size) {
  return n_claimed + size <= lv_memory_limit() - lv_memory_limit() / RESERVE_DIVISOR;
}

/* Only the kernel knows what all else in the process has taken of its limit. */
static bool can_spare(uint64_t size) {
  if (!spares_reserve(size))
    return false;
  const uint64_t wanted = size + lv_memory_limit() / RESERVE_DIVISOR / 2;
  void *trial = mmap(NULL, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, wanted) == 0;
}

bool lv_scratch_check_room(uint64_t size, GError **error) {
  g_autofree char *folder = NULL;
  if (spares_reserve(size) || size <= lv_scratch_private_room() + disk_room(&folder))
    return true;
  g_propagate_error(error, new_complaint(size, folder));
  return false;
}

static void *map_shared(void *address, uint64_t size, int flags, int fd) {
  void *mapping = mmap(address, size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | (address ? MAP_FIXED : 0) | flags, fd, 0);
  return mapping == MAP_FAILED ? NULL : mapping;
}

static void *map_on_disk(void *address, uint64_t size, char **folder) {
  const int fd = open_file(folder);
  if (fd < 0)
    return NULL;
  const bool fits = size <= room_in(fd) && posix_fallocate(fd, 0, (off_t)size) == 0;
  void *mapping = fits ? map_shared(address, size, 0, fd) : NULL;
  close(fd);
  return mapping;
}

void *lv_scratch_map_file(void *address, uint64_t size) {
  g_autofree char *folder = NULL;
  void *mapping = map_on_disk(address, size, &folder);
  if (mapping || !(lv_work_current() || allows_overdraft) || can_spare(size))
    return mapping;
  g_autoptr(GError) complaint = new_complaint(size, folder);
  lv_work_stop(lv_work_current(), complaint);
  return map_shared(address, size, MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

void lv_scratch_allow_overdraft(void) {
  allows_overdraft = true;
}

void lv_scratch_give_up(uint64_t size) {
  static GMutex only_once;
  g_mutex_lock(&only_once);
  char *folder = NULL;
  disk_room(&folder);
  g_printerr("%s: %s\n", g_get_prgname() ?: "loomview", new_complaint(size, folder)->message);
  _exit(EXIT_FAILURE);
}
