/* The files of one trace: NAME.prv, which may be compressed, NAME.pcf and NAME.row. */
#pragma once

#include <glib.h>

/* The file with the `ending` (".pcf") that belongs with `path`, in any letter case, or NULL. */
char *prv_find_companion(const char *path, const char *ending);

/* Its usual path, whether or not it exists. */
char *prv_dup_usual_companion(const char *path, const char *ending);

/* The whole text, or NULL. Either may fail with LV_ERROR_PAST_LIMIT. */
char *prv_read_text(const char *path, GError **error);

/* Without its end; or NULL. */
char *prv_read_first_line(const char *path, GError **error);

/* Cuts the next line off `*text` and strips its blanks. NULL at the end. */
char *prv_next_line(char **text);
