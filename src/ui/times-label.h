/* Says, in the status line, whether the times shown are recorded, corrected or predicted. */
#pragma once

#include <gtk/gtk.h>

#include "ui/document.h"

/* It hides while there is only one kind. */
GtkWidget *lv_times_label_new(LvDocument *document);
