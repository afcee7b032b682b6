/* A trace's waits, arranged so that the waiting within any span of time costs two look-ups. */
#pragma once

#include "analysis/state-sweep.h"
#include "analysis/waiting/wait-states.h"

typedef struct {
  LvTime begin;
  LvTime sum_before; /* of its list; the next entry's tells its own length */
} LvWaitEntry;

/* The waits of one container in one call path, in order of time. */
typedef struct {
  LvId path;
  uint32_t n_entries; /* at least one, and one more follows that begins never */
  LvWaitEntry *entries;
  /* For each 2^`shift` ticks from `begin` to `end`, the last entry that has begun by then. */
  uint32_t *guide;
  int shift;
  LvTime begin;
  LvTime end;
} LvWaitList;

/* Read the members directly. It has the waits that count towards the totals. */
typedef struct {
  LvWaitList *lists;
  uint32_t *first_list; /* container c has the lists `first_list[c]` to `[c + 1]` - 1 */
  LvWaitEntry *entries;
  uint32_t *guides;
} LvWaitIndex;

/* Made once for each trace, and valid as long as that. */
const LvWaitIndex *lv_wait_index_get(LvTrace *trace, GCancellable *cancellable, GError **error);

/* The last entry that begins by `time`, or else the first. */
uint32_t lv_wait_list_find(const LvWaitList *list, LvTime time);

static inline LvTime lv_wait_entry_ticks(const LvWaitEntry *entry) {
  return entry[1].sum_before - entry->sum_before;
}

/* Adds `weight` times the share of waiting in each cell to `changes`, as the differences from cell
 * to cell; it has room for two more than the cells, which are even. The cost follows the cells, or
 * the waits where those are fewer. Returns false if it surely added nothing. */
bool lv_wait_list_spread(const LvWaitList *list, const LvCells *cells, double weight,
                         double *changes);
