/* The limits on what one trace may hold, which docs/limits.md states. A builder that passes one
 * stays sound, but its guard stops the reader and the trace is refused. */
#pragma once

#include <gio/gio.h>
#include <stdatomic.h>

#include "basics.h"

typedef enum {
  LV_LIMIT_CONTAINERS,
  LV_LIMIT_CONTAINER_DEPTH,
  LV_LIMIT_STACK_DEPTH,
  LV_LIMIT_TYPES,
  LV_LIMIT_GROUP_MEMBERS, /* of all groups together */
  LV_LIMIT_STACK_WALK,    /* see lv_builder_admits_walk */
  LV_LIMIT_PATH_TEXT,     /* in MB */
  LV_LIMIT_TABLE,         /* the entries of any other table that ids lead to */
  LV_N_LIMITS
} LvLimit;

typedef struct {
  GCancellable *stop; /* cancelled once a limit is passed */
  atomic_int passed;  /* an LvLimit, or LV_N_LIMITS for none */
} LvGuard;

LvGuard *lv_guard_new(void);
void lv_guard_free(LvGuard *guard);

/* Whether `count` is within the limit. Any thread may ask. */
bool lv_guard_admits(LvGuard *guard, LvLimit limit, uint64_t count);

/* Fails if a limit was passed, and says which. */
bool lv_guard_check(const LvGuard *guard, const char *path, GError **error);

/* The error for a file that is refused, and so not to be read in part either. The `format` gives
 * the sentence with the reason. */
#define LV_ERROR_PAST_LIMIT G_IO_ERROR_MESSAGE_TOO_LARGE
void lv_refuse_file(GError **error, const char *path, const char *format, ...) G_GNUC_PRINTF(3, 4);
