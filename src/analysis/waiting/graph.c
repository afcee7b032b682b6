#include "analysis/waiting/graph.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/graph-draft.h"
#include "model/memo.h"
#include "model/parallel.h"
#include "model/scratch-room.h"

/* Each range costs a pass over all exchanges. */
#define MOST_RANGES 8
#define FEWEST_STOPS_PER_RANGE 4096
/* For the graph with all that is built on it. */
#define BYTES_PER_RECORD 40
/* From here on, that takes a minute or more. */
#define COSTLY_RECORDS 300000000

typedef struct {
  LvGraphDraft *draft;
  LvStopRangeFunc func;
  void *data;
  LvId borders[MOST_RANGES + 1];
} Ranges;

static void run_range(size_t range, unsigned worker, void *data) {
  const Ranges *ranges = data;
  if (ranges->borders[range] < ranges->borders[range + 1])
    ranges->func(ranges->draft, ranges->borders[range], ranges->borders[range + 1], ranges->data);
}

void lv_draft_for_container_ranges(LvGraphDraft *draft, LvStopRangeFunc func, void *data) {
  const uint64_t n_stops = draft->graph->n_stops;
  const uint64_t n_ranges =
      CLAMP(n_stops / FEWEST_STOPS_PER_RANGE, 1, MIN(lv_parallel_n_workers(), MOST_RANGES));
  Ranges ranges = {draft, func, data, {0}};
  LvId border = 0;
  for (unsigned i = 1; i <= n_ranges; i++) {
    while (draft->first_stop[border] < n_stops * i / n_ranges)
      border++;
    ranges.borders[i] = border;
  }
  lv_parallel_for(n_ranges, run_range, &ranges);
}

static void free_graph(void *data) {
  LvGraph *graph = data;
  lv_scratch_free(graph->stops);
  lv_scratch_free(graph->spans);
  lv_scratch_free(graph->first_stop);
  lv_scratch_free(graph->ties);
  lv_scratch_free(graph->exchanges);
  lv_scratch_free(graph->is_handshake);
  lv_scratch_free(graph->meetings);
  lv_scratch_free(graph->members);
  g_free(graph);
}

static uint8_t *classify_paths(const LvTrace *trace) {
  g_autofree uint8_t *of_value = g_new(uint8_t, trace->n_values);
  for (LvId value = 0; value < trace->n_values; value++)
    of_value[value] = lv_call_kind_of(trace, &trace->values[value]);
  uint8_t *of_path = g_new0(uint8_t, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    of_path[path] = of_value[trace->paths[path].value];
  return of_path;
}

static uint64_t count_rows(const LvTrace *trace, LvKind kind) {
  uint64_t count = 0;
  for (LvId id = 0; id < trace->n_tracks; id++)
    if (trace->tracks[id].kind == kind)
      count += trace->tracks[id].series.n_rows;
  return count;
}

/* Most traces have all their records within calls, and need one round. */
static void bind(LvGraphDraft *draft) {
  for (int round = 0; round < 2; round++) {
    const uint64_t n_anchors = draft->n_anchors;
    lv_draft_find_stops(draft);
    if (g_cancellable_is_cancelled(draft->cancellable))
      return;
    lv_draft_bind_records(draft);
    lv_draft_bind_messages(draft);
    if (draft->n_anchors == n_anchors || g_cancellable_is_cancelled(draft->cancellable))
      return;
  }
}

static void *make_graph(LvTrace *trace, GCancellable *cancellable, GError **error) {
  static void (*const steps[])(LvGraphDraft *) = {
      lv_draft_anchor_implicit_tasks, lv_draft_anchor_teams,    bind,
      lv_draft_infer_requests,        lv_draft_find_handshakes, lv_draft_infer_collectives,
      lv_draft_infer_teams,           lv_draft_make_meetings,   lv_draft_make_ties,
  };
  const uint64_t n_messages = trace->info.links[LV_LINK_MESSAGE].series.n_rows;
  const uint64_t n_moments = 2 * (n_messages + count_rows(trace, LV_KIND_COLLECTIVE));
  if (count_rows(trace, LV_KIND_STATE) + 2 * n_moments >= LV_NONE) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("The trace has too many calls and messages for this analysis."));
    return NULL;
  }
  if (!lv_scratch_check_room(trace->info.n_records * BYTES_PER_RECORD, error))
    return NULL;
  LvGraph *graph = g_new0(LvGraph, 1);
  graph->trace = trace;
  graph->has_corrected_times = g_strcmp0(lv_trace_property(trace, "derivation"), "corrected") == 0;
  g_autofree uint8_t *call_of_path = classify_paths(trace);
  g_autofree bool *holds_records = g_new0(bool, trace->n_paths);
  LvGraphDraft draft = {graph, trace, cancellable, call_of_path, .holds_records = holds_records};
  /* Each moment may be missed in both rounds. */
  draft.most_anchors = 2 * n_moments;
  draft.anchors = lv_scratch_new(LvAnchor, draft.most_anchors);
  graph->first_stop = draft.first_stop = lv_scratch_new(uint32_t, trace->n_containers + 1);
  graph->exchanges = draft.exchanges = lv_scratch_new(LvExchange, n_messages);
  for (size_t i = 0; i < G_N_ELEMENTS(steps) && !g_cancellable_is_cancelled(cancellable); i++)
    steps[i](&draft);
  lv_scratch_free(draft.anchors);
  lv_scratch_free(draft.parts);
  lv_scratch_free(draft.marks);
  lv_scratch_free(draft.starts);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    g_clear_pointer(&graph, free_graph);
  return graph;
}

static const LvMemo memo = {make_graph, free_graph};

const LvGraph *lv_graph_get(LvTrace *trace, GCancellable *cancellable, GError **error) {
  return lv_memo_get(&memo, trace, cancellable, error);
}

bool lv_graph_is_costly(const LvTrace *trace) {
  const uint64_t n_records = trace->info.n_records;
  return !lv_memo_peek(&memo, trace) &&
         (n_records > COSTLY_RECORDS || n_records * BYTES_PER_RECORD > lv_scratch_private_room());
}

uint32_t lv_graph_seek(const LvGraph *graph, LvId container, LvTime time) {
  uint32_t low = graph->first_stop[container];
  for (uint32_t high = graph->first_stop[container + 1]; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (graph->spans[middle].end < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

uint32_t lv_graph_first_piece(const LvGraph *graph, uint32_t stop) {
  const LvId path = graph->stops[stop].path;
  while (graph->stops[stop].resumes || graph->stops[stop].path != path)
    stop--;
  return stop;
}
