/* Long output that is made on all cores, and written in order while more is made. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Appends a part to the empty `text`. `worker` is as in lv_parallel_for. */
typedef void (*LvPartFunc)(size_t part, unsigned worker, GString *text, void *data);

/* Fewer parts are kept at a time if `part_size`, a rough bound, is large. Stops after a failed
 * write, which the caller learns from ferror and errno. */
void lv_write_in_order(size_t n_parts, size_t part_size, LvPartFunc make, void *data, FILE *out);
