#include "pool.h"

#include <string.h>

#include "parallel.h"
#include "scratch.h"

#define FIRST_ARRAY_SIZE ((size_t)16 << 10)
#define LARGEST_ARRAY_SIZE ((size_t)64 << 20)
/* Larger pieces are few, and are not used again. */
#define MOST_LINES_REUSED 512

typedef struct Spare {
  struct Spare *next;
} Spare;

struct LvPool {
  GMutex lock;
  GPtrArray *arrays;
  size_t array_size; /* of the next one */
  char *next;
  size_t room;
  Spare *spares[MOST_LINES_REUSED + 1]; /* by their number of lines */
};

LvPool *lv_pool_new(void) {
  LvPool *pool = g_new0(LvPool, 1);
  g_mutex_init(&pool->lock);
  pool->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)lv_scratch_free);
  pool->array_size = FIRST_ARRAY_SIZE;
  return pool;
}

void lv_pool_free(LvPool *pool) {
  g_ptr_array_unref(pool->arrays);
  g_mutex_clear(&pool->lock);
  g_free(pool);
}

static size_t count_lines(size_t size) {
  return (size + LV_CACHE_LINE - 1) / LV_CACHE_LINE;
}

static void *take_new(LvPool *pool, size_t size) {
  if (size > pool->room) {
    pool->room = MAX(size, pool->array_size);
    pool->array_size = MIN(4 * pool->array_size, LARGEST_ARRAY_SIZE);
    char *array = lv_scratch_alloc(pool->room + LV_CACHE_LINE);
    g_ptr_array_add(pool->arrays, array);
    pool->next = array + -(uintptr_t)array % LV_CACHE_LINE;
  }
  pool->room -= size;
  pool->next += size;
  return pool->next - size;
}

void *lv_pool_take(LvPool *pool, size_t size) {
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pool->lock);
  const size_t n_lines = count_lines(size);
  Spare *spare = n_lines <= MOST_LINES_REUSED ? pool->spares[n_lines] : NULL;
  if (!spare)
    return take_new(pool, n_lines * LV_CACHE_LINE);
  pool->spares[n_lines] = spare->next;
  return memset(spare, 0, size);
}

void lv_pool_give_back(LvPool *pool, void *piece, size_t size) {
  const size_t n_lines = count_lines(size);
  if (!piece || n_lines > MOST_LINES_REUSED)
    return;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pool->lock);
  Spare *spare = piece;
  spare->next = pool->spares[n_lines];
  pool->spares[n_lines] = spare;
}

void *lv_pool_grow(LvPool *pool, void *piece, size_t size, size_t new_size) {
  void *larger = lv_pool_take(pool, new_size);
  if (piece)
    memcpy(larger, piece, size);
  lv_pool_give_back(pool, piece, size);
  return larger;
}
