#include "analysis/waiting/covered-time.h"

/* The main track if it has the state, or else any that has. Or NULL. */
static const LvTrack *find_track(const LvTrace *trace, const LvChange *change, LvId id) {
  const LvContainer *container = &trace->containers[id];
  const LvTrack *found = NULL;
  for (LvId i = container->first_track; i < container->first_track + container->n_tracks; i++) {
    if (change->is_in_type[trace->tracks[i].type] && (found == NULL || i == container->main_track))
      found = &trace->tracks[i];
  }
  return found;
}

static void enter_block(LvCoveredTime *covered) {
  const uint64_t block = covered->row >> LV_BLOCK_SHIFT;
  covered->times = lv_series_column(&covered->series, block, LV_STATE_TIME);
  covered->codes = lv_series_column(&covered->series, block, LV_STATE_CODE);
  lv_series_prefetch(&covered->series, block + 1);
}

bool lv_covered_time_init(LvCoveredTime *covered, const LvHypothesis *hypothesis,
                          const LvChange *change, LvId container) {
  const LvTrace *trace = hypothesis->trace;
  const LvThread *thread = lv_useful_find_thread(hypothesis->useful, container);
  if (thread == NULL || !lv_scope_has_container(&hypothesis->scope, container))
    return false;
  const LvTrack *track = change->is_a_state ? find_track(trace, change, container)
                         : change->covers[LV_EMPTY_PATH] == LV_COVER_ALWAYS ? thread->calls
                                                                            : thread->track;
  if (track == NULL)
    return false;
  *covered = (LvCoveredTime){.n_rows = track->series.n_rows,
                             .hypothesis = hypothesis,
                             .change = change,
                             .is_useful = thread->is_useful,
                             .series = lv_track_series(trace, track)};
  const LvUseful *useful = hypothesis->useful;
  const LvId master = useful->threads[useful->ranks[thread->rank].first_thread].container;
  const LvTrack *leading =
      change->leads_team != NULL && master != container ? find_track(trace, change, master) : NULL;
  if (leading != NULL)
    covered->master = lv_track_series(trace, leading);
  enter_block(covered);
  lv_covered_time_next(covered);
  return true;
}

/* The middle of the row decides, as the members of a team do not enter its region together. */
static bool works_for_master(LvCoveredTime *covered) {
  const LvTime begin = lv_series_get(&covered->series, covered->row, LV_STATE_TIME);
  const LvTime end = lv_series_get(&covered->series, covered->row + 1, LV_STATE_TIME);
  covered->master_row =
      lv_series_seek(&covered->master, covered->master_row, begin + (end - begin) / 2 + 1);
  return covered->master_row > 0 && covered->change->leads_team[lv_code_path(lv_series_get(
                                        &covered->master, covered->master_row - 1, LV_STATE_CODE))];
}

static inline bool is_covered(LvCoveredTime *covered, LvId path) {
  const LvCover cover = covered->change->covers[path];
  if (cover == LV_COVER_ALWAYS)
    return true;
  return covered->is_useful[path] && !covered->hypothesis->useful->is_in_mpi[path] &&
         (cover == LV_COVER_IF_USEFUL || (covered->master.n_rows > 0 && works_for_master(covered)));
}

/* The outermost call counts, of a state that calls itself. */
static inline bool begins_visit(const LvCoveredTime *covered, int64_t code) {
  const LvChange *change = covered->change;
  const LvId path = lv_code_path(code);
  return change->is_a_state && lv_code_enters(code) && change->covers[path] != LV_COVER_NEVER &&
         change->covers[covered->hypothesis->trace->paths[path].parent] == LV_COVER_NEVER;
}

void lv_covered_time_next(LvCoveredTime *covered) {
  const LvScope *scope = &covered->hypothesis->scope;
  if (covered->to < covered->uncut_to) {
    covered->from = covered->to;
    covered->to = covered->uncut_to;
    return;
  }
  bool is_open = false;
  while (covered->row + 1 < covered->n_rows) {
    const int64_t code = lv_column_get(&covered->codes, covered->row % LV_BLOCK_ROWS);
    const bool is_taken = is_covered(covered, lv_code_path(code));
    const bool is_visit = begins_visit(covered, code);
    if (is_open && (!is_taken || is_visit))
      return;
    const LvTime begin = lv_column_get(&covered->times, covered->row % LV_BLOCK_ROWS);
    if (begin >= scope->to)
      break;
    if (++covered->row % LV_BLOCK_ROWS == 0)
      enter_block(covered);
    covered->n_visits += is_visit && begin >= scope->from;
    if (!is_taken)
      continue;
    const LvTime from = MAX(begin, scope->from);
    const LvTime to = MIN(lv_column_get(&covered->times, covered->row % LV_BLOCK_ROWS), scope->to);
    if (to <= from)
      continue;
    if (!is_open) {
      covered->from = from;
      covered->n_visits += !covered->change->is_a_state || covered->n_visits == 0;
    }
    covered->to = covered->uncut_to = to;
    is_open = true;
  }
  if (!is_open)
    covered->from = covered->to = INT64_MAX;
}
