/* The scanner that text formats share. It cuts a file, which may be compressed, into chunks at line
 * ends. Chunks are decoded on all cores, and then applied one at a time, in file order. */
#pragma once

#include "../model/hash.h"
#include "reader.h"

#define LV_LONGEST_LINE ((size_t)64 << 20)

/* Whole lines, each ending in '\n'. The text may be read up to 64 bytes past its end. */
typedef struct {
  const char *text;
  size_t length;
  const uint64_t *separators; /* a bit for each byte; line ends are separators too */
  const uint64_t *newlines;
  size_t n_lines;
  uint64_t first_line;     /* from 1; known only when the chunk is applied */
  bool lacks_last_newline; /* the file ends here without one, so that line may be cut */
} LvChunk;

typedef struct {
  char separator; /* ' ' stands for all blanks and control characters */

  /* What goes with one chunk at a time, such as its decoded records. Another thread may apply the
   * chunk than decoded it. */
  void *(*new_worker)(void *data);
  void (*free_worker)(void *worker);

  /* Runs beside other workers' calls, even `apply`. */
  void (*decode)(void *worker, const LvChunk *chunk);

  /* Returning false ends the scan. */
  bool (*apply)(void *worker, const LvChunk *chunk, GError **error);
} LvScanner;

/* Sets the file of the writer's place, reports progress if `path` is the load's own, and obeys its
 * cancellable. Where a compressed file is cut or damaged, it applies the whole lines before that
 * and reports a problem. It fails at a line beyond LV_LONGEST_LINE, and where a file unpacks
 * without end. `writer` may be NULL, for a first pass that reports nothing. */
bool lv_scan_text(const LvLoad *load, LvWriter *writer, const char *path, const LvScanner *scanner,
                  void *data, GError **error);

#define LV_BITS_AT_ONCE 57

/* A chunk's bitmap from `position` on: at least LV_BITS_AT_ONCE bits, and then zeros. */
static inline uint64_t lv_bits_at(const uint64_t *bitmap, size_t position) {
  return lv_load_word((const uint8_t *)bitmap + position / 8) >> position % 8;
}

/* The first position from `position` on whose bit is set. There must be one. */
static inline size_t lv_next_bit(const uint64_t *bitmap, size_t position) {
  uint64_t bits;
  while ((bits = lv_bits_at(bitmap, position)) == 0)
    position += LV_BITS_AT_ONCE;
  return position + (size_t)__builtin_ctzll(bits);
}

/* Visits the set bits of a bitmap in turn, more cheaply than lv_next_bit does. */
typedef struct {
  const uint64_t *bitmap;
  size_t word;
  uint64_t bits;
} LvBitCursor;

static inline LvBitCursor lv_bit_cursor_new(const uint64_t *bitmap, size_t position) {
  return (LvBitCursor){bitmap, position / 64, bitmap[position / 64] & UINT64_MAX << position % 64};
}

/* There must be another. */
static inline size_t lv_bit_cursor_next(LvBitCursor *cursor) {
  while (cursor->bits == 0)
    cursor->bits = cursor->bitmap[++cursor->word];
  const size_t position = 64 * cursor->word + (unsigned)__builtin_ctzll(cursor->bits);
  cursor->bits &= cursor->bits - 1;
  return position;
}

/* A piece of a chunk. */
typedef struct {
  const char *text;
  size_t length;
} LvToken;

/* A token of fewer than 8 bytes as a key: never 0, and different for each. */
static inline uint64_t lv_token_word(LvToken token) {
  const uint64_t end_mark = (uint64_t)1 << (8 * token.length);
  return (lv_load_word(token.text) & (end_mark - 1)) | end_mark;
}

/* As lv_builder_string, but a short token is looked up as one word in the thread's own cache. */
static inline LvId lv_token_string(LvToken token, LvWordCache *cache, LvBuilder *builder) {
  if (token.length >= 8)
    return lv_builder_string(builder, token.text, (gssize)token.length);
  const uint64_t key = lv_token_word(token);
  LvCachedWord *cached = lv_word_cache_entry(cache, key);
  if (G_UNLIKELY(cached->key != key))
    *cached = (LvCachedWord){key, lv_builder_string(builder, token.text, (gssize)token.length)};
  return (LvId)cached->value;
}

/* Whether the token is `word`, in any letter case. */
static inline bool lv_token_is(LvToken token, const char *word) {
  return token.length == strlen(word) && g_ascii_strncasecmp(token.text, word, token.length) == 0;
}

/* For a message: valid UTF-8, and shortened if long. */
char *lv_token_dup_excerpt(LvToken token);
