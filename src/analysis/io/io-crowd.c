#include "analysis/io/io-crowd.h"

#include <glib/gi18n-lib.h>

#include "analysis/radix-sort.h"
#include "analysis/useful.h"
#include "model/scratch.h"

/* A thread begins or ends a stretch of I/O. The key counts from the start of the range; the index
 * is twice the rank's container, and 1 more for a beginning. */
typedef LvSortEntry Change;

struct LvIoCrowd {
  LvTrace *trace;
  const LvScope *scope;
  LvUseful *useful;
  GMutex lock;
  LvScratchList changes;
  bool has_any;
};

LvIoCrowd *lv_io_crowd_new(LvTrace *trace, const LvScope *scope) {
  LvIoCrowd *crowd = g_new0(LvIoCrowd, 1);
  crowd->trace = trace;
  crowd->scope = scope;
  crowd->useful = lv_useful_new(trace, scope);
  g_mutex_init(&crowd->lock);
  return crowd;
}

void lv_io_crowd_free(LvIoCrowd *crowd) {
  lv_useful_free(crowd->useful);
  g_mutex_clear(&crowd->lock);
  lv_scratch_list_clear(&crowd->changes);
  g_free(crowd);
}

void lv_io_crowd_add(LvIoCrowd *crowd, LvId container, const LvIoSpan *spans, uint64_t n_spans) {
  const LvThread *thread = lv_useful_find_thread(crowd->useful, container);
  const LvId rank = thread ? crowd->useful->ranks[thread->rank].container : container;
  lv_autoscratch Change *changes = lv_scratch_new(Change, 2 * n_spans);
  uint64_t n_changes = 0;
  for (uint64_t i = 0; i < n_spans; i++) {
    const uint64_t begin = spans[i].begin - crowd->scope->from;
    const uint64_t end = spans[i].end - crowd->scope->from;
    if (n_changes > 0 && begin <= changes[n_changes - 1].key) {
      changes[n_changes - 1].key = MAX(changes[n_changes - 1].key, end);
    } else if (begin < end) {
      changes[n_changes++] = (Change){begin, 2 * (size_t)rank + 1};
      changes[n_changes++] = (Change){end, 2 * (size_t)rank};
    }
  }
  g_mutex_lock(&crowd->lock);
  memcpy(lv_scratch_list_add(&crowd->changes, Change, n_changes), changes,
         n_changes * sizeof *changes);
  crowd->has_any = true;
  g_mutex_unlock(&crowd->lock);
}

static void sort_changes(const LvScratchList *changes) {
  lv_autoscratch Change *spare = lv_scratch_new(Change, changes->n_items);
  lv_radix_sort_with_spare(changes->items, spare, changes->n_items);
}

LvTable *lv_io_crowd_tabulate(LvIoCrowd *crowd, uint32_t n_slices) {
  static const LvTableColumn columns[] = {
      {"from", N_("From"), LV_CELL_TIME},
      {"to", N_("To"), LV_CELL_TIME},
      {"mean", N_("Mean"), LV_CELL_REAL},
      {"peak", N_("Peak"), LV_CELL_COUNT},
  };
  LvTable *table = lv_table_new(crowd->trace, columns, G_N_ELEMENTS(columns));
  const uint64_t length = crowd->scope->to - crowd->scope->from;
  n_slices = crowd->has_any ? (uint32_t)MIN(n_slices, length) : 0;
  sort_changes(&crowd->changes);

  g_autofree int32_t *n_threads = g_new0(int32_t, crowd->trace->n_containers);
  const Change *changes = crowd->changes.items;
  uint64_t next = 0;
  uint64_t n_ranks = 0;
  uint64_t now = 0;
  for (uint32_t slice = 0; slice < n_slices; slice++) {
    const uint64_t begin = now;
    const uint64_t end = (uint64_t)((LvTickSum)length * (slice + 1) / n_slices);
    LvTickSum area = 0;
    uint64_t peak = 0;
    while (now < end) {
      for (; next < crowd->changes.n_items && changes[next].key == now; next++) {
        int32_t *n_busy = &n_threads[changes[next].index / 2];
        n_ranks -= *n_busy > 0;
        *n_busy += changes[next].index % 2 ? 1 : -1;
        n_ranks += *n_busy > 0;
      }
      const uint64_t until = next < crowd->changes.n_items ? MIN(changes[next].key, end) : end;
      area += (LvTickSum)n_ranks * (until - now);
      peak = MAX(peak, n_ranks);
      now = until;
    }
    LvRowOrigin origin = LV_NO_ORIGIN;
    origin.from = crowd->scope->from + (LvTime)begin;
    origin.to = crowd->scope->from + (LvTime)end;
    const LvCell cells[] = {{.ticks = origin.from},
                            {.ticks = origin.to},
                            {.real = (double)area / (double)(end - begin)},
                            {.count = peak}};
    lv_table_add_row(table, cells, origin);
  }
  return table;
}
