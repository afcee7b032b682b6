#include "analysis/overview/ladder.h"

#include <math.h>

#include "model/parallel.h"

/* p is the information, in bits for each cell, that halving a block must bring. This much parts
 * shares of 35% and 65%, or one slice from the rest, but not the noise of a regular run. */
#define DEFAULT_P 0.04
#define MAX_DEFAULT_TILES 40
#define DEFAULT_P_STEP 1.3

#define LEAST_P 1e-6

/* Between two rungs, look for another while both ratios are greater. */
#define TILES_RATIO 1.4
#define P_RATIO 1.04

typedef struct {
  double p;
  GArray *tiles; /* NULL until solved */
} Probe;

typedef struct {
  const LvPartitioner *partitioner;
  GArray *probes; /* by falling p */
} Probing;

static Probe probe_default(const LvPartitioner *partitioner) {
  Probe probe = {DEFAULT_P, lv_partitioner_solve(partitioner, DEFAULT_P)};
  while (probe.tiles->len > MAX_DEFAULT_TILES && probe.p < 1) {
    g_array_unref(probe.tiles);
    probe.p = MIN(probe.p * DEFAULT_P_STEP, 1);
    probe.tiles = lv_partitioner_solve(partitioner, probe.p);
  }
  return probe;
}

GArray *lv_ladder_solve_default(const LvPartitioner *partitioner) {
  return probe_default(partitioner).tiles;
}

static void solve_probe(size_t item, unsigned worker, void *data) {
  const Probing *probing = data;
  Probe *probe = &g_array_index(probing->probes, Probe, item);
  if (probe->tiles == NULL)
    probe->tiles = lv_partitioner_solve(probing->partitioner, probe->p);
}

static bool add_probes(GArray *probes) {
  const guint n_before = probes->len;
  for (guint i = probes->len - 1; i > 0; i--) {
    const Probe coarse = g_array_index(probes, Probe, i - 1);
    const Probe fine = g_array_index(probes, Probe, i);
    if (fine.tiles->len > MAX(coarse.tiles->len * TILES_RATIO, coarse.tiles->len + 1) &&
        coarse.p > fine.p * P_RATIO)
      g_array_insert_vals(probes, i, &(Probe){sqrt(coarse.p * fine.p), NULL}, 1);
  }
  return probes->len > n_before;
}

GPtrArray *lv_ladder_new(const LvPartitioner *partitioner, LvTile whole, guint *default_rung,
                         GCancellable *cancellable) {
  const Probe usual = probe_default(partitioner);
  const guint n_usual = usual.tiles->len;
  g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(Probe));
  g_array_append_vals(probes, (Probe[]){{1, NULL}, usual, {LEAST_P, NULL}}, 3);
  do
    lv_parallel_for(probes->len, solve_probe, &(Probing){partitioner, probes});
  while (!g_cancellable_is_cancelled(cancellable) && add_probes(probes));

  GPtrArray *rungs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_ptr_array_add(rungs, g_array_append_val(g_array_new(FALSE, FALSE, sizeof(LvTile)), whole));
  *default_rung = 0;
  for (guint i = 0; i < probes->len; i++) {
    const Probe *probe = &g_array_index(probes, Probe, i);
    const guint n_tiles = probe->tiles->len;
    const bool is_usual = probe->tiles == usual.tiles;
    const GArray *last = rungs->pdata[rungs->len - 1];
    if (n_tiles > last->len && (is_usual || probe->p < usual.p || n_tiles < n_usual)) {
      *default_rung = is_usual ? rungs->len : *default_rung;
      g_ptr_array_add(rungs, probe->tiles);
    } else {
      g_array_unref(probe->tiles);
    }
  }
  return rungs;
}
