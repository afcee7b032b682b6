#include <sys/resource.h>

#include "model/parallel.h"
#include "model/right-of-way.h"

static void note_time(size_t item, unsigned worker, void *data) {
  *(int64_t *)data = g_get_monotonic_time();
}

static void *loop_at_low_priority(void *ran) {
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 1);
  if (lv_thread_is_low())
    lv_parallel_for(1, note_time, ran);
  return NULL;
}

static void test_low_loop_waits_and_ends(void) {
  const int64_t taken = g_get_monotonic_time();
  int64_t ran = 0;
  lv_right_of_way_take();
  g_thread_join(g_thread_new("low", loop_at_low_priority, &ran));
  g_assert_false(lv_thread_is_low());
  if (ran == 0)
    g_test_skip("The priority is already the lowest.");
  else
    g_assert_cmpint(ran - taken, >=, 32 * G_TIME_SPAN_MILLISECOND);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/right-of-way/low-loop-waits-and-ends", test_low_loop_waits_and_ends);
  return g_test_run();
}
