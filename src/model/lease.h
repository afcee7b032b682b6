/* Keeps a mapping as it is when another process truncates or overwrites its file. The kernel makes
 * that process wait while the bytes are copied, and the copy takes the mapping's place.
 *
 * Linux grants this only to the file's owner, while nobody has the file open for writing, and only
 * for changes made on this machine. Otherwise a crash after a change gets last-words.h. */
#pragma once

#include "basics.h"

typedef struct LvLease LvLease;

/* `base` maps the first `size` bytes of `fd`, which may be closed afterwards. NULL for a file
 * without a name, which needs none. */
LvLease *lv_lease_new(int fd, void *base, uint64_t size);

/* Before the mapping goes. */
void lv_lease_free(LvLease *lease);
