#include "index-need.h"

#include <string.h>
#include <sys/resource.h>

#include "text-source.h"

#define LARGE_TRACE 1000000000
#define SMALL_TRACE 16000000
#define BEST_PACKING 500
#define SAMPLE_STEP ((size_t)256 << 10)
#define SAMPLE_PACKED 1e6
#define SAMPLE_UNPACKED ((uint64_t)16 << 20)

uint64_t lv_getenv_bytes(const char *name, uint64_t otherwise) {
  guint64 bytes = 0;
  const char *text = g_getenv(name);
  return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &bytes, NULL) ? bytes
                                                                                    : otherwise;
}

/* The number that follows `label` in a file of the kernel's. */
static uint64_t read_number(const char *folder, const char *name, const char *label,
                            uint64_t otherwise) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
  if (!found)
    return otherwise;
  char *end = NULL;
  const uint64_t number = g_ascii_strtoull(found + strlen(label), &end, 10);
  return end > found + strlen(label) ? number : otherwise;
}

/* A batch system sets its limit on a group some levels above the process's own. */
static uint64_t room_in_groups(const char *root, char *group, const char *limit_file,
                               const char *used_label) {
  uint64_t room = UINT64_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    g_autofree char *folder = g_strconcat(root, group, NULL);
    const uint64_t limit = read_number(folder, limit_file, "", UINT64_MAX);
    if (limit < UINT64_MAX)
      room = MIN(room, limit - MIN(limit, read_number(folder, "memory.stat", used_label, 0)));
  }
  return room;
}

static uint64_t memory_left(void) {
  uint64_t room = read_number("/proc", "meminfo", "MemAvailable:", UINT64_MAX / 1024) * 1024;
  struct rlimit limit;
  if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const uint64_t used = read_number("/proc/self", "status", "VmData:", 0) * 1024;
    room = MIN(room, limit.rlim_cur - MIN(used, limit.rlim_cur));
  }
  g_autofree char *groups = NULL;
  g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL);
  g_auto(GStrv) lines = g_strsplit(groups ?: "", "\n", -1);
  for (char **line = lines; *line; line++) {
    char *old_style = strstr(*line, ":memory:");
    uint64_t in_groups = UINT64_MAX;
    if (g_str_has_prefix(*line, "0::"))
      in_groups = room_in_groups("/sys/fs/cgroup", *line + strlen("0::"), "memory.max", "anon ");
    else if (old_style)
      in_groups = room_in_groups("/sys/fs/cgroup/memory", old_style + strlen(":memory:"),
                                 "memory.limit_in_bytes", "total_rss ");
    room = MIN(room, in_groups);
  }
  return room;
}

/* A store is at most about as large as its files, and the analyses need room too. */
bool lv_index_is_needed(uint64_t size) {
  return size > lv_getenv_bytes("LOOMVIEW_INDEX_ABOVE_BYTES", LARGE_TRACE) ||
         (size > SMALL_TRACE && size > memory_left() / 2);
}

uint64_t lv_index_unpacked_size(const char *path, uint64_t size) {
  if (!lv_index_is_needed(size * BEST_PACKING))
    return size;
  g_autoptr(LvTextSource) source = lv_text_source_open(path, NULL);
  if (!source)
    return size;
  g_autofree char *buffer = g_malloc(SAMPLE_STEP);
  uint64_t unpacked = 0;
  double fraction = 0;
  while (unpacked < SAMPLE_UNPACKED && fraction * (double)size < SAMPLE_PACKED) {
    const size_t got = lv_text_source_read(source, buffer, SAMPLE_STEP);
    unpacked += got;
    if (got < SAMPLE_STEP)
      return MAX(size, unpacked);
    fraction = lv_text_source_fraction(source);
  }
  return fraction > 0 ? MAX(size, (uint64_t)((double)unpacked / fraction)) : size;
}
