#include "render/charts/profile-pivot.h"

#include "analysis/radix-sort.h"

typedef struct {
  size_t row;
  uint32_t index; /* in order of appearance */
  LvTickSum total;
} Key;

typedef struct {
  double amount;
  uint32_t key;
  LvId container;
  LvId type_name;
} Entry;

static int compare_keys(const void *first, const void *second) {
  const Key *a = first;
  const Key *b = second;
  return a->total != b->total ? LV_COMPARE(b->total, a->total) : LV_COMPARE(a->row, b->row);
}

/* Fills `entries`, one for each row, and the pivot's keys. */
static void rank_keys(LvProfilePivot *pivot, const LvTable *table, unsigned column,
                      Entry *entries) {
  const unsigned type_column = lv_table_column(table, "type");
  const unsigned category_column = lv_table_column(table, "category");
  g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Key));
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  for (size_t row = 0; row < table->n_rows; row++) {
    const LvRowOrigin origin = lv_table_origin(table, row);
    const LvId type_name = lv_table_cell(table, row, type_column).id;
    gsize subject = origin.path != LV_NONE ? origin.path : origin.value;
    if (origin.value == LV_NONE)
      subject = (gsize)type_name * LV_N_CATEGORIES + lv_table_cell(table, row, category_column).id;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GSIZE_TO_POINTER(subject)));
    if (place == 0) {
      place = g_array_append_vals(keys, &(Key){row, keys->len, 0}, 1)->len;
      g_hash_table_insert(places, GSIZE_TO_POINTER(subject), GUINT_TO_POINTER(place));
    }
    g_array_index(keys, Key, place - 1).total += lv_table_cell(table, row, column).ticks;
    entries[row] = (Entry){lv_table_quantity(table, row, column).amount, place - 1,
                           origin.container, type_name};
    pivot->has_several_types |= type_name != entries[0].type_name;
  }
  g_array_sort(keys, compare_keys);
  g_autofree uint32_t *ranks = g_new(uint32_t, keys->len);
  pivot->n_keys = keys->len;
  pivot->key_rows = g_new(size_t, keys->len);
  for (uint32_t rank = 0; rank < keys->len; rank++) {
    ranks[g_array_index(keys, Key, rank).index] = rank;
    pivot->key_rows[rank] = g_array_index(keys, Key, rank).row;
  }
  for (size_t row = 0; row < table->n_rows; row++)
    entries[row].key = ranks[entries[row].key];
}

/* The rows by container and key. Types that are split come in the order of their first keys. */
static LvSortEntry *sort_rows(const LvProfilePivot *pivot, const LvTable *table,
                              const Entry *entries, bool splits_types) {
  const LvContainer *containers = table->trace->containers;
  LvSortEntry *order = g_new(LvSortEntry, table->n_rows);
  for (size_t row = 0; row < table->n_rows; row++) {
    const LvId container = entries[row].container;
    const uint64_t position = container != LV_NONE ? containers[container].position : 0;
    order[row] = (LvSortEntry){position * pivot->n_keys + entries[row].key, row};
  }
  lv_radix_sort(order, table->n_rows);
  if (splits_types && pivot->has_several_types) {
    g_autofree uint32_t *first_keys = g_new0(uint32_t, table->trace->n_strings);
    for (uint32_t key = pivot->n_keys; key-- > 0;)
      first_keys[entries[pivot->key_rows[key]].type_name] = key;
    for (size_t i = 0; i < table->n_rows; i++)
      order[i].key = first_keys[entries[order[i].index].type_name];
    lv_radix_sort(order, table->n_rows);
  }
  return order;
}

static bool has_namesakes(const LvTrace *trace, const Entry *entries, size_t n_entries) {
  g_autofree LvId *bearers = g_new0(LvId, trace->n_strings); /* 1 + the container */
  for (size_t i = 0; i < n_entries && entries[i].container != LV_NONE; i++) {
    LvId *bearer = &bearers[trace->containers[entries[i].container].name];
    if (*bearer != 0 && *bearer != entries[i].container + 1)
      return true;
    *bearer = entries[i].container + 1;
  }
  return false;
}

LvProfilePivot lv_profile_pivot_new(const LvTable *table, unsigned column, bool splits_types,
                                    uint32_t max_keys) {
  const size_t n_rows = table->n_rows;
  LvProfilePivot pivot = {.item_rows = g_new(size_t, n_rows),
                          .segments = g_new(LvPlotSegment, n_rows),
                          .segment_rows = g_new(size_t, n_rows)};
  g_autofree Entry *entries = g_new(Entry, n_rows);
  rank_keys(&pivot, table, column, entries);
  pivot.has_namesakes = has_namesakes(table->trace, entries, n_rows);
  g_autofree LvSortEntry *order = sort_rows(&pivot, table, entries, splits_types);
  for (size_t i = 0; i < n_rows; i++) {
    const size_t row = order[i].index;
    const Entry *entry = &entries[row];
    const Entry *previous = i > 0 ? &entries[order[i - 1].index] : NULL;
    if (!previous || entry->container == LV_NONE || entry->container != previous->container ||
        (splits_types && entry->type_name != previous->type_name))
      pivot.item_rows[pivot.n_items++] = row;
    if (entry->key >= max_keys)
      continue;
    pivot.segment_rows[pivot.n_segments] = row;
    pivot.segments[pivot.n_segments++] =
        (LvPlotSegment){pivot.n_items - 1, entry->key, entry->amount};
  }
  return pivot;
}

void lv_profile_pivot_clear(LvProfilePivot *pivot) {
  g_clear_pointer(&pivot->key_rows, g_free);
  g_clear_pointer(&pivot->item_rows, g_free);
  g_clear_pointer(&pivot->segments, g_free);
  g_clear_pointer(&pivot->segment_rows, g_free);
}

uint32_t lv_profile_pivot_seek(const LvProfilePivot *pivot, uint32_t item, uint32_t key) {
  uint32_t low = 0;
  for (uint32_t high = pivot->n_segments; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    const LvPlotSegment *segment = &pivot->segments[middle];
    if (segment->item < item || (segment->item == item && segment->key < key))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
