#include "ui/timeline/overlay-keys.h"

#include <glib/gi18n.h>

#include "render/figures/overlay-legend.h"

#define KEY_SIZE 14

static gboolean draw_key(GtkWidget *area, cairo_t *cr, LvCanvas *canvas) {
  const LvOverlayKey *key = g_object_get_data(G_OBJECT(area), "key");
  const LvInks *inks = lv_theme_inks(lv_document_get_view(lv_canvas_get_document(canvas))->theme);
  lv_key_draw(key->shape, lv_overlay_key_color(key, inks, false), inks, cr, 1,
              gtk_widget_get_allocated_height(area) / 2.0, KEY_SIZE - 2);
  return GDK_EVENT_PROPAGATE;
}

static void follow_layout(GtkGrid *grid, LvCanvas *canvas) {
  const LvOverlays *overlays = lv_layout_overlays(lv_canvas_get_layout(canvas));
  for (int row = 0; row < LV_N_OVERLAY_KEYS; row++)
    for (int column = 0; column < 2; column++)
      gtk_widget_set_visible(gtk_grid_get_child_at(grid, column, row),
                             lv_overlay_keys[row].is_shown(overlays));
  const char *caveat = overlays->waits ? lv_overlays_caveat(overlays->waits) : NULL;
  GtkWidget *note = gtk_grid_get_child_at(grid, 0, LV_N_OVERLAY_KEYS);
  if (caveat && !g_str_equal(caveat, gtk_label_get_text(GTK_LABEL(note))))
    gtk_label_set_text(GTK_LABEL(note), caveat);
  gtk_widget_set_visible(note, caveat != NULL);
  gtk_widget_set_visible(GTK_WIDGET(grid), overlays->waits != NULL);
}

static GtkWidget *new_label(const char *text) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "hexpand", TRUE,
                      NULL);
}

GtkWidget *lv_overlay_keys_new(LvCanvas *canvas) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 3, "column-spacing", 6, "margin", 8,
                               "no-show-all", TRUE, NULL);
  for (int row = 0; row < LV_N_OVERLAY_KEYS; row++) {
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "width-request", KEY_SIZE, NULL);
    g_object_set_data(G_OBJECT(area), "key", (void *)&lv_overlay_keys[row]);
    g_signal_connect_object(area, "draw", G_CALLBACK(draw_key), canvas, 0);
    gtk_grid_attach(grid, area, 0, row, 1, 1);
    gtk_grid_attach(grid, new_label(_(lv_overlay_keys[row].label)), 1, row, 1, 1);
  }
  GtkWidget *note = new_label("");
  gtk_style_context_add_class(gtk_widget_get_style_context(note), "dim-label");
  gtk_grid_attach(grid, note, 0, LV_N_OVERLAY_KEYS, 2, 1);
  g_signal_connect_object(canvas, "settled", G_CALLBACK(follow_layout), grid, G_CONNECT_SWAPPED);
  return GTK_WIDGET(grid);
}
