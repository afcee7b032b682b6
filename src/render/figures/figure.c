#include "render/figures/figure.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/names.h"
#include "render/color.h"
#include "render/figures/figure-svg.h"
#include "render/figures/png-writer.h"
#include "render/text.h"

#define POINTS_PER_INCH 72.0

/* Logical pixels. */
#define TITLE_HEIGHT 18.0

/* Of a PDF or an SVG. A larger one is made again, with a coarser image in place of its shapes. */
#define MAX_VECTOR_BYTES 1950000
#define MAX_ATTEMPTS 6
#define BASE64_GROWTH (4.0 / 3)
/* What the densest of timelines pack to, for each pixel of the sheet. */
#define DENSE_BYTES_PER_PIXEL 2.2
#define MAX_EMBEDDED_PIXELS 3e7
#define MAX_PREVIEW_PIXELS 4e6

void lv_picture_free(LvPicture *picture) {
  if (picture)
    picture->free(picture);
}

static double points_per_logical_pixel(const LvFigureSettings *settings) {
  return settings->font_size / LV_TEXT_SIZE;
}

LvSheet lv_figure_sheet(const LvFigureSettings *settings, bool is_vector) {
  const double scale = settings->dpi * points_per_logical_pixel(settings) / POINTS_PER_INCH;
  double width = 0;
  double height = 0;
  lv_figure_settings_get_pixels(settings, &width, &height);
  if (is_vector && settings->is_mm) {
    width = settings->width * settings->dpi / LV_MM_PER_INCH;
    height = settings->height * settings->dpi / LV_MM_PER_INCH;
  }
  return (LvSheet){settings, width / scale, height / scale, scale, is_vector};
}

static void limit_pixels(LvSheet *sheet, double most) {
  sheet->scale = fmin(sheet->scale, sqrt(most / (sheet->width * sheet->height)));
}

static void draw_title(const LvSheet *sheet, cairo_t *cr) {
  g_autofree char *title = lv_name_dup_printable(sheet->settings->title);
  g_autoptr(PangoLayout) text = lv_text_new(LV_TEXT_SIZE);
  lv_text_make_bold(text);
  const double width = lv_text_set(text, title, sheet->width);
  lv_color_set_source(cr, lv_paper_inks(false)->text, 1);
  lv_text_draw(text, cr, (sheet->width - width) / 2, TITLE_HEIGHT / 2);
}

/* `per_pixel` units of the surface make a logical pixel. */
static cairo_status_t draw(const LvPicture *picture, LvSheet sheet, cairo_surface_t *surface,
                           double per_pixel) {
  cairo_t *cr = cairo_create(surface);
  if (cairo_status(cr) == CAIRO_STATUS_SUCCESS) {
    cairo_scale(cr, per_pixel, per_pixel);
    lv_color_set_source(cr, lv_paper_inks(false)->background, 1);
    cairo_paint(cr);
    lv_text_begin_paper(sheet.settings->font);
    if (*sheet.settings->title != '\0') {
      draw_title(&sheet, cr);
      const double room = round(TITLE_HEIGHT * sheet.scale) / sheet.scale;
      cairo_translate(cr, 0, room);
      sheet.height = fmax(sheet.height - room, 1);
    }
    picture->draw(picture, &sheet, cr);
    lv_text_end_paper();
  }
  const cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  return status;
}

static cairo_surface_t *new_image(const LvSheet *sheet) {
  return cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                    (int)fmax(round(sheet->width * sheet->scale), 1),
                                    (int)fmax(round(sheet->height * sheet->scale), 1));
}

static cairo_status_t append_bytes(void *data, const unsigned char *bytes, unsigned length) {
  g_string_append_len(data, (const char *)bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t encode_png(const LvPicture *picture, const LvFigureSettings *settings,
                                 GString *file) {
  const LvSheet sheet = lv_figure_sheet(settings, false);
  cairo_surface_t *image = new_image(&sheet);
  cairo_status_t status = draw(picture, sheet, image, sheet.scale);
  if (status == CAIRO_STATUS_SUCCESS && !lv_png_append(file, image, settings->dpi))
    status = CAIRO_STATUS_NO_MEMORY;
  cairo_surface_destroy(image);
  return status;
}

static cairo_surface_t *new_pdf(const LvSheet *sheet, double per_pixel, GString *file) {
  cairo_surface_t *pdf = cairo_pdf_surface_create_for_stream(
      append_bytes, file, sheet->width * per_pixel, sheet->height * per_pixel);
  /* The newest that every pdfTeX includes without a warning. */
  cairo_pdf_surface_restrict_to_version(pdf, CAIRO_PDF_VERSION_1_4);
  cairo_pdf_surface_set_metadata(pdf, CAIRO_PDF_METADATA_CREATOR, "Loomview");
  /* What is no date leaves the date out. */
  cairo_pdf_surface_set_metadata(pdf, CAIRO_PDF_METADATA_CREATE_DATE, "");
  return pdf;
}

static cairo_status_t encode_sheet(const LvPicture *picture, const LvSheet *sheet, GString *file) {
  const bool is_pdf = sheet->settings->format == LV_FIGURE_PDF;
  const double per_pixel = is_pdf ? points_per_logical_pixel(sheet->settings) : 1;
  g_string_truncate(file, 0);
  cairo_surface_t *surface =
      is_pdf ? new_pdf(sheet, per_pixel, file)
             : cairo_svg_surface_create_for_stream(append_bytes, file, sheet->width, sheet->height);
  cairo_status_t status = draw(picture, *sheet, surface, per_pixel);
  cairo_surface_finish(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  return status;
}

static size_t measure_embedded(cairo_surface_t *image, LvFigureFormat format) {
  g_autoptr(GString) file = g_string_new(NULL);
  if (format == LV_FIGURE_SVG)
    return lv_png_append(file, image, 0) ? (size_t)((double)file->len * BASE64_GROWTH) : 0;
  cairo_surface_t *pdf =
      cairo_pdf_surface_create_for_stream(append_bytes, file, cairo_image_surface_get_width(image),
                                          cairo_image_surface_get_height(image));
  cairo_t *cr = cairo_create(pdf);
  cairo_set_source_surface(cr, image, 0, 0);
  cairo_paint(cr);
  cairo_destroy(cr);
  cairo_surface_destroy(pdf);
  return file->len;
}

/* Returns 0 where the sheet is too small to be at risk, or the picture does not tell. */
static double foresee_bytes(const LvPicture *picture, const LvSheet *sheet) {
  const double n_pixels = sheet->width * sheet->height * sheet->scale * sheet->scale;
  if (!picture->paint_sample || n_pixels * DENSE_BYTES_PER_PIXEL <= MAX_VECTOR_BYTES)
    return 0;
  double share = 1;
  lv_text_begin_paper(sheet->settings->font);
  cairo_surface_t *sample = picture->paint_sample(picture, sheet, &share);
  lv_text_end_paper();
  const size_t size = sample ? measure_embedded(sample, sheet->settings->format) : 0;
  cairo_surface_destroy(sample);
  return (double)size / share;
}

/* Returns whether a file of `size` bytes is too large. */
static bool coarsen(LvSheet *sheet, double size) {
  if (size <= MAX_VECTOR_BYTES)
    return false;
  sheet->is_vector = false;
  sheet->scale *= 0.9 * sqrt(MAX_VECTOR_BYTES / size);
  return true;
}

static cairo_status_t encode_vector(const LvPicture *picture, const LvFigureSettings *settings,
                                    GString *file) {
  LvSheet sheet = lv_figure_sheet(settings, true);
  limit_pixels(&sheet, MAX_EMBEDDED_PIXELS);
  coarsen(&sheet, foresee_bytes(picture, &sheet));
  cairo_status_t status = encode_sheet(picture, &sheet, file);
  for (int attempt = 1; status == CAIRO_STATUS_SUCCESS && attempt < MAX_ATTEMPTS &&
                        coarsen(&sheet, (double)file->len);
       attempt++)
    status = encode_sheet(picture, &sheet, file);
  if (status == CAIRO_STATUS_SUCCESS && settings->format == LV_FIGURE_SVG)
    lv_figure_finish_svg(file, settings);
  return status;
}

GBytes *lv_figure_encode(const LvPicture *picture, const LvFigureSettings *settings,
                         GError **error) {
  if (!lv_figure_settings_check(settings, error))
    return NULL;
  g_autoptr(GString) file = g_string_new(NULL);
  const cairo_status_t status = settings->format == LV_FIGURE_PNG
                                    ? encode_png(picture, settings, file)
                                    : encode_vector(picture, settings, file);
  if (status == CAIRO_STATUS_SUCCESS)
    return g_string_free_to_bytes(g_steal_pointer(&file));
  double width = 0;
  double height = 0;
  lv_figure_settings_get_pixels(settings, &width, &height);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
              _("Could not draw a picture of %d × %d pixels: %s"), (int)width, (int)height,
              cairo_status_to_string(status));
  return NULL;
}

bool lv_figure_write(const LvPicture *picture, const LvFigureSettings *settings, const char *path,
                     GError **error) {
  g_autoptr(GBytes) bytes = lv_figure_encode(picture, settings, error);
  return bytes && g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                           (gssize)g_bytes_get_size(bytes),
                                           G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

void lv_figure_draw_preview(const LvPicture *picture, const LvFigureSettings *settings, cairo_t *cr,
                            double width) {
  LvSheet sheet = lv_figure_sheet(settings, false);
  limit_pixels(&sheet, MAX_PREVIEW_PIXELS);
  cairo_surface_t *image = new_image(&sheet);
  draw(picture, sheet, image, sheet.scale);
  const double factor = width / (sheet.width * sheet.scale);
  cairo_save(cr);
  cairo_rectangle(cr, 0, 0, width, width * sheet.height / sheet.width);
  cairo_scale(cr, factor, factor);
  cairo_set_source_surface(cr, image, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_PAD);
  cairo_fill(cr);
  cairo_restore(cr);
  cairo_surface_destroy(image);
}
