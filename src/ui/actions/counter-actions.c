/* Quick ways to a counter, without the list on the Display page. */
#include "render/counter-choice.h"
#include "ui/page-action.h"

static bool has_counters(LvTracePage *page) {
  return lv_trace_page_get_trace(page)->info.n_samples > 0;
}

static bool has_graphs(LvTracePage *page) {
  const LvView *view = lv_trace_page_get_view(page);
  for (LvId type = 0; view->heat_map == LV_NONE && type < lv_trace_page_get_trace(page)->n_types;
       type++)
    if (lv_view_type_has_mark(view, type, LV_TYPE_GRAPHED))
      return true;
  return false;
}

/* The one that is being looked at, or else the one with the most samples. */
static LvId choose_counter(LvTracePage *page) {
  const LvTrace *trace = lv_trace_page_get_trace(page);
  const LvView *view = lv_trace_page_get_view(page);
  g_autofree uint64_t *n_samples = g_new0(uint64_t, trace->n_types);
  LvId best = LV_NONE;
  for (const LvTrack *track = trace->tracks; track < trace->tracks + trace->n_tracks; track++) {
    if (track->kind != LV_KIND_COUNTER)
      continue;
    if (view->heat_map != LV_NONE ? trace->types[track->type].name == view->heat_map
                                  : lv_view_type_has_mark(view, track->type, LV_TYPE_GRAPHED))
      return track->type;
    n_samples[track->type] += track->series.n_rows;
    if (best == LV_NONE || n_samples[track->type] > n_samples[best])
      best = track->type;
  }
  return best;
}

static void toggle_graphs(LvTracePage *page, double unused) {
  const LvTrace *trace = lv_trace_page_get_trace(page);
  const LvId chosen = choose_counter(page);
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  if (has_graphs(page)) {
    for (LvId type = 0; type < trace->n_types; type++)
      if (lv_view_type_has_mark(view, type, LV_TYPE_GRAPHED))
        lv_view_set_type_mark(view, trace, type, LV_TYPE_GRAPHED, false);
  } else if (chosen != LV_NONE) {
    lv_view_set_type_mark(view, trace, chosen, LV_TYPE_GRAPHED, true);
    lv_view_set_type_mark(view, trace, chosen, LV_TYPE_LEFT_OUT, false);
    lv_view_color_by_counter(view, LV_NONE);
  }
  lv_trace_page_set_view(page, view);
}

static bool has_heat_map(LvTracePage *page) {
  return lv_trace_page_get_view(page)->heat_map != LV_NONE;
}

static void toggle_heat_map(LvTracePage *page, double unused) {
  const LvId chosen = has_heat_map(page) ? LV_NONE : choose_counter(page);
  g_autoptr(LvView) view = lv_view_copy(lv_trace_page_get_view(page));
  lv_view_color_by_counter(
      view, chosen != LV_NONE ? lv_trace_page_get_trace(page)->types[chosen].name : LV_NONE);
  lv_trace_page_set_view(page, view);
}

const LvPageAction lv_counter_actions[] = {
    {"counter-graphs", toggle_graphs, .is_on = has_graphs, .is_possible = has_counters},
    {"heat-map", toggle_heat_map, .is_on = has_heat_map, .is_possible = has_counters},
    {0},
};
