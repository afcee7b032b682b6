/* A profile's table laid out for plots: an item for each container, a key for each subject. */
#pragma once

#include "render/charts/plots.h"

/* Read the members directly. In a table without containers each row is an item and a key. */
typedef struct {
  size_t *key_rows; /* a row of the table for each key; the key with the most time comes first */
  uint32_t n_keys;
  size_t *item_rows; /* the same for each item, in the order of the timeline */
  uint32_t n_items;
  LvPlotSegment *segments; /* by item, then by key */
  size_t *segment_rows;
  uint32_t n_segments;
  bool has_several_types;
  bool has_namesakes; /* two of its containers have one name */
} LvProfilePivot;

/* `column` has the amounts. With `splits_types`, a container has an item for each state type.
 * Only the first `max_keys` get segments. */
LvProfilePivot lv_profile_pivot_new(const LvTable *table, unsigned column, bool splits_types,
                                    uint32_t max_keys);
void lv_profile_pivot_clear(LvProfilePivot *pivot);

/* The index of the first segment that is not before this item and key. */
uint32_t lv_profile_pivot_seek(const LvProfilePivot *pivot, uint32_t item, uint32_t key);
