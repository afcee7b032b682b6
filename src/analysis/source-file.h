/* The source code of a traced program, read from a folder that the user names. Both may be slow. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

/* The real path of the regular file below `folder` that shares the longest tail with the `recorded`
 * path, its name at least; of equals, the nearest to the top. Neither ".." nor a symbolic link
 * leads out of the folder. */
char *lv_source_find(const char *folder, const char *recorded, GCancellable *cancellable,
                     GError **error);

#define LV_SOURCE_CONTEXT 1000 /* lines to either side */
#define LV_SOURCE_LINE_BYTES 400

typedef struct {
  char *path;
  uint64_t first_line; /* from 1 */
  GPtrArray *lines;    /* printable UTF-8 with tabs, cut off if long */
  bool has_more;       /* lines after these */
} LvSourceText;

/* The lines around `line`, or the last ones if the file is shorter. A binary file is an error. */
LvSourceText *lv_source_read(const char *path, uint64_t line, GCancellable *cancellable,
                             GError **error);
void lv_source_text_free(LvSourceText *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvSourceText, lv_source_text_free)
