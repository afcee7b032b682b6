/* A small fingerprint of each row, by which rows are compared. It sorts states into a few classes:
 * 0 for no state, one for each of the longest states, and one for the rest of each category. */
#pragma once

#include "analysis/slices.h"

#define LV_MAX_OWN_CLASSES 12
#define LV_MAX_CLASSES (1 + LV_MAX_OWN_CLASSES + LV_N_CATEGORIES)

/* The mark of a share of 1. A mark follows the share's square root, so that the squared distance
 * between two prints is about proportional to the information lost in merging them. */
#define LV_FULL_MARK 255

/* Read the members directly. */
typedef struct {
  uint32_t n_rows;
  uint32_t n_slices;
  uint32_t n_classes;
  uint8_t *class_of_state;
  LvCategory category_of_class[LV_MAX_CLASSES]; /* class 0 counts as useful work */
  float *shares;                                /* of the whole range: by row, then class */
  uint8_t *marks; /* by row, then slice, then class; the whole range follows the last slice */
  size_t n_marks; /* of a row */
} LvRowPrints;

/* `slices` must be those of `scope`, by state. Fails only when cancelled. */
LvRowPrints *lv_row_prints_new(const LvSlices *slices, const LvScope *scope,
                               GCancellable *cancellable, GError **error);
void lv_row_prints_free(LvRowPrints *prints);

static inline const uint8_t *lv_row_prints_marks(const LvRowPrints *prints, uint32_t row) {
  return prints->marks + row * prints->n_marks;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvRowPrints, lv_row_prints_free)
