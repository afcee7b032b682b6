/* Each container's own time in the chosen states, or the integrals of its chosen variables. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
  LvId name;     /* a string; empty for the time between calls */
  LvId value;    /* a state of that name, or LV_NONE */
  double amount; /* ticks, or a variable's value × ticks; above 0 */
} LvWeight;

/* A name may occur more than once. */
typedef struct {
  const LvWeight *weights;
  uint32_t n;
  bool is_measured; /* it has tracks of the kind, though perhaps nothing in the range */
} LvWeightList;

/* Read the members directly. */
typedef struct {
  LvWeightList *lists; /* for each container */
  bool is_of_variables;
  bool has_negatives; /* which were left out */

  /*< private >*/
  GPtrArray *storage;
} LvWeights;

extern const LvOption lv_weights_state;
extern const LvOption lv_weights_variable;

/* For the `n` containers from `position` on. Fails if an option names nothing in the trace. Clear
 * `weights` also then. */
bool lv_weights_measure(LvWeights *weights, const LvRequest *request, uint32_t position, uint32_t n,
                        GError **error);
void lv_weights_clear(LvWeights *weights);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LvWeights, lv_weights_clear)
