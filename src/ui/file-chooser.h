/* Modal dialogs that ask for a file or folder. None is shown yet. */
#pragma once

#include <gtk/gtk.h>

/* In this process, so that it sees the files beside the chosen one. `accept` labels its button. */
GtkFileChooser *lv_file_chooser_new(GtkWindow *parent, const char *title,
                                    GtkFileChooserAction action, const char *accept);
/* Through the desktop's portal where there is one, which lends a sandbox what is chosen. The caller
 * owns it. */
GtkFileChooserNative *lv_file_chooser_new_native(GtkWindow *parent, const char *title,
                                                 GtkFileChooserAction action, const char *accept);

/* NULL if the user declined. */
char *lv_file_chooser_dup_path(GtkFileChooser *chooser, int response);

/* A name to suggest: `name` with `ending` in place of its own. */
char *lv_file_name_dup_with_ending(const char *name, const char *ending);
