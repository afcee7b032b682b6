/* A GtkTreeModel whose one column holds each row's number. It stores nothing for a row. */
#pragma once

#include <gtk/gtk.h>

#define LV_TYPE_NUMBER_LIST (lv_number_list_get_type())
G_DECLARE_FINAL_TYPE(LvNumberList, lv_number_list, LV, NUMBER_LIST, GObject)

LvNumberList *lv_number_list_new(void);

/* Adds or removes rows at the end, with a signal for each. */
void lv_number_list_resize(LvNumberList *self, guint n_rows);
