/* The Display page's section on messages, collectives and other links. */
#pragma once

#include "ui/timeline/canvas.h"

/* NULL for a trace that has none of them. */
GtkWidget *lv_messages_section_new(LvCanvas *canvas);
