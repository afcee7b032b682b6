#include "ui/side/waits-section.h"

#include <glib/gi18n.h>

#include "ui/side/display-section.h"

GtkWidget *lv_waits_section_new(LvCanvas *canvas) {
  if (lv_document_get_trace(lv_canvas_get_document(canvas))->info.n_states == 0)
    return NULL;
  GtkWidget *section = lv_display_section_new(_("Waiting"));
  lv_display_section_add_switch(section, _("Mark waiting"), "win.mark-waits");
  lv_display_section_add_switch(section, _("Critical path"), "win.critical-path");
  gtk_widget_show_all(section);
  return section;
}
