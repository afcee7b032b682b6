/* Which branches are open in a GtkTreeView whose model is an LvNumberModel. The user's choices last
 * from one model to the next. */
#pragma once

#include <gtk/gtk.h>

void lv_table_branches_attach(GtkTreeView *view);

/* For a new model: opens what the user had opened, and the first levels as far as they are few. */
void lv_table_branches_restore(GtkTreeView *view);
