#include "recorder.h"

#define CYCLES_PER_NANOSECOND 3

typedef struct {
  GArray *records; /* SimRecord */
  guint delivered;
  guint last_transition; /* stays undelivered until the next one gives it its `until` */
} Queue;

/* A rank in the merge heap. */
typedef struct {
  SimTime time;
  guint rank;
} Head;

struct SimRecorder {
  const SimRun *run;
  const GPtrArray *sinks;
  Queue *queues;
  Head *heap;
  guint64 *readings;
  guint64 count;
};

SimRecorder *sim_recorder_new(const SimRun *run, const GPtrArray *sinks) {
  SimRecorder *recorder = g_new(SimRecorder, 1);
  *recorder = (SimRecorder){.run = run,
                            .sinks = sinks,
                            .queues = g_new0(Queue, run->n_ranks),
                            .heap = g_new(Head, run->n_ranks),
                            .readings = g_new(guint64, run->counters->len)};
  for (guint rank = 0; rank < run->n_ranks; rank++)
    recorder->queues[rank].records = g_array_new(FALSE, FALSE, sizeof(SimRecord));
  return recorder;
}

static SimRecord *record_at(const Queue *queue, guint index) {
  return &g_array_index(queue->records, SimRecord, index);
}

static gboolean is_transition(const SimRecord *record) {
  return record->kind == SIM_RECORD_ENTER || record->kind == SIM_RECORD_LEAVE;
}

static gboolean is_in_every_format(const SimRecord *record) {
  return record->kind != SIM_RECORD_BEGIN_COLLECTIVE && record->kind != SIM_RECORD_END_COLLECTIVE &&
         record->kind != SIM_RECORD_POST_RECEIVE && record->kind != SIM_RECORD_COMPLETE_SEND;
}

void sim_recorder_add(SimRecorder *recorder, guint rank, SimRecord record) {
  Queue *queue = &recorder->queues[rank];
  if (is_transition(&record)) {
    if (queue->records->len > 0)
      record_at(queue, queue->last_transition)->until = record.time;
    record.until = record.time;
    queue->last_transition = queue->records->len;
    recorder->count +=
        recorder->run->sets.n_sets > 0 ? SIM_MAX_COUNTERS : recorder->run->counters->len;
  }
  g_array_append_val(queue->records, record);
  recorder->count += is_in_every_format(&record);
}

guint64 sim_recorder_count(const SimRecorder *recorder) {
  return recorder->count;
}

/* The first counter is cycles, which follow the clock. The others grow mostly with useful work,
 * each more slowly than the one before. */
static void read_counters(SimRecorder *recorder, const SimRecord *record) {
  guint64 waited = record->time - record->worked;
  for (guint i = 0; i < recorder->run->counters->len; i++) {
    const guint64 kind = recorder->run->counter_kinds[i];
    recorder->readings[i] = kind == 0 ? (guint64)record->time * CYCLES_PER_NANOSECOND
                                      : (record->worked * 5 + waited) / (kind * kind * kind);
  }
}

static void deliver_to(SimSink *sink, guint rank, const SimRecord *record,
                       const guint64 *readings) {
  switch (record->kind) {
  case SIM_RECORD_ENTER:
  case SIM_RECORD_LEAVE: {
    SimTransition transition = {record->time, record->until, rank, record->item, readings};
    (record->kind == SIM_RECORD_ENTER ? sink->enter : sink->leave)(sink, &transition);
    break;
  }
  case SIM_RECORD_SEND:
    sink->send(sink, record->message);
    break;
  case SIM_RECORD_RECEIVE:
    sink->receive(sink, record->message);
    break;
  case SIM_RECORD_POST_RECEIVE:
    if (sink->post_receive)
      sink->post_receive(sink, record->time, rank, record->value);
    break;
  case SIM_RECORD_COMPLETE_SEND:
    if (sink->complete_send)
      sink->complete_send(sink, record->time, rank, record->value);
    break;
  case SIM_RECORD_BEGIN_COLLECTIVE:
    if (sink->begin_collective)
      sink->begin_collective(sink, record->time, rank, &record->collective);
    break;
  case SIM_RECORD_END_COLLECTIVE:
    if (sink->end_collective)
      sink->end_collective(sink, record->time, rank, &record->collective);
    break;
  case SIM_RECORD_SAMPLE:
    sink->sample(sink, record->time, rank, record->item, record->value);
    break;
  case SIM_RECORD_EVENT:
    sink->event(sink, record->time, rank, record->item);
    break;
  }
}

static void deliver(SimRecorder *recorder, guint rank, const SimRecord *record) {
  if (is_transition(record))
    read_counters(recorder, record);
  for (guint i = 0; i < recorder->sinks->len; i++)
    deliver_to(recorder->sinks->pdata[i], rank, record, recorder->readings);
  if (record->kind == SIM_RECORD_RECEIVE)
    g_free(record->message);
}

static void sift_down(Head *heap, guint size, guint index) {
  Head moving = heap[index];
  for (guint child; (child = 2 * index + 1) < size; index = child) {
    child += child + 1 < size && heap[child + 1].time < heap[child].time;
    if (moving.time <= heap[child].time)
      break;
    heap[index] = heap[child];
  }
  heap[index] = moving;
}

static Head get_head(const SimRecorder *recorder, guint rank) {
  const Queue *queue = &recorder->queues[rank];
  gboolean drained = queue->delivered == queue->records->len;
  return (Head){drained ? G_MAXINT64 : record_at(queue, queue->delivered)->time, rank};
}

static void deliver_before(SimRecorder *recorder, SimTime horizon) {
  Head *heap = recorder->heap;
  guint n_ranks = recorder->run->n_ranks;
  for (guint rank = n_ranks; rank-- > 0;) {
    heap[rank] = get_head(recorder, rank);
    sift_down(heap, n_ranks, rank);
  }
  while (n_ranks > 0 && heap[0].time < horizon) {
    guint rank = heap[0].rank;
    Queue *queue = &recorder->queues[rank];
    deliver(recorder, rank, record_at(queue, queue->delivered++));
    heap[0] = get_head(recorder, rank);
    sift_down(heap, n_ranks, 0);
  }
}

void sim_recorder_flush(SimRecorder *recorder) {
  SimTime horizon = G_MAXINT64;
  for (guint rank = 0; rank < recorder->run->n_ranks; rank++) {
    const Queue *queue = &recorder->queues[rank];
    horizon = MIN(horizon, record_at(queue, queue->last_transition)->time);
  }
  deliver_before(recorder, horizon);
  for (guint rank = 0; rank < recorder->run->n_ranks; rank++) {
    Queue *queue = &recorder->queues[rank];
    g_array_remove_range(queue->records, 0, queue->delivered);
    queue->last_transition -= queue->delivered;
    queue->delivered = 0;
  }
}

void sim_recorder_finish(SimRecorder *recorder) {
  deliver_before(recorder, G_MAXINT64);
  for (guint rank = 0; rank < recorder->run->n_ranks; rank++)
    g_array_unref(recorder->queues[rank].records);
  g_free(recorder->queues);
  g_free(recorder->heap);
  g_free(recorder->readings);
  g_free(recorder);
}
