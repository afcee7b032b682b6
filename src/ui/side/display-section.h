#pragma once

#include <gtk/gtk.h>

/* A vertical box for the Display page, which begins with a heading. */
GtkWidget *lv_display_section_new(const char *title);

/* A check button for an action. */
void lv_display_section_add_switch(GtkWidget *section, const char *label, const char *action);

/* Has the wheel scroll the page, also where one of the controls below `sections` comes to lie under
 * the pointer. */
void lv_display_sections_ignore_wheel(GtkWidget *sections);
