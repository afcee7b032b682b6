#include "render/frame-print.h"

#include "render/figures/png-writer.h"
#include "render/frame-private.h"
#include "render/state-blocks.h"
#include "render/state-labels.h"
#include "render/wait-painter.h"

/* More would bury the states, since only an image limits how much ink gathers in one place. */
#define MAX_VECTOR_LINES 2500

bool lv_frame_has_few_marks(const LvFrame *frame) {
  guint n_lines = frame->joins.segments->len + frame->trail->len;
  for (LvLinkClass link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++)
    n_lines += frame->arrows[link_class].arrows->len;
  return n_lines <= MAX_VECTOR_LINES;
}

static void turn_grey(cairo_surface_t *image) {
  cairo_surface_flush(image);
  const LvRaster raster = lv_raster_of(image);
  for (size_t i = 0; i < raster.stride * raster.bottom; i++)
    raster.pixels[i] = lv_color_to_grey(raster.pixels[i]);
  cairo_surface_mark_dirty(image);
}

static void print_image(const LvFrame *frame, cairo_t *cr) {
  if (frame->layout->paper.is_grey)
    turn_grey(frame->image);
  if (cairo_surface_get_type(cairo_get_target(cr)) == CAIRO_SURFACE_TYPE_SVG)
    lv_png_attach(frame->image);
  cairo_set_source_surface(cr, frame->image, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_paint(cr);
}

static bool has_dark_shades(const LvPalette *palette) {
  for (uint32_t shade = 1; shade < palette->n_shades; shade++)
    if (255 - lv_color_lightness(palette->shades[shade]) >= LV_MIN_HALO_CONTRAST)
      return true;
  return false;
}

void lv_frame_print(const LvFrame *frame, cairo_t *cr) {
  const LvLayout *layout = frame->layout;
  cairo_save(cr);
  cairo_translate(cr, layout->plot.x, layout->plot.y);
  cairo_scale(cr, 1 / layout->scale, 1 / layout->scale);
  if (frame->blocks) {
    lv_state_blocks_draw(frame->blocks, layout, cr);
    lv_waits_draw_on_blocks(layout, cr);
  } else {
    print_image(frame, cr);
  }
  if (frame->has_vector_marks) {
    const LvRaster raster = {.width = layout->n_columns,
                             .bottom = layout->n_lines,
                             .cr = cr,
                             .has_halos = layout->view->heat_map != LV_NONE ||
                                          has_dark_shades(layout->palette)};
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(LvStateLabel));
    lv_frame_paint_marks(frame, &raster, labels);
  }
  cairo_restore(cr);
}
