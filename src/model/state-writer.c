/* Turns pushes and pops into transitions. Each keeps its step, even a pop that did nothing, so that
 * a track can be sorted and played again. */
#include "builder-private.h"

static inline LvId child_path(LvWriter *writer, LvId parent, LvId value) {
  const uint64_t key = ~((uint64_t)parent << 32 | value);
  LvCachedWord *cached = lv_word_cache_entry(&writer->paths, key);
  if (G_UNLIKELY(cached->key != key)) {
    const LvPathKey path = {parent, value};
    *cached = (LvCachedWord){key, lv_interner_add(writer->builder->paths, &path, sizeof path)};
  }
  return (LvId)cached->value;
}

static void grow_stack(LvTrackWriter *track) {
  track->n_frames = MAX(4, 2 * track->n_frames);
  track->frames = g_renew(LvOpenCall, track->frames, track->n_frames);
  track->frames[0] = (LvOpenCall){.path = LV_EMPTY_PATH};
}

void lv_state_note_misfit(LvWriter *writer, LvTrackWriter *track) {
  if (track->n_misfits++ == 0 && track->first_misfit.file == LV_EMPTY_STRING)
    track->first_misfit = writer->place;
}

G_ALWAYS_INLINE static inline void append(LvWriter *writer, LvTrackWriter *track, LvTime time,
                                          LvStep step, LvId value, LvId attributes) {
  LvId path = LV_EMPTY_PATH;
  if (step == LV_STEP_SET || step == LV_STEP_RESET)
    track->depth = 0;
  if (lv_code_enters(step)) {
    if (G_UNLIKELY(track->depth + 1 >= track->n_frames))
      grow_stack(track);
    path = child_path(writer, track->frames[track->depth].path, value);
    track->frames[++track->depth].path = path;
    track->n_calls++;
  } else if (step == LV_STEP_POP) {
    if (G_LIKELY(track->depth > 0))
      path = track->frames[--track->depth].path;
    else
      lv_state_note_misfit(writer, track);
  }
  track->n_ties = time == track->last_time ? track->n_ties + 1 : 1;
  track->last_time = time;

  /* Once the column is there, it is cheaper to fill it than to ask. */
  const bool has_attributes = track->series.n_columns > LV_STATE_ATTRIBUTES || attributes != 0;
  int64_t *row =
      lv_series_writer_append(&track->series, &writer->slab, LV_STATE_ATTRIBUTES + has_attributes);
  row[LV_STATE_TIME] = time;
  row[LV_STATE_CODE] = (int64_t)path << 2 | step;
  if (has_attributes)
    row[LV_STATE_ATTRIBUTES] = attributes;
}

void lv_state_append(LvWriter *writer, LvTrackWriter *track, LvTime time, LvStep step, LvId value,
                     LvId attributes) {
  append(writer, track, time, step, value, attributes);
}

void lv_state_replay(LvWriter *writer, LvTrackWriter *track, const int64_t *row) {
  const int64_t code = row[LV_STATE_CODE];
  const LvId value = lv_builder_path_value(writer->builder, lv_code_path(code));
  lv_state_append(writer, track, row[LV_STATE_TIME], lv_code_step(code), value,
                  (LvId)row[LV_STATE_ATTRIBUTES]);
}

void lv_writer_push(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId value,
                    LvId attributes) {
  lv_writer_note_time(writer, track, time);
  append(writer, track, time, LV_STEP_PUSH, value, attributes);
}

void lv_writer_pop(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId attributes) {
  lv_writer_note_time(writer, track, time);
  append(writer, track, time, LV_STEP_POP, LV_NONE, attributes);
}

void lv_writer_amend_step(LvWriter *writer, LvTrackWriter *track, LvId attributes) {
  const int64_t *last = lv_series_writer_last_row(&track->series);
  const int64_t row[LV_STATE_N_COLUMNS] = {[LV_STATE_TIME] = last[LV_STATE_TIME],
                                           [LV_STATE_CODE] = last[LV_STATE_CODE],
                                           [LV_STATE_ATTRIBUTES] = attributes};
  track->series.n_staged--;
  lv_series_writer_add(&track->series, &writer->slab, row, LV_STATE_N_COLUMNS);
}

void lv_writer_set(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId value,
                   LvId attributes) {
  lv_writer_note_time(writer, track, time);
  append(writer, track, time, LV_STEP_SET, value, attributes);
}

void lv_writer_reset(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  lv_writer_note_time(writer, track, time);
  lv_state_append(writer, track, time, LV_STEP_RESET, LV_NONE, LV_NO_ATTRIBUTES);
}

LvMoment lv_track_writer_moment(const LvTrackWriter *track, LvTime time) {
  return (LvMoment){time, track && track->last_time == time ? track->n_ties : 0};
}
