/* A window with the lines of a traced program's source around one of them, read-only. */
#pragma once

#include <gtk/gtk.h>

#include "ui/document.h"

/* `file` is the path as the trace records it, and `line` may be 0. It asks for the document's
 * source folder if that is not known. */
void lv_source_window_show(GtkWindow *parent, LvDocument *document, const char *file,
                           uint64_t line);
