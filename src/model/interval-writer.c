/* Turns states that come with both ends into transitions. Those that come in order are written at
 * once. Any others wait for the finish, which then writes the whole track again. */
#include "builder-private.h"

#include <glib/gi18n-lib.h>

#include "scratch-sort.h"

typedef struct {
  LvTime begin;
  LvTime end;
  int depth;
  LvId value;
  LvId attributes;
} Interval;

/* Beyond a state track's own columns: the depth that was given, less the one that the state got.
 * That is nearly always 0 and so takes no room; sorting needs it. */
#define DEPTH_ERROR LV_STATE_N_COLUMNS

static bool starts_earlier_than_written(const LvTrackWriter *track, const Interval *next) {
  if (track->series.n_staged == 0)
    return false;
  if (next->begin != track->last_time || track->depth == 0)
    return next->begin < track->last_time;
  const LvOpenCall *top = &track->frames[track->depth];
  if (top->begin != next->begin || top->end == top->begin)
    return false;
  return next->end > top->end || next->depth < top->depth_given;
}

static bool stays_open(const LvOpenCall *frame, const Interval *next) {
  if (frame->end != next->begin)
    return frame->end > next->begin;
  return next->end == next->begin && next->depth > frame->depth_given;
}

static void pop(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  lv_state_append(writer, track, time, LV_STEP_POP, LV_NONE, LV_NO_ATTRIBUTES);
}

static void note_depth_error(LvWriter *writer, LvTrackWriter *track, int error) {
  int64_t row[DEPTH_ERROR + 1] = {0};
  memcpy(row, lv_series_writer_last_row(&track->series), track->series.n_columns * sizeof row[0]);
  row[DEPTH_ERROR] = error;
  track->series.n_staged--;
  lv_series_writer_add(&track->series, &writer->slab, row, G_N_ELEMENTS(row));
}

static void write_interval(LvWriter *writer, LvTrackWriter *track, const Interval *next) {
  LvStep step = LV_STEP_PUSH;
  while (track->depth > 0 && !stays_open(&track->frames[track->depth], next)) {
    /* Flat states that touch, as most do, need one transition each. */
    if (track->depth == 1 && track->frames[1].end == next->begin) {
      step = LV_STEP_SET;
      break;
    }
    pop(writer, track, track->frames[track->depth].end);
  }
  while (step == LV_STEP_PUSH && track->depth > 0 && track->frames[track->depth].end < next->end) {
    lv_writer_problem(writer, "crossing_states",
                      _("A state begins within another and outlasts it; the first was cut there."));
    pop(writer, track, next->begin);
  }
  lv_state_append(writer, track, next->begin, step, next->value, next->attributes);

  LvOpenCall *frame = &track->frames[track->depth];
  *frame = (LvOpenCall){frame->path, next->depth, next->begin, next->end};
  const int error = next->depth - (int)(track->depth - 1);
  if (error < 0 && next->depth != LV_UNKNOWN)
    lv_state_note_misfit(writer, track);
  if (error != 0)
    note_depth_error(writer, track, error);
}

void lv_writer_interval(LvWriter *writer, LvTrackWriter *track, LvTime begin, LvTime end, int depth,
                        LvId value, LvId attributes) {
  g_return_if_fail(begin <= end);
  const Interval next = {begin, end, depth, value, attributes};
  track->has_intervals = true;
  writer->earliest = MIN(writer->earliest, begin);
  writer->latest = MAX(writer->latest, end == LV_STILL_OPEN ? begin : end);
  if (G_LIKELY(!starts_earlier_than_written(track, &next))) {
    write_interval(writer, track, &next);
    return;
  }
  *lv_scratch_list_add(&track->late_intervals, Interval, 1) = next;
}

static void close_all(LvWriter *writer, LvTrackWriter *track, LvTime end) {
  while (track->depth > 0) {
    const LvTime own_end = track->frames[track->depth].end;
    pop(writer, track, own_end == LV_STILL_OPEN ? MAX(end, track->last_time) : own_end);
  }
}

/* Takes all that was written off the track again, and returns how many that is. */
static uint64_t take_written(LvWriter *writer, LvTrackWriter *track, Interval *intervals) {
  const LvSeries series =
      lv_series_open(writer->slab.base, lv_series_writer_finish(&track->series, &writer->slab));
  uint64_t n_intervals = 0;
  g_autofree uint64_t *open = g_new0(uint64_t, track->n_frames);
  uint32_t depth = 0;
  for (uint64_t i = 0; i < series.n_rows; i++) {
    int64_t row[DEPTH_ERROR + 1];
    lv_series_get_row(&series, i, G_N_ELEMENTS(row), row);
    const int64_t code = row[LV_STATE_CODE];
    if (lv_code_step(code) != LV_STEP_PUSH)
      intervals[open[--depth]].end = row[LV_STATE_TIME];
    if (lv_code_enters(code)) {
      const Interval interval = {row[LV_STATE_TIME], 0, (int)(depth + row[DEPTH_ERROR]),
                                 lv_builder_path_value(writer->builder, lv_code_path(code)),
                                 (LvId)row[LV_STATE_ATTRIBUTES]};
      open[depth++] = n_intervals;
      intervals[n_intervals++] = interval;
    }
  }
  track->n_calls = 0;
  track->n_misfits = 0;
  return n_intervals;
}

/* At one time: the outer before the inner, and a zero-length state before its sibling. */
static int compare_intervals(const void *first, const void *second) {
  const Interval *a = first;
  const Interval *b = second;
  if (a->begin != b->begin)
    return LV_COMPARE(a->begin, b->begin);
  if (a->depth != b->depth)
    return LV_COMPARE(a->depth, b->depth);
  if (a->end == a->begin || b->end == b->begin)
    return LV_COMPARE(a->end, b->end);
  return LV_COMPARE(b->end, a->end);
}

void lv_intervals_finish(LvWriter *writer, LvTrackWriter *track, LvTime end) {
  close_all(writer, track, end);
  LvScratchList *late = &track->late_intervals;
  if (late->n_items == 0)
    return;
  lv_autoscratch Interval *intervals = lv_scratch_new(Interval, track->n_calls + late->n_items);
  const uint64_t n_written = take_written(writer, track, intervals);
  const uint64_t n_intervals = n_written + late->n_items;
  memcpy(intervals + n_written, late->items, late->n_items * sizeof *intervals);
  lv_scratch_list_clear(late);
  lv_scratch_sort(intervals, n_intervals, sizeof *intervals, compare_intervals);
  for (uint64_t i = 0; i < n_intervals; i++)
    write_interval(writer, track, &intervals[i]);
  close_all(writer, track, end);
}
