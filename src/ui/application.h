/* The program: its command line, its style, and what all windows share. */
#pragma once

#include <gtk/gtk.h>

#define LV_TYPE_APPLICATION (lv_application_get_type())
G_DECLARE_FINAL_TYPE(LvApplication, lv_application, LV, APPLICATION, GtkApplication)

LvApplication *lv_application_new(void);
