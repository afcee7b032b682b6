/* Events, counter samples, collectives and I/O operations, by themselves and within a call. */
#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>

#include "model/collectives.h"
#include "model/counter-track.h"
#include "render/call-links.h"
#include "render/row-details.h"
#include "render/stepping.h"

/* Of one track within a call. Stepping reaches the others. */
#define MAX_RECORDS_IN_CALL 64

static char *dup_number(const LvTrace *trace, const LvType *type, LvNumber number) {
  return lv_trace_dup_attribute_text(
      trace, &(LvAttribute){type->name, (LvAttributeKind)type->number, number});
}

static char *dup_event_name(const LvTrace *trace, const LvType *type, int64_t value) {
  return lv_dup_name(trace, type->has_numbers ? type->name : trace->values[value].name);
}

static void add_enclosing_call(const LvSubject *subject, LvId container, LvMoment moment) {
  lv_subject_add_call(subject, _("During"),
                      lv_pick_at_moment(subject->trace, container, moment, LV_EDGE_BEGINS));
}

static void describe_event(const LvSubject *subject, const LvTrack *track, const LvSeries *series) {
  const LvTrace *trace = subject->trace;
  const LvType *type = &trace->types[track->type];
  int64_t event[LV_EVENT_N_COLUMNS];
  lv_series_get_row(series, subject->pick.row, LV_EVENT_N_COLUMNS, event);
  const int64_t value = event[LV_EVENT_VALUE];
  LvHit *hit = subject->hit;
  hit->title = dup_event_name(trace, type, value);
  hit->color = lv_event_color(subject->layout, track, value);
  if (type->has_numbers)
    lv_hit_add(hit, _("Value"), dup_number(trace, type, (LvNumber){.integer = value}));
  else
    lv_hit_add(hit, _("Type"), lv_dup_name(trace, type->name));
  lv_subject_add_container(subject, _("Container"), track->container);
  lv_subject_add_time(subject, _("Time"), hit->from);
  if (subject->count > 1)
    lv_hit_add(hit, _("Further events here"), lv_format_count(subject->count - 1));
  if (subject->is_full)
    add_enclosing_call(subject, track->container, (LvMoment){hit->from, UINT32_MAX});
  if (!type->has_numbers)
    lv_subject_add_attributes(subject, trace->values[value].attributes);
  lv_subject_add_attributes(subject, event[LV_EVENT_ATTRIBUTES]);
}

static void describe_sample(const LvSubject *subject, const LvTrack *track) {
  const LvTrace *trace = subject->trace;
  const LvType *type = &trace->types[track->type];
  LvHit *hit = subject->hit;
  hit->kind = LV_HIT_COUNTER;
  hit->title = lv_dup_name(trace, type->name);
  hit->color = subject->layout->palette->type_colors[track->type];
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, track, lv_counter_natural_reading(type));
  double value = 0;
  if (lv_counter_track_step(&counter, subject->pick.row, &value))
    lv_hit_add(hit, _("Value"), lv_dup_level(trace, type, value));
  lv_subject_add_container(subject, _("Container"), track->container);
  lv_subject_add_span(subject);
  LvNumber sample;
  if (lv_counter_track_sample(&counter, subject->pick.row, &sample))
    lv_hit_add(hit, _("Sample at start"), dup_number(trace, type, sample));
  if (subject->pick.row + 1 < counter.series.n_rows &&
      lv_counter_track_sample(&counter, subject->pick.row + 1, &sample))
    lv_hit_add(hit, _("Sample at end"), dup_number(trace, type, sample));
  add_enclosing_call(subject, track->container, (LvMoment){hit->from, UINT32_MAX});
}

static LvPick pick_member(const LvTrace *trace, const LvCollective *part) {
  return lv_pick_at_moment(trace, part->caller, part->begun, LV_EDGE_BEGINS);
}

static void add_member(const LvSubject *subject, const char *label, const LvCollective *part) {
  lv_hit_add(subject->hit, label, lv_dup_short_container(subject->trace, part->caller))->target =
      pick_member(subject->trace, part);
}

/* Each is labelled with how long after the first it entered. */
static void add_members(const LvSubject *subject, const GArray *parts, LvTime first_entry) {
  const guint first = subject->hit->lines->len;
  for (guint i = 0; i < MIN(parts->len, MAX_FULLY_LISTED); i++) {
    const LvCollective *part = &g_array_index(parts, LvCollectivePart, i).collective;
    g_autofree char *delay = lv_format_duration(subject->trace, part->begun.time - first_entry);
    g_autofree char *label = g_strconcat("+", delay, NULL);
    add_member(subject, label, part);
  }
  lv_hit_add_rest(subject->hit, MAX_FULLY_LISTED, parts->len);
  lv_hit_head(subject->hit, first, _("Members, with Delay of Entry"));
}

static void add_collective(const LvSubject *subject, const LvCollective *own) {
  const LvTrace *trace = subject->trace;
  g_autoptr(GArray) parts = lv_collective_list_parts(trace, own);
  const LvCollective *last = own;
  const LvCollective *root_part = NULL;
  LvTime first_entry = own->begun.time;
  LvId root = own->root;
  for (guint i = 0; i < parts->len; i++) {
    const LvCollective *part = &g_array_index(parts, LvCollectivePart, i).collective;
    first_entry = MIN(first_entry, part->begun.time);
    last = part->begun.time > last->begun.time ? part : last;
    root = root == LV_NONE ? part->root : root;
    if (trace->tracks[g_array_index(parts, LvCollectivePart, i).track].container == root)
      root_part = part;
  }
  LvHit *hit = subject->hit;
  const guint first = hit->lines->len;
  lv_hit_add(hit, _("Operation"), lv_dup_name(trace, trace->values[own->value].name));
  lv_subject_add_group(subject, own->group);
  lv_hit_add(hit, _("Members"), lv_format_count(parts->len));
  if (root_part)
    add_member(subject, _("Root"), root_part);
  else if (root != LV_NONE)
    lv_subject_add_container(subject, _("Root"), root);
  lv_subject_add_bytes(subject, _("Sent"), own->sent);
  lv_subject_add_bytes(subject, _("Received"), own->received);
  add_member(subject, _("Last to enter"), last);
  lv_hit_head(hit, first, _("Collective"));
  add_members(subject, parts, first_entry);

  const LvCollective *awaited = own->pattern == LV_COLLECTIVE_ONE_TO_ALL ? root_part : last;
  if (hit->back.kind == LV_PICK_NOTHING && awaited && awaited->caller != own->caller &&
      awaited->begun.time <= own->done.time)
    hit->back = pick_member(trace, awaited);
}

static void add_transfer(const LvSubject *subject, const LvIoOperation *operation) {
  const LvTrace *trace = subject->trace;
  const LvTime duration = operation->done.time - operation->begun.time;
  if (operation->file != LV_EMPTY_STRING)
    lv_hit_add(subject->hit, _("File"),
               lv_name_dup_printable(lv_trace_string(trace, operation->file)));
  lv_subject_add_bytes(subject, _("Size"), operation->bytes);
  if (operation->bytes > 0 && duration > 0)
    lv_hit_add(subject->hit, _("Bandwidth"),
               lv_format_bandwidth((double)operation->bytes / lv_trace_seconds(trace, duration)));
}

static void add_operation(const LvSubject *subject, LvId value, LvId caller, LvMoment begun) {
  subject->hit->title = lv_dup_name(subject->trace, subject->trace->values[value].name);
  lv_subject_add_container(subject, _("Container"), caller);
  lv_subject_add_span(subject);
  add_enclosing_call(subject, caller, begun);
}

void lv_describe_record(const LvSubject *subject) {
  const LvTrack *track = &subject->trace->tracks[subject->pick.track];
  const LvSeries series = lv_track_series(subject->trace, track);
  subject->hit->kind = LV_HIT_EVENT;
  if (track->kind == LV_KIND_COUNTER) {
    describe_sample(subject, track);
  } else if (track->kind == LV_KIND_COLLECTIVE) {
    const LvCollective collective = lv_collective_get(&series, subject->pick.row);
    add_operation(subject, collective.value, collective.caller, collective.begun);
    add_collective(subject, &collective);
  } else if (track->kind == LV_KIND_IO) {
    const LvIoOperation operation = lv_io_operation_get(&series, subject->pick.row);
    add_operation(subject, operation.value, track->container, operation.begun);
    add_transfer(subject, &operation);
  } else {
    describe_event(subject, track, &series);
  }
}

static void add_io_in_call(const LvSubject *subject, const LvTrack *track, const LvCall *call) {
  const LvTrace *trace = subject->trace;
  const LvSeries series = lv_track_series(trace, track);
  const uint64_t first = lv_series_seek(&series, 0, call->begin);
  const uint64_t end = lv_series_seek(&series, first, call->end + 1);
  for (uint64_t row = first; row < MIN(end, first + MAX_RECORDS_IN_CALL); row++) {
    const LvIoOperation operation = lv_io_operation_get(&series, row);
    if (!lv_call_holds(trace, &trace->tracks[subject->pick.track], call, operation.begun,
                       LV_EDGE_BEGINS))
      continue;
    lv_hit_add(subject->hit, _("Operation"),
               lv_dup_name(trace, trace->values[operation.value].name))
        ->target = lv_pick_record(trace, track, row);
    add_transfer(subject, &operation);
  }
  lv_hit_add_rest(subject->hit, MAX_RECORDS_IN_CALL, end - first);
}

static void add_events_in_call(const LvSubject *subject, const LvTrack *track, const LvCall *call) {
  const LvTrace *trace = subject->trace;
  const LvSeries series = lv_track_series(trace, track);
  const uint64_t first = lv_series_seek(&series, 0, call->begin);
  const uint64_t end = lv_series_seek(&series, first, MAX(call->end, call->begin + 1));
  for (uint64_t row = first; row < MIN(end, first + MAX_RECORDS_IN_CALL); row++) {
    g_autofree char *time = lv_format_exact_time(trace, lv_series_get(&series, row, LV_EVENT_TIME));
    lv_hit_add(subject->hit, time,
               dup_event_name(trace, &trace->types[track->type],
                              lv_series_get(&series, row, LV_EVENT_VALUE)))
        ->target = lv_pick_record(trace, track, row);
  }
  lv_hit_add_rest(subject->hit, MAX_RECORDS_IN_CALL, end - first);
}

static bool has_sample_at(const LvCounterTrack *counter, LvTime time) {
  const uint64_t row = lv_series_seek(&counter->series, 0, time);
  return row < counter->series.n_rows &&
         lv_series_get(&counter->series, row, LV_COUNTER_TIME) == time;
}

/* What was counted during the call, or a level at its start and at its end. */
static char *dup_change(const LvTrace *trace, const LvCounterTrack *counter, const LvCall *call) {
  if (counter->reading == LV_READING_RATE) {
    const LvCounterRange range = lv_counter_track_range(counter, call->begin, call->end);
    if (range.covered == 0)
      return NULL;
    const bool is_exact = range.covered == call->end - call->begin &&
                          has_sample_at(counter, call->begin) && has_sample_at(counter, call->end);
    g_autofree char *amount =
        lv_dup_amount(trace, counter->type, range.integral / counter->ticks_per_second);
    return g_strconcat(is_exact ? "" : "≈ ", amount, NULL);
  }
  const LvCounterRange first = lv_counter_track_range(counter, call->begin, call->begin + 1);
  const LvTime last_tick =
      MAX(call->begin, call->end - (counter->type->mode == LV_COUNTER_LEVEL_BEFORE));
  LvCounterRange last = lv_counter_track_range(counter, last_tick, last_tick + 1);
  if (last.covered == 0)
    last = lv_counter_track_range(counter, call->end - 1, call->end);
  if (last.covered == 0)
    return NULL;
  g_autofree char *before = lv_dup_level(trace, counter->type, first.most);
  g_autofree char *after = lv_dup_level(trace, counter->type, last.most);
  return first.covered == 0 || first.most == last.most ? g_strdup(after)
                                                       : g_strdup_printf("%s → %s", before, after);
}

static void add_counter_in_call(const LvSubject *subject, const LvTrack *track,
                                const LvCall *call) {
  const LvTrace *trace = subject->trace;
  const LvType *type = &trace->types[track->type];
  LvCounterTrack counter;
  lv_counter_track_init(&counter, trace, track, lv_counter_natural_reading(type));
  char *change = dup_change(trace, &counter, call);
  g_autofree char *name = lv_dup_name(trace, type->name);
  if (change)
    lv_hit_add(subject->hit, name, change)->target =
        lv_pick_near(trace, track, call->begin, LV_INNERMOST);
}

static void add_section(const LvSubject *subject, const LvCall *call, LvKind kind,
                        void (*add)(const LvSubject *, const LvTrack *, const LvCall *),
                        const char *heading) {
  const LvContainer *container = &subject->trace->containers[subject->pick.container];
  const guint first = subject->hit->lines->len;
  for (LvId id = container->first_track; id < container->first_track + container->n_tracks; id++)
    if (subject->trace->tracks[id].kind == kind)
      add(subject, &subject->trace->tracks[id], call);
  lv_hit_head(subject->hit, first, heading);
}

/* A function that calls collectives has none of its own. */
static bool find_own_collective(const LvSubject *subject, const LvCall *call, LvCollective *found) {
  const LvTrace *trace = subject->trace;
  const LvCategory category = trace->values[trace->paths[call->path].value].category;
  return (category == LV_CATEGORY_MPI_COLLECTIVE || call->end_row == call->begin_row + 1) &&
         lv_collective_find(trace, subject->pick.container, call->begin, call->end, found) &&
         lv_call_holds(trace, &trace->tracks[subject->pick.track], call, found->begun,
                       LV_EDGE_BEGINS);
}

void lv_describe_records_of_call(const LvSubject *subject, const LvCall *call) {
  LvCollective collective;
  if (find_own_collective(subject, call, &collective))
    add_collective(subject, &collective);
  add_section(subject, call, LV_KIND_IO, add_io_in_call, _("I/O"));
  add_section(subject, call, LV_KIND_COUNTER, add_counter_in_call, _("Counters"));
  add_section(subject, call, LV_KIND_EVENT, add_events_in_call, _("Events"));
}
