#include "scanner.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>

#include "byte-classes.h"
#include "cut-line.h"
#include "model/parallel.h"
#include "text-source.h"

/* A chunk and the records decoded from it stay in a core's own cache. */
#define CHUNK_SIZE ((size_t)128 << 10)
/* An unpacker moves to another core with each chunk, and its tables and window have to follow. */
#define PACKED_CHUNK_SIZE ((size_t)512 << 10)
#define PADDING 192
/* Applying is serial, so more workers would only wait. */
#define MOST_WORKERS 12
/* How far a helper may run ahead, while the applying thread decodes a chunk of its own. */
#define BUFFERS_PER_HELPER 3
#define MOST_BUFFERS (MOST_WORKERS * BUFFERS_PER_HELPER)
#define CHUNKS_PER_REPORT 32
/* A turn usually comes sooner than a sleeping thread wakes. */
#define SPINS_BEFORE_SLEEP 4000
#define LONGEST_EXCERPT 60

typedef struct {
  LvChunk chunk;
  uint64_t number;
  double fraction;
  char *text;
  uint64_t *bitmaps;
  size_t capacity;
  void *worker;
} Buffer;

typedef struct {
  const LvLoad *load;
  const LvScanner *scanner;
  void *data;
  bool reports_progress;
  atomic_bool is_stopped;
  Buffer buffers[MOST_BUFFERS];

  GMutex read_lock;
  LvTextSource *source;
  GByteArray *unfinished_line;
  uint64_t n_read;
  bool is_at_end;
  bool has_overlong_line;
  bool has_tail_of_zeros; /* in a plain file: a crash leaves those */

  GMutex lock;
  GCond changed;
  Buffer *_Atomic decoded[MOST_BUFFERS]; /* by their number, in a ring */
  _Atomic uint64_t n_applied;
  _Atomic uint64_t n_changes; /* of those two */

  uint64_t n_lines;
  GError *error;
} Scan;

static size_t n_bitmap_words(size_t length) {
  return length / 64 + 2;
}

static void reserve(Buffer *buffer, size_t size) {
  if (size <= buffer->capacity)
    return;
  buffer->capacity = MAX(size + CHUNK_SIZE / 8, 2 * buffer->capacity);
  buffer->text = g_realloc(buffer->text, buffer->capacity + PADDING);
  buffer->bitmaps = g_renew(uint64_t, buffer->bitmaps, 2 * n_bitmap_words(buffer->capacity + 1));
}

/* Returns the length of the whole lines, and keeps what follows them for the next chunk. */
static size_t read_lines(Scan *scan, Buffer *buffer) {
  const size_t size = lv_text_source_is_packed(scan->source) ? PACKED_CHUNK_SIZE : CHUNK_SIZE;
  size_t length = scan->unfinished_line->len;
  reserve(buffer, length + size);
  if (length > 0)
    memcpy(buffer->text, scan->unfinished_line->data, length);
  const char *last_newline = NULL;
  while (!last_newline && !scan->is_at_end) {
    reserve(buffer, length + size);
    const size_t got = lv_text_source_read(scan->source, buffer->text + length, size);
    last_newline = memrchr(buffer->text + length, '\n', got);
    length += got;
    scan->has_overlong_line = !last_newline && length > LV_LONGEST_LINE;
    scan->is_at_end = got < size || scan->has_overlong_line;
  }
  scan->has_tail_of_zeros = scan->is_at_end && length > 0 && buffer->text[length - 1] == '\0' &&
                            !lv_text_source_is_packed(scan->source);
  const size_t whole = last_newline ? (size_t)(last_newline + 1 - buffer->text) : 0;
  buffer->chunk.lacks_last_newline = scan->is_at_end && whole < length &&
                                     !scan->has_overlong_line && !scan->has_tail_of_zeros &&
                                     !lv_text_source_failure(scan->source);
  if (buffer->chunk.lacks_last_newline) {
    buffer->text[length] = '\n';
    return length + 1;
  }
  g_byte_array_set_size(scan->unfinished_line, 0);
  g_byte_array_append(scan->unfinished_line, (const guint8 *)buffer->text + whole,
                      (guint)(length - whole));
  return whole;
}

static bool read_chunk(Scan *scan, Buffer *buffer) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&scan->read_lock);
  if (scan->is_at_end || scan->is_stopped)
    return false;
  buffer->chunk.length = read_lines(scan, buffer);
  buffer->number = scan->n_read++;
  if (buffer->number % CHUNKS_PER_REPORT == 0)
    buffer->fraction = lv_text_source_fraction(scan->source);
  return true;
}

static void classify(Buffer *buffer, char separator) {
  LvChunk *chunk = &buffer->chunk;
  const size_t n_words = n_bitmap_words(chunk->length);
  memset(buffer->text + chunk->length, 0, 64 * n_words - chunk->length);
  chunk->n_lines =
      lv_byte_classifiers()[0](buffer->text, n_words, separator == ' ' ? 0 : (uint8_t)separator,
                               (uint8_t)separator, buffer->bitmaps, buffer->bitmaps + n_words);
  chunk->text = buffer->text;
  chunk->separators = buffer->bitmaps;
  chunk->newlines = buffer->bitmaps + n_words;
}

static void wait_for_change(Scan *scan, uint64_t n_seen) {
  for (int i = 0; i < SPINS_BEFORE_SLEEP && scan->n_changes == n_seen; i++) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  if (scan->n_changes != n_seen)
    return;
  g_mutex_lock(&scan->lock);
  while (scan->n_changes == n_seen)
    g_cond_wait(&scan->changed, &scan->lock);
  g_mutex_unlock(&scan->lock);
}

static void announce_change(Scan *scan) {
  g_mutex_lock(&scan->lock);
  scan->n_changes++;
  g_mutex_unlock(&scan->lock);
  g_cond_broadcast(&scan->changed);
}

static bool is_free(const Scan *scan, const Buffer *buffer) {
  return !buffer->worker || buffer->number < scan->n_applied;
}

/* False once there is no further chunk. */
static bool decode_next(Scan *scan, Buffer *buffer) {
  if (!read_chunk(scan, buffer))
    return false;
  if (!buffer->worker)
    buffer->worker = scan->scanner->new_worker(scan->data);
  classify(buffer, scan->scanner->separator);
  scan->scanner->decode(buffer->worker, &buffer->chunk);
  scan->decoded[buffer->number % MOST_BUFFERS] = buffer;
  announce_change(scan);
  return true;
}

static void apply(Scan *scan, Buffer *buffer) {
  buffer->chunk.first_line = scan->n_lines + 1;
  scan->n_lines += buffer->chunk.n_lines;
  if (scan->is_stopped ||
      g_cancellable_set_error_if_cancelled(scan->load->cancellable, &scan->error) ||
      !scan->scanner->apply(buffer->worker, &buffer->chunk, &scan->error))
    scan->is_stopped = true;
  if (scan->reports_progress && buffer->number % CHUNKS_PER_REPORT == 0)
    lv_load_progress(scan->load, buffer->fraction);
  scan->n_applied++;
  announce_change(scan);
}

/* One thread applies all chunks, and decodes only when none is ready. If they took turns, all that
 * is being built would have to move from one core's cache to the other's at each turn. */
static void lead(Scan *scan, Buffer *own) {
  for (bool has_more = true; has_more || scan->n_applied < scan->n_read;) {
    const uint64_t n_changes = scan->n_changes;
    Buffer *next = atomic_exchange(&scan->decoded[scan->n_applied % MOST_BUFFERS], NULL);
    if (next)
      apply(scan, next);
    else if (has_more && is_free(scan, own))
      has_more = decode_next(scan, own);
    else
      wait_for_change(scan, n_changes);
  }
}

static void help(Scan *scan, Buffer *own) {
  for (size_t turn = 0;; turn++) {
    Buffer *buffer = &own[turn % BUFFERS_PER_HELPER];
    for (uint64_t n_changes = scan->n_changes; !is_free(scan, buffer); n_changes = scan->n_changes)
      wait_for_change(scan, n_changes);
    if (!decode_next(scan, buffer))
      return;
  }
}

/* Items start in order, so no helper runs without the leader. */
static void work(size_t item, unsigned thread, void *data) {
  Scan *scan = data;
  Buffer *own = &scan->buffers[item * BUFFERS_PER_HELPER];
  if (item == 0)
    lead(scan, own);
  else
    help(scan, own);
}

static void clear_scan(Scan *scan) {
  for (Buffer *buffer = scan->buffers; buffer < scan->buffers + MOST_BUFFERS; buffer++) {
    if (buffer->worker)
      scan->scanner->free_worker(buffer->worker);
    g_free(buffer->text);
    g_free(buffer->bitmaps);
  }
  g_mutex_clear(&scan->read_lock);
  g_mutex_clear(&scan->lock);
  g_cond_clear(&scan->changed);
}

static void report_early_end(const Scan *scan, LvWriter *writer) {
  lv_writer_place(writer)->line = scan->n_lines + 1;
  const char *failure =
      scan->has_tail_of_zeros ? _("it ends in zeros") : lv_text_source_failure(scan->source);
  if (failure)
    lv_report_cut_file(writer, "file_cut_short", failure);
}

static bool check_limits(const Scan *scan, const char *path, GError **error) {
  if (!scan->has_overlong_line || scan->has_tail_of_zeros)
    return lv_text_source_check(scan->source, error);
  lv_refuse_long_line(error, path, scan->n_lines + 1);
  return false;
}

bool lv_scan_text(const LvLoad *load, LvWriter *writer, const char *path, const LvScanner *scanner,
                  void *data, GError **error) {
  g_autoptr(LvTextSource) source = lv_text_source_open(path, error);
  if (!source)
    return false;
  const bool is_main_file = g_str_equal(path, load->path);
  if (!is_main_file)
    lv_text_source_share_limit(source, load->suspect_in_parts);
  g_autofree char *name = g_filename_display_basename(path);
  if (writer)
    *lv_writer_place(writer) = (LvPlace){lv_builder_string(load->builder, name, -1), 0};
  g_autoptr(GByteArray) unfinished_line = g_byte_array_new();
  Scan scan = {.load = load,
               .scanner = scanner,
               .data = data,
               .reports_progress = is_main_file,
               .source = source,
               .unfinished_line = unfinished_line};
  g_mutex_init(&scan.read_lock);
  g_mutex_init(&scan.lock);
  g_cond_init(&scan.changed);
  lv_parallel_for(MIN(lv_parallel_n_workers(), MOST_WORKERS), work, &scan);
  clear_scan(&scan);

  if (scan.error)
    g_propagate_error(error, scan.error);
  if (scan.is_stopped || !check_limits(&scan, path, error))
    return false;
  if (writer)
    report_early_end(&scan, writer);
  return true;
}

char *lv_token_dup_excerpt(LvToken token) {
  g_autofree char *valid =
      g_utf8_make_valid(token.text, (gssize)MIN(token.length, LONGEST_EXCERPT));
  return g_strconcat(g_strchomp(valid), token.length > LONGEST_EXCERPT ? "…" : "", NULL);
}
