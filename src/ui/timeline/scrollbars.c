#include "ui/timeline/scrollbars.h"

/* The bar counts pixels of the whole picture, of which the plot shows a page. */

static void on_row_bar_moved(GtkRange *bar, LvCanvas *canvas) {
  double scroll = lv_layout_view(lv_canvas_get_layout(canvas))->scroll;
  lv_canvas_move(canvas, 0, gtk_range_get_value(bar) - scroll);
}

static void configure(GtkRange *bar, LvCanvas *canvas, double value, double total, double page) {
  g_signal_handlers_block_matched(bar, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, canvas);
  gtk_adjustment_configure(gtk_range_get_adjustment(bar), value, 0, MAX(total, page), page / 10,
                           page * 0.9, page);
  g_signal_handlers_unblock_matched(bar, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, canvas);
  gtk_widget_set_sensitive(GTK_WIDGET(bar), total > page + 0.5);
}

static void update_row_bar(LvCanvas *canvas, GtkRange *bar) {
  const LvLayout *layout = lv_canvas_get_layout(canvas);
  configure(bar, canvas, lv_layout_view(layout)->scroll, lv_layout_content_height(layout),
            lv_layout_plot(layout).height);
}

void lv_scrollbars_attach(LvCanvas *canvas, GtkRange *row_bar) {
  g_signal_connect_object(canvas, "layout-changed", G_CALLBACK(update_row_bar), row_bar, 0);
  g_signal_connect_object(row_bar, "value-changed", G_CALLBACK(on_row_bar_moved), canvas, 0);
}
