#include "ui/side/details-pane.h"

#include <glib/gi18n.h>

#include "analysis/names.h"
#include "ui/inspector.h"
#include "ui/side/swatch.h"
#include "ui/source-window.h"

/* Widgets are slow to make, so a long section shows in parts. */
#define FIRST_LINES 16
#define FURTHER_LINES 48
#define LABEL_CHARACTERS 13

struct _LvDetailsPane {
  GtkBox parent_instance;
  GtkImage *swatch;
  GtkLabel *title;
  GtkWidget *back;
  GtkWidget *forward;
  GtkWidget *why;
  GtkWidget *hint;
  GtkScrolledWindow *scroller;
  GtkGrid *grid; /* a line's index is its row */
  LvCanvas *canvas;
  bool is_current;
};

G_DEFINE_FINAL_TYPE(LvDetailsPane, lv_details_pane, GTK_TYPE_BOX)

/* NULL while the widgets are those of an earlier pick. */
static const LvHit *get_shown(LvDetailsPane *self) {
  return self->is_current ? lv_inspector_get_description(lv_inspector_of(self->canvas)) : NULL;
}

static guint row_of(LvDetailsPane *self, GtkWidget *child) {
  int row = 0;
  gtk_container_child_get(GTK_CONTAINER(self->grid), child, "top-attach", &row, NULL);
  return (guint)row;
}

static gboolean follow_link(GtkWidget *label, const char *uri, LvDetailsPane *self) {
  const LvHit *hit = get_shown(self);
  if (!hit)
    return GDK_EVENT_STOP;
  const LvHitLine *line = &g_array_index(hit->lines, LvHitLine, row_of(self, label));
  if (line->source_file) {
    lv_source_window_show(GTK_WINDOW(gtk_widget_get_toplevel(label)),
                          lv_canvas_get_document(self->canvas), line->source_file,
                          line->source_line);
  } else {
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    lv_canvas_go_to(self->canvas, line->target);
  }
  return GDK_EVENT_STOP;
}

/* GTK's menu would offer to copy a link's address, which means nothing here. */
static void drop_link_items(GtkLabel *label, GtkWidget *menu) {
  g_autoptr(GList) items = gtk_container_get_children(GTK_CONTAINER(menu));
  if (g_list_length(items) == 2)
    gtk_widget_destroy(items->next->data);
}

static GtkWidget *new_label(const char *text, const char *style) {
  g_autofree char *brief = lv_name_dup_wrappable(text);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", brief, "visible", TRUE, "selectable", TRUE, "xalign",
                   0.0, "yalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  /* Tab goes from link to link. */
  gtk_widget_set_can_focus(label, FALSE);
  gtk_style_context_add_class(gtk_widget_get_style_context(label), style);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  gtk_label_set_attributes(GTK_LABEL(label), attributes);
  return label;
}

/* GTK's accessibles of a label and of its links hold each other for as long as it has any. */
static void remove_links(GtkLabel *label) {
  gtk_label_set_text(label, "");
}

static GtkWidget *new_value(LvDetailsPane *self, const LvHitLine *line) {
  GtkWidget *value = new_label(line->value, "numeric");
  gtk_widget_set_hexpand(value, TRUE);
  atk_object_set_description(gtk_widget_get_accessible(value), line->label);
  if (line->source_file || line->target.kind != LV_PICK_NOTHING) {
    g_autofree char *markup =
        g_markup_printf_escaped("<a href=\"\">%s</a>", gtk_label_get_text(GTK_LABEL(value)));
    gtk_label_set_track_visited_links(GTK_LABEL(value), FALSE);
    gtk_label_set_markup(GTK_LABEL(value), markup);
    gtk_widget_set_can_focus(value, TRUE);
    g_signal_connect(value, "activate-link", G_CALLBACK(follow_link), self);
    g_signal_connect(value, "populate-popup", G_CALLBACK(drop_link_items), NULL);
    g_signal_connect(value, "destroy", G_CALLBACK(remove_links), NULL);
  }
  return value;
}

static void add_line(LvDetailsPane *self, const LvHitLine *line, int row) {
  GtkWidget *label = new_label(line->label, line->value ? "dim-label" : "heading");
  gtk_grid_attach(self->grid, label, 0, row, line->value ? 1 : 2, 1);
  if (!line->value) {
    gtk_widget_set_margin_top(label, 10);
    return;
  }
  /* A wrapping label's least width is one letter. */
  const int n_characters = (int)MIN(g_utf8_strlen(line->label, -1), LABEL_CHARACTERS);
  g_object_set(label, "width-chars", n_characters, "max-width-chars", n_characters, NULL);
  gtk_grid_attach(self->grid, new_value(self, line), 1, row, 1, 1);
}

static void show_more(GtkWidget *button, LvDetailsPane *self);

/* Adds up to `limit` lines from `first` on, as far as the next heading, which it returns. */
static guint add_section(LvDetailsPane *self, const GArray *lines, guint first, guint limit) {
  guint end = first + 1;
  while (end < lines->len && g_array_index(lines, LvHitLine, end).value)
    end++;
  const guint shown_end = end - first > limit + 2 ? first + limit : end;
  for (guint i = first; i < shown_end; i++)
    add_line(self, &g_array_index(lines, LvHitLine, i), (int)i);
  if (shown_end < end) {
    GtkWidget *more = g_object_new(GTK_TYPE_BUTTON, "label", _("Show More"), "visible", TRUE,
                                   "relief", GTK_RELIEF_NONE, NULL);
    g_signal_connect(more, "clicked", G_CALLBACK(show_more), self);
    gtk_grid_attach(self->grid, more, 0, (int)shown_end, 2, 1);
  }
  return end;
}

static void show_more(GtkWidget *button, LvDetailsPane *self) {
  const LvHit *hit = get_shown(self);
  if (!hit)
    return;
  const guint first = row_of(self, button);
  gtk_widget_destroy(button);
  add_section(self, hit->lines, first, FURTHER_LINES);
  gtk_widget_grab_focus(gtk_grid_get_child_at(self->grid, 1, (int)first));
}

static void show_description(LvDetailsPane *self) {
  LvInspector *inspector = lv_inspector_of(self->canvas);
  const LvHit *hit = lv_inspector_get_description(inspector);
  if (self->is_current || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  if (!hit) {
    lv_inspector_describe(inspector);
    return;
  }
  self->is_current = true;
  g_autofree char *title = lv_name_dup_wrappable(hit->title);
  gtk_label_set_text(self->title, title);
  cairo_surface_t *swatch =
      lv_swatch_new(hit->color, gtk_widget_get_scale_factor(GTK_WIDGET(self)));
  gtk_image_set_from_surface(self->swatch, swatch);
  cairo_surface_destroy(swatch);
  gtk_widget_set_visible(GTK_WIDGET(self->swatch), hit->color != 0);
  gtk_widget_set_visible(self->back, hit->back.kind != LV_PICK_NOTHING);
  gtk_widget_set_visible(self->forward, hit->forward.kind != LV_PICK_NOTHING);
  gtk_widget_set_visible(self->why, hit->has_wait);
  gtk_widget_set_visible(self->hint, hit->kind == LV_HIT_TRACE);
  if (gtk_container_get_focus_child(GTK_CONTAINER(self->grid)))
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  gtk_container_foreach(GTK_CONTAINER(self->grid), (GtkCallback)(GCallback)gtk_widget_destroy,
                        NULL);
  for (guint first = 0; first < hit->lines->len;)
    first = add_section(self, hit->lines, first, first == 0 ? FURTHER_LINES : FIRST_LINES);
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

static void on_described(LvDetailsPane *self) {
  self->is_current = false;
  show_description(self);
}

static void copy_all(LvDetailsPane *self) {
  const LvHit *hit = get_shown(self);
  g_autofree char *text = hit ? lv_hit_dup_text(hit) : NULL;
  if (text)
    gtk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self), GDK_SELECTION_CLIPBOARD),
                           text, -1);
}

void lv_details_pane_set_canvas(LvDetailsPane *self, LvCanvas *canvas) {
  self->canvas = canvas;
  g_signal_connect_object(lv_inspector_of(canvas), "described", G_CALLBACK(on_described), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_after(self, "map", G_CALLBACK(show_description), NULL);
}

static void lv_details_pane_class_init(LvDetailsPaneClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/details-pane.ui");
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, swatch);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, title);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, back);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, forward);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, why);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, hint);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, scroller);
  gtk_widget_class_bind_template_child(widget_class, LvDetailsPane, grid);
  gtk_widget_class_bind_template_callback(widget_class, copy_all);
}

static void lv_details_pane_init(LvDetailsPane *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_container_set_focus_vadjustment(GTK_CONTAINER(self->grid),
                                      gtk_scrolled_window_get_vadjustment(self->scroller));
}
