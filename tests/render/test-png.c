#include <stdint.h>
#include <string.h>

#include "render/figures/png-writer.h"

static cairo_status_t take_bytes(void *data, unsigned char *bytes, unsigned length) {
  const char **next = data;
  memcpy(bytes, *next, length);
  *next += length;
  return CAIRO_STATUS_SUCCESS;
}

/* Lines of noise, of one colour, and like the one above; the unused byte is noise throughout. */
static cairo_surface_t *new_mixed_image(int width, int height) {
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  uint32_t *pixel = (uint32_t *)cairo_image_surface_get_data(image);
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  for (int y = 0; y < height; y++) {
    const int kind = y == 0 ? 0 : g_rand_int_range(dice, 0, 4);
    const uint32_t flat = g_rand_int(dice);
    for (int x = 0; x < width; x++, pixel++) {
      uint32_t color = kind == 1 ? flat : g_rand_int(dice);
      if (kind == 2 || (kind == 3 && x != width - 1))
        color = pixel[-width];
      *pixel = (color & 0xffffff) | g_rand_int(dice) << 24;
    }
  }
  cairo_surface_mark_dirty(image);
  return image;
}

static void assert_reads_back(int width, int height) {
  cairo_surface_t *image = new_mixed_image(width, height);
  g_autoptr(GString) file = g_string_new(NULL);
  g_assert_true(lv_png_append(file, image, 96));
  const char *next = file->str;
  cairo_surface_t *read = cairo_image_surface_create_from_png_stream(take_bytes, (void *)&next);
  g_assert_cmpint(cairo_surface_status(read), ==, CAIRO_STATUS_SUCCESS);
  g_assert_true(next == file->str + file->len);
  const uint32_t *expected = (const uint32_t *)cairo_image_surface_get_data(image);
  const uint32_t *found = (const uint32_t *)cairo_image_surface_get_data(read);
  for (int i = 0; i < width * height; i++)
    g_assert_cmphex(found[i] & 0xffffff, ==, expected[i] & 0xffffff);
  cairo_surface_destroy(read);
  cairo_surface_destroy(image);
}

static void test_every_pixel_reads_back(void) {
  const int sizes[][2] = {{1, 1}, {1, 500}, {32000, 1}, {32000, 11}, {1023, 258}, {777, 600}};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
    assert_reads_back(sizes[i][0], sizes[i][1]);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/png/reads-back", test_every_pixel_reads_back);
  return g_test_run();
}
