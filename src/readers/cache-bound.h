/* The user's choice of how much the cache of indexes may hold. It is a file, not a GSettings key,
 * since the command line must keep to it too. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* In bytes; 0 if none was chosen. */
uint64_t lv_cache_bound_read(void);

bool lv_cache_bound_write(uint64_t bound, GError **error);
