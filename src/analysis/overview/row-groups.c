#include "analysis/overview/row-groups.h"

#include <math.h>

#include "analysis/overview/odd-rows.h"
#include "model/vectorised.h"

/* The whole range counts this many times as much as all slices together, whose shares are noisy. */
#define RANGE_WEIGHT 4

#define ROWS_AT_ONCE 8

/* Of one mark over a group's rows. Whole numbers, so that subtracting them is exact. */
typedef struct {
  uint64_t *sums;
  uint64_t *squares;
} Moments;

typedef struct {
  uint32_t *rows;
  uint32_t n_rows;
  Moments moments;
  double variety; /* the weighted squares about the mean; 0 for equal prints */
  size_t widest;  /* the mark that adds most to it */
} Group;

typedef struct {
  const LvRowPrints *prints;
  Group groups[LV_MAX_ROW_GROUPS];
  uint32_t n_groups;
} Grouping;

static double weight_of(const LvRowPrints *prints, size_t mark) {
  return mark >= prints->n_marks - prints->n_classes ? RANGE_WEIGHT * prints->n_slices : 1;
}

/* Several rows at once, since they lie all over memory and narrow sums are quicker. */
LV_VECTORISED static void add_marks(uint64_t *restrict sums, uint64_t *restrict squares,
                                    const uint8_t *const *rows, size_t n_marks) {
  for (size_t i = 0; i < n_marks; i++) {
    uint32_t sum = 0;
    uint32_t square = 0;
    for (size_t k = 0; k < ROWS_AT_ONCE; k++) {
      sum += rows[k][i];
      square += (uint16_t)(rows[k][i] * rows[k][i]);
    }
    sums[i] += sum;
    squares[i] += square;
  }
}

static Moments measure_moments(const LvRowPrints *prints, const uint32_t *rows, uint32_t n_rows) {
  const Moments moments = {g_new0(uint64_t, prints->n_marks), g_new0(uint64_t, prints->n_marks)};
  g_autofree uint8_t *zeros = g_new0(uint8_t, prints->n_marks);
  for (uint32_t first = 0; first < n_rows; first += ROWS_AT_ONCE) {
    const uint8_t *batch[ROWS_AT_ONCE];
    for (uint32_t k = 0; k < ROWS_AT_ONCE; k++)
      batch[k] = first + k < n_rows ? lv_row_prints_marks(prints, rows[first + k]) : zeros;
    add_marks(moments.sums, moments.squares, batch, prints->n_marks);
  }
  return moments;
}

static void measure_variety(const LvRowPrints *prints, Group *group) {
  group->variety = 0;
  double widest = 0;
  for (size_t mark = 0; group->n_rows > 1 && mark < prints->n_marks; mark++) {
    const uint64_t sum = group->moments.sums[mark];
    const int64_t scatter = (int64_t)(group->moments.squares[mark] * group->n_rows - sum * sum);
    const double variety = weight_of(prints, mark) * (double)scatter;
    group->variety += variety;
    if (variety > widest) {
      widest = variety;
      group->widest = mark;
    }
  }
  group->variety /= group->n_rows;
}

static Group *add_group(Grouping *grouping, uint32_t *rows, uint32_t n_rows) {
  const LvRowPrints *prints = grouping->prints;
  Group *group = &grouping->groups[grouping->n_groups++];
  group->rows = rows;
  group->n_rows = n_rows;
  group->moments = measure_moments(prints, rows, n_rows);
  measure_variety(prints, group);
  return group;
}

/* Cuts at the mean of the widest mark. Only the smaller half is measured anew. */
static void halve(Grouping *grouping, Group *group) {
  const LvRowPrints *prints = grouping->prints;
  g_assert(group->n_rows > 1);
  const uint64_t mean = group->moments.sums[group->widest] / group->n_rows;
  uint32_t *rows = group->rows;
  uint32_t n_low = 0;
  for (uint32_t i = 0; i < group->n_rows; i++) {
    const uint32_t row = rows[i];
    rows[i] = rows[n_low];
    rows[n_low] = row;
    n_low += lv_row_prints_marks(prints, row)[group->widest] <= mean;
  }
  const uint32_t n_high = group->n_rows - n_low;
  const Group *half = add_group(grouping, n_low < n_high ? rows : rows + n_low, MIN(n_low, n_high));
  group->rows += n_low < n_high ? n_low : 0;
  group->n_rows -= half->n_rows;
  for (size_t mark = 0; mark < prints->n_marks; mark++) {
    group->moments.sums[mark] -= half->moments.sums[mark];
    group->moments.squares[mark] -= half->moments.squares[mark];
  }
  measure_variety(prints, group);
}

static void add_sets(Grouping *grouping, const uint8_t *sets, uint32_t *rows) {
  for (uint8_t set = 0; set <= LV_MAX_ODD_SETS; set++) {
    uint32_t n_rows = 0;
    for (uint32_t row = 0; row < grouping->prints->n_rows; row++)
      if (sets[row] == set)
        rows[n_rows++] = row;
    if (n_rows > 0)
      add_group(grouping, rows, n_rows);
    rows += n_rows;
  }
}

static Group *find_most_varied(Grouping *grouping) {
  Group *most = grouping->groups;
  for (Group *group = most; group < grouping->groups + grouping->n_groups; group++)
    most = group->variety > most->variety ? group : most;
  return most;
}

LvRowGroups lv_row_groups_make(const LvRowPrints *prints, const uint8_t *sets) {
  g_autofree uint32_t *rows = g_new(uint32_t, prints->n_rows);
  Grouping grouping = {.prints = prints};
  add_sets(&grouping, sets, rows);
  while (grouping.n_groups < LV_MAX_ROW_GROUPS && find_most_varied(&grouping)->variety > 0)
    halve(&grouping, find_most_varied(&grouping));

  const LvRowGroups result = {grouping.n_groups, g_new(uint32_t, prints->n_rows),
                              g_new(float, grouping.n_groups * prints->n_marks)};
  for (uint32_t index = 0; index < grouping.n_groups; index++) {
    const Group *group = &grouping.groups[index];
    for (uint32_t i = 0; i < group->n_rows; i++)
      result.group_of_row[group->rows[i]] = index;
    for (size_t mark = 0; mark < prints->n_marks; mark++)
      result.centres[index * prints->n_marks + mark] = sqrtf((float)weight_of(prints, mark)) *
                                                       (float)group->moments.sums[mark] /
                                                       (float)group->n_rows;
    g_free(group->moments.sums);
    g_free(group->moments.squares);
  }
  return result;
}

void lv_row_groups_clear(LvRowGroups *groups) {
  g_clear_pointer(&groups->group_of_row, g_free);
  g_clear_pointer(&groups->centres, g_free);
}
