/* Infers the collectives that have calls but no records. All are taken to be on the world
 * communicator, so the k-th calls of one operation meet, unless counts, order or times contradict
 * that; then no call of that operation meets. */
#include "analysis/radix-sort.h"
#include "analysis/waiting/graph-draft.h"
#include "model/state-track.h"

#define FEWEST_INSTANCES_FOR_SKEW 8
#define SKEW_CONTRAST 10 /* how much more the steps must vary in time than between the ranks */

/* The calls of one name. */
typedef struct {
  LvCallKind call;
  uint64_t n_calls;
  uint32_t n_ranks;  /* that call it */
  uint32_t per_rank; /* the most on any of them */
  uint32_t rank;     /* the last that was seen to call it, and how often */
  uint32_t count;
  bool is_refuted;
} Operation;

typedef struct {
  LvGraphDraft *draft;
  GArray *operations;
  uint32_t *operation_of_path; /* plus 1 */
  GHashTable *by_name;
  LvPart *parts; /* by rank, then in order of time; `sequence` is the operation for now */
  uint64_t n_parts;
  uint32_t n_ranks;
} World;

static Operation *operation_at(const World *world, uint32_t index) {
  return &g_array_index(world->operations, Operation, index);
}

static uint32_t find_operation(World *world, const LvStop *stop) {
  uint32_t *known = &world->operation_of_path[stop->path];
  if (*known != 0)
    return *known - 1;
  const LvTrace *trace = world->draft->trace;
  /* MPI_Init and MPI_Init_thread meet each other. */
  void *name =
      GUINT_TO_POINTER(stop->call == LV_CALL_INIT ? LV_NONE : lv_path_top(trace, stop->path)->name);
  *known = GPOINTER_TO_UINT(g_hash_table_lookup(world->by_name, name));
  if (*known == 0) {
    const Operation operation = {.call = stop->call, .rank = LV_NONE};
    *known = g_array_append_val(world->operations, operation)->len;
    g_hash_table_insert(world->by_name, name, GUINT_TO_POINTER(*known));
  }
  return *known - 1;
}

static uint64_t number_in_name(const LvTrace *trace, LvId container) {
  const char *name = lv_container_name(trace, container);
  return g_ascii_strtoull(name + strcspn(name, "0123456789"), NULL, 10);
}

/* A call may have a field “Root”, with a rank's number or name. */
static bool names_itself_root(const LvTrace *trace, const LvStop *stop) {
  const LvContainer *container = &trace->containers[stop->container];
  const LvSeries series = lv_track_series(trace, &trace->tracks[container->main_track]);
  const bool tells_end = !lv_code_enters(lv_series_get(&series, stop->end_row, LV_STATE_CODE));
  for (int side = 0; side < 1 + tells_end; side++) {
    const LvId list = (LvId)lv_series_get(&series, side == 0 ? stop->begin_row : stop->end_row,
                                          LV_STATE_ATTRIBUTES);
    const LvAttribute *root = lv_trace_find_attribute(trace, list, "root");
    if (root == NULL)
      continue;
    g_autofree char *text = lv_trace_dup_attribute_text(trace, root);
    guint64 number = 0;
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &number, NULL)
               ? number == number_in_name(trace, stop->container)
               : g_str_equal(text, lv_trace_string(trace, container->name));
  }
  return false;
}

static void add_call(World *world, uint32_t stop, uint32_t rank) {
  const uint32_t index = find_operation(world, &world->draft->stops[stop]);
  Operation *operation = operation_at(world, index);
  if (operation->rank != rank) {
    operation->rank = rank;
    operation->count = 0;
    operation->n_ranks++;
  }
  const bool is_root =
      (operation->call == LV_CALL_ONE_TO_ALL || operation->call == LV_CALL_ALL_TO_ONE) &&
      !world->draft->stops[stop].is_point &&
      names_itself_root(world->draft->trace, &world->draft->stops[stop]);
  world->parts[world->n_parts++] = (LvPart){index,
                                            operation->count++,
                                            rank,
                                            stop,
                                            stop,
                                            lv_meeting_kind_of_call(operation->call),
                                            LV_PART_IS_INFERRED | (is_root ? LV_PART_IS_ROOT : 0)};
  operation->n_calls++;
  operation->per_rank = MAX(operation->per_rank, operation->count);
}

/* Ranks are named by their numbers, but may be listed by host. */
static LvSortEntry *list_ranks(const LvGraphDraft *draft, uint32_t *n_threads) {
  const LvTrace *trace = draft->trace;
  LvSortEntry *threads = g_new(LvSortEntry, trace->n_containers);
  for (uint32_t position = 0; position < trace->n_containers; position++) {
    const LvId id = trace->preorder[position];
    if (draft->first_stop[id + 1] > draft->first_stop[id])
      threads[(*n_threads)++] = (LvSortEntry){number_in_name(trace, id), id};
  }
  lv_radix_sort(threads, *n_threads);
  return threads;
}

static void list_calls(World *world) {
  LvGraphDraft *draft = world->draft;
  uint32_t n_threads = 0;
  g_autofree LvSortEntry *threads = list_ranks(draft, &n_threads);
  uint32_t n_with_init = 0;
  uint32_t n_with_mpi = 0;
  for (uint32_t rank = 0; rank < n_threads; rank++) {
    const LvId id = (LvId)threads[rank].index;
    uint32_t seen = 0;
    for (uint32_t stop = draft->first_stop[id]; stop < draft->first_stop[id + 1]; stop++) {
      const LvCallKind call = draft->stops[stop].call;
      seen |= 1U << call;
      if (lv_call_is_collective(call) && !(draft->marks[stop] & LV_MARK_IS_RECORDED))
        add_call(world, stop, rank);
    }
    n_with_init += seen >> LV_CALL_INIT & 1;
    n_with_mpi += (seen & ~(1U << LV_CALL_NONE | 1U << LV_CALL_OMP_BARRIER)) != 0;
  }
  /* Only one thread of a process initialises MPI. */
  world->n_ranks = n_with_init > 1 ? n_with_init : n_with_mpi;
}

static bool frames_run(const Operation *operation) {
  return operation->call == LV_CALL_INIT || operation->call == LV_CALL_FINALIZE;
}

static void check_counts(const World *world) {
  for (guint i = 0; i < world->operations->len; i++) {
    Operation *operation = operation_at(world, i);
    operation->is_refuted =
        operation->call == LV_CALL_NONBLOCKING_COLLECTIVE ||
        operation->n_calls != (uint64_t)operation->n_ranks * operation->per_rank ||
        (operation->n_ranks != world->n_ranks && !frames_run(operation));
  }
}

static bool needs_all(const Operation *operation) {
  return operation->call == LV_CALL_BARRIER || operation->call == LV_CALL_ALL_TO_ALL;
}

/* Ranks that leave each barrier together take the same uneven steps from one to the next, whatever
 * their clocks read. Those on different communicators do not. */
static bool keep_in_step(const World *world) {
  lv_autoscratch LvTime *steps = lv_scratch_new(LvTime, world->n_parts); /* of the first rank */
  uint32_t n_steps = 0;
  double unevenness = 0;
  const LvPart *end = world->parts + world->n_parts;
  for (const LvPart *part = world->parts; part < end;) {
    const bool is_first = n_steps == 0;
    uint32_t count = 0;
    LvTime last = 0;
    double difference = 0;
    for (const uint32_t rank = part->rank; part < end && part->rank == rank; part++) {
      const Operation *operation = operation_at(world, part->sequence);
      if (!needs_all(operation) || operation->is_refuted)
        continue;
      const LvTime left = world->draft->spans[part->first_stop].end;
      if (is_first) {
        steps[n_steps++] = left - last;
        unevenness += count > 1 ? (double)ABS(steps[count] - steps[count - 1]) : 0;
      } else if (count > 0) {
        difference += (double)ABS(left - last - steps[count]);
      }
      last = left;
      count++;
    }
    if (count > 0 && difference * SKEW_CONTRAST >= unevenness)
      return false;
  }
  return n_steps >= FEWEST_INSTANCES_FOR_SKEW;
}

/* Nobody leaves a barrier before the last has come. Clocks that are known to disagree are given
 * the benefit of the doubt, unless the program makes communicators. */
static void check_times(const World *world) {
  LvGraphDraft *draft = world->draft;
  g_autofree uint64_t *first = g_new0(uint64_t, world->operations->len + 1);
  bool makes_communicators = false;
  for (guint i = 0; i < world->operations->len; i++) {
    first[i + 1] = first[i] + operation_at(world, i)->per_rank;
    makes_communicators |= operation_at(world, i)->call == LV_CALL_COMMUNICATOR;
  }
  if (!makes_communicators && !lv_draft_trusts_times(draft))
    return;
  lv_autoscratch LvSpan *shared = lv_scratch_new(LvSpan, first[world->operations->len]);
  for (uint64_t i = 0; i < first[world->operations->len]; i++)
    shared[i] = (LvSpan){INT64_MIN, INT64_MAX};
  bool may_be_skewed = !makes_communicators;
  for (const LvPart *part = world->parts; part < world->parts + world->n_parts; part++) {
    Operation *operation = operation_at(world, part->sequence);
    LvSpan *span = &shared[first[part->sequence] + part->instance];
    span->begin = MAX(span->begin, draft->spans[part->first_stop].begin);
    span->end = MIN(span->end, draft->spans[part->first_stop].end);
    if (operation->is_refuted || !needs_all(operation) || span->end >= span->begin)
      continue;
    draft->is_skewed = may_be_skewed && keep_in_step(world);
    if (draft->is_skewed)
      return;
    may_be_skewed = false;
    operation->is_refuted = true;
  }
}

static bool is_ordered(const World *world, const LvPart *part) {
  const Operation *operation = operation_at(world, part->sequence);
  return !operation->is_refuted && !frames_run(operation);
}

/* All ranks call the collectives of one communicator in one order. Returns whether they do. */
static bool check_order(const World *world) {
  const LvPart *end = world->parts + world->n_parts;
  const LvPart *first = world->parts;
  while (first < end && !is_ordered(world, first))
    first++;
  const LvPart *model = first;
  for (const LvPart *part = first; part < end; part++) {
    if (part > first && part->rank != part[-1].rank)
      model = first;
    if (!is_ordered(world, part))
      continue;
    while (!is_ordered(world, model))
      model++;
    if (model->sequence != part->sequence) {
      operation_at(world, model->sequence)->is_refuted = true;
      operation_at(world, part->sequence)->is_refuted = true;
      return false;
    }
    model++;
  }
  return true;
}

/* Once another communicator is in use, only what the times have confirmed can stay. */
static void drop_unconfirmed(const World *world) {
  bool has_others = false;
  for (guint i = 0; i < world->operations->len; i++) {
    const Operation *operation = operation_at(world, i);
    has_others |= operation->is_refuted && operation->call >= LV_CALL_BARRIER &&
                  operation->call != LV_CALL_NONBLOCKING_COLLECTIVE;
  }
  for (guint i = 0; i < world->operations->len && has_others; i++) {
    Operation *operation = operation_at(world, i);
    operation->is_refuted |= !needs_all(operation) && !frames_run(operation);
  }
}

void lv_draft_infer_collectives(LvGraphDraft *draft) {
  g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(Operation));
  g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
  g_autofree uint32_t *operation_of_path = g_new0(uint32_t, draft->trace->n_paths);
  World world = {draft, operations, operation_of_path, by_name, draft->parts + draft->n_parts,
                 0,     0};
  list_calls(&world);
  if (world.n_ranks < 2)
    return;
  check_counts(&world);
  check_times(&world);
  while (!check_order(&world))
    continue;
  drop_unconfirmed(&world);

  for (guint i = 0; i < operations->len; i++) {
    const Operation *operation = operation_at(&world, i);
    if (operation->is_refuted && operation->call != LV_CALL_COMMUNICATOR)
      lv_draft_doubt(draft, LV_GAP_COMMUNICATORS, operation->n_calls,
                     lv_meeting_kind_of_call(operation->call));
  }
  for (LvPart *part = world.parts; part < world.parts + world.n_parts; part++)
    part->sequence = operation_at(&world, part->sequence)->is_refuted
                         ? LV_NONE
                         : draft->n_sequences + part->sequence;
  draft->n_parts += world.n_parts;
  draft->n_sequences += operations->len;
}
