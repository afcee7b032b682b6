/* What exports of pictures and tables share: choosing a file, and making it on a worker. */
#pragma once

#include "ui/window.h"

/* The document's name with this ending, such as ".pdf", in place of its own. */
char *lv_output_dup_name(LvDocument *document, const char *ending);

/* Modal, not yet shown, and in the folder of this run's last file. It goes through the portal,
 * which gives a sandbox the right to write the file. */
GtkFileChooserNative *lv_output_new_chooser(GtkWindow *parent, const char *title, const char *name);

/* NULL if the user declined. */
char *lv_output_dup_chosen_path(GtkFileChooserNative *chooser, int response);

/* Whether `path` may be written; if not, the window's notice says why. A file whose ending names no
 * format could be any part of a trace, and is not replaced. */
bool lv_output_accepts_path(LvWindow *window, LvDocument *document, const char *path,
                            bool has_known_ending);

typedef struct {
  bool (*make)(void *data, GError **error); /* on a worker */
  void (*deliver)(void *data);              /* optional; on the main thread, if that worked */
  GDestroyNotify free;
} LvOutputSteps;

/* Takes `data`. The outcome goes to the window's notice, and the program does not end before that.
 * `path` names what is made; NULL is a picture for the clipboard. */
void lv_output_start(LvWindow *window, const LvOutputSteps *steps, void *data, const char *path);
