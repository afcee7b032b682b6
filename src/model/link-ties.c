#include "link-ties.h"

#include "links.h"
#include "parallel.h"

#define BLOCKS_PER_JOB 32
/* Links lie near the order of time, so a search starts a little before the previous result. */
#define ROWS_BACK 12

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

typedef struct {
  const LvTrace *trace;
  LvWriter *const *writers;
  Fit *fits;          /* by path */
  uint64_t **cursors; /* by worker and container */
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

/* Of calls that fit equally, a beginning takes the last and a completion the first. */
static uint32_t find_tie(const Inference *inference, uint64_t *cursors, int64_t container,
                         LvTime time, Role role) {
  const LvTrace *trace = inference->trace;
  const LvId track = trace->containers[container].main_track;
  if (track == LV_NONE)
    return 0;
  const LvSeries steps = lv_track_series(trace, &trace->tracks[track]);
  uint64_t from = MAX(cursors[container], ROWS_BACK) - ROWS_BACK;
  if (lv_series_get(&steps, from, LV_STATE_TIME) >= time)
    from = 0;
  const uint64_t first = cursors[container] = lv_series_seek(&steps, from, time);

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

static void tie_link(const Inference *inference, uint64_t *cursors, int64_t *row) {
  const int64_t sender = row[LV_LINK_SENDER];
  const LvTime sent = row[LV_LINK_SEND_TIME];
  row[LV_LINK_SEND_BEGUN_TIE] = find_tie(inference, cursors, sender, sent, STARTS_SEND);
  if (row[LV_LINK_SEND_LENGTH] != 0)
    row[LV_LINK_SEND_DONE_TIE] =
        find_tie(inference, cursors, sender, sent + row[LV_LINK_SEND_LENGTH], COMPLETES) -
        row[LV_LINK_SEND_BEGUN_TIE];

  const int64_t receiver = row[LV_LINK_RECEIVER];
  const LvTime received = sent + row[LV_LINK_FLIGHT];
  const int64_t posted =
      find_tie(inference, cursors, receiver, received - row[LV_LINK_RECEIVE_LENGTH], POSTS_RECEIVE);
  const int64_t done = find_tie(inference, cursors, receiver, received, COMPLETES);
  row[LV_LINK_RECEIVE_DONE_TIE] = row[LV_LINK_RECEIVE_LENGTH] == 0 ? MAX(posted, done) : done;
  row[LV_LINK_RECEIVE_BEGUN_TIE] = posted - row[LV_LINK_RECEIVE_DONE_TIE];
}

static void tie_block(const Inference *inference, unsigned worker, uint64_t block) {
  LvSlab *slab = &inference->writers[worker]->slab;
  LvColumn columns[LV_LINK_N_COLUMNS];
  for (unsigned i = 0; i < LV_LINK_N_COLUMNS; i++)
    columns[i] = lv_series_column(&inference->links, block, i);
  LvSeriesWriter tied = {0};
  for (unsigned link = 0; link < lv_series_block_rows(&inference->links, block); link++) {
    int64_t row[LV_LINK_N_COLUMNS];
    for (unsigned i = 0; i < LV_LINK_N_COLUMNS; i++)
      row[i] = lv_column_get(&columns[i], link);
    tie_link(inference, inference->cursors[worker], row);
    lv_series_writer_add(&tied, slab, row, LV_LINK_N_COLUMNS);
  }
  const LvSeries written = lv_series_open(slab->base, lv_series_writer_finish(&tied, slab));
  ((LvBlock *)inference->links.blocks)[block] = written.blocks[0];
}

static void run_job(size_t job, unsigned worker, void *data) {
  const Inference *inference = data;
  if (!inference->cursors[worker])
    inference->cursors[worker] = g_new0(uint64_t, inference->trace->n_containers);
  const uint64_t end = MIN((job + 1) * BLOCKS_PER_JOB, inference->links.n_blocks);
  for (uint64_t block = job * BLOCKS_PER_JOB; block < end; block++)
    tie_block(inference, worker, block);
}

void lv_link_ties_infer(const LvTrace *trace, LvWriter *const *writers) {
  g_autofree Fit *fits = g_new0(Fit, trace->n_paths);
  for (LvId path = 1; path < trace->n_paths; path++)
    fits[path] = fit_of(trace, &trace->values[trace->paths[path].value]);
  g_autofree uint64_t **cursors = g_new0(uint64_t *, lv_parallel_n_workers());
  for (int link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++) {
    Inference inference = {trace, writers, fits, cursors,
                           lv_series_open(trace->store, trace->info.links[link_class].series)};
    lv_parallel_for((inference.links.n_blocks + BLOCKS_PER_JOB - 1) / BLOCKS_PER_JOB, run_job,
                    &inference);
  }
  for (unsigned worker = 0; worker < lv_parallel_n_workers(); worker++)
    g_free(cursors[worker]);
}
