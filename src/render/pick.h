/* One thing of a trace, as plain data: what the user has clicked, found or stepped to. */
#pragma once

#include "model/state-track.h"

typedef enum {
  LV_PICK_NOTHING,
  LV_PICK_CONTAINER,
  LV_PICK_CALL,   /* `row` is the transition that begins it */
  LV_PICK_RECORD, /* `row` of an event, counter, collective or I/O track */
  LV_PICK_LINK,   /* `row` among the links of `link_class` */
} LvPickKind;

/* Members that its kind does not use are 0. */
typedef struct {
  LvPickKind kind;
  LvId container; /* for a link, the end that the user is at */
  LvId track;
  LvLinkClass link_class;
  uint64_t row;
} LvPick;

static inline bool lv_pick_equal(LvPick a, LvPick b) {
  return a.kind == b.kind && a.container == b.container && a.track == b.track &&
         a.link_class == b.link_class && a.row == b.row;
}

/* The time that it covers. Both are equal for an instant. */
void lv_pick_span(const LvTrace *trace, LvPick pick, LvTime *from, LvTime *to);

static inline LvPick lv_pick_container(LvId container) {
  return (LvPick){.kind = LV_PICK_CONTAINER, .container = container};
}

#define LV_INNERMOST UINT32_MAX

/* The call that is open after transition `row` at `depth`, from 1, or the innermost if the stack
 * is lower. Nothing if it is empty. */
LvPick lv_pick_call(const LvTrace *trace, const LvTrack *track, uint64_t row, uint32_t depth);

LvPick lv_pick_record(const LvTrace *trace, const LvTrack *track, uint64_t row);

/* At its receiving end. */
LvPick lv_pick_link(const LvTrace *trace, LvLinkClass link_class, uint64_t row);

/* Each needs a pick of its kind. */
LvCall lv_pick_get_call(const LvTrace *trace, LvPick pick);
LvLink lv_pick_get_link(const LvTrace *trace, LvPick pick);
