/* The side page that lists the bookmarks, and renames, deletes and goes to them. */
#pragma once

#include "ui/document.h"

#include <gtk/gtk.h>

#define LV_TYPE_MARKS_PANE (lv_marks_pane_get_type())
G_DECLARE_FINAL_TYPE(LvMarksPane, lv_marks_pane, LV, MARKS_PANE, GtkBox)

/* Once, before it is shown. */
void lv_marks_pane_set_document(LvMarksPane *self, LvDocument *document);
