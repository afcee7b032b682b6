#include "parallel.h"

#include <sched.h>
#include <stdatomic.h>

#include "batches.h"
#include "headway.h"
#include "right-of-way.h"
#include "work.h"

#define MAX_WORKERS 64

/* Counted, because a helper may start only after the loop is over. */
typedef struct {
  LvParallelFunc func;
  void *data;
  size_t n_items;
  LvWork *work;
  atomic_size_t next_item;
  atomic_uint next_worker;
  GMutex lock;
  GCond all_done;
  size_t n_done;
} Loop;

static unsigned count_workers(void) {
  const char *wanted = g_getenv("LOOMVIEW_THREADS");
  guint64 count = 1;
  if (wanted && g_ascii_string_to_unsigned(wanted, 10, 1, MAX_WORKERS, &count, NULL))
    return (unsigned)count;
  /* g_get_num_processors ignores the affinity that a batch system sets. */
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    count = CPU_COUNT(&allowed);
  return (unsigned)MIN(count, MAX_WORKERS);
}

unsigned lv_parallel_n_workers(void) {
  static atomic_uint n_workers;
  if (n_workers == 0)
    n_workers = count_workers();
  return n_workers;
}

static void clear_loop(void *data) {
  Loop *loop = data;
  g_mutex_clear(&loop->lock);
  g_cond_clear(&loop->all_done);
}

static void work(Loop *loop, unsigned worker) {
  const bool gives_way = lv_thread_is_low();
  size_t n_done = 0;
  for (size_t item = loop->next_item++; item < loop->n_items; item = loop->next_item++) {
    if (gives_way)
      lv_right_of_way_give();
    loop->func(item, worker, loop->data);
    n_done++;
  }
  g_mutex_lock(&loop->lock);
  loop->n_done += n_done;
  if (loop->n_done == loop->n_items)
    g_cond_signal(&loop->all_done);
  g_mutex_unlock(&loop->lock);
}

static void help(void *data, void *pool_data) {
  Loop *loop = data;
  lv_work_join(loop->work);
  work(loop, ++loop->next_worker);
  lv_work_join(NULL);
  g_atomic_rc_box_release_full(loop, clear_loop);
}

static void *make_pool(void *data) {
  return g_thread_pool_new(help, NULL, (int)lv_parallel_n_workers() - 1, TRUE, NULL);
}

/* Threads inherit the priority of the one that starts them. A caller whose priority is lower than
 * the main thread's gets helpers of its own, so that urgent loops never queue behind it. */
static GThreadPool *get_pool(void) {
  static GOnce pools[] = {G_ONCE_INIT, G_ONCE_INIT};
  return g_once(&pools[lv_thread_is_low()], make_pool, NULL);
}

void lv_parallel_for(size_t n_items, LvParallelFunc func, void *data) {
  Loop *loop = g_atomic_rc_box_new0(Loop);
  loop->func = func;
  loop->data = data;
  loop->n_items = n_items;
  loop->work = lv_work_current();
  g_mutex_init(&loop->lock);
  g_cond_init(&loop->all_done);
  LvHeadway *headway = lv_headway_of(lv_work_cancellable(loop->work));
  const bool is_watched = headway && lv_headway_begin_loop(headway, &loop->next_item, n_items);

  for (size_t i = 1; i < MIN(n_items, lv_parallel_n_workers()); i++)
    g_thread_pool_push(get_pool(), g_atomic_rc_box_acquire(loop), NULL);
  work(loop, 0);

  g_mutex_lock(&loop->lock);
  while (loop->n_done < n_items)
    g_cond_wait(&loop->all_done, &loop->lock);
  g_mutex_unlock(&loop->lock);
  if (is_watched)
    lv_headway_end_loop(headway);
  g_atomic_rc_box_release_full(loop, clear_loop);
}

void lv_parallel_for_ranges(size_t n_items, size_t batch, LvParallelRangeFunc func, void *data) {
  LvBatches batches = {n_items, batch, func, data};
  lv_parallel_for(lv_batches_count(&batches), lv_batches_run, &batches);
}
