#include "link-ties.h"

#include "links.h"
#include "parallel.h"

#define BLOCKS_PER_JOB 32
#define PREFETCHED_BYTES 256

typedef enum {
  STARTS_SEND,
  POSTS_RECEIVE,
  COMPLETES,
  N_ROLES,
} Role;

/* How well a call suits each role. */
typedef struct {
  uint8_t score[N_ROLES];
  bool posts_on_return; /* a nonblocking receive, which is timed as it ends */
} Fit;

/* The rows that a container's previous send and receive led to. */
typedef struct {
  uint64_t rows[2]; /* by whether it is the send */
} Cursor;

typedef struct {
  const LvTrace *trace;
  LvWriter *const *writers;
  Fit *fits;             /* by path */
  LvStoredSeries *steps; /* of each container's main track */
  Cursor **cursors;      /* by worker and container */
  LvSeries links;
} Inference;

static Fit fit_of(const LvTrace *trace, const LvValue *value) {
  if (value->category != LV_CATEGORY_MPI_POINT_TO_POINT)
    return (Fit){{1, 1, 1}, false};
  g_autofree char *name = g_ascii_strdown(lv_trace_string(trace, value->name), -1);
  const bool starts = strstr(name, "start") != NULL;
  const bool posts_on_return = starts || strstr(name, "irecv");
  return (Fit){{[STARTS_SEND] = 2 + (starts || strstr(name, "send")),
                [POSTS_RECEIVE] = 2 + (starts || strstr(name, "recv")),
                [COMPLETES] = 2 + !posts_on_return},
               posts_on_return};
}

/* As lv_series_seek, from a row that may be too late. Links lie near the order of time, so the
 * result is seldom more than a few rows away. */
static inline uint64_t seek(const LvSeries *steps, uint64_t from, LvTime time) {
  uint64_t block = MIN(from >> LV_BLOCK_SHIFT, steps->n_blocks - 1);
  for (uint64_t step = 1; block > 0 && steps->blocks[block].start >= time; step *= 2)
    block -= MIN(block, step);
  if (block + 1 < steps->n_blocks && steps->blocks[block + 1].start < time)
    block = lv_series_seek_block(steps, block + 1, time);
  const LvColumn times = lv_series_column(steps, block, LV_STATE_TIME);
  const uint64_t start = block << LV_BLOCK_SHIFT;
  const size_t n_rows = lv_series_block_rows(steps, block);
  size_t row = CLAMP(from, start, start + n_rows) - start;
  while (row > 0 && lv_column_get(&times, row - 1) >= time)
    row--;
  while (row < n_rows && lv_column_get(&times, row) < time)
    row++;
  return start + row;
}

/* Of calls that fit equally, a beginning takes the last and a completion the first. */
static uint32_t find_tie(const Inference *inference, uint64_t *cursor, int64_t container,
                         LvTime time, Role role) {
  const LvSeries steps = lv_series_open(inference->trace->store, inference->steps[container]);
  if (steps.n_rows == 0)
    return 0;
  const uint64_t first = *cursor = seek(&steps, *cursor, time);
  const LvId before =
      first > 0 ? lv_code_path(lv_series_get(&steps, first - 1, LV_STATE_CODE)) : LV_EMPTY_PATH;
  const Fit *best = &inference->fits[before];
  uint32_t tie = 0;
  for (uint64_t row = first; row < MIN(steps.n_rows, first + LV_BLOCK_ROWS) &&
                             lv_series_get(&steps, row, LV_STATE_TIME) == time;
       row++) {
    const int64_t code = lv_series_get(&steps, row, LV_STATE_CODE);
    const Fit *fit = &inference->fits[lv_code_path(code)];
    const bool takes_last =
        role == STARTS_SEND || (role == POSTS_RECEIVE && !best->posts_on_return);
    if (fit->score[role] + (takes_last && lv_code_enters(code)) > best->score[role]) {
      best = fit;
      tie = (uint32_t)(row - first + 1);
    }
  }
  return tie;
}

static void tie_link(const Inference *inference, Cursor *cursors, int64_t *row) {
  const int64_t sender = row[LV_LINK_SENDER];
  uint64_t *at_sender = &cursors[sender].rows[true];
  const LvTime sent = row[LV_LINK_SEND_TIME];
  row[LV_LINK_SEND_BEGUN_TIE] = find_tie(inference, at_sender, sender, sent, STARTS_SEND);
  if (row[LV_LINK_SEND_LENGTH] != 0)
    row[LV_LINK_SEND_DONE_TIE] =
        find_tie(inference, at_sender, sender, sent + row[LV_LINK_SEND_LENGTH], COMPLETES) -
        row[LV_LINK_SEND_BEGUN_TIE];

  const int64_t receiver = row[LV_LINK_RECEIVER];
  uint64_t *at_receiver = &cursors[receiver].rows[false];
  const LvTime received = sent + row[LV_LINK_FLIGHT];
  const int64_t posted = find_tie(inference, at_receiver, receiver,
                                  received - row[LV_LINK_RECEIVE_LENGTH], POSTS_RECEIVE);
  const int64_t done = find_tie(inference, at_receiver, receiver, received, COMPLETES);
  row[LV_LINK_RECEIVE_DONE_TIE] = row[LV_LINK_RECEIVE_LENGTH] == 0 ? MAX(posted, done) : done;
  row[LV_LINK_RECEIVE_BEGUN_TIE] = posted - row[LV_LINK_RECEIVE_DONE_TIE];
}

/* A container leads to a block, and that to its bytes. Each step is taken for all links before the
 * next, so that their waits for memory overlap. Inlined, or the compiler drops it as having no
 * effect. */
G_ALWAYS_INLINE static inline void prefetch_steps(const Inference *inference, const Cursor *cursors,
                                                  const LvColumn *containers, bool are_senders,
                                                  unsigned n_links) {
  const uint8_t *store = inference->trace->store;
  const LvBlock *blocks[LV_BLOCK_ROWS];
  size_t n_blocks = 0;
  for (unsigned link = 0; link < n_links; link++) {
    const int64_t container = lv_column_get(containers, link);
    const LvSeries steps = lv_series_open(store, inference->steps[container]);
    const uint64_t row = cursors[container].rows[are_senders];
    blocks[n_blocks] = steps.blocks + ((MAX(row, 1) - 1) >> LV_BLOCK_SHIFT);
    __builtin_prefetch(blocks[n_blocks]);
    n_blocks += steps.n_rows > 0;
  }
  for (size_t i = 0; i < n_blocks; i++)
    for (size_t offset = 0; offset < PREFETCHED_BYTES; offset += 64)
      __builtin_prefetch(store + blocks[i]->bytes + offset);
}

static void tie_block(const Inference *inference, unsigned worker, uint64_t block) {
  LvSlab *slab = &inference->writers[worker]->slab;
  LvColumn columns[LV_LINK_N_COLUMNS];
  for (unsigned i = 0; i < LV_LINK_N_COLUMNS; i++)
    columns[i] = lv_series_column(&inference->links, block, i);
  const unsigned n_links = lv_series_block_rows(&inference->links, block);
  prefetch_steps(inference, inference->cursors[worker], &columns[LV_LINK_SENDER], true, n_links);
  prefetch_steps(inference, inference->cursors[worker], &columns[LV_LINK_RECEIVER], false, n_links);
  LvSeriesWriter tied = {0};
  for (unsigned link = 0; link < n_links; link++) {
    int64_t row[LV_LINK_N_COLUMNS];
    for (unsigned i = 0; i < LV_LINK_N_COLUMNS; i++)
      row[i] = lv_column_get(&columns[i], link);
    tie_link(inference, inference->cursors[worker], row);
    lv_series_writer_add(&tied, slab, row, LV_LINK_N_COLUMNS);
  }
  const LvSeries written = lv_series_open(slab->base, lv_series_writer_finish(&tied, slab));
  ((LvBlock *)inference->links.blocks)[block] = written.blocks[0];
}

static void run_job(size_t first, size_t end, unsigned worker, void *data) {
  const Inference *inference = data;
  if (!inference->cursors[worker])
    inference->cursors[worker] = g_new0(Cursor, inference->trace->n_containers);
  for (uint64_t block = first; block < end; block++)
    tie_block(inference, worker, block);
}

void lv_link_ties_infer(const LvTrace *trace, LvWriter *const *writers) {
  g_autofree Fit *fits = g_new0(Fit, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    fits[path] = fit_of(trace, lv_path_top(trace, path));
  g_autofree LvStoredSeries *steps = g_new0(LvStoredSeries, trace->n_containers);
  for (LvId id = 0; id < trace->n_containers; id++)
    if (trace->containers[id].main_track != LV_NONE)
      steps[id] = trace->tracks[trace->containers[id].main_track].series;
  g_autofree Cursor **cursors = g_new0(Cursor *, lv_parallel_n_workers());
  for (int link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++) {
    Inference inference = {
        trace, writers, fits,
        steps, cursors, lv_series_open(trace->store, trace->info.links[link_class].series)};
    lv_parallel_for_ranges(inference.links.n_blocks, BLOCKS_PER_JOB, run_job, &inference);
  }
  for (unsigned worker = 0; worker < lv_parallel_n_workers(); worker++)
    g_free(cursors[worker]);
}
