#include "analysis/waiting/clock-evidence.h"

#include "analysis/waiting/leaders.h"
#include "model/process.h"

#define ENOUGH_CHANNELS 12 /* of each sort, for one process */
#define WAIT_FACTOR 4      /* a receive has waited if it lasts so many times as long as its send */

LvProcesses lv_processes_find(const LvGraph *graph) {
  const LvTrace *trace = graph->trace;
  LvProcesses processes = {.containers = g_new0(LvId, trace->n_containers),
                           .extents = g_new0(LvSpan, trace->n_containers),
                           .of_container = g_new(uint32_t, trace->n_containers)};
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    processes.of_container[id] = LV_NONE;
    if (graph->first_stop[id] == graph->first_stop[id + 1])
      continue;
    const LvSpan own = {graph->spans[graph->first_stop[id]].begin,
                        graph->spans[graph->first_stop[id + 1] - 1].end};
    const LvId owner = lv_container_process(trace, id);
    if (processes.of_container[owner] == LV_NONE) {
      processes.containers[processes.count] = owner;
      processes.extents[processes.count] = own;
      processes.of_container[owner] = processes.count++;
    }
    processes.of_container[id] = processes.of_container[owner];
    LvSpan *extent = &processes.extents[processes.of_container[id]];
    *extent = (LvSpan){MIN(extent->begin, own.begin), MAX(extent->end, own.end)};
  }
  return processes;
}

void lv_processes_clear(LvProcesses *processes) {
  g_free(processes->containers);
  g_free(processes->extents);
  g_free(processes->of_container);
}

/* The last answer of get_place for a sender. */
typedef struct {
  uint32_t to; /* counted from 1 */
  uint32_t place;
} Recent;

typedef struct {
  const LvGraph *graph;
  const LvInset *insets;
  const LvProcesses *processes;
  GArray *channels;
  GHashTable *places[2]; /* by `is_meeting`: from a pair to its channel, counted from 1 */
  uint32_t *n_channels[2];
  uint32_t *leaders[2];
  Recent *recent[2];
} Collecting;

static void *key_of(const Collecting *collecting, uint32_t from, uint32_t to) {
  return GSIZE_TO_POINTER((size_t)from * collecting->processes->count + to);
}

static uint32_t find_place(const Collecting *collecting, uint32_t from, uint32_t to,
                           bool is_meeting) {
  return GPOINTER_TO_UINT(
      g_hash_table_lookup(collecting->places[is_meeting], key_of(collecting, from, to)));
}

/* 0 where both have enough channels, and are connected already. */
static uint32_t get_place(Collecting *collecting, uint32_t from, uint32_t to, bool is_meeting) {
  GArray *channels = collecting->channels;
  const uint32_t place = find_place(collecting, from, to, is_meeting);
  if (place != 0)
    return place;

  uint32_t *counts = collecting->n_channels[is_meeting];
  uint32_t *leaders = collecting->leaders[is_meeting];
  const uint32_t reverse = is_meeting ? 0 : find_place(collecting, to, from, false);
  if (!lv_leaders_join(leaders, from, to) && reverse == 0 &&
      MIN(counts[from], counts[to]) >= ENOUGH_CHANNELS)
    return 0;
  counts[from]++;
  counts[to]++;
  if (reverse != 0)
    g_array_index(channels, LvClockChannel, reverse - 1).reverse = channels->len;
  const LvClockChannel channel = {
      .from = from, .to = to, .reverse = reverse - 1, .is_meeting = is_meeting};
  g_array_append_val(channels, channel);
  g_hash_table_insert(collecting->places[is_meeting], key_of(collecting, from, to),
                      GUINT_TO_POINTER(channels->len));
  return channels->len;
}

/* Or NULL. */
static LvClockSample *find_sample(Collecting *collecting, uint32_t sender, uint32_t receiver,
                                  bool is_meeting) {
  const LvGraph *graph = collecting->graph;
  const uint32_t from = collecting->processes->of_container[graph->stops[sender].container];
  const uint32_t to = collecting->processes->of_container[graph->stops[receiver].container];
  if (from == to)
    return NULL;
  Recent *recent = &collecting->recent[is_meeting][from];
  if (recent->to != to + 1)
    *recent = (Recent){to + 1, get_place(collecting, from, to, is_meeting)};
  if (recent->place == 0)
    return NULL;
  LvClockChannel *channel = &g_array_index(collecting->channels, LvClockChannel, recent->place - 1);
  const LvSpan extent = collecting->processes->extents[to];
  const LvTime window = (extent.end - extent.begin) / LV_N_CLOCK_WINDOWS + 1;
  return &channel->samples[(graph->spans[receiver].end - extent.begin) / window];
}

static LvTime length_of(const LvGraph *graph, uint32_t stop) {
  return graph->spans[stop].end - graph->spans[stop].begin;
}

static void take_message(Collecting *collecting, uint32_t sender, uint32_t receiver, LvInset inset,
                         bool is_only_cause) {
  const LvGraph *graph = collecting->graph;
  LvClockSample *sample = find_sample(collecting, sender, receiver, false);
  if (sample == NULL)
    return;
  const LvTime sent = graph->spans[sender].begin + inset.lead;
  const LvTime received = graph->spans[receiver].end - inset.lag;
  if (sample->is_taken && sample->received - sample->sent <= received - sent)
    return;
  const LvTime length = length_of(graph, receiver) - inset.lag;
  const bool has_waited =
      !graph->stops[receiver].only_tests && length / WAIT_FACTOR > length_of(graph, sender);
  *sample = (LvClockSample){sent, received, has_waited ? length : 0, !is_only_cause, true};
}

static void take_receives(Collecting *collecting, uint32_t stop) {
  const LvGraph *graph = collecting->graph;
  const LvTie *first = graph->ties + graph->stops[stop].first_tie;
  const LvTie *end = graph->ties + graph->stops[stop + 1].first_tie;
  uint32_t n_receives = 0;
  for (const LvTie *tie = first; tie < end; tie++)
    n_receives += tie->role == LV_TIE_COMPLETES_RECEIVE;
  for (const LvTie *tie = first; tie < end && n_receives > 0; tie++) {
    if (tie->role == LV_TIE_COMPLETES_RECEIVE)
      take_message(collecting, graph->exchanges[tie->index].starts_send, stop,
                   collecting->insets[tie->index], n_receives == 1);
  }
}

/* Each window keeps the instance that the last to come left soonest, whose ends lie closest. */
static void take_common_end(Collecting *collecting, const LvMember *members, uint32_t n_members) {
  const LvGraph *graph = collecting->graph;
  LvTime shortest = LV_TIME_LIMIT;
  for (uint32_t i = 0; i < n_members; i++)
    shortest = MIN(shortest, length_of(graph, members[i].stop));
  uint32_t hub = LV_NONE;
  for (uint32_t i = 0; i < n_members; i++) {
    const uint32_t stop = members[i].stop;
    if (!members[i].sends || !members[i].receives)
      continue;
    hub = hub == LV_NONE ? stop : hub;
    LvClockSample *sample = find_sample(collecting, hub, stop, true);
    if (sample != NULL && (!sample->is_taken || shortest < sample->wait))
      *sample =
          (LvClockSample){graph->spans[hub].end, graph->spans[stop].end, shortest, false, true};
  }
}

static void take_meeting(Collecting *collecting, const LvMeeting *meeting) {
  const LvMember *members = collecting->graph->members + meeting->first_member;
  const LvMeetingKind kind = meeting->kind;
  if (kind == LV_MEETING_BARRIER || kind == LV_MEETING_ALL_TO_ALL)
    take_common_end(collecting, members, meeting->n_members);
  for (uint32_t i = 0; i < meeting->n_members; i++) {
    const LvMember member = members[i];
    if (kind == LV_MEETING_SCAN && i > 0 && members[i - 1].sends && member.receives)
      take_message(collecting, members[i - 1].stop, member.stop, (LvInset){0}, false);
    else if (kind == LV_MEETING_ONE_TO_ALL && meeting->root != LV_NONE && member.receives)
      take_message(collecting, meeting->root, member.stop, (LvInset){0}, true);
    else if (kind == LV_MEETING_ALL_TO_ONE && meeting->root != LV_NONE && member.sends)
      take_message(collecting, member.stop, meeting->root, (LvInset){0}, false);
  }
}

GArray *lv_clock_channels_collect(const LvGraph *graph, const LvInset *insets,
                                  const LvProcesses *processes, GCancellable *cancellable) {
  Collecting collecting = {.graph = graph,
                           .insets = insets,
                           .processes = processes,
                           .channels = g_array_new(FALSE, FALSE, sizeof(LvClockChannel))};
  for (int sort = 0; sort < 2; sort++) {
    collecting.places[sort] = g_hash_table_new(NULL, NULL);
    collecting.n_channels[sort] = g_new0(uint32_t, processes->count);
    collecting.recent[sort] = g_new0(Recent, processes->count);
    collecting.leaders[sort] = lv_leaders_new(processes->count);
  }
  const LvTrace *trace = graph->trace;
  for (uint32_t i = 0; i < trace->n_containers && !g_cancellable_is_cancelled(cancellable); i++) {
    const LvId id = trace->preorder[i];
    for (uint32_t stop = graph->first_stop[id]; stop < graph->first_stop[id + 1]; stop++)
      take_receives(&collecting, stop);
  }
  for (uint32_t i = 0; i < graph->n_meetings && !g_cancellable_is_cancelled(cancellable); i++)
    take_meeting(&collecting, &graph->meetings[i]);
  for (int sort = 0; sort < 2; sort++) {
    g_hash_table_unref(collecting.places[sort]);
    g_free(collecting.n_channels[sort]);
    g_free(collecting.recent[sort]);
    g_free(collecting.leaders[sort]);
  }
  return collecting.channels;
}
