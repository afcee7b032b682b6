/* From the ends of links to their calls, and back. Any thread may call these. */
#pragma once

#include "render/pick.h"

typedef enum {
  LV_EDGE_BEGINS, /* a send starts, a receive is posted, a collective is entered */
  LV_EDGE_COMPLETES,
} LvEdge;

/* The innermost call on the container's main track in which that happened; else the container. */
LvPick lv_pick_at_moment(const LvTrace *trace, LvId container, LvMoment moment, LvEdge edge);

static inline LvPick lv_pick_sender(const LvTrace *trace, const LvLink *link) {
  return lv_pick_at_moment(trace, link->send.container, link->send.begun, LV_EDGE_BEGINS);
}

static inline LvPick lv_pick_receiver(const LvTrace *trace, const LvLink *link) {
  return lv_pick_at_moment(trace, link->receive.container, link->receive.done, LV_EDGE_COMPLETES);
}

/* Whether that happened in `call` of `track`, or in a call within it. */
bool lv_call_holds(const LvTrace *trace, const LvTrack *track, const LvCall *call, LvMoment moment,
                   LvEdge edge);

/* The links that leave a call, or that arrive in it. */
typedef struct {
  uint64_t count;
  uint64_t bytes;   /* of those with a known size */
  GArray *rows;     /* of uint64_t: the first that were found */
  uint64_t key_row; /* if there are any: the first to leave, or the last to arrive */
} LvCallEnds;

typedef struct {
  LvCallEnds sent;
  LvCallEnds received;
  bool is_complete;
} LvCallLinks;

/* Keeps `max_rows` of each direction. It reads two columns of the blocks of links that are under
 * way during the call, and gives up after `max_blocks`. */
LvCallLinks lv_call_links_find(const LvTrace *trace, LvPick call, LvLinkClass link_class,
                               guint max_rows, uint64_t max_blocks);
void lv_call_links_clear(LvCallLinks *links);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvCallLinks, lv_call_links_clear)
