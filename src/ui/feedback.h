/* What a form says about the user's input. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

/* Shows the label with this plain text, or hides it for NULL. */
void lv_feedback_say(GtkLabel *label, const char *text);
void lv_feedback_mark_wrong(GtkEntry *entry, bool is_wrong);
