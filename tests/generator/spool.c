#include "spool.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define BLOCK_WORDS 512
#define BLOCK_SIZE ((gssize)(BLOCK_WORDS * sizeof(guint64)))

typedef struct {
  GArray *offsets; /* off_t of each full block */
  guint64 n_words;
  guint64 tail[BLOCK_WORDS];
} Stream;

struct SimSpool {
  int fd, failure;
  off_t size;
  guint n_ranks;
  Stream *streams;
  const Stream *reading;
  guint64 n_taken;
  guint64 block[BLOCK_WORDS];
};

static void set_spool_error(GError **error, int code) {
  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(code),
              "Cannot write a temporary file: %s", g_strerror(code));
}

SimSpool *sim_spool_new(const char *folder, guint n_ranks, GError **error) {
  g_autofree char *path = g_build_filename(folder, "spool-XXXXXX", NULL);
  int fd = g_mkstemp(path);
  if (fd < 0) {
    set_spool_error(error, errno);
    return NULL;
  }
  g_unlink(path);
  SimSpool *spool = g_new(SimSpool, 1);
  *spool = (SimSpool){.fd = fd, .n_ranks = n_ranks, .streams = g_new0(Stream, n_ranks)};
  for (guint rank = 0; rank < n_ranks; rank++)
    spool->streams[rank].offsets = g_array_new(FALSE, FALSE, sizeof(off_t));
  return spool;
}

gboolean sim_spool_close(SimSpool *spool, GError **error) {
  int failure = spool->failure;
  if (failure)
    set_spool_error(error, failure);
  close(spool->fd);
  for (guint rank = 0; rank < spool->n_ranks; rank++)
    g_array_unref(spool->streams[rank].offsets);
  g_free(spool->streams);
  g_free(spool);
  return !failure;
}

static void check_transfer(SimSpool *spool, gssize transferred) {
  if (transferred != BLOCK_SIZE && !spool->failure)
    spool->failure = transferred < 0 ? errno : ENOSPC;
}

void sim_spool_put(SimSpool *spool, guint rank, const guint64 *words, gsize n_words) {
  Stream *stream = &spool->streams[rank];
  for (gsize i = 0; i < n_words; i++) {
    stream->tail[stream->n_words++ % BLOCK_WORDS] = words[i];
    if (stream->n_words % BLOCK_WORDS == 0) {
      check_transfer(spool, write(spool->fd, stream->tail, BLOCK_SIZE));
      g_array_append_val(stream->offsets, spool->size);
      spool->size += BLOCK_SIZE;
    }
  }
}

void sim_spool_rewind(SimSpool *spool, guint rank) {
  spool->reading = &spool->streams[rank];
  spool->n_taken = 0;
}

gboolean sim_spool_take(SimSpool *spool, guint64 *words, gsize n_words) {
  const Stream *stream = spool->reading;
  if (spool->n_taken + n_words > stream->n_words)
    return FALSE;
  for (gsize i = 0; i < n_words; i++, spool->n_taken++) {
    guint64 block = spool->n_taken / BLOCK_WORDS, index = spool->n_taken % BLOCK_WORDS;
    gboolean on_disk = block < stream->offsets->len;
    if (on_disk && index == 0)
      check_transfer(spool, pread(spool->fd, spool->block, BLOCK_SIZE,
                                  g_array_index(stream->offsets, off_t, block)));
    words[i] = on_disk ? spool->block[index] : stream->tail[index];
  }
  return !spool->failure;
}
