/* A file that a sandbox cannot reach is lent to it by the document portal, alone in a folder. The
 * other files of its trace are then out of sight, until the user lends their folder too. */
#pragma once

#include "model/trace.h"
#include "ui/window.h"

/* If `path` is such a file and its trace lacks parts, offers to open it through its folder.
 * `trace` is NULL if it did not open at all. The whole trace takes the place of `tab`. */
void lv_lone_file_offer_folder(LvWindow *window, GtkWidget *tab, const char *path,
                               const LvTrace *trace);
