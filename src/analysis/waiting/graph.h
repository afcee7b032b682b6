/* Who depends on whom. Clocks, waits, causes and replay all work on this one graph, whatever the
 * format. It never changes. */
#pragma once

#include <gio/gio.h>

#include "analysis/waiting/call-kinds.h"

/* A stop is a call that communicates or synchronises, or a point in time where such a record lies
 * in no call of its own. A thread's stops follow each other, in order, and never overlap. */
typedef struct {
  LvId container;
  LvId path; /* on the container's main track */
  /* The transitions that begin and end it; for a point, both the one in force, or LV_NONE. */
  uint32_t begin_row;
  uint32_t end_row;
  uint32_t first_tie; /* its ties end where the next stop's begin */
  bool is_point;
  bool only_tests; /* as MPI_Test does: it may complete a message, but never waits for one */
  /* Tasks that run within an OpenMP barrier split it into several stops of one path. All but the
   * first resume it, and only the last is the member of the meeting. */
  bool resumes;
  uint8_t call; /* an LvCallKind */
} LvStop;

typedef struct {
  LvTime begin;
  LvTime end;
} LvSpan;

/* Each of the first four is a stop. In blocking calls they coincide in pairs. */
typedef struct {
  uint32_t starts_send;
  uint32_t completes_send; /* LV_NONE where the trace does not tell */
  uint32_t posts_receive;  /* likewise */
  uint32_t completes_receive;
  uint32_t link; /* its row among LV_LINK_MESSAGE */
} LvExchange;

/* Whose end depends on whose beginning. */
typedef enum {
  LV_MEETING_BARRIER,    /* each on all */
  LV_MEETING_ALL_TO_ALL, /* each that receives on all that send */
  LV_MEETING_ONE_TO_ALL, /* each that receives on the root */
  LV_MEETING_ALL_TO_ONE, /* the root on all that send */
  LV_MEETING_SCAN,       /* each on the members before it */
  LV_MEETING_INIT,       /* as a barrier, for the members that leave after the last has come */
  LV_MEETING_FINALIZE,   /* likewise */
  LV_MEETING_OTHER,      /* likewise: making a communicator, MPI_Alltoallv, an unknown root */
  LV_MEETING_OMP_BARRIER,
  LV_MEETING_FORK, /* the threads' starts on the root's fork; all are points */
  LV_MEETING_JOIN, /* the root's join on the threads' ends; all are points */
  LV_N_MEETING_KINDS,
} LvMeetingKind;

/* Its end depends on the beginnings of the members that send, if it receives. The two flags settle
 * that for every kind; in a scan only the members before it count. A nonblocking collective gives
 * two members: the call that starts it only sends, and the one that completes it only receives. */
typedef struct {
  uint32_t stop;
  bool sends;
  bool receives;
} LvMember;

/* One instance of a collective, with two members or more, in order of rank. */
typedef struct {
  LvMeetingKind kind;
  uint32_t first_member;
  uint32_t n_members;
  uint32_t root;    /* a stop, or LV_NONE */
  bool is_inferred; /* from names and order, where the trace has no record of it */
} LvMeeting;

typedef enum {
  LV_TIE_STARTS_SEND,
  LV_TIE_COMPLETES_SEND,
  LV_TIE_POSTS_RECEIVE,
  LV_TIE_COMPLETES_RECEIVE,
  LV_TIE_MEETS,
} LvTieRole;

/* What a stop takes part in. */
typedef struct {
  uint32_t index;       /* of the exchange, or of the meeting */
  uint32_t role : 3;    /* an LvTieRole */
  uint32_t member : 29; /* its place in the meeting, from 0 */
} LvTie;

/* What the trace does not tell. Each counts the calls concerned. */
typedef enum {
  LV_GAP_RECEIVES,      /* receives, or waits for them, that complete no recorded message */
  LV_GAP_POSTS,         /* messages whose posting, or the completion of whose send, is unknown */
  LV_GAP_COMMUNICATORS, /* collective calls whose partners are unknown */
  LV_GAP_ROOTS,
  LV_GAP_TEAMS, /* OpenMP barriers whose team is unknown */
  LV_N_GAPS,
} LvGap;

/* Read the members directly. */
typedef struct {
  const LvTrace *trace;
  const LvStop *stops;        /* with one more, which only ends the ties */
  const LvSpan *spans;        /* of the stops; apart, so that a replay can put its own in place */
  const uint32_t *first_stop; /* container c has the stops `first_stop[c]` to `[c + 1]` - 1 */
  const LvTie *ties;
  const LvExchange *exchanges;
  /* For each exchange: the send's completion may depend on the posting of the receive, which it
   * then followed. False for a message that is known to be eager. */
  const bool *is_handshake;
  const LvMeeting *meetings;
  const LvMember *members;
  uint32_t n_stops;
  uint32_t n_exchanges;
  uint32_t n_meetings;
  uint32_t n_members;
  uint32_t n_inferred_requests; /* postings and completions that only the order of calls tells */
  uint64_t gaps[LV_N_GAPS];
  uint32_t meetings_in_doubt; /* a bit for each LvMeetingKind that a gap concerns */
  bool has_corrected_times;
} LvGraph;

/* Whether its members must wait for each other, whatever the times recorded. */
static inline bool lv_meeting_binds_clocks(const LvMeeting *meeting) {
  return meeting->kind != LV_MEETING_INIT && meeting->kind != LV_MEETING_FINALIZE &&
         meeting->kind != LV_MEETING_OTHER;
}

#define LV_NEAR_MISS_DIVISOR 16

/* Whether a send was still under way when its receive was posted. One that waits ends just after
 * the posting, so the slightest error left in corrected clocks can put its end before that. There
 * it may therefore miss by a small part of its length. */
static inline bool lv_send_lasts_until(const LvGraph *graph, LvSpan send, LvTime posted) {
  return posted - send.end <
         (graph->has_corrected_times ? (send.end - send.begin) / LV_NEAR_MISS_DIVISOR : 0);
}

/* Made once for each trace, and valid as long as that. */
const LvGraph *lv_graph_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* Whether making it would take minutes or much of the disk, so that the user should ask first. */
bool lv_graph_is_costly(const LvTrace *trace);

/* The container's first stop that ends at or after `time`, or else `first_stop[container + 1]`. */
uint32_t lv_graph_seek(const LvGraph *graph, LvId container, LvTime time);

/* The stop with which the call of `stop` began: itself, unless it resumes an OpenMP barrier. The
 * stops between the two that have the same path are the other pieces. */
uint32_t lv_graph_first_piece(const LvGraph *graph, uint32_t stop);
