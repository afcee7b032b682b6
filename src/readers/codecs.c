#include "codecs.h"

#include <bzlib.h>
#include <lzma.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "model/parallel.h"

#define GZIP_WRAPPER 16
#define BEST_GZIP_RATIO 250
#define BEST_RATIO 4000
/* Beyond this, xz uses fewer threads. */
#define XZ_THREADS_MEMORY ((uint64_t)256 << 20)

static void leave(LvByteSpan *span, size_t size) {
  span->next += span->size - size;
  span->size = (uint32_t)size;
}

static LvCodecStatus status_of(bool has_ended, bool goes_on) {
  if (has_ended)
    return LV_CODEC_ENDED;
  return goes_on ? LV_CODEC_GOES_ON : LV_CODEC_FAILED;
}

static bool start_gzip(void *state) {
  z_stream *stream = state;
  return (stream->state ? inflateReset(stream) : inflateInit2(stream, MAX_WBITS + GZIP_WRAPPER)) ==
         Z_OK;
}

static LvCodecStatus unpack_gzip(void *state, LvByteSpan *in, LvByteSpan *out) {
  z_stream *stream = state;
  stream->next_in = in->next;
  stream->avail_in = in->size;
  stream->next_out = out->next;
  stream->avail_out = out->size;
  const int result = inflate(stream, Z_NO_FLUSH);
  leave(in, stream->avail_in);
  leave(out, stream->avail_out);
  return status_of(result == Z_STREAM_END, result == Z_OK || result == Z_BUF_ERROR);
}

static void clear_gzip(void *state) {
  inflateEnd(state);
}

static bool start_zstd(void *state) {
  ZSTD_DStream **stream = state;
  if (!*stream)
    *stream = ZSTD_createDStream();
  return *stream && !ZSTD_isError(ZSTD_DCtx_setParameter(*stream, ZSTD_d_windowLogMax,
                                                         LV_CODEC_LARGEST_WINDOW_LOG));
}

static LvCodecStatus unpack_zstd(void *state, LvByteSpan *in, LvByteSpan *out) {
  ZSTD_inBuffer input = {in->next, in->size, 0};
  ZSTD_outBuffer output = {out->next, out->size, 0};
  const size_t result = ZSTD_decompressStream(*(ZSTD_DStream **)state, &output, &input);
  leave(in, input.size - input.pos);
  leave(out, output.size - output.pos);
  const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
  if (code == ZSTD_error_frameParameter_windowTooLarge || code == ZSTD_error_memory_allocation)
    return LV_CODEC_WINDOW_TOO_LARGE;
  return status_of(result == 0, !ZSTD_isError(result));
}

static void clear_zstd(void *state) {
  ZSTD_freeDStream(*(ZSTD_DStream **)state);
}

/* Only a file in several blocks, as `xz -T` writes it, is unpacked on several cores. */
static bool start_xz(void *state) {
  const lzma_mt options = {.threads = lv_parallel_n_workers(),
                           .memlimit_threading = XZ_THREADS_MEMORY,
                           .memlimit_stop = (uint64_t)1 << LV_CODEC_LARGEST_WINDOW_LOG};
  return lzma_stream_decoder_mt(state, &options) == LZMA_OK;
}

static LvCodecStatus unpack_xz(void *state, LvByteSpan *in, LvByteSpan *out) {
  lzma_stream *stream = state;
  stream->next_in = in->next;
  stream->avail_in = in->size;
  stream->next_out = out->next;
  stream->avail_out = out->size;
  const lzma_ret result = lzma_code(stream, LZMA_RUN);
  leave(in, stream->avail_in);
  leave(out, stream->avail_out);
  if (result == LZMA_MEMLIMIT_ERROR || result == LZMA_MEM_ERROR)
    return LV_CODEC_WINDOW_TOO_LARGE;
  return status_of(result == LZMA_STREAM_END, result == LZMA_OK || result == LZMA_BUF_ERROR);
}

static void clear_xz(void *state) {
  lzma_end(state);
}

static uint64_t xz_backlog(void *state) {
  lzma_stream *stream = state;
  uint64_t packed = 0;
  uint64_t unpacked = 0;
  lzma_get_progress(stream, &packed, &unpacked);
  const double delivered = (double)packed * (double)stream->total_out / (double)MAX(unpacked, 1);
  return stream->total_in - MIN((uint64_t)delivered, stream->total_in);
}

static void clear_bzip2(void *state) {
  BZ2_bzDecompressEnd(state);
}

static bool start_bzip2(void *state) {
  clear_bzip2(state);
  return BZ2_bzDecompressInit(state, 0, 0) == BZ_OK;
}

static LvCodecStatus unpack_bzip2(void *state, LvByteSpan *in, LvByteSpan *out) {
  bz_stream *stream = state;
  stream->next_in = (char *)in->next;
  stream->avail_in = in->size;
  stream->next_out = (char *)out->next;
  stream->avail_out = out->size;
  const int result = BZ2_bzDecompress(stream);
  leave(in, stream->avail_in);
  leave(out, stream->avail_out);
  return status_of(result == BZ_STREAM_END, result == BZ_OK);
}

const LvCodec *lv_codec_find(const uint8_t head[LV_CODEC_MAGIC_SIZE]) {
  static const LvCodec gzip = {
      "gzip", BEST_GZIP_RATIO, sizeof(z_stream), start_gzip, unpack_gzip, clear_gzip, NULL};
  static const LvCodec zstd = {"zstd",     BEST_RATIO, sizeof(void *), start_zstd, unpack_zstd,
                               clear_zstd, NULL};
  static const LvCodec xz = {"xz",      BEST_RATIO, sizeof(lzma_stream), start_xz,
                             unpack_xz, clear_xz,   xz_backlog};
  static const LvCodec bzip2 = {
      "bzip2", BEST_RATIO, sizeof(bz_stream), start_bzip2, unpack_bzip2, clear_bzip2, NULL};
  if (memcmp(head, "\x1f\x8b\x08", 3) == 0)
    return &gzip;
  /* pzstd starts with a frame to be skipped. */
  const bool is_skippable = head[0] >> 4 == 5 && memcmp(head + 1, "\x2a\x4d\x18", 3) == 0;
  if (is_skippable || memcmp(head, "\x28\xb5\x2f\xfd", 4) == 0)
    return &zstd;
  if (memcmp(head, "\3757zXZ\0", 6) == 0)
    return &xz;
  if (memcmp(head, "BZh", 3) == 0 && g_ascii_isdigit(head[3]))
    return &bzip2;
  return NULL;
}
