#include "analysis/waiting/wait-order.h"

#include "model/headway.h"
#include "model/scratch.h"

#define STEPS_BETWEEN_CHECKS 65536

typedef struct {
  uint32_t next;   /* its first stop that is not yet passed */
  uint32_t target; /* the stop to get to */
  LvId asker;      /* the thread that waits for that, or LV_NONE */
  bool is_busy;
} Thread;

uint32_t *lv_wait_order_new(const LvWaitStates *waits, GCancellable *cancellable, size_t *n_stops) {
  const LvGraph *graph = waits->graph;
  const LvTrace *trace = graph->trace;
  uint32_t *order = lv_scratch_new(uint32_t, graph->n_stops);
  g_autofree Thread *threads = g_new0(Thread, trace->n_containers);
  for (LvId container = 0; container < trace->n_containers; container++)
    threads[container].next = graph->first_stop[container];

  lv_phase_begin(cancellable, 0.1, graph->n_stops);
  size_t n = 0;
  size_t n_steps = 0;
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    LvId current = trace->preorder[position];
    threads[current] =
        (Thread){threads[current].next, graph->first_stop[current + 1], LV_NONE, true};
    while (current != LV_NONE) {
      if (++n_steps % STEPS_BETWEEN_CHECKS == 0 &&
          !lv_phase_advance(cancellable, STEPS_BETWEEN_CHECKS))
        break;
      Thread *thread = &threads[current];
      while (thread->next < thread->target &&
             !lv_wait_kind_counts(waits->of_stop[thread->next].kind))
        thread->next++;
      if (thread->next == thread->target) {
        thread->is_busy = false;
        current = thread->asker;
        continue;
      }
      const uint32_t cause = waits->of_stop[thread->next].cause;
      const LvId late = graph->stops[cause].container;
      if (threads[late].next >= cause || threads[late].is_busy) {
        order[n++] = thread->next++;
      } else {
        threads[late] = (Thread){threads[late].next, cause, current, true};
        current = late;
      }
    }
    if (current != LV_NONE)
      break;
  }
  *n_stops = n;
  return order;
}
