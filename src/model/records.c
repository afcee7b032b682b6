/* Both directions of the plain lists' encoding, side by side. */
#include "records-private.h"

#include "builder-private.h"
#include "span-columns.h"

enum {
  VALUE = LV_SPAN_N_COLUMNS, /* of an I/O operation too */
  PATTERN,
  CALLER,
  GROUP,
  ROOT,
  INSTANCE,
  SENT,
  RECEIVED,
  N_COLLECTIVE_COLUMNS,
};

enum {
  FILE_NAME = VALUE + 1,
  BYTES,
  N_IO_COLUMNS,
};

void lv_writer_event(LvWriter *writer, LvTrackWriter *track, LvTime time, int64_t value,
                     LvId attributes) {
  lv_writer_note_time(writer, track, time);
  track->last_time = time;
  const int64_t row[LV_EVENT_N_COLUMNS] = {time, value, attributes};
  lv_series_writer_add(&track->series, &writer->slab, row, LV_EVENT_N_COLUMNS);
}

static uint32_t count_instance(LvTrackWriter *track, const LvCollective *collective) {
  if (!track->instances)
    track->instances = g_hash_table_new(NULL, NULL);
  void *key = GSIZE_TO_POINTER((size_t)collective->group * 3 + lv_collective_class(collective));
  const uint32_t instance = GPOINTER_TO_UINT(g_hash_table_lookup(track->instances, key));
  g_hash_table_insert(track->instances, key, GUINT_TO_POINTER(instance + 1));
  return instance;
}

void lv_collective_append(LvWriter *writer, LvTrackWriter *track, const LvCollective *collective) {
  int64_t *row = lv_series_writer_append(&track->series, &writer->slab, N_COLLECTIVE_COLUMNS);
  lv_span_put(row, collective->begun, collective->done);
  row[VALUE] = collective->value;
  row[PATTERN] = collective->pattern;
  row[CALLER] = collective->caller;
  row[GROUP] = (int32_t)collective->group;
  row[ROOT] = (int32_t)collective->root;
  row[INSTANCE] = count_instance(track, collective);
  row[SENT] = collective->sent;
  row[RECEIVED] = collective->received;
  track->last_time = collective->begun.time;
}

void lv_writer_collective(LvWriter *writer, LvTrackWriter *track, const LvCollective *collective) {
  lv_writer_note_time(writer, track, collective->begun.time);
  lv_writer_cover(writer, collective->done.time);
  lv_collective_append(writer, track, collective);
}

LvCollective lv_collective_get(const LvSeries *series, uint64_t row) {
  int64_t values[N_COLLECTIVE_COLUMNS];
  lv_series_get_row(series, row, N_COLLECTIVE_COLUMNS, values);
  return (LvCollective){.begun = lv_span_begun(values),
                        .done = lv_span_done(values),
                        .value = (LvId)values[VALUE],
                        .pattern = (LvCollectivePattern)values[PATTERN],
                        .caller = (LvId)values[CALLER],
                        .group = (LvId)values[GROUP],
                        .root = (LvId)values[ROOT],
                        .instance = (uint32_t)values[INSTANCE],
                        .sent = values[SENT],
                        .received = values[RECEIVED]};
}

void lv_writer_io(LvWriter *writer, LvTrackWriter *track, const LvIoOperation *operation) {
  lv_writer_note_time(writer, track, operation->begun.time);
  lv_writer_cover(writer, operation->done.time);
  track->last_time = operation->begun.time;
  int64_t *row = lv_series_writer_append(&track->series, &writer->slab, N_IO_COLUMNS);
  lv_span_put(row, operation->begun, operation->done);
  row[VALUE] = operation->value;
  row[FILE_NAME] = operation->file;
  row[BYTES] = operation->bytes;
}

LvIoOperation lv_io_operation_get(const LvSeries *series, uint64_t row) {
  int64_t values[N_IO_COLUMNS];
  lv_series_get_row(series, row, N_IO_COLUMNS, values);
  return (LvIoOperation){lv_span_begun(values), lv_span_done(values), (LvId)values[VALUE],
                         (LvId)values[FILE_NAME], values[BYTES]};
}
