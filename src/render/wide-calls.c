#include "render/wide-calls.h"

/* Probes `width` apart meet every such call. A call is no wider than its caller, so a probe ends at
 * the first narrow one. */
void lv_wide_calls_foreach(const LvStateTrack *states, LvTime from, LvTime to, LvTime width,
                           uint32_t first_depth, uint32_t last_depth, LvCallFunc visit,
                           void *data) {
  const uint32_t n_depths = last_depth - first_depth + 1;
  g_autofree LvTime *ends = g_new(LvTime, n_depths); /* of the last call visited */
  for (uint32_t i = 0; i < n_depths; i++)
    ends[i] = from;
  for (LvTime probe = from; probe < to; probe += MIN(width, to - probe)) {
    uint64_t row = 0;
    if (!lv_state_track_row_at(states, probe, &row))
      continue;
    const uint32_t deepest =
        MIN(states->trace->paths[lv_state_track_path(states, row)].depth, last_depth);
    for (uint32_t depth = first_depth; depth <= deepest; depth++) {
      if (probe < ends[depth - first_depth])
        continue;
      const LvCall call = lv_state_track_call(states, row, depth);
      if (MIN(call.end, to) - MAX(call.begin, from) < width)
        break;
      ends[depth - first_depth] = call.end;
      visit(&call, data);
    }
  }
}
