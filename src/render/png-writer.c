#include "render/png-writer.h"

#include <math.h>
#include <png.h>
#include <zlib.h>

#define METRES_PER_INCH 0.0254

static void append_bytes(png_struct *png, png_byte *bytes, size_t length) {
  g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)length);
}

static void write_image(png_struct *png, png_info *info, cairo_surface_t *image, double dpi) {
  const int height = cairo_image_surface_get_height(image);
  png_set_IHDR(png, info, cairo_image_surface_get_width(image), height, 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  const png_uint_32 per_metre = lround(dpi / METRES_PER_INCH);
  if (per_metre > 0)
    png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
  /* A timeline is flat colour or noise. A search for more than runs gains little on either. */
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
  png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, info);
  png_set_filler(png, 0, PNG_FILLER_AFTER);
  png_set_bgr(png);
  const size_t stride = cairo_image_surface_get_stride(image);
  for (int line = 0; line < height; line++)
    png_write_row(png, cairo_image_surface_get_data(image) + line * stride);
  png_write_end(png, info);
}

static bool try_to_write(png_struct *png, png_info *info, cairo_surface_t *image, double dpi) {
  if (setjmp(png_jmpbuf(png)) != 0)
    return false;
  write_image(png, info, image, dpi);
  return true;
}

bool lv_png_append(GString *file, cairo_surface_t *image, double dpi) {
  png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_info *info = png_create_info_struct(png);
  png_set_write_fn(png, file, append_bytes, NULL);
  cairo_surface_flush(image);
  const bool is_written = info && try_to_write(png, info, image, dpi);
  png_destroy_write_struct(&png, &info);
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
