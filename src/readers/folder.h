#pragma once

#include <glib.h>

/* The paths of what is directly in `folder`, sorted. */
GStrv lv_folder_list(const char *folder, GError **error);
