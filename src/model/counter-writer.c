#include "builder-private.h"

#include "counter-track.h"

/* In the column of present members: the level came from adding, so sorting has to add again. */
#define WAS_ADDED ((int64_t)1 << LV_COUNTER_MAX_MEMBERS)
#define LEVEL_COLUMNS (LV_COUNTER_FIRST_MEMBER + 1)

static double level_of(int64_t bits) {
  return ((LvNumber){.integer = bits}).real;
}

static void update_level(LvWriter *writer, LvTrackWriter *track, LvTime time, double number,
                         bool adds) {
  int64_t *row = lv_series_writer_last_row(&track->series);
  if (adds && row)
    number += level_of(row[LV_COUNTER_FIRST_MEMBER]);
  if (row && row[LV_COUNTER_TIME] == time && row[LV_COUNTER_PRESENT] != 0)
    adds = adds && (row[LV_COUNTER_PRESENT] & WAS_ADDED) != 0;
  else
    row = lv_series_writer_append(&track->series, &writer->slab, LEVEL_COLUMNS);
  row[LV_COUNTER_TIME] = time;
  row[LV_COUNTER_PRESENT] = adds ? WAS_ADDED | 1 : 1;
  row[LV_COUNTER_FIRST_MEMBER] = ((LvNumber){.real = number}).integer;
  track->last_time = time;
  track->has_levels = true;
}

void lv_writer_set_level(LvWriter *writer, LvTrackWriter *track, LvTime time, double level) {
  lv_writer_note_time(writer, track, time);
  writer->n_samples++;
  update_level(writer, track, time, level, false);
}

void lv_writer_add_level(LvWriter *writer, LvTrackWriter *track, LvTime time, double change) {
  lv_writer_note_time(writer, track, time);
  writer->n_samples++;
  update_level(writer, track, time, change, true);
}

void lv_level_replay(LvWriter *writer, LvTrackWriter *track, const LvSeries *unsorted,
                     uint64_t row) {
  int64_t values[LEVEL_COLUMNS];
  lv_series_get_row(unsorted, row, LEVEL_COLUMNS, values);
  const bool adds = (values[LV_COUNTER_PRESENT] & WAS_ADDED) != 0;
  double number = level_of(values[LV_COUNTER_FIRST_MEMBER]);
  if (adds && row > 0)
    number -= level_of(lv_series_get(unsorted, row - 1, LV_COUNTER_FIRST_MEMBER));
  if (values[LV_COUNTER_PRESENT] == 0)
    lv_counter_close(writer, track, values[LV_COUNTER_TIME]);
  else
    update_level(writer, track, values[LV_COUNTER_TIME], number, adds);
}

uint32_t lv_writer_add_member(LvWriter *writer, LvTrackWriter *track, LvId type) {
  if (!track->members)
    track->members = g_array_new(FALSE, FALSE, sizeof(LvId));
  if (track->members->len + 1 == LV_COUNTER_MAX_MEMBERS)
    return LV_NONE;
  g_array_append_val(track->members, type);
  return track->members->len;
}

/* An absent member repeats its previous sample, which keeps its column narrow. */
static void append_samples(LvWriter *writer, LvTrackWriter *track, LvTime time, uint64_t present,
                           const LvNumber *samples) {
  LvSeriesWriter *series = &track->series;
  const unsigned n_members = track->members ? track->members->len + 1 : 1;
  const unsigned previous = series->n_staged > 0 ? series->n_staged - 1U : 0;
  int64_t *row =
      lv_series_writer_append(series, &writer->slab, LV_COUNTER_FIRST_MEMBER + n_members);
  const int64_t *before = series->staged + (size_t)previous * series->n_columns;
  row[LV_COUNTER_TIME] = time;
  row[LV_COUNTER_PRESENT] = (int64_t)present;
  for (unsigned i = 0; i < n_members; i++)
    row[LV_COUNTER_FIRST_MEMBER + i] =
        present >> i & 1 ? samples[i].integer : before[LV_COUNTER_FIRST_MEMBER + i];
  track->last_time = time;
}

void lv_writer_sample(LvWriter *writer, LvTrackWriter *track, LvTime time, uint64_t present,
                      const LvNumber *samples) {
  lv_writer_note_time(writer, track, time);
  writer->n_samples += (uint64_t)__builtin_popcountll(present);
  append_samples(writer, track, time, present, samples);
}

void lv_counter_close(LvWriter *writer, LvTrackWriter *track, LvTime time) {
  append_samples(writer, track, time, 0, NULL);
}
