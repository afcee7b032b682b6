/* Turns pushes and pops into transitions. Each keeps its step, even a pop that did nothing, so that
 * a track can be sorted and played again. */
#include "builder-private.h"

/* Bounds `latest_paths`, since a faulty reader may pass any value. */
#define MOST_LATEST_PATHS (1U << 22)
/* As many as two cache lines hold. */
#define FIRST_FRAMES 5

static inline uint64_t path_key(LvId parent, LvId value) {
  return ~((uint64_t)parent << 32 | value);
}

static LvId intern_path(LvWriter *writer, LvId parent, LvId value) {
  return lv_interner_add(writer->builder->paths, &(LvPathKey){parent, value}, sizeof(LvPathKey));
}

static LvId find_path(LvWriter *writer, LvId parent, LvId value) {
  if (value >= MOST_LATEST_PATHS)
    return intern_path(writer, parent, value);
  if (value >= writer->n_latest_paths) {
    const uint32_t n_old = writer->n_latest_paths;
    writer->n_latest_paths = value + value / 4 + 1;
    writer->latest_paths = g_renew(LvLatestPath, writer->latest_paths, writer->n_latest_paths);
    memset(writer->latest_paths + n_old, 0,
           (writer->n_latest_paths - n_old) * sizeof *writer->latest_paths);
  }
  LvLatestPath *latest = &writer->latest_paths[value];
  if (latest->path == LV_EMPTY_PATH || latest->parent != parent)
    *latest = (LvLatestPath){parent, intern_path(writer, parent, value)};
  return latest->path;
}

static inline LvId child_path(LvWriter *writer, LvId parent, LvId value) {
  const uint64_t key = path_key(parent, value);
  LvCachedWord *cached = lv_word_cache_entry(&writer->paths, key);
  if (G_UNLIKELY(cached->key != key))
    *cached = (LvCachedWord){key, find_path(writer, parent, value)};
  return (LvId)cached->value;
}

void lv_writer_prefetch_value(const LvWriter *writer, LvId value) {
  if (value < writer->n_latest_paths)
    __builtin_prefetch(&writer->latest_paths[value]);
}

/* Stops a stack that grows without end. The exact limit is checked at the finish. */
static void grow_stack(const LvWriter *writer, LvTrackWriter *track) {
  lv_guard_admits(writer->builder->guard, LV_LIMIT_STACK_DEPTH, track->depth);
  const size_t size = track->n_frames * sizeof *track->frames;
  track->n_frames = MAX(FIRST_FRAMES, 2 * track->n_frames);
  track->frames = lv_pool_grow(track->series.pool, track->frames, size,
                               track->n_frames * sizeof *track->frames);
  track->frames[0] = (LvOpenCall){.path = LV_EMPTY_PATH};
}

void lv_state_note_misfit(LvWriter *writer, LvTrackWriter *track) {
  if (track->n_misfits++ == 0 && track->first_misfit.file == LV_EMPTY_STRING)
    track->first_misfit = writer->place;
}

/* The series has room for the row, and a column for any attributes. */
static inline void write_transition(LvTrackWriter *track, LvTime time, LvStep step, LvId path,
                                    LvId attributes) {
  LvSeriesWriter *series = &track->series;
  int64_t *row = series->staged + (size_t)series->n_staged++ * series->n_columns;
  row[LV_STATE_TIME] = time;
  row[LV_STATE_CODE] = (int64_t)path << 2 | step;
  if (series->n_columns > LV_STATE_ATTRIBUTES)
    row[LV_STATE_ATTRIBUTES] = attributes;
  track->n_ties = time == track->last_time ? track->n_ties + 1 : 1;
  track->last_time = time;
}

static inline void open_call(LvTrackWriter *track, LvId path) {
  track->frames[++track->depth].path = path;
  track->n_calls++;
}

void lv_state_append(LvWriter *writer, LvTrackWriter *track, LvTime time, LvStep step, LvId value,
                     LvId attributes) {
  if (G_UNLIKELY(track->depth + 1 >= track->n_frames))
    grow_stack(writer, track);
  if (step == LV_STEP_SET || step == LV_STEP_RESET)
    track->depth = 0;
  if (lv_code_enters(step))
    open_call(track, child_path(writer, track->frames[track->depth].path, value));
  else if (step == LV_STEP_POP && G_LIKELY(track->depth > 0))
    track->depth--;
  else if (step == LV_STEP_POP)
    lv_state_note_misfit(writer, track);
  /* Taken back at once: this only makes room, and clears any further columns. */
  lv_series_writer_append(&track->series, &writer->slab, LV_STATE_ATTRIBUTES + (attributes != 0));
  track->series.n_staged--;
  write_transition(track, time, step, track->frames[track->depth].path, attributes);
}

G_NO_INLINE static void take_step(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId value,
                                  LvId attributes, LvStep step) {
  lv_writer_note_time(writer, track, time);
  lv_state_append(writer, track, time, step, value, attributes);
}

/* Most steps need no further call, and so no saving of registers, which would double their cost. */
static inline bool is_plain(const LvTrackWriter *track, LvTime time, LvId attributes) {
  return time >= track->last_time && time <= track->end &&
         track->series.n_staged != track->series.capacity &&
         (attributes == 0 || track->series.n_columns > LV_STATE_ATTRIBUTES);
}

void lv_state_replay(LvWriter *writer, LvTrackWriter *track, const int64_t *row) {
  const int64_t code = row[LV_STATE_CODE];
  const LvId value = lv_builder_path_value(writer->builder, lv_code_path(code));
  lv_state_append(writer, track, row[LV_STATE_TIME], lv_code_step(code), value,
                  (LvId)row[LV_STATE_ATTRIBUTES]);
}

void lv_writer_push(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId value,
                    LvId attributes) {
  if (G_LIKELY(is_plain(track, time, attributes) && track->depth + 1 < track->n_frames)) {
    const uint64_t key = path_key(track->frames[track->depth].path, value);
    const LvCachedWord *cached = lv_word_cache_entry(&writer->paths, key);
    if (G_LIKELY(cached->key == key)) {
      open_call(track, (LvId)cached->value);
      write_transition(track, time, LV_STEP_PUSH, (LvId)cached->value, attributes);
      return;
    }
  }
  take_step(writer, track, time, value, attributes, LV_STEP_PUSH);
}

void lv_writer_pop(LvWriter *writer, LvTrackWriter *track, LvTime time, LvId attributes) {
  if (G_LIKELY(is_plain(track, time, attributes) && track->depth > 0))
    write_transition(track, time, LV_STEP_POP, track->frames[--track->depth].path, attributes);
  else
    take_step(writer, track, time, LV_NONE, attributes, LV_STEP_POP);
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
  take_step(writer, track, time, value, attributes, LV_STEP_SET);
}

void lv_writer_reset(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  take_step(writer, track, time, LV_NONE, LV_NO_ATTRIBUTES, LV_STEP_RESET);
}

LvMoment lv_track_writer_moment(const LvTrackWriter *track, LvTime time) {
  return (LvMoment){time, track && track->last_time == time ? track->n_ties : 0};
}
