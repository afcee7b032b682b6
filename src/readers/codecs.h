/* The libraries that unpack gzip, zstd, xz and bzip2, behind one interface. libarchive has one too,
 * but drops what it has unpacked last when a file is cut: all of a small trace. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LV_CODEC_MAGIC_SIZE 6
/* A stream says how much of its past text the unpacker has to keep. This admits `zstd --long=31`.
 */
#define LV_CODEC_LARGEST_WINDOW_LOG 31

/* Bytes still to be read, or room still to be filled. */
typedef struct {
  uint8_t *next;
  uint32_t size;
} LvByteSpan;

typedef enum {
  LV_CODEC_GOES_ON,
  LV_CODEC_ENDED,
  LV_CODEC_FAILED,
  LV_CODEC_WINDOW_TOO_LARGE /* for the limit, or for the memory */
} LvCodecStatus;

typedef struct {
  const char *name;
  /* Text that only repeats itself packs better than this. A trace does not: its times go on. */
  unsigned best_ratio;
  size_t state_size;
  /* Prepares for a stream. The state is zeros, or as the stream before left it. */
  bool (*start)(void *state);
  /* Moves both spans on. If neither moves, all that the input so far holds has come out. */
  LvCodecStatus (*unpack)(void *state, LvByteSpan *in, LvByteSpan *out);
  void (*clear)(void *state);
  /* For one that works ahead: how much of the input that it took has not come out yet. */
  uint64_t (*backlog)(void *state);
} LvCodec;

/* For a file that starts with these bytes, or NULL. */
const LvCodec *lv_codec_find(const uint8_t head[LV_CODEC_MAGIC_SIZE]);
