/* What a call waited for, and why. */
#include "render/describing/describe-private.h"

#include <glib/gi18n-lib.h>

#include "analysis/waiting/work-profile.h"
#include "render/chain-view.h"
#include "render/stepping.h"

void lv_describe_wait_of_call(const LvSubject *subject) {
  const LvWaitStates *waits = subject->layout->overlays.told;
  const LvTrace *trace = subject->trace;
  const uint32_t stop =
      waits ? lv_wait_find(waits, lv_call_spot_of_pick(trace, subject->pick)) : LV_NONE;
  if (stop == LV_NONE)
    return;
  const LvWait *wait = &waits->of_stop[stop];
  const LvPick cause = lv_pick_stop(waits->graph, wait->cause);
  g_autofree char *ticks = lv_format_duration(trace, wait->ticks);
  g_autofree char *other = lv_dup_short_container(trace, cause.container);
  /* Translators: a duration, and the container that was waited for. */
  lv_hit_add(subject->hit, _("Waited"), g_strdup_printf(_("%s for %s"), ticks, other))->target =
      cause;
  const char *kind = _(lv_wait_terms[wait->kind].label);
  lv_hit_add(subject->hit, _("Kind of wait"),
             waits->graph->trace == trace ? g_strdup(kind)
                                          : g_strdup_printf(_("%s, by corrected clocks"), kind));
  subject->hit->has_wait = true;
}

/* The longest call of the chain's path within its work, or else the one in the middle of that. */
static LvPick find_work(const LvTrace *trace, const LvWaitChain *chain) {
  const LvStretch work = chain->work;
  const LvId id = trace->containers[work.container].main_track;
  if (id == LV_NONE)
    return lv_pick_container(work.container);
  const LvTrack *track = &trace->tracks[id];
  LvStateTrack states;
  lv_state_track_init(&states, trace, track);
  LvPick best = lv_pick_near(trace, track, work.from + (work.to - work.from) / 2, LV_INNERMOST);
  uint64_t row = 0;
  lv_state_track_row_at(&states, work.from, &row);
  for (LvTime longest = 0; row + 1 < states.series.n_rows; row++) {
    const LvTime from = MAX(lv_series_get(&states.series, row, LV_STATE_TIME), work.from);
    const LvTime to = MIN(lv_series_get(&states.series, row + 1, LV_STATE_TIME), work.to);
    if (from >= work.to)
      break;
    if (to - from > longest && lv_state_track_path(&states, row) == chain->path) {
      longest = to - from;
      best = lv_pick_call(trace, track, row, LV_INNERMOST);
    }
  }
  return best.kind == LV_PICK_CALL ? best : lv_pick_container(work.container);
}

static void add_step(LvHit *hit, const LvWaitStates *waits, uint32_t stop) {
  const LvTrace *trace = waits->graph->trace;
  const LvPick call = lv_pick_stop(waits->graph, stop);
  const LvId path = waits->graph->stops[stop].path;
  g_autofree char *container = lv_dup_short_container(trace, call.container);
  g_autofree char *ticks = lv_format_duration(trace, waits->of_stop[stop].ticks);
  g_autofree char *name = call.kind == LV_PICK_CALL && path != LV_EMPTY_PATH
                              ? lv_dup_name(trace, trace->values[trace->paths[path].value].name)
                              : g_strdup(_(lv_wait_terms[waits->of_stop[stop].kind].label));
  /* Translators: after a container's name; a duration and a call such as MPI_Recv. */
  lv_hit_add(hit, container, g_strdup_printf(_("waited %s in %s"), ticks, name))->target = call;
}

/* The stretch of the work may hold waits of its own, as at an OpenMP barrier. */
static LvTime busy_ticks(const LvWaitStates *waits, LvStretch work) {
  const LvGraph *graph = waits->graph;
  LvTime ticks = work.to - work.from;
  for (uint32_t stop = lv_graph_seek(graph, work.container, work.from);
       stop < graph->first_stop[work.container + 1] && graph->spans[stop].begin < work.to; stop++)
    ticks -= lv_waiting_within(waits, stop, work.from, work.to);
  return ticks;
}

void lv_describe_chain(const LvSubject *subject) {
  const LvWaitStates *waits = subject->layout->overlays.waits;
  const LvWaitChain *chain = subject->layout->overlays.chain;
  LvHit *hit = subject->hit;
  const guint n_listed = MIN(chain->stops->len, MAX_FULLY_LISTED);
  for (guint step = 0; step < n_listed; step++)
    add_step(hit, waits, g_array_index(chain->stops, uint32_t, step));
  lv_hit_add_rest(hit, n_listed, chain->stops->len);
  g_autofree char *container = lv_dup_short_container(subject->trace, chain->work.container);
  g_autofree char *ticks = lv_format_duration(subject->trace, busy_ticks(waits, chain->work));
  /* Translators: after a container's name. */
  lv_hit_add(hit, container, g_strdup_printf(_("was busy for %s"), ticks))->target =
      find_work(subject->trace, chain);
  lv_hit_head(hit, 0, _("Chain of Waits"));
  g_autofree char *conclusion = lv_chain_dup_conclusion(waits, chain);
  lv_hit_add(hit, conclusion, NULL);
}
