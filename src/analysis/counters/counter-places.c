#include "analysis/counters/counter-places.h"

#include "analysis/counterparts.h"
#include "analysis/namesakes.h"

struct LvCounterPlaces {
  const LvTrace *const *traces;
  LvCountersGrouping grouping;
  GPtrArray *namesakes;         /* for each run */
  LvCounterparts *counterparts; /* NULL for one run */
};

LvCounterPlaces *lv_counter_places_new(const GPtrArray *traces, LvCountersGrouping grouping) {
  LvCounterPlaces *places = g_new(LvCounterPlaces, 1);
  *places = (LvCounterPlaces){(const LvTrace *const *)traces->pdata, grouping,
                              g_ptr_array_new_with_free_func(g_free), NULL};
  for (guint run = 0; run < traces->len; run++)
    g_ptr_array_add(places->namesakes, grouping == LV_COUNTERS_BY_PATH
                                           ? lv_namesakes_by_path(places->traces[run])
                                           : lv_namesakes_by_state(places->traces[run]));
  if (traces->len > 1)
    places->counterparts = lv_counterparts_new(places->traces, traces->len);
  return places;
}

void lv_counter_places_free(LvCounterPlaces *places) {
  g_ptr_array_unref(places->namesakes);
  g_clear_pointer(&places->counterparts, lv_counterparts_free);
  g_free(places);
}

static uint32_t number_of(const LvCounterPlaces *places, LvMatch match, unsigned run, LvId id) {
  return places->counterparts ? lv_counterparts_number(places->counterparts, match, run, id) : id;
}

static uint32_t number_type(const LvCounterPlaces *places, unsigned run, LvId track) {
  const LvTrace *trace = places->traces[run];
  if (track == LV_NONE)
    return 0;
  const LvId type = trace->tracks[track].type;
  return places->counterparts ? 1 + number_of(places, LV_MATCH_TYPES, run, type)
                              : trace->types[type].name;
}

static bool has_containers(const LvCounterPlaces *places) {
  return places->grouping == LV_COUNTERS_BY_THREAD || places->grouping == LV_COUNTERS_BY_CONTAINER;
}

static LvId find_namesake(const LvCounterPlaces *places, unsigned run, LvId path) {
  return ((const LvId *)places->namesakes->pdata[run])[path];
}

LvCounterKey lv_counter_places_key(const LvCounterPlaces *places, unsigned run,
                                   const LvCountPart *part) {
  LvCounterKey key = {0};
  if (has_containers(places))
    key.container = number_of(places, LV_MATCH_CONTAINERS, run, part->container);
  if (places->grouping == LV_COUNTERS_BY_THREAD)
    return key;
  key.type = number_type(places, run, part->track);
  if (!places->counterparts)
    key.state = find_namesake(places, run, part->path);
  else if (places->grouping == LV_COUNTERS_BY_PATH)
    key.state = number_of(places, LV_MATCH_PATHS, run, part->path);
  else if (part->path != LV_EMPTY_PATH)
    key.state =
        1 + number_of(places, LV_MATCH_STATES, run, places->traces[run]->paths[part->path].value);
  return key;
}

LvCounterSubject lv_counter_places_subject(const LvCounterPlaces *places, unsigned run,
                                           const LvCountPart *part) {
  const LvTrace *trace = places->traces[run];
  LvCounterSubject subject = {.trace = trace,
                              .own_container = part->container,
                              .container_trace = trace,
                              .container = LV_NONE};
  if (places->grouping != LV_COUNTERS_BY_THREAD && part->track != LV_NONE) {
    subject.type = trace->types[trace->tracks[part->track].type].name;
    subject.path = find_namesake(places, run, part->path);
  }
  if (!has_containers(places))
    return subject;
  const uint32_t number = number_of(places, LV_MATCH_CONTAINERS, run, part->container);
  uint64_t owner = 0;
  for (; owner < run; owner++) {
    subject.container =
        lv_counterparts_find(places->counterparts, LV_MATCH_CONTAINERS, owner, number);
    if (subject.container != LV_NONE)
      break;
  }
  if (owner == run)
    subject.container = part->container;
  subject.container_trace = places->traces[owner];
  subject.container_order =
      owner << 32 | subject.container_trace->containers[subject.container].position;
  return subject;
}

uint64_t lv_counter_places_number(const LvCounterPlaces *places, unsigned run,
                                  const LvCountPart *part) {
  return (uint64_t)number_of(places, LV_MATCH_CONTAINERS, run, part->container) << 32 |
         number_of(places, LV_MATCH_PATHS, run, part->path);
}

bool lv_path_spins(const LvTrace *trace, LvId path) {
  if (path == LV_EMPTY_PATH)
    return false;
  const LvCategory category = lv_path_top(trace, path)->category;
  return category != LV_CATEGORY_USEFUL && category != LV_CATEGORY_IO;
}
