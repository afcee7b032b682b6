#include "text-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "codecs.h"
#include "model/guard.h"
#include "scanner.h"

#define PACKED_BLOCK_SIZE 65536
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MARK_SIZE 3
/* How much may come out of a file while it packs better than a trace does. */
#define MOST_SUSPECT_BYTES (4 * LV_LONGEST_LINE)
#define MOST_SUSPECT_LINES 2000000

struct LvTextSource {
  char *path;
  int fd;
  off_t size;
  bool is_started;
  char *failure;
  bool is_refused; /* `failure` is then a sentence */

  const LvCodec *codec; /* NULL for plain text */
  void *codec_state;
  bool is_in_stream; /* a file may hold several, one after the other */
  uint8_t *packed_block;
  LvByteSpan packed;
  uint64_t n_packed;
  uint64_t n_unpacked;
  LvSuspectText *suspect;
  LvSuspectText own_suspect;
};

static void find_codec(LvTextSource *source) {
  uint8_t head[LV_CODEC_MAGIC_SIZE] = {0};
  source->codec = pread(source->fd, head, sizeof head, 0) > 0 ? lv_codec_find(head) : NULL;
  if (!source->codec)
    return;
  source->codec_state = g_malloc0(source->codec->state_size);
  source->packed_block = g_malloc(PACKED_BLOCK_SIZE);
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
  source->path = g_strdup(path);
  source->size = status.st_size;
  source->suspect = &source->own_suspect;
  find_codec(source);
  return g_steal_pointer(&source);
}

void lv_text_source_free(LvTextSource *source) {
  if (source->codec)
    source->codec->clear(source->codec_state);
  g_free(source->codec_state);
  g_free(source->packed_block);
  if (source->fd >= 0)
    close(source->fd);
  g_free(source->path);
  g_free(source->failure);
  g_free(source);
}

void lv_text_source_share_limit(LvTextSource *source, LvSuspectText *suspect) {
  source->suspect = suspect;
}

static size_t read_file(LvTextSource *source, void *buffer, size_t size) {
  ssize_t got = 0;
  do
    got = read(source->fd, buffer, size);
  while (got < 0 && errno == EINTR);
  if (got < 0)
    source->failure = g_strdup(g_strerror(errno));
  return (size_t)MAX(got, 0);
}

/* Returns whether there may be more. */
static bool unpack_some(LvTextSource *source, LvByteSpan *out) {
  const LvCodec *codec = source->codec;
  LvByteSpan *in = &source->packed;
  if (in->size == 0)
    *in = (LvByteSpan){source->packed_block,
                       (uint32_t)read_file(source, source->packed_block, PACKED_BLOCK_SIZE)};
  const bool is_file_over = in->size == 0;
  /* Zeros after a stream are padding. */
  while (!source->is_in_stream && in->size > 0 && *in->next == 0)
    *in = (LvByteSpan){in->next + 1, in->size - 1};
  if (source->failure || (!source->is_in_stream && in->size == 0))
    return !is_file_over;

  const uint32_t room = out->size;
  const uint32_t n_offered = in->size;
  const LvCodecStatus status = source->is_in_stream || codec->start(source->codec_state)
                                   ? codec->unpack(source->codec_state, in, out)
                                   : LV_CODEC_FAILED;
  source->is_in_stream = status == LV_CODEC_GOES_ON;
  source->n_packed += n_offered - in->size;
  source->is_refused = status == LV_CODEC_WINDOW_TOO_LARGE;
  if (source->is_refused)
    source->failure = g_strdup_printf(
        _("Its %s data needs more memory to unpack than there is, or than the limit of %u GB."),
        codec->name, 1U << (LV_CODEC_LARGEST_WINDOW_LOG - 30));
  else if (status == LV_CODEC_FAILED)
    source->failure = g_strdup_printf(_("its %s data cannot be unpacked"), codec->name);
  else if (source->is_in_stream && is_file_over && out->size == room)
    source->failure = g_strdup_printf(_("its %s data ends too soon"), codec->name);
  return !source->failure;
}

static void watch_ratio(LvTextSource *source, const char *text, size_t length) {
  source->n_unpacked += length;
  if (source->failure || source->n_unpacked <= source->n_packed * source->codec->best_ratio)
    return;
  LvSuspectText *suspect = source->suspect;
  suspect->n_bytes += length;
  uint64_t n_lines = 0;
  for (const char *end = text + length; (text = memchr(text, '\n', end - text)); text++)
    n_lines++;
  suspect->n_lines += n_lines;
  source->is_refused =
      suspect->n_bytes > MOST_SUSPECT_BYTES || suspect->n_lines > MOST_SUSPECT_LINES;
  if (source->is_refused)
    source->failure = g_strdup_printf(_("It unpacks to more than the limit of %'u times its size. "
                                        "If you trust it, unpack it first."),
                                      source->codec->best_ratio);
}

static size_t unpack(LvTextSource *source, void *buffer, size_t size) {
  LvByteSpan out = {buffer, (uint32_t)MIN(size, UINT32_MAX)};
  while (unpack_some(source, &out) && out.next == buffer)
    continue;
  const size_t length = (size_t)(out.next - (uint8_t *)buffer);
  watch_ratio(source, buffer, length);
  return length;
}

static size_t fill(LvTextSource *source, char *buffer, size_t size) {
  size_t filled = 0;
  for (size_t got = 1; got > 0 && filled < size && !source->failure; filled += got)
    got = (source->codec ? unpack : read_file)(source, buffer + filled, size - filled);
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

bool lv_text_source_is_packed(const LvTextSource *source) {
  return source->codec != NULL;
}

const char *lv_text_source_failure(const LvTextSource *source) {
  return source->failure;
}

bool lv_text_source_check(const LvTextSource *source, GError **error) {
  if (source->is_refused)
    lv_refuse_file(error, source->path, "%s", source->failure);
  return !source->is_refused;
}

void lv_refuse_long_line(GError **error, const char *path, uint64_t line) {
  lv_refuse_file(error, path, _("Line %ju is longer than the limit of %u MB."), (uintmax_t)line,
                 (unsigned)(LV_LONGEST_LINE >> 20));
}

double lv_text_source_fraction(const LvTextSource *source) {
  uint64_t used = (uint64_t)lseek(source->fd, 0, SEEK_CUR) - source->packed.size;
  if (source->is_in_stream && source->codec->backlog)
    used -= source->codec->backlog(source->codec_state);
  return MIN(1, (double)used / (double)MAX(source->size, 1));
}
