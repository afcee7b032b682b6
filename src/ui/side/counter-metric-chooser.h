#pragma once

#include <gtk/gtk.h>

#include "ui/document.h"

/* Picks the metric that colours the timeline, or takes a formula. NULL if no counter counts. */
GtkWidget *lv_metric_chooser_new(LvDocument *document);
