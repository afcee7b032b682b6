/* How far long work has come. It travels with the work's GCancellable, so all that can be cancelled
 * can report; without one, reporting does nothing.
 *
 * Work is a row of phases. Which of them are still to run depends on what is kept with the trace,
 * so each takes a share of what is left, and the fraction never falls. In work (work.h) that names
 * no phases, each lv_parallel_for that lasts a while is one. */
#pragma once

#include <gio/gio.h>
#include <stdatomic.h>

#include "parallel.h"

typedef struct LvHeadway LvHeadway;

LvHeadway *lv_headway_new(void);
LvHeadway *lv_headway_ref(LvHeadway *headway);
void lv_headway_unref(LvHeadway *headway);

/* Work that is given `cancellable` reports to `headway`. */
void lv_headway_attach(LvHeadway *headway, GCancellable *cancellable);

/* NULL if it has none, and for NULL. */
LvHeadway *lv_headway_of(GCancellable *cancellable);

/* From 0 to 1. Any thread may ask. */
double lv_headway_fraction(LvHeadway *headway);

/* For work of many parts: the phases from now on share only what is left up to `fraction`. */
void lv_phases_end_at(GCancellable *cancellable, double fraction);

/* Ends the phase at hand, and begins one of `n_steps` that takes `share` of what is left. */
void lv_phase_begin(GCancellable *cancellable, double share, uint64_t n_steps);

/* Counts steps as done, on any thread. False once the work is cancelled. */
bool lv_phase_advance(GCancellable *cancellable, uint64_t n_steps);

/* lv_parallel_for as a phase. Once the work is cancelled, it leaves out the remaining items. */
void lv_phase_for(GCancellable *cancellable, double share, size_t n_items, LvParallelFunc func,
                  void *data);
void lv_phase_for_ranges(GCancellable *cancellable, double share, size_t n_items, size_t batch,
                         LvParallelRangeFunc func, void *data);

/* For lv_parallel_for, whose workers have taken `*n_taken` items. If it returns true, it reads that
 * until the end is called. */
bool lv_headway_begin_loop(LvHeadway *headway, const atomic_size_t *n_taken, size_t n_items);
void lv_headway_end_loop(LvHeadway *headway);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LvHeadway, lv_headway_unref)
