#include "render/selecting.h"

#include <math.h>

#include "model/state-track.h"
#include "render/layout-private.h"

/* Where there are more, no single border can be seen, let alone aimed at. */
#define MAX_MEMBERS 64
#define MAX_BORDERS_TO_A_SIDE 64

typedef struct {
  LvTime time;
  double distance; /* logical pixels from the pointer */
  uint64_t rank;   /* lower for the border that is more likely meant */
} Border;

static void add_borders(GArray *borders, const LvLayout *layout, const LvTrack *track, double x) {
  LvStateTrack states;
  lv_state_track_init(&states, layout->trace, track);
  uint64_t middle = 0;
  if (!lv_state_track_row_at(&states, lv_layout_time_at(layout, x), &middle))
    middle = 0;
  const uint64_t end = MIN(middle + 1 + MAX_BORDERS_TO_A_SIDE, states.series.n_rows);
  for (uint64_t row = middle - MIN(middle, MAX_BORDERS_TO_A_SIDE); row < end; row++) {
    const LvTime time = lv_series_get(&states.series, row, LV_STATE_TIME);
    const int64_t code = lv_series_get(&states.series, row, LV_STATE_CODE);
    const Border border = {time, fabs(lv_layout_x_of(layout, time) - x),
                           2 * (uint64_t)lv_code_floor(layout->trace->paths, code) +
                               !lv_code_enters(code)};
    if (border.distance <= LV_SNAP_DISTANCE)
      g_array_append_val(borders, border);
  }
}

static int compare_distances(const void *a, const void *b) {
  const Border *first = a;
  const Border *second = b;
  return (first->distance > second->distance) - (first->distance < second->distance);
}

LvTime lv_selecting_snap(const LvLayout *layout, double x, double y) {
  g_autoptr(GArray) borders = g_array_new(FALSE, FALSE, sizeof(Border));
  const uint32_t index = y >= layout->plot.y ? lv_selecting_row_near(layout, y) : LV_NONE;
  const LvRow *row = index != LV_NONE ? &layout->rows->rows[index] : NULL;
  for (uint32_t i = 0; row && row->n_tracks <= MAX_MEMBERS && i < row->n_tracks; i++) {
    const LvTrack *track = lv_rows_track(layout->rows, layout->trace, row, i);
    if (track->kind == LV_KIND_STATE)
      add_borders(borders, layout, track, x);
  }
  if (borders->len == 0)
    return lv_layout_time_at(layout, x);

  g_array_sort(borders, compare_distances);
  const Border *nearest = &g_array_index(borders, Border, 0);
  const Border *best = nearest;
  const double nearest_x = lv_layout_x_of(layout, nearest->time);
  for (const Border *border = nearest; border < nearest + borders->len; border++)
    if (border->rank < best->rank && fabs(lv_layout_x_of(layout, border->time) - nearest_x) < 1)
      best = border;
  return best->time;
}

uint32_t lv_selecting_row_near(const LvLayout *layout, double y) {
  if (layout->rows->n_rows == 0)
    return LV_NONE;
  const LvRect *plot = &layout->plot;
  const uint32_t row = lv_layout_row_at(layout, fmax(y, plot->y));
  return row != LV_NONE ? row : MAX(layout->end_row, 1) - 1;
}

void lv_selecting_set_rows(LvSelection *selection, const LvLayout *layout, uint32_t a, uint32_t b) {
  const LvRows *rows = layout->rows;
  bool *containers = NULL;
  if (a != LV_NONE && b != LV_NONE) {
    containers = g_new0(bool, layout->trace->n_containers);
    for (uint32_t index = MIN(a, b); index <= MAX(a, b) && index < rows->n_rows; index++) {
      const LvRow *row = &rows->rows[index];
      containers[row->container] = true;
      for (uint32_t i = 0; i < row->n_tracks; i++)
        containers[lv_rows_track(rows, layout->trace, row, i)->container] = true;
    }
  }
  lv_selection_take_containers(selection, layout->trace, containers);
}

bool lv_selecting_has_row(const LvLayout *layout, uint32_t index) {
  const LvSelection *selection = &layout->view->selection;
  const LvRow *row = &layout->rows->rows[index];
  for (uint32_t i = 0; i < row->n_tracks; i++)
    if (lv_selection_has_container(selection,
                                   lv_rows_track(layout->rows, layout->trace, row, i)->container))
      return true;
  return lv_selection_has_container(selection, row->container);
}

bool lv_selecting_find_rows(const LvLayout *layout, uint32_t *first, uint32_t *last) {
  const uint32_t n_rows = layout->rows->n_rows;
  for (*first = 0; *first < n_rows && !lv_selecting_has_row(layout, *first);)
    ++*first;
  if (*first == n_rows)
    return false;
  for (*last = n_rows - 1; !lv_selecting_has_row(layout, *last);)
    --*last;
  return true;
}

double lv_selecting_scroll_into_sight(const LvLayout *layout) {
  uint32_t first = 0;
  uint32_t last = 0;
  if (!lv_selecting_find_rows(layout, &first, &last) || first < layout->n_fixed ||
      (first < layout->end_row && last >= layout->first_row))
    return layout->view->scroll;
  return layout->view->scroll +
         (lv_layout_row_top(layout, first) - layout->fixed_lines) / layout->scale;
}

static LvSelectionEdge row_edge_at(const LvLayout *layout, double y) {
  uint32_t first = 0;
  uint32_t last = 0;
  if (y < layout->plot.y - LV_GRIP_DISTANCE || !lv_selecting_find_rows(layout, &first, &last))
    return LV_EDGE_NONE;
  const LvRect lowest = lv_layout_row_rect(layout, last);
  if (fabs(y - lowest.y - lowest.height) <= LV_GRIP_DISTANCE)
    return LV_EDGE_BOTTOM;
  return fabs(y - lv_layout_row_rect(layout, first).y) <= LV_GRIP_DISTANCE ? LV_EDGE_TOP
                                                                           : LV_EDGE_NONE;
}

LvSelectionEdge lv_selecting_edge_at(const LvLayout *layout, double x, double y) {
  const LvSelection *selection = &layout->view->selection;
  if (lv_selection_is_empty(selection) || x < layout->plot.x)
    return LV_EDGE_NONE;
  const double past_from = x - lv_layout_x_of(layout, selection->from);
  const double before_to = lv_layout_x_of(layout, selection->to) - x;
  if (fmin(fabs(past_from), fabs(before_to)) <= LV_GRIP_DISTANCE)
    return fabs(past_from) < fabs(before_to) ? LV_EDGE_FROM : LV_EDGE_TO;
  return past_from > 0 && before_to > 0 ? row_edge_at(layout, y) : LV_EDGE_NONE;
}
