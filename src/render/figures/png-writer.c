#include "render/figures/png-writer.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "model/parallel.h"
#include "model/vectorised.h"

#define METRES_PER_INCH 0.0254
#define PIXEL_SIZE 3
#define STRIPE_PIXELS (1 << 17)
#define MEMORY_LEVEL 8
#define FLUSH_SIZE 16

/* libpng filters a byte at a time and on one core, which would be half of a small figure's time.
 * So stripes of lines are packed side by side, as parts of one zlib stream. */
typedef struct {
  uint8_t *bytes; /* NULL if memory did not suffice */
  size_t size;
  size_t filtered_size;
  uLong checksum;
} Stripe;

typedef struct {
  const uint8_t *pixels;
  size_t stride;
  size_t width;
  size_t height;
  size_t stripe_height;
  size_t n_stripes;
  Stripe *stripes;
} Packing;

static const uint32_t *line_at(const Packing *packing, size_t line) {
  return (const uint32_t *)(packing->pixels + line * packing->stride);
}

static inline size_t count_changes(const uint32_t *pixels, const uint32_t *others,
                                   size_t n_pixels) {
  uint32_t n_changes = 0;
  for (size_t i = 0; i < n_pixels; i++)
    n_changes += (pixels[i] ^ others[i]) << 8 != 0;
  return n_changes;
}

static inline void subtract(const uint32_t *restrict pixels, const uint32_t *restrict others,
                            size_t n_pixels, uint8_t *restrict out) {
  for (size_t i = 0; i < n_pixels; i++, out += PIXEL_SIZE) {
    out[0] = (uint8_t)((pixels[i] >> 16) - (others[i] >> 16));
    out[1] = (uint8_t)((pixels[i] >> 8) - (others[i] >> 8));
    out[2] = (uint8_t)(pixels[i] - others[i]);
  }
}

/* Takes from each pixel the one above or the one to its left, whichever leaves more zeros. */
LV_VECTORISED static void filter_line(const Packing *packing, size_t line, uint8_t *out) {
  const uint32_t *pixels = line_at(packing, line);
  const size_t width = packing->width;
  const size_t n_changes =
      line > 0 ? count_changes(pixels, line_at(packing, line - 1), width) : SIZE_MAX;
  if (n_changes == 0) {
    *out = PNG_FILTER_VALUE_UP;
    memset(out + 1, 0, width * PIXEL_SIZE);
  } else if (n_changes <= count_changes(pixels + 1, pixels, width - 1)) {
    *out = PNG_FILTER_VALUE_UP;
    subtract(pixels, line_at(packing, line - 1), width, out + 1);
  } else {
    *out = PNG_FILTER_VALUE_SUB;
    subtract(pixels, &(uint32_t){0}, 1, out + 1);
    subtract(pixels + 1, pixels, width - 1, out + 1 + PIXEL_SIZE);
  }
}

static void pack_stripe(size_t item, unsigned worker, void *data) {
  const Packing *packing = data;
  const size_t first = item * packing->stripe_height;
  const size_t end = MIN(first + packing->stripe_height, packing->height);
  const size_t line_size = 1 + packing->width * PIXEL_SIZE;
  z_stream stream = {0};
  /* A timeline is flat colour or noise. A search for more than runs gains little on either. */
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_RLE) != Z_OK)
    return;
  Stripe stripe = {.filtered_size = (end - first) * line_size, .checksum = adler32(0, NULL, 0)};
  stream.avail_out = (uInt)deflateBound(&stream, stripe.filtered_size) + FLUSH_SIZE;
  stream.next_out = stripe.bytes = g_malloc(stream.avail_out);
  g_autofree uint8_t *filtered = g_malloc(line_size);
  for (size_t line = first; line < end; line++) {
    filter_line(packing, line, filtered);
    stripe.checksum = adler32(stripe.checksum, filtered, (uInt)line_size);
    stream.next_in = filtered;
    stream.avail_in = (uInt)line_size;
    deflate(&stream, Z_NO_FLUSH);
  }
  deflate(&stream, end == packing->height ? Z_FINISH : Z_SYNC_FLUSH);
  stripe.size = stream.total_out;
  deflateEnd(&stream);
  packing->stripes[item] = stripe;
}

static void write_stripes(png_struct *png, const Packing *packing) {
  static const png_byte name[] = "IDAT";
  static const png_byte zlib_header[] = {0x78, 0x01};
  png_write_chunk(png, name, zlib_header, sizeof zlib_header);
  uLong checksum = adler32(0, NULL, 0);
  for (const Stripe *stripe = packing->stripes; stripe < packing->stripes + packing->n_stripes;
       stripe++) {
    if (!stripe->bytes)
      png_longjmp(png, 1);
    png_write_chunk(png, name, stripe->bytes, stripe->size);
    checksum = adler32_combine(checksum, stripe->checksum, (z_off_t)stripe->filtered_size);
  }
  const uint32_t trailer = GUINT32_TO_BE((uint32_t)checksum);
  png_write_chunk(png, name, (const png_byte *)&trailer, sizeof trailer);
}

static void append_bytes(png_struct *png, png_byte *bytes, size_t length) {
  g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)length);
}

static void write_image(png_struct *png, png_info *info, const Packing *packing, double dpi) {
  png_set_IHDR(png, info, packing->width, packing->height, 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  const png_uint_32 per_metre = lround(dpi / METRES_PER_INCH);
  if (per_metre > 0)
    png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
  png_write_info(png, info);
  write_stripes(png, packing);
  png_write_chunk(png, (const png_byte *)"IEND", NULL, 0);
}

static bool try_to_write(png_struct *png, png_info *info, const Packing *packing, double dpi) {
  if (setjmp(png_jmpbuf(png)) != 0)
    return false;
  write_image(png, info, packing, dpi);
  return true;
}

bool lv_png_append(GString *file, cairo_surface_t *image, double dpi) {
  cairo_surface_flush(image);
  Packing packing = {.pixels = cairo_image_surface_get_data(image),
                     .stride = cairo_image_surface_get_stride(image),
                     .width = cairo_image_surface_get_width(image),
                     .height = cairo_image_surface_get_height(image)};
  if (packing.width == 0 || packing.height == 0)
    return false;
  packing.stripe_height = STRIPE_PIXELS / packing.width + 1;
  packing.n_stripes = (packing.height - 1) / packing.stripe_height + 1;
  packing.stripes = g_new0(Stripe, packing.n_stripes);
  lv_parallel_for(packing.n_stripes, pack_stripe, &packing);

  png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_info *info = png_create_info_struct(png);
  png_set_write_fn(png, file, append_bytes, NULL);
  const bool is_written = info && try_to_write(png, info, &packing, dpi);
  png_destroy_write_struct(&png, &info);
  for (size_t i = 0; i < packing.n_stripes; i++)
    g_free(packing.stripes[i].bytes);
  g_free(packing.stripes);
  return is_written;
}

void lv_png_attach(cairo_surface_t *image) {
  g_autoptr(GString) file = g_string_new(NULL);
  if (!lv_png_append(file, image, 0))
    return;
  const size_t length = file->len;
  unsigned char *bytes = (unsigned char *)g_string_free(g_steal_pointer(&file), FALSE);
  if (cairo_surface_set_mime_data(image, CAIRO_MIME_TYPE_PNG, bytes, length, g_free, bytes) !=
      CAIRO_STATUS_SUCCESS)
    g_free(bytes);
}
