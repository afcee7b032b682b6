#include "analysis/overview/slice-sums.h"

#include "analysis/radix-sort.h"
#include "model/parallel.h"

/* The sums that a worker may keep in full series. */
#define MAX_DENSE_SUMS ((size_t)1 << 18)

/* A cell is a group's slice. */
struct LvSliceSums {
  uint32_t n_slices;
  size_t n_cells;
  size_t *starts; /* of each cell in `times` */
  size_t *counts;
  LvStateTime *times;
};

typedef struct {
  LvStateTime time;
  uint32_t cell;
} Entry;

/* The first states that a worker meets get a series of all cells. The others are listed. */
typedef struct {
  LvTickSum **series; /* by state */
  size_t n_dense_sums;
  Entry *entries;
  size_t n_entries;
  size_t room;
  uint32_t *places; /* while merging: by state, 1 + its index in the cell, or 0 */
} Worker;

typedef struct {
  const LvSlices *slices;
  const uint32_t *group_of_row;
  size_t n_cells;
  Worker *workers;
  LvSliceSums *sums;
} Summing;

static void add_entry(Worker *worker, uint32_t cell, uint32_t state, LvTickSum ticks) {
  if (worker->n_entries == worker->room) {
    worker->room = MAX(2 * worker->room, 1024);
    worker->entries = g_renew(Entry, worker->entries, worker->room);
  }
  worker->entries[worker->n_entries++] = (Entry){{ticks, state}, cell};
}

static LvTickSum *find_series(const Summing *summing, Worker *worker, uint32_t state) {
  if (G_UNLIKELY(worker->series[state] == NULL && worker->n_dense_sums < MAX_DENSE_SUMS)) {
    worker->series[state] = g_new0(LvTickSum, summing->n_cells);
    worker->n_dense_sums += summing->n_cells;
  }
  return worker->series[state];
}

static void add_row(uint32_t row, const LvSliceTime *times, size_t n_times, unsigned worker_index,
                    void *data) {
  const Summing *summing = data;
  const LvSlices *slices = summing->slices;
  Worker *worker = &summing->workers[worker_index];
  if (worker->series == NULL)
    worker->series = g_new0(LvTickSum *, slices->n_states);
  const uint32_t base = summing->group_of_row ? summing->group_of_row[row] * slices->n_slices : 0;
  for (const LvSliceTime *time = times; time < times + n_times; time++) {
    LvTickSum *series = find_series(summing, worker, time->state);
    const bool is_single = time->end == time->first + 1;
    if (G_LIKELY(series != NULL && is_single)) {
      series[base + time->first] += time->ticks;
      continue;
    }
    for (uint32_t slice = time->first; slice < time->end; slice++) {
      const LvTime ticks = is_single ? time->ticks : lv_slices_length(slices, slice);
      if (series != NULL)
        series[base + slice] += ticks;
      else
        add_entry(worker, base + slice, time->state, ticks);
    }
  }
}

static void list_series(const Summing *summing, Worker *worker) {
  for (uint32_t state = 0; worker->series != NULL && state < summing->slices->n_states; state++) {
    g_autofree LvTickSum *series = worker->series[state];
    for (uint32_t cell = 0; series != NULL && cell < summing->n_cells; cell++)
      if (series[cell] != 0)
        add_entry(worker, cell, state, series[cell]);
  }
  g_clear_pointer(&worker->series, g_free);
}

static void sort_into_cells(const Summing *summing, unsigned n_workers) {
  LvSliceSums *sums = summing->sums;
  const Worker *end = summing->workers + n_workers;
  for (const Worker *worker = summing->workers; worker < end; worker++)
    for (size_t i = 0; i < worker->n_entries; i++)
      sums->starts[worker->entries[i].cell + 1]++;
  for (size_t cell = 0; cell < summing->n_cells; cell++)
    sums->starts[cell + 1] += sums->starts[cell];
  sums->times = g_new(LvStateTime, sums->starts[summing->n_cells] + 1);
  for (const Worker *worker = summing->workers; worker < end; worker++) {
    for (size_t i = 0; i < worker->n_entries; i++) {
      const Entry *entry = &worker->entries[i];
      sums->times[sums->starts[entry->cell] + sums->counts[entry->cell]++] = entry->time;
    }
  }
}

static void merge_cell(size_t cell, unsigned worker_index, void *data) {
  const Summing *summing = data;
  Worker *worker = &summing->workers[worker_index];
  if (worker->places == NULL)
    worker->places = g_new0(uint32_t, summing->slices->n_states);
  LvStateTime *times = summing->sums->times + summing->sums->starts[cell];
  uint32_t n_merged = 0;
  for (size_t i = 0; i < summing->sums->counts[cell]; i++) {
    uint32_t *place = &worker->places[times[i].state];
    if (*place != 0) {
      times[*place - 1].ticks += times[i].ticks;
    } else {
      times[n_merged++] = times[i];
      *place = n_merged;
    }
  }
  for (size_t i = 0; i < n_merged; i++)
    worker->places[times[i].state] = 0;
  summing->sums->counts[cell] = n_merged;
}

LvSliceSums *lv_slice_sums_new(const LvSlices *slices, const uint32_t *group_of_row,
                               uint32_t n_groups, GCancellable *cancellable, GError **error) {
  const unsigned n_workers = lv_parallel_n_workers();
  const size_t n_cells = (size_t)n_groups * slices->n_slices;
  g_autofree Worker *workers = g_new0(Worker, n_workers);
  g_autoptr(LvSliceSums) sums = g_new(LvSliceSums, 1);
  *sums = (LvSliceSums){slices->n_slices, n_cells, g_new0(size_t, n_cells + 1),
                        g_new0(size_t, n_cells), NULL};

  Summing summing = {slices, group_of_row, n_cells, workers, sums};
  const bool is_measured = lv_slices_measure(slices, add_row, &summing, cancellable, error);
  for (unsigned i = 0; i < n_workers; i++)
    list_series(&summing, &workers[i]);
  if (is_measured) {
    sort_into_cells(&summing, n_workers);
    lv_parallel_for(n_cells, merge_cell, &summing);
  }
  for (unsigned i = 0; i < n_workers; i++) {
    g_free(workers[i].entries);
    g_free(workers[i].places);
  }
  return is_measured ? g_steal_pointer(&sums) : NULL;
}

void lv_slice_sums_free(LvSliceSums *sums) {
  if (sums == NULL)
    return;
  g_free(sums->starts);
  g_free(sums->counts);
  g_free(sums->times);
  g_free(sums);
}

const LvStateTime *lv_slice_sums_get(const LvSliceSums *sums, uint32_t group, uint32_t slice,
                                     size_t *n_times) {
  const size_t cell = (size_t)group * sums->n_slices + slice;
  *n_times = sums->counts[cell];
  return sums->times + sums->starts[cell];
}

static int compare_times(const void *first, const void *second, void *slices) {
  const LvStateTime *a = first;
  const LvStateTime *b = second;
  if (a->ticks != b->ticks)
    return LV_COMPARE(b->ticks, a->ticks);
  if (a->state == 0 || b->state == 0)
    return LV_COMPARE(b->state, a->state);
  return lv_slices_compare_states(slices, a->state, b->state);
}

static uint64_t key_of_time(const void *time, void *slices) {
  return lv_sort_key_of_ticks(((const LvStateTime *)time)->ticks);
}

void lv_state_times_sort(LvStateTime *times, size_t n_times, const LvSlices *slices) {
  lv_sort_by_key(times, n_times, sizeof *times, key_of_time, compare_times, (void *)slices);
}

GArray *lv_slice_sums_rank(const LvSliceSums *sums, const LvSlices *slices, guint limit) {
  g_autofree LvTickSum *totals = g_new0(LvTickSum, slices->n_states);
  for (size_t cell = 0; cell < sums->n_cells; cell++)
    for (size_t i = sums->starts[cell]; i < sums->starts[cell] + sums->counts[cell]; i++)
      totals[sums->times[i].state] += sums->times[i].ticks;
  GArray *ranking = g_array_sized_new(FALSE, FALSE, sizeof(LvStateTime), limit);
  g_array_set_size(ranking, limit);
  size_t n_kept = 0;
  for (uint32_t state = 1; state < slices->n_states; state++)
    lv_state_times_keep((LvStateTime *)ranking->data, &n_kept, limit,
                        (LvStateTime){totals[state], state}, slices);
  return g_array_set_size(ranking, n_kept);
}

void lv_state_times_keep(LvStateTime *kept, size_t *n_kept, size_t limit, LvStateTime time,
                         const LvSlices *slices) {
  if (time.ticks == 0)
    return;
  size_t place = *n_kept;
  *n_kept = MIN(*n_kept + 1, limit);
  for (; place > 0 && compare_times(&time, &kept[place - 1], (void *)slices) < 0; place--)
    if (place < limit)
      kept[place] = kept[place - 1];
  if (place < limit)
    kept[place] = time;
}
