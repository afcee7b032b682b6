#include "analysis/waiting/wait-chain.h"

#include "analysis/waiting/sync-interval.h"

/* The latest of equals. */
static uint32_t find_longest_wait(const LvWaitStates *waits, const LvInterval *interval) {
  uint32_t longest = LV_NONE;
  LvTime most = 1;
  for (uint32_t stop = interval->first_stop; stop < interval->end_stop; stop++) {
    const LvTime ticks = lv_waiting_within(waits, stop, interval->from, interval->to);
    if (ticks >= most) {
      longest = stop;
      most = ticks;
    }
  }
  return longest;
}

LvWaitChain *lv_wait_chain_new(const LvWaitStates *waits, uint32_t stop) {
  const LvTrace *trace = waits->graph->trace;
  g_autoptr(LvWorkMeter) meter = lv_work_meter_new(waits);
  g_auto(LvSyncInterval) interval;
  lv_sync_interval_init(&interval, lv_sync_points_get((LvTrace *)trace, NULL, NULL), meter);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

  LvWaitChain *chain = g_new(LvWaitChain, 1);
  *chain = (LvWaitChain){.stops = g_array_new(FALSE, FALSE, sizeof stop)};
  while (stop != LV_NONE && g_hash_table_add(seen, GUINT_TO_POINTER(stop))) {
    g_array_append_val(chain->stops, stop);
    lv_sync_interval_measure(&interval, stop);
    stop = lv_sync_interval_is_indirect(&interval) ? find_longest_wait(waits, &interval.late)
                                                   : LV_NONE;
  }
  const LvExcess excess = lv_sync_interval_largest_excess(&interval, trace);
  chain->work = (LvStretch){interval.late.container, interval.late.from, interval.late.to};
  chain->path = excess.path;
  chain->excess = excess.ticks;
  return chain;
}

void lv_wait_chain_free(LvWaitChain *chain) {
  g_array_unref(chain->stops);
  g_free(chain);
}
