/* Which messages a view shows: those that meet every condition. */
#pragma once

#include "model/trace.h"

#define LV_ANY_TAG INT64_MIN

typedef struct {
  int64_t min_size; /* bytes, both included; once either is set, unknown sizes are left out */
  int64_t max_size;
  int64_t tag;    /* or LV_ANY_TAG */
  LvId group;     /* the communicator, or LV_NONE for any */
  LvId container; /* one end at least lies in it or below it */
} LvMessageFilter;

#define LV_ALL_MESSAGES ((LvMessageFilter){0, INT64_MAX, LV_ANY_TAG, LV_NONE, LV_ROOT})

static inline bool lv_message_filter_equal(LvMessageFilter a, LvMessageFilter b) {
  return a.min_size == b.min_size && a.max_size == b.max_size && a.tag == b.tag &&
         a.group == b.group && a.container == b.container;
}

static inline bool lv_message_filter_is_set(LvMessageFilter filter) {
  return !lv_message_filter_equal(filter, LV_ALL_MESSAGES);
}

static inline bool lv_message_filter_holds(const LvMessageFilter *filter, const LvTrace *trace,
                                           LvId container) {
  const LvContainer *top = &trace->containers[filter->container];
  return trace->containers[container].position - top->position <= top->n_descendants;
}

/* It reads only the link's size, tag, group and the containers of its ends. */
static inline bool lv_message_filter_passes(const LvMessageFilter *filter, const LvTrace *trace,
                                            const LvLink *link) {
  const bool takes_any_size = filter->min_size == 0 && filter->max_size == INT64_MAX;
  return (takes_any_size || (link->size >= filter->min_size && link->size <= filter->max_size)) &&
         (filter->tag == LV_ANY_TAG || link->tag == filter->tag) &&
         (filter->group == LV_NONE || link->group == filter->group) &&
         (filter->container == LV_ROOT ||
          lv_message_filter_holds(filter, trace, link->send.container) ||
          lv_message_filter_holds(filter, trace, link->receive.container));
}
