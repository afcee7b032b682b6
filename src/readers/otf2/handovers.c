#include "handovers.h"

#include "model/scratch-sort.h"

static const char *const NAMES[] = {
    [OTF_HANDOVER_THREAD_START] = "Thread start",
    [OTF_HANDOVER_THREAD_JOIN] = "Thread join",
    [OTF_HANDOVER_TASK] = "Task",
    [OTF_HANDOVER_LOCK] = "Lock",
};

void otf_hand_over(OtfCursor *cursor, OtfHandoverKind kind, uint64_t object, uint64_t number,
                   bool takes) {
  OtfLocation *location = cursor->location;
  const OtfHandover side = {object, number, otf_now(cursor), location->container, kind, takes};
  if (location->process->owner->n_owned > 1)
    *lv_scratch_list_add(&location->handovers, OtfHandover, 1) = side;
}

static int compare_keys(const OtfHandover *a, const OtfHandover *b) {
  return LV_COMPARE(a->kind, b->kind) ?: LV_COMPARE(a->object, b->object) ?: LV_COMPARE(a->number, b->number);
}

static int compare_sides(const void *first, const void *second) {
  const OtfHandover *a = first;
  const OtfHandover *b = second;
  return compare_keys(a, b) ?: LV_COMPARE(a->takes, b->takes) ?: LV_COMPARE(a->moment.time, b->moment.time);
}

static LvLinkEnd end_of(const OtfHandover *side) {
  return (LvLinkEnd){side->container, side->moment, side->moment, LV_NO_ATTRIBUTES};
}

/* Of several, as with a nested lock or a resumed task, the last giver meets the first taker. */
void otf_settle_handovers(OtfCursor *cursor, LvScratchList *handovers) {
  lv_scratch_sort(handovers->items, handovers->n_items, sizeof(OtfHandover), compare_sides);
  for (uint64_t i = 0; i + 1 < handovers->n_items; i++) {
    const OtfHandover *side = (OtfHandover *)handovers->items + i;
    if (side[0].takes || !side[1].takes || compare_keys(&side[0], &side[1]) != 0 ||
        side[0].container == side[1].container)
      continue;
    const LvLink link = {
        end_of(&side[0]), end_of(&side[1]), otf_link_value(cursor, "Hand-over", NAMES[side->kind]),
        LV_ROOT,          LV_NONE,          LV_UNKNOWN,
        LV_UNKNOWN};
    lv_writer_link(cursor->writer, LV_LINK_TRANSFER, &link);
  }
}
