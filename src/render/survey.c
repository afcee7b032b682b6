#include "render/survey.h"

#include "model/counter-track.h"
#include "model/links.h"
#include "render/counter-names.h"

static void survey_counters(LvSurvey *survey, const LvTrace *trace) {
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    if (track->kind != LV_KIND_COUNTER)
      continue;
    LvCounterTrack counter;
    lv_counter_track_init(&counter, trace, track,
                          lv_counter_natural_reading(&trace->types[track->type]));
    const LvCounterRange range =
        lv_counter_track_range(&counter, trace->info.start, trace->info.end);
    survey->track_varies[id] = range.covered > 0 && range.least != range.most;
  }
}

bool lv_survey_favours(const LvSurvey *survey, const LvTrace *trace, LvId track) {
  if (survey->track_varies[track] || trace->info.n_states > 0)
    return survey->track_varies[track];
  const LvContainer *container = &trace->containers[trace->tracks[track].container];
  return !memchr(survey->track_varies + container->first_track, true, container->n_tracks);
}

static void find_graphed(LvSurvey *survey, const LvTrace *trace) {
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  for (LvId id = 0; id < trace->n_tracks; id++) {
    const LvTrack *track = &trace->tracks[id];
    if (track->kind == LV_KIND_COUNTER && !survey->is_graphed[track->type] &&
        trace->containers[track->container].main_track == LV_NONE &&
        lv_survey_favours(survey, trace, id)) {
      survey->is_graphed[track->type] = true;
      g_hash_table_add(names, GUINT_TO_POINTER(trace->types[track->type].name));
    }
  }
  for (LvId type = 0; type < trace->n_types; type++)
    survey->is_graphed[type] =
        g_hash_table_contains(names, GUINT_TO_POINTER(trace->types[type].name));
}

static void mark_ends(bool *is_link_end, const LvTrace *trace, LvLinkClass link_class) {
  /* A platform's topology, which takes no time, is not worth taking room from states. */
  const bool skips_instants = link_class == LV_LINK_RELATION && trace->info.n_states > 0;
  const LvSeries links = lv_series_open(trace->store, trace->info.links[link_class].series);
  for (uint64_t block = 0; block < links.n_blocks; block++) {
    const LvColumn flights = lv_series_column(&links, block, LV_LINK_FLIGHT);
    const LvColumn senders = lv_series_column(&links, block, LV_LINK_SENDER);
    const LvColumn receivers = lv_series_column(&links, block, LV_LINK_RECEIVER);
    for (unsigned row = lv_series_block_rows(&links, block); row-- > 0;) {
      if (skips_instants && lv_column_get(&flights, row) == 0)
        continue;
      is_link_end[lv_column_get(&senders, row)] = true;
      is_link_end[lv_column_get(&receivers, row)] = true;
    }
  }
}

/* Reading all links pays only where a container would otherwise have no place in the picture. */
static bool has_empty_leaf(const LvTrace *trace) {
  for (LvId id = 0; id < trace->n_containers; id++)
    if (trace->containers[id].n_descendants == 0 && trace->containers[id].n_tracks == 0)
      return true;
  return false;
}

void lv_survey_init(LvSurvey *survey, const LvTrace *trace) {
  survey->gauges = lv_gauges_new(trace);
  survey->type_labels = lv_counter_names_shorten(trace);
  survey->track_varies = g_new0(bool, trace->n_tracks);
  survey->is_link_end = g_new0(bool, trace->n_containers);
  survey->is_graphed = g_new0(bool, trace->n_types);
  survey_counters(survey, trace);
  find_graphed(survey, trace);
  if (!has_empty_leaf(trace))
    return;
  for (LvLinkClass link_class = 0; link_class < LV_N_LINK_CLASSES; link_class++)
    mark_ends(survey->is_link_end, trace, link_class);
}

void lv_survey_clear(LvSurvey *survey) {
  lv_gauges_free(survey->gauges);
  g_strfreev(survey->type_labels);
  g_free(survey->is_graphed);
  g_free(survey->track_varies);
  g_free(survey->is_link_end);
}
