#include "analysis/waiting/ideal-network.h"

#include "analysis/waiting/clocks.h"
#include "analysis/waiting/prediction.h"
#include "model/memo.h"
#include "model/time-sum.h"

/* Of the calls that communicate, at most one in so many may lack its partners. */
#define CALLS_PER_GAP 10

static void *predict(LvTrace *trace, GCancellable *cancellable, GError **error) {
  g_autofree char *option = g_strconcat(lv_what_if_ideal_network.name, "=", NULL);
  return lv_prediction_new(trace, NULL, (const char *const[]){option, NULL}, cancellable, error);
}

/* When the container has done, in the prediction, what it had done at `time`. */
static LvTime find_progress(const LvPrediction *prediction, LvId container, LvTime time) {
  const LvGraph *graph = prediction->graph;
  const LvLane *lane = &prediction->lanes[container];
  if (time >= lane->last)
    return lane->new_last;
  const uint32_t stop = lv_graph_seek(graph, container, time);
  if (stop == graph->first_stop[container + 1])
    return lv_time_add(lane->new_last, time - lane->last);
  const LvSpan was = graph->spans[stop];
  const LvSpan now = prediction->spans[stop];
  return time < was.begin ? lv_time_add(now.begin, time - was.begin)
                          : MAX(now.begin, lv_time_add(now.end, time - was.end));
}

/* By how much sooner all that was done at `time` is done. */
static LvTime find_saving(const LvPrediction *prediction, LvTime time) {
  const LvUseful *useful = prediction->hypothesis->useful;
  const LvTraceInfo *info = &useful->trace->info;
  if (time >= info->end)
    return info->end - prediction->end;
  LvTime reached = info->start;
  LvTime progress = info->start;
  for (uint32_t rank = 0; rank < useful->n_ranks && time > info->start; rank++) {
    const LvId master = useful->threads[useful->ranks[rank].first_thread].container;
    reached = MAX(reached, MIN(time, prediction->lanes[master].last));
    progress = MAX(progress, find_progress(prediction, master, time));
  }
  return reached - progress;
}

LvIdealNetwork lv_ideal_network_measure(LvTrace *trace, LvTime from, LvTime to,
                                        GCancellable *cancellable) {
  static const LvMemo memo = {predict, (GDestroyNotify)lv_prediction_free};
  const LvGraph *graph = lv_graph_get(trace, cancellable, NULL);
  if (graph == NULL)
    return (LvIdealNetwork){0};
  const uint64_t n_gaps = graph->gaps[LV_GAP_RECEIVES] + graph->gaps[LV_GAP_COMMUNICATORS];
  const LvClocks *clocks =
      n_gaps * CALLS_PER_GAP <= graph->n_stops ? lv_clocks_get(trace, cancellable, NULL) : NULL;
  if (clocks == NULL)
    return (LvIdealNetwork){0};
  LvTrace *timed = clocks->corrected ?: trace;
  const LvPrediction *prediction = lv_memo_get(&memo, timed, cancellable, NULL);
  if (prediction == NULL)
    return (LvIdealNetwork){0};
  /* Correcting may have moved the ends of the run. */
  from = from <= trace->info.start ? timed->info.start : from;
  to = to >= trace->info.end ? timed->info.end : to;
  return (LvIdealNetwork){
      true, n_gaps + graph->gaps[LV_GAP_ROOTS] > 0,
      lv_length_add(find_saving(prediction, to), -find_saving(prediction, from))};
}
