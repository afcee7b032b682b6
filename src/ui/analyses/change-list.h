/* The what-if page's controls: a button that adds a change, and the changes, each removable. */
#pragma once

#include <gtk/gtk.h>

#include "ui/document.h"

#define LV_TYPE_CHANGE_LIST (lv_change_list_get_type())
G_DECLARE_FINAL_TYPE(LvChangeList, lv_change_list, LV, CHANGE_LIST, GtkBox)

/* `chart` names the kind whose options it shows. */
GtkWidget *lv_change_list_new(LvDocument *document, const char *chart);
