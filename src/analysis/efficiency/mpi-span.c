#include "analysis/efficiency/mpi-span.h"

/* Flags the call paths that end in a call of this name. NULL if none does. */
static bool *find_paths(const LvUseful *useful, const char *pattern) {
  const LvTrace *trace = useful->trace;
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
  bool *flags = NULL;
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvPath *path = &trace->paths[id];
    if (!useful->is_in_mpi[id] || useful->is_in_mpi[path->parent] ||
        trace->values[path->value].category != LV_CATEGORY_MPI_OTHER ||
        !g_regex_match(regex, lv_trace_string(trace, trace->values[path->value].name), 0, NULL))
      continue;
    flags = flags ?: g_new0(bool, trace->n_paths);
    flags[id] = true;
  }
  return flags;
}

static bool find_call(const LvStateTrack *states, const bool *paths, bool is_backwards,
                      LvCall *call) {
  const uint64_t n_rows = states->series.n_rows;
  for (uint64_t i = 0; paths != NULL && i < n_rows; i++) {
    const uint64_t row = is_backwards ? n_rows - 1 - i : i;
    const LvId path = lv_state_track_path(states, row);
    if (paths[path]) {
      *call = lv_state_track_call(states, row, states->trace->paths[path].depth);
      return true;
    }
  }
  return false;
}

LvMpiSpan lv_mpi_span_find(const LvUseful *useful) {
  const LvTrace *trace = useful->trace;
  g_autofree bool *inits = find_paths(useful, "^p?mpi_init(_thread)?_*$");
  g_autofree bool *finalizes = find_paths(useful, "^p?mpi_finalize_*$");
  LvMpiSpan span = {.from = trace->info.start, .to = trace->info.end};
  for (uint32_t rank = 0; rank < useful->n_ranks; rank++) {
    LvStateTrack states;
    lv_state_track_init(&states, trace, useful->threads[useful->ranks[rank].first_thread].calls);
    LvCall call;
    if (find_call(&states, inits, false, &call)) {
      span.from = span.has_init ? MIN(span.from, call.end) : call.end;
      span.has_init = true;
    }
    if (find_call(&states, finalizes, true, &call)) {
      span.to = span.has_finalize ? MAX(span.to, call.begin) : call.begin;
      span.has_finalize = true;
    }
  }
  return span;
}
