/* The Region stack: calls of all types in one, and the collectives and I/O operations among them.
 */
#include "session.h"

#include <glib/gi18n-lib.h>

#include "model/parallel.h"

struct PrvCall {
  const PrvEventType *type;
  LvMoment begun;
  LvTime left; /* LV_STILL_OPEN, unless it waits for a call above it to end */
  LvId value;
  LvId attributes;
  bool closes_file;
  uint32_t known; /* a bit for each detail */
  uint64_t details[PRV_N_DETAILS];
};

static bool knows(const PrvCall *call, PrvDetail detail) {
  return call->known >> detail & 1;
}

static int64_t bytes_of(const PrvCall *call, PrvDetail detail) {
  return knows(call, detail) ? MAX((int64_t)call->details[detail], LV_UNKNOWN) : LV_UNKNOWN;
}

static void write_collective(PrvSession *session, const PrvThread *thread, const PrvCall *call,
                             LvMoment done) {
  const uint32_t task = session->objects.task_of_thread[thread->index];
  const LvId member = session->objects.tasks[task];
  const LvCollective collective = {
      .begun = call->begun,
      .done = done,
      .value = call->value,
      .pattern = g_array_index(session->patterns, LvCollectivePattern, call->value),
      .caller = thread->container,
      .group = knows(call, PRV_COMMUNICATOR)
                   ? prv_find_communicator(session, task, call->details[PRV_COMMUNICATOR])
                   : LV_NONE,
      .root = knows(call, PRV_IS_ROOT) && call->details[PRV_IS_ROOT] != 0 ? member : LV_NONE,
      .sent = bytes_of(call, PRV_SENT),
      .received = bytes_of(call, PRV_RECEIVED)};
  lv_writer_collective(session->writer, prv_track(session, member, session->collective_type),
                       &collective);
}

/* Only the call that opens a file names it; later ones give its descriptor. */
static LvId find_file(PrvSession *session, const PrvThread *thread, const PrvCall *call) {
  LvId file = LV_EMPTY_STRING;
  if (knows(call, PRV_FILE) && call->details[PRV_FILE] != 0) {
    const PrvPcfType *names = prv_pcf_type(session->input->pcf, PRV_FILE_NAME_TYPE);
    file = lv_builder_string(session->builder, prv_pcf_value(names, call->details[PRV_FILE]) ?: "",
                             -1);
  }
  if (!knows(call, PRV_DESCRIPTOR))
    return file;
  const uint32_t task = session->objects.task_of_thread[thread->index];
  void *key = PRV_KEY((uint64_t)task << 32 | (uint32_t)(call->details[PRV_DESCRIPTOR] + task * 64));
  if (knows(call, PRV_FILE))
    g_hash_table_insert(session->open_files, key, GUINT_TO_POINTER(file));
  file = GPOINTER_TO_UINT(g_hash_table_lookup(session->open_files, key));
  if (call->closes_file)
    g_hash_table_remove(session->open_files, key);
  return file;
}

/* Writes what a call is beyond a state. */
static void complete(PrvSession *session, const PrvThread *thread, const PrvCall *call,
                     LvTime time) {
  const PrvRole role = call->type->rule.role;
  if (role != PRV_FORK && role != PRV_OUTLINED && role < PRV_COLLECTIVE)
    return;
  const LvMoment done = lv_track_writer_moment(thread->regions, time);
  if (role == PRV_COLLECTIVE) {
    write_collective(session, thread, call, done);
  } else if (role == PRV_MPI_IO || role == PRV_POSIX_IO) {
    const LvIoOperation operation = {call->begun, done, call->value,
                                     find_file(session, thread, call), bytes_of(call, PRV_BYTES)};
    lv_writer_io(session->writer, prv_track(session, thread->container, session->io_type),
                 &operation);
  } else {
    const PrvTeamSpan span = {call->begun, done, session->objects.task_of_thread[thread->index],
                              thread->index, role == PRV_FORK};
    *lv_scratch_list_add(&session->team_spans, PrvTeamSpan, 1) = span;
  }
}

static void pop(PrvSession *session, PrvThread *thread, LvTime time) {
  complete(session, thread, &thread->calls[--thread->depth], time);
  lv_writer_pop(session->writer, thread->regions, time, LV_NO_ATTRIBUTES);
}

/* `depth` is where a search from the top has ended. */
static void count_search(PrvSession *session, PrvThread *thread, uint32_t depth) {
  if (!lv_builder_admits_walk(session->builder, thread->depth - depth))
    thread->last_call = INT64_MAX; /* so that its further calls are skipped */
}

/* A leave without its call is normal: cut traces begin with some, and Extrae repeats others. */
static void leave(PrvSession *session, PrvThread *thread, const PrvEventType *type, LvTime time) {
  if (type->open_bit & ~thread->open_bits)
    return;
  thread->open_bits &= ~type->open_bit;
  uint32_t depth = thread->depth;
  while (depth > 0 &&
         (thread->calls[depth - 1].type != type || thread->calls[depth - 1].left != LV_STILL_OPEN))
    depth--;
  count_search(session, thread, depth);
  if (depth > 0)
    thread->calls[depth - 1].left = time;
  while (thread->depth > 0 && thread->calls[thread->depth - 1].left != LV_STILL_OPEN) {
    const PrvCall *call = &thread->calls[thread->depth - 1];
    if (G_UNLIKELY(call->left < time) && call->type->rule.role != PRV_FRAME)
      lv_writer_problem(session->writer, "crossing_calls",
                        _("A call ends before one that it made; it lasts until that one ends."));
    pop(session, thread, time);
  }
}

/* A call that does not nest ends the one before it. All MPI calls count as one type in that. */
static void leave_predecessor(PrvSession *session, PrvThread *thread, const PrvEventType *type,
                              LvTime time) {
  const uint64_t bits =
      thread->open_bits & (type->open_bit & PRV_MPI_BITS ? PRV_MPI_BITS : type->open_bit);
  if (bits == 0)
    return;
  uint32_t depth = thread->depth;
  while (depth > 0 && !(thread->calls[depth - 1].type->open_bit & bits))
    depth--;
  count_search(session, thread, depth);
  if (depth > 0)
    leave(session, thread, thread->calls[depth - 1].type, time);
}

static bool is_close(const PrvPair *pair) {
  g_autofree char *name = prv_dup_value_name(pair);
  return g_str_has_suffix(name, "close");
}

static PrvCall *enter(PrvSession *session, PrvThread *thread, const PrvPair *pair, LvTime time,
                      LvId source, LvId attributes) {
  if (G_UNLIKELY(thread->depth == thread->most_calls)) {
    const size_t size = thread->most_calls * sizeof(PrvCall);
    thread->most_calls = MAX(4, 2 * thread->most_calls);
    thread->calls =
        lv_pool_grow(session->pool, thread->calls, size, thread->most_calls * sizeof(PrvCall));
  }
  PrvCall *call = &thread->calls[thread->depth++];
  call->type = pair->type;
  call->left = LV_STILL_OPEN;
  call->value = prv_value(session, pair, source);
  call->attributes = attributes;
  call->known = 0;
  call->closes_file = pair->type->rule.role == PRV_POSIX_IO && is_close(pair);
  lv_writer_push(session->writer, thread->regions, time, call->value, attributes);
  call->begun = lv_track_writer_moment(thread->regions, time);
  thread->open_bits |= pair->type->open_bit;
  return call;
}

/* The cutter drops the event that begins the application, and so all time between its calls. */
static void begin_stack(PrvSession *session, PrvThread *thread, const PrvPair *first, LvTime time) {
  thread->regions = lv_writer_track(session->writer, thread->container, session->region_type);
  const uint32_t task = session->objects.task_of_thread[thread->index];
  const PrvPair application = {prv_event_types_get(session->types, PRV_APPLICATION_TYPE), 1, false};
  thread->is_in_implied_application =
      session->is_cut && application.type->rule.role == PRV_FRAME &&
      (first->type != application.type || first->value == 0) &&
      g_array_index(session->input->header->tasks, PrvTask, task).first_thread == thread->index;
  if (thread->is_in_implied_application)
    enter(session, thread, &application, MIN(time, thread->first_state), LV_NO_ATTRIBUTES,
          LV_NO_ATTRIBUTES);
}

LvId prv_source(PrvSession *session, const PrvPair *pair) {
  if (pair->value > UINT32_MAX)
    return LV_NO_ATTRIBUTES;
  void *key = PRV_KEY(pair->type->number << 32 | pair->value);
  void *attributes = NULL;
  if (!g_hash_table_lookup_extended(session->sources, key, NULL, &attributes)) {
    attributes = GUINT_TO_POINTER(prv_intern_notes(session->builder, pair, 1));
    g_hash_table_insert(session->sources, key, attributes);
  }
  return GPOINTER_TO_UINT(attributes);
}

/* The first value stays: the cutter follows it with a 0. */
static void set_detail(PrvCall *call, const PrvPair *pair) {
  const PrvRule *rule = &pair->type->rule;
  if (rule->role != call->type->rule.role || knows(call, rule->detail))
    return;
  call->known |= 1U << rule->detail;
  call->details[rule->detail] = pair->value;
}

/* The pairs that go with a call are those up to the next call; the first also takes all before. */
static void find_companions(const PrvRecord *record, const PrvPair *call, const PrvPair **first,
                            const PrvPair **end) {
  *first = call;
  while (*first > record->pairs && (*first)[-1].type->rule.meaning != PRV_CALL)
    --*first;
  if (*first > record->pairs)
    *first = call;
  *end = call + 1;
  while (*end < record->pairs + record->n_pairs && (*end)->type->rule.meaning != PRV_CALL)
    ++*end;
}

static void enter_with_companions(PrvSession *session, PrvThread *thread, const PrvRecord *record,
                                  const PrvPair *pair) {
  const PrvPair *first = NULL;
  const PrvPair *end = NULL;
  find_companions(record, pair, &first, &end);
  LvId source = LV_NO_ATTRIBUTES;
  for (const PrvPair *other = first; other < end; other++)
    if (other->type->number == pair->type->number + PRV_SOURCE_OFFSET &&
        other->type->rule.meaning == PRV_SOURCE)
      source = prv_source(session, other);
  PrvCall *call = enter(session, thread, pair, record->time, source, source ?: record->notes);
  for (const PrvPair *other = first; other < pair; other++)
    if (other->type->rule.meaning == PRV_DETAIL)
      set_detail(call, other);
}

bool prv_apply_call(PrvSession *session, PrvThread *thread, const PrvRecord *record,
                    const PrvPair *pair) {
  const PrvEventType *type = pair->type;
  if (G_UNLIKELY(!thread->regions))
    begin_stack(session, thread, pair, record->time);
  if (G_UNLIKELY(record->time < thread->last_call)) {
    if (thread->last_call != INT64_MAX)
      g_array_append_val(session->disordered, thread->index);
    thread->last_call = INT64_MAX;
    return true;
  }
  thread->last_call = record->time;

  /* Holding a lock is the program's own work. */
  const bool enters =
      pair->value != 0 && (type->rule.role != PRV_LOCK || pair->value != PRV_LOCK_TAKEN);
  if (!enters) {
    leave(session, thread, type, record->time);
    return false;
  }
  leave_predecessor(session, thread, type, record->time);
  session->has_call_stack |= type->rule.role != PRV_FRAME;
  if (type->rule.role == PRV_MPI)
    enter(session, thread, pair, record->time, LV_NO_ATTRIBUTES, record->notes);
  else
    enter_with_companions(session, thread, record, pair);
  return true;
}

void prv_prefetch_calls(const PrvThread *thread) {
  if (!thread->calls)
    return;
  const char *end = (const char *)(thread->calls + MIN(thread->depth + 1, thread->most_calls));
  /* Leaving a call also looks at the one below it. */
  for (const char *line = (const char *)(thread->calls + thread->depth - MIN(thread->depth, 2));
       line < end; line += LV_CACHE_LINE)
    __builtin_prefetch(line, 1);
}

void prv_apply_detail(PrvThread *thread, const PrvPair *pair) {
  if (thread->depth > 0)
    set_detail(&thread->calls[thread->depth - 1], pair);
}

void prv_amend_call(PrvSession *session, PrvThread *thread, LvTime time, LvId attributes) {
  if (thread->depth == 0)
    return;
  PrvCall *call = &thread->calls[thread->depth - 1];
  if (call->attributes != LV_NO_ATTRIBUTES || call->begun.time != time ||
      lv_track_writer_moment(thread->regions, time).tie != call->begun.tie ||
      thread->last_call != time)
    return;
  call->attributes = attributes;
  lv_writer_amend_step(session->writer, thread->regions, attributes);
}

bool prv_has_lost_leave(const PrvSession *session, const PrvThread *thread) {
  if (thread->depth == 0 || thread->calls[0].left != LV_STILL_OPEN)
    return false;
  return (thread->states && session->latest < session->input->header->end) ||
         (!session->is_cut && thread->calls[0].type->number == PRV_APPLICATION_TYPE);
}

/* Until when a thread's open calls are sure to have lasted, in a file that lacks its end. */
static LvTime last_known_time(const PrvSession *session, const PrvThread *thread) {
  const LvTime covered = thread->states ? thread->last_state : INT64_MAX;
  return MAX(thread->last_call, MIN(covered, session->latest_begin));
}

/* The builder closes the states that stay open. */
void prv_finish_calls(PrvSession *session, PrvThread *thread) {
  if (thread->last_call == INT64_MAX)
    return;
  while (session->lacks_its_end && thread->depth > 0)
    pop(session, thread, last_known_time(session, thread));
  if (thread->is_in_implied_application && thread->depth == 1 &&
      thread->calls[0].type->number == PRV_APPLICATION_TYPE && thread->states)
    pop(session, thread, MAX(thread->last_call, MIN(thread->last_state, session->latest)));
  for (uint32_t i = thread->depth; i-- > 0;)
    complete(session, thread, &thread->calls[i], session->latest);
}
