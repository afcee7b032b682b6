/* Work that a widget has done off the main thread, where only the latest request matters. One runs
 * at a time: a new request cancels the one that runs, and starts when that has ended. */
#pragma once

#include <gio/gio.h>

#include "model/headway.h"

typedef struct LvErrand LvErrand;

/* On a worker. `input` must hold references to all that it reads. */
typedef void *(*LvErrandWork)(void *input, GCancellable *cancellable);

/* On the main thread, only for the latest request. `result` is freed afterwards. */
typedef void (*LvErrandDone)(void *owner, void *result);

LvErrand *lv_errand_new(LvErrandWork work, GDestroyNotify free_input, GDestroyNotify free_result,
                        LvErrandDone done, void *owner);

/* For work that nobody has asked for yet: it then yields the cores to frames and to other work. */
void lv_errand_lower_priority(LvErrand *errand);

/* Takes `input`. */
void lv_errand_request(LvErrand *errand, void *input);

/* Holds the main thread until the work under way is done, and then tells the owner at once; but
 * only until `deadline`, on the monotonic clock. */
void lv_errand_await(LvErrand *errand, int64_t deadline);

/* That of the latest request; NULL before the first. */
LvHeadway *lv_errand_get_headway(const LvErrand *errand);

void lv_errand_cancel(LvErrand *errand);

/* Cancels too, so `done` is never called afterwards. */
void lv_errand_free(LvErrand *errand);
