#include "render/view-times.h"

void lv_view_fit_times(LvView *view, const LvTrace *trace) {
  const LvTime end = MAX(trace->info.end, trace->info.start + 1);
  if (view->start == trace->info.start && view->end == end)
    return;
  const bool shows_all = lv_view_shows_all(view);
  view->start = trace->info.start;
  view->end = end;
  if (shows_all || view->to - view->from >= lv_view_extent_end(view) - lv_view_extent_start(view))
    lv_view_show_all(view);
  else
    lv_view_move_to(view, view->from);
  if (!lv_selection_is_empty(&view->selection))
    lv_selection_set_range(&view->selection, trace, view->selection.from, view->selection.to);
}
