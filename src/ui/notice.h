/* One message that floats over the window's content. A new one replaces the last. */
#pragma once

#include <gtk/gtk.h>

#define LV_TYPE_NOTICE (lv_notice_get_type())
G_DECLARE_FINAL_TYPE(LvNotice, lv_notice, LV, NOTICE, GtkBox)

/* Both take plain text. An error stays until it is dismissed; news leaves by itself. */
void lv_notice_show_error(LvNotice *self, const char *text);
void lv_notice_show_news(LvNotice *self, const char *text);

void lv_notice_dismiss(LvNotice *self);
