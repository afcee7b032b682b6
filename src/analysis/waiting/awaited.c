#include "analysis/waiting/awaited.h"

#include "model/headway.h"
#include "model/scratch.h"

enum {
  MEETINGS_PER_BATCH = 64
};

typedef struct {
  const LvGraph *graph;
  const LvSpan *spans;
  uint32_t *awaited;
} Search;

static void search_meeting(const Search *search, const LvMeeting *meeting) {
  const LvMember *members = &search->graph->members[meeting->first_member];
  uint32_t *awaited = &search->awaited[meeting->first_member];
  uint32_t last = LV_NONE;
  LvTime latest = INT64_MIN;
  for (uint32_t i = 0; i < meeting->n_members; i++) {
    awaited[i] = members[i].receives ? last : LV_NONE;
    const uint32_t arrival = meeting->kind == LV_MEETING_OMP_BARRIER
                                 ? lv_graph_first_piece(search->graph, members[i].stop)
                                 : members[i].stop;
    if (members[i].sends && search->spans[arrival].begin > latest) {
      last = arrival;
      latest = search->spans[last].begin;
    }
  }
  if (meeting->kind == LV_MEETING_SCAN)
    return;
  for (uint32_t i = 0; i < meeting->n_members; i++)
    awaited[i] = members[i].receives ? last : LV_NONE;
}

static void search_batch(size_t first, size_t end, unsigned worker G_GNUC_UNUSED, void *data) {
  const Search *search = data;
  for (size_t i = first; i < end; i++)
    search_meeting(search, &search->graph->meetings[i]);
}

uint32_t *lv_awaited_find(const LvGraph *graph, const LvSpan *spans, GCancellable *cancellable) {
  Search search = {graph, spans, lv_scratch_new(uint32_t, graph->n_members)};
  lv_phase_for_ranges(cancellable, 0.01, graph->n_meetings, MEETINGS_PER_BATCH, search_batch,
                      &search);
  return search.awaited;
}
