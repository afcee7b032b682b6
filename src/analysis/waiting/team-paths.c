#include "analysis/waiting/team-paths.h"

#include "analysis/namesakes.h"
#include "analysis/useful.h"

/* Of a path that stands for its namesakes. Ids are LV_EMPTY_PATH for none. */
typedef struct {
  LvId twin;          /* the same place on a worker */
  LvId region;        /* on a worker: the outermost path of that place */
  LvId first_region;  /* of a state's namesake: where workers begin with that state */
  uint32_t n_callers; /* of such a region, on masters */
} Place;

/* EZTrace has each thread “Working” from its start to its end. */
static bool begins_worker(const LvTrace *trace, LvId id) {
  const LvPath *path = &trace->paths[id];
  if (path->depth > 2 ||
      (path->depth == 2 && !g_str_equal(lv_path_name(trace, path->parent), "Working")))
    return false;
  return lv_name_is_team_work(lv_path_name(trace, id));
}

static bool has_workers(const LvTrace *trace) {
  for (LvId id = 1; id < trace->n_paths; id++)
    if (begins_worker(trace, id))
      return true;
  return false;
}

static void *pair(LvId parent, LvId state) {
  return GSIZE_TO_POINTER((gsize)(parent ^ state * 2654435761U) | (gsize)state << 32);
}

static void find_twins(const LvTrace *trace, const LvId *namesakes, Place *places) {
  g_autofree LvId *states = lv_namesakes_by_state(trace);
  g_autoptr(GHashTable) children = g_hash_table_new(NULL, NULL);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvId parent = namesakes[trace->paths[id].parent];
    if (namesakes[id] != id)
      continue;
    if (begins_worker(trace, id)) {
      places[id].region = places[states[id]].first_region = id;
    } else if (places[parent].region != LV_EMPTY_PATH) {
      places[id].region = places[parent].region;
      g_hash_table_insert(children, pair(parent, states[id]), GUINT_TO_POINTER(id));
    }
  }
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvId region = places[states[id]].first_region;
    const LvId outer = places[namesakes[trace->paths[id].parent]].twin;
    if (namesakes[id] != id || region == id)
      continue;
    if (region != LV_EMPTY_PATH) {
      places[id].twin = region;
      /* A region within a worker's may well be the master's own. */
      places[region].n_callers += places[id].region == LV_EMPTY_PATH ? 1 : 2;
    } else if (outer != LV_EMPTY_PATH) {
      places[id].twin = GPOINTER_TO_UINT(g_hash_table_lookup(children, pair(outer, states[id])));
    }
  }
}

LvId *lv_team_paths_find(const LvTrace *trace) {
  LvId *namesakes = lv_namesakes_by_path(trace);
  if (!has_workers(trace))
    return namesakes;

  g_autofree Place *places = g_new0(Place, trace->n_paths);
  find_twins(trace, namesakes, places);
  g_autofree LvId *merged = g_memdup2(namesakes, trace->n_paths * sizeof *merged);
  for (LvId id = 1; id < trace->n_paths; id++) {
    const LvId twin = places[id].twin;
    if (twin == LV_EMPTY_PATH)
      continue;
    if (places[places[twin].region].n_callers == 1 && places[twin].twin == LV_EMPTY_PATH)
      merged[twin] = id;
    else
      merged[id] = twin;
  }
  for (LvId id = 1; id < trace->n_paths; id++)
    namesakes[id] = merged[merged[namesakes[id]]];
  return namesakes;
}

bool *lv_team_paths_flag_merged(const LvTrace *trace) {
  bool *is_merged = g_new0(bool, trace->n_paths);
  if (!has_workers(trace))
    return is_merged;
  g_autofree LvId *namesakes = lv_namesakes_by_path(trace);
  g_autofree LvId *team_paths = lv_team_paths_find(trace);
  for (LvId id = 1; id < trace->n_paths; id++)
    is_merged[team_paths[id]] |= team_paths[id] != namesakes[id];
  return is_merged;
}
