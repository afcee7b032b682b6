#include "text-source.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PACKED_BLOCK_SIZE 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MARK_SIZE 3

struct LvTextSource {
  int fd;
  off_t size;
  struct archive *archive; /* NULL for plain text, which is read without its extra copy */
  bool is_started;
  char *failure;
};

static void open_archive(LvTextSource *source) {
  struct archive *archive = archive_read_new();
  archive_read_support_filter_gzip(archive);
  archive_read_support_filter_xz(archive);
  archive_read_support_filter_zstd(archive);
  archive_read_support_filter_bzip2(archive);
  archive_read_support_format_raw(archive);
  archive_read_support_format_empty(archive);
  struct archive_entry *entry = NULL;
  int status = archive_read_open_fd(archive, source->fd, PACKED_BLOCK_SIZE);
  if (status >= ARCHIVE_WARN)
    status = archive_read_next_header(archive, &entry);
  if (status == ARCHIVE_EOF) /* it unpacks to nothing */
    entry = NULL;
  if (status < ARCHIVE_WARN)
    source->failure = g_strdup(archive_error_string(archive) ?: g_strerror(EIO));
  if (entry && archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE) {
    source->archive = archive;
    return;
  }
  archive_read_free(archive);
  lseek(source->fd, entry ? 0 : source->size, SEEK_SET);
}

LvTextSource *lv_text_source_open(const char *path, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_autoptr(LvTextSource) source = g_new0(LvTextSource, 1);
  /* Opening a pipe would otherwise wait for a writer. */
  source->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  if (source->fd < 0 || fstat(source->fd, &status) != 0) {
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(errno), _("“%s” cannot be read: %s."),
                name, g_strerror(errno));
    return NULL;
  }
  if (!S_ISREG(status.st_mode)) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, _("“%s” is not a regular file."),
                name);
    return NULL;
  }
  source->size = status.st_size;
  open_archive(source);
  return g_steal_pointer(&source);
}

void lv_text_source_free(LvTextSource *source) {
  if (source->archive)
    archive_read_free(source->archive);
  if (source->fd >= 0)
    close(source->fd);
  g_free(source->failure);
  g_free(source);
}

static size_t fill(LvTextSource *source, char *buffer, size_t size) {
  size_t filled = 0;
  while (filled < size && !source->failure) {
    const ssize_t got = source->archive
                            ? archive_read_data(source->archive, buffer + filled, size - filled)
                            : read(source->fd, buffer + filled, size - filled);
    if (got == 0)
      break;
    if (got > 0)
      filled += (size_t)got;
    else if (source->archive)
      source->failure = g_strdup(archive_error_string(source->archive) ?: g_strerror(EIO));
    else if (errno != EINTR)
      source->failure = g_strdup(g_strerror(errno));
  }
  return filled;
}

size_t lv_text_source_read(LvTextSource *source, char *buffer, size_t size) {
  size_t filled = 0;
  if (!source->is_started && size >= MARK_SIZE) {
    filled = fill(source, buffer, MARK_SIZE);
    if (filled == MARK_SIZE && memcmp(buffer, BYTE_ORDER_MARK, MARK_SIZE) == 0)
      filled = 0;
  }
  source->is_started = true;
  return filled + fill(source, buffer + filled, size - filled);
}

const char *lv_text_source_failure(const LvTextSource *source) {
  return source->failure;
}

double lv_text_source_fraction(const LvTextSource *source) {
  return MIN(1, (double)lseek(source->fd, 0, SEEK_CUR) / (double)MAX(source->size, 1));
}
