#include "ui/timeline/hit-card.h"

#include "ui/side/swatch.h"

#define MAX_CHARACTERS 56

static GtkWidget *new_label(const char *text, LvColor color, const char *style, int scale) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  if (color) {
    cairo_surface_t *swatch = lv_swatch_new(color, scale);
    gtk_container_add(GTK_CONTAINER(box), gtk_image_new_from_surface(swatch));
    cairo_surface_destroy(swatch);
  }
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                  PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", MAX_CHARACTERS, NULL);
  /* A tooltip takes its least width, which for an ellipsised label is next to none. */
  int width = 0;
  gtk_widget_show(label);
  gtk_style_context_add_class(gtk_widget_get_style_context(label), style);
  gtk_widget_get_preferred_width(label, NULL, &width);
  gtk_widget_set_size_request(label, width, -1);
  gtk_container_add(GTK_CONTAINER(box), label);
  return box;
}

GtkWidget *lv_hit_card_new(const LvHit *hit, int scale) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
  gtk_grid_attach(grid, new_label(hit->title, hit->color, "heading", scale), 0, 0, 2, 1);
  for (guint i = 0; i < hit->lines->len; i++) {
    const LvHitLine *line = &g_array_index(hit->lines, LvHitLine, i);
    gtk_grid_attach(grid, new_label(line->label, line->color, "key", scale), 0, (int)i + 1, 1, 1);
    gtk_grid_attach(grid, new_label(line->value, 0, "numeric", scale), 1, (int)i + 1, 1, 1);
  }
  gtk_widget_show_all(GTK_WIDGET(grid));
  return GTK_WIDGET(grid);
}
