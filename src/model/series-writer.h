/* Appends rows to a series. The rows of the block at hand wait, unpacked, in private memory. A
 * zeroed writer is an empty one. */
#pragma once

#include "pool.h"
#include "scratch.h"
#include "series.h"

#define LV_MAX_COLUMNS 64

typedef struct {
  int64_t *staged;
  uint16_t n_staged; /* never 0 once there is a row, so that the last row can be changed */
  uint16_t capacity;
  uint32_t n_columns;
  LvScratchList blocks; /* of LvBlock: the full ones */
  LvPool *pool;         /* where `staged` lies, or NULL for the heap */
} LvSeriesWriter;

void lv_series_writer_make_room(LvSeriesWriter *writer, LvSlab *slab, unsigned n_columns);

/* A new row whose first `n_columns` the caller sets; the others are 0. A series widens as needed,
 * so callers leave out the last columns while those are 0. */
static inline int64_t *lv_series_writer_append(LvSeriesWriter *writer, LvSlab *slab,
                                               unsigned n_columns) {
  if (G_UNLIKELY(writer->n_staged == writer->capacity || n_columns > writer->n_columns))
    lv_series_writer_make_room(writer, slab, n_columns);
  int64_t *row = writer->staged + (size_t)writer->n_staged++ * writer->n_columns;
  /* Volatile, or the compiler calls memset for what is nearly always no column or one. */
  for (unsigned i = n_columns; i < writer->n_columns; i++)
    ((volatile int64_t *)row)[i] = 0;
  return row;
}

/* Appends a copy of `values`, less the zeros at its end. */
void lv_series_writer_add(LvSeriesWriter *writer, LvSlab *slab, const int64_t *values,
                          unsigned n_columns);

/* NULL if there is none. */
static inline int64_t *lv_series_writer_last_row(const LvSeriesWriter *writer) {
  if (writer->n_staged == 0)
    return NULL;
  return writer->staged + (size_t)(writer->n_staged - 1) * writer->n_columns;
}

/* A hint that the waiting rows are packed soon. */
void lv_series_writer_prefetch_rows(const LvSeriesWriter *writer);

/* Moves all rows of `other` over, in no set order. */
void lv_series_writer_absorb(LvSeriesWriter *writer, LvSlab *slab, LvSeriesWriter *other);

/* Both leave the writer empty. */
LvStoredSeries lv_series_writer_finish(LvSeriesWriter *writer, LvSlab *slab);
void lv_series_writer_clear(LvSeriesWriter *writer);

/* A series whose `blocks` the caller fills in. */
LvStoredSeries lv_series_allocate(LvSlab *slab, uint64_t n_rows, LvBlock **blocks);

/* A block with other `times`, which never decrease. The other columns are not unpacked. */
LvBlock lv_series_copy_block(const LvSeries *series, uint64_t block, const LvTime *times,
                             LvSlab *slab);
