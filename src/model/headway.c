#include "headway.h"

#include "batches.h"

/* Most analyses have one or two long loops, and many quick ones that must not use up the bar. */
#define LOOP_SHARE 0.8
#define LEAST_LOOP_TIME (200 * G_TIME_SPAN_MILLISECOND)

struct LvHeadway {
  GMutex lock;
  double from; /* of the phase at hand */
  double to;
  double ceiling;
  uint64_t n_steps;
  atomic_uint_least64_t n_done;
  bool has_phases;

  const atomic_size_t *n_taken; /* of the loop at hand; or NULL */
  size_t n_items;
  int64_t loop_due;
};

static G_DEFINE_QUARK(lv_headway, headway)

LvHeadway *lv_headway_new(void) {
  LvHeadway *headway = g_atomic_rc_box_new0(LvHeadway);
  g_mutex_init(&headway->lock);
  headway->ceiling = 1;
  return headway;
}

LvHeadway *lv_headway_ref(LvHeadway *headway) {
  return g_atomic_rc_box_acquire(headway);
}

static void clear(void *headway) {
  g_mutex_clear(&((LvHeadway *)headway)->lock);
}

void lv_headway_unref(LvHeadway *headway) {
  g_atomic_rc_box_release_full(headway, clear);
}

void lv_headway_attach(LvHeadway *headway, GCancellable *cancellable) {
  g_object_set_qdata_full(G_OBJECT(cancellable), headway_quark(), lv_headway_ref(headway),
                          (GDestroyNotify)lv_headway_unref);
}

LvHeadway *lv_headway_of(GCancellable *cancellable) {
  return cancellable ? g_object_get_qdata(G_OBJECT(cancellable), headway_quark()) : NULL;
}

/* How far the loop at hand leads when it is over. */
static double loop_width(const LvHeadway *headway) {
  const bool counts = headway->n_taken && g_get_monotonic_time() >= headway->loop_due;
  return counts ? LOOP_SHARE * MAX(0, headway->ceiling - headway->to) : 0;
}

static void leave_loop(LvHeadway *headway) {
  if (headway->n_taken)
    headway->from = headway->to += loop_width(headway);
  headway->n_taken = NULL;
}

bool lv_headway_begin_loop(LvHeadway *headway, const atomic_size_t *n_taken, size_t n_items) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&headway->lock);
  if (headway->has_phases || headway->n_taken || n_items == 0)
    return false;
  headway->n_taken = n_taken;
  headway->n_items = n_items;
  headway->loop_due = g_get_monotonic_time() + LEAST_LOOP_TIME;
  return true;
}

void lv_headway_end_loop(LvHeadway *headway) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&headway->lock);
  leave_loop(headway);
}

double lv_headway_fraction(LvHeadway *headway) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&headway->lock);
  if (headway->n_taken) {
    /* Each worker is still busy with the last one that it took. */
    const double n_over = (double)*headway->n_taken - lv_parallel_n_workers();
    return headway->to + CLAMP(n_over / (double)headway->n_items, 0, 1) * loop_width(headway);
  }
  const double done = (double)headway->n_done / (double)MAX(headway->n_steps, 1);
  return MIN(headway->from + done * (headway->to - headway->from), headway->to);
}

void lv_phases_end_at(GCancellable *cancellable, double fraction) {
  LvHeadway *headway = lv_headway_of(cancellable);
  if (headway)
    headway->ceiling = fraction;
}

void lv_phase_begin(GCancellable *cancellable, double share, uint64_t n_steps) {
  LvHeadway *headway = lv_headway_of(cancellable);
  if (!headway)
    return;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&headway->lock);
  leave_loop(headway);
  headway->has_phases = true;
  headway->from = headway->to;
  headway->to += share * MAX(0, headway->ceiling - headway->to);
  headway->n_steps = n_steps;
  headway->n_done = 0;
}

bool lv_phase_advance(GCancellable *cancellable, uint64_t n_steps) {
  LvHeadway *headway = lv_headway_of(cancellable);
  if (headway)
    headway->n_done += n_steps;
  return !g_cancellable_is_cancelled(cancellable);
}

typedef struct {
  GCancellable *cancellable;
  LvHeadway *headway;
  LvParallelFunc func;
  void *data;
} Loop;

static void run_item(size_t item, unsigned worker, void *data) {
  const Loop *loop = data;
  if (g_cancellable_is_cancelled(loop->cancellable))
    return;
  loop->func(item, worker, loop->data);
  if (loop->headway)
    loop->headway->n_done++;
}

void lv_phase_for(GCancellable *cancellable, double share, size_t n_items, LvParallelFunc func,
                  void *data) {
  lv_phase_begin(cancellable, share, n_items);
  lv_parallel_for(n_items, run_item, &(Loop){cancellable, lv_headway_of(cancellable), func, data});
}

void lv_phase_for_ranges(GCancellable *cancellable, double share, size_t n_items, size_t batch,
                         LvParallelRangeFunc func, void *data) {
  LvBatches batches = {n_items, batch, func, data};
  lv_phase_for(cancellable, share, lv_batches_count(&batches), lv_batches_run, &batches);
}
