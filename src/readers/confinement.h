/* Traces come from strangers, so the names and links in one must lead to none of the user's other
 * files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `part`, with all links followed, is something outside the folder of the file `trace` and
 * those below it. Where `trace` is itself a link, the folder of its target is inside too. */
bool lv_part_lies_outside(const char *trace, const char *part);

/* Fails for such a part. */
bool lv_part_check(const char *trace, const char *part, GError **error);
