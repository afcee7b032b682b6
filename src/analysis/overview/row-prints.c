#include "analysis/overview/row-prints.h"

#include <math.h>

#include "analysis/overview/slice-sums.h"

typedef struct {
  const LvSlices *slices;
  LvRowPrints *prints;
} Printing;

static uint8_t add_class(LvRowPrints *prints, LvCategory category) {
  prints->category_of_class[prints->n_classes] = category;
  return (uint8_t)prints->n_classes++;
}

static LvCategory category_of(const LvSlices *slices, uint32_t state) {
  return slices->trace->values[lv_slices_value(slices, state)].category;
}

/* `whole` has one slice. States without time stay in class 0. */
static void list_classes(LvRowPrints *prints, const LvSlices *whole, const LvSliceSums *sums) {
  add_class(prints, LV_CATEGORY_USEFUL);
  g_autoptr(GArray) longest = lv_slice_sums_rank(sums, whole, LV_MAX_OWN_CLASSES);
  for (guint i = 0; i < longest->len; i++) {
    const uint32_t state = g_array_index(longest, LvStateTime, i).state;
    prints->class_of_state[state] = add_class(prints, category_of(whole, state));
  }
  size_t n_times = 0;
  const LvStateTime *times = lv_slice_sums_get(sums, 0, 0, &n_times);
  uint8_t rests[LV_N_CATEGORIES] = {0};
  for (size_t i = 0; i < n_times; i++)
    rests[category_of(whole, times[i].state)] |= prints->class_of_state[times[i].state] == 0;
  for (LvCategory category = 0; category < LV_N_CATEGORIES; category++)
    rests[category] = rests[category] ? add_class(prints, category) : 0;
  for (size_t i = 0; i < n_times; i++)
    if (prints->class_of_state[times[i].state] == 0)
      prints->class_of_state[times[i].state] = rests[category_of(whole, times[i].state)];
}

/* Gives class 0 what the others leave of `length`. */
static void write_marks(uint8_t *marks, LvTime *ticks, uint32_t n_classes, LvTime length) {
  const float scale = (float)(LV_FULL_MARK * LV_FULL_MARK) / (float)length;
  ticks[0] = length;
  for (uint32_t i = n_classes; i-- > 0;) {
    marks[i] = (uint8_t)(sqrtf((float)ticks[i] * scale) + 0.5F);
    ticks[0] -= i > 0 ? ticks[i] : 0;
  }
}

static void print_row(uint32_t row, const LvSliceTime *times, size_t n_times, unsigned worker,
                      void *data) {
  const LvSlices *slices = ((const Printing *)data)->slices;
  LvRowPrints *prints = ((const Printing *)data)->prints;
  const size_t n_classes = prints->n_classes;
  uint8_t *marks = prints->marks + row * prints->n_marks;
  LvTime totals[LV_MAX_CLASSES] = {0};
  const LvSliceTime *time = times;
  for (uint32_t slice = 0; slice < slices->n_slices; slice++) {
    if (time < times + n_times && time->first == slice && time->end > slice + 1) {
      totals[prints->class_of_state[time->state]] += time->ticks;
      for (uint32_t filled = slice; filled < time->end; filled++)
        marks[filled * n_classes + prints->class_of_state[time->state]] = LV_FULL_MARK;
      slice = time++->end - 1;
      continue;
    }
    LvTime ticks[LV_MAX_CLASSES] = {0};
    for (; time < times + n_times && time->first == slice; time++) {
      ticks[prints->class_of_state[time->state]] += time->ticks;
      totals[prints->class_of_state[time->state]] += time->ticks;
    }
    write_marks(marks + slice * n_classes, ticks, n_classes, lv_slices_length(slices, slice));
  }
  const LvTime length = slices->edges[slices->n_slices] - slices->edges[0];
  write_marks(marks + slices->n_slices * n_classes, totals, n_classes, length);
  for (size_t i = 0; i < n_classes; i++)
    prints->shares[row * n_classes + i] = (float)totals[i] / (float)length;
}

LvRowPrints *lv_row_prints_new(const LvSlices *slices, const LvScope *scope,
                               GCancellable *cancellable, GError **error) {
  g_autoptr(LvSlices) whole = lv_slices_new(slices->trace, scope, 1, LV_SLICES_BY_STATE);
  g_autoptr(LvSliceSums) sums = lv_slice_sums_new(whole, NULL, 1, cancellable, error);
  if (sums == NULL)
    return NULL;
  g_autoptr(LvRowPrints) prints = g_new0(LvRowPrints, 1);
  prints->n_rows = slices->n_rows;
  prints->n_slices = slices->n_slices;
  prints->class_of_state = g_new0(uint8_t, slices->n_states);
  list_classes(prints, whole, sums);
  prints->n_marks = (size_t)(slices->n_slices + 1) * prints->n_classes;
  prints->marks = g_malloc0_n(prints->n_rows, prints->n_marks);
  prints->shares = g_new(float, (size_t)prints->n_rows * prints->n_classes);
  Printing printing = {slices, prints};
  return lv_slices_measure(slices, print_row, &printing, cancellable, error)
             ? g_steal_pointer(&prints)
             : NULL;
}

void lv_row_prints_free(LvRowPrints *prints) {
  if (prints == NULL)
    return;
  g_free(prints->class_of_state);
  g_free(prints->shares);
  g_free(prints->marks);
  g_free(prints);
}
