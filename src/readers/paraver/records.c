/* Applies the decoded records, in file order. */
#include "session.h"

#include <glib/gi18n-lib.h>

#include "last-line.h"
#include "model/scratch-sort.h"
#include "readers/cut-line.h"

#define TASK_CREATION_TAG 60000000
/* With more threads than this, their tracks do not stay in the cache. */
#define FEW_THREADS 256
#define PREFETCHED_RECORDS 64

typedef struct {
  PrvSession *session;
  PrvDecoder *decoder;
  const PrvRecord *records;
} Worker;

typedef struct {
  PrvRecord record;
  uint64_t first_pair; /* among those that are held */
  uint64_t line;
} HeldEvents;

static PrvThread *add_thread(PrvSession *session, uint32_t index) {
  PrvThread *thread = session->threads[index] = lv_pool_take(session->pool, sizeof *thread);
  thread->container = session->objects.threads[index];
  thread->index = index;
  thread->first_state = INT64_MAX;
  if (g_hash_table_contains(session->input->disordered, GUINT_TO_POINTER(index))) {
    session->holds_events = true;
    thread->held = g_new0(PrvHeld, 1);
  }
  return thread;
}

static PrvThread *thread_of(PrvSession *session, const PrvRecord *record) {
  return session->threads[record->thread] ?: add_thread(session, record->thread);
}

static void apply_state(PrvSession *session, const PrvRecord *record) {
  if (G_UNLIKELY(record->end < record->time)) {
    lv_writer_problem(session->writer, "state_ends_before_it_begins",
                      _("A state ends before it begins; it is left out."));
    return;
  }
  PrvThread *thread = thread_of(session, record);
  if (G_UNLIKELY(!thread->states)) {
    thread->states = lv_writer_track(session->writer, thread->container, session->states.id);
    thread->first_state = record->time;
  }
  thread->last_state = MAX(thread->last_state, record->end);
  session->latest = MAX(session->latest, record->end == LV_STILL_OPEN ? record->time : record->end);
  session->latest_begin = MAX(session->latest_begin, record->time);
  const PrvPair state = {&session->states, record->state, false};
  lv_writer_interval(session->writer, thread->states, record->time, record->end, 0,
                     prv_value(session, &state, LV_NO_ATTRIBUTES), LV_NO_ATTRIBUTES);
}

static void apply_message(PrvSession *session, const PrvRecord *record) {
  const PrvMessage *message = record->message;
  /* Such a link has the task's id for a size. */
  const bool creates_task = message->tag == TASK_CREATION_TAG;
  const LvLinkClass link_class = creates_task ? LV_LINK_RELATION : LV_LINK_MESSAGE;
  const LvLink link = {.send = {.container = session->objects.threads[record->thread],
                                .begun.time = record->time,
                                .done.time = message->physical_send},
                       .receive = {.container = session->objects.threads[message->receiver],
                                   .begun.time = message->logical_receive,
                                   .done.time = message->physical_receive},
                       .value = session->link_values[link_class],
                       .owner = LV_ROOT,
                       .group = LV_NONE,
                       .size = creates_task ? LV_UNKNOWN : message->size,
                       .tag = creates_task ? LV_UNKNOWN : message->tag};
  lv_writer_link(session->writer, link_class, &link);
}

/* A pair of a type that has a track of its own. */
static void apply_own_track(PrvSession *session, const PrvThread *thread, const PrvRecord *record,
                            const PrvPair *pair) {
  PrvEventType *type = pair->type;
  LvWriter *writer = session->writer;
  if (type->id == LV_NONE)
    prv_define_type(session, type);
  if (pair->is_negative)
    prv_make_signed(session, type);
  LvTrackWriter *track = prv_track(session, thread->container, type->id);
  const PrvMeaning meaning = type->rule.meaning;
  if (meaning == PRV_NUMBER) {
    lv_writer_sample(writer, track, record->time, 1, &(LvNumber){.natural = pair->value});
  } else if (type->definition.has_numbers) {
    lv_writer_event(writer, track, record->time, (int64_t)pair->value, record->notes);
  } else if (pair->value == 0) {
    if (meaning == PRV_STACK)
      lv_writer_pop(writer, track, record->time, LV_NO_ATTRIBUTES);
    else if (meaning == PRV_STATE)
      lv_writer_reset(writer, track, record->time);
  } else {
    const LvId value = prv_value(session, pair, LV_NO_ATTRIBUTES);
    if (meaning == PRV_POINT)
      lv_writer_event(writer, track, record->time, value, record->notes);
    else if (meaning == PRV_STACK)
      lv_writer_push(writer, track, record->time, value, record->notes);
    else
      lv_writer_set(writer, track, record->time, value, record->notes);
  }
}

static void apply_events(PrvSession *session, PrvThread *thread, const PrvRecord *record) {
  /* Attributes for a call that an earlier line entered. */
  LvId unused = record->notes;
  bool has_call = false;
  const PrvPair *end = record->pairs + record->n_pairs;
  for (const PrvPair *pair = record->pairs; pair < end;) {
    const PrvMeaning meaning = pair->type->rule.meaning;
    if (meaning == PRV_HARDWARE) {
      pair = prv_apply_counters(session, thread, record->time, pair, end);
      continue;
    }
    if (meaning == PRV_CALL) {
      has_call |= prv_apply_call(session, thread, record, pair);
    } else if (meaning == PRV_DETAIL) {
      prv_apply_detail(thread, pair);
    } else if (meaning == PRV_SOURCE) {
      unused = unused ?: has_call || pair->value == 0 ? 0 : prv_source(session, pair);
    } else if (meaning != PRV_IGNORED) {
      apply_own_track(session, thread, record, pair);
      has_call |= meaning == PRV_POINT;
    }
    pair++;
  }
  if (unused != LV_NO_ATTRIBUTES && !has_call)
    prv_amend_call(session, thread, record->time, unused);
}

static void take_events(PrvSession *session, const PrvRecord *record) {
  PrvThread *thread = thread_of(session, record);
  session->latest = MAX(session->latest, record->time);
  session->latest_begin = MAX(session->latest_begin, record->time);
  if (G_LIKELY(!session->holds_events || !thread->held)) {
    apply_events(session, thread, record);
    return;
  }
  PrvHeld *held = thread->held;
  *lv_scratch_list_add(&held->events, HeldEvents, 1) =
      (HeldEvents){*record, held->pairs.n_items, lv_writer_place(session->writer)->line};
  memcpy(lv_scratch_list_add(&held->pairs, PrvPair, record->n_pairs), record->pairs,
         record->n_pairs * sizeof *record->pairs);
}

static void report_malformed(PrvSession *session, LvToken line) {
  g_autofree char *excerpt = lv_token_dup_excerpt(line);
  lv_writer_problem(session->writer, "malformed_record",
                    _("“%s” is not a whole record; it is left out."), excerpt);
}

static void apply_other(PrvSession *session, LvToken line) {
  const char first = g_ascii_tolower(line.text[0]);
  if (first == '#') {
    session->is_cut |= g_strstr_len(line.text, (gssize)line.length, ":CUTTER:") != NULL;
    return;
  }
  const bool is_old_collective = first == '4' && line.text[1] == ':';
  if (first == 'c' || first == 'i' ? !prv_define_communicator(session, line)
                                   : !is_old_collective && !g_ascii_isspace(first))
    report_malformed(session, line);
}

static void apply_record(PrvSession *session, const PrvRecord *record) {
  if (record->kind == PRV_RECORD_EVENTS) {
    take_events(session, record);
  } else if (record->kind == PRV_RECORD_STATE) {
    apply_state(session, record);
  } else if (record->kind == PRV_RECORD_MESSAGE) {
    apply_message(session, record);
  } else if (record->kind == PRV_RECORD_OTHER) {
    apply_other(session, record->text);
  } else if (record->kind == PRV_RECORD_MALFORMED) {
    report_malformed(session, record->text);
  } else {
    g_autofree char *excerpt = lv_token_dup_excerpt(record->text);
    lv_writer_problem(session->writer, "undeclared_thread",
                      _("“%s” names a thread that the header lacks; it is left out."), excerpt);
  }
}

/* An index leads to a thread, that to a track, and that to its rows. Each step is taken for all
 * records before the next, so that their waits for memory overlap. */
static void prefetch_tracks(const PrvSession *session, const PrvRecord *records, size_t n_records) {
  const PrvThread *threads[PREFETCHED_RECORDS];
  bool is_state[PREFETCHED_RECORDS];
  size_t count = 0;
  for (const PrvRecord *record = records; record < records + n_records; record++) {
    if (record->kind != PRV_RECORD_STATE && record->kind != PRV_RECORD_EVENTS)
      continue;
    is_state[count] = record->kind == PRV_RECORD_STATE;
    threads[count] = session->threads[record->thread];
    count += threads[count] != NULL;
  }
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(threads[i]);
  }
  const LvTrackWriter *tracks[PREFETCHED_RECORDS];
  for (size_t i = 0; i < count; i++) {
    tracks[i] = is_state[i] ? threads[i]->states : threads[i]->regions;
    __builtin_prefetch(tracks[i]);
    if (!is_state[i])
      prv_prefetch_calls(threads[i]);
  }
  for (size_t i = 0; i < count; i++)
    if (tracks[i])
      lv_track_writer_prefetch(tracks[i]);
}

static LvToken last_line_of(const LvChunk *chunk) {
  const char *before = memrchr(chunk->text, '\n', chunk->length - 1);
  const char *first = before ? before + 1 : chunk->text;
  return (LvToken){first, (size_t)(chunk->text + chunk->length - 1 - first)};
}

static bool apply(void *data, const LvChunk *chunk, GError **error) {
  const Worker *worker = data;
  PrvSession *session = worker->session;
  LvPlace *place = lv_writer_place(session->writer);
  const bool has_many_threads = session->input->header->n_threads > FEW_THREADS;
  const size_t unended = chunk->lacks_last_newline ? chunk->n_lines - 1 : SIZE_MAX;
  for (size_t i = 0; i < chunk->n_lines; i++) {
    if (has_many_threads && i % PREFETCHED_RECORDS == 0)
      prefetch_tracks(session, &worker->records[i], MIN(chunk->n_lines - i, PREFETCHED_RECORDS));
    place->line = chunk->first_line + i;
    if (G_UNLIKELY(i == unended) &&
        !prv_last_record_is_whole(session, &worker->records[i], last_line_of(chunk)))
      lv_report_cut_line(session->writer, "file_cut_short", last_line_of(chunk));
    else
      apply_record(session, &worker->records[i]);
  }
  return true;
}

static void decode(void *data, const LvChunk *chunk) {
  Worker *worker = data;
  worker->records = prv_decode(worker->decoder, chunk);
}

static void *new_worker(void *data) {
  PrvSession *session = data;
  Worker *worker = g_new0(Worker, 1);
  worker->session = session;
  worker->decoder = prv_decoder_new(session->input->header, session->types, session->builder);
  return worker;
}

static void free_worker(void *worker) {
  prv_decoder_free(((Worker *)worker)->decoder);
  g_free(worker);
}

static int compare_held(const void *first, const void *second) {
  return LV_COMPARE(((const HeldEvents *)first)->record.time,
                    ((const HeldEvents *)second)->record.time);
}

static void finish_thread(PrvSession *session, PrvThread *thread) {
  if (thread->held) {
    HeldEvents *events = thread->held->events.items;
    lv_scratch_sort(events, thread->held->events.n_items, sizeof *events, compare_held);
    for (uint64_t i = 0; i < thread->held->events.n_items; i++) {
      PrvRecord record = events[i].record;
      record.pairs = (const PrvPair *)thread->held->pairs.items + events[i].first_pair;
      lv_writer_place(session->writer)->line = events[i].line;
      apply_events(session, thread, &record);
    }
  }
  prv_finish_counters(session, thread);
  prv_finish_calls(session, thread);
}

/* A cut between two lines shows only in what it leaves open. */
static bool report_lost_leaves(PrvSession *session) {
  for (uint32_t i = 0; i < session->input->header->n_threads; i++) {
    if (session->threads[i] && prv_has_lost_leave(session, session->threads[i])) {
      lv_writer_problem(session->writer, "records_end_early",
                        _("The records end before the run does, so the file seems to be cut; "
                          "open calls end where the records do."));
      return true;
    }
  }
  return false;
}

bool prv_read_records(PrvSession *session, GError **error) {
  static const LvScanner scanner = {':', new_worker, free_worker, decode, apply};
  const PrvInput *input = session->input;
  if (!lv_scan_text(input->load, session->writer, input->load->path, &scanner, session, error))
    return false;
  session->lacks_its_end =
      report_lost_leaves(session) || lv_writer_has_problem(session->writer, "file_cut_short");
  if (!session->lacks_its_end)
    session->latest = MAX(session->latest, input->header->end);
  lv_writer_cover(session->writer, 0);
  lv_writer_cover(session->writer, session->latest);
  for (uint32_t i = 0; i < input->header->n_threads; i++)
    if (session->threads[i])
      finish_thread(session, session->threads[i]);
  prv_finish_teams(session);
  prv_rank_types(session);
  return true;
}
