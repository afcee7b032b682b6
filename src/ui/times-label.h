/* Says, in the status line, whether the times shown are recorded, corrected or predicted, and
 * shows the progress of correcting them. */
#pragma once

#include <gtk/gtk.h>

#include "ui/document.h"

/* It hides while there is only one kind. */
GtkWidget *lv_times_label_new(LvDocument *document);
