#include "analysis/search/matcher.h"

#include "analysis/bursts.h"
#include "model/records.h"

#define UNSEEN UINT64_MAX

typedef struct {
  uint64_t row; /* or UNSEEN, if it was skipped */
  LvTime time;
} Begin;

struct LvMatcher {
  const LvQuery *query;
  const LvPath *paths;
  GArray *open; /* of Begin, by depth; it grows on demand */

  /* Of the walk under way. */
  LvStateTrack states;
  LvTime least;
  LvMatchTotal total;
  LvMatchMarks *marks; /* or NULL */
  LvCallFunc visit;    /* or NULL */
  void *visit_data;
};

LvMatcher *lv_matcher_new(const LvQuery *query) {
  LvMatcher *matcher = g_new0(LvMatcher, 1);
  matcher->query = query;
  matcher->paths = query->trace->paths;
  matcher->open = g_array_new(FALSE, FALSE, sizeof(Begin));
  return matcher;
}

void lv_matcher_free(LvMatcher *matcher) {
  if (!matcher)
    return;
  g_array_unref(matcher->open);
  g_free(matcher);
}

static void set_bits(uint64_t *words, uint64_t first, uint64_t end) {
  while (first < end) {
    const uint64_t next = MIN((first | 63) + 1, end);
    words[first / 64] |= UINT64_MAX >> (64 - (next - first)) << first % 64;
    first = next;
  }
}

static inline void mark_call(LvMatchMarks *marks, uint64_t begin, uint64_t end, LvTime ticks,
                             uint32_t depth) {
  set_bits(marks->begins, begin, begin + 1);
  marks->ticks += (double)ticks;
  if (marks->inside && depth <= marks->depth)
    set_bits(marks->inside, begin, end);
}

static LvConditions met_by_value(const LvQuery *query, LvId value) {
  return lv_query_met(query, query->trace->values[value].attributes);
}

/* A call has the attributes of its name, its beginning and its end. */
static bool has_attributes(const LvMatcher *matcher, LvId path, uint64_t begin, uint64_t end) {
  const LvQuery *query = matcher->query;
  const LvSeries *series = &matcher->states.series;
  LvConditions met = met_by_value(query, matcher->paths[path].value) |
                     lv_query_met(query, lv_series_get(series, begin, LV_STATE_ATTRIBUTES));
  const LvId last = lv_series_get(series, end, LV_STATE_ATTRIBUTES);
  if (last != LV_NO_ATTRIBUTES && !lv_code_enters(lv_series_get(series, end, LV_STATE_CODE)))
    met |= lv_query_met(query, last);
  return met == query->conditions;
}

/* Whether a call of a path that the query takes is a match. If so, it is clipped to the range. */
static inline bool admit(const LvMatcher *matcher, LvCall *call) {
  const LvQuery *query = matcher->query;
  if (G_UNLIKELY(call->begin <= query->scope.from || call->end >= query->scope.to)) {
    if (!lv_scope_meets(&query->scope, query->trace, call->begin, call->end))
      return false;
    call->begin = MAX(call->begin, query->scope.from);
    call->end = MIN(call->end, query->scope.to);
  }
  const LvTime ticks = call->end - call->begin;
  return ticks >= matcher->least && ticks <= query->most &&
         (query->conditions == 0 ||
          has_attributes(matcher, call->path, call->begin_row, call->end_row));
}

static inline void take_call(LvMatcher *matcher, LvCall call, uint32_t depth) {
  if (!admit(matcher, &call))
    return;
  matcher->total.count++;
  matcher->total.longest = MAX(matcher->total.longest, call.end - call.begin);
  if (matcher->marks)
    mark_call(matcher->marks, call.begin_row, call.end_row, call.end - call.begin, depth);
  if (matcher->visit)
    matcher->visit(&call, matcher->visit_data);
}

/* Reads the transitions [first, end) of one block, and returns the path after them. */
static LvId scan_calls(LvMatcher *matcher, LvId path, uint64_t first, uint64_t end) {
  const LvStateTrack *states = &matcher->states;
  const LvPath *paths = matcher->paths;
  const bool *takes_path = matcher->query->takes_path;
  lv_series_prefetch(&states->series, (first >> LV_BLOCK_SHIFT) + 2);
  const LvColumn times = lv_series_column(&states->series, first >> LV_BLOCK_SHIFT, LV_STATE_TIME);
  const LvColumn codes = lv_series_column(&states->series, first >> LV_BLOCK_SHIFT, LV_STATE_CODE);
  uint32_t depth = paths[path].depth;
  if (matcher->open->len <= depth + LV_BLOCK_ROWS)
    g_array_set_size(matcher->open, depth + LV_BLOCK_ROWS + 1);
  Begin *open = (Begin *)matcher->open->data;

  for (uint64_t row = first; row < end; row++) {
    const LvTime time = lv_column_get(&times, row % LV_BLOCK_ROWS);
    const int64_t code = lv_column_get(&codes, row % LV_BLOCK_ROWS);
    const uint32_t floor = lv_code_floor(paths, code);
    for (; depth > floor; depth--, path = paths[path].parent) {
      if (!takes_path[path])
        continue;
      Begin begin = open[depth];
      if (G_UNLIKELY(begin.row == UNSEEN)) {
        begin.row = lv_state_track_call_begin(states, row - 1, depth);
        begin.time = lv_series_get(&states->series, begin.row, LV_STATE_TIME);
      }
      take_call(matcher, (LvCall){path, begin.row, row, begin.time, time}, depth);
    }
    path = lv_code_path(code);
    depth = paths[path].depth;
    open[floor + 1] = (Begin){row, time};
  }
  return path;
}

/* Adds the calls that end in a node, unless that takes looking at each. */
static bool take_node(LvMatcher *matcher, int level, uint64_t block) {
  const LvStateTrack *states = &matcher->states;
  const LvStateNode *node = &states->nodes[lv_pyramid_node(&states->pyramid, level, block)];
  if (node->n_tallies == LV_NOT_KEPT)
    return false;
  const LvQuery *query = matcher->query;
  const LvTraceInfo *info = &query->trace->info;
  const uint64_t next = lv_pyramid_node_end(&states->pyramid, level, block);
  const bool ends_in_range =
      query->scope.to == info->end ||
      (next < states->series.n_blocks && states->series.blocks[next].start < query->scope.to);
  LvMatchTotal total = matcher->total;
  const LvTally *tally = states->tallies + node->first_tally;
  for (const LvTally *end = tally + node->n_tallies; tally < end; tally++) {
    const LvId value = matcher->paths[tally->path].value;
    if (!query->takes_path[tally->path] || tally->longest < matcher->least)
      continue;
    const bool is_unclipped =
        ends_in_range && (query->scope.from == info->start ||
                          states->series.blocks[block].start - query->scope.from >= tally->longest);
    if (is_unclipped && tally->shortest > query->most)
      continue;
    if (matcher->marks || matcher->visit || !is_unclipped || tally->shortest < matcher->least ||
        tally->longest > query->most || met_by_value(query, value) != query->conditions)
      return false;
    total.count += tally->calls;
    total.longest = MAX(total.longest, tally->longest);
  }
  matcher->total = total;
  return true;
}

/* Moves to just after `row`, not knowing where the calls above `floor` began. */
static LvId jump(LvMatcher *matcher, uint64_t row, uint32_t floor) {
  const LvId path = lv_state_track_path(&matcher->states, row);
  if (matcher->open->len <= matcher->paths[path].depth)
    g_array_set_size(matcher->open, matcher->paths[path].depth + 1);
  for (uint32_t depth = matcher->paths[path].depth; depth > floor; depth--)
    g_array_index(matcher->open, Begin, depth).row = UNSEEN;
  return path;
}

/* Adds the calls that end in the rows `row` to `end` - 1. */
static void walk_calls(LvMatcher *matcher, uint64_t row, uint64_t end) {
  const LvStateTrack *states = &matcher->states;
  const uint64_t end_block =
      end == states->series.n_rows ? states->series.n_blocks : end >> LV_BLOCK_SHIFT;
  LvId path = row > 0 ? jump(matcher, row - 1, 0) : LV_EMPTY_PATH;
  while (row < end) {
    const uint64_t block = row >> LV_BLOCK_SHIFT;
    int level = row % LV_BLOCK_ROWS == 0 ? lv_pyramid_fit(&states->pyramid, block, end_block) : -1;
    while (level > 0 && !take_node(matcher, level, block))
      level--;
    const uint64_t next = MIN((block + lv_pyramid_span(MAX(level, 0))) << LV_BLOCK_SHIFT, end);
    path = level > 0 ? jump(matcher, next - 1,
                            states->nodes[lv_pyramid_node(&states->pyramid, level, block)].floor)
                     : scan_calls(matcher, path, row, next);
    row = next;
  }
}

/* The matches down to `depth` that begin before `row`, and end there or later. */
static uint64_t count_open(const LvMatcher *matcher, uint64_t row, uint32_t depth) {
  const LvQuery *query = matcher->query;
  uint64_t count = 0;
  for (LvId path = row > 0 ? lv_state_track_path(&matcher->states, row - 1) : LV_EMPTY_PATH;
       path != LV_EMPTY_PATH; path = matcher->paths[path].parent) {
    if (matcher->paths[path].depth > depth || !query->takes_path[path])
      continue;
    LvCall call = lv_state_track_call(&matcher->states, row - 1, matcher->paths[path].depth);
    count += admit(matcher, &call);
  }
  return count;
}

static void walk_events(LvMatcher *matcher, const LvTrack *track, uint64_t row, uint64_t end) {
  const LvQuery *query = matcher->query;
  const LvSeries series = lv_track_series(query->trace, track);
  const bool has_numbers = query->trace->types[track->type].has_numbers;
  if (!query->takes_events || matcher->least > 0 ||
      (has_numbers && !query->names_type[track->type]))
    return;
  while (row < end) {
    const LvColumn values = lv_series_column(&series, row >> LV_BLOCK_SHIFT, LV_EVENT_VALUE);
    const LvColumn lists = lv_series_column(&series, row >> LV_BLOCK_SHIFT, LV_EVENT_ATTRIBUTES);
    for (const uint64_t next = MIN((row | (LV_BLOCK_ROWS - 1)) + 1, end); row < next; row++) {
      const LvId value = (LvId)lv_column_get(&values, row % LV_BLOCK_ROWS);
      if (!has_numbers && !query->names_value[value])
        continue;
      if (query->conditions != 0 &&
          (lv_query_met(query, lv_column_get(&lists, row % LV_BLOCK_ROWS)) |
           (has_numbers ? 0 : met_by_value(query, value))) != query->conditions)
        continue;
      matcher->total.count++;
      if (matcher->marks)
        set_bits(matcher->marks->begins, row, row + 1);
    }
  }
}

static void take_burst(const LvCall *burst, void *data) {
  take_call(data, *burst, 0);
}

/* Adds the bursts that begin in the rows `first` to `end` - 1. */
static void walk_bursts(LvMatcher *matcher, const LvTrack *track, uint64_t first, uint64_t end) {
  const LvQuery *query = matcher->query;
  const LvThread *thread = lv_useful_find_thread(query->useful, track->container);
  lv_bursts_foreach(&matcher->states, thread, query->scope.from, query->scope.to, first, end,
                    take_burst, matcher);
}

/* Narrows the rows to those in the query's range. False if the track is not in its scope. */
static bool begin_walk(LvMatcher *matcher, const LvTrack *track, uint64_t *first, uint64_t *end) {
  const LvQuery *query = matcher->query;
  matcher->total = (LvMatchTotal){0};
  if (!lv_query_takes_track(query, track))
    return false;
  const LvSeries series = lv_track_series(query->trace, track);
  if (track->kind == LV_KIND_STATE)
    lv_state_track_init(&matcher->states, query->trace, track);
  *first = lv_series_seek(&series, 0, query->scope.from);
  *end = query->scope.to >= query->trace->info.end
             ? series.n_rows
             : lv_series_seek(&series, *first, query->scope.to);
  return true;
}

LvMatchTotal lv_matcher_total(LvMatcher *matcher, const LvTrack *track) {
  uint64_t first = 0;
  uint64_t end = 0;
  matcher->least = matcher->query->least;
  if (!begin_walk(matcher, track, &first, &end))
    return matcher->total;
  if (track->kind == LV_KIND_EVENT) {
    walk_events(matcher, track, first, end);
    return matcher->total;
  }
  if (matcher->query->useful) {
    walk_bursts(matcher, track, 0, end);
    return matcher->total;
  }
  walk_calls(matcher, first, end);
  for (LvId path = end > 0 ? lv_state_track_path(&matcher->states, end - 1) : LV_EMPTY_PATH;
       path != LV_EMPTY_PATH; path = matcher->paths[path].parent) {
    const uint32_t depth = matcher->paths[path].depth;
    if (matcher->query->takes_path[path])
      take_call(matcher, lv_state_track_call(&matcher->states, end - 1, depth), depth);
  }
  return matcher->total;
}

uint64_t lv_matcher_count(LvMatcher *matcher, const LvTrack *track, uint64_t first, uint64_t end,
                          LvTime least) {
  uint64_t first_in_range = 0;
  uint64_t end_in_range = 0;
  matcher->least = MAX(least, matcher->query->least);
  if (!begin_walk(matcher, track, &first_in_range, &end_in_range))
    return 0;
  end = MAX(first, MIN(end, end_in_range));
  if (track->kind == LV_KIND_EVENT) {
    walk_events(matcher, track, MAX(first, first_in_range), end);
    return matcher->total.count;
  }
  if (matcher->query->useful) {
    walk_bursts(matcher, track, first, end);
    return matcher->total.count;
  }
  walk_calls(matcher, first, end);
  return matcher->total.count + count_open(matcher, end, UINT32_MAX) -
         count_open(matcher, first, UINT32_MAX);
}

void lv_matcher_visit(LvMatcher *matcher, const LvTrack *track, LvCallFunc visit, void *data) {
  matcher->visit = visit;
  matcher->visit_data = data;
  lv_matcher_total(matcher, track);
  matcher->visit = NULL;
}

uint64_t lv_matcher_mark(LvMatcher *matcher, const LvTrack *track, LvMatchMarks *marks) {
  matcher->marks = marks;
  const uint64_t count = lv_matcher_total(matcher, track).count;
  matcher->marks = NULL;
  return count;
}

bool lv_matcher_is_inside(LvMatcher *matcher, const LvTrack *track, LvTime time, uint32_t depth) {
  if (!lv_query_takes_track(matcher->query, track))
    return false;
  matcher->least = matcher->query->least;
  lv_state_track_init(&matcher->states, matcher->query->trace, track);
  return count_open(matcher, lv_series_seek(&matcher->states.series, 0, time + 1), depth) > 0;
}
