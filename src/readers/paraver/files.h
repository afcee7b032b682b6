/* The files of one trace: NAME.prv, which may be compressed, NAME.pcf and NAME.row. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The file with the `ending` (".pcf") that belongs with `path`, in any letter case, or NULL. */
char *prv_find_companion(const char *path, const char *ending);

/* Its usual path, whether or not it exists. */
char *prv_dup_usual_companion(const char *path, const char *ending);

/* The whole text, or NULL. Either may fail with LV_ERROR_PAST_LIMIT. Of a file that cannot be
 * unpacked to its end, it is the whole lines, and `*damage` says why. */
char *prv_read_text(const char *path, char **damage, GError **error);

/* Takes away a last line that lacks its line end, and says whether there was one. */
bool prv_drop_unended_line(char *text);

/* The first that is not empty, without its end; or NULL. */
char *prv_read_first_line(const char *path, GError **error);

/* Cuts the next line off `*text` and strips its blanks. NULL at the end. */
char *prv_next_line(char **text);
