/* "Why is this waiting?": the chain of waits back to the work that caused them, in a picture. */
#pragma once

#include "render/overlays.h"

/* The waits, and at the step after the last of them the work. */
LvStretch lv_chain_stretch_at(const LvWaitStates *waits, const LvWaitChain *chain, guint step);

/* Has `view` explain the chain's first wait by corrected clocks, with all of it in range and none
 * of its containers hidden. */
void lv_view_explain(LvView *view, const LvWaitStates *waits, const LvWaitChain *chain);

/* Scrolls, and if need be fits the rows, so that those of the chain are in sight. `layout` is one
 * of the view's rows. */
void lv_view_reveal_chain(LvView *view, const LvLayout *layout, const LvWaitStates *waits,
                          const LvWaitChain *chain);

/* "computing on rank-37 took 5.1 ms longer than on rank-36." */
char *lv_chain_dup_conclusion(const LvWaitStates *waits, const LvWaitChain *chain);

/* On top of the frame: the layout's chain with all else dimmed, and a line that concludes it or
 * says why an overlay is absent. */
void lv_overlays_draw(const LvLayout *layout, cairo_t *cr);
