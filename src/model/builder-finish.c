/* Turns what the builder has gathered into a frozen trace. */
#include "builder-private.h"

#include <malloc.h>

#include "link-ties.h"
#include "longest-text.h"
#include "parallel.h"
#include "summaries.h"
#include "trace-private.h"

#define MOST_JOBS 1024

typedef struct {
  LvBuilder *builder;
  LvTraceHeader *header;
  LvWriter **writers; /* one for each worker */
  size_t n_jobs;
} Finish;

static LvStoredTable store_table(LvBuilder *builder, const void *items, guint n_items,
                                 size_t size) {
  return (LvStoredTable){lv_store_copy(builder->store, items, n_items * size), n_items};
}

static LvStoredTable store_array(LvBuilder *builder, GArray *array) {
  return store_table(builder, array->data, array->len, g_array_get_element_size(array));
}

static LvStoredTable store_interned(LvBuilder *builder, const LvInterner *interner) {
  uint32_t n_refs = 0;
  const LvRef *refs = lv_interner_refs(interner, &n_refs);
  return store_table(builder, refs, n_refs, sizeof *refs);
}

static void *new_table(LvBuilder *builder, LvStoredTable *table, uint32_t n_items, size_t size) {
  *table = (LvStoredTable){lv_store_alloc(builder->store, n_items * size), n_items};
  return lv_store_base(builder->store) + table->items;
}

static void find_extent(LvBuilder *builder, LvWriter *writer) {
  for (guint i = 0; i < builder->tracks->len; i++) {
    const LvTrackWriter *track = builder->tracks->pdata[i];
    if (track->series.n_staged > 0)
      lv_writer_cover(writer, track->last_time);
  }
  for (guint i = 0; i < builder->containers->len; i++) {
    const LvTime start = g_array_index(builder->containers, LvContainer, i).start;
    if (start != LV_FROM_THE_START)
      lv_writer_cover(writer, start);
  }
  for (guint i = 0; i < builder->writers->len; i++) {
    const LvWriter *other = builder->writers->pdata[i];
    writer->earliest = MIN(writer->earliest, other->earliest);
    writer->latest = MAX(writer->latest, other->latest);
    builder->info.n_samples += other->n_samples;
  }
  builder->info.n_records += builder->info.n_samples;
  if (writer->earliest <= writer->latest) {
    builder->info.start = writer->earliest;
    builder->info.end = writer->latest;
  }
}

/* A job is a run of tracks, so that the next one's rows can be fetched while one is packed. */
static void finish_tracks(size_t job, unsigned worker, void *data) {
  const Finish *finish = data;
  const GPtrArray *all = finish->builder->tracks;
  LvTrackWriter **tracks = (LvTrackWriter **)all->pdata;
  const size_t end = (job + 1) * all->len / finish->n_jobs;
  for (size_t i = job * all->len / finish->n_jobs; i < end; i++) {
    if (i + 1 < end)
      lv_series_writer_prefetch_rows(&tracks[i + 1]->series);
    lv_writer_finish_track(finish->writers[worker], tracks[i], finish->builder->info.end);
  }
}

static int compare_tracks(const void *first, const void *second) {
  const LvTrack *a = first;
  const LvTrack *b = second;
  return a->container != b->container ? LV_COMPARE(a->container, b->container)
                                      : LV_COMPARE(a->type, b->type);
}

/* Also counts the records, and the calls of each type. */
static GArray *list_tracks(LvBuilder *builder, uint64_t *calls_of_type) {
  GArray *tracks = g_array_new(FALSE, FALSE, sizeof(LvTrack));
  for (guint i = 0; i < builder->tracks->len; i++) {
    const LvTrackWriter *written = builder->tracks->pdata[i];
    const uint64_t n_rows = written->stored.n_rows;
    if (n_rows == 0 || (written->kind == LV_KIND_STATE && written->n_calls == 0))
      continue;
    builder->info.n_states += written->n_calls;
    builder->info.n_events += written->kind == LV_KIND_EVENT ? n_rows : 0;
    builder->info.n_records += written->kind == LV_KIND_COUNTER ? 0 : n_rows;
    calls_of_type[written->type] += written->n_calls;

    LvTrack track = {written->kind, written->container, written->type, 0, written->stored, 0};
    g_array_append_val(tracks, track);
    while (written->members && track.member < written->members->len) {
      track.type = g_array_index(written->members, LvId, track.member++);
      g_array_append_val(tracks, track);
    }
  }
  g_array_sort(tracks, compare_tracks);
  return tracks;
}

/* Judged by type, so that containers which are alike show the same one. */
static bool tells_more(const LvBuilder *builder, const uint64_t *calls_of_type, LvId a, LvId b) {
  const LvType *types = (const LvType *)builder->types->data;
  return types[a].priority != types[b].priority ? types[a].priority > types[b].priority
                                                : calls_of_type[a] > calls_of_type[b];
}

static void store_tracks(Finish *finish) {
  LvBuilder *builder = finish->builder;
  g_autofree uint64_t *calls_of_type = g_new0(uint64_t, builder->types->len);
  g_autoptr(GArray) list = list_tracks(builder, calls_of_type);
  const LvTrack *tracks = (const LvTrack *)list->data;
  for (LvId i = 0; i < list->len; i++) {
    LvContainer *container = &g_array_index(builder->containers, LvContainer, tracks[i].container);
    if (container->n_tracks++ == 0)
      container->first_track = i;
    if (tracks[i].kind == LV_KIND_STATE &&
        (container->main_track == LV_NONE ||
         tells_more(builder, calls_of_type, tracks[i].type, tracks[container->main_track].type)))
      container->main_track = i;
  }
  lv_builder_drop_tracks(builder);
  finish->header->tracks = store_array(builder, list);
}

static void store_containers(Finish *finish) {
  LvBuilder *builder = finish->builder;
  LvContainer *containers = (LvContainer *)builder->containers->data;
  const LvId n_containers = builder->containers->len;
  for (LvId id = 0; id < n_containers; id++) {
    containers[id].first_child = LV_NONE;
    containers[id].start = MAX(containers[id].start, builder->info.start);
    containers[id].end = MIN(containers[id].end, builder->info.end);
  }
  for (LvId id = n_containers - 1; id > LV_ROOT; id--) {
    LvContainer *parent = &containers[containers[id].parent];
    containers[id].next_sibling = parent->first_child;
    parent->first_child = id;
    parent->n_descendants += containers[id].n_descendants + 1;
  }
  LvId *preorder = new_table(builder, &finish->header->preorder, n_containers, sizeof(LvId));
  for (LvId id = 0; id < n_containers; id++) {
    const LvContainer *container = &containers[id];
    preorder[container->position] = id;
    if (container->first_child != LV_NONE)
      containers[container->first_child].position = container->position + 1;
    if (container->next_sibling != LV_NONE)
      containers[container->next_sibling].position =
          container->position + container->n_descendants + 1;
  }
  finish->header->containers = store_array(builder, builder->containers);
}

/* Walks the call tree depth first, counting how often each name is on the stack. */
static void mark_recursion(LvPath *paths, uint32_t n_paths, const LvValue *values,
                           uint32_t n_strings) {
  g_autofree LvId *unvisited_child = g_new0(LvId, n_paths);
  g_autofree LvId *next_sibling = g_new0(LvId, n_paths);
  g_autofree uint32_t *times_open = g_new0(uint32_t, n_strings);
  for (LvId id = 1; id < n_paths; id++) {
    next_sibling[id] = unvisited_child[paths[id].parent];
    unvisited_child[paths[id].parent] = id;
  }
  for (LvId id = LV_EMPTY_PATH; id != LV_EMPTY_PATH || unvisited_child[id] != 0;) {
    const LvId child = unvisited_child[id];
    if (child == 0) {
      times_open[values[paths[id].value].name]--;
      id = paths[id].parent;
    } else {
      unvisited_child[id] = next_sibling[child];
      paths[child].is_recursive = times_open[values[paths[child].value].name]++ > 0;
      id = child;
    }
  }
}

static void store_paths(Finish *finish) {
  LvBuilder *builder = finish->builder;
  uint32_t n_paths = 0;
  const LvRef *refs = lv_interner_refs(builder->paths, &n_paths);
  LvPath *paths = new_table(builder, &finish->header->paths, n_paths, sizeof(LvPath));
  for (LvId id = 0; id < n_paths; id++) {
    const LvPathKey *key = (const LvPathKey *)(lv_store_base(builder->store) + refs[id]);
    paths[id].parent = key->parent;
    paths[id].value = key->value;
    paths[id].depth = id == LV_EMPTY_PATH ? 0 : paths[key->parent].depth + 1;
    lv_guard_admits(builder->guard, LV_LIMIT_STACK_DEPTH, paths[id].depth);
  }
  mark_recursion(paths, n_paths, (const LvValue *)builder->values->data,
                 finish->header->strings.n_items);
}

static int compare_problems(const void *first, const void *second) {
  const LvProblemCount *a = first;
  const LvProblemCount *b = second;
  if (a->place.file != b->place.file)
    return LV_COMPARE(a->place.file, b->place.file);
  return a->place.line != b->place.line ? LV_COMPARE(a->place.line, b->place.line)
                                        : strcmp(a->kind, b->kind);
}

static void store_problems(Finish *finish) {
  LvBuilder *builder = finish->builder;
  LvWriter *all = finish->writers[0];
  for (guint i = 0; i < builder->writers->len; i++) {
    const LvWriter *other = builder->writers->pdata[i];
    for (guint j = 0; j < other->problems->len && other != all; j++) {
      const LvProblemCount *found = &g_array_index(other->problems, LvProblemCount, j);
      lv_writer_add_problems(all, found->kind, found->place, found->count, found->message);
    }
  }
  g_array_sort(all->problems, compare_problems);
  LvProblem *problems =
      new_table(builder, &finish->header->problems, all->problems->len, sizeof(LvProblem));
  for (guint i = 0; i < all->problems->len; i++) {
    const LvProblemCount *found = &g_array_index(all->problems, LvProblemCount, i);
    problems[i] = (LvProblem){lv_builder_string(builder, found->kind, -1),
                              lv_builder_string(builder, found->message, -1), found->place.file,
                              found->place.line, found->count};
  }
}

/* The summaries bring the peak of memory. They lie in the store, and reuse nothing of the heap. */
static void return_freed_memory(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void lv_builder_finish(LvBuilder *builder) {
  g_autofree LvWriter **writers = g_new0(LvWriter *, lv_parallel_n_workers());
  writers[0] = lv_builder_add_writer(builder);
  for (unsigned i = 1; i < lv_parallel_n_workers(); i++)
    writers[i] = lv_builder_add_writer(builder);
  LvTraceHeader *header = (LvTraceHeader *)lv_store_base(builder->store);
  Finish finish = {.builder = builder, .header = header, .writers = writers};

  lv_builder_pair_deferred_halves(builder);
  lv_builder_finish_links(builder, writers[0]);
  find_extent(builder, writers[0]);
  finish.n_jobs = MIN(builder->tracks->len, MOST_JOBS);
  lv_parallel_for(finish.n_jobs, finish_tracks, &finish);
  builder->info.properties = lv_builder_attributes(
      builder, (const LvAttribute *)builder->properties->data, builder->properties->len);

  store_tracks(&finish);
  store_containers(&finish);
  store_problems(&finish);
  header->types = store_array(builder, builder->types);
  header->values = store_array(builder, builder->values);
  header->groups = store_array(builder, builder->groups);
  header->strings = store_interned(builder, builder->strings);
  header->attribute_lists = store_interned(builder, builder->attribute_lists);
  store_paths(&finish);
  header->info = builder->info;
  const LvTrace trace = lv_trace_view(lv_store_base(builder->store));
  header->info.longest_text = lv_measure_longest_text(&trace);
  lv_guard_admits(builder->guard, LV_LIMIT_PATH_TEXT, header->info.longest_text >> 20);
  if (builder->infers_link_ties)
    lv_link_ties_infer(&trace, writers);
  return_freed_memory();
  lv_summaries_build(builder->store);
  header->magic = LV_TRACE_MAGIC;
}
