/* Moves all of a trace's records to where a prediction puts them. */
#include "analysis/waiting/pace.h"
#include "analysis/waiting/prediction.h"
#include "analysis/waiting/replay.h"
#include "model/retime.h"
#include "model/scratch.h"

typedef struct {
  LvScratchList *knots;
  bool has_states;
  LvStateTrack states;
  LvPace pace;
  LvKnot last;
} Knitting;

static void add_knot(Knitting *knitting, LvKnot knot) {
  *lv_scratch_list_add(knitting->knots, LvKnot, 1) = knot;
  knitting->last = knot;
}

/* After all transitions of that time. */
static void add_knot_at(Knitting *knitting, LvTime was, LvTime becomes) {
  uint64_t row = 0;
  const bool has_row = knitting->has_states && lv_state_track_row_at(&knitting->states, was, &row);
  add_knot(knitting, (LvKnot){was, becomes, has_row ? (uint32_t)row : LV_NONE});
}

/* Those of the work from the last knot until `was`, which then becomes `becomes`. */
static void add_turns(Knitting *knitting, LvTime was, LvTime becomes) {
  LvPace *pace = &knitting->pace;
  lv_pace_advance(pace, knitting->last.was);
  while (lv_pace_next_turn(pace) < was) {
    const LvTime turn = lv_pace_next_turn(pace);
    const LvTime paced = lv_time_add(knitting->last.becomes, lv_pace_advance(pace, turn));
    add_knot_at(knitting, turn, MIN(paced, becomes));
  }
  lv_pace_advance(pace, was);
}

static void knit_lane(Knitting *knitting, const LvPrediction *prediction, LvId container) {
  const LvGraph *graph = prediction->graph;
  for (uint32_t i = graph->first_stop[container]; i < graph->first_stop[container + 1]; i++) {
    const LvSpan was = graph->spans[i];
    const LvSpan becomes = prediction->spans[i];
    add_turns(knitting, was.begin, becomes.begin);
    add_knot(knitting, (LvKnot){was.begin, becomes.begin, graph->stops[i].begin_row});
    if (!graph->stops[i].is_point)
      add_knot(knitting, (LvKnot){was.end, becomes.end, graph->stops[i].end_row});
  }
  const LvLane *lane = &prediction->lanes[container];
  if (lane->last > knitting->last.was) {
    add_turns(knitting, lane->last, lane->new_last);
    add_knot_at(knitting, lane->last, lane->new_last);
  }
}

static void list_knots(LvId container, LvScratchList *knots, const void *data) {
  const LvPrediction *prediction = data;
  const LvTrace *trace = prediction->graph->trace;
  if (!prediction->lanes[container].is_replayed)
    return;
  const LvId track = trace->containers[container].main_track;
  Knitting knitting = {.knots = knots,
                       .has_states = track != LV_NONE,
                       .pace =
                           lv_pace_begin(prediction->hypothesis, prediction->balances, container)};
  if (knitting.has_states)
    lv_state_track_init(&knitting.states, trace, &trace->tracks[track]);
  add_knot(&knitting, (LvKnot){trace->info.start, trace->info.start, LV_NONE});
  knit_lane(&knitting, prediction, container);
  if (knitting.last.was < trace->info.end)
    add_knot_at(&knitting, trace->info.end, prediction->end);
  lv_pace_clear(&knitting.pace);
}

LvTrace *lv_prediction_make_trace(const LvPrediction *prediction, GCancellable *cancellable,
                                  GError **error) {
  const LvGraph *graph = prediction->graph;
  LvTrace *trace = prediction->hypothesis->trace;
  lv_autoscratch bool *is_dropped =
      lv_scratch_new(bool, trace->info.links[LV_LINK_MESSAGE].series.n_rows);
  for (uint32_t i = 0; i < graph->n_exchanges; i++) {
    if (prediction->transfers->is_dropped[i])
      is_dropped[graph->exchanges[i].link] = true;
  }
  return lv_trace_retime(trace,
                         &(LvRetiming){.list_knots = list_knots,
                                       .data = prediction,
                                       .is_message_dropped = is_dropped,
                                       .derivation = "predicted",
                                       .scales_the_rest = true},
                         cancellable, error);
}
