#include "handovers.h"

typedef struct {
  uint64_t object;
  uint64_t number;
  LvMoment moment;
  LvId container;
  uint8_t kind;
  bool takes;
} Side;

static const char *const NAMES[] = {
    [OTF_HANDOVER_THREAD_START] = "Thread start",
    [OTF_HANDOVER_THREAD_JOIN] = "Thread join",
    [OTF_HANDOVER_TASK] = "Task",
    [OTF_HANDOVER_LOCK] = "Lock",
};

void otf_hand_over(OtfCursor *cursor, OtfHandoverKind kind, uint64_t object, uint64_t number,
                   bool takes) {
  OtfLocation *location = cursor->location;
  const Side side = {object, number, otf_now(cursor), location->container, kind, takes};
  if (location->process->owner->n_owned > 1)
    otf_append(&location->handovers, &side, sizeof side);
}

static int compare_keys(const Side *a, const Side *b) {
  return LV_COMPARE(a->kind, b->kind) ?: LV_COMPARE(a->object, b->object) ?: LV_COMPARE(a->number, b->number);
}

static int compare_sides(const void *first, const void *second) {
  const Side *a = first;
  const Side *b = second;
  return compare_keys(a, b) ?: LV_COMPARE(a->takes, b->takes) ?: LV_COMPARE(a->moment.time, b->moment.time);
}

static int compare_links(const void *a, const void *b) {
  return LV_COMPARE((*(const Side *const *)a)->moment.time, (*(const Side *const *)b)->moment.time);
}

static LvLinkEnd end_of(const Side *side) {
  return (LvLinkEnd){side->container, side->moment, side->moment, LV_NO_ATTRIBUTES};
}

/* Of several, as with a nested lock or a resumed task, the last giver meets the first taker. */
void otf_settle_handovers(OtfCursor *cursor, GArray *handovers) {
  g_array_sort(handovers, compare_sides);
  g_autoptr(GPtrArray) givers = g_ptr_array_new();
  for (guint i = 0; i + 1 < handovers->len; i++) {
    Side *side = &g_array_index(handovers, Side, i);
    if (!side[0].takes && side[1].takes && compare_keys(&side[0], &side[1]) == 0 &&
        side[0].container != side[1].container)
      g_ptr_array_add(givers, side);
  }
  g_ptr_array_sort(givers, compare_links);
  for (guint i = 0; i < givers->len; i++) {
    const Side *side = givers->pdata[i];
    const LvLink link = {
        end_of(&side[0]), end_of(&side[1]), otf_link_value(cursor, "Hand-over", NAMES[side->kind]),
        LV_ROOT,          LV_NONE,          LV_UNKNOWN,
        LV_UNKNOWN};
    lv_writer_link(cursor->writer, LV_LINK_TRANSFER, &link);
  }
}
