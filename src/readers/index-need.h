/* Which traces get an index unasked. */
#pragma once

#include "model/basics.h"

/* For a trace of `size` bytes, unpacked: above 1 GB (or LOOMVIEW_INDEX_ABOVE_BYTES), or where the
 * memory that is left may not hold it. */
bool lv_index_is_needed(uint64_t size);

/* Estimated from the file's beginning; simply `size` where no packing could make it need one. */
uint64_t lv_index_unpacked_size(const char *path, uint64_t size);

/* The whole number in an environment variable, or else `otherwise`. */
uint64_t lv_getenv_bytes(const char *name, uint64_t otherwise);
