#include "index-need.h"

#include "model/scratch-room.h"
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

/* A store is at most about as large as its files, and the analyses need room too. */
bool lv_index_is_needed(uint64_t size) {
  return size > lv_getenv_bytes("LOOMVIEW_INDEX_ABOVE_BYTES", LARGE_TRACE) ||
         (size > SMALL_TRACE && size > lv_memory_limit() / 2);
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
