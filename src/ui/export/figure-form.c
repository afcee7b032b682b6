#include "ui/export/figure-form.h"

#include <glib/gi18n.h>
#include <math.h>

#include "render/charts/chart-picture.h"

#define CUSTOM_SIZE (LV_FIGURE_SCREEN + 1) /* the entry after the presets */

struct _LvFigureForm {
  GtkGrid parent_instance;
  GtkComboBox *picture;
  GtkComboBox *format;
  GtkComboBox *preset;
  GtkSpinButton *width;
  GtkSpinButton *height;
  GtkComboBox *unit;
  GtkSpinButton *dpi;
  GtkFontChooser *font;
  GtkSpinButton *font_size;
  GtkEntry *title;
  GtkComboBox *palette;
  GtkToggleButton *legend;
  GtkToggleButton *arrows;
  LvFigureSettings settings;
  LvFigureSettings screen;
  bool is_filling;
};

G_DEFINE_FINAL_TYPE(LvFigureForm, lv_figure_form, GTK_TYPE_GRID)

static guint changed_signal;

const LvFigureSettings *lv_figure_form_get_settings(LvFigureForm *self) {
  return &self->settings;
}

static LvFigureSettings settings_of_preset(LvFigureForm *self, LvFigurePreset preset) {
  return preset == LV_FIGURE_SCREEN ? self->screen : lv_figure_settings_of_preset(preset);
}

static int find_preset(LvFigureForm *self) {
  for (int preset = 0; preset < CUSTOM_SIZE; preset++) {
    const LvFigureSettings its = settings_of_preset(self, preset);
    if (its.is_mm == self->settings.is_mm && its.width == self->settings.width &&
        its.height == self->settings.height)
      return preset;
  }
  return CUSTOM_SIZE;
}

static void show_size(LvFigureForm *self) {
  const LvFigureSettings *settings = &self->settings;
  gtk_combo_box_set_active_id(self->unit, settings->is_mm ? "mm" : "px");
  gtk_spin_button_set_digits(self->width, settings->is_mm);
  gtk_spin_button_set_digits(self->height, settings->is_mm);
  gtk_spin_button_set_value(self->width, settings->width);
  gtk_spin_button_set_value(self->height, settings->height);
  gtk_spin_button_set_value(self->dpi, settings->dpi);
  gtk_spin_button_set_value(self->font_size, settings->font_size);
}

static void show_font(LvFigureForm *self) {
  g_autoptr(PangoFontDescription) font = pango_font_description_new();
  pango_font_description_set_family(font, *self->settings.font ? self->settings.font : "Cantarell");
  gtk_font_chooser_set_font_desc(self->font, font);
}

void lv_figure_form_fill(LvFigureForm *self, const LvFigureSettings *settings,
                         const LvFigureSettings *screen) {
  self->settings = *settings;
  self->screen = *screen;
  self->is_filling = true;
  gtk_combo_box_set_active_id(self->picture, lv_picture_name(settings->chart));
  gtk_widget_set_sensitive(GTK_WIDGET(self->arrows), !settings->chart);
  gtk_combo_box_set_active(self->format, (int)settings->format);
  gtk_combo_box_set_active(self->preset, find_preset(self));
  show_size(self);
  show_font(self);
  gtk_entry_set_text(self->title, settings->title);
  gtk_combo_box_set_active(self->palette, (int)settings->palette);
  gtk_toggle_button_set_active(self->legend, settings->shows_legend);
  gtk_toggle_button_set_active(self->arrows, settings->shows_arrows);
  self->is_filling = false;
}

void lv_figure_form_commit(LvFigureForm *self) {
  GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(gtk_widget_get_toplevel(GTK_WIDGET(self))));
  if (GTK_IS_SPIN_BUTTON(focus))
    gtk_spin_button_update(GTK_SPIN_BUTTON(focus));
}

static void take_preset(LvFigureForm *self) {
  const int preset = gtk_combo_box_get_active(self->preset);
  if (preset == CUSTOM_SIZE)
    return;
  const LvFigureSettings its = settings_of_preset(self, preset);
  self->settings.width = its.width;
  self->settings.height = its.height;
  self->settings.is_mm = its.is_mm;
  self->settings.dpi = its.dpi;
  self->settings.font_size = its.font_size;
  show_size(self);
}

/* The figure keeps its size. */
static void take_unit(LvFigureForm *self) {
  LvFigureSettings *settings = &self->settings;
  if (settings->is_mm) {
    lv_figure_settings_get_pixels(settings, &settings->width, &settings->height);
  } else {
    settings->width = round(10 * settings->width * LV_MM_PER_INCH / settings->dpi) / 10;
    settings->height = round(10 * settings->height * LV_MM_PER_INCH / settings->dpi) / 10;
  }
  settings->is_mm = !settings->is_mm;
  show_size(self);
}

/* As it is shown: a spin button keeps what was typed, and the errors of its steps. */
static double read_number(GtkSpinButton *button) {
  const double per_one = pow(10, gtk_spin_button_get_digits(button));
  return round(gtk_spin_button_get_value(button) * per_one) / per_one;
}

static void take_font(LvFigureForm *self) {
  g_autoptr(PangoFontDescription) font = gtk_font_chooser_get_font_desc(self->font);
  if (font)
    lv_figure_settings_set_font(&self->settings, pango_font_description_get_family(font) ?: "");
  else /* its search had no match */
    show_font(self);
}

static void take_the_rest(LvFigureForm *self) {
  LvFigureSettings *settings = &self->settings;
  settings->chart = lv_chart_kind_find(gtk_combo_box_get_active_id(self->picture));
  gtk_widget_set_sensitive(GTK_WIDGET(self->arrows), !settings->chart);
  settings->format = gtk_combo_box_get_active(self->format);
  settings->width = read_number(self->width);
  settings->height = read_number(self->height);
  settings->dpi = read_number(self->dpi);
  settings->font_size = read_number(self->font_size);
  lv_figure_settings_set_title(settings, gtk_entry_get_text(self->title));
  settings->palette = gtk_combo_box_get_active(self->palette);
  settings->shows_legend = gtk_toggle_button_get_active(self->legend);
  settings->shows_arrows = gtk_toggle_button_get_active(self->arrows);
}

static void on_edited(LvFigureForm *self, void *control) {
  if (self->is_filling)
    return;
  self->is_filling = true;
  if (control == self->preset)
    take_preset(self);
  else if (control == self->unit)
    take_unit(self);
  else if (control == self->font)
    take_font(self);
  else
    take_the_rest(self);
  if (control == self->unit || control == self->width || control == self->height)
    gtk_combo_box_set_active(self->preset, find_preset(self));
  self->is_filling = false;
  g_signal_emit(self, changed_signal, 0);
}

/* Controls signal changes as they go, when others have already gone. */
static void lv_figure_form_destroy(GtkWidget *widget) {
  LV_FIGURE_FORM(widget)->is_filling = true;
  GTK_WIDGET_CLASS(lv_figure_form_parent_class)->destroy(widget);
}

static void lv_figure_form_class_init(LvFigureFormClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->destroy = lv_figure_form_destroy;
  changed_signal = g_signal_new("changed", LV_TYPE_FIGURE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/loomview/Loomview/ui/figure-form.ui");
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, picture);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, format);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, preset);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, width);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, height);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, unit);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, dpi);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, font);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, font_size);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, title);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, palette);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, legend);
  gtk_widget_class_bind_template_child(widget_class, LvFigureForm, arrows);
  gtk_widget_class_bind_template_callback(widget_class, on_edited);
}

static void lv_figure_form_init(LvFigureForm *self) {
  self->is_filling = true;
  gtk_widget_init_template(GTK_WIDGET(self));
  for (const LvChartKind *const *kind = lv_chart_kinds; *kind; kind++)
    gtk_combo_box_text_append(GTK_COMBO_BOX_TEXT(self->picture), (*kind)->name, _((*kind)->title));
  gtk_spin_button_set_range(self->width, 1, LV_FIGURE_MAX_SIDE);
  gtk_spin_button_set_range(self->height, 1, LV_FIGURE_MAX_SIDE);
  gtk_spin_button_set_range(self->dpi, LV_FIGURE_MIN_DPI, LV_FIGURE_MAX_DPI);
  gtk_spin_button_set_range(self->font_size, LV_FIGURE_MIN_FONT_SIZE, LV_FIGURE_MAX_FONT_SIZE);
}
