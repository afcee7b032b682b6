#include "analysis/overview/odd-rows.h"

#include "model/parallel.h"

/* Shares are counted in these steps. */
#define TOP_LEVEL 2047

/* A gap must be this many times the distance from the median to the last row before it, and then
 * some share of the whole range or of the slice. */
#define GAP_TO_SPREAD 1.5
#define MIN_RANGE_GAP 0.003
#define MIN_SLICE_GAP 0.45

/* Among many noisy rows the last before a gap lies far out too. So over the whole range a smaller
 * gap will do if it is large in itself, and ends so many interquartile ranges from the median. */
#define FAR_GAP_TO_SPREAD 0.5
#define MIN_FAR_GAP 0.03
#define FAR_RANGES 2.5
#define MIN_ROWS_FOR_QUARTILES 16

/* What shows in just one slice is often an echo of what is this many times stronger. */
#define ECHO_RATIO 4

#define PREFETCH_DISTANCE 16

#define MAX_ODD_ROWS 256
#define ROWS_PER_ODD_ROW 7
#define MAX_ROWS_KEPT_SINGLE 4

/* One share of each row. For the whole range, `slice` is the number of slices, and the categories
 * follow the classes. */
typedef struct {
  uint32_t slice;
  uint32_t share;
} Measure;

/* The rows with levels from `low` to `high`. */
typedef struct {
  Measure measure;
  int low;
  int high;
  double strength; /* the gap, as a share of the whole range */
} Finding;

typedef struct {
  const LvRowPrints *prints;
  GArray **findings; /* by slice */
} Search;

/* The sets so far. */
typedef struct {
  uint8_t *of_row;
  uint8_t n_sets;
  uint32_t n_rows;
} Sets;

/* Where many rows stand out, none does. Of two, neither does. */
static uint32_t most_odd_rows(const LvRowPrints *prints) {
  return prints->n_rows < 3 ? 0 : MIN(1 + prints->n_rows / ROWS_PER_ODD_ROW, MAX_ODD_ROWS);
}

static int level_of_mark(int mark) {
  return mark * mark * TOP_LEVEL / (LV_FULL_MARK * LV_FULL_MARK);
}

static int level_of(const LvRowPrints *prints, uint32_t row, Measure measure) {
  const size_t n_classes = prints->n_classes;
  if (measure.slice < prints->n_slices)
    return level_of_mark(
        lv_row_prints_marks(prints, row)[measure.slice * n_classes + measure.share]);
  const float *shares = prints->shares + row * n_classes;
  float share = measure.share < n_classes ? shares[measure.share] : 0;
  for (size_t i = 0; measure.share >= n_classes && i < n_classes; i++)
    share += prints->category_of_class[i] == measure.share - n_classes ? shares[i] : 0;
  return MIN((int)(share * TOP_LEVEL), TOP_LEVEL);
}

/* Walks from one end of the levels towards their median. `step` is 1 or -1. */
static void find_gaps(const Search *search, Measure measure, const uint32_t *counts, int median,
                      int middle_width, int step) {
  const LvRowPrints *prints = search->prints;
  const bool is_range = measure.slice == prints->n_slices;
  const uint32_t limit = most_odd_rows(prints);
  const double min_gap = (is_range ? MIN_RANGE_GAP : MIN_SLICE_GAP) * TOP_LEVEL;
  int outermost = step > 0 ? 0 : TOP_LEVEL;
  int previous = outermost;
  uint32_t n_beyond = 0;
  for (int level = outermost; n_beyond <= limit; level += step) {
    if (counts[level] == 0)
      continue;
    const int gap = abs(level - previous);
    const int spread = abs(level - median);
    const bool is_far = is_range && prints->n_rows >= MIN_ROWS_FOR_QUARTILES &&
                        gap > FAR_GAP_TO_SPREAD * spread + MIN_FAR_GAP * TOP_LEVEL &&
                        gap + spread > FAR_RANGES * middle_width;
    if (n_beyond > 0 && (is_far || gap > GAP_TO_SPREAD * spread + min_gap)) {
      const Finding finding = {measure, MIN(outermost, previous), MAX(outermost, previous),
                               (double)gap / TOP_LEVEL / (is_range ? 1 : prints->n_slices)};
      g_array_append_val(search->findings[measure.slice], finding);
      outermost = level;
    }
    previous = level;
    n_beyond += counts[level];
  }
}

/* The level of the row that has `place` others below it. */
static int level_at(const uint32_t *counts, uint32_t place) {
  int level = 0;
  for (uint32_t n_below = counts[0]; n_below <= place;)
    n_below += counts[++level];
  return level;
}

static void search_measure(const Search *search, Measure measure, const uint32_t *counts) {
  const uint32_t n_rows = search->prints->n_rows;
  const int median = level_at(counts, n_rows / 2);
  const int middle_width =
      measure.slice == search->prints->n_slices
          ? level_at(counts, n_rows - 1 - n_rows / 4) - level_at(counts, n_rows / 4)
          : 0;
  find_gaps(search, measure, counts, median, middle_width, 1);
  find_gaps(search, measure, counts, median, middle_width, -1);
}

static void search_range(const Search *search) {
  const LvRowPrints *prints = search->prints;
  for (uint32_t share = 0; share < prints->n_classes + LV_N_CATEGORIES; share++) {
    const Measure measure = {prints->n_slices, share};
    uint32_t counts[TOP_LEVEL + 1] = {0};
    for (uint32_t row = 0; row < prints->n_rows; row++)
      counts[level_of(prints, row, measure)]++;
    search_measure(search, measure, counts);
  }
}

static void search_slice(const Search *search, uint32_t slice) {
  const LvRowPrints *prints = search->prints;
  uint32_t mark_counts[LV_MAX_CLASSES][LV_FULL_MARK + 1] = {0};
  for (uint32_t row = 0; row < prints->n_rows; row++) {
    const uint8_t *marks = lv_row_prints_marks(prints, row) + (size_t)slice * prints->n_classes;
    if (row + PREFETCH_DISTANCE < prints->n_rows)
      __builtin_prefetch(marks + PREFETCH_DISTANCE * prints->n_marks);
    for (uint32_t share = 0; share < prints->n_classes; share++)
      mark_counts[share][marks[share]]++;
  }
  for (uint32_t share = 0; share < prints->n_classes; share++) {
    uint32_t counts[TOP_LEVEL + 1] = {0};
    for (int mark = 0; mark <= LV_FULL_MARK; mark++)
      counts[level_of_mark(mark)] += mark_counts[share][mark];
    search_measure(search, (Measure){slice, share}, counts);
  }
}

/* The whole range takes longest, so it comes first. */
static void search_item(size_t item, unsigned worker, void *data) {
  if (item == 0)
    search_range(data);
  else
    search_slice(data, (uint32_t)item - 1);
}

static int compare_findings(const void *first, const void *second) {
  return LV_COMPARE(((const Finding *)second)->strength, ((const Finding *)first)->strength);
}

/* Gives sets to those of a finding's rows that have none yet. */
static void add_sets(const LvRowPrints *prints, const Finding *finding, Sets *sets) {
  uint32_t rows[MAX_ODD_ROWS];
  uint32_t n_rows = 0;
  for (uint32_t row = 0; row < prints->n_rows; row++) {
    const int level = level_of(prints, row, finding->measure);
    if (sets->of_row[row] == 0 && level >= finding->low && level <= finding->high)
      rows[n_rows++] = row;
  }
  if (sets->n_rows + n_rows > most_odd_rows(prints))
    return;
  sets->n_rows += n_rows;
  const bool are_single =
      n_rows <= MAX_ROWS_KEPT_SINGLE && sets->n_sets + n_rows <= LV_MAX_ODD_SETS;
  for (uint32_t i = 0; i < n_rows; i++) {
    sets->n_sets += i == 0 || are_single;
    sets->of_row[rows[i]] = sets->n_sets;
  }
}

uint8_t *lv_odd_rows_find(const LvRowPrints *prints) {
  g_autofree GArray **by_slice = g_new(GArray *, prints->n_slices + 1);
  for (uint32_t slice = 0; slice <= prints->n_slices; slice++)
    by_slice[slice] = g_array_new(FALSE, FALSE, sizeof(Finding));
  lv_parallel_for(prints->n_slices + 1, search_item, &(Search){prints, by_slice});

  g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(Finding));
  for (uint32_t slice = 0; slice <= prints->n_slices; slice++) {
    g_array_append_vals(findings, by_slice[slice]->data, by_slice[slice]->len);
    g_array_unref(by_slice[slice]);
  }
  g_array_sort(findings, compare_findings);

  Sets sets = {.of_row = g_new0(uint8_t, prints->n_rows)};
  const Finding *sorted = (const Finding *)findings->data;
  for (guint i = 0; i < findings->len && sets.n_sets < LV_MAX_ODD_SETS; i++)
    if (sorted[i].measure.slice == prints->n_slices ||
        sorted[i].strength * ECHO_RATIO > sorted[0].strength)
      add_sets(prints, &sorted[i], &sets);
  return sets.of_row;
}
