/* Tells ThreadSanitizer how GLib orders threads, which it does with futexes and atomics in code
 * that is not instrumented. Preloaded, each function here stands in front of GLib's of the same
 * name. */
#include <glib.h>

#include "real.h"

/* They are absent in a program without the sanitizer. */
__attribute__((weak)) void __tsan_acquire(const volatile void *address);
__attribute__((weak)) void __tsan_release(const volatile void *address);
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesEnd(const char *file, int line);

static void acquire(const volatile void *address) {
  if (__tsan_acquire)
    __tsan_acquire(address);
}

static void release(const volatile void *address) {
  if (__tsan_release)
    __tsan_release(address);
}

static int begin_unseen(void) {
  if (AnnotateIgnoreWritesBegin)
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  return 0;
}

static void end_unseen(const int *unused) {
  if (AnnotateIgnoreWritesEnd)
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

/* Until the block ends, GLib works on memory of its own, under a lock that it takes by an inner
 * call, which nothing can stand in front of. None of our code may run meanwhile. */
#define UNSEEN const int unseen G_GNUC_UNUSED __attribute__((cleanup(end_unseen))) = begin_unseen()

/* Locks */

void g_mutex_lock(GMutex *mutex) {
  REAL(g_mutex_lock)(mutex);
  acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
  release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex) {
  const gboolean is_taken = REAL(g_mutex_trylock)(mutex);
  if (is_taken)
    acquire(mutex);
  return is_taken;
}

void g_bit_lock(volatile gint *address, gint lock_bit) {
  REAL(g_bit_lock)(address, lock_bit);
  acquire(address);
}

void g_bit_unlock(volatile gint *address, gint lock_bit) {
  release(address);
  REAL(g_bit_unlock)(address, lock_bit);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
  release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
  release(mutex);
  const gboolean is_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  acquire(mutex);
  return is_signalled;
}

/* Once. The macros' quick paths are atomic loads in our code, of the addresses released here. */

typedef struct {
  GOnce *once;
  GThreadFunc func;
  void *arg;
} OnceCall;

static void *call_once(void *data) {
  const OnceCall *call = data;
  void *result = call->func(call->arg);
  release(&call->once->status);
  return result;
}

gpointer g_once_impl(GOnce *once, GThreadFunc func, gpointer arg) {
  void *result = REAL(g_once_impl)(once, call_once, &(OnceCall){once, func, arg});
  acquire(&once->status);
  return result;
}

gboolean(g_once_init_enter)(volatile void *location) {
  UNSEEN;
  const gboolean is_first = REAL(g_once_init_enter)(location);
  acquire(location);
  return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result) {
  UNSEEN;
  release(location);
  REAL(g_once_init_leave)(location, result);
}

/* Queues and pools. An item carries what its sender did to its receiver. */

void g_async_queue_push(GAsyncQueue *queue, gpointer data) {
  UNSEEN;
  release(data);
  REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout) {
  UNSEEN;
  void *data = REAL(g_async_queue_timeout_pop)(queue, timeout);
  if (data)
    acquire(data);
  return data;
}

typedef struct {
  GFunc func;
  void *user_data;
} PoolCall;

static void call_in_pool(void *data, void *pool_data) {
  const PoolCall *call = pool_data;
  acquire(data);
  call->func(data, call->user_data);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error) {
  UNSEEN;
  PoolCall *call = REAL(g_memdup2)(&(PoolCall){func, user_data}, sizeof *call);
  return REAL(g_thread_pool_new)(call_in_pool, call, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error) {
  UNSEEN;
  release(data);
  return REAL(g_thread_pool_push)(pool, data, error);
}

/* Counted boxes. The last owner clears one after all that the others did. */

static _Thread_local GDestroyNotify clear_at_hand;

static void clear_box(void *box) {
  acquire(box);
  if (clear_at_hand)
    clear_at_hand(box);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func) {
  release(mem_block);
  clear_at_hand = clear_func;
  REAL(g_atomic_rc_box_release_full)(mem_block, clear_box);
}

void g_atomic_rc_box_release(gpointer mem_block) {
  g_atomic_rc_box_release_full(mem_block, NULL);
}

/* What GLib makes at first use, and keeps for all threads. */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define KEPT(Result, name, parameters, arguments)                                                  \
  Result name parameters {                                                                         \
    UNSEEN;                                                                                        \
    return REAL(name) arguments;                                                                   \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

KEPT(const char *, g_intern_string, (const char *string), (string))
KEPT(GQuark, g_quark_from_static_string, (const char *string), (string))
KEPT(const char *, g_get_user_cache_dir, (void), ())
KEPT(const char *, g_strerror, (int errnum), (errnum))
