/* The user's folder of indexes. Removing an index is safe while any process has it mapped. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

#define LV_INDEX_CACHE_DEFAULT_BOUND ((uint64_t)50 * 1000 * 1000 * 1000)

/* It need not exist. */
char *lv_index_cache_dup_folder(void);

/* The bytes of all indexes in it. */
uint64_t lv_index_cache_size(void);

/* Removes them all. */
bool lv_index_cache_clear(GError **error);

/* Removes the least recently used until `bound` bytes hold the rest. A `bound` of 0 means
 * LOOMVIEW_CACHE_BYTES, or else the user's choice, or else the default. */
void lv_index_cache_trim(uint64_t bound);

/* For the loading itself. */

/* `bound`, or what 0 means. */
uint64_t lv_index_cache_bound(uint64_t bound);

/* Makes the folder, for the user alone. Sets errno on failure. */
bool lv_index_cache_prepare(void);

/* Where the index that `key` stands for lies. */
char *lv_index_cache_dup_path(const char *key);

/* What was last found sound of an index, here or elsewhere. It cannot be kept in the index, since
 * writing it would change the stamp. */
typedef struct {
  uint64_t device;
  uint64_t index_stamp;
  uint64_t source_stamps;
} LvSeal;

/* Zeros if there is none. */
LvSeal lv_index_cache_read_seal(const char *index_path);

/* It also counts as a use of the index. A failure only means verifying it again. */
void lv_index_cache_write_seal(const char *index_path, LvSeal seal);
