#include "index-file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "model/trace-private.h"

typedef struct {
  uint64_t store_size;
  uint64_t n_extents;
  uint64_t list_size;
  LvIndexOrigin origin;
  uint64_t header_checksum;
  uint64_t tables_checksum;
  uint64_t checksum; /* of the directory, the list and the members above */
  uint64_t version;
  uint64_t magic;
} Footer;

static bool read_at(int fd, void *bytes, uint64_t size, uint64_t offset) {
  return pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool checksum_tables(int fd, const LvTraceHeader *header, uint64_t *checksum) {
#define TABLE(name, type) {header->name.items, header->name.n_items * sizeof(type), 0}
  LvExtent tables[] = {TABLE(containers, LvContainer), TABLE(preorder, LvId),
                       TABLE(types, LvType),           TABLE(values, LvValue),
                       TABLE(paths, LvPath),           TABLE(tracks, LvTrack),
                       TABLE(groups, LvGroup),         TABLE(problems, LvProblem),
                       TABLE(strings, LvRef),          TABLE(attribute_lists, LvRef)};
#undef TABLE
  const bool is_read = lv_extents_measure(fd, tables, G_N_ELEMENTS(tables), &(LvWatcher){0});
  *checksum = lv_checksum(tables, sizeof tables, 0);
  return is_read;
}

static uint64_t checksum_footer(const Footer *footer, const GArray *extents, const char *list) {
  const uint64_t directory = lv_checksum(extents->data, extents->len * sizeof(LvExtent), 0);
  return lv_checksum(footer, offsetof(Footer, checksum),
                     lv_checksum(list, footer->list_size, directory));
}

bool lv_index_file_finish(int fd, uint64_t store_size, const GArray *extents,
                          const LvIndexOrigin *origin, const char *source_list,
                          const char *const *options) {
  g_autoptr(GString) list = g_string_new(source_list);
  for (const char *const *option = options; option && *option; option++)
    g_string_append(g_string_append_c(list, '\0'), *option);
  Footer footer = {.store_size = store_size,
                   .n_extents = extents->len,
                   .list_size = list->len,
                   .origin = *origin,
                   .version = LV_INDEX_VERSION,
                   .magic = LV_TRACE_MAGIC};
  LvTraceHeader header;
  if (!read_at(fd, &header, sizeof header, 0) ||
      !checksum_tables(fd, &header, &footer.tables_checksum))
    return false;
  footer.header_checksum = lv_checksum(&header, sizeof header, 0);
  footer.checksum = checksum_footer(&footer, extents, list->str);

  g_autoptr(GString) tail = g_string_new(NULL);
  g_string_append_len(tail, extents->data, (gssize)(extents->len * sizeof(LvExtent)));
  g_string_append_len(tail, list->str, (gssize)list->len);
  g_string_append_len(tail, (const char *)&footer, sizeof footer);
  return lv_file_reserve(fd, store_size, tail->len) &&
         lv_file_write_at(fd, tail->str, tail->len, store_size) &&
         ftruncate(fd, (off_t)(store_size + tail->len)) == 0;
}

static bool read_footer(int fd, Footer *footer) {
  struct stat status;
  if (fstat(fd, &status) != 0 || status.st_size < (off_t)sizeof *footer)
    return false;
  const uint64_t offset = (uint64_t)status.st_size - sizeof *footer;
  return read_at(fd, footer, sizeof *footer, offset) && footer->magic == LV_TRACE_MAGIC &&
         footer->version == LV_INDEX_VERSION && footer->store_size <= offset &&
         footer->n_extents <= G_MAXINT32 && footer->list_size <= G_MAXINT32 &&
         footer->store_size + footer->n_extents * sizeof(LvExtent) + footer->list_size == offset;
}

/* They follow the sources, each after a zero. */
static GStrv dup_options(const char *list, uint64_t size) {
  g_autoptr(GStrvBuilder) options = g_strv_builder_new();
  for (uint64_t at = strlen(list) + 1; at < size; at += strlen(list + at) + 1)
    g_strv_builder_add(options, list + at);
  return g_strv_builder_end(options);
}

LvIndexFile *lv_index_file_read(int fd) {
  Footer footer;
  if (!read_footer(fd, &footer))
    return NULL;
  g_autoptr(LvIndexFile) index = g_new0(LvIndexFile, 1);
  index->origin = footer.origin;
  index->source_list = g_malloc0(footer.list_size + 1);
  index->extents = g_array_new(FALSE, FALSE, sizeof(LvExtent));
  g_array_set_size(index->extents, (guint)footer.n_extents);
  const uint64_t directory_size = footer.n_extents * sizeof(LvExtent);
  LvTraceHeader header;
  uint64_t tables_checksum = 0;
  if (!read_at(fd, index->extents->data, directory_size, footer.store_size) ||
      !read_at(fd, index->source_list, footer.list_size, footer.store_size + directory_size) ||
      checksum_footer(&footer, index->extents, index->source_list) != footer.checksum ||
      !read_at(fd, &header, sizeof header, 0) ||
      lv_checksum(&header, sizeof header, 0) != footer.header_checksum ||
      !checksum_tables(fd, &header, &tables_checksum) || tables_checksum != footer.tables_checksum)
    return NULL;
  index->options = dup_options(index->source_list, footer.list_size);
  index->has_problems = header.problems.n_items > 0;
  return g_steal_pointer(&index);
}

void lv_index_file_free(LvIndexFile *index) {
  g_free(index->source_list);
  g_strfreev(index->options);
  g_array_unref(index->extents);
  g_free(index);
}

bool lv_index_file_verify(const LvIndexFile *index, int fd, const LvWatcher *watcher) {
  const size_t size = index->extents->len * sizeof(LvExtent);
  g_autofree LvExtent *found = g_memdup2(index->extents->data, size);
  return found && lv_extents_measure(fd, found, index->extents->len, watcher) &&
         memcmp(found, index->extents->data, size) == 0;
}

bool lv_index_file_may_replace(const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0)
    return true;
  const int fd = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (fd < 0)
    return false;
  const uint64_t magic = LV_TRACE_MAGIC;
  const uint64_t size = MIN(sizeof magic, (uint64_t)status.st_size);
  uint64_t first = magic;
  uint64_t last = 0;
  const bool is_index =
      (read_at(fd, &first, size, 0) && first == magic) ||
      (read_at(fd, &last, size, (uint64_t)status.st_size - size) && last == magic);
  close(fd);
  return is_index;
}
