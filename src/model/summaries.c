#include "summaries.h"

#include "parallel.h"
#include "trace-private.h"

typedef struct {
  LvPathTotals totals;
  LvSlab slab;
} Worker;

typedef struct {
  LvTraceHeader *header;
  LvTrace trace;
  LvTrack *tracks;
  Worker *workers;
} Build;

/* The link sets come first, being the longest jobs. */
static void summarise(size_t item, unsigned worker_index, void *data) {
  Build *build = data;
  Worker *worker = &build->workers[worker_index];
  if (item < LV_N_LINK_CLASSES) {
    lv_link_summary_build(&build->header->info.links[item], build->trace.n_containers,
                          &worker->slab);
    return;
  }
  LvTrack *track = &build->tracks[item - LV_N_LINK_CLASSES];
  if (track->kind == LV_KIND_STATE)
    track->summary = lv_state_summary_build(&build->trace, track, &worker->totals, &worker->slab);
  else if (track->kind == LV_KIND_COUNTER)
    track->summary = lv_counter_summary_build(&build->trace, track, &worker->slab);
}

void lv_summaries_build(LvStore *store) {
  const unsigned n_workers = lv_parallel_n_workers();
  uint8_t *base = lv_store_base(store);
  LvTraceHeader *header = (LvTraceHeader *)base;
  Build build = {header, lv_trace_view(base), (LvTrack *)(base + header->tracks.items),
                 g_aligned_alloc(n_workers, sizeof(Worker), _Alignof(Worker))};
  for (unsigned i = 0; i < n_workers; i++) {
    lv_path_totals_init(&build.workers[i].totals, &build.trace);
    build.workers[i].slab = lv_slab_new(store);
  }
  lv_parallel_for(LV_N_LINK_CLASSES + (size_t)build.trace.n_tracks, summarise, &build);
  for (unsigned i = 0; i < n_workers; i++)
    lv_path_totals_clear(&build.workers[i].totals);
  g_aligned_free(build.workers);
}
