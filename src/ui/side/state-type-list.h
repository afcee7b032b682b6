/* A check box for each of a trace's state types, which gives it rows. */
#pragma once

#include "ui/timeline/canvas.h"

/* NULL where there is nothing to choose. */
GtkWidget *lv_state_type_list_new(LvDocument *document);
