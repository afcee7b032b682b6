#include "analysis/io/io-operations.h"

#include "analysis/search/matcher.h"
#include "analysis/units.h"
#include "model/records.h"
#include "model/scratch-sort.h"

#define STEPS_PER_CANCEL_CHECK 4096

struct LvIoSource {
  const LvTrace *trace;
  const LvScope *scope;
  LvQuery *query;
  bool *type_has_io;
  uint32_t *io_depth; /* for each path, that of its innermost I/O call, or 0 */
  LvId *caller;       /* for each path, the nearest that is no I/O, from itself down */
};

/* One container's spans, at first with their whole times and bytes. */
typedef struct {
  const LvIoSource *source;
  GCancellable *cancellable;
  LvStateTrack states;
  const LvTrack *main; /* or NULL */
  LvScratchList calls; /* of LvCall */
  LvScratchList spans; /* at first, one for each call */
} Listing;

static const LvCall *call_at(const Listing *listing, uint64_t index) {
  return (const LvCall *)listing->calls.items + index;
}

static LvIoSpan *span_at(const Listing *listing, uint64_t index) {
  return (LvIoSpan *)listing->spans.items + index;
}

static bool goes_on(const Listing *listing, uint64_t step) {
  return step % STEPS_PER_CANCEL_CHECK != 0 || !g_cancellable_is_cancelled(listing->cancellable);
}

static bool is_of_category(const LvTrace *trace, LvId path, LvCategory category) {
  return path != LV_EMPTY_PATH && lv_path_top(trace, path)->category == category;
}

LvIoSource *lv_io_source_new(LvTrace *trace, const LvScope *scope) {
  LvIoSource *source = g_new(LvIoSource, 1);
  *source = (LvIoSource){trace,
                         scope,
                         NULL,
                         g_new0(bool, trace->n_types),
                         g_new0(uint32_t, trace->n_paths),
                         g_new0(LvId, trace->n_paths)};
  bool *is_io = g_new0(bool, trace->n_paths);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    is_io[id] = is_of_category(trace, id, LV_CATEGORY_IO);
    source->type_has_io[trace->values[path->value].type] |= is_io[id];
    source->io_depth[id] = is_io[id] ? path->depth : source->io_depth[path->parent];
    source->caller[id] = is_io[id] ? source->caller[path->parent] : id;
  }
  LvScope range = lv_scope_whole(trace);
  range.from = scope->from;
  range.to = scope->to;
  source->query = lv_query_new_for_paths(trace, &range, is_io);
  return source;
}

void lv_io_source_free(LvIoSource *source) {
  lv_query_unref(source->query);
  g_free(source->type_has_io);
  g_free(source->io_depth);
  g_free(source->caller);
  g_free(source);
}

/* Several types of states may tell of the same I/O, so only one counts: the main one if it can. */
static const LvTrack *choose_track(const LvIoSource *source, const LvContainer *container) {
  const LvTrace *trace = source->trace;
  const LvId wanted = source->scope->type_name;
  const LvTrack *chosen = NULL;
  for (LvId id = container->first_track; id < container->first_track + container->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    if (track->kind == LV_KIND_STATE && source->type_has_io[track->type] &&
        (wanted == LV_NONE || wanted == trace->types[track->type].name) &&
        (!chosen || id == container->main_track))
      chosen = track;
  }
  return chosen;
}

static void keep_call(const LvCall *call, void *data) {
  Listing *listing = data;
  if (!g_cancellable_is_cancelled(listing->cancellable))
    *lv_scratch_list_add(&listing->calls, LvCall, 1) = *call;
}

static int compare_calls(const void *a, const void *b) {
  return LV_COMPARE(((const LvCall *)a)->begin_row, ((const LvCall *)b)->begin_row);
}

static int compare_spans(const void *a, const void *b) {
  return LV_COMPARE(((const LvIoSpan *)a)->begin, ((const LvIoSpan *)b)->begin);
}

static LvId find_main_path(const Listing *listing, LvMoment moment, uint64_t *row) {
  if (!listing->main)
    return LV_EMPTY_PATH;
  const LvStateTrack states = {.series = lv_track_series(listing->source->trace, listing->main)};
  return lv_state_track_row_at_moment(&states, moment, row) ? lv_state_track_path(&states, *row)
                                                            : LV_EMPTY_PATH;
}

static void list_calls(Listing *listing, const LvTrack *track) {
  const LvIoSource *source = listing->source;
  const LvTrace *trace = source->trace;
  g_autoptr(LvMatcher) matcher = lv_matcher_new(source->query);
  lv_matcher_visit(matcher, track, keep_call, listing);
  lv_scratch_sort(listing->calls.items, listing->calls.n_items, sizeof(LvCall), compare_calls);
  lv_state_track_init(&listing->states, trace, track);
  const LvSeries *series = &listing->states.series;
  for (uint64_t i = 0; i < listing->calls.n_items && goes_on(listing, i); i++) {
    LvCall call = *call_at(listing, i);
    if (call.begin == source->scope->from || call.end == source->scope->to) {
      call.begin = lv_series_get(series, call.begin_row, LV_STATE_TIME);
      call.end = lv_series_get(series, call.end_row, LV_STATE_TIME);
    }
    const LvMoment middle = {call.begin + (call.end - call.begin) / 2, UINT32_MAX};
    uint64_t row = 0;
    const LvId place = track == listing->main ? call.path : find_main_path(listing, middle, &row);
    /* Extrae's state is “I/O” also while it writes the trace. */
    if (is_of_category(trace, place, LV_CATEGORY_OVERHEAD))
      continue;
    const LvIoSpan span = {call.begin,          call.end,
                           .bytes = LV_UNKNOWN, .name = lv_path_top(trace, call.path)->name,
                           .path = call.path,   .caller = source->caller[place],
                           .is_call = true};
    *lv_scratch_list_add(&listing->spans, LvIoSpan, 1) = span;
  }
}

/* The I/O call of the main track that is open at `depth` after `row`; NULL if out of range. */
static LvIoSpan *find_call(const Listing *listing, uint64_t row, uint32_t depth) {
  const LvCall wanted = {.begin_row = lv_state_track_call_begin(&listing->states, row, depth)};
  const LvScratchList *calls = &listing->calls;
  const LvCall *found =
      calls->items ? bsearch(&wanted, calls->items, calls->n_items, sizeof wanted, compare_calls)
                   : NULL;
  return found ? span_at(listing, (uint64_t)(found - call_at(listing, 0))) : NULL;
}

static bool is_other_file(LvId a, LvId b) {
  return a != b && a != LV_EMPTY_STRING && b != LV_EMPTY_STRING;
}

static void add_record(Listing *listing, const LvIoOperation *record) {
  const LvIoSource *source = listing->source;
  uint64_t row = 0;
  const LvId path = find_main_path(listing, record->begun, &row);
  if (source->io_depth[path] > 0) {
    LvIoSpan *call = find_call(listing, row, source->io_depth[path]);
    if (!call)
      return;
    if (!is_other_file(call->file, record->file)) {
      call->file = record->file != LV_EMPTY_STRING ? record->file : call->file;
      if (record->bytes >= 0) {
        call->bytes = (int64_t)MIN((LvTickSum)MAX(call->bytes, 0) + record->bytes, INT64_MAX);
        /* A transfer may go on after the call that starts it. */
        call->transfer = MAX(call->transfer, MAX(call->end, record->done.time) - call->begin);
      }
      return;
    }
  }
  const LvTime end = MAX(record->done.time, record->begun.time);
  const LvIoSpan span = {record->begun.time,
                         end,
                         .bytes = record->bytes >= 0 ? record->bytes : LV_UNKNOWN,
                         .transfer = end - record->begun.time,
                         .name = source->trace->values[record->value].name,
                         .file = record->file,
                         .path = path,
                         .caller = source->caller[path]};
  if (lv_scope_meets(source->scope, source->trace, span.begin, span.end))
    *lv_scratch_list_add(&listing->spans, LvIoSpan, 1) = span;
}

/* A call that the range cuts needs also its records outside the range. */
static void add_records(Listing *listing, const LvTrack *track) {
  LvTime from = listing->source->scope->from;
  LvTime to = listing->source->scope->to;
  for (uint64_t i = 0; i < listing->spans.n_items; i++) {
    from = MIN(from, span_at(listing, i)->begin);
    to = MAX(to, span_at(listing, i)->end);
  }
  const LvSeries series = lv_track_series(listing->source->trace, track);
  for (uint64_t row = 0, end = lv_series_seek(&series, 0, to + 1);
       row < end && goes_on(listing, row); row++) {
    const LvIoOperation record = lv_io_operation_get(&series, row);
    if (MAX(record.done.time, record.begun.time) >= from)
      add_record(listing, &record);
  }
}

/* As POSIX calls under MPI-IO move the same bytes again. */
static void drop_repeated_bytes(const Listing *listing) {
  uint64_t covered_to = 0;
  for (uint64_t i = 0; i < listing->calls.n_items; i++) {
    const LvCall *call = call_at(listing, i);
    LvIoSpan *span = span_at(listing, i);
    if (call->begin_row < covered_to)
      span->bytes = LV_UNKNOWN;
    else if (span->bytes != LV_UNKNOWN)
      covered_to = call->end_row;
  }
}

/* Rounded so that the shares of neighbouring ranges add up to the whole. */
static int64_t share_of(int64_t whole, const LvIoSpan *span, LvTime from, LvTime to) {
  const LvTime length = span->end - span->begin;
  return (int64_t)((LvTickSum)whole * (to - span->begin) / length -
                   (LvTickSum)whole * (from - span->begin) / length);
}

static void clip(LvIoSpan *span, const LvScope *scope) {
  const LvTime from = MAX(span->begin, scope->from);
  const LvTime to = MIN(span->end, scope->to);
  span->is_cut = to - from < span->end - span->begin;
  if (span->is_cut && span->bytes != LV_UNKNOWN) {
    span->bytes = share_of(span->bytes, span, from, to);
    span->transfer = share_of(span->transfer, span, from, to);
  }
  span->begin = from;
  span->end = to;
}

/* Gives each moment to the open span that began last. */
static void share_out_time(LvIoSpan *spans, uint64_t n_spans) {
  lv_autoscratch LvIoSpan **open = lv_scratch_new(LvIoSpan *, n_spans);
  size_t n_open = 0;
  LvTime now = -LV_TIME_LIMIT;
  for (uint64_t i = 0; i <= n_spans; i++) {
    LvIoSpan *next = i < n_spans ? &spans[i] : NULL;
    const LvTime until = next ? next->begin : LV_TIME_LIMIT;
    for (; n_open > 0; n_open--) {
      LvIoSpan *top = open[n_open - 1];
      const LvTime stop = CLAMP(top->end, now, until);
      top->own += stop - now;
      now = stop;
      if (top->end > until)
        break;
    }
    now = until;
    if (next)
      open[n_open++] = next;
  }
}

LvScratchList lv_io_source_list(const LvIoSource *source, LvId id, GCancellable *cancellable) {
  const LvTrace *trace = source->trace;
  const LvContainer *container = &trace->containers[id];
  if (container->n_tracks == 0 || !lv_scope_has_container(source->scope, id))
    return (LvScratchList){0};
  Listing listing = {
      .source = source,
      .main = container->main_track != LV_NONE ? &trace->tracks[container->main_track] : NULL,
      .cancellable = cancellable};
  const LvTrack *track = choose_track(source, container);
  if (track)
    list_calls(&listing, track);

  /* Records lie in the calls of the main track, so beside another they would count twice. */
  const bool takes_records =
      track ? track == listing.main : !listing.main || !source->type_has_io[listing.main->type];
  if (takes_records && !g_cancellable_is_cancelled(cancellable)) {
    for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++)
      if (trace->tracks[i].kind == LV_KIND_IO)
        add_records(&listing, &trace->tracks[i]);
    drop_repeated_bytes(&listing);
  }
  lv_scratch_list_clear(&listing.calls);
  if (listing.spans.n_items == 0 || g_cancellable_is_cancelled(cancellable)) {
    lv_scratch_list_clear(&listing.spans);
    return listing.spans;
  }
  lv_scratch_sort(listing.spans.items, listing.spans.n_items, sizeof(LvIoSpan), compare_spans);
  for (uint64_t i = 0; i < listing.spans.n_items; i++)
    clip(span_at(&listing, i), source->scope);
  share_out_time(listing.spans.items, listing.spans.n_items);
  return listing.spans;
}
