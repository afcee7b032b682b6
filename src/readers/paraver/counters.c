/* Hardware counters. A thread's share a track, and what is read at one time makes one row, even if
 * it spans several lines. A counter that comes twice begins the next row. */
#include "session.h"

#define MOST_MEMBERS 64

/* One track, and the reading that waits to be written to it. */
typedef struct {
  LvTrackWriter *track;
  LvTime time;
  uint64_t present;
  LvNumber samples[MOST_MEMBERS];
} Bank;

typedef struct {
  Bank *bank; /* NULL while the thread has not read this counter */
  uint32_t member;
} Place;

struct PrvCounters {
  Place *places; /* by the types' index */
  uint32_t n_places;
  GPtrArray *banks;
};

static void add_place(PrvSession *session, PrvThread *thread, PrvEventType *type) {
  PrvCounters *counters = thread->counters;
  if (type->id == LV_NONE)
    prv_define_type(session, type);
  if (type->index >= counters->n_places) {
    counters->places = g_renew(Place, counters->places, type->index + 1);
    while (counters->n_places <= type->index)
      counters->places[counters->n_places++] = (Place){0};
  }
  Bank *bank = counters->banks->len > 0 ? counters->banks->pdata[counters->banks->len - 1] : NULL;
  uint32_t member = bank ? lv_writer_add_member(session->writer, bank->track, type->id) : LV_NONE;
  if (member == LV_NONE) {
    bank = g_new0(Bank, 1);
    bank->track = lv_writer_track(session->writer, thread->container, type->id);
    g_ptr_array_add(counters->banks, bank);
    member = 0;
  }
  counters->places[type->index] = (Place){bank, member};
}

static void write_reading(PrvSession *session, Bank *bank) {
  if (bank->present != 0)
    lv_writer_sample(session->writer, bank->track, bank->time, bank->present, bank->samples);
  bank->present = 0;
}

const PrvPair *prv_apply_counters(PrvSession *session, PrvThread *thread, LvTime time,
                                  const PrvPair *pair, const PrvPair *end) {
  if (G_UNLIKELY(!thread->counters)) {
    thread->counters = g_new0(PrvCounters, 1);
    thread->counters->banks = g_ptr_array_new_with_free_func(g_free);
  }
  const PrvCounters *counters = thread->counters;
  for (; pair < end && pair->type->rule.meaning == PRV_HARDWARE; pair++) {
    PrvEventType *type = pair->type;
    if (G_UNLIKELY(type->index >= counters->n_places || !counters->places[type->index].bank))
      add_place(session, thread, type);
    if (G_UNLIKELY(pair->is_negative))
      prv_make_signed(session, type);
    const Place place = counters->places[type->index];
    if (place.bank->time != time || place.bank->present >> place.member & 1) {
      write_reading(session, place.bank);
      place.bank->time = time;
    }
    place.bank->present |= (uint64_t)1 << place.member;
    place.bank->samples[place.member].natural = pair->value;
  }
  return pair;
}

void prv_finish_counters(PrvSession *session, PrvThread *thread) {
  for (guint i = 0; thread->counters && i < thread->counters->banks->len; i++)
    write_reading(session, thread->counters->banks->pdata[i]);
}

void prv_counters_free(PrvCounters *counters) {
  g_ptr_array_unref(counters->banks);
  g_free(counters->places);
  g_free(counters);
}
