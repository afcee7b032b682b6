/* The small form that adds one change to the hypothesis of a document's what-if page. */
#pragma once

#include <gtk/gtk.h>

#include "ui/document.h"

#define LV_TYPE_CHANGE_FORM (lv_change_form_get_type())
G_DECLARE_FINAL_TYPE(LvChangeForm, lv_change_form, LV, CHANGE_FORM, GtkPopover)

/* `chart` names the kind whose options it edits. */
GtkWidget *lv_change_form_new(LvDocument *document, const char *chart);
