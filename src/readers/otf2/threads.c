#include "threads.h"

#include "attributes.h"
#include "communicators.h"
#include "handovers.h"

static OTF2_CallbackCode open_span(OtfCursor *cursor, OtfTrack track, LvId group) {
  const bool is_fork = track == OTF_TRACK_FORK;
  const LvCollective span = {.begun = otf_now(cursor),
                             .value = otf_value(cursor, track, is_fork ? "Fork" : "Team"),
                             .pattern = is_fork ? LV_COLLECTIVE_FORK : LV_COLLECTIVE_TEAM,
                             .caller = cursor->location->container,
                             .group = group,
                             .root = is_fork ? cursor->location->container : LV_NONE,
                             .sent = LV_UNKNOWN,
                             .received = LV_UNKNOWN};
  g_array_append_val(is_fork ? cursor->forks : cursor->teams, span);
  return OTF2_CALLBACK_SUCCESS;
}

static LvCollective *innermost(GArray *spans) {
  return spans->len > 0 ? &g_array_index(spans, LvCollective, spans->len - 1) : NULL;
}

static OTF2_CallbackCode close_span(OtfCursor *cursor, OtfTrack track) {
  GArray *spans = track == OTF_TRACK_FORK ? cursor->forks : cursor->teams;
  LvCollective *span = innermost(spans);
  if (span) {
    span->done = otf_now(cursor);
    lv_writer_collective(cursor->writer, otf_track(cursor, cursor->location, track), span);
    g_array_set_size(spans, spans->len - 1);
  }
  return OTF2_CALLBACK_SUCCESS;
}

void otf_finish_threads(OtfCursor *cursor) {
  while (cursor->teams->len > 0)
    close_span(cursor, OTF_TRACK_TEAM);
  while (cursor->forks->len > 0)
    close_span(cursor, OTF_TRACK_FORK);
}

static OTF2_CallbackCode on_omp_fork(OTF_RECORD, uint32_t n_threads) {
  OTF_ARRIVE();
  return open_span(cursor, OTF_TRACK_FORK, LV_NONE);
}

static OTF2_CallbackCode on_omp_join(OTF_RECORD) {
  OTF_ARRIVE();
  return close_span(cursor, OTF_TRACK_FORK);
}

static OTF2_CallbackCode on_fork(OTF_RECORD, OTF2_Paradigm model, uint32_t n_threads) {
  return on_omp_fork(location_id, stamp, position, data, list, n_threads);
}

static OTF2_CallbackCode on_join(OTF_RECORD, OTF2_Paradigm model) {
  return on_omp_join(location_id, stamp, position, data, list);
}

/* A fork does not name its team; that is the next one which the thread joins. */
static OTF2_CallbackCode on_team_begin(OTF_RECORD, OTF2_CommRef team) {
  OTF_ARRIVE();
  const LvId group = otf_team_group(cursor->definitions, team);
  LvCollective *fork = innermost(cursor->forks);
  if (fork && fork->group == LV_NONE)
    fork->group = group;
  return open_span(cursor, OTF_TRACK_TEAM, group);
}

static OTF2_CallbackCode on_team_end(OTF_RECORD, OTF2_CommRef team) {
  OTF_ARRIVE();
  return close_span(cursor, OTF_TRACK_TEAM);
}

static OTF2_CallbackCode note_thread(OtfCursor *cursor, OtfTrack track, OTF2_CommRef contingent,
                                     uint64_t number) {
  /* The end of a detached thread has no number. */
  if (number == OTF2_UNDEFINED_UINT64)
    return otf_mark(cursor, "Detached thread", NULL, 0);
  const bool is_start = track == OTF_TRACK_THREAD_CREATE || track == OTF_TRACK_THREAD_BEGIN;
  otf_hand_over(cursor, is_start ? OTF_HANDOVER_THREAD_START : OTF_HANDOVER_THREAD_JOIN, contingent,
                number, track == OTF_TRACK_THREAD_BEGIN || track == OTF_TRACK_THREAD_WAIT);
  otf_mark_number(cursor, track, number, NULL, 0);
  return OTF2_CALLBACK_SUCCESS;
}

#define DEFINE_THREAD_RECORD(func, track)                                                          \
  static OTF2_CallbackCode func(OTF_RECORD, OTF2_CommRef contingent, uint64_t number) {            \
    OTF_ARRIVE();                                                                                  \
    return note_thread(cursor, track, contingent, number);                                         \
  }

DEFINE_THREAD_RECORD(on_create, OTF_TRACK_THREAD_CREATE)
DEFINE_THREAD_RECORD(on_begin, OTF_TRACK_THREAD_BEGIN)
DEFINE_THREAD_RECORD(on_end, OTF_TRACK_THREAD_END)
DEFINE_THREAD_RECORD(on_wait, OTF_TRACK_THREAD_WAIT)

/* A release hands the lock to the acquisition with the next number. */
static OTF2_CallbackCode note_lock(OtfCursor *cursor, OtfTrack track, OTF2_Paradigm model,
                                   uint32_t lock, uint32_t order) {
  const bool takes = track == OTF_TRACK_LOCK_ACQUIRE;
  otf_hand_over(cursor, OTF_HANDOVER_LOCK, (uint64_t)model << 32 | lock, (uint64_t)order + !takes,
                takes);
  const LvAttribute own = otf_number_attribute(cursor, "lock", lock);
  otf_mark_number(cursor, track, order, &own, 1);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_acquire(OTF_RECORD, OTF2_Paradigm model, uint32_t lock,
                                    uint32_t order) {
  OTF_ARRIVE();
  return note_lock(cursor, OTF_TRACK_LOCK_ACQUIRE, model, lock, order);
}

static OTF2_CallbackCode on_release(OTF_RECORD, OTF2_Paradigm model, uint32_t lock,
                                    uint32_t order) {
  OTF_ARRIVE();
  return note_lock(cursor, OTF_TRACK_LOCK_RELEASE, model, lock, order);
}

static OTF2_CallbackCode on_omp_acquire(OTF_RECORD, uint32_t lock, uint32_t order) {
  return on_acquire(location_id, stamp, position, data, list, OTF2_PARADIGM_OPENMP, lock, order);
}

static OTF2_CallbackCode on_omp_release(OTF_RECORD, uint32_t lock, uint32_t order) {
  return on_release(location_id, stamp, position, data, list, OTF2_PARADIGM_OPENMP, lock, order);
}

void otf_listen_to_threads(OTF2_EvtReaderCallbacks *callbacks) {
  OTF_ON(ThreadFork, on_fork);
  OTF_ON(ThreadJoin, on_join);
  OTF_ON(OmpFork, on_omp_fork);
  OTF_ON(OmpJoin, on_omp_join);
  OTF_ON(ThreadTeamBegin, on_team_begin);
  OTF_ON(ThreadTeamEnd, on_team_end);
  OTF_ON(ThreadCreate, on_create);
  OTF_ON(ThreadBegin, on_begin);
  OTF_ON(ThreadEnd, on_end);
  OTF_ON(ThreadWait, on_wait);
  OTF_ON(ThreadAcquireLock, on_acquire);
  OTF_ON(ThreadReleaseLock, on_release);
  OTF_ON(OmpAcquireLock, on_omp_acquire);
  OTF_ON(OmpReleaseLock, on_omp_release);
}
