/* Tells when a file has been written or replaced, and has then been left alone for a moment.
 *
 * Signal: changed() */
#pragma once

#include <gio/gio.h>

#define LV_TYPE_FILE_WATCH (lv_file_watch_get_type())
G_DECLARE_FINAL_TYPE(LvFileWatch, lv_file_watch, LV, FILE_WATCH, GObject)

/* It stays silent where the system cannot watch the file. */
LvFileWatch *lv_file_watch_new(const char *path);
