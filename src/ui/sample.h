/* The sample trace, which is compiled into the program. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes it to the user's cache folder, since readers need a file, and returns its path. */
char *lv_sample_unpack(GError **error);

bool lv_sample_has_path(const char *path);
