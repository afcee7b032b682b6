#include "analysis/waiting/prediction.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/pace.h"
#include "analysis/waiting/replay.h"
#include "model/headway.h"
#include "model/scratch.h"

static bool has_stops(const LvGraph *graph, LvId container) {
  return graph->first_stop[container] < graph->first_stop[container + 1];
}

static bool has_ties(const LvGraph *graph, LvId container) {
  return graph->stops[graph->first_stop[container]].first_tie <
         graph->stops[graph->first_stop[container + 1]].first_tie;
}

/* Nothing says when such a thread would work, so it keeps its place beside its master. */
static bool follows_master(const LvPrediction *prediction, const LvThread *thread) {
  const LvUseful *useful = prediction->hypothesis->useful;
  const LvThread *master = &useful->threads[useful->ranks[thread->rank].first_thread];
  return !has_ties(prediction->graph, thread->container) &&
         has_ties(prediction->graph, master->container);
}

/* A worker may idle until the trace ends, which it then does not hold up. */
static LvTime find_last_work(const LvTrace *trace, const LvThread *thread, LvTime earliest) {
  const LvSeries series = lv_track_series(trace, thread->track);
  for (uint64_t row = series.n_rows - 1; row > 0; row--) {
    const LvTime end = lv_series_get(&series, row, LV_STATE_TIME);
    if (end <= earliest || thread->is_master ||
        thread->is_useful[lv_code_path(lv_series_get(&series, row - 1, LV_STATE_CODE))])
      return MAX(end, earliest);
  }
  return earliest;
}

/* Leaves lengths, as lv_replay takes them; also in `new_last`. */
static void pace_container(size_t index, unsigned worker G_GNUC_UNUSED, void *data) {
  const LvId container = (LvId)index;
  const LvPrediction *prediction = data;
  const LvGraph *graph = prediction->graph;
  const LvThread *thread = lv_useful_find_thread(prediction->hypothesis->useful, container);
  LvLane *lane = &prediction->lanes[container];
  lane->is_replayed =
      thread != NULL ? !follows_master(prediction, thread) : has_ties(graph, container);
  g_auto(LvPace) pace = lv_pace_begin(prediction->hypothesis, prediction->balances, container);
  lane->last = graph->trace->info.start;
  for (uint32_t i = graph->first_stop[container]; i < graph->first_stop[container + 1]; i++) {
    prediction->spans[i].begin = lv_pace_advance(&pace, graph->spans[i].begin);
    prediction->spans[i].end = lv_pace_advance(&pace, graph->spans[i].end);
    lane->last = graph->spans[i].end;
  }
  if (thread != NULL)
    lane->last = find_last_work(graph->trace, thread, lane->last);
  lane->new_last = lv_pace_advance(&pace, lane->last);
}

/* Whatever the trace has after the last work keeps its length. */
static void find_end(LvPrediction *prediction) {
  const LvGraph *graph = prediction->graph;
  const LvTraceInfo *info = &graph->trace->info;
  LvTime last = info->start;
  LvTime new_last = info->start;
  for (LvId container = 0; container < graph->trace->n_containers; container++) {
    LvLane *lane = &prediction->lanes[container];
    if (!lane->is_replayed)
      continue;
    lane->new_last = lv_time_add(has_stops(graph, container)
                                     ? prediction->spans[graph->first_stop[container + 1] - 1].end
                                     : info->start,
                                 lane->new_last);
    last = MAX(last, lane->last);
    new_last = MAX(new_last, lane->new_last);
  }
  prediction->end = lv_time_add(new_last, info->end - last);
}

static bool replay(LvPrediction *prediction, GCancellable *cancellable, GError **error) {
  const LvHypothesis *hypothesis = prediction->hypothesis;
  const LvGraph *graph = prediction->graph;
  const LvCausalOrder *order =
      lv_causal_order_get(hypothesis->trace, LV_ORDER_BY_ALL, cancellable, error);
  if (order == NULL)
    return false;
  for (unsigned i = 0; i < hypothesis->n_changes; i++) {
    if (hypothesis->changes[i].kind == LV_CHANGE_BALANCE)
      prediction->balances[i] =
          lv_balance_new(hypothesis, &hypothesis->changes[i], graph, cancellable);
  }
  prediction->n_cut = order->n_cut;
  prediction->transfers = lv_transfers_new(hypothesis, graph, cancellable);
  prediction->spans = lv_scratch_new(LvSpan, graph->n_stops);
  lv_phase_for(cancellable, 0.1, graph->trace->n_containers, pace_container, prediction);
  lv_replay(hypothesis, graph, order, prediction->transfers, prediction->spans, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return false;
  find_end(prediction);
  if (prediction->end < LV_TIME_LIMIT || prediction->end == graph->trace->info.end)
    return true;
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                      _("The predicted run is longer than the trace’s clock can count."));
  return false;
}

LvPrediction *lv_prediction_new(LvTrace *trace, const LvScope *scope, LvOptionValues options,
                                GCancellable *cancellable, GError **error) {
  LvHypothesis *hypothesis = lv_hypothesis_new(trace, scope, options, error);
  if (hypothesis == NULL)
    return NULL;
  g_autoptr(LvPrediction) prediction = g_new(LvPrediction, 1);
  *prediction = (LvPrediction){.hypothesis = hypothesis,
                               .graph = lv_graph_get(trace, cancellable, error),
                               .balances = g_new0(LvBalance *, hypothesis->n_changes),
                               .lanes = g_new0(LvLane, trace->n_containers)};
  return prediction->graph != NULL && replay(prediction, cancellable, error)
             ? g_steal_pointer(&prediction)
             : NULL;
}

void lv_prediction_free(LvPrediction *prediction) {
  for (unsigned i = 0; i < prediction->hypothesis->n_changes; i++)
    g_clear_pointer(&prediction->balances[i], lv_balance_free);
  g_free(prediction->balances);
  g_clear_pointer(&prediction->transfers, lv_transfers_free);
  lv_scratch_free(prediction->spans);
  g_free(prediction->lanes);
  lv_hypothesis_free(prediction->hypothesis);
  g_free(prediction);
}

/* As in a recorded run, the times alone tell a late receiver, so any send may now have one. */
LvWaitStates *lv_prediction_find_waits(const LvPrediction *prediction, GCancellable *cancellable,
                                       GError **error) {
  LvGraph graph = *prediction->graph;
  lv_autoscratch bool *may_wait = lv_scratch_new(bool, graph.n_exchanges);
  for (uint32_t i = 0; i < graph.n_exchanges; i++)
    may_wait[i] =
        graph.exchanges[i].completes_send != LV_NONE && graph.exchanges[i].posts_receive != LV_NONE;
  graph.is_handshake = may_wait;
  LvWaitStates *waits = lv_wait_states_new(&graph, prediction->spans,
                                           prediction->transfers->is_dropped, cancellable, error);
  if (waits != NULL)
    waits->graph = prediction->graph;
  return waits;
}

static bool has_effect(const LvPrediction *prediction, const LvChange *change) {
  const LvHypothesis *hypothesis = prediction->hypothesis;
  for (LvId container = 0; container < hypothesis->trace->n_containers; container++) {
    LvCoveredTime covered;
    if (prediction->lanes[container].is_replayed &&
        lv_covered_time_init(&covered, hypothesis, change, container) && covered.n_visits > 0)
      return true;
  }
  return false;
}

static void note_change(const LvPrediction *prediction, unsigned index, LvTable *table) {
  const LvChange *change = &prediction->hypothesis->changes[index];
  const LvBalance *balance = prediction->balances[index];
  if (!has_effect(prediction, change))
    lv_table_add_note(table, _("No replayed thread has “%s” where the changes apply."),
                      change->label);
  else if (balance != NULL && balance->n_threads < 2)
    lv_table_add_note(table, _("There is nothing to balance: “%s” needs two threads or more."),
                      change->label);
  else if (balance != NULL && balance->unit == LV_BALANCE_PHASES)
    lv_table_add_note(
        table,
        _("The threads visit “%s” unequally often, so its totals from one synchronisation "
          "to the next were made even."),
        change->label);
  else if (balance != NULL && balance->unit == LV_BALANCE_TOTALS)
    lv_table_add_note(table,
                      _("The threads visit “%s” unequally often, so its totals over the run were "
                        "made even."),
                      change->label);
}

void lv_prediction_add_notes(const LvPrediction *prediction, LvTable *table) {
  const LvHypothesis *hypothesis = prediction->hypothesis;
  const LvGraph *graph = prediction->graph;
  for (unsigned i = 0; i < hypothesis->n_changes; i++)
    note_change(prediction, i, table);
  if (hypothesis->n_rules > 0 || prediction->transfers->n_dropped > 0)
    lv_table_add_count_note(table, _("Messages dropped"), prediction->transfers->n_dropped);
  if (prediction->n_cut > 0)
    lv_table_add_count_note(table,
                            _("Calls that keep their length, because their messages form a cycle"),
                            prediction->n_cut);
  uint32_t n_following = 0;
  for (uint32_t i = 0; i < hypothesis->useful->n_threads; i++)
    n_following += follows_master(prediction, &hypothesis->useful->threads[i]);
  if (n_following > 0)
    lv_table_add_count_note(
        table, _("Threads that only follow their master, as the trace ties them to no other"),
        n_following);
  if (graph->n_exchanges == 0 && graph->n_meetings == 0 && hypothesis->useful->n_threads > 1)
    lv_table_add_note(table, _("The trace does not tell who waits for whom, so each thread was "
                               "replayed alone."));
  else if (graph->gaps[LV_GAP_RECEIVES] + graph->gaps[LV_GAP_COMMUNICATORS] +
               graph->gaps[LV_GAP_TEAMS] >
           0)
    lv_table_add_note(table, _("Calls whose partners are unknown keep their length, with any "
                               "waiting in it, so the real effect may differ."));
  if (graph->gaps[LV_GAP_ROOTS] > 0)
    lv_table_add_note(table, _("Where the root is unknown, a rank that left a collective after all "
                               "had come waits for all."));
}
