#include "render/charts/plot-stacks.h"

#include <math.h>

#define MIN_VISIBLE_SHARE 0.002 /* of the axis */

int lv_plot_segment_compare(const void *first, const void *second) {
  const LvPlotSegment *a = first;
  const LvPlotSegment *b = second;
  return a->item != b->item ? LV_COMPARE(a->item, b->item) : LV_COMPARE(a->key, b->key);
}

uint32_t lv_stacks_count_slots(const LvStacks *stacks) {
  uint32_t most = 1;
  for (uint32_t i = 1, run = 1; stacks->is_side_by_side && i < stacks->n_segments; i++) {
    run = stacks->segments[i].item == stacks->segments[i - 1].item ? run + 1 : 1;
    most = MAX(most, run);
  }
  return most;
}

/* Greys that no legend explains would only distract. */
static LvPlotKey *dup_keys(const LvStacks *stacks, const LvChartSheet *sheet) {
  LvPlotKey *keys = g_memdup2(stacks->keys, stacks->n_keys * sizeof *keys);
  bool has_names = false;
  for (uint32_t i = 0; i < stacks->n_keys; i++)
    has_names |= keys[i].name != NULL;
  if (has_names)
    lv_plot_keys_suit_sheet(keys, stacks->n_keys, sheet);
  for (uint32_t i = 0; !has_names && i < stacks->n_keys; i++)
    lv_plot_keys_suit_sheet(&keys[i], 1, sheet);
  return keys;
}

static void find_uses(LvPlotPile *pile, const LvStacks *stacks) {
  const double least = (pile->scale.most - pile->scale.least) * MIN_VISIBLE_SHARE;
  for (uint32_t i = 0; i < pile->n_spans; i++) {
    const double size = fabs(stacks->segments[i].amount);
    LvKeyUse *use = &pile->uses[stacks->segments[i].key];
    if (size >= least || stacks->is_side_by_side)
      *use = LV_KEY_VISIBLE;
    else if (size > 0 && *use == LV_KEY_UNUSED)
      *use = LV_KEY_FAINT;
  }
}

LvPlotPile lv_stacks_pile(const LvStacks *stacks, uint32_t n_items, const LvChartSheet *sheet) {
  LvPlotPile pile = {.n_slots = lv_stacks_count_slots(stacks),
                     .keys = dup_keys(stacks, sheet),
                     .uses = g_new0(LvKeyUse, stacks->n_keys),
                     .scale = {.unit = stacks->unit}};
  while (pile.n_spans < stacks->n_segments && stacks->segments[pile.n_spans].item < n_items)
    pile.n_spans++;
  pile.spans = g_new(LvPlotSpan, pile.n_spans);
  LvPlotSpan stack = {0};
  for (uint32_t i = 0; i < pile.n_spans; i++) {
    const LvPlotSegment *segment = &stacks->segments[i];
    if (i > 0 && segment->item != segment[-1].item)
      stack = (LvPlotSpan){0};
    else if (i > 0 && stacks->is_side_by_side)
      stack = (LvPlotSpan){.slot = stack.slot + 1};
    LvPlotSpan *span = &pile.spans[i];
    if (!isfinite(segment->amount)) {
      *span = (LvPlotSpan){NAN, NAN, stack.slot};
    } else if (segment->amount < 0) {
      *span = (LvPlotSpan){stack.low + segment->amount, stack.low, stack.slot};
      stack.low = span->low;
    } else {
      *span = (LvPlotSpan){stack.high, stack.high + segment->amount, stack.slot};
      stack.high = span->high;
    }
    pile.scale.least = MIN(pile.scale.least, stack.low);
    pile.scale.most = MAX(pile.scale.most, stack.high);
  }
  /* An axis that was asked for still grows, since a cut bar would lie. */
  pile.scale.most = fmax(pile.scale.most, stacks->most);
  if (pile.scale.most == pile.scale.least)
    pile.scale.most = 1;
  find_uses(&pile, stacks);
  return pile;
}

void lv_plot_pile_clear(LvPlotPile *pile) {
  g_clear_pointer(&pile->spans, g_free);
  g_clear_pointer(&pile->keys, g_free);
  g_clear_pointer(&pile->uses, g_free);
}
