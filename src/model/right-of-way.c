#include "right-of-way.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define DURATION (50 * G_TIME_SPAN_MILLISECOND)

static atomic_int_least64_t taken_until;

bool lv_thread_is_low(void) {
  return getpriority(PRIO_PROCESS, 0) > getpriority(PRIO_PROCESS, (id_t)getpid());
}

void lv_right_of_way_take(void) {
  taken_until = g_get_monotonic_time() + DURATION;
}

void lv_right_of_way_give(void) {
  for (int64_t left; (left = taken_until - g_get_monotonic_time()) > 0;)
    g_usleep((gulong)left);
}
